package sim

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

// pastRun is an AnalysisRun of a stage, which may since have been deleted.
type pastRun struct {
	*v1alpha1.AnalysisRun
	// The times are true ones, whatever the clocks say.
	madeAt, endedAt time.Time
	// earlier are the deleted runs of the same name.
	earlier []*pastRun
}

func analysisRules() []rule {
	return []rule{
		{"a stage passes only on the result of its analysis", hubRole, (*fleet).checkAnalysed},
		{"a failed analysis rejects the release", hubRole, (*fleet).checkFailureRejects},
		{"only a stage that soaks is given an analysis", hubRole, (*fleet).checkAnalysisAssigned},
		{"a run is made only when asked for, and hides no failure", agentRole, (*fleet).checkRunMade},
		{"a reported result is its run's", agentRole, (*fleet).checkResultReported},
		{"a status says why", analysisRole, (*fleet).checkConditions},
	}
}

func (c commit) rememberRun() {
	run := store.As[v1alpha1.AnalysisRun](c.Latest())
	if run == nil || run.Labels[v1alpha1.SequenceLabel] == "" {
		return
	}
	runs := c.site.analysis.runs
	if last := runs[run.Name]; last == nil {
		runs[run.Name] = &pastRun{madeAt: time.Now()}
	} else if c.Before == nil {
		runs[run.Name] = &pastRun{madeAt: time.Now(), earlier: append(last.earlier, last)}
	}
	past := runs[run.Name]
	if past.AnalysisRun = run; past.endedAt.IsZero() && run.Status.Phase.Ended() {
		past.endedAt = time.Now()
	}
}

// runBehind is the run that has had the result which a Work reports, or nil.
func (f *fleet) runBehind(work *v1alpha1.Work) *pastRun {
	reported := work.Status.Analysis
	if reported == nil || f.site(clusterOf(work)).analysis.runs[reported.Run] == nil {
		return nil
	}
	last := f.site(clusterOf(work)).analysis.runs[reported.Run]
	return first(append([]*pastRun{last}, last.earlier...), func(run *pastRun) bool { return run.Status.Phase == reported.Phase })
}

func hasFailed(phase v1alpha1.AnalysisPhase) bool {
	return phase == v1alpha1.AnalysisFailed || phase == v1alpha1.AnalysisError
}

func hasAnalysis(release *v1alpha1.Release, stage int) bool {
	return stageSpec(release, stage).Analysis != nil && !release.Spec.Recipe.Apply.ReportsOnly()
}

func (f *fleet) checkAnalysed(c commit) error {
	before, after := c.releaseStatus()
	for i, stage := range f.stagesReliedOn(c) {
		was := earlierProgress(before, after, i)
		if was.CompletionTime != nil || !hasAnalysis(after, i) {
			continue
		}
		awaited := f.awaited(c, stage, after)
		hasRelease := func(cluster *v1alpha1.MemberCluster) bool {
			return isOn(f.seenWork(c, cluster.Name, placementOf(after)), attemptOf(after))
		}
		if len(awaited) == 0 && slices.ContainsFunc(stage.Clusters, hasRelease) && !f.skipsUnreachable(after, stage.Name) {
			return fmt.Errorf("no cluster of stage %s has run it", stage.Name)
		}
		for _, cluster := range awaited {
			if err := f.requireResult(c, after, i, cluster.Name); err != nil {
				return fmt.Errorf("on %s, %w", cluster.Name, err)
			}
		}
	}
	return nil
}

// requireResult requires a cluster to have measured this attempt in full, since it was last unhealthy and for the whole soak time.
func (f *fleet) requireResult(c commit, release *v1alpha1.Release, stage int, cluster string) error {
	version := c.seen(f.workAddress(cluster, placementOf(release)))
	work, spec := store.As[v1alpha1.Work](version), stageSpec(release, stage)
	run := f.runBehind(work)
	if run == nil {
		return errors.New("no run has a result")
	}
	// The stage may have been soaking without a cluster that was unreachable.
	wasAway := !f.history.unreachableAt[cluster].Before(f.history.assignedAt[sequenceOf(work)])
	isAccepted := release.Spec.Promote != nil && slices.ContainsFunc(release.Spec.Promote.Analyses, func(accepted v1alpha1.AcceptedAnalysis) bool {
		return accepted.Run == run.Name && slices.Contains(accepted.Clusters, cluster)
	})
	switch healthySince := f.history.healthySince[version]; {
	case run.Labels[v1alpha1.SequenceLabel] != strconv.FormatInt(work.Spec.Sequence, 10):
		return fmt.Errorf("%s measured another attempt", run.Name)
	case run.madeAt.Before(healthySince) && !wasAway:
		return fmt.Errorf("%s began before the cluster was last unhealthy", run.Name)
	case run.Status.Phase == v1alpha1.AnalysisInconclusive && isAccepted:
		return nil
	case run.Status.Phase != v1alpha1.AnalysisSuccessful:
		return fmt.Errorf("%s is %q", run.Name, run.Status.Phase)
	}
	for _, metric := range run.Status.MetricResults {
		isSoaked := spec.Soak == nil || run.endedAt.Sub(run.madeAt) >= spec.Soak.Duration ||
			f.isExpedited(placementOf(release), attemptOf(release)) || !f.history.of(f.program(cluster)).clockAdvancedAt.IsZero()
		if metric.Name == world.Thrice && metric.Successful != 3 || metric.Name == world.Endless && !isSoaked {
			return fmt.Errorf("the metric %s of %s was cut short", metric.Name, run.Name)
		}
	}
	return nil
}

