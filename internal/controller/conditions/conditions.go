// Package conditions states a cause as the conditions and the message of a status. It is pure.
package conditions

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/phrase"
)

// MaxMessageLength bounds the messages in a status.
const MaxMessageLength = 2048

// Causef makes a Cause.
func Causef(reason v1alpha1.Reason, format string, args ...any) v1alpha1.Cause {
	return v1alpha1.Cause{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// CauseOf is the Cause that a status reports.
func CauseOf(observation v1alpha1.Observation) v1alpha1.Cause {
	ready := observation.Ready()
	return ptr.Deref(observation.Cause, v1alpha1.Cause{Reason: v1alpha1.Reason(ready.Reason), Message: ready.Message})
}

// Worst returns the first of the causes that is terminal, or else in progress, or else
// settled. So a wait never hides a failure.
func Worst(causes []v1alpha1.Cause) v1alpha1.Cause {
	for _, is := range []func(v1alpha1.Reason) bool{v1alpha1.Reason.IsTerminal, v1alpha1.Reason.IsInProgress, v1alpha1.Reason.IsSettled} {
		if i := slices.IndexFunc(causes, func(c v1alpha1.Cause) bool { return !c.IsZero() && is(c.Reason) }); i >= 0 {
			return causes[i]
		}
	}
	return v1alpha1.Cause{}
}

// Observe states a Cause as Ready, Reconciling and Stalled. Transition times
// carry over from previous, so stating the same again changes nothing.
func Observe(previous v1alpha1.Observation, generation int64, cause v1alpha1.Cause, now time.Time) v1alpha1.Observation {
	conditions := slices.Clone(previous.Conditions)
	set := func(kind string, status metav1.ConditionStatus) {
		meta.SetStatusCondition(&conditions, conditionOf(cause, kind, status, generation, now))
	}
	setWhile := func(kind string, holds bool) {
		if holds {
			set(kind, metav1.ConditionTrue)
		} else {
			meta.RemoveStatusCondition(&conditions, kind)
		}
	}
	switch {
	case cause.Reason.IsSettled():
		set(v1alpha1.ConditionReady, metav1.ConditionTrue)
	case cause.Reason == v1alpha1.ReasonClusterUnreachable:
		set(v1alpha1.ConditionReady, metav1.ConditionUnknown)
	default:
		set(v1alpha1.ConditionReady, metav1.ConditionFalse)
	}
	setWhile(v1alpha1.ConditionReconciling, cause.Reason.IsInProgress())
	setWhile(v1alpha1.ConditionStalled, cause.Reason.IsTerminal())
	observation := v1alpha1.Observation{ObservedGeneration: generation, Conditions: conditions}
	if cause != (v1alpha1.Cause{Reason: cause.Reason, Message: cause.Message}) {
		observation.Cause = new(Bounded(cause))
	}
	return observation
}

// Bounded shortens the texts of a cause that come from elsewhere, so that the API server accepts them.
func Bounded(cause v1alpha1.Cause) v1alpha1.Cause {
	for text, limit := range map[*string]int{
		&cause.Summary: MaxMessageLength, &cause.Message: MaxMessageLength, &cause.Pod.Message: 512, (*string)(&cause.Pod.Reason): 64, &cause.AnalysisRun.Message: 1024,
		&cause.Object.Group: 253, &cause.Object.Kind: 63, &cause.Object.Namespace: 63, &cause.Object.Name: 317,
	} {
		*text = phrase.Shorten(*text, limit)
	}
	return cause
}

// State adds a condition of another kind, which is true if the Cause is settled.
func State(observation v1alpha1.Observation, kind string, cause v1alpha1.Cause, now time.Time) v1alpha1.Observation {
	status := metav1.ConditionFalse
	if cause.Reason.IsSettled() {
		status = metav1.ConditionTrue
	}
	observation.Conditions = slices.Clone(observation.Conditions)
	meta.SetStatusCondition(&observation.Conditions, conditionOf(cause, kind, status, observation.ObservedGeneration, now))
	return observation
}

func conditionOf(cause v1alpha1.Cause, kind string, status metav1.ConditionStatus, generation int64, now time.Time) metav1.Condition {
	return metav1.Condition{Type: kind, Status: status, ObservedGeneration: generation, LastTransitionTime: v1alpha1.Timestamp(now), Reason: string(cause.Reason), Message: Message(cause)}
}

// Wordless is an Observation without its messages and their parts, to compare with another.
func Wordless(observation v1alpha1.Observation) v1alpha1.Observation {
	observation.Conditions, observation.Cause = slices.Clone(observation.Conditions), nil
	for i := range observation.Conditions {
		observation.Conditions[i].Message = ""
	}
	return observation
}

// IsPlacementProgress reports whether two statuses differ only in their messages, such as which clusters a stage waits for.
func IsPlacementProgress(before, after v1alpha1.PlacementStatus) bool {
	before.Observation, after.Observation = Wordless(before.Observation), Wordless(after.Observation)
	return equality.Semantic.DeepEqual(before, after)
}
