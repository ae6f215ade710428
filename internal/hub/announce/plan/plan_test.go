package plan_test

import (
	"fmt"
	"testing"
	"time"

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
