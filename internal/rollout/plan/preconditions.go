package plan

import (
	"errors"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/rollout/analysis/compose"
	"github.com/slipway/slipway/internal/rollout/revision"
)

// checkPreconditions returns why an update can neither start nor continue, if there is a reason.
// It checks all that an update needs, so that a mistake is reported before any pod changes.
func checkPreconditions(observed Observed, s state, invalidTraffic v1alpha1.Cause, analyses analyses) v1alpha1.Cause {
	if observed.Revision == nil {
		return conditions.Causef(v1alpha1.ReasonWaitingForInput, "Waiting for %v", observed.Awaited)
	}
	if observed.Revision.Invalid != nil {
		return conditions.Causef(v1alpha1.ReasonInvalidSpec, "%v", observed.Revision.Invalid)
	}
	// A first version steers nothing, and its Services and routes may be waiting for its pods.
	if s.stable == nil && invalidTraffic.Reason == v1alpha1.ReasonRefNotValid && s.latest.available < s.replicas {
		invalidTraffic = v1alpha1.Cause{}
	}
	var missingConfig v1alpha1.Cause
	if i := slices.IndexFunc(observed.Config, Config.isAwaited); i >= 0 {
		missingConfig = waitingForInput(observed.Config[i].Source)
	}
	cause := conditions.Worst([]v1alpha1.Cause{
		validatePodMetadata(s.spec, observed.Revision),
		validateExperiments(s.spec),
		validateAnalyses(analyses, observed.Rollout.Spec.Inputs, observed.Templates),
		invalidTraffic,
		missingConfig,
	})
	if cause.IsZero() && observed.Rollout.Spec.Paused && s.updating() {
		return conditions.Causef(v1alpha1.ReasonRolloutPaused, "Held by spec.paused; unset it to go on")
	}
	return cause
}

func validatePodMetadata(spec spec, latest *revision.Revision) v1alpha1.Cause {
	for _, metadata := range []v1alpha1.RoleMetadata{spec.stableMetadata, spec.canaryMetadata} {
		if keys := slices.Concat(sharedKeys(metadata.Labels, latest.Template.Labels), sharedKeys(metadata.Annotations, latest.Template.Annotations)); len(keys) > 0 {
			return conditions.Causef(v1alpha1.ReasonInvalidSpec, "spec.strategy: the metadata for stable or canary pods has %s, and so has the template; keep it in one of them", keys[0])
		}
	}
	return v1alpha1.Cause{}
}

func sharedKeys(a, b map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a)), func(key string) bool { return !labels.Set(b).Has(key) })
}

func validateAnalyses(analyses analyses, inputs []v1alpha1.RolloutInput, templates compose.Templates) v1alpha1.Cause {
	for _, input := range inputs {
		if template, _ := templates.Find(input.Kind, input.Name); template != nil && !revision.IsInput(template, input) {
			return waitingForInput(input)
		}
	}
	var causes []v1alpha1.Cause
	for _, a := range analyses {
		if errors.Is(a.invalid, compose.ErrNoTemplate) {
			causes = append(causes, conditions.Causef(v1alpha1.ReasonRefNotFound, "%s: %v; create it", a.field, a.invalid))
		} else if a.invalid != nil {
			causes = append(causes, conditions.Causef(v1alpha1.ReasonInvalidSpec, "%s: %v", a.field, a.invalid))
		}
	}
	return conditions.Worst(causes)
}

func waitingForInput(input v1alpha1.RolloutInput) v1alpha1.Cause {
	return conditions.Causef(v1alpha1.ReasonWaitingForInput, "Waiting for the %s %s to be the version that spec.inputs names", input.Kind, input.Name)
}
