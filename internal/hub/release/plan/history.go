package plan

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/control"
	"github.com/slipway/slipway/internal/hub/stage"
)

// historyLimit is how many Releases are kept, beside those that the fleet needs.
const historyLimit = 10

// nextRelease returns the Release that the Placement calls for, or why it
// cannot be made. It returns neither if none is due.
func (p *planner) nextRelease() (*v1alpha1.Release, control.Finding) {
	wanted := p.Placement.Spec.Content
	switch {
	case wanted == nil && p.latest == nil:
		return nil, control.Findf(v1alpha1.ReasonNoContent, "Nothing has been released yet; run `slipway release %s -f PATH`", p.Key.Name)
	case p.latest != nil && p.latest.Spec.Hold:
		return nil, control.Finding{} // drive reports the hold.
	case wanted == nil, p.latest != nil && (!wanted.Supersedes(p.latest.Spec.Content) || p.owesReturns() || p.owesRollback()):
		return nil, control.Finding{}
	}
	if blocker := p.checkStrategy(); !blocker.IsZero() {
		return nil, blocker
	}
	if _, stored := p.Chunks[wanted.Digest]; !stored {
		return nil, control.Findf(v1alpha1.ReasonNoContent, "Content %s is not stored in namespace %s; upload it with `slipway release %s`",
			wanted.Digest, p.Key.Namespace, p.Key.Name)
	}

	number := p.Placement.Status.LatestRelease + 1
	if p.latest != nil {
		number = p.latest.Spec.Number + 1
	}
	release := &v1alpha1.Release{
		ObjectMeta: p.owned(v1alpha1.ReleaseName(p.Key.Name, number)),
		Spec:       v1alpha1.ReleaseSpec{Number: number, PlacementGeneration: p.Placement.Generation, Content: *wanted, Attempt: 1},
	}
	release.Finalizers = []string{v1alpha1.ReleaseFinalizer}
	return release, control.Finding{}
}

func (p *planner) checkStrategy() control.Finding {
	if _, err := stage.Assign(p.Placement.Spec.Strategy, nil); err != nil {
		return control.Findf(v1alpha1.ReasonInvalidSpec, "Cannot use %v", err)
	}
	return control.Finding{}
}

// owned is the metadata of an object that goes with the Placement.
func (p *planner) owned(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: p.Key.Namespace,
		Name:      name,
		Labels:    map[string]string{v1alpha1.PlacementLabel: p.Key.Name},
		OwnerReferences: []metav1.OwnerReference{{
			APIVersion: v1alpha1.GroupVersion.String(), Kind: "Placement", Name: p.Key.Name, UID: p.Placement.UID, Controller: new(true),
		}},
	}
}

// release is nil if that number is not kept.
func (p *planner) release(number int64) *v1alpha1.Release {
	for _, release := range p.releases {
		if release.Spec.Number == number {
			return release
		}
	}
	return nil
}

// earlier returns the Releases before the latest.
func (p *planner) earlier() []*v1alpha1.Release { return p.releases[:len(p.releases)-1] }

// inheritedFallback is what was stable when the latest release was made.
func (p *planner) inheritedFallback() int64 {
	for _, release := range slices.Backward(p.earlier()) {
		if release.Status.Attempt > 0 {
			return release.StableAfter()
		}
	}
	return 0
}

// supersede ends the releases that were in flight when a later one was made.
func (p *planner) supersede() []control.Action {
	var actions []control.Action
	for _, release := range p.earlier() {
		if phase := release.Status.Phase; phase != "" && !phase.InFlight() {
			continue
		}
		release = release.DeepCopy()
		finding := control.Findf(v1alpha1.ReasonSuperseded, "Release %d was superseded by release %d", release.Spec.Number, p.latest.Spec.Number)
		release.Status.Phase, release.Status.CompletionTime = v1alpha1.PhaseSuperseded, p.timestamp()
		release.Status.Observation = control.Observe(release.Status.Observation, release.Generation, finding, p.now)
		actions = append(actions, control.Action{Verb: control.UpdateStatus, Object: release, Reason: finding.Message})
	}
	return actions
}

// trimHistory deletes old Releases, and lets go of those that someone deleted.
// One that a cluster is on, or may return to, stays.
func (p *planner) trimHistory() []control.Action {
	if p.latest.Status.Attempt == 0 {
		return nil // Its fallback is still to be read from them.
	}
	needed := map[int64]bool{p.latest.Status.Fallback: true}
	for _, work := range p.Works {
		needed[work.Spec.Release.Number] = true
	}
	var actions []control.Action
	for i, release := range p.earlier() {
		phase := release.Status.Phase
		ended := phase != "" && !phase.InFlight()
		if ended && !needed[release.Spec.Number] && (release.DeletionTimestamp != nil || i < len(p.releases)-historyLimit) {
			actions = append(actions, discard(release, "It is no longer needed")...)
		}
	}
	return actions
}

// discard is the next step in getting rid of a Release.
func discard(release *v1alpha1.Release, reason string) []control.Action {
	switch {
	case release.DeletionTimestamp == nil:
		return step(control.Action{Verb: control.Delete, Object: release.DeepCopy(), Reason: reason})
	case slices.Contains(release.Finalizers, v1alpha1.ReleaseFinalizer):
		return step(control.EditMetadata(release, "", func(edited *v1alpha1.Release) {
			edited.Finalizers = control.Without(edited.Finalizers, v1alpha1.ReleaseFinalizer)
		}))
	}
	return nil
}

func (p *planner) timestamp() *metav1.Time { return new(control.Timestamp(p.now)) }
