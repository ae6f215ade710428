package status

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
)

func TestNormalising(t *testing.T) {
	ended := func(message string) corev1.ContainerState {
		return corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{Message: message}}
	}
	run(t, map[string]func(*testing.T, *fixture){
		"21 S19 main containers sort by name, and init containers as the spec has them": func(t *testing.T, f *fixture) {
			want := withContainers(t, corev1.PodRunning, "T0 T0 R / R R R R R R R R R R")
			slices.Reverse(want.InitContainerStatuses)
			slices.SortFunc(want.ContainerStatuses, func(a, b corev1.ContainerStatus) int { return strings.Compare(a.Name, b.Name) })
			want.EphemeralContainerStatuses = want.ContainerStatuses
			f.pod.Spec.InitContainers = specsFor(want.InitContainerStatuses)
			rapid.Check(t, func(t *rapid.T) {
				got := want.DeepCopy()
				for _, list := range []*[]corev1.ContainerStatus{&got.InitContainerStatuses, &got.ContainerStatuses, &got.EphemeralContainerStatuses} {
					*list = rapid.Permutation(*list).Draw(t, "order")
				}
				normalise(&f.pod.Spec, got)
				if !equal(got, &want) {
					t.Fatalf("got %+v", got)
				}
			})
		},
		"S19 every time is cut to seconds": func(t *testing.T, f *fixture) {
			at := func(time metav1.Time) *corev1.PodStatus {
				return &corev1.PodStatus{
					StartTime: &time, Conditions: []corev1.PodCondition{{LastProbeTime: time, LastTransitionTime: time}},
					ContainerStatuses: []corev1.ContainerStatus{{
						State:                corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: time}},
						LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{StartedAt: time, FinishedAt: time}},
					}},
				}
			}
			got := at(metav1.NewTime(second(7).Add(999 * time.Millisecond)))
			normalise(&f.pod.Spec, got)
			expect(t, got, at(second(7)))
		},
		"23 S20 containers share the budget for messages": func(t *testing.T, f *fixture) {
			var statuses []corev1.ContainerStatus
			for i := range 48 {
				long := strings.Repeat("x", 1000)
				statuses = append(statuses, corev1.ContainerStatus{Name: fmt.Sprint("c", i), State: ended(long), LastTerminationState: ended(long)})
			}
			f.pod.Spec = corev1.PodSpec{
				InitContainers: specsFor(statuses[:20]), Containers: specsFor(statuses[20:40]), EphemeralContainers: make([]corev1.EphemeralContainer, 8),
			}
			f.set(corev1.PodStatus{InitContainerStatuses: statuses[:20], ContainerStatuses: statuses[20:40], EphemeralContainerStatuses: statuses[40:]})
			var lengths []int
			for c := range containers(new(f.cached())) {
				lengths = append(lengths, len(c.State.Terminated.Message), len(c.LastTerminationState.Terminated.Message))
			}
			expect(t, lengths, slices.Repeat([]int{256}, 96))
		},
		"S20 a character that the cut splits is dropped, so the server's copy does not drift": func(t *testing.T, f *fixture) {
			f.set(corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "c1", State: ended("x" + strings.Repeat("é", 4000))}}})
			f.expectWake("GET PATCH")
			expect(t, f.onServer().ContainerStatuses[0].State.Terminated.Message, "x"+strings.Repeat("é", 3071))
			f.watch()
			f.expectPass("")
		},
	})
}

func TestS3Equality(t *testing.T) {
	base := saying("a", is(corev1.PodReady, yes), is(corev1.DisruptionTarget, yes), is(gate, yes))
	for name, tc := range map[string]struct {
		edit  func(*corev1.PodStatus)
		equal bool
	}{
		"22 a third party's condition": {func(s *corev1.PodStatus) { s.Conditions[2].Status = no }, true},
		"the order of conditions":      {func(s *corev1.PodStatus) { slices.Reverse(s.Conditions) }, true},
		"a condition's time":           {func(s *corev1.PodStatus) { s.Conditions[0].LastTransitionTime = second(1) }, true},
		"a condition's value":          {func(s *corev1.PodStatus) { s.Conditions[0].Status = no }, false},
		"a condition's reason":         {func(s *corev1.PodStatus) { s.Conditions[0].Reason = "Other" }, false},
		"the shared one's message":     {func(s *corev1.PodStatus) { s.Conditions[1].Message = "other" }, false},
		"a missing condition":          {func(s *corev1.PodStatus) { s.Conditions = s.Conditions[1:] }, false},
	} {
		other := base.DeepCopy()
		if tc.edit(other); equal(&base, other) != tc.equal || equal(other, &base) != tc.equal {
			t.Errorf("%s: equal is not %t", name, tc.equal)
		}
	}
}

// This covers the fields that Kubernetes has yet to add, too.
func TestS3EveryFieldButTheClaimsIsCompared(t *testing.T) {
	for field := range reflect.TypeFor[corev1.PodStatus]().Fields() {
		var status corev1.PodStatus
		switch value := reflect.ValueOf(&status).Elem().FieldByIndex(field.Index); value.Kind() {
		case reflect.String:
			value.SetString("x")
		case reflect.Int64:
			value.SetInt(1)
		case reflect.Slice:
			value.Set(reflect.MakeSlice(field.Type, 1, 1))
		case reflect.Map:
			value.Set(reflect.MakeMap(field.Type))
			value.SetMapIndex(reflect.Zero(field.Type.Key()), reflect.Zero(field.Type.Elem()))
		default:
			value.Set(reflect.New(field.Type.Elem()))
		}
		ignored := field.Name == "Conditions" || strings.Contains(field.Name, "ResourceClaim")
		if got := equal(&status, &corev1.PodStatus{}); got != ignored {
			t.Errorf("with %s set, equal is %t", field.Name, got)
		}
	}
}
