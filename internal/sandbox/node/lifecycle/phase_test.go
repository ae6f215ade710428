package lifecycle_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
)

func TestPhase(t *testing.T) {
	type state = corev1.ContainerState
	exit := func(code int32) state { return state{Terminated: &corev1.ContainerStateTerminated{ExitCode: code}} }
	running, waiting := state{Running: &corev1.ContainerStateRunning{}}, state{Waiting: &corev1.ContainerStateWaiting{}}
	for name, tc := range map[string]struct {
		policy         corev1.RestartPolicy
		init, a, b     state
		ending, static bool
		want           corev1.PodPhase
	}{
		"init failed for good":          {policy: "Never", init: exit(1), a: waiting, b: waiting, want: "Failed"},
		"init will be retried":          {policy: "OnFailure", init: exit(1), a: waiting, b: waiting, want: "Pending"},
		"one waits for its first start": {policy: "Never", init: exit(0), a: running, b: waiting, want: "Pending"},
		"one runs":                      {policy: "Never", init: exit(0), a: running, b: exit(1), want: "Running"},
		"ended cleanly":                 {policy: "Always", init: exit(0), a: exit(0), b: exit(0), ending: true, want: "Succeeded"},
		"ended by force":                {policy: "Always", init: exit(0), a: exit(0), b: exit(137), ending: true, want: "Failed"},
		"ended, but static":             {policy: "Always", init: exit(0), a: exit(0), b: exit(0), ending: true, static: true, want: "Running"},
		"one will restart":              {policy: "OnFailure", init: exit(0), a: exit(0), b: exit(1), want: "Running"},
		"all succeeded":                 {policy: "OnFailure", init: exit(0), a: exit(0), b: exit(0), want: "Succeeded"},
		"one failed for good":           {policy: "Never", init: exit(0), a: exit(0), b: exit(1), want: "Failed"},
	} {
		pod := &corev1.Pod{Spec: corev1.PodSpec{
			RestartPolicy: tc.policy, InitContainers: []corev1.Container{{Name: "init"}}, Containers: []corev1.Container{{Name: "a"}, {Name: "b"}},
		}}
		if tc.static {
			pod.Annotations = map[string]string{lifecycle.HashAnnotation: "hash"}
		}
		status := &corev1.PodStatus{
			InitContainerStatuses: []corev1.ContainerStatus{{Name: "init", State: tc.init}},
			ContainerStatuses:     []corev1.ContainerStatus{{Name: "a", State: tc.a}, {Name: "b", State: tc.b}},
		}
		if got := lifecycle.Phase(pod, status, tc.ending); got != tc.want {
			t.Errorf("%s: got %s, want %s", name, got, tc.want)
		}
	}
}
