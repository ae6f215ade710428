package sim

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/store"
)

// The functions in this file follow docs/concepts/promotion.md. They use neither hub/queue nor
// hub/window, so that a bug there cannot hide itself from the rules.

func causeOf(observation v1alpha1.Observation) v1alpha1.Cause {
	return *cmp.Or(observation.Cause, &v1alpha1.Cause{})
}

func isQueued(release *v1alpha1.Release) bool {
	return release != nil && release.Status.Strategy.OnNewRelease == v1alpha1.NewReleaseQueue
}

// isRolledBackOnRequest reports whether the hub has begun a person's rollback of the release, which ends its queue.
func isRolledBackOnRequest(release *v1alpha1.Release) bool {
	return release.Status.Rejection != nil && release.Status.Rejection.Rollback != nil
}

// runsQueue reports whether the stages may have different releases, given the latest release that has begun.
func runsQueue(active *v1alpha1.Release) bool {
	return isQueued(active) && !isRolledBackOnRequest(active)
}

// queueOf returns the releases that move through the stages together with this one, by number. With Supersede it is alone.
func (f *fleet) queueOf(release *v1alpha1.Release) []*v1alpha1.Release {
	return slices.DeleteFunc(f.releases(placementOf(release)), func(other *v1alpha1.Release) bool { return !sharesQueue(other, release) })
}

func sharesQueue(a, b *v1alpha1.Release) bool {
	return a.UID == b.UID || isQueued(a) && isQueued(b) && a.Status.Queue == b.Status.Queue && metav1.GetControllerOf(a).UID == metav1.GetControllerOf(b).UID
}

// laterInQueue returns those of a release's queue that were made after it.
func (f *fleet) laterInQueue(release *v1alpha1.Release) []*v1alpha1.Release {
	return slices.DeleteFunc(f.queueOf(release), func(other *v1alpha1.Release) bool { return other.Spec.Number <= release.Spec.Number })
}

func hasSameStages(a, b v1alpha1.Strategy) bool {
	return slices.EqualFunc(a.Stages, b.Stages, func(a, b v1alpha1.Stage) bool {
		return a.Name == b.Name && equality.Semantic.DeepEqual(a.LabelSelector, b.LabelSelector)
	})
}

func hasStarted(release *v1alpha1.Release, stage int) bool {
	return 0 <= stage && stage < len(release.Status.Stages) && release.Status.Stages[stage].StartTime != nil
}

func hasPassed(release *v1alpha1.Release, stage int) bool {
	return hasStarted(release, stage) && release.Status.Stages[stage].CompletionTime != nil
}

// nextStage is the index of the first stage that a release has not passed.
func nextStage(release *v1alpha1.Release) (stage int) {
	for hasPassed(release, stage) {
		stage++
	}
	return stage
}

// heldStage returns the stage that a release in progress has started and not passed, or -1.
func heldStage(release *v1alpha1.Release) int {
	if next := nextStage(release); release.Status.Phase == v1alpha1.PhaseProgressing && hasStarted(release, next) {
		return next
	}
	return -1
}

// stageSpec returns a stage as the release's strategy has it. A default stage has no settings.
func stageSpec(release *v1alpha1.Release, stage int) v1alpha1.Stage {
	if stages := release.Status.Strategy.Stages; 0 <= stage && stage < len(stages) {
		return stages[stage]
	}
	return v1alpha1.Stage{}
}

// isKept reports whether a Blocked release may stay in a stage because of keepNewer.
func isKept(release *v1alpha1.Release, stage int) bool {
	return release.Status.Phase == v1alpha1.PhaseBlocked && release.Status.Rejection.BlockedBy < release.Spec.Number && stageSpec(release, stage).KeepNewer
}

// lastGood returns the newest release below a number that has passed a stage and may stay there, or else the stable release, or nil.
func (f *fleet) lastGood(active *v1alpha1.Release, stage int, below int64) *v1alpha1.Release {
	for _, release := range slices.Backward(f.queueOf(active)) {
		mayStay := release.Status.Rejection == nil || isKept(release, stage)
		if number := release.Spec.Number; number < below && number > active.Status.Stable && mayStay &&
			(hasPassed(release, stage) || release.Status.Phase == v1alpha1.PhaseSucceeded) {
			return release
		}
	}
	return f.release(placementOf(active), active.Status.Stable)
}

