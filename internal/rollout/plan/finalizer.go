package plan

import (
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
)

// addFinalizer returns an action if the Rollout changes objects that it does not own, and has no finalizer yet.
func addFinalizer(rollout *v1alpha1.Rollout) []planning.Action {
	needed := len(rollout.Spec.Strategy.Steered().Services) > 0 || rollout.Spec.WorkloadRef.ScalesDown()
	if !needed || slices.Contains(rollout.Finalizers, v1alpha1.RolloutFinalizer) {
		return nil
	}
	return []planning.Action{planning.AddFinalizer(rollout, v1alpha1.RolloutFinalizer, "")}
}

// finalize restores the Deployment, then the routes and Services, of a Rollout that is being deleted. Its pods run until that is done.
func finalize(observed Observed, spec spec, status v1alpha1.RolloutStatus, now time.Time) Decision {
	rollout := observed.Rollout
	if !slices.Contains(rollout.Finalizers, v1alpha1.RolloutFinalizer) {
		return Decision{Status: status}
	}
	if r := restoreWorkload(observed, spec, now); !r.wait.IsZero() {
		return Decision{Status: withCause(status, r, rollout.Generation, now), Actions: r.actions, Wake: earliestAfter(now, r.timers)}
	}
	// A Service that is no longer steered selects every version, and so would select a rejected one.
	if v := readVersions(observed, now).find(status.CurrentPodHash); v != nil && v.total() > 0 && status.Abort && v1alpha1.HasCanary(rollout) {
		return Decision{Status: status, Actions: updateReplicaSet(rollout, v, 0, nil)}
	}
	_, routes := unsteer(rollout.Name, Steered(rollout).Routes(), nil, observed.Routes)
	// Nor may it select an experiment's pods.
	if sets := readExperiments(observed, now).sets; len(sets) > 0 {
		if len(routes.actions) == 0 {
			return Decision{Status: status, Actions: []planning.Action{{Verb: planning.Delete, Object: sets[0].set, Reason: "Its Rollout is being deleted"}}}
		}
		return Decision{Status: status, Actions: routes.actions}
	}
	_, services := unsteer(rollout.Name, Steered(rollout).Services, nil, observed.Services)
	actions := chain(routes, services).actions
	// Until here, the applier creates a deleted Service or route already steered. From here on it must not.
	wasSaved := len(status.Steering) > 0
	if wasSaved {
		status = withCause(status, waitFor(v1alpha1.ReasonRemoving, "Being deleted: its Services and routes are restored"), rollout.Generation, now)
		status.Steering = nil
	}
	if v1alpha1.HasCanary(rollout) {
		// The Deployment's pods must be behind the Services before the Rollout's all stop.
		if len(services.actions) > 0 || wasSaved {
			status = withCause(status, waitFor(v1alpha1.ReasonRemoving, "Being deleted: its Services are given back to the Deployment"), rollout.Generation, now)
			status.Draining = []v1alpha1.Drain{{Revision: status.StableRS, Since: v1alpha1.MicroTimestamp(now)}}
		} else if len(status.Draining) > 0 && now.Before(status.Draining[0].Since.Add(selectorDelay)) {
			return Decision{Status: status, Actions: actions, Wake: status.Draining[0].Since.Add(selectorDelay)}
		}
	}
	if len(actions) == 0 && !wasSaved {
		actions = append(actions, planning.RemoveFinalizer(rollout, v1alpha1.RolloutFinalizer, "Its Services, routes and Deployment are restored"))
	}
	return Decision{Status: status, Actions: actions}
}
