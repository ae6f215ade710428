package plan

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/steering"
	"github.com/slipway/slipway/internal/rollout/revision"
)

// setting is the traffic and size that the steps so far ask for the canary.
type setting struct {
	weight int32
	// scale is zero while the size follows the weight.
	scale v1alpha1.CanaryScale
	rules steering.Rules
}

// wantsPods reports whether the canary runs at all.
func (s setting) wantsPods() bool {
	return s.weight > 0 || !s.rules.IsEmpty() || ptr.Deref(s.scale.Replicas, 0) > 0 || ptr.Deref(s.scale.Weight, 0) > 0
}

// step is a setting to reach, and then at most one thing to wait for. Both
// strategies become a list of steps, whose last two give the canary all traffic.
type step struct {
	// name is shown in messages.
	name string
	setting
	// pause is nil for none, and untilPromoted for one without a duration.
	pause    *time.Duration
	analysis *v1alpha1.RolloutAnalysis
	// experiment has its duration in pause.
	experiment *v1alpha1.Experiment
	// field is the path of the analysis or the experiment in the spec.
	field string
	// endsBackground is set if the background analysis must pass before the next step.
	endsBackground bool
}

const untilPromoted time.Duration = -1

func stepsOfCanary(strategy *v1alpha1.CanaryStrategy) []step {
	var steps []step
	var current setting
	for i, given := range strategy.Steps {
		next := step{name: fmt.Sprintf("step %d of %d", i+1, len(strategy.Steps))}
		switch {
		case given.SetWeight != nil:
			current.weight = *given.SetWeight
		case given.SetCanaryScale != nil:
			current.scale = v1alpha1.CanaryScale{Replicas: given.SetCanaryScale.Replicas, Weight: given.SetCanaryScale.Weight}
		case given.SetHeaderRoute != nil:
			current.rules.Headers = replaceNamed(current.rules.Headers, *given.SetHeaderRoute, len(given.SetHeaderRoute.Match) > 0, func(r v1alpha1.HeaderRoute) string { return r.Name })
		case given.SetMirrorRoute != nil:
			current.rules.Mirrors = replaceNamed(current.rules.Mirrors, *given.SetMirrorRoute, len(given.SetMirrorRoute.Match) > 0, func(r v1alpha1.MirrorRoute) string { return r.Name })
		case given.Experiment != nil:
			next.experiment, next.field = given.Experiment, fmt.Sprintf("spec.strategy.canary.steps[%d].experiment", i)
			if given.Experiment.Duration != nil || len(given.Experiment.Analyses) == 0 {
				next.pause = new(durationOf(given.Experiment.Duration))
			}
		case given.Pause != nil:
			next.pause = new(durationOf(given.Pause.Duration))
		case given.Analysis != nil:
			next.analysis, next.field = given.Analysis, fmt.Sprintf("spec.strategy.canary.steps[%d].analysis", i)
		}
		next.setting = current
		steps = append(steps, next)
	}
	// The background analysis ends while there is still a stable version to compare
	// with. If the steps gave the canary no pods to measure, it ends after the promotion.
	const background = "background analysis"
	full := setting{weight: 100}
	return append(steps,
		step{name: background, setting: current, endsBackground: current.wantsPods()},
		step{name: "promotion", setting: full},
		step{name: background, setting: full, endsBackground: true},
	)
}

// replaceNamed returns a copy of a list without the item of that name, and with the new one if that is to be kept.
func replaceNamed[T any](list []T, item T, keep bool, nameOf func(T) string) []T {
	list = slices.DeleteFunc(slices.Clone(list), func(other T) bool { return nameOf(other) == nameOf(item) })
	if keep {
		return append(list, item)
	}
	return list
}

func durationOf(given *intstr.IntOrString) time.Duration {
	if given == nil {
		return untilPromoted
	}
	text := given.String()
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil { // The schema allows only valid durations.
		return untilPromoted
	}
	return duration
}

func stepsOfBlueGreen(strategy *v1alpha1.BlueGreenStrategy) []step {
	const field = "spec.strategy.blueGreen."
	preview, full := setting{scale: v1alpha1.CanaryScale{Weight: new(int32(100))}}, setting{weight: 100}
	if strategy.PreviewReplicaCount != nil {
		preview.scale = v1alpha1.CanaryScale{Replicas: strategy.PreviewReplicaCount}
	}
	pause := seconds(strategy.AutoPromotionSeconds)
	if !ptr.Deref(strategy.AutoPromotionEnabled, true) {
		pause = untilPromoted
	}
	return []step{
		{name: "preview", setting: preview, analysis: strategy.PrePromotionAnalysis, field: field + "prePromotionAnalysis"},
		{name: "preview", setting: preview, pause: &pause},
		{name: "promotion", setting: full},
		{name: "after promotion", setting: full, analysis: strategy.PostPromotionAnalysis, field: field + "postPromotionAnalysis"},
	}
}

// promotionIndex is the index of the step that gives the canary all traffic.
func (s spec) promotionIndex() int32 { return int32(len(s.steps)) - 2 }

// hashOfPassed covers the steps before an index, and the mode, which decides what they mean.
func (s spec) hashOfPassed(index int32) string {
	return hashOf(s.mode, slices.Concat(s.canarySteps[:min(int(index), len(s.canarySteps))])) // Concat turns an empty list into nil.
}

// hashOf hashes the JSON of Slipway's own types, so a new optional field changes no hash.
func hashOf(values ...any) string {
	text, _ := json.Marshal(values) // API types always encode.
	return revision.Hash(text)
}
