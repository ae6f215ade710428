package plan

import (
	"cmp"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content/render"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/speccheck"
	"github.com/slipway/slipway/internal/hub/schedule"
	"github.com/slipway/slipway/internal/hub/stage"
)

// Selection is the last reading of what a Placement's resourceSelectors pick.
type Selection struct {
	// Digest names it as stored content. It is empty if it has not been read, or Problem says why not.
	Digest  v1alpha1.Digest
	Problem v1alpha1.Cause
	// Fresh is set if no pass has used it yet. No other reading makes a release.
	Fresh bool
	// Collecting is set while the hub waits for more edits, and Due once the objects must be read again.
	Collecting, Due bool
	// Wake is when they are next due, if that is known.
	Wake time.Time
}

// nextRelease returns the Release that the Placement calls for, or why it
// cannot be made. It returns neither if none is due.
func nextRelease(f fleet, releases history, selection Selection, stored StoredContent, now time.Time) (*v1alpha1.Release, v1alpha1.Cause, effects) {
	e := effects{Jobs: Jobs{ReadSelection: selection.Due, AwaitsJob: selection.Due}}
	if !selection.Wake.IsZero() {
		e.wake = []time.Time{selection.Wake}
	}
	wanted, blocker := contentToRelease(f, releases, selection, stored.Chunks)
	if wanted == nil || releases.latest != nil && rollbackIsPending(f, releases.latest, releases) {
		return nil, blocker, e
	}
	placement, number := f.placement, releases.next
	if len(placement.Spec.ResourceSelectors) > 0 && !selection.Fresh {
		return nil, whileCollecting(placement, releases.latest != nil), effects{Jobs: Jobs{ReadSelection: true, AwaitsJob: true}}
	}
	var rendering Rendering
	if placement.Spec.Renders() || wanted.UsesVariables {
		stages, _ := assignStages(placement.Spec.Strategy, f.chosen) // contentToRelease has checked the strategy.
		rendering, e = RenderJob{Number: number, Content: *wanted, Recipe: placement.Spec.Recipe, IsNew: true, Missing: stages.Staged()}.render(stored.Rendered, now)
	}
	switch {
	case rendering.isPending:
		return nil, conditions.Worst([]v1alpha1.Cause{currentBlocker(placement), aboutToRender(number)}), e
	case rendering.Err != nil:
		return nil, conditions.Causef(v1alpha1.ReasonRetrying, "Cannot render release %d yet: %v", number, rendering.Err), e
	case len(rendering.Problems) > 0:
		first := slices.Min(slices.Collect(maps.Keys(rendering.Problems)))
		return nil, v1alpha1.Cause{Reason: v1alpha1.ReasonInvalidSpec, Summary: "Nothing was released", Message: rendering.Problems[first]}, e
	case len(placement.Spec.ResourceSelectors) > 0:
		e = merge(e, confirm(f.tenant)) // It says what may be selected.
	case placement.Spec.Source != nil:
		e = merge(e, confirm(f.from.source)) // A stale cache would release an earlier commit again.
	}

	release := &v1alpha1.Release{
		ObjectMeta: ownedBy(placement, v1alpha1.ReleaseName(placement.Name, number)),
		Spec: v1alpha1.ReleaseSpec{
			Number: number, PlacementGeneration: placement.Generation, Attempt: 1,
			Content: *wanted.DeepCopy(), Recipe: *placement.Spec.Recipe.DeepCopy(), Pins: rendering.Digest,
		},
	}
	release.Spec.Content.By = authorOf(*wanted, releases)
	release.Finalizers = []string{v1alpha1.ReleaseFinalizer}
	return release, v1alpha1.Cause{}, e
}

func aboutToRender(number int64) v1alpha1.Cause {
	return conditions.Causef(v1alpha1.ReasonRetrying, "Release %d is about to be rendered", number)
}