// seenFailedAnalysis reports whether the reconcile read that a cluster's analysis of a release's attempt has failed.
func (f *fleet) seenFailedAnalysis(c commit, cluster string, release *v1alpha1.Release) bool {
	work := f.seenWork(c, cluster, placementOf(release))
	return isOn(work, attemptOf(release)) && work.Status.Release == attemptOf(release) && work.Status.Analysis != nil && hasFailed(work.Status.Analysis.Phase)
}

func (f *fleet) checkFailureRejects(c commit) error {
	before, after := c.releaseStatus()
	if after == nil || before.Status.Phase != v1alpha1.PhaseProgressing || after.Status.Phase == v1alpha1.PhaseSuperseded || after.Status.Rejection != nil {
		return nil
	}
	for _, cluster := range f.seenFleet(c, after).Staged() {
		if f.seenFailedAnalysis(c, cluster.Name, after) {
			return fmt.Errorf("%s is %s although its analysis has failed on %s", after.Name, after.Status.Phase, cluster.Name)
		}
	}
	return nil
}

// checkAnalysisAssigned covers rollbacks and the clusters that come later, which run none.
func (f *fleet) checkAnalysisAssigned(c commit) error {
	before, work := store.As[v1alpha1.Work](c.Before), store.As[v1alpha1.Work](c.After)
	if work == nil || work.Spec.Analysis == nil || f.hadSecondWriter(c) || before != nil && before.Spec.Analysis != nil && before.Spec.Analysis.Run == work.Spec.Analysis.Run && before.Spec.Release == work.Spec.Release {
		return nil
	}
	if release := f.releaseOf(work); release != nil && work.Spec.Mode == v1alpha1.ModeForward && attemptOf(release) == work.Spec.Release {
		if i := heldStage(release); i >= 0 && hasAnalysis(release, i) && release.Status.Stages[i].SoakingSince != nil && stageOf(f.seenFleet(c, release).Stages, clusterOf(work)) == i {
			return nil
		}
	}
	return fmt.Errorf("%s is to run %s", clusterOf(work), work.Spec.Analysis.Run)
}

func (f *fleet) checkRunMade(c commit) error {
	run := store.As[v1alpha1.AnalysisRun](c.After)
	if run == nil || c.Before != nil || f.hadSecondWriter(c) {
		return nil
	}
	work := f.followed(c)
	if work.Spec.Mode != v1alpha1.ModeForward || work.Spec.Analysis == nil || work.Spec.Analysis.Run != run.Name {
		return fmt.Errorf("its Work does not ask for %s", run.Name)
	}
	if reported := work.Status.Analysis; reported != nil && reported.Run == run.Name && reported.Phase.Ended() && work.Status.Sequence == work.Spec.Sequence {
		return fmt.Errorf("%s already has a result", run.Name)
	}
	for _, other := range every[v1alpha1.AnalysisRun](c.site) {
		if other.Labels[v1alpha1.SequenceLabel] == run.Labels[v1alpha1.SequenceLabel] && placementOf(other) == placementOf(run) && hasFailed(other.Status.Phase) {
			return fmt.Errorf("%s has failed in the same attempt", other.Name)
		}
	}
	return nil
}

func (f *fleet) checkResultReported(c commit) error {
	work := store.As[v1alpha1.Work](c.After)
	switch {
	case work == nil || work.Status.Analysis == nil || !work.Status.Analysis.Phase.Ended():
	case work.Status.Analysis.NotStartedSince != nil:
		if work.Status.Analysis.Phase != v1alpha1.AnalysisError {
			return fmt.Errorf("it reports %s for a run that it has not made", work.Status.Analysis.Phase)
		}
	case f.runBehind(work) == nil:
		return fmt.Errorf("%s has never been %s", work.Status.Analysis.Run, work.Status.Analysis.Phase)
	case f.runBehind(work).Labels[v1alpha1.SequenceLabel] != strconv.FormatInt(work.Spec.Sequence, 10):
		return fmt.Errorf("%s measured another attempt", work.Status.Analysis.Run)
	}
	return nil
}

// trulyAwaitsAnalysis reports whether a release waits for a cluster whose analysis needs a person, or whose agent is too old.
func (f *fleet) trulyAwaitsAnalysis(release *v1alpha1.Release) bool {
	cause := causeOf(release.Status.Observation)
	work := f.work(cause.Cluster, placementOf(release))
	if work == nil || work.Spec.Analysis == nil {
		return false
	}
	if cause.Reason == v1alpha1.ReasonAnalysisNotStarted {
		return f.site(cause.Cluster).analysis.hasOldAgent
	}
	run := f.runBehind(work)
	return cause.Reason == v1alpha1.ReasonWaitingForJudgement && cause.Remedy.Action == v1alpha1.RemedyPromote &&
		run != nil && run.Status.Phase == v1alpha1.AnalysisInconclusive && !release.Spec.Promote.Accepts(run.Name, cause.Cluster)
}

// checkRunsAtRest requires that nothing is measured any more, and that runs neither pile up nor outlive their Work.
func (f *fleet) checkRunsAtRest(s *site) error {
	const mostKept = 6
	runs := every[v1alpha1.AnalysisRun](s)
	for _, run := range runs {
		switch work := f.work(s.Name, placementOf(run)); {
		case !run.Status.Phase.Ended():
			return fmt.Errorf("%s is still running on %s", run.Name, s.Name)
		case work == nil || work.Spec.Mode.Removes():
			return fmt.Errorf("%s has outlived its Work on %s", run.Name, s.Name)
		case len(runs) > mostKept:
			return fmt.Errorf("%s keeps %d runs", s.Name, len(runs))
		}
	}
	return nil
}
