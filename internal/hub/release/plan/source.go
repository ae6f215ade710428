package plan

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// fromSource is what a Placement has from its Source. It is zero for a Placement without spec.source.
type fromSource struct {
	// source is nil if it does not exist.
	source *v1alpha1.Source
	// content is nil unless it is stored, and may be released.
	content *v1alpha1.Content
	// cause is why there is no content, or else the state of the Source.
	cause v1alpha1.Cause
}

// sourceOf reads what the Source controller has built for the Placement's current spec.source. Without content
// nothing new is released, and all else goes on: the clusters keep what they have, and can roll back.
func sourceOf(observed Observed) fromSource {
	placement, source := observed.Placement, observed.Source
	spec := placement.Spec.Source
	if spec == nil {
		return fromSource{}
	} else if source == nil {
		return fromSource{cause: conditions.Causef(v1alpha1.ReasonWaitingForSource, "There is no Source %s in namespace %s", spec.Name, placement.Namespace)}
	}
	build, trouble := source.BuildOf(placement), troubleOf(source)
	undeclared := slices.IndexFunc(spec.Variants, func(variant v1alpha1.SourceVariant) bool {
		return !slices.ContainsFunc(placement.Spec.Variants, func(declared v1alpha1.Variant) bool { return declared.Name == variant.Name })
	})
	from := fromSource{source: source}
	switch {
	case undeclared >= 0:
		from.cause = conditions.Causef(v1alpha1.ReasonInvalidSpec, "spec.source has the variant %s, and spec.variants has none of that name", spec.Variants[undeclared].Name)
	case isBeingApplied(placement, source): // One commit that changes both the Placement and its files makes one release.
		from.cause = conditions.Causef(v1alpha1.ReasonWaitingForSource, "Source %s is applying its Placements", source.Name)
	case build != nil && build.Content != nil && isStored(*build.Content, observed.Chunks):
		from.content, from.cause = build.Content, trouble
		if trouble.IsZero() {
			from.cause = conditions.Causef(v1alpha1.ReasonFetched, "Source %s has built the content from %s", source.Name, build.Content.Revision)
		}
	case !trouble.IsZero():
		from.cause = trouble
	case build != nil && build.Failure != nil:
		from.cause = v1alpha1.Cause{Reason: build.Failure.Reason, Summary: "Cannot build the content from Source " + source.Name, Message: build.Failure.Message}
	case build == nil && len(source.Status.Builds) == v1alpha1.MaxSourceBuilds:
		from.cause = conditions.Causef(v1alpha1.ReasonSourceTooLarge, "Source %s already builds for %d Placements; create a second Source", source.Name, v1alpha1.MaxSourceBuilds)
	default:
		from.cause = conditions.Causef(v1alpha1.ReasonWaitingForSource, "Waiting for Source %s to build the content", source.Name)
	}
	return from
}

// troubleOf is what is wrong with a Source as a whole, if anything. It leaves out what concerns one Placement, or the folder of Placements.
func troubleOf(source *v1alpha1.Source) v1alpha1.Cause {
	cause := conditions.CauseOf(source.Status.Observation)
	if cause.IsZero() || cause.Reason.IsSettled() || cause.Object.Name != "" ||
		cause.Reason == v1alpha1.ReasonApplyingPlacements || cause.Reason == v1alpha1.ReasonPlacementsRefused {
		return v1alpha1.Cause{}
	}
	return v1alpha1.Cause{Reason: cause.Reason, Summary: "Source " + source.Name, Message: conditions.Message(cause)}
}

func isBeingApplied(placement *v1alpha1.Placement, source *v1alpha1.Source) bool {
	return placement.Annotations[v1alpha1.AppliedByAnnotation] == source.Name && source.Status.Ready().Reason == string(v1alpha1.ReasonApplyingPlacements)
}

func isStored(content v1alpha1.Content, chunks map[v1alpha1.Digest][]v1alpha1.Digest) bool {
	return !slices.ContainsFunc(content.Digests(), func(digest v1alpha1.Digest) bool { return chunks[digest] == nil })
}

// placementCause is the cause for the Placement's Ready condition. The Source's trouble never hides the state of a release
// that needs attention. An outage does not make a healthy Placement look broken, but trouble that needs a person does.
func (s fromSource) placementCause(cause v1alpha1.Cause) v1alpha1.Cause {
	if cause.Reason.IsSettled() && !s.cause.IsZero() && (s.content == nil || s.cause.Reason.IsTerminal()) {
		return s.cause
	}
	return cause
}

// report puts the content and the state of the Source in a Placement's status.
func (s fromSource) report(status *v1alpha1.PlacementStatus, now time.Time) {
	if s.cause.IsZero() {
		status.Source = nil
		meta.RemoveStatusCondition(&status.Conditions, v1alpha1.ConditionSourceReady)
		return
	}
	status.Source = &v1alpha1.PlacementSourceStatus{Content: s.content.DeepCopy()}
	if !s.cause.Reason.IsSettled() {
		status.Source.Cause = new(conditions.Bounded(s.cause))
	}
	status.Observation = conditions.State(status.Observation, v1alpha1.ConditionSourceReady, s.cause, now)
}