// contentToRelease returns the content of the next Release, if one is needed and nothing but rendering remains to be done.
// Otherwise it returns nil, and the Cause says what blocks the Release, if anything does.
func contentToRelease(f fleet, releases history, selection Selection, chunks map[v1alpha1.Digest][]v1alpha1.Digest) (*v1alpha1.Content, v1alpha1.Cause) {
	placement, spec, latest := f.placement, f.placement.Spec, releases.latest
	wanted, selects := spec.Content, len(spec.ResourceSelectors) > 0
	if selects {
		wanted = &v1alpha1.Content{Digest: selection.Digest}
	} else if spec.Source != nil {
		wanted = f.from.content
	}
	switch {
	case spec.Source != nil && wanted == nil && latest == nil:
		return nil, f.from.cause
	case selects && (selection.Collecting || selection.Due) && (!spec.Suspend || selection.Digest == ""):
		return nil, whileCollecting(placement, latest != nil)
	case selects && selection.Digest == "":
		return nil, selection.Problem
	case wanted == nil && latest == nil:
		return nil, conditions.Causef(v1alpha1.ReasonNoContent, "Nothing has been released yet").WithRemedy(f.remedy(v1alpha1.RemedyRelease))
	case wanted == nil || latest != nil && (latest.Spec.Hold || latest.Repeats(*wanted, spec.Recipe)):
		return nil, v1alpha1.Cause{}
	case spec.Suspend:
		return nil, conditions.Causef(v1alpha1.ReasonSuspended, "Release %d waits while the Placement is suspended; set spec.suspend to false", releases.next)
	}
	// These checks find what the API server's validation cannot.
	_, strategyErr := assignStages(spec.Strategy, f.chosen)
	if err := cmp.Or(schedule.Check(spec.Policy), strategyErr, render.Check(spec.Recipe)); err != nil {
		return nil, speccheck.CauseOf(err)
	}
	for _, digest := range wanted.Digests() {
		if _, stored := chunks[digest]; !stored && !selects {
			return nil, conditions.Causef(v1alpha1.ReasonNoContent, "Content %s is not stored in namespace %s", digest, placement.Namespace).WithRemedy(f.remedy(v1alpha1.RemedyRelease))
		}
	}
	return wanted, v1alpha1.Cause{}
}

// whileCollecting keeps the status as it is while edits to the selected objects are collected,
// since most of them change nothing. But a new spec must not look ready.
func whileCollecting(placement *v1alpha1.Placement, hasRelease bool) v1alpha1.Cause {
	if blocker := currentBlocker(placement); !blocker.IsZero() || hasRelease && placement.Status.ObservedGeneration == placement.Generation {
		return blocker
	}
	return conditions.Causef(v1alpha1.ReasonCollectingEdits, "The selected objects have changed, and are read once they stop changing")
}

// currentBlocker is what the status says is keeping this spec from being released, if anything.
func currentBlocker(placement *v1alpha1.Placement) v1alpha1.Cause {
	current := conditions.CauseOf(placement.Status.Observation)
	blockers := []v1alpha1.Reason{v1alpha1.ReasonInvalidSpec, v1alpha1.ReasonNoContent, v1alpha1.ReasonRetrying, v1alpha1.ReasonCollectingEdits}
	if placement.Status.ObservedGeneration != placement.Generation || !slices.Contains(blockers, current.Reason) {
		return v1alpha1.Cause{}
	}
	return current
}

// assignStages also returns an error if a cluster is in no stage, and the strategy forbids that.
func assignStages(strategy v1alpha1.Strategy, clusters []*v1alpha1.MemberCluster) (stage.Fleet, error) {
	stages, err := stage.Assign(strategy, clusters)
	return stages, cmp.Or(err, stages.CheckUnstaged(strategy))
}

// ownedBy is the metadata of an object that is deleted with the Placement.
func ownedBy(placement *v1alpha1.Placement, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: placement.Namespace,
		Name:      name,
		Labels:    map[string]string{v1alpha1.PlacementLabel: placement.Name},
		OwnerReferences: []metav1.OwnerReference{{
			APIVersion: v1alpha1.GroupVersion.String(), Kind: "Placement", Name: placement.Name, UID: placement.UID, Controller: new(true),
		}},
	}
}
