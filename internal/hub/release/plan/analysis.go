package plan

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/hub/stage"
)

// This file has the rules of a stage's own analysis. While the stage soaks, each of its Works names an AnalysisRun, and
// the agent reports that run's state. The name is derived from when the soak began, so no other run's result can pass the stage.

// isAnalysed reports whether a stage needs a result of its analysis. A release that only reports differences changes nothing to measure.
func isAnalysed(release *v1alpha1.Release, s stage.Stage) bool {
	return s.Analysis != nil && !release.Spec.Recipe.Apply.ReportsOnly()
}

// runName is that of the AnalysisRun of a stage that soaks. It is the same on all the stage's clusters.
func runName(release *v1alpha1.Release, progress v1alpha1.StageStatus) string {
	soak := sha256.Sum256(fmt.Appendln(nil, release.UID, release.Status.Attempt, progress.Name, progress.SoakingSince.UnixMicro()))
	return fmt.Sprintf("%s-%s-%x", release.Name, progress.Name, soak[:4])
}

// assignAnalyses gives the clusters of each stage that soaks its analysis, and takes it from all others, which stops their runs.
// A finished analysis stays in a Work unless its stage is still open, since any change of a Work costs a new verdict.
func assignAnalyses(f fleet, all attempts) (e effects) {
	wanted := map[string]*v1alpha1.WorkAnalysis{}
	for _, a := range all {
		for i, s := range a.stages.Stages {
			if !isAnalysed(a.release, s) || !queue.Holds(a.release, i) {
				continue
			}
			var analysis *v1alpha1.WorkAnalysis
			if progress := a.release.Status.Stages[i]; progress.SoakingSince != nil {
				analysis = &v1alpha1.WorkAnalysis{Run: runName(a.release, progress), Soak: metav1.Duration{Duration: soakOf(a.release, s)}, StageAnalysis: *s.Analysis}
			}
			for _, cluster := range f.clustersOn(a.release, s.Clusters) {
				wanted[cluster.Name] = analysis
			}
		}
	}
	for _, cluster := range f.active {
		work := f.works[cluster.Name]
		analysis, isOpen := wanted[cluster.Name]
		if !f.hasRelease(cluster) || analysis == nil && work.Spec.Analysis == nil {
			continue
		}
		if result := work.CurrentAnalysis(); !isOpen && result != nil && result.Phase.Ended() || equality.Semantic.DeepEqual(analysis, work.Spec.Analysis) {
			continue
		}
		spec := work.Spec
		spec.Analysis = analysis
		e.works = append(e.works, workChange{cluster.Name, &spec, "Its stage's analysis starts or ends"})
	}
	return e
}

// analysisWait is what a stage that soaks still needs from its analysis. It is zero once every awaited cluster has
// passed, or has a result that a person has accepted. Clusters that need a person come before those that need time.
func analysisWait(in stageInput, awaited []*v1alpha1.MemberCluster, progress v1alpha1.StageStatus) v1alpha1.Cause {
	f, run := in.fleet, runName(in.release, progress)
	waiting := map[v1alpha1.Reason][]*v1alpha1.MemberCluster{}
	for _, cluster := range awaited {
		work := f.works[cluster.Name]
		reason := v1alpha1.ReasonMeasuring
		switch result := work.CurrentAnalysis(); {
		case work.Spec.Analysis == nil || work.Spec.Analysis.Run != run, result == nil && f.verdict(cluster) == "":
		case result == nil || result.NotStartedSince != nil:
			reason = v1alpha1.ReasonAnalysisNotStarted
		case result.Phase == v1alpha1.AnalysisSuccessful, result.Phase.NeedsJudgement() && in.release.Spec.Promote.Accepts(run, cluster.Name):
			continue
		case result.Phase.NeedsJudgement():
			reason = v1alpha1.ReasonWaitingForJudgement
		}
		waiting[reason] = append(waiting[reason], cluster)
	}
	for _, reason := range []v1alpha1.Reason{v1alpha1.ReasonWaitingForJudgement, v1alpha1.ReasonAnalysisNotStarted, v1alpha1.ReasonMeasuring} {
		if clusters := waiting[reason]; len(clusters) > 0 {
			return withSubject(f.waitForAnalysis(clusters, run, reason), "Stage %s", progress.Name)
		}
	}
	return v1alpha1.Cause{}
}

// waitForAnalysis describes a wait for a run on some clusters: "waits for ...". It quotes the first of them.
func (f fleet) waitForAnalysis(clusters []*v1alpha1.MemberCluster, run string, reason v1alpha1.Reason) (cause v1alpha1.Cause) {
	first, summary := clusters[0], "waits for its analysis on "+listNames(clusters)
	if result := f.works[first.Name].Status.Analysis; result != nil && result.Run == run {
		cause = causeOfAnalysis(*result)
	} else if reason == v1alpha1.ReasonAnalysisNotStarted {
		cause.Message = "the agent is too old to run a stage's analysis; upgrade it"
	}
	if len(clusters) > 1 && !cause.IsZero() {
		summary += "; on " + first.Name
	}
	cause.Reason, cause.Cluster, cause.Summary = reason, first.Name, summary
	if reason == v1alpha1.ReasonWaitingForJudgement {
		cause = cause.WithRemedy(f.remedy(v1alpha1.RemedyPromote))
	}
	if reason != v1alpha1.ReasonMeasuring {
		cause = cause.WithRemedy(f.remedy(v1alpha1.RemedyAbort))
	}
	return cause
}

// causeOfAnalysis has the parts of a cause that say how a run is going. It has no reason.
func causeOfAnalysis(result v1alpha1.AnalysisProgress) v1alpha1.Cause {
	if result.NotStartedSince != nil {
		return v1alpha1.Cause{Message: fmt.Sprintf("it cannot start in namespace %s: %s", result.Namespace, result.Message)}
	}
	return v1alpha1.Cause{AnalysisRun: v1alpha1.AnalysisRunCause{Namespace: result.Namespace, Name: result.Run, Phase: result.Phase, Message: result.Message}}
}

// failedAnalysis returns a cluster on which a stage's analysis of the attempt has failed, with the cause, or nil.
// Unlike a verdict such a result is final, so it counts even if the soak has started again or the cluster is unreachable.
func failedAnalysis(f fleet, a attempt) (*v1alpha1.MemberCluster, v1alpha1.Cause) {
	if !slices.ContainsFunc(a.stages.Stages, func(s stage.Stage) bool { return isAnalysed(a.release, s) }) {
		return nil, v1alpha1.Cause{}
	}
	for _, cluster := range f.clustersOn(a.release, f.active) {
		status := f.works[cluster.Name].Status
		if status.Release != a.release.Reference() || status.Analysis == nil || !status.Analysis.Phase.Rejects() {
			continue
		}
		cause := causeOfAnalysis(*status.Analysis)
		if cause.Reason, cause.Summary = v1alpha1.ReasonAnalysisFailed, "The stage's analysis failed"; status.Analysis.Phase == v1alpha1.AnalysisError {
			cause.Reason, cause.Summary = v1alpha1.ReasonAnalysisError, "The stage's analysis could not be measured"
		}
		return cluster, cause
	}
	return nil, v1alpha1.Cause{}
}
