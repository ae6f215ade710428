package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Record says who did something to a release.
type Record struct {
	v1alpha1.Record `json:",inline"`
	// Message says what was done, such as "Approved stage production".
	Message string `json:"message"`
}

// IsApproval reports whether the record was copied from an Approval.
func (r Record) IsApproval() bool {
	return slices.Contains([]v1alpha1.RecordAction{
		v1alpha1.RecordApprove, v1alpha1.RecordApprovePrune, v1alpha1.RecordExpedite, v1alpha1.RecordSkipUnreachable, v1alpha1.RecordPassFreeze,
	}, r.Action)
}

func recordsOf(release *v1alpha1.Release) []Record {
	records := []Record{}
	for _, record := range release.Status.Records {
		message := cmp.Or(map[v1alpha1.RecordAction]string{
			v1alpha1.RecordRelease:         "Released",
			v1alpha1.RecordRetry:           fmt.Sprintf("Retried, as attempt %d", record.Attempt),
			v1alpha1.RecordApprove:         "Approved stage " + record.Stage,
			v1alpha1.RecordApprovePrune:    "Approved the pruning",
			v1alpha1.RecordExpedite:        "Expedited",
			v1alpha1.RecordSkipUnreachable: "Skipped the unreachable clusters of stage " + record.Stage,
			v1alpha1.RecordFreeze:          "Held it up with Freeze " + record.Freeze,
			v1alpha1.RecordPassFreeze:      "Let it pass Freeze " + record.Freeze,
			v1alpha1.RecordPromote:         "Promoted",
			v1alpha1.RecordPromoteFull:     "Promoted past every step",
			v1alpha1.RecordAbort:           "Aborted",
			v1alpha1.RecordRollback:        fmt.Sprintf("Rolled back to release %d", record.To),
			v1alpha1.RecordResume:          "Resumed the placement",
		}[record.Action], string(record.Action))
		if record.Reason != "" {
			message += ": " + record.Reason
		}
		records = append(records, Record{record, message})
	}
	return records
}

// HasRecord reports whether a record of a release's current attempt matches.
func HasRecord(release *v1alpha1.Release, matches func(v1alpha1.Record) bool) bool {
	return slices.ContainsFunc(release.Status.Records, func(record v1alpha1.Record) bool {
		return record.Attempt == release.Status.Attempt && matches(record)
	})
}

// releasedBy is empty if nobody gave a name, or if only a change of the recipe made the release.
func releasedBy(release *v1alpha1.Release) v1alpha1.Username { return release.Spec.Content.By }
