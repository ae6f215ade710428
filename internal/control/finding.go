package control

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
)

// MaxMessageLength bounds the messages in a status.
const MaxMessageLength = 2048

// Finding is how something stands, and why. The zero Finding is none.
type Finding struct {
	Reason  v1alpha1.Reason
	Message string
}

// Findf makes a Finding.
func Findf(reason v1alpha1.Reason, format string, args ...any) Finding {
	return Finding{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// FindingOf is the Finding that a status reports.
func FindingOf(observation v1alpha1.Observation) Finding {
	ready := observation.Ready()
	return Finding{Reason: v1alpha1.Reason(ready.Reason), Message: ready.Message}
}

// IsZero reports whether nothing was found.
func (f Finding) IsZero() bool { return f == Finding{} }

// Standing is that of the Finding's reason.
func (f Finding) Standing() Standing { return StandingOf(f.Reason) }

// Worst returns the first of the findings with the worst standing, so that one
// in progress never hides a terminal one.
func Worst(findings []Finding) Finding {
	var worst Finding
	for _, finding := range findings {
		if worst.IsZero() || !finding.IsZero() && finding.Standing() > worst.Standing() {
			worst = finding
		}
	}
	return worst
}

// Observe states a Finding as Ready, Reconciling and Stalled. Transition times
// carry over from previous, so stating the same again changes nothing.
func Observe(previous v1alpha1.Observation, generation int64, finding Finding, now time.Time) v1alpha1.Observation {
	conditions := slices.Clone(previous.Conditions)
	set := func(kind string, status metav1.ConditionStatus) {
		meta.SetStatusCondition(&conditions, metav1.Condition{
			Type: kind, Status: status, ObservedGeneration: generation, LastTransitionTime: Timestamp(now),
			Reason: string(finding.Reason), Message: Shorten(finding.Message, MaxMessageLength),
		})
	}
	setWhile := func(kind string, standing Standing) {
		if finding.Standing() == standing {
			set(kind, metav1.ConditionTrue)
		} else {
			meta.RemoveStatusCondition(&conditions, kind)
		}
	}
	switch {
	case finding.Standing() == Settled:
		set(v1alpha1.ConditionReady, metav1.ConditionTrue)
	case finding.Reason == v1alpha1.ReasonClusterUnreachable:
		set(v1alpha1.ConditionReady, metav1.ConditionUnknown)
	default:
		set(v1alpha1.ConditionReady, metav1.ConditionFalse)
	}
	setWhile(v1alpha1.ConditionReconciling, InProgress)
	setWhile(v1alpha1.ConditionStalled, Terminal)
	return v1alpha1.Observation{ObservedGeneration: generation, Conditions: conditions}
}

// State adds a condition of another kind, which is true if the Finding is settled.
func State(observation v1alpha1.Observation, kind string, finding Finding, now time.Time) v1alpha1.Observation {
	status := metav1.ConditionFalse
	if finding.Standing() == Settled {
		status = metav1.ConditionTrue
	}
	observation.Conditions = slices.Clone(observation.Conditions)
	meta.SetStatusCondition(&observation.Conditions, metav1.Condition{
		Type: kind, Status: status, ObservedGeneration: observation.ObservedGeneration, LastTransitionTime: Timestamp(now),
		Reason: string(finding.Reason), Message: Shorten(finding.Message, MaxMessageLength),
	})
	return observation
}

// Wordless is an Observation without its messages, to compare with another.
func Wordless(observation v1alpha1.Observation) v1alpha1.Observation {
	observation.Conditions = slices.Clone(observation.Conditions)
	for i := range observation.Conditions {
		observation.Conditions[i].Message = ""
	}
	return observation
}

// Timestamp is now as an API server would store it.
func Timestamp(now time.Time) metav1.Time { return metav1.NewTime(now.Truncate(time.Second)) }

// MicroTimestamp is now as an API server would store it.
func MicroTimestamp(now time.Time) metav1.MicroTime {
	return metav1.NewMicroTime(now.Truncate(time.Microsecond))
}
