package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

// onStatus turns a check of each new Rollout status into a rule. The write's resourceVersion ties that status to the spec.
func onStatus(check func(s *shopSite, before, after *v1alpha1.Rollout) error) func(*fleet, commit) error {
	return func(_ *fleet, c commit) error {
		if after := store.As[v1alpha1.Rollout](c.After); after != nil && c.Subresource == "status" && after.DeletionTimestamp == nil {
			return check(c.site.shop, store.As[v1alpha1.Rollout](c.Before), after)
		}
		return nil
	}
}

func (s *shopSite) checkAbort(before, after *v1alpha1.Rollout) error {
	was, now, commands := before.Status, after.Status, after.Spec.Commands
	sameAttempt := was.Current() == now.Current()
	switch {
	case sameAttempt && was.Updating() && commands.Abort.Is(now.Current()) && !now.Abort:
		return errors.New("the command was ignored")
	case was.Abort && !now.Abort && was.CurrentPodHash == now.CurrentPodHash && (sameAttempt || !commands.Retry.Is(was.Current())):
		return errors.New("the revision goes on without a retry")
	case now.Abort && (!was.Abort || !sameAttempt) && !commands.Abort.Is(now.Current()) &&
		!s.hasRun(after, "", v1alpha1.AnalysisFailed, v1alpha1.AnalysisError) && (!sameAttempt || !hasWaitedLong(before)):
		return errors.New("it aborted without cause: " + now.AbortMessage)
	}
	return nil
}

// hasRun reports whether this attempt has a run, at that place, in one of the phases.
func (s *shopSite) hasRun(rollout *v1alpha1.Rollout, place string, phases ...v1alpha1.AnalysisPhase) bool {
	return slices.ContainsFunc(every[v1alpha1.AnalysisRun](s.site), func(run *v1alpha1.AnalysisRun) bool {
		return strings.HasPrefix(run.Name, fmt.Sprintf("%s-%d-%s", rollout.Name, rollout.Status.Attempt, place)) &&
			hashOf(run) == rollout.Status.CurrentPodHash && slices.Contains(phases, run.Status.Phase)
	})
}

// stepsOf returns the canary steps, or the equivalent steps of a blue-green strategy.
func stepsOf(rollout *v1alpha1.Rollout) []v1alpha1.CanaryStep {
	s := rollout.Spec.Strategy.BlueGreen
	if s == nil {
		return canaryOf(rollout).Steps
	}
	steps := []v1alpha1.CanaryStep{{Analysis: s.PrePromotionAnalysis}, {}, {SetWeight: new(int32(100))}, {Analysis: s.PostPromotionAnalysis}}
	if !ptr.Deref(s.AutoPromotionEnabled, true) {
		steps[1].Pause = &v1alpha1.PauseStep{}
	}
	return steps
}

// passed is the range of steps that a new status leaves behind, and whether it promotes a revision.
func passed(before, after *v1alpha1.Rollout) (from, to int, promotes bool) {
	was, now, steps := before.Status, after.Status, len(stepsOf(after))
	promotes = now.StableRS != was.StableRS && !now.Updating() && was.CurrentPodHash != ""
	if was.Current() == now.Current() {
		from = int(ptr.Deref(was.CurrentStepIndex, 0))
	}
	if to = int(ptr.Deref(now.CurrentStepIndex, 0)); promotes {
		to = steps
	}
	return min(from, steps), min(to, steps), promotes
}

// maySkip reports whether an attempt may skip its steps.
func maySkip(before, after *v1alpha1.Rollout) bool {
	current, commands := after.Status.Current(), after.Spec.Commands
	return before.Status.StableRS == "" || before.Status.Current() == current && before.Status.Shortcut != "" || after.Status.StableRS == "" ||
		replicasOf(after) == 0 && (before.Status.Current() != current || before.Status.CurrentStepIndex == nil) ||
		commands.PromoteFull.Is(current) || commands.RollBack.Is(current) || slices.Index(before.Status.FormerlyStable, current.Revision) == 0
}

