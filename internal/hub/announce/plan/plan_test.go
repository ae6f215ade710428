package plan_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/announce/plan"
	"github.com/slipway/slipway/internal/verify"
)

func TestEachMomentIsReportedOnceAndOnlyWhileItIsRecent(t *testing.T) {
	now := time.Unix(0, 0)
	release := &v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{Name: "shop-1"}, Spec: v1alpha1.ReleaseSpec{Number: 1}}
	status, observed := &release.Status, plan.Observed{Release: release}
	expect := func(phase v1alpha1.Phase, reason v1alpha1.Reason, want ...string) {
		t.Helper()
		status.Phase, status.Observation = phase, conditions.Observe(status.Observation, 1, conditions.Causef(reason, "%s", reason), now)
		var got []string
		for _, moment := range announce(&observed, now) {
			got = append(got, string(moment.Type)+": "+moment.Message)
		}
		verify.Equal(t, fmt.Sprint(phase, ", ", reason), got, want)
	}

	status.Attempt, status.Sequence, status.StartTime = 1, 10, new(metav1.NewTime(now))
	expect(v1alpha1.PhaseProgressing, v1alpha1.ReasonWaitingForCluster, "Started: Release 1 started")
	now = now.Add(2 * plan.MaxAge)
	expect(v1alpha1.PhaseProgressing, v1alpha1.ReasonWaitingForApproval, "Waiting: WaitingForApproval")
	expect(v1alpha1.PhaseProgressing, v1alpha1.ReasonWaitingForApproval)
	status.Rejection, status.CompletionTime = &v1alpha1.Rejection{}, new(metav1.NewTime(now))
	expect(v1alpha1.PhaseHalted, v1alpha1.ReasonHalted, "Halted: Halted")

	*status = v1alpha1.ReleaseStatus{Attempt: 2, Sequence: 20, StartTime: new(metav1.NewTime(now)), CompletionTime: new(metav1.NewTime(now))}
	expect(v1alpha1.PhaseSucceeded, v1alpha1.ReasonSucceeded, "Started: Release 1 started again, as attempt 2", "Succeeded: Succeeded")
	now, observed.Events = now.Add(time.Hour), nil
	expect(v1alpha1.PhaseSucceeded, v1alpha1.ReasonSucceeded)
}

func TestAMomentAndItsEventLinkToTheClusterThatFailed(t *testing.T) {
	now := metav1.Unix(0, 0)
	observed := plan.Observed{Dashboard: "https://example.com", Release: &v1alpha1.Release{
		ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "shop-1", Labels: map[string]string{v1alpha1.PlacementLabel: "shop"}},
		Spec:       v1alpha1.ReleaseSpec{Number: 1},
		Status: v1alpha1.ReleaseStatus{
			Attempt: 1, Sequence: 10, Phase: v1alpha1.PhaseHalted, StartTime: &now, CompletionTime: &now, Rejection: &v1alpha1.Rejection{Cluster: "prod"},
			Observation: conditions.Observe(v1alpha1.Observation{}, 1, conditions.Causef(v1alpha1.ReasonHalted, "%s", strings.Repeat("long ", 400)), now.Time),
		},
	}}
	const want = "https://example.com/#/tenants/team/placements/shop/releases/1?cluster=prod"
	created, _ := plan.Plan(observed, now.Time)
	event, moments := created[len(created)-1].Object.(*corev1.Event), announce(&observed, now.Time)
	words := strings.Fields(event.Message)
	verify.Equal(t, "the links", []string{moments[len(moments)-1].URL, event.Annotations[v1alpha1.URLAnnotation], words[len(words)-1]}, []string{want, want, want})
}
