package plan

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/phrase"
)

// HasUnrecorded reports whether a build is waiting to be recorded. It must be, before any of its Placements is applied.
func (m Memory) HasUnrecorded() bool { return m.unrecorded != nil }

// AfterRecording is the memory once the result of Record has been written.
func (m Memory) AfterRecording() Memory {
	m.unrecorded = nil
	return m
}

// AfterApplying remembers what kept the folder of Placements from being applied, if anything.
func (m Memory) AfterApplying(cause v1alpha1.Cause) Memory {
	m.applied = cause
	return m
}

// Record returns the Source with its new status, or nil if that is unchanged. A failure to poll leaves every build as it is.
func Record(observed Observed, m Memory, now time.Time) *v1alpha1.Source {
	if m.raced {
		return nil
	}
	source := observed.Source.DeepCopy()
	status, folderCause := &source.Status, m.applied
	if built := m.unrecorded; built != nil {
		status.Inputs, status.Revision, status.Builds = built.inputs, &built.revision, slices.Concat(built.builds, status.Builds)
		if before := status.Placements; built.folder != nil {
			if status.Placements = built.folder; built.folder.Digest != "" && (before == nil || before.Digest != built.folder.Digest) {
				folderCause = conditions.Causef(v1alpha1.ReasonApplyingPlacements, "Applying the Placements of %s", built.revision.Name)
			}
		}
	}
	if source.Spec.Placements == nil {
		status.Placements = nil
	}
	users, excess := observed.users()
	var builds []v1alpha1.SourceBuild
	for _, placement := range users {
		if build := source.BuildOf(placement); build != nil {
			builds = append(builds, *build)
		}
	}
	if status.Builds = builds; observed.isActive() {
		status.LastHandledPoll = phrase.Shorten(m.request, maxText)
	}
	status.Observation = conditions.Observe(status.Observation, source.Generation, causeOf(observed, m, *status, folderCause, excess), now)
	if equality.Semantic.DeepEqual(source.Status, observed.Source.Status) {
		return nil
	}
	return source
}

// causeOf puts what concerns the whole Source before what concerns one Placement, which is then the cause's Object.
func causeOf(observed Observed, m Memory, status v1alpha1.SourceStatus, folder v1alpha1.Cause, excess []*v1alpha1.Placement) v1alpha1.Cause {
	source, reported := observed.Source, conditions.CauseOf(status.Observation)
	switch {
	case observed.Tenant == nil:
		return conditions.Causef(v1alpha1.ReasonNoTenant, "Namespace %s has no Tenant, so nothing is fetched", source.Namespace)
	case !observed.isActive():
		return conditions.Causef(v1alpha1.ReasonSuspended, "Nothing is fetched while the Source is suspended or being deleted")
	case folder.Reason == v1alpha1.ReasonApplyingPlacements: // It comes first, because it holds those Placements' releases.
		return folder
	case m.failure != nil && status.ObservedGeneration == source.Generation && isSameOutage(reported.Reason, m.failure.Reason) && reported.Object.Name == "":
		return reported
	case m.failure != nil:
		return v1alpha1.Cause{Reason: m.failure.Reason, Summary: "Cannot fetch " + source.Spec.URL(), Message: m.failure.Message}
	case status.Revision == nil:
		return conditions.Causef(v1alpha1.ReasonWaitingForSource, "Nothing has been fetched yet")
	case status.Placements != nil && status.Placements.Failure != nil:
		return refusal(status.Revision.Name, status.Placements.Failure.Message)
	case !folder.IsZero():
		return folder
	case len(excess) > 0:
		return v1alpha1.Cause{
			Reason: v1alpha1.ReasonSourceTooLarge, Object: placementReference(source, excess[0].Name),
			Message: fmt.Sprintf("a Source builds for at most %d Placements; create a second Source", v1alpha1.MaxSourceBuilds),
		}
	}
	failed := slices.DeleteFunc(slices.Clone(status.Builds), func(build v1alpha1.SourceBuild) bool { return build.Failure == nil })
	if len(failed) > 0 {
		return v1alpha1.Cause{
			Reason: failed[0].Failure.Reason, Summary: fmt.Sprintf("Cannot build %s for %s", status.Revision.Name, phrase.Count(len(failed), "Placement")),
			Object: placementReference(source, failed[0].Placement), Message: failed[0].Failure.Message,
		}
	}
	if source.Spec.Placements != nil && len(status.Builds) == 0 {
		return conditions.Causef(v1alpha1.ReasonFetched, "Fetched %s, and applied its Placements", status.Revision.Name)
	}
	return conditions.Causef(v1alpha1.ReasonFetched, "Fetched %s, and built it for %s", status.Revision.Name, phrase.Count(len(status.Builds), "Placement"))
}

// isSameOutage reports whether a failure only continues the one that is reported. Network errors differ in their ports
// and timings, which is not worth a write.
func isSameOutage(reported, current v1alpha1.Reason) bool {
	return reported == current && current.IsInProgress()
}

func refusal(revision, message string) v1alpha1.Cause {
	return v1alpha1.Cause{Reason: v1alpha1.ReasonPlacementsRefused, Summary: "Cannot apply the Placements of " + revision + ", so none is pruned", Message: message}
}

func placementReference(source *v1alpha1.Source, name string) v1alpha1.ObjectReference {
	return v1alpha1.ObjectReference{Group: v1alpha1.Group, Kind: "Placement", Namespace: source.Namespace, Name: name}
}
