package placement

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/placement/report"
)

// abortEffects says what aborting a release does to the stages and the other releases, if it is in a queue.
func abortEffects(snapshot *report.Snapshot, release *v1alpha1.Release) (effects []string) {
	if !report.IsQueued(release) {
		return nil
	}
	q := snapshot.Queue()
	blocked := slices.DeleteFunc(slices.Clone(q.Releases), func(later *v1alpha1.Release) bool {
		return release.Status.Rejection != nil || !queue.HasPassed(release, 0) || later.Spec.Number <= release.Spec.Number || later.Status.Phase != v1alpha1.PhaseProgressing
	})
	for i, stage := range release.Status.Stages {
		switch runs, to := report.StageRelease(q, i), q.RollbackTarget(i, release.Spec.Number); {
		case runs != release && !slices.Contains(blocked, runs):
		case runs != release && i < len(runs.Status.Strategy.Stages) && runs.Status.Strategy.Stages[i].KeepNewer:
			effects = append(effects, fmt.Sprintf("Stage %s keeps %s.", stage.Name, titleOf(runs)))
		case to == nil:
			effects = append(effects, fmt.Sprintf("Stage %s has no release to roll back to.", stage.Name))
		default:
			effects = append(effects, fmt.Sprintf("Stage %s rolls back to %s.", stage.Name, titleOf(to)))
		}
	}
	if len(blocked) > 0 {
		effects = append(effects, fmt.Sprintf("This blocks the later releases, which probably have the same fault: %s.", numbersOf(blocked)))
	}
	return effects
}

// rollbackEffects says what each stage of a queue will run. The last stage often runs the stable release
// already, and then someone who means to undo what production runs gets a warning that this does not.
func rollbackEffects(snapshot *report.Snapshot, to int64) (effects []string, warning string) {
	if !snapshot.Queues() {
		return nil, ""
	}
	q, target, lastStays := snapshot.Queue(), snapshot.Release(to), false
	stages, _ := StageNames(q.Releases[len(q.Releases)-1].Status.Strategy) // The hub starts no attempt with an invalid strategy.
	for i, name := range stages {
		switch release := report.StageRelease(q, i); {
		case release == target:
			effects, lastStays = append(effects, fmt.Sprintf("Stage %s stays on %s.", name, titleOf(target))), true
		case release != nil:
			effects, lastStays = append(effects, fmt.Sprintf("Stage %s goes from %s to %s.", name, titleOf(release), titleOf(target))), false
		}
	}
	if ended := preferring()(snapshot); len(ended) > 0 {
		effects = append(effects, fmt.Sprintf("This ends the releases in flight: %s.", numbersOf(ended)))
	}
	if earlier := snapshot.StableBefore(target); lastStays && snapshot.Release(earlier) != nil {
		warning = fmt.Sprintf("This does not change what stage %s runs. To roll that back to release %d, run `slipway rollback %s --release %d`.",
			stages[len(stages)-1], earlier, snapshot.Key.Name, to)
	}
	return effects, warning
}

func numbersOf(releases []*v1alpha1.Release) string {
	numbers := make([]string, len(releases))
	for i, release := range releases {
		numbers[i] = fmt.Sprint(release.Spec.Number)
	}
	return strings.Join(numbers, ", ")
}
