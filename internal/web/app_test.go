package web_test

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/placement/report"
)

func prod(i int) string { return fmt.Sprintf("prod-%04d", i) }

func saying(reason v1alpha1.Reason, message string) v1alpha1.Observation {
	return conditions.Observe(v1alpha1.Observation{}, 0, v1alpha1.Cause{Reason: reason, Message: message}, time.Unix(0, 0))
}

// app is a Placement whose third release has passed staging, and waits for an approval. It is edited before it is published.
type app struct{ *report.Snapshot }

func (h *hub) newApp(name string) app {
	a := app{&report.Snapshot{Key: types.NamespacedName{Namespace: v1alpha1.DefaultTenant, Name: name}}}
	a.Placement = &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.DefaultTenant, Name: name}}
	a.Fleet = &report.Fleet{Tenant: &v1alpha1.Tenant{}, Clusters: h.clusters, Schedule: &v1alpha1.Schedule{}, Works: map[string]*v1alpha1.Work{}}
	began := new(metav1.Unix(1_800_000_000, 0))
	for number := int64(1); number <= 3; number++ {
		a.Releases = append(a.Releases, v1alpha1.Release{
			ObjectMeta: metav1.ObjectMeta{UID: types.UID(v1alpha1.ReleaseName(name, number))},
			Spec:       v1alpha1.ReleaseSpec{Number: number, Attempt: 1, Content: v1alpha1.Content{Revision: fmt.Sprintf("1.%d", number)}},
			Status: v1alpha1.ReleaseStatus{
				Observation: saying(v1alpha1.ReasonSucceeded, fmt.Sprintf("Release %d succeeded on %d clusters", number, len(h.clusters))),
				Phase:       v1alpha1.PhaseSucceeded, Attempt: 1, Sequence: number, Stable: number - 1, StartTime: began,
				Strategy: v1alpha1.Strategy{Stages: []v1alpha1.Stage{
					{Name: "staging", LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"env": "staging"}}, Soak: &metav1.Duration{Duration: 10 * time.Minute}},
					{Name: "production", Approval: v1alpha1.ApprovalRequired},
				}},
				Stages: []v1alpha1.StageStatus{
					{Name: "staging", Clusters: 1, Healthy: 1, StartTime: began, CompletionTime: began}, {Name: "production", Clusters: int32(len(h.clusters) - 1)},
				},
			},
		})
		if last := &a.Latest().Status.Stages[1]; number < 3 {
			last.Healthy, last.StartTime, last.CompletionTime = last.Clusters, began, began
		}
	}
	for _, cluster := range h.clusters {
		a.Fleet.Schedule.Status.Clusters = append(a.Fleet.Schedule.Status.Clusters, cluster.Name)
		a.puts(cluster.Name, 2, v1alpha1.ReasonHealthy, "5 objects in place and healthy")
	}
	slices.Sort(a.Fleet.Schedule.Status.Clusters)
	a.puts("staging", 3, v1alpha1.ReasonHealthy, "5 objects in place and healthy")
	return a.is(v1alpha1.PhaseProgressing, v1alpha1.ReasonWaitingForApproval, "Stage production needs an approval. You can run `slipway approve "+name+" production --release 3` to let it continue")
}

func (a app) is(phase v1alpha1.Phase, reason v1alpha1.Reason, message string) app {
	status := &a.Latest().Status
	if status.Phase, status.Observation = phase, saying(reason, message); reason != v1alpha1.ReasonWaitingForApproval {
		status.Stages[1].StartTime = status.StartTime
	}
	a.Placement.Status = v1alpha1.PlacementStatus{Observation: status.Observation, LatestRelease: 3, Phase: phase}
	return a
}

func (a app) puts(cluster string, number int64, reason v1alpha1.Reason, message string) *v1alpha1.Work {
	release := a.Release(number).Reference()
	verdict := v1alpha1.VerdictFailed
	if reason.IsSettled() {
		verdict = v1alpha1.VerdictHealthy
	} else if reason.IsInProgress() {
		verdict = v1alpha1.VerdictProgressing
	}
	a.Fleet.Works[cluster] = &v1alpha1.Work{
		Spec:   v1alpha1.WorkSpec{Release: release, Sequence: number, Mode: v1alpha1.ModeForward},
		Status: v1alpha1.WorkStatus{Observation: saying(reason, message), Release: release, Verdict: verdict},
	}
	return a.Fleet.Works[cluster]
}

