package status

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestTerminateLosesTheContainersThatMayHaveRun(t *testing.T) {
	for name, tc := range map[string]struct {
		given, want string
		sidecar     bool
	}{
		"33":                              {given: "/", want: "/"},
		"34":                              {given: "/ T2", want: "/ T2"},
		"35":                              {given: "/ W(T2)", want: "/ L(T2)"},
		"36":                              {given: "/ W", want: "/ L"},
		"37":                              {given: "W / W", want: "L / W"},
		"38 S16":                          {given: "W W / W", want: "L W / W"},
		"39 S16":                          {given: "W W T1 W / W", want: "L L T1 W / W"},
		"40":                              {given: "W W T1 / W", want: "L L T1 / W"},
		"41 S15":                          {given: "W W T0 / W", want: "L L T0 / L"},
		"42 S15":                          {given: "W W W(T0) / W", want: "L L L(T0) / L"},
		"43 S15":                          {given: "W / R", want: "L / L"},
		"44":                              {given: "W / T0", want: "L / T0"},
		"45":                              {given: "W / W(T0)", want: "L / L(T0)"},
		"45 as first written":             {given: "W / E(T0)", want: "L / L(T0)"},
		"S15 a sidecar that has started":  {given: "R / W", want: "L / L", sidecar: true},
		"S15 a sidecar that has exited 0": {given: "T0 / W", want: "T0 / W", sidecar: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.pod.Status = withContainers(t, corev1.PodRunning, tc.given)
			inits := f.pod.Status.InitContainerStatuses
			f.pod.Spec.InitContainers, f.pod.Spec.Containers = specsFor(inits), specsFor(f.pod.Status.ContainerStatuses)
			if tc.sidecar {
				f.pod.Spec.InitContainers[0].RestartPolicy, inits[0].Started = new(corev1.ContainerRestartPolicyAlways), new(inits[0].State.Running != nil)
			}
			f.set(f.pod.Status)
			f.Terminate(f.pod)
			want := withContainers(t, corev1.PodFailed, tc.want)
			want.StartTime = new(second(100))
			expect(t, f.cached(), want)
		})
	}
}

func TestTerminateStartsFromTheCache(t *testing.T) {
	for name, tc := range map[string]struct {
		cached, want string
		inits        []corev1.Container
	}{
		"30": {"E T0 T3 / E T2 T0", "L T0 T3 / L T2 T0", []corev1.Container{{Name: "i1"}, {Name: "i2"}, {Name: "i3"}}},
		"31": {"E T0 W / E T2 W", "L T0 W / L T2 L", nil},
		"32": {"/", "/", nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.pod.Spec.InitContainers, f.pod.Status = tc.inits, withContainers(t, corev1.PodRunning, "R R R / R R R")
			cached, want := withContainers(t, corev1.PodFailed, tc.cached), withContainers(t, corev1.PodFailed, tc.want)
			cached.Message, want.Message, want.StartTime = "cached", "cached", new(second(100))
			f.set(cached)
			f.Terminate(f.pod)
			expect(t, f.cached(), want)
		})
	}
}

func TestTerminateMakesThePhaseTerminal(t *testing.T) {
	for name, tc := range map[string]struct{ given, want corev1.PodPhase }{
		"46": {corev1.PodPending, corev1.PodFailed},
		"47": {corev1.PodRunning, corev1.PodFailed},
		"48": {corev1.PodSucceeded, corev1.PodSucceeded},
		"49": {corev1.PodFailed, corev1.PodFailed},
		"50": {corev1.PodUnknown, corev1.PodFailed},
		"51": {"Sideways", corev1.PodFailed},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.pod.Status = corev1.PodStatus{Phase: tc.given, Message: "the pod's"}
			f.Terminate(f.pod)
			expect(t, f.cached(), corev1.PodStatus{Phase: tc.want, Message: "the pod's", StartTime: new(second(100))})
		})
	}
}
