package object

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// IsRollout reports whether kind is Slipway's Rollout.
func IsRollout(kind schema.GroupKind) bool { return kind.String() == rolloutKind }

// Rollout is the state of a Rollout, once its controller has seen its spec.
type Rollout struct {
	v1alpha1.RolloutProgress
	Attempt  v1alpha1.RolloutAttempt
	Commands v1alpha1.RolloutCommands
	Evidence []v1alpha1.RolloutEvidence
	// Updating is true while there is a stable version, and the spec asks for another.
	Updating, Aborted bool
	// Cause is that of its status, or of its abort. It has no remedies, since those are for one cluster and not for a fleet.
	Cause v1alpha1.Cause
}

// rolloutOf is nil for any other object, and for a status that is out of date.
func rolloutOf(object *unstructured.Unstructured) *Rollout {
	var rollout v1alpha1.Rollout
	if !IsRollout(object.GroupVersionKind().GroupKind()) || !decode(object.Object, &rollout) || rollout.Status.ObservedGeneration != rollout.Generation {
		return nil
	}
	status := &rollout.Status
	cause := conditions.CauseOf(status.Observation)
	isAborted := status.Abort && cause.Reason != v1alpha1.ReasonWaitingForInput
	if isAborted { // Format 1 has only the message.
		cause = cmp.Or(status.AbortCause, v1alpha1.Cause{Message: status.AbortMessage})
	}
	return &Rollout{
		RolloutProgress: rollout.Progress(), Attempt: status.Current(), Commands: rollout.Spec.Commands, Evidence: status.Evidence,
		Updating: status.Updating() && status.StableRS != "", Aborted: isAborted, Cause: cause.WithoutRemedies(),
	}
}

func savedSteeringOf(object *unstructured.Unstructured) (names []string) {
	if !IsRollout(object.GroupVersionKind().GroupKind()) {
		return nil
	}
	found, _, _ := unstructured.NestedFieldNoCopy(object.Object, "status", "steering")
	list, _ := found.([]any)
	for _, element := range list {
		saved, _ := element.(map[string]any)
		names = append(names, textAt(saved, "name"))
	}
	return names
}

// revisionsOf are a Rollout's stable and current ones, even if its status is out of date.
func revisionsOf(object *unstructured.Unstructured) []string {
	if !IsRollout(object.GroupVersionKind().GroupKind()) {
		return nil
	}
	return slices.DeleteFunc([]string{textAt(object.Object, "status", "stableRS"), textAt(object.Object, "status", "currentPodHash")}, func(hash string) bool { return hash == "" })
}
