package web

import (
	"cmp"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/placement/report"
)

// urgency says how much a placement needs to be looked at. Lists are sorted by it, from the highest down.
type urgency int

const (
	healthy urgency = iota
	inProgress
	needsPerson
	failed
)

// summary is a placement in a list.
type summary struct {
	Tenant  string         `json:"tenant"`
	Name    string         `json:"name"`
	Release int64          `json:"release,omitempty"`
	Phase   v1alpha1.Phase `json:"phase,omitempty"`
	Urgency urgency        `json:"urgency"`
	// Message is about whatever gives it its urgency.
	Message string `json:"message,omitempty"`
}

// summarise needs only the Placement. With its Releases it also finds an earlier one in the queue that needs a person.
func summarise(snapshot *report.Snapshot) summary {
	whole := report.Summarise(snapshot.Placement)
	s := summary{Tenant: whole.Tenant, Name: whole.Name, Release: whole.Release, Phase: whole.Phase}
	raise := func(to urgency, message string) {
		if to > s.Urgency {
			s.Urgency, s.Message = to, message
		}
	}
	consider := func(phase v1alpha1.Phase, cause v1alpha1.Cause) {
		message := conditions.Message(cause.WithoutRemedies())
		switch {
		case phase.Rejected(), cause.Reason != "" && cause.Reason.IsTerminal():
			raise(failed, message)
		case slices.Contains([]v1alpha1.RemedyAction{v1alpha1.RemedyApprove, v1alpha1.RemedyApprovePrune, v1alpha1.RemedyPromote}, cause.Remedy.Action),
			cause.Reason == v1alpha1.ReasonWaitingForApproval:
			raise(needsPerson, message)
		case !cause.Reason.IsSettled():
			raise(inProgress, message)
		}
	}
	consider(whole.Phase, whole.Cause)
	for _, release := range snapshot.Active() {
		consider(release.Status.Phase, causeOf(release))
	}
	if source := whole.Source; source != nil && !source.Ready {
		consider("", v1alpha1.Cause{Reason: source.Reason, Message: source.Message})
	}
	return s
}

func mostUrgentFirst(a, b summary) int {
	return cmp.Or(cmp.Compare(b.Urgency, a.Urgency), cmp.Compare(a.Tenant, b.Tenant), cmp.Compare(a.Name, b.Name))
}
