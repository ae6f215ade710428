package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/hub/stage"
)

// effects are what a step asks for.
type effects struct {
	works []workChange
	// confirmations read objects from the API server, and stop the plan if the cache was stale. They guard decisions that cannot
	// be undone. Each is made about once per stage or per release, so that reads grow no faster than writes.
	confirmations [][]planning.Action
	// wake has the times at which the decision may change although nothing else has.
	wake []time.Time
	// startsClusters is set if a Freeze would have forbidden one of the Works.
	startsClusters bool
	Jobs
}

// workChange gives a cluster's Work a new spec. A nil spec deletes the Work, which leaves its workloads running.
type workChange struct {
	cluster string
	spec    *v1alpha1.WorkSpec
	reason  string
}

func merge(all ...effects) (merged effects) {
	for _, e := range all {
		merged.works = append(merged.works, e.works...)
		merged.confirmations = append(merged.confirmations, e.confirmations...)
		merged.wake = append(merged.wake, e.wake...)
		merged.startsClusters = merged.startsClusters || e.startsClusters
		merged.Renders = append(merged.Renders, e.Renders...)
		merged.ReadSelection, merged.AwaitsJob = merged.ReadSelection || e.ReadSelection, merged.AwaitsJob || e.AwaitsJob
	}
	return merged
}

// confirm stops the plan before it writes, unless the API server has the same versions of these objects as the cache.
func confirm[T planning.Object](objects ...T) effects {
	actions := make([]planning.Action, len(objects))
	for i, object := range objects {
		actions[i] = planning.Action{Verb: planning.Confirm, Object: object}
	}
	return effects{confirmations: [][]planning.Action{actions}}
}

func (f fleet) confirmWorks(clusters []*v1alpha1.MemberCluster) effects {
	works := make([]*v1alpha1.Work, len(clusters))
	for i, cluster := range clusters {
		works[i] = f.observedWork(cluster.Name)
	}
	return confirm(works...)
}

// confirmHealth confirms the clusters' verdicts and Leases.
func (f fleet) confirmHealth(clusters []*v1alpha1.MemberCluster) effects {
	return merge(f.confirmWorks(clusters), confirm(clusters...))
}

// assignRelease sets the clusters' Works to a release, which is the attempt's own or one that their stage has passed. The progress
// deadline is always the attempt's. It skips the clusters that the release has not been rendered for.
func (a attempt) assignRelease(f fleet, clusters []*v1alpha1.MemberCluster, release *v1alpha1.Release, mode v1alpha1.Mode, sequence int64, reason string) (e effects) {
	var contexts map[string]v1alpha1.StageContext
	if mode == v1alpha1.ModeForward && len(clusters) > 0 {
		contexts = stageContexts(release, a.stages)
	}
	for _, cluster := range clusters {
		spec := v1alpha1.WorkSpec{
			PlacementUID:     f.placement.UID,
			Release:          release.Reference(),
			Sequence:         sequence,
			Mode:             mode,
			Content:          f.contentOf(release, cluster),
			Adopt:            release.Spec.Content.Adopt,
			AllowPrune:       mode == v1alpha1.ModeForward && release.Spec.Content.AllowPruneUpTo >= release.Spec.Number,
			Apply:            release.Spec.Recipe.Apply.ApplyPolicy,
			Expedited:        mode == v1alpha1.ModeForward && release.Status.Expedited != "",
			Stage:            contexts[cluster.Name],
			ProgressDeadline: stage.ProgressDeadline(a.release.Status.Strategy),
			ServiceAccount:   f.tenant.Spec.ServiceAccount,
		}
		work := f.works[cluster.Name]
		// In a queue, a cluster may have rolled back from a later release, with a higher sequence.
		if a.isQueued() && work != nil && (work.Spec.Sequence > sequence || work.Spec.Sequence == sequence && work.Spec.Release != spec.Release) {
			spec.Sequence = work.Spec.Sequence + 1
		}
		// Otherwise a Work with a higher sequence is newer than the Release that this plan has observed.
		if spec.Content != "" && (work == nil || work.Spec.Sequence <= spec.Sequence) {
			e.works = append(e.works, workChange{cluster.Name, &spec, reason})
		}
	}
	return e
}

// editWorks changes the specs of existing Works.
func (f fleet) editWorks(clusters []*v1alpha1.MemberCluster, reason string, edit func(*v1alpha1.WorkSpec)) (e effects) {
	for _, cluster := range clusters {
		spec := f.works[cluster.Name].Spec
		edit(&spec)
		e.works = append(e.works, workChange{cluster.Name, &spec, reason})
	}
	return e
}

func deleteWorks(clusters []*v1alpha1.MemberCluster, reason string) (e effects) {
	for _, cluster := range clusters {
		e.works = append(e.works, workChange{cluster: cluster.Name, reason: reason})
	}
	return e
}

// startsRollback reports whether a step has given some Work a rollback that it did not have.
func (f fleet) startsRollback() bool {
	return slices.ContainsFunc(f.planned.works, func(change workChange) bool {
		return change.spec != nil && change.spec.Mode.RollsBack() && change.spec.Sequence != f.observedWork(change.cluster).Spec.Sequence
	})
}

// workWrites has one write for each Work that the steps changed. The last change wins.
func (f fleet) workWrites() []planning.Action {
	var actions []planning.Action
	index := map[string]int{}
	for _, change := range f.planned.works {
		work := f.observedWork(change.cluster).DeepCopy()
		action := planning.Action{Verb: planning.Delete, Object: work, Reason: change.reason}
		if spec := change.spec; spec != nil {
			work.Spec, action.Reason = *spec, fmt.Sprintf("%s: %s, release %d", change.reason, spec.Mode, spec.Release.Number)
			if action.Verb = planning.Create; f.observedWorks[change.cluster] != nil {
				action.Verb = planning.Update
				planning.DropManagedFields(work)
			}
		}
		if i, again := index[change.cluster]; again {
			actions[i] = action
		} else {
			index[change.cluster], actions = len(actions), append(actions, action)
		}
	}
	return actions
}
