package status

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clocktest "k8s.io/utils/clock/testing"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
)

const (
	yes = corev1.ConditionTrue
	no  = corev1.ConditionFalse
	// gate is a condition of a third party.
	gate corev1.PodConditionType = "example.com/routed"
)

// server answers as an API server does, with everything passing through JSON.
type server struct {
	// fault, if set, is asked before each call and after each that took effect.
	// It may fail the call, and may itself use the server.
	fault func(verb string, done bool) error

	mu      sync.Mutex
	pods    map[string]*corev1.Pod
	calls   []string
	patch   string
	options metav1.DeleteOptions
}

func (s *server) put(pod *corev1.Pod) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pods[pod.Name] = pod.DeepCopy()
}

func (s *server) pod(name string) *corev1.Pod {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pods[name].DeepCopy()
}

// call runs a request, whose effect returns the pod's next version, or nil to remove it.
func (s *server) call(verb string, name types.NamespacedName, effect func(*corev1.Pod) (*corev1.Pod, error)) (*corev1.Pod, error) {
	fail := func(done bool) error {
		if s.fault == nil {
			return nil
		}
		return s.fault(verb, done)
	}
	refused := fail(false)
	pod, err := func() (*corev1.Pod, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.calls = append(s.calls, verb)
		if refused != nil {
			return nil, refused
		}
		if s.pods[name.Name] == nil {
			return nil, apierrors.NewNotFound(corev1.Resource("pods"), name.Name)
		}
		next, err := effect(s.pods[name.Name])
		if err == nil {
			s.pods[name.Name] = next
		}
		return next.DeepCopy(), err
	}()
	if err == nil {
		err = fail(true)
	}
	return pod, err
}

func (s *server) Get(_ context.Context, name types.NamespacedName) (*corev1.Pod, error) {
	return s.call("GET", name, func(pod *corev1.Pod) (*corev1.Pod, error) { return pod, nil })
}

func (s *server) PatchStatus(_ context.Context, name types.NamespacedName, patch []byte) (*corev1.Pod, error) {
	return s.call("PATCH", name, func(pod *corev1.Pod) (*corev1.Pod, error) {
		s.patch = string(patch)
		data, err := json.Marshal(pod)
		if err != nil {
			return nil, err
		}
		if data, err = strategicpatch.StrategicMergePatch(data, patch, corev1.Pod{}); err != nil {
			return nil, err
		}
		next := &corev1.Pod{}
		if err := json.Unmarshal(data, next); err != nil {
			return nil, err
		}
		if next.UID != pod.UID {
			return nil, apierrors.NewInvalid(schema.GroupKind{Kind: "Pod"}, pod.Name,
				field.ErrorList{field.Invalid(field.NewPath("metadata", "uid"), next.UID, "field is immutable")})
		}
		return next, nil
	})
}

func (s *server) Delete(_ context.Context, name types.NamespacedName, options metav1.DeleteOptions) error {
	_, err := s.call("DELETE", name, func(pod *corev1.Pod) (*corev1.Pod, error) {
		s.options = options
		if p := options.Preconditions; p != nil && *p.UID != pod.UID {
			return nil, apierrors.NewConflict(corev1.Resource("pods"), pod.Name, fmt.Errorf("the UID is %s", pod.UID))
		}
		return nil, nil
	})
	return err
}

// failOnce makes the next call with a verb fail.
func (s *server) failOnce(failing string) {
	s.fault = func(verb string, _ bool) error {
		if verb != failing {
			return nil
		}
		s.fault = nil
		return apierrors.NewServiceUnavailable("not now")
	}
}

type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
}

// fixture is a manager whose publisher the test steps by hand, and one pod that the server has.
type fixture struct {
	*Manager
	t      testingT
	server *server
	clock  *clocktest.FakeClock
	pod    *corev1.Pod
}

func second(n int) metav1.Time { return metav1.NewTime(time.Date(2030, 1, 1, 0, 0, n, 0, time.UTC)) }

func newFixture(t testingT) *fixture {
	f := &fixture{t: t, server: &server{pods: map[string]*corev1.Pod{}}, pod: newPod("web", "uid-1")}
	f.clock = clocktest.NewFakeClock(second(100).Add(250 * time.Millisecond))
	f.restart()
	f.server.put(f.pod)
	return f
}

// restart loses all that the node had in memory.
func (f *fixture) restart() { f.Manager = NewManager(f.server, f.clock, slog.New(slog.DiscardHandler)) }

func newPod(name string, uid types.UID) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name, UID: uid, ResourceVersion: "1"},
		Spec:       corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Name: "c1"}, {Name: "c2"}}},
	}
}

func staticPod(name string, uid types.UID) *corev1.Pod {
	pod := newPod(name, uid)
	pod.ResourceVersion, pod.Annotations = "", map[string]string{lifecycle.HashAnnotation: string(uid)}
	return pod
}

func mirrorOf(static *corev1.Pod, uid types.UID) *corev1.Pod {
	mirror := static.DeepCopy()
	mirror.UID, mirror.ResourceVersion, mirror.Annotations[corev1.MirrorPodAnnotationKey] = uid, "1", string(static.UID)
	return mirror
}

