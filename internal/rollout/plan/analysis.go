package plan

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/objects/readings"
	"github.com/slipway/slipway/internal/rollout/analysis/compose"
)

// analysis is one analysis of the strategy, with its AnalysisRun in the current attempt. It is read-only.
type analysis struct {
	// step is the index of its step. For the background analysis it is the starting step.
	step       int32
	background bool
	// endsWithExperiment is set for an experiment's analysis that is not required for its completion.
	endsWithExperiment bool
	// field is its path in the spec.
	field string
	// wanted is the AnalysisRun to create, unless invalid says why there can be none.
	wanted  *v1alpha1.AnalysisRun
	invalid error
	// run is nil until it has been created.
	run *v1alpha1.AnalysisRun
}

// analyses has the background analysis first.
type analyses []analysis

func readAnalyses(observed Observed, spec spec, status v1alpha1.RolloutStatus) (all analyses) {
	rollout, latest := observed.Rollout, status.CurrentPodHash
	add := func(a analysis, place string, given *v1alpha1.RolloutAnalysis) {
		// A first version has no stable version and gets no run, but its analyses are still validated.
		subject := compose.Subject{Rollout: rollout, StableHash: cmp.Or(status.StableRS, latest), LatestHash: latest, Background: a.background || a.endsWithExperiment}
		subject.StableService, subject.CanaryService = rollout.Spec.Strategy.Services()
		if spec.mode == blueGreen && a.step > spec.promotionIndex() {
			subject.StableService, subject.CanaryService = "", subject.StableService
		}
		if !a.background {
			subject.StableService, subject.CanaryService = servicesToCompare(groupsOf(spec, status, a.step), subject.StableService, subject.CanaryService)
		}
		// The name changes with the analysis, so that an edited analysis never reuses an earlier result.
		name := fmt.Sprintf("%s-%d-%s-%.6s", rollout.Name, status.Attempt, place, hashOf(latest, given))
		a.wanted = &v1alpha1.AnalysisRun{ObjectMeta: ownedMetadata(rollout, name, latest)}
		a.wanted.Labels, a.wanted.Annotations = labels.Merge(given.AnalysisRunMetadata.Labels, a.wanted.Labels), given.AnalysisRunMetadata.Annotations
		if a.invalid == nil {
			a.wanted.Spec, a.invalid = compose.Run(*given, observed.Templates, subject)
		}
		if i := slices.IndexFunc(observed.Runs, func(run v1alpha1.AnalysisRun) bool { return run.Name == name && metav1.IsControlledBy(&run, rollout) }); i >= 0 {
			a.run = &observed.Runs[i]
		}
		if a.countsRequests() {
			a.wanted.Spec.Rollout = runContext(rollout, status, a, all)
		}
		all = append(all, a)
	}
	if canary := rollout.Spec.Strategy.Canary; canary != nil && canary.Analysis != nil {
		add(analysis{step: canary.Analysis.StartingStep, background: true, field: "spec.strategy.canary.analysis"}, "background", &canary.Analysis.RolloutAnalysis)
	}
	for i, step := range spec.steps {
		if step.analysis != nil {
			add(analysis{step: int32(i), field: step.field}, fmt.Sprint("step", i+1), step.analysis)
		}
		for j := 0; step.experiment != nil && j < len(step.experiment.Analyses); j++ {
			given, a := step.experiment.Analyses[j], analysis{step: int32(i), field: fmt.Sprintf("%s.analyses[%d]", step.field, j)}
			a.endsWithExperiment = !given.RequiredForCompletion &&
				(step.experiment.Duration != nil || slices.ContainsFunc(step.experiment.Analyses, func(other v1alpha1.ExperimentAnalysis) bool { return other.RequiredForCompletion }))
			groups := groupsOf(spec, status, a.step)
			named, err := withGroups(given, groups)
			a.invalid = err
			// An edited template gets other pods, so it also needs another run.
			add(a, fmt.Sprintf("step%d-%.4s", i+1, hashOf(given.Name, step.experiment.Templates)), named)
		}
	}
	return all
}

// checkAnalyses records the measurements of the background analysis and of the
// step's own, aborts the update if one has failed, and returns what they block.
func checkAnalyses(status v1alpha1.RolloutStatus, s state, current currentStep, analyses analyses) (_ v1alpha1.RolloutStatus, all result) {
	for _, a := range analyses {
		if a.background && status.BackgroundExcused || !a.background && (a.step != current.index || status.Shortcut != "") {
			continue
		}
		if run := a.run; run != nil {
			status.Measurement, status.Readings = readings.Add(status.Measurement, status.Readings, run)
			if phase := run.Status.Phase; !status.Abort && (phase == v1alpha1.AnalysisFailed || phase == v1alpha1.AnalysisError) {
				status = abort(status, a.cause(v1alpha1.ReasonAborted), s.now)
			}
		}
		switch {
		case status.Shortcut != "":
		case a.isInconclusive() && current.promoted:
			status.BackgroundExcused = status.BackgroundExcused || a.background
		case a.background:
			all = chain(all, checkBackgroundRun(a, s, current))
		default:
			all = chain(all, checkRun(a, s, current.reached))
			if a.endsWithExperiment && current.pauseIsOver && analyses.requiredHaveEnded(current.index) {
				all.actions = append(all.actions, conclude(a, "The experiment is over")...)
			}
		}
	}
	return status, all
}

