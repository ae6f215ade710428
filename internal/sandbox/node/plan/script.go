package plan

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
)

// Annotation makes a pod simulated, whatever its images, and says how its containers behave.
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

func scriptOf(pod *corev1.Pod, c *corev1.Container) (script, error) {
	// A container that is not meant to be restarted is meant to finish.
	ordinary := script{exits: lifecycle.Policy(&pod.Spec, c) != corev1.RestartPolicyAlways}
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