func marked(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	pod.DeletionTimestamp, pod.DeletionGracePeriodSeconds = new(second(130)), new(int64(30))
	return pod
}

func saying(message string, conditions ...corev1.PodCondition) corev1.PodStatus {
	return corev1.PodStatus{Phase: corev1.PodRunning, Message: message, Conditions: conditions}
}

func is(kind corev1.PodConditionType, status corev1.ConditionStatus) corev1.PodCondition {
	return corev1.PodCondition{Type: kind, Status: status}
}

func (f *fixture) set(status corev1.PodStatus) {
	f.t.Helper()
	if err := f.Set(f.pod, status); err != nil {
		f.t.Fatalf("setting a status: %v", err)
	}
}

func (f *fixture) cached() corev1.PodStatus {
	f.t.Helper()
	status, ok := f.Get(f.pod.UID)
	if !ok {
		f.t.Fatalf("no status is cached for %s", f.pod.UID)
	}
	return status
}

func (f *fixture) onServer() corev1.PodStatus { return f.server.pod(f.pod.Name).Status }

// watch shows the manager the server's copy of the pod.
func (f *fixture) watch() { f.Observe(f.server.pod(f.pod.Name)) }

// drain answers a pending wake-up as Run does.
func (f *fixture) drain() {
	select {
	case <-f.wake:
		f.publish(context.Background(), f.due(f.ahead))
	default:
	}
}

// expectWake drains, and checks the calls that the server has had since the last check.
func (f *fixture) expectWake(calls string) {
	f.t.Helper()
	f.drain()
	f.expectCalls(calls)
}

func (f *fixture) expectPass(calls string) {
	f.t.Helper()
	f.fullPass(context.Background())
	f.expectCalls(calls)
}

func (f *fixture) expectCalls(want string) {
	f.t.Helper()
	got := strings.Join(f.server.calls, " ")
	if f.server.calls = nil; got != want {
		f.t.Fatalf("the server had the calls %q, want %q", got, want)
	}
}

func (f *fixture) expectNothingCached() {
	f.t.Helper()
	if status, ok := f.Get(f.pod.UID); ok {
		f.t.Fatalf("the cache holds %+v", status)
	}
}

func expect[T any](t testingT, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

// summarise gives conditions as "Ready=False/PodFailed", by type.
func summarise(status corev1.PodStatus) map[corev1.PodConditionType]string {
	conditions := map[corev1.PodConditionType]string{}
	for _, c := range status.Conditions {
		conditions[c.Type] = strings.TrimSuffix(string(c.Status)+"/"+c.Reason, "/")
	}
	return conditions
}

func transitionTime(status corev1.PodStatus, kind corev1.PodConditionType) metav1.Time {
	return lifecycle.Condition(status.Conditions, kind).LastTransitionTime
}

// withContainers reads "init / main", a word for each container: W waiting,
// R running, Tn terminated with code n, E empty, L lost, and in brackets the previous state.
func withContainers(t *testing.T, phase corev1.PodPhase, text string) corev1.PodStatus {
	t.Helper()
	state := func(word string) (s corev1.ContainerState) {
		switch word {
		case "", "E":
		case "W":
			s.Waiting = &corev1.ContainerStateWaiting{}
		case "R":
			s.Running = &corev1.ContainerStateRunning{}
		case "L":
			s.Terminated = &corev1.ContainerStateTerminated{
				ExitCode: 137, Reason: "ContainerStatusUnknown", Message: "The container could not be located when the pod was terminated",
			}
		default:
			code, err := strconv.ParseInt(strings.TrimPrefix(word, "T"), 10, 32)
			if err != nil {
				t.Fatal(err)
			}
			s.Terminated = &corev1.ContainerStateTerminated{ExitCode: int32(code)}
		}
		return s
	}
	list := func(prefix, words string) (statuses []corev1.ContainerStatus) {
		for i, word := range strings.Fields(words) {
			now, before, _ := strings.Cut(strings.TrimSuffix(word, ")"), "(")
			name := fmt.Sprint(prefix, i+1)
			statuses = append(statuses, corev1.ContainerStatus{
				Name: name, ContainerID: "id-" + name, Started: new(false), State: state(now), LastTerminationState: state(before),
			})
		}
		return statuses
	}
	inits, mains, _ := strings.Cut(text, "/")
	return corev1.PodStatus{Phase: phase, InitContainerStatuses: list("i", inits), ContainerStatuses: list("c", mains)}
}

func specsFor(statuses []corev1.ContainerStatus) (specs []corev1.Container) {
	for _, c := range statuses {
		specs = append(specs, corev1.Container{Name: c.Name})
	}
	return specs
}

// run runs named cases, each with a fixture of its own.
func run(t *testing.T, cases map[string]func(*testing.T, *fixture)) {
	t.Helper()
	for name, test := range cases {
		t.Run(name, func(t *testing.T) { test(t, newFixture(t)) })
	}
}
