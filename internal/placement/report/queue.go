package report

import (
	"cmp"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/queue"
)

// Queued is one of the active releases of a Placement with onNewRelease: Queue.
type Queued struct {
	Number   int64             `json:"number"`
	Phase    v1alpha1.Phase    `json:"phase,omitempty"`
	Revision string            `json:"revision,omitempty"`
	By       v1alpha1.Username `json:"by,omitempty"`
	// Stage is the first that it has not passed. Started is false while it waits to start there.
	Stage   string          `json:"stage,omitempty"`
	Started bool            `json:"started"`
	Reason  v1alpha1.Reason `json:"reason,omitempty"`
	Message string          `json:"message,omitempty"`
	// Cause has the parts of Message.
	Cause v1alpha1.Cause `json:"cause,omitzero"`
}

// IsQueued reports whether a release's attempt began with onNewRelease: Queue, so that a later release does not end it.
func IsQueued(release *v1alpha1.Release) bool { return release.Status.Queue != 0 }

// begun lists the releases that the hub has started, oldest first.
func (s *Snapshot) begun() (releases []*v1alpha1.Release) {
	for i := range s.Releases {
		if s.Releases[i].Status.Attempt > 0 {
			releases = append(releases, &s.Releases[i])
		}
	}
	return releases
}

// Queue is that of the last release that the hub has started.
func (s *Snapshot) Queue() queue.Queue { return queue.Of(s.begun()) }

// Queues reports whether each stage has its own release now.
func (s *Snapshot) Queues() bool { return slices.ContainsFunc(s.Queue().Releases, IsQueued) }

// StableBefore is the number of the last release that succeeded before this one and was not rolled back, or 0.
func (s *Snapshot) StableBefore(release *v1alpha1.Release) int64 {
	return queue.StableOf(s.begun(), release)
}

// StageRelease is the release that a stage runs, or is moving to. It is nil if there is none.
func StageRelease(q queue.Queue, stage int) *v1alpha1.Release {
	release := cmp.Or(q.Holder(stage), q.LastPassed(stage))
	for _, later := range q.Releases {
		isLeftInPlace := later.Status.Rejection != nil && later.Status.Rejection.Sequence == 0 || queue.IsKept(later, stage)
		if isLeftInPlace && queue.HasStarted(later, stage) && (release == nil || later.Spec.Number > release.Spec.Number) {
			release = later
		}
	}
	return release
}

// Active lists the releases that a command may be meant for, oldest first: those in flight, and those that are rejected but that a stage still has.
func (s *Snapshot) Active() (active []*v1alpha1.Release) {
	q := s.Queue()
	for _, release := range q.Releases {
		isActive := release.Status.Phase.InFlight()
		for stage := range release.Status.Stages {
			isActive = isActive || release.Status.Phase.Rejected() && StageRelease(q, stage) == release
		}
		if isActive {
			active = append(active, release)
		}
	}
	if latest := s.Latest(); latest != nil && latest.Status.Attempt == 0 {
		if !s.Queues() {
			active = nil // They are about to be superseded.
		}
		active = append(active, latest)
	}
	return active
}

// NextStage is the name of the first stage that a release has not passed, if there is one.
func NextStage(release *v1alpha1.Release) string {
	if next := queue.NextStage(release); next < len(release.Status.Stages) {
		return release.Status.Stages[next].Name
	}
	return ""
}

func (s *Snapshot) queued() (all []Queued) {
	for _, release := range s.Active() {
		summary := s.summarise(release)
		all = append(all, Queued{
			Number: release.Spec.Number, Phase: release.Status.Phase, Revision: release.Spec.Content.Revision, By: releasedBy(release),
			Stage: NextStage(release), Started: queue.HasStarted(release, queue.NextStage(release)),
			Reason: summary.Reason, Message: summary.Message, Cause: summary.Cause,
		})
	}
	return all
}

// queuedStage adds which release a stage has, and which wait for it. Its clusters are judged by that release, whichever one is described.
func (s *Snapshot) queuedStage(reported Stage, q queue.Queue, stage int, members []*v1alpha1.MemberCluster) Stage {
	release, isComing := StageRelease(q, stage), false
	for _, other := range q.Releases {
		if other.Status.Phase == v1alpha1.PhaseProgressing && !queue.HasStarted(other, stage) {
			if isComing = true; queue.NextStage(other) == stage {
				reported.Waiting = append(reported.Waiting, other.Spec.Number)
			}
		}
	}
	if release != nil {
		reported.Release = release.Spec.Number
	}
	isMoving := release != nil && (release.Status.Rejection == nil || queue.MayStay(release, stage))
	reported.Clusters = s.clusters(members, func(work *v1alpha1.Work) bool {
		if work == nil {
			return isMoving || isComing
		}
		return isMoving && cmp.Or(cmp.Compare(work.Spec.Release.Number, release.Spec.Number), cmp.Compare(work.Spec.Release.Attempt, release.Status.Attempt)) < 0
	})
	return reported
}
