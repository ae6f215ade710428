// Package placementtest makes snapshots for the tests of the packages that read them.
package placementtest

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/window"
	"github.com/slipway/slipway/internal/placement/report"
)

// Now is when a Queue is looked at. It is a Friday.
func Now() time.Time { return time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC) }

// Queue is the placement shop, with onNewRelease: Queue. Its stage staging has the cluster staging, and production has prod-eu and prod-us.
type Queue struct{ *report.Snapshot }

// NewQueue has the stable release 2 in production. Releases 3 and 4 wait for its approval, 5 soaks in staging, and 6 waits behind 5.
func NewQueue() Queue {
	q := Queue{&report.Snapshot{Key: types.NamespacedName{Namespace: v1alpha1.DefaultTenant, Name: "shop"}}}
	strategy := v1alpha1.Strategy{OnNewRelease: v1alpha1.NewReleaseQueue, Stages: []v1alpha1.Stage{
		{Name: "staging", LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"env": "staging"}}, Soak: &metav1.Duration{Duration: time.Hour}, KeepNewer: true},
		{Name: "production", Approval: v1alpha1.ApprovalRequired},
	}}
	q.Placement = &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: q.Key.Namespace, Name: q.Key.Name}, Spec: v1alpha1.PlacementSpec{Strategy: strategy}}
	for number := int64(1); number <= 6; number++ {
		q.Releases = append(q.Releases, v1alpha1.Release{
			ObjectMeta: metav1.ObjectMeta{UID: types.UID(v1alpha1.ReleaseName(q.Key.Name, number))},
			Spec:       v1alpha1.ReleaseSpec{Number: number, Attempt: 1, Content: v1alpha1.Content{Revision: fmt.Sprint("1.", number), By: "ci"}},
			Status: v1alpha1.ReleaseStatus{
				Attempt: 1, Sequence: 10 * number, Queue: 10, Stable: min(number-1, 2), Strategy: *strategy.DeepCopy(), StartTime: new(metav1.NewTime(Now())),
				Records: []v1alpha1.Record{{Action: v1alpha1.RecordRelease, By: "ci", Attempt: 1, Time: metav1.NewTime(Now())}},
			},
		})
	}
	for _, number := range []int64{1, 2} {
		q.At(number, 2, 2).Is(number, v1alpha1.PhaseSucceeded, conditions.Causef(v1alpha1.ReasonSucceeded, "Release %d succeeded on 3 clusters", number))
	}
	for _, number := range []int64{3, 4} {
		q.At(number, 1, 1).Is(number, v1alpha1.PhaseProgressing, conditions.Causef(v1alpha1.ReasonWaitingForApproval, "Stage production needs an approval").
			WithRemedy(v1alpha1.Remedy{Action: v1alpha1.RemedyApprove, Name: "shop", Stage: "production", Release: number}))
	}
	q.At(5, 1, 0).Is(5, v1alpha1.PhaseProgressing, conditions.Causef(v1alpha1.ReasonSoaking, "Stage staging soaks for 1h0m0s"))
	q.Release(5).Status.Stages[0].SoakingSince = new(metav1.NewMicroTime(Now()))
	q.At(6, 0, 0).Is(6, v1alpha1.PhaseProgressing, v1alpha1.Cause{Reason: v1alpha1.ReasonQueued, Message: "Stage staging has release 5 first", Release: 5})

	q.Fleet = &report.Fleet{Tenant: &v1alpha1.Tenant{}, Schedule: &v1alpha1.Schedule{}, Works: map[string]*v1alpha1.Work{}}
	for _, cluster := range [][2]string{{"prod-eu", "prod"}, {"prod-us", "prod"}, {"staging", "staging"}} {
		q.Fleet.Schedule.Status.Clusters = append(q.Fleet.Schedule.Status.Clusters, cluster[0])
		q.Fleet.Clusters = append(q.Fleet.Clusters, v1alpha1.MemberCluster{
			ObjectMeta: metav1.ObjectMeta{Name: cluster[0], Labels: map[string]string{"env": cluster[1], "name": cluster[0]}},
			Status:     v1alpha1.MemberClusterStatus{Observation: observe(v1alpha1.Cause{Reason: v1alpha1.ReasonLeaseHeld})},
		})
	}
	return q.Runs("staging", 5, v1alpha1.VerdictHealthy).Runs("prod-eu", 2, v1alpha1.VerdictHealthy).Runs("prod-us", 2, v1alpha1.VerdictHealthy)
}

func observe(cause v1alpha1.Cause) v1alpha1.Observation {
	return conditions.Observe(v1alpha1.Observation{}, 0, cause, Now())
}

// At says how many stages a release has started, and how many it has passed.
func (q Queue) At(number int64, started, passed int) Queue {
	stages := []v1alpha1.StageStatus{{Name: "staging", Clusters: 1}, {Name: "production", Clusters: 2}}
	for i := range started {
		if stages[i].StartTime = new(metav1.NewTime(Now())); i < passed {
			stages[i].CompletionTime, stages[i].Healthy = stages[i].StartTime, stages[i].Clusters
		}
	}
	q.Release(number).Status.Stages = stages
	return q
}

// Is gives a release a phase and a cause, and the Placement too if the release is the latest. A Blocked release is blocked by the cause's.
func (q Queue) Is(number int64, phase v1alpha1.Phase, cause v1alpha1.Cause) Queue {
	release := q.Release(number)
	if release.Status.Phase, release.Status.Observation = phase, observe(cause); phase.Rejected() {
		release.Status.Rejection = &v1alpha1.Rejection{Message: "it failed", BlockedBy: cause.Release}
		if phase != v1alpha1.PhaseHalted {
			release.Status.Rejection.Sequence = release.Status.Sequence + 1
		}
	}
	if release == q.Latest() {
		q.Placement.Status = v1alpha1.PlacementStatus{Observation: release.Status.Observation, LatestRelease: number, Phase: phase, StableRelease: release.StableAfter()}
	}
	return q
}

// Runs gives a cluster the Work of a release.
func (q Queue) Runs(cluster string, number int64, verdict v1alpha1.Verdict) Queue {
	release, cause := q.Release(number), conditions.Causef(v1alpha1.ReasonHealthy, "5 objects in place and healthy")
	if verdict != v1alpha1.VerdictHealthy {
		cause = conditions.Causef(v1alpha1.ReasonNotReady, "Available: 0/2")
	}
	q.Fleet.Works[cluster] = &v1alpha1.Work{
		Spec:   v1alpha1.WorkSpec{Release: release.Reference(), Sequence: release.Status.Sequence, Mode: v1alpha1.ModeForward},
		Status: v1alpha1.WorkStatus{Observation: observe(cause), Release: release.Reference(), Verdict: verdict},
	}
	return q
}

// UpTo drops the releases after one.
func (q Queue) UpTo(number int64) Queue {
	q.Releases = q.Releases[:number]
	return q.Is(number, q.Latest().Status.Phase, conditions.CauseOf(q.Latest().Status.Observation))
}

// Frozen adds a Freeze of the clusters that have some labels, from Now on.
func (q Queue) Frozen(name, reason string, length time.Duration, labels map[string]string) Queue {
	freeze := v1alpha1.Freeze{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.FreezeSpec{Until: metav1.NewTime(Now().Add(length)), Reason: reason, By: "ops"}}
	if labels != nil {
		freeze.Spec.ClusterSelector = &metav1.LabelSelector{MatchLabels: labels}
	}
	q.Freezes = report.Freezes{Freezes: append(q.Freezes.Freezes, window.FreezesAt([]v1alpha1.Freeze{freeze}, Now())...), Now: Now()}
	return q
}
