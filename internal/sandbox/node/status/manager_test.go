package status

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
)

func TestTimes(t *testing.T) {
	ready, unready := is(corev1.PodReady, yes), is(corev1.PodReady, no)
	run(t, map[string]func(*testing.T, *fixture){
		"01 the first set fills in the start time": func(t *testing.T, f *fixture) {
			f.set(saying("a"))
			f.expectWake("GET PATCH")
			expect(t, *f.onServer().StartTime, second(100))
		},
		"02 the pod's own start time is kept": func(t *testing.T, f *fixture) {
			f.pod.Status.StartTime = new(second(7))
			f.set(saying("a"))
			expect(t, *f.cached().StartTime, second(7))
		},
		"03 the first set fills in a transition time": func(t *testing.T, f *fixture) {
			f.set(saying("a", ready))
			f.expectWake("GET PATCH")
			expect(t, transitionTime(f.onServer(), corev1.PodReady), second(100))
		},
		"04 each drained change is published": func(t *testing.T, f *fixture) {
			for _, message := range []string{"a", "b"} {
				f.set(saying(message))
				f.expectWake("GET PATCH")
				expect(t, f.onServer().Message, message)
			}
		},
		"05 S4 a start time is cut to seconds, and never changes": func(t *testing.T, f *fixture) {
			first, third := saying("a"), saying("c")
			first.StartTime, third.StartTime = new(second(7)), new(second(9))
			first.StartTime.Time = first.StartTime.Add(999 * time.Millisecond)
			for _, status := range []corev1.PodStatus{first, saying("b"), third} {
				f.set(status)
				f.expectWake("GET PATCH")
				expect(t, *f.cached().StartTime, second(7))
			}
		},
		"06 74 a changed value takes the present time": func(t *testing.T, f *fixture) {
			f.set(saying("a", ready))
			f.expectWake("GET PATCH")
			f.clock.Step(5 * time.Second)
			f.set(saying("a", unready))
			f.expectWake("GET PATCH")
			expect(t, transitionTime(f.onServer(), corev1.PodReady), second(105))
		},
		"07 08 19 S2 an equal status is dropped": func(t *testing.T, f *fixture) {
			f.set(saying("a", ready))
			f.expectWake("GET PATCH")
			f.clock.Step(5 * time.Second)
			f.set(saying("a", ready))
			f.expectWake("")
			f.expectPass("")
			expect(t, transitionTime(f.cached(), corev1.PodReady), second(100))
		},
		"72 a condition that is absent is not made up": func(t *testing.T, f *fixture) {
			f.set(saying("a", ready))
			f.set(saying("a"))
			want := saying("a")
			want.StartTime = new(second(100))
			expect(t, f.cached(), want)
		},
		"73 75 a new condition takes the present time, and an unchanged one keeps its own": func(t *testing.T, f *fixture) {
			f.set(saying("a", unready))
			f.clock.Step(5 * time.Second)
			f.set(saying("a", corev1.PodCondition{Type: corev1.PodReady, Status: no, Reason: "Another"}, is(corev1.PodInitialized, yes)))
			expect(t, transitionTime(f.cached(), corev1.PodReady), second(100))
			expect(t, transitionTime(f.cached(), corev1.PodInitialized), second(105))
		},
		"S4 times survive a restart of the node": func(_ *testing.T, f *fixture) {
			f.set(saying("a", ready))
			f.expectWake("GET PATCH")
			f.clock.Step(time.Hour)
			f.restart()
			f.pod = f.server.pod(f.pod.Name)
			f.set(saying("a", ready))
			f.expectWake("GET")
		},
	})
}

