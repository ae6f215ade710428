package sim

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

// leastToPass is a little under the canary requests that show an error rate to be within 5%, if none of them fails.
const leastToPass = 430

func evidenceRules() []rule {
	return []rule{
		{"each request is counted once", rolloutRole, (*fleet).checkCountedOnce},
		{"a cluster goes on only with a verdict", rolloutRole, (*fleet).checkGoesOn},
		{"a Work has only its own release's counts, and keeps them", agentRole, (*fleet).checkReportedCounts},
		{"a stage's verdict follows from its counts, and is final", hubRole, (*fleet).checkStageVerdicts},
		{"a verdict is recorded before a cluster hears of it", hubRole, (*fleet).checkVerdictRecorded},
	}
}

// countedBy returns the canary's requests, and those of them that had stable requests to be compared with.
func countedBy(evidence *v1alpha1.Evidence) (all, compared int64) {
	for _, counts := range evidence.Counts {
		if all += int64(counts.Errors.Canary); counts.Errors.Stable > 0 {
			compared += int64(counts.Errors.Canary)
		}
	}
	return all, compared
}

// countingRun returns the one metric of a run whose status a commit writes, before and after. It is false unless the metric counts requests.
func countingRun(c commit) (run *v1alpha1.AnalysisRun, was, now v1alpha1.MetricResult, counts bool) {
	if run = store.As[v1alpha1.AnalysisRun](c.After); run == nil || c.Subresource != "status" || len(run.Status.MetricResults) == 0 {
		return nil, was, now, false
	}
	if results := store.As[v1alpha1.AnalysisRun](c.Before).Status.MetricResults; len(results) > 0 {
		was = results[0]
	}
	now = run.Status.MetricResults[0]
	return run, was, now, now.Evidence != nil
}

func (f *fleet) checkCountedOnce(c commit) error {
	traffic := &c.site.shop.traffic
	served := traffic.Served(world.ShopCanary, time.Now())
	if made := store.As[v1alpha1.AnalysisRun](c.After); made != nil && c.Before == nil {
		traffic.servedBefore[made.UID] = served
	}
	run, was, now, counts := countingRun(c)
	if !counts {
		return nil
	}
	// Good and failed requests are each rounded down, anew after every restart.
	total, _ := countedBy(now.Evidence)
	if served -= traffic.servedBefore[run.UID]; float64(total) > served+float64(2+2*traffic.Restarts) {
		return fmt.Errorf("%s has counted %d requests, and the canary has had %.0f", run.Name, total, served)
	}
	if was.Gateway == nil || now.Gateway == nil || len(was.Gateway.Baselines) == 0 || was.Gateway.ReadAt.Before(was.Gateway.WarmUntil) {
		return nil
	}
	if len(now.Gateway.Baselines) == 0 {
		return fmt.Errorf("%s has lost its baselines", run.Name)
	}
	earlier, _ := countedBy(was.Evidence)
	if gained := now.Gateway.Baselines[0].Canary.Requests - was.Gateway.Baselines[0].Canary.Requests; total-earlier != gained && (total != earlier || traffic.Restarts == 0) {
		return fmt.Errorf("%s has added %d requests, and the replica's counter has gained %d", run.Name, total-earlier, gained)
	}
	return nil
}

func (f *fleet) checkGoesOn(c commit) error {
	run, was, now, counts := countingRun(c)
	if !counts || now.Evidence.Rules.FalsePass == 0 || now.Phase != v1alpha1.AnalysisSuccessful || was.Phase == now.Phase {
		return nil
	}
	context, own := run.Spec.Rollout, now.Evidence
	_, compared := countedBy(own)
	switch {
	case own.Seconds < 10:
		return fmt.Errorf("%s passes after %d s, before minDuration", run.Name, own.Seconds)
	case context.Background && !run.Spec.Conclude:
		return fmt.Errorf("%s passes before the steps are over", run.Name)
	case slices.ContainsFunc(context.Verdicts, func(verdict v1alpha1.MetricVerdict) bool { return verdict.Phase == v1alpha1.AnalysisSuccessful }):
	case context.Pooled && own.Rules.Scope == v1alpha1.ScopeStage:
		return fmt.Errorf("%s passes, and its stage has not", run.Name)
	case compared < leastToPass && (!own.Expired || own.Rules.OnInconclusive != v1alpha1.InconclusivePass):
		return fmt.Errorf("%s passes alone on %d requests", run.Name, compared)
	}
	return nil
}

func (f *fleet) checkReportedCounts(c commit) error {
	before, after := store.As[v1alpha1.Work](c.Before), store.As[v1alpha1.Work](c.After)
	if after == nil || c.Subresource != "status" || f.shopOf(after) == nil {
		return nil
	}
	s, isSameRelease := f.shopOf(after), before.Status.Release == after.Status.Release
	rollout := s.rollout()
	switch {
	case rollout == nil || f.hadSecondWriter(c):
	case len(after.Status.Evidence) == 0:
		if isSameRelease && len(before.Status.Evidence) > 0 && after.Spec.Mode == v1alpha1.ModeForward && rollout.Spec.Commands.Stage.Is(rollout.Status.Current()) &&
			rollout.Status.Phase == v1alpha1.RolloutHealthy && after.Status.Verdict == v1alpha1.VerdictHealthy {
			return errors.New("it has dropped the counts of a canary that has passed")
		}
	case rollout.Spec.Commands.Stage == nil || rollout.Spec.Commands.Stage.Release.Number < after.Status.Release.Number:
		return fmt.Errorf("release %d has run no canary, and reports counts", after.Status.Release.Number)
	}
	return nil
}

