package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/sim/store"
)

// A rule about objects that others write is checked against what the reconcile read, since the hub cannot know more. A
// rule about the hub's own writes is checked against the store, however stale the hub's caches are.

// releaseStatus returns a Release before and after a write of its status, or nils.
func (c commit) releaseStatus() (before, after *v1alpha1.Release) {
	if c.Subresource != "status" {
		return nil, nil
	}
	return store.As[v1alpha1.Release](c.Before), store.As[v1alpha1.Release](c.After)
}

// entersPhase reports whether the commit moves a Release into the phase.
func (c commit) entersPhase(phase v1alpha1.Phase) bool {
	before, after := c.releaseStatus()
	return after != nil && after.Status.Phase == phase && before.Status.Phase != phase
}

// newAssignment returns the Work if it has this mode and the commit changes its mode, release or sequence. Otherwise it returns nil.
func (c commit) newAssignment(mode v1alpha1.Mode) *v1alpha1.Work {
	before, after := store.As[v1alpha1.Work](c.Before), store.As[v1alpha1.Work](c.After)
	if after == nil || after.Spec.Mode != mode || before != nil &&
		before.Spec.Mode == mode && before.Spec.Sequence == after.Spec.Sequence && before.Spec.Release == after.Spec.Release {
		return nil
	}
	return after
}

func (f *fleet) checkNumbering(c commit) error {
	release := store.As[v1alpha1.Release](c.After)
	if release == nil || c.Before != nil {
		return nil
	}
	name, number := placementOf(release), release.Spec.Number
	previous := seen[v1alpha1.Release](c.Call, f.hub, tenant, v1alpha1.ReleaseName(name, number-1))
	switch highest := f.history.numbers[metav1.GetControllerOf(release).UID]; {
	case release.Name != v1alpha1.ReleaseName(name, number):
		return fmt.Errorf("release %d is named %s", number, release.Name)
	case number != highest+1 && !f.hadSecondWriter(c):
		return fmt.Errorf("%s follows release %d", release.Name, highest)
	case previous != nil && previous.Repeats(release.Spec.Content, release.Spec.Recipe):
		return fmt.Errorf("%s repeats %s", release.Name, previous.Name)
	case previous != nil && previous.Spec.Hold:
		return fmt.Errorf("%s was made during a hold", release.Name)
	}
	return nil
}

func (f *fleet) checkPinning(c commit) error {
	work := store.As[v1alpha1.Work](c.After)
	if work == nil {
		return nil
	}
	cluster, given := clusterOf(work), work.Spec.Content
	pinned := given
	switch release := f.releaseOf(work); {
	case release == nil:
	case !release.Renders():
		pinned = release.Spec.Content.Digest
	case f.history.restored && f.hadSecondWriter(c): // The write may be based on pins that the restore undid.
	default:
		pinned = f.pinsOf(release)[cluster]
	}
	if given != pinned || given != cmp.Or(f.history.given[onCluster{cluster, string(work.Spec.Release.UID)}], given) {
		return fmt.Errorf("%s gets %v as release %d", cluster, f.contents[given], work.Spec.Release.Number)
	}
	return nil
}

func (f *fleet) checkPhase(c commit) error {
	before, after := c.releaseStatus()
	if after == nil {
		return nil
	}
	spec, status, from, to := after.Spec, after.Status, before.Status.Phase, after.Status.Phase
	if status.Attempt != before.Status.Attempt {
		if from != "" && (!from.Rejected() || status.Attempt != spec.Attempt || spec.Hold) {
			return fmt.Errorf("%s went from %s to attempt %d", after.Name, from, status.Attempt)
		}
		from = v1alpha1.PhaseProgressing
	}
	rollbackRequested := spec.Rollback != nil && spec.Rollback.Attempt == status.Attempt
	commanded := isAborted(after) || rollbackRequested
	hasLaterRelease := f.history.numbers[metav1.GetControllerOf(after).UID] > spec.Number || f.hadSecondWriter(c)
	switch {
	case isAborted(after) && from == v1alpha1.PhaseProgressing && (to == from || to == v1alpha1.PhaseSucceeded):
		return fmt.Errorf("%s is %s although it was aborted", after.Name, to)
	case from == to:
	case to == v1alpha1.PhaseRollingBack && status.Strategy.OnFailure == v1alpha1.FailureHalt && !commanded:
		return fmt.Errorf("%s rolls back although onFailure is Halt", after.Name)
	case from == v1alpha1.PhaseProgressing && to == v1alpha1.PhaseSucceeded, from.Rejected() && to.Rejected():
	case from == v1alpha1.PhaseProgressing && to.Rejected() && (commanded || status.Rejection.Cluster != ""):
	case from == v1alpha1.PhaseSucceeded && to.Rejected() && rollbackRequested:
	case isQueued(after) && to == v1alpha1.PhaseBlocked && from != v1alpha1.PhaseSucceeded: // checkBlocked has checked why.
	case isQueued(after) && from == v1alpha1.PhaseSuperseded && to.Rejected() && (commanded || status.Rejection.Cluster != ""):
	case (from == "" || from.InFlight()) && to == v1alpha1.PhaseSuperseded && hasLaterRelease:
	default:
		return fmt.Errorf("%s went from %s to %s", after.Name, from, to)
	}
	return nil
}

// checkRemovalRequested goes by the remove command of the latest Release that has one. checkEmptying covers moves.
func (f *fleet) checkRemovalRequested(c commit) error {
	work := c.newAssignment(v1alpha1.ModeRemove)
	if work == nil || f.isMove(c, work) || f.deletesWorkloads(c, work) {
		return nil
	}
	var newest v1alpha1.ReleaseSpec
	for _, release := range everySeen[v1alpha1.Release](c) {
		if placementOf(release) == placementOf(work) && release.Spec.Remove != "" && release.Spec.Number > newest.Number {
			newest = release.Spec
		}
	}
	if newest.Remove != v1alpha1.DeletionDelete {
		return fmt.Errorf("%s is to delete %s, and nobody asked for that", clusterOf(work), placementOf(work))
	}
	return nil
}

func (f *fleet) checkCollection(c commit) error {
	secret := store.As[corev1.Secret](c.Before)
	if secret == nil || c.After != nil {
		return nil
	}
	var named []v1alpha1.Digest
	for _, release := range every[v1alpha1.Release](f.hub) {
		named = slices.Concat(named, release.Spec.Content.Digests(), slices.Collect(maps.Values(f.pinsOf(release))))
		if content.SecretName(release.Pins()) == secret.Name {
			return fmt.Errorf("the table of %s was deleted", release.Name)
		}
	}
	for _, placement := range every[v1alpha1.Placement](f.hub) {
		named = append(named, cmp.Or(placement.Spec.Content, &v1alpha1.Content{}).Digests()...)
	}
	for _, source := range every[v1alpha1.Source](f.hub) {
		named = append(named, source.Status.Digests()...)
	}
	for _, work := range every[v1alpha1.Work](f.hub) {
		named = append(named, work.Spec.Content)
	}
	for _, digest := range named {
		needed := []v1alpha1.Digest{digest}
		if index := stored[corev1.Secret](f.hub, tenant, content.SecretName(digest)); index != nil {
			opened, err := content.OpenIndex(index)
			if err != nil {
				return err
			}
			needed = opened.Chunks
		}
		if slices.ContainsFunc(needed, func(digest v1alpha1.Digest) bool { return content.SecretName(digest) == secret.Name }) {
			return fmt.Errorf("a Secret of %v was deleted", f.contents[digest])
		}
	}
	return nil
}