// requiredHaveEnded reports whether a step waits only for analyses that end with its experiment.
func (all analyses) requiredHaveEnded(step int32) bool {
	return !slices.ContainsFunc(all, func(a analysis) bool {
		return a.step == step && !a.background && !a.endsWithExperiment && (a.run == nil || !a.run.Status.Phase.Ended())
	})
}

// conclude asks a run to give its result from the measurements so far.
func conclude(a analysis, reason string) []planning.Action {
	if a.run == nil || a.run.Spec.Conclude || a.run.Status.Phase.Ended() {
		return nil
	}
	return []planning.Action{patch(a.run, reason, func(run *v1alpha1.AnalysisRun) { run.Spec.Conclude = true })}
}

// isInconclusive reports whether the run has ended without a result, so that a person has to decide.
func (a analysis) isInconclusive() bool {
	return a.run != nil && (a.run.Status.Phase == v1alpha1.AnalysisInconclusive || a.run.Status.Phase == v1alpha1.AnalysisCancelled)
}

// cause names the analysis's run, and how it is going.
func (a analysis) cause(reason v1alpha1.Reason) v1alpha1.Cause {
	cause := v1alpha1.Cause{Reason: reason, AnalysisRun: v1alpha1.AnalysisRunCause{Name: a.wanted.Name}}
	if run := a.run; run != nil && (run.Status.Message != "" || run.Status.Phase.Ended()) {
		cause.AnalysisRun.Phase, cause.AnalysisRun.Message = run.Status.Phase, run.Status.Message
	}
	return cause
}

// checkRun blocks until an AnalysisRun has passed or failed. It creates the run if that is due.
func checkRun(a analysis, s state, due bool) result {
	switch {
	case a.isInconclusive():
		return result{wait: a.cause(v1alpha1.ReasonWaitingForJudgement).WithRemedy(s.remedy(v1alpha1.RemedyPromoteRollout)).WithRemedy(s.remedy(v1alpha1.RemedyAbortRollout))}
	case a.run != nil && a.run.Status.Phase.Ended():
		return result{}
	}
	measuring := result{wait: a.cause(v1alpha1.ReasonMeasuring)}
	if a.run == nil && due {
		measuring.actions = []planning.Action{{Verb: planning.Create, Object: a.wanted, Reason: "Analyses revision " + s.latest.hash}}
	}
	return measuring
}

// checkBackgroundRun blocks any step if the run is inconclusive, and otherwise only the step that ends it.
func checkBackgroundRun(a analysis, s state, current currentStep) result {
	due := current.endsBackground || current.index >= a.step && current.wantsPods()
	r := checkRun(a, s, current.reached && due)
	switch {
	case a.isInconclusive():
	case current.endsBackground && !r.wait.IsZero():
		if current.reached {
			r.actions = append(r.actions, conclude(a, "The steps are over")...)
		}
	default:
		r.wait = v1alpha1.Cause{}
	}
	return r
}

// cleanUpRuns terminates the AnalysisRuns whose result is no longer needed, and deletes the oldest finished ones.
func cleanUpRuns(rollout *v1alpha1.Rollout, s state, status v1alpha1.RolloutStatus, analyses analyses, observed []v1alpha1.AnalysisRun) (r result) {
	current, needed := map[string]bool{}, map[string]bool{}
	for _, a := range analyses {
		current[a.wanted.Name] = s.updating()
		needed[a.wanted.Name] = s.progressing && status.Shortcut == "" && (a.background || a.step == *status.CurrentStepIndex)
	}
	room := map[bool]int32{
		true:  ptr.Deref(rollout.Spec.Analysis.SuccessfulRunHistoryLimit, defaultRunHistoryLimit),
		false: ptr.Deref(rollout.Spec.Analysis.UnsuccessfulRunHistoryLimit, defaultRunHistoryLimit),
	}
	var runs []*v1alpha1.AnalysisRun
	for i := range observed {
		if run := &observed[i]; metav1.IsControlledBy(run, rollout) && run.DeletionTimestamp == nil {
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, byAge)
	for _, run := range slices.Backward(runs) {
		switch passed := run.Status.Phase == v1alpha1.AnalysisSuccessful; {
		case !run.Status.Phase.Ended():
			if !run.Spec.Terminate && !needed[run.Name] {
				r.actions = append(r.actions, patch(run, "It can decide nothing more", func(run *v1alpha1.AnalysisRun) { run.Spec.Terminate = true }))
			}
		case current[run.Name]:
		case room[passed] > 0:
			room[passed]--
		default:
			r.actions = append(r.actions, planning.Action{Verb: planning.Delete, Object: run, Reason: "It is beyond the history limit"})
		}
	}
	return r
}
