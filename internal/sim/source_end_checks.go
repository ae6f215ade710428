package sim

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/slipway/slipway/api/v1alpha1"
)

// checkSourcesAtRest compares each Source, and each Placement that follows one, with the repository.
func (f *fleet) checkSourcesAtRest() error {
	var errs []error
	for _, source := range every[v1alpha1.Source](f.hub) {
		if err := f.checkSourceAtRest(source); err != nil {
			errs = append(errs, fmt.Errorf("source %s %w; it says: %s", source.Name, err, source.Status.Ready().Message))
		}
	}
	for _, placement := range every[v1alpha1.Placement](f.hub) {
		if placement.Spec.Source != nil && placement.DeletionTimestamp == nil {
			if err := f.checkFollowerAtRest(placement); err != nil {
				errs = append(errs, fmt.Errorf("placement %s %w", placement.Name, err))
			}
		}
	}
	return errors.Join(errs...)
}

// troubleOf is the reason that a Source must give for not following its branch, or "".
func (f *fleet) troubleOf(source *v1alpha1.Source) v1alpha1.Reason {
	if source.Spec.Suspend {
		return v1alpha1.ReasonSuspended
	}
	return map[serverState]v1alpha1.Reason{
		serverDown: v1alpha1.ReasonSourceUnreachable, serverBusy: v1alpha1.ReasonRateLimited, serverBranchless: v1alpha1.ReasonRevisionNotFound,
	}[f.repositories[source.Name].state]
}

func (f *fleet) checkSourceAtRest(source *v1alpha1.Source) error {
	r, reason := f.repositories[source.Name], reasonOf(source.Status.Observation)
	switch trouble := f.troubleOf(source); {
	case source.Status.ObservedGeneration != source.Generation:
		return errors.New("has not been observed")
	case trouble != "" && reason != trouble:
		return fmt.Errorf("does not report %s", trouble)
	case trouble != "":
		return nil
	case source.Status.Revision == nil || numberOf(source.Status.Revision.Digest) != r.tip():
		return fmt.Errorf("is not at commit %d", r.tip())
	case source.Status.LastHandledPoll != source.Annotations[v1alpha1.PollAnnotation]:
		return errors.New("has not handled the request for a poll")
	case reason.IsInProgress():
		return errors.New("is still in progress")
	case source.Spec.Placements == nil:
		return nil
	}
	return f.checkFolderAtRest(source, r.commits[r.tip()])
}

func (f *fleet) checkFolderAtRest(source *v1alpha1.Source, tip gitCommit) error {
	var left []string
	terminating := false
	for _, placement := range every[v1alpha1.Placement](f.hub) {
		if placement.DeletionTimestamp != nil {
			terminating = true
		} else if placement.Annotations[v1alpha1.AppliedByAnnotation] == source.Name && !tip.declares(placement.Name) && placement.Annotations[v1alpha1.PruneAnnotation] == "" {
			left = append(left, placement.Name)
		}
	}
	isInvalid := slices.ContainsFunc(tip.fleet, func(entry string) bool { return hasOption(entry, "invalid") })
	switch refuses, must := reasonOf(source.Status.Observation) == v1alpha1.ReasonPlacementsRefused, tip.isRefused() || isInvalid || len(left) > len(tip.fleet); {
	case refuses != must && (!isInvalid || !terminating):
		return fmt.Errorf("is wrong about refusing the folder %v", tip.fleet)
	case must:
		return nil
	case len(left) > 0:
		return fmt.Errorf("has not pruned %v", left)
	}
	for _, entry := range tip.fleet {
		placement := stored[v1alpha1.Placement](f.hub, tenant, entryName(entry))
		if placement == nil || placement.DeletionTimestamp == nil && (placement.Spec.Source == nil || len(placement.Spec.Strategy.Stages) > 0 ||
			hasOption(entry, "delete") != (placement.Spec.DeletionPolicy == v1alpha1.DeletionDelete)) {
			return fmt.Errorf("has not applied %s", entry)
		}
	}
	return nil
}

// checkFollowerAtRest leaves it to checkPlacementAtRest that the content in the status is released.
func (f *fleet) checkFollowerAtRest(placement *v1alpha1.Placement) error {
	want, source := v1alpha1.ReasonWaitingForSource, stored[v1alpha1.Source](f.hub, tenant, string(placement.Spec.Source.Name))
	if source != nil {
		r := f.repositories[source.Name]
		switch parts, built := r.commits[r.tip()].folders[placement.Name], f.builtFor(placement); {
		case f.troubleOf(source) != "":
			want = f.troubleOf(source)
		case len(parts) == 0:
			want = v1alpha1.ReasonBuildFailed
		case built == nil || !slices.Equal(f.contents[built.Digest], parts) || !f.isStored(built.Digest):
			return fmt.Errorf("has no stored build of %v", parts)
		default:
			want = v1alpha1.ReasonFetched
		}
	}
	if condition := meta.FindStatusCondition(placement.Status.Conditions, v1alpha1.ConditionSourceReady); condition == nil || condition.Reason != string(want) {
		return fmt.Errorf("does not report %s of its Source, but %v", want, condition)
	}
	return nil
}

// builtFor is the content that a Placement's Source names for it, or nil.
func (f *fleet) builtFor(placement *v1alpha1.Placement) *v1alpha1.Content {
	source := stored[v1alpha1.Source](f.hub, tenant, string(placement.Spec.Source.Name))
	if source == nil || source.BuildOf(placement) == nil {
		return nil
	}
	return source.BuildOf(placement).Content
}
