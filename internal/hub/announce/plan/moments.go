package plan

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// Type is what happened. It is the reason of its Event.
type Type string

// The types of Moment.
const (
	Started    Type = "Started"
	Waiting    Type = "Waiting"
	Succeeded  Type = "Succeeded"
	RolledBack Type = "RolledBack"
	Halted     Type = "Halted"
	Blocked    Type = "Blocked"

	Approved          Type = "Approved"
	Expedited         Type = "Expedited"
	Promoted          Type = "Promoted"
	Aborted           Type = "Aborted"
	RollbackRequested Type = "RollbackRequested"
	Resumed           Type = "Resumed"

	Frozen Type = "Frozen"
)

// MaxAge is how long a Moment is worth reporting. It is shorter than an Event's life, so
// a Moment is not reported again when the Event that records it expires.
const MaxAge = 30 * time.Minute

// Moment is one thing that happened to a release or a Freeze. Its JSON is a public contract.
type Moment struct {
	// ID is the same however often the Moment is reported.
	ID     string    `json:"id"`
	Type   Type      `json:"type"`
	Time   time.Time `json:"time"`
	Tenant string    `json:"tenant"`
	// Placement, Release and Attempt are absent only if the Type is Frozen.
	Placement string `json:"placement,omitempty"`
	Release   int64  `json:"release,omitempty"`
	Attempt   int32  `json:"attempt,omitempty"`
	Revision  string `json:"revision,omitempty"`
	// Stage is where it waits or was approved, and Cluster where it failed or a canary is paused.
	Stage   string `json:"stage,omitempty"`
	Cluster string `json:"cluster,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Action is that of the Record which the Moment reports, and By who did it.
	Action v1alpha1.RecordAction `json:"action,omitempty"`
	By     v1alpha1.Username     `json:"by,omitempty"`
	// Freeze is the one that is created, waited for or passed, and Until when it or the wait ends.
	Freeze string    `json:"freeze,omitempty"`
	Until  time.Time `json:"until,omitzero"`
	// BlockedBy is the number of the release whose rejection blocked this one.
	BlockedBy int64  `json:"blockedBy,omitempty"`
	Message   string `json:"message"`
	// URL is the address of its page, if the hub has a dashboard.
	URL string `json:"url,omitempty"`
}

func idOf(parts ...any) string {
	sum := sha256.Sum256(fmt.Appendln(nil, parts...))
	return fmt.Sprintf("%x", sum[:12])
}

// momentsOfRelease reads from a release's status its start, what people have done to it, and its current state, in that order.
func momentsOfRelease(observed Observed, now time.Time) []Moment {
	release, thisSecond := observed.Release, new(metav1.NewTime(now.Truncate(time.Second)))
	status, ready := release.Status, release.Status.Ready()
	placement, _ := release.PlacementName()
	var moments []Moment
	addAs := func(id string, moment Moment, at *metav1.Time) {
		if at == nil || now.Sub(at.Time) >= MaxAge {
			return
		}
		moment.ID, moment.Time = id, at.UTC()
		moment.Tenant, moment.Placement, moment.Revision = release.Namespace, placement, release.Spec.Content.Revision
		moment.Release, moment.Attempt = release.Spec.Number, cmp.Or(moment.Attempt, status.Attempt)
		moments = append(moments, moment)
	}
	add := func(moment Moment, at *metav1.Time, distinctBy ...any) {
		addAs(idOf(release.UID, status.Sequence, moment.Type, distinctBy), moment, at)
	}
	add(startOf(release), status.StartTime)
	for _, record := range status.Records {
		// A record outlasts its attempt, so its ID must not depend on the sequence.
		if moment := momentOfRecord(record, release.Spec.Number); moment.Type != "" {
			addAs(idOf(release.UID, record.Attempt, record.Time.Unix(), record.Steps, moment.Message), moment, &record.Time)
		}
	}
	slices.SortStableFunc(moments, func(a, b Moment) int { return cmp.Compare(a.Attempt, b.Attempt) })

	current := Moment{Reason: ready.Reason, Message: ready.Message}
	var rollbackSequence int64
	if status.Rejection != nil {
		current.Cluster, current.BlockedBy, rollbackSequence = status.Rejection.Cluster, status.Rejection.BlockedBy, status.Rejection.Sequence
	}
	switch status.Phase {
	case v1alpha1.PhaseSucceeded, v1alpha1.PhaseRolledBack, v1alpha1.PhaseHalted:
		current.Type = Type(status.Phase)
		add(current, status.CompletionTime, rollbackSequence)
	case v1alpha1.PhaseBlocked:
		current.Type = Blocked
		add(current, status.CompletionTime)
	case v1alpha1.PhaseProgressing, v1alpha1.PhaseRollingBack:
		// Waiting for clusters or for another release is not reported, unless a canary needs a person.
		if cause := conditions.CauseOf(status.Observation); !slices.Contains([]v1alpha1.Reason{v1alpha1.ReasonWaitingForCluster, v1alpha1.ReasonRollingBack, v1alpha1.ReasonQueued}, cause.Reason) {
			current.Type, current.Stage, current.Freeze, current.Until = Waiting, openStage(status), cause.Freeze, cause.Until.UTC()
			add(current, thisSecond, rollbackSequence, current.Stage, string(cause.Reason)+cause.Freeze+cause.Placement)
		} else if work := firstPaused(observed); work != nil {
			cluster, _ := v1alpha1.ClusterOfNamespace(work.Namespace)
			pause := Moment{Type: Waiting, Stage: openStage(status), Cluster: cluster, Reason: work.Status.Ready().Reason}
			pause.Message = fmt.Sprintf("Release %d waits on %s: %s", release.Spec.Number, cluster, work.Status.Ready().Message)
			add(pause, thisSecond, pause.Stage, pause.Reason, work.Status.Rollouts[0].Name, work.Status.Rollouts[0].Step)
		}
	case v1alpha1.PhaseSuperseded:
	}
	return moments
}

// NeedsPerson reports whether a Work has a canary that waits for a command.
func NeedsPerson(work *v1alpha1.Work) bool {
	reason := v1alpha1.Reason(work.Status.Ready().Reason)
	return work.CurrentVerdict() == v1alpha1.VerdictProgressing && len(work.Status.Rollouts) > 0 &&
		(reason == v1alpha1.ReasonWaitingForPromotion || reason == v1alpha1.ReasonWaitingForJudgement)
}

func firstPaused(observed Observed) (first *v1alpha1.Work) {
	for i := range observed.Paused {
		if work := &observed.Paused[i]; work.Spec.Release == observed.Release.Reference() && (first == nil || work.Namespace < first.Namespace) {
			first = work
		}
	}
	return first
}

func openStage(status v1alpha1.ReleaseStatus) string {
	for _, stage := range status.Stages {
		if stage.CompletionTime == nil && status.Phase == v1alpha1.PhaseProgressing {
			return stage.Name
		}
	}
	return ""
}
