package plan_test

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/announce/plan"
	"github.com/slipway/slipway/internal/verify"
)

// announce makes the Events that are due, and returns what it then delivers.
func announce(observed *plan.Observed, now time.Time) (moments []plan.Moment) {
	events, _ := plan.Plan(*observed, now)
	for _, action := range events {
		event := *action.Object.(*corev1.Event)
		event.Message = "what someone else wrote there"
		observed.Events = append(observed.Events, event)
	}
	_, deliveries := plan.Plan(*observed, now)
	for _, delivery := range deliveries {
		moments = append(moments, delivery.Moment)
		observed.Events = append(observed.Events, *delivery.Record.Object.(*corev1.Event))
	}
	return moments
}

func withNames(moments []plan.Moment) (lines []string) {
	for _, moment := range moments {
		lines = append(lines, fmt.Sprintf("%s [%s] %s", moment.Type, moment.By, moment.Message))
	}
	return lines
}

func TestWhoDidWhatIsReportedOnceEvenAcrossARetry(t *testing.T) {
	now := time.Unix(0, 0)
	release := &v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{Name: "shop-7"}, Spec: v1alpha1.ReleaseSpec{Number: 7}}
	status, observed := &release.Status, &plan.Observed{Release: release}
	record := func(text string) {
		added := verify.YAML[v1alpha1.Record](t, text)
		added.Time, added.Attempt = metav1.NewTime(now), status.Attempt
		status.Records = append(status.Records, added)
	}
	expect := func(cause v1alpha1.Cause, want ...string) []plan.Moment {
		t.Helper()
		cause.Message = string(cause.Reason)
		status.Observation = conditions.Observe(status.Observation, 1, cause, now)
		moments := announce(observed, now)
		verify.Equal(t, cause.Message, withNames(moments), want)
		now = now.Add(time.Second)
		return moments
	}
	updating := v1alpha1.Cause{Reason: v1alpha1.ReasonWaitingForCluster}

	*status = v1alpha1.ReleaseStatus{Phase: v1alpha1.PhaseProgressing, Attempt: 1, Sequence: 10, StartTime: new(metav1.NewTime(now))}
	record(`{action: Release, by: ci}`)
	expect(v1alpha1.Cause{Reason: v1alpha1.ReasonQueued, Release: 6}, "Started [ci] Release 7 started, released by ci")
	expect(v1alpha1.Cause{Reason: v1alpha1.ReasonDependencyNotPlaced, Placement: "database"}, "Waiting [] DependencyNotPlaced")
	record(`{action: Freeze, freeze: sale, by: alice}`)
	expect(v1alpha1.Cause{Reason: v1alpha1.ReasonFrozen, Freeze: "sale"}, "Waiting [] Frozen")
	expect(v1alpha1.Cause{Reason: v1alpha1.ReasonFrozen, Freeze: "sale"})
	record(`{action: PassFreeze, freeze: sale, reason: a fix, by: bob}`)
	expect(v1alpha1.Cause{Reason: v1alpha1.ReasonFrozen, Freeze: "audit"}, "Approved [bob] Release 7 was allowed to pass Freeze sale by bob: a fix", "Waiting [] Frozen")
	record(`{action: Approve, stage: prod}`)
	record(`{action: Expedite, reason: outage, by: bob}`)
	record(`{action: Promote, steps: 1, by: ci}`)
	record(`{action: Promote, steps: 2, by: ci}`)
	record(`{action: OfALaterVersion, by: ci}`)
	expect(updating, "Approved [] Release 7 was approved for stage prod", "Expedited [bob] Release 7 was expedited by bob: outage",
		"Promoted [ci] Release 7 was promoted by ci", "Promoted [ci] Release 7 was promoted by ci")

	status.Phase, status.Rejection, status.CompletionTime = v1alpha1.PhaseBlocked, &v1alpha1.Rejection{BlockedBy: 6}, new(metav1.NewTime(now))
	blocked := expect(v1alpha1.Cause{Reason: v1alpha1.ReasonBlocked, Release: 6}, "Blocked [] Blocked")
	verify.Equal(t, "blockedBy", blocked[0].BlockedBy, 6)
	status.Rejection.Sequence++
	expect(v1alpha1.Cause{Reason: v1alpha1.ReasonBlocked, Release: 6})

	record(`{action: Abort, by: alice}`)
	*status = v1alpha1.ReleaseStatus{Phase: v1alpha1.PhaseProgressing, Attempt: 2, Sequence: 20, StartTime: new(metav1.NewTime(now)), Records: status.Records}
	record(`{action: Retry, by: bob}`)
	record(`{action: Rollback, to: 5, by: alice}`)
	expect(updating, "Aborted [alice] Release 7 was aborted by alice", "Started [bob] Release 7 started again, as attempt 2, retried by bob",
		"RollbackRequested [alice] Release 7 was told to roll back to release 5 by alice")
	now, observed.Events = now.Add(time.Hour), nil
	expect(updating)
}

func TestAFreezeIsReportedWhenItIsCreatedAndChanged(t *testing.T) {
	now := time.Unix(0, 0)
	freeze := new(verify.YAML[v1alpha1.Freeze](t, `{metadata: {name: sale, generation: 1}, spec: {until: "1970-01-09T00:00:00Z", reason: busy, by: alice}}`))
	freeze.CreationTimestamp = metav1.NewTime(now)
	observed := &plan.Observed{Freeze: freeze}
	verify.Equal(t, "created", withNames(announce(observed, now)), []string{"Frozen [alice] Freeze sale was created by alice, and lasts until 1970-01-09T00:00:00Z: busy"})
	verify.Equal(t, "again", announce(observed, now), nil)
	now, observed.Events = now.Add(24*time.Hour), nil
	verify.Equal(t, "once the Event has expired", announce(observed, now), nil)

	freeze.Generation, freeze.Spec.By, freeze.ManagedFields = 2, "bob", []metav1.ManagedFieldsEntry{{Time: new(metav1.NewTime(now))}, {}}
	verify.Equal(t, "changed", withNames(announce(observed, now)), []string{"Frozen [bob] Freeze sale was changed by bob, and lasts until 1970-01-09T00:00:00Z: busy"})
	now, observed.Events = now.Add(24*time.Hour), nil
	verify.Equal(t, "once that Event has expired", announce(observed, now), nil)
}
