package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
	"github.com/slipway/slipway/internal/sandbox/node/plan"
)

const (
	always    = corev1.RestartPolicyAlways
	onFailure = corev1.RestartPolicyOnFailure
	never     = corev1.RestartPolicyNever
)

func at(seconds float64) time.Time {
	return time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(seconds * float64(time.Second)))
}

func newPod(policy corev1.RestartPolicy, script string) *corev1.Pod {
	pod := &corev1.Pod{Spec: corev1.PodSpec{RestartPolicy: policy, Containers: []corev1.Container{{Name: "app", Image: "app:1"}}}}
	annotate(pod, script)
	return pod
}

func annotate(pod *corev1.Pod, script string) {
	pod.Annotations = nil
	if script != "" {
		pod.Annotations = map[string]string{plan.Annotation: script}
	}
}

// step stores the planned status in the pod, and returns when the next is due.
func step(pod *corev1.Pod, now time.Time) time.Time {
	outcome := plan.Plan(plan.Observed{Pod: pod, Status: pod.Status, HostIP: "10.0.0.1", PodIP: "10.1.0.1"}, now)
	pod.Status = outcome.Status
	return outcome.Next
}

func condition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.PodCondition {
	if i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind }); i >= 0 {
		return pod.Status.Conditions[i]
	}
	return corev1.PodCondition{}
}

func stateOf(c corev1.ContainerStatus) string {
	switch {
	case c.State.Waiting != nil:
		return c.State.Waiting.Reason
	case c.State.Terminated != nil:
		return fmt.Sprint("exit ", c.State.Terminated.ExitCode)
	default:
		return "running"
	}
}

func summary(pod *corev1.Pod) string {
	c := pod.Status.ContainerStatuses[0]
	return fmt.Sprintf("%s, %s, Ready=%s, %d restarts", pod.Status.Phase, stateOf(c), condition(pod, corev1.PodReady).Status, c.RestartCount)
}