// pauses has a cluster's canary wait for a promotion, after some measurements.
func (a app) pauses(cluster, metric string, weight int32, values ...float64) app {
	const paused = "At step 3 of 5: Paused until someone runs `slipway promote shop`"
	rollout := v1alpha1.RolloutProgress{
		Namespace: "shop", Name: "web", Phase: v1alpha1.RolloutPaused, Reason: v1alpha1.ReasonWaitingForPromotion, Message: paused,
		StepIndex: new(int32(2)), Step: "step 3 of 5", Weight: &weight,
	}
	for i, value := range values {
		rollout.Readings = append(rollout.Readings, v1alpha1.Reading{
			Metric: metric, Phase: v1alpha1.AnalysisSuccessful, Number: strconv.FormatFloat(value, 'g', -1, 64), At: metav1.Unix(int64(10*i), 0),
		})
	}
	a.puts(cluster, 3, v1alpha1.ReasonWaitingForPromotion, "Rollout shop/web: "+paused).Status.Rollouts = []v1alpha1.RolloutProgress{rollout}
	return a.is(v1alpha1.PhaseProgressing, v1alpha1.ReasonWaitingForCluster, "Stage production waits for "+cluster)
}

// succeeds has every cluster on release 3.
func (a app) succeeds() app {
	for _, cluster := range a.Fleet.Clusters {
		a.puts(cluster.Name, 3, v1alpha1.ReasonHealthy, "5 objects in place and healthy")
	}
	last := &a.is(v1alpha1.PhaseSucceeded, v1alpha1.ReasonSucceeded, "Release 3 is healthy").Latest().Status.Stages[1]
	last.Healthy, last.CompletionTime = last.Clusters, last.StartTime
	return a
}

// failure is as long as a real one, and its numbers come last.
const failure = "At step 2 of 5: the analysis of revision 6f7d9c8b54 failed, so the Rollout went back to its stable revision: metric errors: 1 of 3 measurements failed (0.31)"

// rollsBack has release 3 fail on a cluster, after some measurements. Every cluster is then healthy on release 2.
func (a app) rollsBack(cluster string) app {
	status := &a.pauses(cluster, "errors", 25, 0.002, 0.004, 0.31).Latest().Status
	readings := a.Fleet.Works[cluster].Status.Rollouts[0].Readings
	readings[2].Phase = v1alpha1.AnalysisFailed
	status.Measurements = []v1alpha1.KeptMeasurements{{Stage: "production", Cluster: cluster, Namespace: "shop", Rollout: "web", Readings: readings}}
	status.Rejection = &v1alpha1.Rejection{Cluster: cluster, Sequence: 4, Message: "it failed on " + cluster, Cause: v1alpha1.Cause{Reason: v1alpha1.ReasonApplyRefused, Message: failure}}
	for _, name := range []string{"staging", cluster} {
		a.puts(name, 2, v1alpha1.ReasonHealthy, "5 objects in place and healthy").Spec.Sequence = 4
	}
	return a.is(v1alpha1.PhaseRolledBack, v1alpha1.ReasonRolledBack, "Release 3 was rolled back because it failed on "+cluster+": "+failure)
}

// objects are as the hub stores them.
func (a app) objects() []client.Object {
	tenant, name := a.Key.Namespace, a.Key.Name
	a.Placement.UID = types.UID(name)
	labels := map[string]string{v1alpha1.TenantLabel: tenant, v1alpha1.PlacementLabel: name}
	owned := []client.Object{a.Fleet.Schedule}
	for i := range a.Releases {
		owned = append(owned, &a.Releases[i])
	}
	for _, object := range owned {
		object.SetNamespace(tenant)
		object.SetLabels(labels)
		object.SetOwnerReferences([]metav1.OwnerReference{{UID: a.Placement.UID, Controller: new(true)}})
	}
	all := append(slices.Clone(owned), a.Placement)
	for cluster, work := range a.Fleet.Works {
		work.ObjectMeta = metav1.ObjectMeta{Namespace: v1alpha1.MemberNamespace(cluster), Name: v1alpha1.WorkName(tenant, name), Labels: map[string]string{
			v1alpha1.TenantLabel: tenant, v1alpha1.PlacementLabel: name, v1alpha1.ClusterLabel: cluster,
		}}
		all = append(all, work)
	}
	return all
}
