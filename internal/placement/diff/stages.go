package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/placement/report"
)

// NextStage names the first stage with clusters that a release has not started, or else the last one with clusters. It is empty if none is known to have any.
func NextStage(release *v1alpha1.Release) (name string) {
	for i, status := range release.Status.Stages {
		if status.Clusters == 0 {
			continue
		}
		if name = status.Name; !queue.HasStarted(release, i) {
			break
		}
	}
	return name
}

// stagesOf returns the stages of a release. They have clusters only if seesFleet is set.
func stagesOf(snapshot *report.Snapshot, release *v1alpha1.Release, seesFleet bool) (stage.Fleet, error) {
	attempt := release.Status
	if attempt.Attempt == 0 {
		attempt.Strategy = snapshot.Placement.Spec.Strategy
	}
	var chosen []*v1alpha1.MemberCluster
	if seesFleet {
		choice, err := snapshot.Fleet.Choose(snapshot.Placement.Spec.Policy)
		if err != nil {
			return stage.Fleet{}, errkind.BadInput.Wrap(fmt.Errorf("cannot use %w", err))
		}
		chosen = choice.Chosen()
	}
	stages, err := stage.OfAttempt(attempt, chosen)
	return stages, errkind.BadInput.Wrap(err)
}

// stageIndex finds a stage by its name. Without a name it gives the last.
func stageIndex(stages stage.Fleet, release *v1alpha1.Release, name string) (int, error) {
	var names []string
	for _, stage := range stages.Stages {
		names = append(names, stage.Name)
	}
	if name == "" {
		return len(names) - 1, nil
	}
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	}
	return 0, errkind.BadInput.Errorf("release %d has no stage %s; its stages are: %s", release.Spec.Number, name, strings.Join(names, ", "))
}

// running is the release that a stage has, or nil. A stage that the latest release lacks counts as its last.
func running(snapshot *report.Snapshot, name string) *v1alpha1.Release {
	latest := snapshot.Latest()
	index := slices.IndexFunc(latest.Status.Stages, func(stage v1alpha1.StageStatus) bool { return stage.Name == name })
	if index < 0 {
		index = len(latest.Status.Stages) - 1
	}
	return report.StageRelease(snapshot.Queue(), index)
}

// predecessor is the release that a stage would roll back to from this one, or nil.
func predecessor(snapshot *report.Snapshot, release *v1alpha1.Release, stage int) *v1alpha1.Release {
	var upTo []*v1alpha1.Release
	for i := range snapshot.Releases {
		if snapshot.Releases[i].Spec.Number <= release.Spec.Number {
			upTo = append(upTo, &snapshot.Releases[i])
		}
	}
	return queue.Of(upTo).RollbackTarget(stage, release.Spec.Number)
}