func (s *shopSite) checkGates(before, after *v1alpha1.Rollout) error {
	from, to, promotes := passed(before, after)
	if from >= to && !promotes || maySkip(before, after) {
		return nil
	}
	current, commands := after.Status.Current(), after.Spec.Commands
	hasEvidence := func(place string) bool {
		// A promotion frees the attempt's runs to be deleted, but only after this write.
		return s.hasRun(after, place, v1alpha1.AnalysisSuccessful) && s.measuredGood.Has(current.Revision)
	}
	for i, step := range stepsOf(after)[:to] {
		promoted := commands.Promote != nil && commands.Promote.Is(current) && int(commands.Promote.StepIndex) == i
		place := fmt.Sprint("step", i+1, "-")
		if step.Experiment != nil {
			step.Pause = &v1alpha1.PauseStep{Duration: step.Experiment.Duration}
		}
		switch {
		case i < from:
		case step.Experiment != nil && !s.hasRun(after, place, v1alpha1.AnalysisSuccessful) && (!promoted || !s.hasRun(after, place, v1alpha1.AnalysisInconclusive, v1alpha1.AnalysisCancelled)):
			return fmt.Errorf("the experiment of step %d has not passed", i+1)
		case step.Analysis != nil && !hasEvidence(place) && (!promoted || !s.hasRun(after, place, v1alpha1.AnalysisInconclusive, v1alpha1.AnalysisCancelled)):
			return fmt.Errorf("the analysis of step %d has not passed", i+1)
		case step.Pause == nil || promoted || commands.Expedite.Is(current):
		case step.Pause.Duration == nil:
			return fmt.Errorf("nobody has promoted step %d", i+1)
		default:
			duration, _ := time.ParseDuration(step.Pause.Duration.String())
			if reached := before.Status.StepReachedAt; i > from || reached == nil || time.Since(reached.Time) < duration {
				return fmt.Errorf("step %d has not paused for %s", i+1, duration)
			}
		}
	}
	excused := (before.Status.BackgroundExcused || commands.Promote != nil && commands.Promote.Is(current)) &&
		s.hasRun(after, "background", v1alpha1.AnalysisInconclusive, v1alpha1.AnalysisCancelled)
	if promotes && canaryOf(after).Analysis != nil && !hasEvidence("background") && !excused {
		return errors.New("the background analysis has not passed")
	}
	return nil
}

func (s *shopSite) checkStepsDone(after *v1alpha1.Rollout, c commit) error {
	before := store.As[v1alpha1.Rollout](c.Before)
	if before == nil || c.Subresource != "status" {
		return nil
	}
	hash := after.Status.CurrentPodHash
	from, to, promotes := passed(before, after)
	if available := s.available(s.set(hash)); promotes && available < replicasOf(after) {
		return fmt.Errorf("%s is promoted with %d of %d pods", s.name(hash), available, replicasOf(after))
	}
	if after.Status.StepReachedAt != nil && !after.Status.StepReachedAt.Equal(before.Status.StepReachedAt) {
		to = min(to+1, len(stepsOf(after))) // Its clock starts.
	}
	if maySkip(before, after) {
		return nil
	}
	var weight int32
	share := sharesOf(weightOf(s.gateway.Served), s.selected(world.Shop), s.selected(world.ShopCanary))[hash]
	for i, step := range stepsOf(after)[:to] {
		switch weight = ptr.Deref(step.SetWeight, weight); {
		case i < from:
		case isByRatio(after):
			if surge, _ := budgetOf(after); weight > 0 && s.available(s.set(hash)) == 0 && replicasOf(after)+surge > 1 {
				return fmt.Errorf("step %d has no pod", i+1)
			}
		case share < weight, share > weight && s.available(s.set(before.Status.StableRS)) > 0:
			return fmt.Errorf("step %d asks for %d%%, and %s has %d%%", i+1, weight, s.name(hash), share)
		}
	}
	return nil
}