// isInWindow reports whether the windows let a cluster start at t.
func (f *fleet) isInWindow(windows []v1alpha1.Window, t time.Time) bool {
	return len(windows) == 0 || slices.ContainsFunc(windows, func(window v1alpha1.Window) bool {
		zone, err := time.LoadLocation(window.TimeZone)
		f.Fail(err)
		local := t.In(cmp.Or(zone, time.UTC))
		opensOn := func(day time.Time) bool {
			return len(window.Days) == 0 || slices.Contains(window.Days, v1alpha1.Weekday(day.Format("Mon")))
		}
		hasOpened, hasClosed := local.Format("15:04") >= window.From, local.Format("15:04") >= window.To
		if window.To < window.From {
			return hasOpened && opensOn(local) || !hasClosed && opensOn(local.AddDate(0, 0, -1))
		}
		return hasOpened && !hasClosed && opensOn(local)
	})
}

// freezes reports whether a Freeze keeps a cluster from starting at t. Scripts select clusters only by env.
func freezes(freeze *v1alpha1.Freeze, cluster *v1alpha1.MemberCluster, t time.Time) bool {
	spec := freeze.Spec
	return (spec.From == nil || !spec.From.After(t)) && spec.Until.After(t) &&
		(spec.ClusterSelector == nil || spec.ClusterSelector.MatchLabels[envLabel] == cluster.Labels[envLabel])
}

func passOf(release *v1alpha1.Release, freeze *v1alpha1.Freeze) v1alpha1.ApprovalSpec {
	return v1alpha1.ApprovalSpec{Placement: placementOf(release), Release: attemptOf(release), Freeze: freeze.Reference(), Reason: expediteReason}
}

// skipsUnreachable reports whether an approver has ever let the attempt go on without a stage's unreachable clusters.
func (f *fleet) skipsUnreachable(release *v1alpha1.Release, stage string) bool {
	return f.history.approved.Has(v1alpha1.ApprovalSpec{Placement: placementOf(release), Release: attemptOf(release), SkipUnreachable: stage})
}

// requirementsOf returns what a release needs of other placements. An entry of dependsOn needs any release.
func requirementsOf(placement *v1alpha1.Placement, release *v1alpha1.Release) []v1alpha1.Requirement {
	requirements := slices.Clone(release.Spec.Content.Requires)
	for _, dependency := range placement.Spec.DependsOn {
		requirements = append(requirements, v1alpha1.Requirement{Dependency: dependency})
	}
	return requirements
}

// isMet reports whether a cluster meets a requirement, in some view of the stores.
func (f *fleet) isMet(requirement v1alpha1.Requirement, cluster string, read reader) bool {
	work := store.As[v1alpha1.Work](read(f.workAddress(cluster, requirement.Placement)))
	return serves(work) && work.Spec.Release.Number >= requirement.MinRelease
}

// dependsOn reports whether one placement needs another, directly or through others.
func (f *fleet) dependsOn(dependent, dependency string) bool {
	reached := []string{dependent}
	for i := 0; i < len(reached); i++ {
		for _, name := range f.dependenciesOf(reached[i]) {
			if name == dependency {
				return true
			} else if !slices.Contains(reached, name) {
				reached = append(reached, name)
			}
		}
	}
	return false
}

// dependenciesOf names the placements in a Placement's dependsOn, and those that its content requires.
func (f *fleet) dependenciesOf(name string) (names []string) {
	if placement := stored[v1alpha1.Placement](f.hub, tenant, name); placement != nil {
		submitted := &v1alpha1.Release{Spec: v1alpha1.ReleaseSpec{Content: *cmp.Or(placement.Spec.Content, &v1alpha1.Content{})}}
		for _, requirement := range requirementsOf(placement, submitted) {
			names = append(names, requirement.Placement)
		}
	}
	return names
}