func TestCache(t *testing.T) {
	run(t, map[string]func(*testing.T, *fixture){
		"S1 statuses are copied on the way in and out": func(t *testing.T, f *fixture) {
			given := saying("a", is(corev1.PodReady, yes))
			f.set(given)
			expect(t, given, saying("a", is(corev1.PodReady, yes)))
			given.Conditions[0].Reason, f.cached().Conditions[0].Reason = "Edited", "Edited"
			expect(t, f.cached().Conditions[0].Reason, "")
		},
		"S1 a pod that is forgotten and set again is published again": func(_ *testing.T, f *fixture) {
			f.set(saying("a"))
			f.set(saying("b"))
			f.expectWake("GET PATCH")
			f.Forget(f.pod.UID)
			f.expectNothingCached()
			f.set(saying("c"))
			f.expectWake("GET PATCH")
		},
		"S2 Terminate, and a set on a pod marked for deletion, always count": func(_ *testing.T, f *fixture) {
			f.set(corev1.PodStatus{Phase: corev1.PodFailed})
			f.Terminate(f.pod)
			f.expectWake("GET PATCH")
			f.Terminate(f.pod)
			f.expectWake("GET")
			f.pod = marked(f.pod)
			f.set(f.cached())
			f.expectWake("GET")
		},
		"the observed generation never goes down, and volume health survives": func(t *testing.T, f *fixture) {
			health := []corev1.PodVolumeHealth{{Name: "data"}}
			f.set(corev1.PodStatus{ObservedGeneration: 3, VolumeHealth: health})
			f.set(corev1.PodStatus{ObservedGeneration: 2, Message: "stale"})
			expect(t, f.cached().ObservedGeneration, 3)
			expect(t, f.cached().VolumeHealth, health)
		},
	})
}

func TestS13Transitions(t *testing.T) {
	policy := func(p corev1.RestartPolicy) func(*corev1.PodSpec) {
		return func(spec *corev1.PodSpec) { spec.RestartPolicy = p }
	}
	rule := func(action corev1.ContainerRestartRuleAction, operator corev1.ContainerRestartRuleOnExitCodesOperator, code int32) func(*corev1.PodSpec) {
		return func(spec *corev1.PodSpec) {
			spec.Containers[0].RestartPolicyRules = []corev1.ContainerRestartRule{
				{Action: action, ExitCodes: &corev1.ContainerRestartRuleOnExitCodes{Operator: operator, Values: []int32{code}}},
			}
		}
	}
	sidecar := func(spec *corev1.PodSpec) {
		spec.InitContainers[0].RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	}
	ownNever := func(spec *corev1.PodSpec) {
		spec.RestartPolicy, spec.Containers[0].RestartPolicy = corev1.RestartPolicyAlways, new(corev1.ContainerRestartPolicyNever)
	}
	for name, tc := range map[string]struct {
		edit     func(*corev1.PodSpec)
		from, to string
		legal    bool
	}{
		"Always":                    {policy("Always"), "T0 / T0", "W / R", true},
		"OnFailure, after a fault":  {policy("OnFailure"), "T0 / T1", "T0 / W", true},
		"OnFailure, after success":  {policy("OnFailure"), "T0 / T0", "T0 / R", false},
		"Never":                     {policy("Never"), "T0 / T1", "T0 / R", false},
		"Never, an init container":  {policy("Never"), "T1 / W", "R / W", false},
		"Never, to another end":     {policy("Never"), "T0 / T1", "T0 / T2", true},
		"a sidecar":                 {sidecar, "T0 / R", "R / R", true},
		"the container's own Never": {ownNever, "T0 / T1", "T0 / R", false},
		"a rule that matches":       {rule("Restart", "In", 42), "T0 / T42", "T0 / R", true},
		"a rule that does not":      {rule("Restart", "NotIn", 42), "T0 / T42", "T0 / R", false},
		"a rule that restarts all":  {rule("RestartAllContainers", "In", 42), "T0 / T42", "R / W", true},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.pod.Spec.InitContainers = []corev1.Container{{Name: "i1"}}
			tc.edit(&f.pod.Spec)
			f.set(withContainers(t, corev1.PodRunning, tc.from))
			f.expectWake("GET PATCH")
			next := withContainers(t, corev1.PodRunning, tc.to)
			next.Message = "next"
			err := f.Set(f.pod, next)
			f.drain()
			if (err == nil) != tc.legal || (f.onServer().Message == "next") != tc.legal {
				t.Errorf("got the error %v, and the server has %+v", err, f.onServer())
			}
		})
	}
}

