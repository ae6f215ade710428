package web

import (
	"cmp"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/report"
)

// pipelineStage is the release that a stage has, and those that wait for it. It is read from Releases alone, so its cost does not grow with the fleet.
type pipelineStage struct {
	Name string `json:"name"`
	// Release is nil if the stage has none.
	Release *releaseTitle `json:"release,omitempty"`
	State   stageState    `json:"state"`
	// Healthy and Clusters are set while the release has yet to pass the stage.
	Healthy  int32      `json:"healthy"`
	Clusters int32      `json:"clusters"`
	SoakEnd  *time.Time `json:"soakEnd,omitempty"`
	// Rejected is a later release that was rejected in this stage, or 0.
	Rejected int64            `json:"rejected,omitempty"`
	Waiting  []waitingRelease `json:"waiting,omitempty"`
	Gate     gate             `json:"gate"`
}

// stageState is how far a stage is with its release.
type stageState string

const (
	stageEmpty       stageState = "Empty"
	stageUpdating    stageState = "Updating"
	stagePaused      stageState = "Paused"
	stageSoaking     stageState = "Soaking"
	stageAnalysing   stageState = "Analysing"
	stagePassed      stageState = "Passed"
	stageRollingBack stageState = "RollingBack"
	stageRejected    stageState = "Rejected"
)

type releaseTitle struct {
	Number   int64            `json:"number"`
	Revision string           `json:"revision,omitempty"`
	Commit   *v1alpha1.Commit `json:"commit,omitempty"`
}

type waitingRelease struct {
	releaseTitle
	// Cause names the approval, window, Freeze or dependency.
	Cause v1alpha1.Cause `json:"cause"`
}

// gate is what a stage asks for before it starts, and before it is passed.
type gate struct {
	NeedsApproval bool              `json:"needsApproval,omitempty"`
	Soak          string            `json:"soak,omitempty"`
	Windows       []v1alpha1.Window `json:"windows,omitempty"`
	// Analysis names the templates of the stage's own analysis.
	Analysis []string `json:"analysis,omitempty"`
}

func titleOf(release *v1alpha1.Release) releaseTitle {
	return releaseTitle{release.Spec.Number, release.Spec.Content.Revision, release.Spec.Content.Commit}
}

func causeOf(release *v1alpha1.Release) v1alpha1.Cause {
	return conditions.CauseOf(release.Status.Observation)
}

// pipelineOf is empty until the hub has started a release.
func pipelineOf(snapshot *report.Snapshot, now time.Time) []pipelineStage {
	q := snapshot.Queue()
	if len(q.Releases) == 0 {
		return nil
	}
	latest := q.Releases[len(q.Releases)-1]
	names, _ := placement.StageNames(latest.Status.Strategy) // The hub starts no attempt with an invalid strategy.
	stages := make([]pipelineStage, len(names))
	for i, name := range names {
		stage := pipelineStage{Name: name, State: stageEmpty, Gate: gateOf(cmp.Or(q.Holder(i), latest).Status.Strategy, i)}
		if release := report.StageRelease(q, i); release != nil {
			stage.has(release, i, now)
		}
		for _, release := range q.Releases {
			stage.note(release, i)
		}
		stages[i] = stage
	}
	return stages
}

func (s *pipelineStage) has(release *v1alpha1.Release, index int, now time.Time) {
	if s.Release, s.State = new(titleOf(release)), stagePassed; release.Status.Rejection != nil {
		s.State = stageRejected
	}
	if !queue.Holds(release, index) {
		return
	}
	progress := release.Status.Stages[index]
	s.State, s.Healthy, s.Clusters = stageUpdating, progress.Healthy, progress.Clusters
	if progress.SoakingSince != nil {
		s.State = stageAnalysing
		if soak := specOf(release.Status.Strategy, index).Soak; soak != nil && release.Status.Expedited == "" && (now.Before(progress.SoakingSince.Add(soak.Duration)) || s.Gate.Analysis == nil) {
			s.State, s.SoakEnd = stageSoaking, new(progress.SoakingSince.Add(soak.Duration))
		}
	}
	if causeOf(release).Remedy.Action == v1alpha1.RemedyPromote {
		s.State = stagePaused
	}
}

// note adds a release that waits for the stage, or has left it after a rejection.
func (s *pipelineStage) note(release *v1alpha1.Release, index int) {
	status, cause := release.Status, causeOf(release).WithoutRemedies()
	isLater := s.Release == nil || release.Spec.Number > s.Release.Number
	// A window, a Freeze or a dependency can also hold up a stage that has started.
	isGated := slices.Contains([]v1alpha1.Reason{
		v1alpha1.ReasonOutsideWindow, v1alpha1.ReasonFrozen, v1alpha1.ReasonWaitingForDependency, v1alpha1.ReasonDependencyCycle, v1alpha1.ReasonDependencyNotPlaced,
	}, cause.Reason)
	switch {
	case status.Phase == v1alpha1.PhaseProgressing && queue.NextStage(release) == index && (isGated || !queue.HasStarted(release, index)):
		s.Waiting = append(s.Waiting, waitingRelease{titleOf(release), cause})
	case status.Rejection != nil && isLater && queue.HasStarted(release, index):
		if status.Phase != v1alpha1.PhaseBlocked && !queue.HasStarted(release, index+1) {
			s.Rejected = release.Spec.Number
		}
		if status.Phase == v1alpha1.PhaseRollingBack {
			s.State = stageRollingBack
		}
	}
}

func specOf(strategy v1alpha1.Strategy, stage int) v1alpha1.Stage {
	if stage >= len(strategy.Stages) {
		return v1alpha1.Stage{}
	}
	return strategy.Stages[stage]
}

func gateOf(strategy v1alpha1.Strategy, stage int) gate {
	spec := specOf(strategy, stage)
	g := gate{NeedsApproval: spec.Approval == v1alpha1.ApprovalRequired, Windows: spec.Windows, Analysis: report.TemplateNames(spec.Analysis)}
	if spec.Soak != nil && spec.Soak.Duration > 0 {
		g.Soak = spec.Soak.Duration.String()
	}
	return g
}