// failsInStage reports whether a release has a stage's verdict Failed, which checkStageVerdicts has to allow.
func failsInStage(release *v1alpha1.Release) bool {
	return slices.ContainsFunc(release.Status.Stages, func(stage v1alpha1.StageStatus) bool {
		return slices.ContainsFunc(stage.Evidence, func(record v1alpha1.StageEvidence) bool { return record.Phase == v1alpha1.AnalysisFailed })
	})
}

func recordOf(stage v1alpha1.StageStatus, metric v1alpha1.RolloutMetric) v1alpha1.StageEvidence {
	if i := slices.IndexFunc(stage.Evidence, func(record v1alpha1.StageEvidence) bool { return record.RolloutMetric == metric }); i >= 0 {
		return stage.Evidence[i]
	}
	return v1alpha1.StageEvidence{}
}

func (f *fleet) checkStageVerdicts(c commit) error {
	before, after := c.releaseStatus()
	if after == nil {
		return nil
	}
	if failsInStage(after) && after.Status.Rejection == nil {
		return fmt.Errorf("%s goes on although a stage has failed", after.Name)
	}
	for i, stage := range after.Status.Stages {
		earlier := earlierProgress(before, after, i)
		for _, was := range earlier.Evidence {
			if now := recordOf(stage, was.RolloutMetric); was.Phase == v1alpha1.AnalysisSuccessful && now.Phase != was.Phase && now.Phase != v1alpha1.AnalysisFailed {
				return fmt.Errorf("%s takes back the pass of stage %s", after.Name, stage.Name)
			}
		}
		for _, now := range stage.Evidence {
			was := recordOf(earlier, now.RolloutMetric)
			if was.Phase == now.Phase && was.CanaryRequests == now.CanaryRequests {
				continue
			}
			if earlier.CompletionTime != nil {
				return fmt.Errorf("%s judges stage %s again after passing it", after.Name, stage.Name)
			}
			if err := f.checkRecord(c, after, i, was.Phase != now.Phase, now); err != nil {
				return fmt.Errorf("in stage %s, %s %w", stage.Name, after.Name, err)
			}
		}
	}
	return nil
}

// checkRecord compares a stage's record with the Works that the hub has read, and with the canaries' true error rates.
func (f *fleet) checkRecord(c commit, release *v1alpha1.Release, stage int, isNewVerdict bool, record v1alpha1.StageEvidence) error {
	var requests int64
	var hasExpired, isWorse bool
	for _, cluster := range f.seenFleet(c, release).Stages[stage].Clusters {
		work := f.seenWork(c, cluster.Name, placementOf(release))
		if !isOn(work, attemptOf(release)) || work.Status.Release != attemptOf(release) {
			continue
		}
		for _, reported := range work.Status.Evidence {
			if _, compared := countedBy(&reported.Evidence); reported.RolloutMetric == record.RolloutMetric {
				requests, hasExpired = requests+compared, hasExpired || reported.Expired
			}
		}
		isWorse = isWorse || f.site(cluster.Name).shop.traffic.errorRates[f.shipped[work.Spec.Content].Image()] > 0
	}
	switch isFailure := record.Phase == v1alpha1.AnalysisFailed && !record.WithoutEvidence; {
	case isFailure && !isWorse:
		return errors.New("fails a canary that has no errors")
	case isFailure:
	case record.CanaryRequests != requests:
		return fmt.Errorf("has %d requests, and its Works have %d", record.CanaryRequests, requests)
	case !isNewVerdict:
	case record.WithoutEvidence || record.Phase == v1alpha1.AnalysisInconclusive:
		if !hasExpired {
			return fmt.Errorf("is %s before maxDuration", record.Phase)
		}
	case requests < leastToPass:
		return fmt.Errorf("passes on %d requests", requests)
	}
	return nil
}

func (f *fleet) checkVerdictRecorded(c commit) error {
	work := store.As[v1alpha1.Work](c.After)
	if work == nil || f.hadSecondWriter(c) {
		return nil
	}
	release := f.releaseOf(work)
	if release == nil || attemptOf(release) != work.Spec.Release {
		return nil
	}
	for _, verdict := range work.Spec.Stage.Verdicts {
		if verdict.Phase == v1alpha1.AnalysisSuccessful && release.Status.Rejection == nil && !slices.ContainsFunc(release.Status.Stages, func(stage v1alpha1.StageStatus) bool {
			return recordOf(stage, verdict.RolloutMetric).Phase == verdict.Phase
		}) {
			return fmt.Errorf("%s hears of a pass that %s does not have", clusterOf(work), release.Name)
		}
	}
	return nil
}