func TestReadiness(t *testing.T) {
	f := newFixture(t)
	report := func(id string, ready bool, calls string) {
		t.Helper()
		expect(t, f.SetReadiness(f.pod.UID, id, ready), calls != "")
		f.expectWake(calls)
	}
	// 52
	report("id-c1", true, "")
	f.expectNothingCached()
	// 53
	initial := withContainers(t, corev1.PodRunning, "/ R R")
	initial.Conditions = lifecycle.Readiness(&f.pod.Spec, &initial, nil)
	f.set(initial)
	f.expectWake("GET PATCH")
	unready := map[corev1.PodConditionType]string{"Ready": "False/ContainersNotReady", "ContainersReady": "False/ContainersNotReady"}
	expect(t, summarise(f.onServer()), unready)
	// 54
	report("id-c1", false, "")
	// 55
	report("id-c1", true, "GET PATCH")
	expect(t, summarise(f.onServer()), unready)
	// 56
	f.clock.Step(3 * time.Second)
	report("id-c2", true, "GET PATCH")
	expect(t, summarise(f.onServer()), map[corev1.PodConditionType]string{"Ready": "True", "ContainersReady": "True"})
	expect(t, transitionTime(f.onServer(), corev1.PodReady), second(103))
	// 57
	before := f.cached()
	report("id-other", false, "")
	expect(t, f.cached(), before)
}

func TestS21ReadinessNeedsSidecarsAndTheGatesOnTheServer(t *testing.T) {
	f := newFixture(t)
	f.pod.Spec = corev1.PodSpec{
		InitContainers: []corev1.Container{{Name: "i1"}, {Name: "i2", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}},
		Containers:     []corev1.Container{{Name: "c1"}},
		ReadinessGates: []corev1.PodReadinessGate{{ConditionType: gate}},
	}
	f.set(withContainers(t, corev1.PodRunning, "T0 R / R"))
	after := func(id string, ready bool) string {
		f.SetReadiness(f.pod.UID, id, ready)
		conditions := summarise(f.cached())
		return conditions[corev1.ContainersReady] + ", " + conditions[corev1.PodReady]
	}
	expect(t, after("id-c1", true), "False/ContainersNotReady, False/ContainersNotReady")
	expect(t, after("id-i2", true), "True, False/ReadinessGatesNotReady")

	opened := f.pod.DeepCopy()
	opened.Status = saying("", is(gate, yes))
	f.Observe(opened)
	after("id-c1", false)
	expect(t, after("id-c1", true), "True, True")
	expect(t, lifecycle.Readiness(&f.pod.Spec, &corev1.PodStatus{}, nil)[1].Reason, "UnknownContainerStatuses")
}

func TestStartup(t *testing.T) {
	f := newFixture(t)
	report := func(id string, started bool, calls string) {
		t.Helper()
		expect(t, f.SetStartup(f.pod.UID, id, started), calls != "")
		f.expectWake(calls)
	}
	expectStarted := func(c1, c2 *bool) {
		t.Helper()
		status := f.onServer()
		expect(t, []*bool{status.ContainerStatuses[0].Started, status.ContainerStatuses[1].Started}, []*bool{c1, c2})
		expect(t, status.Conditions, nil) // S21
	}
	// 58
	report("id-c1", true, "")
	f.expectNothingCached()
	// 59
	initial := withContainers(t, corev1.PodRunning, "/ R R")
	initial.ContainerStatuses[0].Started, initial.ContainerStatuses[1].Started = nil, nil
	f.set(initial)
	f.expectWake("GET PATCH")
	expectStarted(nil, nil)
	// 60
	report("id-c1", false, "GET PATCH")
	report("id-c1", false, "")
	expectStarted(new(false), nil)
	// 61
	report("id-c1", true, "GET PATCH")
	expectStarted(new(true), nil)
	// 62
	report("id-c2", true, "GET PATCH")
	expectStarted(new(true), new(true))
	// 63
	before := f.cached()
	report("id-other", false, "")
	expect(t, f.cached(), before)
}
