package plan

import (
	"cmp"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
)

// recordWhoDidWhat returns the release with a Record for each command, Approval and Freeze that has none yet, or else the release itself.
func recordWhoDidWhat(release *v1alpha1.Release, facts gateFacts, now time.Time) *v1alpha1.Release {
	records := release.Status.Records
	for _, record := range slices.Concat(recordOfRelease(release), recordsOfApprovals(release, facts.approvals), recordOfFreeze(release, facts), recordsOfCommands(release.Spec)) {
		record.Time = cmp.Or(record.Time, v1alpha1.Timestamp(now))
		if slices.ContainsFunc(records, func(known v1alpha1.Record) bool { known.Time = record.Time; return known == record }) {
			continue
		}
		if len(records) >= v1alpha1.MaxRecords {
			// Only what an earlier attempt recorded makes room, since anything else would be recorded again.
			i := slices.IndexFunc(records, func(known v1alpha1.Record) bool {
				return known.Attempt < record.Attempt && known.Action != v1alpha1.RecordRelease
			})
			if i < 0 {
				continue
			}
			records = slices.Delete(slices.Clone(records), i, i+1)
		}
		records = append(slices.Clone(records), record)
	}
	if slices.Equal(records, release.Status.Records) {
		return release
	}
	release = new(*release)
	release.Status.Records = records
	return release
}

func recordOfRelease(release *v1alpha1.Release) []v1alpha1.Record {
	if release.Spec.Content.By == "" {
		return nil
	}
	return []v1alpha1.Record{{Action: v1alpha1.RecordRelease, By: release.Spec.Content.By, Time: release.CreationTimestamp, Attempt: 1}}
}

func recordsOfApprovals(release *v1alpha1.Release, approvals []v1alpha1.Approval) (records []v1alpha1.Record) {
	for _, approval := range findApprovals(approvals, func(spec v1alpha1.ApprovalSpec) bool { return spec.Release == release.Reference() }) {
		spec := approval.Spec
		record := v1alpha1.Record{
			Action: v1alpha1.RecordApprove, By: spec.By, Time: approval.CreationTimestamp, Attempt: spec.Release.Attempt,
			Stage: cmp.Or(spec.Stage, spec.SkipUnreachable), Freeze: spec.Freeze.Name, Reason: cmp.Or(spec.Expedite, spec.Reason),
		}
		switch {
		case spec.Prune:
			record.Action = v1alpha1.RecordApprovePrune
		case spec.Expedite != "":
			record.Action = v1alpha1.RecordExpedite
		case spec.SkipUnreachable != "":
			record.Action = v1alpha1.RecordSkipUnreachable
		case spec.Freeze.Name != "":
			record.Action = v1alpha1.RecordPassFreeze
		}
		records = append(records, record)
	}
	slices.SortStableFunc(records, func(a, b v1alpha1.Record) int { return a.Time.Compare(b.Time.Time) })
	return records
}

// recordOfFreeze is about the Freeze that the release waits for, if any.
func recordOfFreeze(release *v1alpha1.Release, facts gateFacts) []v1alpha1.Record {
	for _, freeze := range facts.freezes {
		if freeze.Name == conditions.CauseOf(release.Status.Observation).Freeze {
			return []v1alpha1.Record{{Action: v1alpha1.RecordFreeze, By: freeze.Spec.By, Attempt: release.Status.Attempt, Freeze: freeze.Name, Reason: freeze.Spec.Reason}}
		}
	}
	return nil
}

func recordsOfCommands(spec v1alpha1.ReleaseSpec) (records []v1alpha1.Record) {
	if promote := spec.Promote; promote != nil && promote.Full {
		records = append(records, v1alpha1.Record{Action: v1alpha1.RecordPromoteFull, By: promote.By, Attempt: promote.Attempt})
	}
	if promote := spec.Promote; promote != nil && (!promote.Full || len(promote.Analyses) > 0) {
		steps := len(promote.Steps)
		for _, accepted := range promote.Analyses {
			steps += len(accepted.Clusters)
		}
		records = append(records, v1alpha1.Record{Action: v1alpha1.RecordPromote, By: promote.By, Attempt: promote.Attempt, Steps: int32(steps)})
	}
	if abort := spec.Abort; abort != nil {
		records = append(records, v1alpha1.Record{Action: v1alpha1.RecordAbort, By: abort.By, Attempt: abort.Attempt})
	}
	heldIn := int32(1)
	if rollback := spec.Rollback; rollback != nil {
		heldIn, records = rollback.Attempt, append(records, v1alpha1.Record{Action: v1alpha1.RecordRollback, By: rollback.By, Attempt: rollback.Attempt, To: rollback.To})
	}
	if !spec.Hold && spec.HoldBy != "" {
		records = append(records, v1alpha1.Record{Action: v1alpha1.RecordResume, By: spec.HoldBy, Attempt: heldIn})
	}
	if spec.Attempt > 1 {
		records = append(records, v1alpha1.Record{Action: v1alpha1.RecordRetry, By: spec.AttemptBy, Attempt: spec.Attempt})
	}
	return records
}

// authorOf is who made a new release of this content. If an earlier release already had the same submission,
// a change of the recipe made this one, and the API server does not say who changed that.
func authorOf(content v1alpha1.Content, releases history) v1alpha1.Username {
	for _, release := range slices.Backward(releases.all) {
		if content.Supersedes(release.Spec.Content) {
			break
		} else if release.Spec.Content.By == content.By {
			return ""
		}
	}
	return content.By
}
