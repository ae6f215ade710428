package simulate

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Annotation is the pod annotation that says how the pod's containers behave.
const Annotation = "sandbox.slipway.dev/simulate"

// script is what the main containers of a pod do once started.
type script struct {
	// delay is how long they run, unready, before anything else happens.
	delay time.Duration
	// neverReady containers stay in that state for good.
	neverReady bool
	// exits says that they then end with exitCode, instead of becoming ready.
	exits    bool
	exitCode int32
}

func scriptOf(pod *corev1.Pod) (script, error) {
	// A pod that is not meant to be restarted is meant to finish.
	ordinary := script{exits: pod.Spec.RestartPolicy != corev1.RestartPolicyAlways}
	value, annotated := pod.Annotations[Annotation]
	name, argument, _ := strings.Cut(value, "=")
	switch {
	case !annotated:
		return ordinary, nil
	case value == "never-ready":
		return script{neverReady: true}, nil
	case value == "crash":
		return script{exits: true, exitCode: 1}, nil
	case name == "exit":
		if code, err := strconv.ParseUint(argument, 10, 8); err == nil {
			return script{exits: true, exitCode: int32(code)}, nil
		}
		return script{}, fmt.Errorf("annotation %s: %q needs an exit code from 0 to 255", Annotation, value)
	case name == "ready-after":
		if delay, err := time.ParseDuration(argument); err == nil && delay >= 0 {
			ordinary.delay = delay
			return ordinary, nil
		}
		return script{}, fmt.Errorf("annotation %s: %q needs a duration such as 5s", Annotation, value)
	default:
		return script{}, fmt.Errorf("annotation %s: %q is not never-ready, crash, exit=N or ready-after=DURATION", Annotation, value)
	}
}

// restarts says whether a container that followed the script to its exit is started again.
func (s script) restarts(policy corev1.RestartPolicy) bool {
	return policy == corev1.RestartPolicyAlways || policy == corev1.RestartPolicyOnFailure && s.exitCode != 0
}
