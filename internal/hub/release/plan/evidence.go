package plan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/evidence"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/hub/stage"
)

// This file judges a stage's canaries together, by the requests that each cluster has counted. It starts
// from the Works' totals in every pass, so the hub has nothing to lose but the verdicts, which are in the Release.

// judgeStages records the verdicts of the stage that an attempt is in, and rejects the attempt if one is Failed.
// A stage that has passed is not judged again: in a queue its clusters go on to later releases, and those that are left are no fair sample.
func judgeStages(f fleet, a attempt, now time.Time) attempt {
	i, status := queue.NextStage(a.release), a.release.Status
	if !queue.Holds(a.release, i) || i >= len(a.stages.Stages) || rolloutCommands(a.release, "", "").PromoteFull {
		return a
	}
	s := a.stages.Stages[i]
	judged, failure := judgeStage(stageCounts(f, a.release, s), status.Stages[i].Evidence, len(s.Clusters))
	status.Stages = slices.Clone(status.Stages)
	status.Stages[i].Evidence = judged
	if a = a.withStatus(status); failure.IsZero() {
		return a
	}
	a = a.reject(v1alpha1.Rejection{Cluster: failure.Cluster, Cause: failure, Message: "it failed in stage " + s.Name + ": " + conditions.Message(failure)}, now)
	if status.Strategy.OnFailure == v1alpha1.FailureHalt {
		return a
	}
	return a.startRollback(status.Sequence + 1)
}

// counts has each cluster's report of each metric, for one step and over all steps.
type counts struct {
	ofStep, ofAllSteps map[v1alpha1.RolloutMetric][]evidence.Report
}

// allSteps names a metric in every step. The background analysis stays apart, since it counts the same requests as the steps do.
func allSteps(metric v1alpha1.RolloutMetric) v1alpha1.RolloutMetric {
	metric.StepIndex = 0
	return metric
}

// stageCounts includes the last totals of unreachable clusters, and of Works whose spec has changed since.
func stageCounts(f fleet, release *v1alpha1.Release, s stage.Stage) counts {
	c := counts{map[v1alpha1.RolloutMetric][]evidence.Report{}, map[v1alpha1.RolloutMetric][]evidence.Report{}}
	for _, cluster := range f.clustersOn(release, s.Clusters) {
		status := &f.works[cluster.Name].Status
		for i := range status.Evidence {
			if reported := &status.Evidence[i]; status.Release == release.Reference() && reported.Rules.Scope == v1alpha1.ScopeStage {
				addReport(c.ofStep, reported.RolloutMetric, cluster.Name, &reported.Evidence)
				addReport(c.ofAllSteps, allSteps(reported.RolloutMetric), cluster.Name, &reported.Evidence)
			}
		}
	}
	return c
}

func addReport(all map[v1alpha1.RolloutMetric][]evidence.Report, metric v1alpha1.RolloutMetric, cluster string, step *v1alpha1.Evidence) {
	reports := all[metric]
	if len(reports) == 0 || reports[len(reports)-1].Cluster != cluster {
		reports = append(reports, evidence.Report{Cluster: cluster})
	}
	last := &reports[len(reports)-1]
	last.Steps, all[metric] = append(last.Steps, step), reports
}

// judgeStage returns the stage's new record, and the cause of its first failure, if any. A failure outranks a pass.
func judgeStage(c counts, recorded []v1alpha1.StageEvidence, size int) (judged []v1alpha1.StageEvidence, failure v1alpha1.Cause) {
	records := map[v1alpha1.RolloutMetric]v1alpha1.StageEvidence{}
	for _, record := range recorded {
		record.SecondsLeft, record.MayExpire = 0, false
		records[record.RolloutMetric] = record
	}
	failsIn := map[v1alpha1.RolloutMetric]*evidence.Pool{}
	for metric, reports := range c.ofAllSteps {
		failsIn[metric] = evidence.NewPool(reports, size)
	}
	// The last step comes first, since that is where a failure is recorded.
	for _, metric := range slices.Backward(slices.SortedFunc(maps.Keys(c.ofStep), compareMetrics)) {
		record, pool := records[metric], evidence.NewPool(c.ofStep[metric], size)
		record.RolloutMetric, record.EvidenceVerdict, record.EvidenceSummary = metric, pool.Verdict(record.EvidenceVerdict), pool.Summary()
		worst, fails := failsIn[allSteps(metric)].Fails()
		if fails && failure.IsZero() {
			record.Phase, record.WithoutEvidence, record.EvidenceSummary = v1alpha1.AnalysisFailed, false, failsIn[allSteps(metric)].Summary()
		}
		if record.Phase != "" {
			record.SecondsLeft, record.MayExpire = 0, false
		}
		if records[metric] = record; record.Phase == v1alpha1.AnalysisFailed && failure.IsZero() {
			failure = v1alpha1.Cause{
				Reason: v1alpha1.ReasonAnalysisFailed, Cluster: cmp.Or(worst, c.ofStep[metric][0].Cluster), Step: evidence.Step(metric.AnalysisMetric),
				Object:  v1alpha1.ObjectReference{Group: v1alpha1.Group, Kind: "Rollout", Namespace: metric.Namespace, Name: metric.Name},
				Message: "metric " + metric.Metric + ": " + evidence.Describe(record),
			}
			if reports := c.ofAllSteps[allSteps(metric)]; fails && len(reports) > 1 {
				if i := slices.IndexFunc(reports, func(report evidence.Report) bool { return report.Cluster == worst }); i >= 0 {
					failure.Message += "; it is clearest on " + worst + ", with " + evidence.Figures(evidence.NewPool(reports[i:i+1], 1).Summary())
				}
			}
		}
	}
	return mostNeeded(records, c), failure
}

