package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
)

// momentOfRecord says what a person did to a release. Its Type is empty for a record that another
// Moment reports, as Started reports who released, and for an action that only a later version knows.
func momentOfRecord(record v1alpha1.Record, number int64) Moment {
	words := map[v1alpha1.RecordAction]struct {
		as   Type
		what string
	}{
		v1alpha1.RecordApprove:         {Approved, "was approved for stage " + record.Stage},
		v1alpha1.RecordApprovePrune:    {Approved, "was allowed to prune"},
		v1alpha1.RecordSkipUnreachable: {Approved, "was allowed to skip the unreachable clusters of stage " + record.Stage},
		v1alpha1.RecordPassFreeze:      {Approved, "was allowed to pass Freeze " + record.Freeze},
		v1alpha1.RecordExpedite:        {Expedited, "was expedited"},
		v1alpha1.RecordPromote:         {Promoted, "was promoted"},
		v1alpha1.RecordPromoteFull:     {Promoted, "was fully promoted"},
		v1alpha1.RecordAbort:           {Aborted, "was aborted"},
		v1alpha1.RecordRollback:        {RollbackRequested, fmt.Sprintf("was told to roll back to release %d", record.To)},
		v1alpha1.RecordResume:          {Resumed, "was taken off hold"},
	}[record.Action]
	moment := Moment{
		Type: words.as, Attempt: record.Attempt, Action: record.Action, By: record.By, Stage: record.Stage, Freeze: record.Freeze,
		Message: fmt.Sprintf("Release %d %s%s", number, words.what, mention(" by", record.By)),
	}
	if record.Reason != "" {
		moment.Message += ": " + record.Reason
	}
	return moment
}

// startOf says who released or retried the current attempt.
func startOf(release *v1alpha1.Release) Moment {
	status := release.Status
	started, action, verb := Moment{Type: Started, Message: fmt.Sprintf("Release %d started", release.Spec.Number)}, v1alpha1.RecordRelease, ", released by"
	if status.Attempt > 1 {
		started.Message += fmt.Sprintf(" again, as attempt %d", status.Attempt)
		action, verb = v1alpha1.RecordRetry, ", retried by"
	}
	if i := slices.IndexFunc(status.Records, func(record v1alpha1.Record) bool { return record.Action == action && record.Attempt == status.Attempt }); i >= 0 {
		started.By = status.Records[i].By
	}
	started.Message += mention(verb, started.By)
	return started
}

// mention is empty if the name is unknown.
func mention(words string, name v1alpha1.Username) string {
	if name == "" {
		return ""
	}
	return words + " " + string(name)
}

// momentsOfFreeze reports that a Freeze was created or changed, whether or not it holds up a release.
func momentsOfFreeze(freeze *v1alpha1.Freeze, now time.Time) []Moment {
	changed, spec := freeze.CreationTimestamp.Time, freeze.Spec
	verb := "created"
	if freeze.Generation > 1 {
		verb = "changed"
		for _, entry := range freeze.ManagedFields {
			if at := cmp.Or(entry.Time, &freeze.CreationTimestamp); at.After(changed) {
				changed = at.Time
			}
		}
	}
	if now.Sub(changed) >= MaxAge {
		return nil
	}
	period := "until " + spec.Until.UTC().Format(time.RFC3339)
	if spec.From != nil {
		period = "from " + spec.From.UTC().Format(time.RFC3339) + " " + period
	}
	return []Moment{{
		ID: idOf(freeze.UID, freeze.Generation), Type: Frozen, Time: changed.UTC(), Tenant: freeze.Namespace, By: spec.By, Freeze: freeze.Name, Until: spec.Until.UTC(),
		Message: fmt.Sprintf("Freeze %s was %s%s, and lasts %s: %s", freeze.Name, verb, mention(" by", spec.By), period, spec.Reason),
	}}
}