func TestTimelines(t *testing.T) {
	crashLoop := []string{
		"0s Running, CrashLoopBackOff, Ready=False, 0 restarts",
		"1s Running, CrashLoopBackOff, Ready=False, 1 restarts",
		"3s Running, CrashLoopBackOff, Ready=False, 2 restarts",
		"7s Running, CrashLoopBackOff, Ready=False, 3 restarts",
	}
	for _, tc := range []struct {
		policy corev1.RestartPolicy
		script string
		want   []string
	}{
		{always, "", []string{"0s Running, running, Ready=True, 0 restarts"}},
		{never, "", []string{"0s Succeeded, exit 0, Ready=False, 0 restarts"}},
		{onFailure, "", []string{"0s Succeeded, exit 0, Ready=False, 0 restarts"}},
		{always, "never-ready", []string{"0s Running, running, Ready=False, 0 restarts"}},
		{never, "never-ready", []string{"0s Running, running, Ready=False, 0 restarts"}},
		{always, "crash", crashLoop},
		{always, "exit=0", crashLoop},
		{onFailure, "exit=3", crashLoop},
		{never, "crash", []string{"0s Failed, exit 1, Ready=False, 0 restarts"}},
		{never, "exit=3", []string{"0s Failed, exit 3, Ready=False, 0 restarts"}},
		{always, "ready-after=0s", []string{"0s Running, running, Ready=True, 0 restarts"}},
		{always, "ready-after=5s", []string{"0s Running, running, Ready=False, 0 restarts", "6s Running, running, Ready=True, 0 restarts"}},
		{never, "ready-after=1500ms", []string{"0s Running, running, Ready=False, 0 restarts", "3s Succeeded, exit 0, Ready=False, 0 restarts"}},
	} {
		t.Run(string(tc.policy)+" "+tc.script, func(t *testing.T) {
			pod := newPod(tc.policy, tc.script)
			var got []string
			for now := at(0.9); !now.IsZero() && now.Before(at(10)); {
				next := step(pod, now)
				got = append(got, fmt.Sprint(now.Sub(at(0)).Truncate(time.Second), " ", summary(pod)))
				now = next
			}
			if diff := cmp.Diff(tc.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestBadAnnotationIsReportedOnThePod(t *testing.T) {
	for _, script := range []string{"explode", "crash=1", "exit", "exit=256", "exit=-1", "ready-after=5", "ready-after=-1s"} {
		pod := newPod(always, script)
		step(pod, at(0))
		if got, want := summary(pod), "Pending, CreateContainerConfigError, Ready=False, 0 restarts"; got != want {
			t.Fatalf("%s: got %q, want %q", script, got, want)
		}
		if message := pod.Status.ContainerStatuses[0].State.Waiting.Message; !strings.Contains(message, script) {
			t.Errorf("%s: the message %q does not name the value", script, message)
		}
	}
}

func TestEditingTheAnnotationOfALivePod(t *testing.T) {
	pod := newPod(always, "")
	for second, edit := range []struct{ script, want string }{
		{"", "Running, running, Ready=True, 0 restarts"},
		{"never-ready", "Running, running, Ready=False, 0 restarts"},
		{"nonsense", "Running, CreateContainerConfigError, Ready=False, 0 restarts"},
		{"crash", "Running, CrashLoopBackOff, Ready=False, 0 restarts"},
		{"", "Running, running, Ready=True, 1 restarts"},
	} {
		annotate(pod, edit.script)
		step(pod, at(float64(second)))
		if got := summary(pod); got != edit.want {
			t.Errorf("after setting %q: got %q, want %q", edit.script, got, edit.want)
		}
	}
}

func TestInitContainersCompleteAndSidecarsLiveWithThePod(t *testing.T) {
	pod := newPod(never, "ready-after=5s")
	pod.Spec.InitContainers = []corev1.Container{{Name: "setup"}, {Name: "proxy", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}}
	now := at(0)
	for _, want := range [][]string{{"exit 0", "running"}, {"exit 0", "exit 0"}} {
		now = step(pod, now)
		got := []string{stateOf(pod.Status.InitContainerStatuses[0]), stateOf(pod.Status.InitContainerStatuses[1])}
		if !slices.Equal(got, want) {
			t.Errorf("in phase %s: got %q, want %q", pod.Status.Phase, got, want)
		}
	}
}

func TestReadinessGateHoldsReadyBack(t *testing.T) {
	pod := newPod(always, "")
	pod.Spec.ReadinessGates = []corev1.PodReadinessGate{{ConditionType: "example.com/routed"}}
	step(pod, at(0))
	if ready := condition(pod, corev1.PodReady); ready.Status != corev1.ConditionFalse {
		t.Errorf("before the gate opens, Ready is %+v", ready)
	}
	gate := corev1.PodCondition{Type: "example.com/routed", Status: corev1.ConditionTrue, Reason: "Theirs"}
	pod.Status.Conditions = append(pod.Status.Conditions, gate)
	step(pod, at(7))
	if ready := condition(pod, corev1.PodReady); ready.Status != corev1.ConditionTrue {
		t.Errorf("after the gate opens, Ready is %+v", ready)
	}
	if got := condition(pod, gate.Type); got != gate {
		t.Errorf("the gate's condition became %+v", got)
	}
}

func TestDeletionEndsThePod(t *testing.T) {
	pod := newPod(always, "")
	step(pod, at(0))
	pod.DeletionTimestamp = &metav1.Time{Time: at(31)}
	step(pod, at(1))
	if got, want := summary(pod), "Failed, exit 143, Ready=False, 0 restarts"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestActiveDeadlineFailsThePod(t *testing.T) {
	pod := newPod(always, "")
	pod.Spec.ActiveDeadlineSeconds = new(int64(5))
	step(pod, step(pod, at(0)))
	if got, want := pod.Status.Reason+": "+summary(pod), "DeadlineExceeded: Failed, exit 143, Ready=False, 0 restarts"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// This is what keeps the node silent at rest and across a restart.
func TestStatusHoldsUntilItsNextChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		scripts := rapid.SampledFrom([]string{"", "never-ready", "crash", "exit=0", "exit=7", "ready-after=2500ms", "nonsense"})
		pod := newPod(rapid.SampledFrom([]corev1.RestartPolicy{always, onFailure, never}).Draw(t, "policy"), "")
		pod.Spec.InitContainers = []corev1.Container{{Name: "proxy", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}}
		now := at(0)
		for range 8 {
			annotate(pod, scripts.Draw(t, "script"))
			now = now.Add(time.Duration(rapid.IntRange(0, 5000).Draw(t, "milliseconds")) * time.Millisecond)
			before := pod.DeepCopy()
			next := step(pod, now)
			if lifecycle.Terminal(before.Status.Phase) && !cmp.Equal(before.Status, pod.Status) {
				t.Fatalf("a finished pod changed:\n%s", cmp.Diff(before.Status, pod.Status))
			}
			if condition(pod, lifecycle.Simulated).Status != corev1.ConditionTrue {
				t.Fatal("the pod does not say that it is simulated")
			}
			last := now.Add(24 * time.Hour)
			if !next.IsZero() {
				last = next.Add(-1)
			}
			if last.Before(now) {
				t.Fatalf("at %s the next change is due at %s", now, next)
			}
			for _, later := range []time.Time{now, last} {
				again := pod.DeepCopy()
				step(again, later)
				if diff := cmp.Diff(pod.Status, again.Status); diff != "" {
					t.Fatalf("planning again after %s changed the status:\n%s", later.Sub(now), diff)
				}
			}
		}
	})
}