// mostNeeded sorts the records. If there are too many, it drops those that no cluster waits for, which are judged again if one comes to.
func mostNeeded(records map[v1alpha1.RolloutMetric]v1alpha1.StageEvidence, c counts) []v1alpha1.StageEvidence {
	byMetric := func(a, b v1alpha1.StageEvidence) int { return compareMetrics(a.RolloutMetric, b.RolloutMetric) }
	all := slices.SortedFunc(maps.Values(records), byMetric)
	if len(all) <= v1alpha1.MaxEvidence {
		return all
	}
	rank := func(record v1alpha1.StageEvidence) int {
		switch {
		case record.Phase == v1alpha1.AnalysisFailed:
			return 0
		case slices.ContainsFunc(c.ofStep[record.RolloutMetric], func(report evidence.Report) bool { return !report.Steps[0].Ended }):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(all, func(a, b v1alpha1.StageEvidence) int { return cmp.Compare(rank(a), rank(b)) })
	return slices.SortedFunc(slices.Values(all[:v1alpha1.MaxEvidence]), byMetric)
}

func compareMetrics(a, b v1alpha1.RolloutMetric) int {
	rank := map[bool]int{true: 1}
	return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(rank[a.Background], rank[b.Background]),
		cmp.Compare(a.StepIndex, b.StepIndex), cmp.Compare(a.Metric, b.Metric))
}

// stageContexts returns, by cluster, what a Work of the release says about its stage. A cluster that comes after its stage has passed inherits the passes.
func stageContexts(release *v1alpha1.Release, stages stage.Fleet) map[string]v1alpha1.StageContext {
	contexts := map[string]v1alpha1.StageContext{}
	for _, s := range stages.Stages {
		// The release may have other stages than the latest, or be starting its first in this pass.
		i := slices.IndexFunc(release.Status.Stages, func(progress v1alpha1.StageStatus) bool { return progress.Name == s.Name })
		context := v1alpha1.StageContext{Clusters: int32(len(s.Clusters)), Pooled: release.Status.Phase == v1alpha1.PhaseProgressing && !queue.HasPassed(release, i)}
		if i >= 0 {
			for _, record := range release.Status.Stages[i].Evidence {
				if record.EvidenceVerdict != (v1alpha1.EvidenceVerdict{}) && record.Phase != v1alpha1.AnalysisFailed {
					context.Verdicts = append(context.Verdicts, record.MetricVerdict)
				}
			}
		}
		for _, cluster := range s.Clusters {
			contexts[cluster.Name] = context
		}
	}
	return contexts
}

// shareVerdicts updates the Works whose canaries are counting requests. One that the hub no longer judges is told
// so, and does not wait for ever: its release has been superseded, or its cluster has moved to another stage.
func shareVerdicts(f fleet, all attempts) (e effects) {
	contexts := map[v1alpha1.ReleaseReference]map[string]v1alpha1.StageContext{}
	for _, cluster := range f.active {
		work := f.works[cluster.Name]
		if work == nil || work.Spec.Mode != v1alpha1.ModeForward || work.Spec.Rollouts.Abort || work.Status.Release != work.Spec.Release ||
			!slices.ContainsFunc(work.Status.Evidence, func(reported v1alpha1.WorkEvidence) bool { return !reported.Ended }) {
			continue
		}
		spec := work.Spec
		spec.Stage.Pooled = false
		if i := slices.IndexFunc(all, func(a attempt) bool { return a.release.Reference() == spec.Release }); i >= 0 {
			a := all[i]
			if contexts[spec.Release] == nil {
				contexts[spec.Release] = stageContexts(a.release, a.stages)
			}
			if context, isStaged := contexts[spec.Release][cluster.Name]; isStaged {
				spec.Stage.Verdicts, spec.Stage.Pooled = context.Verdicts, context.Pooled && isInHeldStage(a, cluster)
			}
		}
		if !equality.Semantic.DeepEqual(spec.Stage, work.Spec.Stage) {
			e.works = append(e.works, workChange{cluster.Name, &spec, "Its stage has a verdict"})
		}
	}
	return e
}

// isInHeldStage reports whether judgeStages counts a cluster's requests.
func isInHeldStage(a attempt, cluster *v1alpha1.MemberCluster) bool {
	i := queue.NextStage(a.release)
	return queue.Holds(a.release, i) && i < len(a.stages.Stages) && slices.Contains(a.stages.Stages[i].Clusters, cluster)
}
