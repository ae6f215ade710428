package placement

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement/report"
)

// Verb is a command that can be offered.
type Verb string

// The verbs.
const (
	VerbApprove         Verb = "approve"
	VerbApprovePrune    Verb = "approve-prune"
	VerbApproveSchedule Verb = "approve-schedule"
	VerbExpedite        Verb = "expedite"
	VerbPassFreeze      Verb = "pass-freeze"
	VerbSkipUnreachable Verb = "skip-unreachable"
	VerbPromote         Verb = "promote"
	VerbAbort           Verb = "abort"
	VerbRetry           Verb = "retry"
	VerbRollback        Verb = "rollback"
	VerbResume          Verb = "resume"
)

// Command is a command that was offered, bound to what the person saw when confirming it. Each verb has the fields that it needs.
type Command struct {
	Verb     Verb                        `json:"verb"`
	Release  v1alpha1.ReleaseReference   `json:"release"`
	Stage    string                      `json:"stage,omitempty"`
	Freeze   string                      `json:"freeze,omitempty"`
	Steps    []v1alpha1.PromotedStep     `json:"steps,omitempty"`
	Analyses []v1alpha1.AcceptedAnalysis `json:"analyses,omitempty"`
	Schedule int64                       `json:"schedule,omitempty"`
	// To is the release to roll back to.
	To int64 `json:"to,omitempty"`
	// Seen is a hash of the question, and of the commands that the release had been given by then.
	Seen string `json:"seen"`
	// Reason is the only field that the person fills in.
	Reason string `json:"reason,omitempty"`
}

// ErrStale is for a command whose question would no longer be asked as it was.
var ErrStale = errors.New("the placement has changed since the question was asked")

// Do carries out a command, if it is still on offer.
func (c *Client) Do(ctx context.Context, name string, command Command) (err error) {
	if err := command.Validate(); err != nil {
		return err
	}
	target := Target{name, command.Release.Number, &command}
	approve := func(approval Approval) error {
		return c.Approve(ctx, target, approval, func(*v1alpha1.Release) error { return nil })
	}
	switch command.Verb {
	case VerbApprove, VerbSkipUnreachable, VerbApprovePrune:
		err = approve(Approval{Stage: command.Stage, SkipUnreachable: command.Verb == VerbSkipUnreachable})
	case VerbExpedite:
		err = approve(Approval{Expedite: command.Reason})
	case VerbPassFreeze:
		err = approve(Approval{Freeze: command.Freeze, Reason: command.Reason})
	case VerbApproveSchedule:
		if _, _, err = c.read(ctx, target, nil); err == nil {
			err = c.ApproveSchedule(ctx, name, command.Schedule)
		}
	case VerbPromote:
		err = c.Promote(ctx, target, false, func(*v1alpha1.Release, []report.Promotion) error { return nil })
	case VerbAbort:
		_, err = c.Abort(ctx, target)
	case VerbRetry:
		_, err = c.Retry(ctx, target)
	case VerbRollback:
		_, err = c.RollBack(ctx, target, command.To)
	case VerbResume:
		_, err = c.resume(ctx, target)
	}
	return err
}

// Validate refuses a command that could never have been offered.
func (c Command) Validate() error {
	is := func(verbs ...Verb) bool { return slices.Contains(verbs, c.Verb) }
	switch {
	case !is(VerbApprove, VerbApprovePrune, VerbApproveSchedule, VerbExpedite, VerbPassFreeze, VerbSkipUnreachable, VerbPromote, VerbAbort, VerbRetry, VerbRollback, VerbResume):
		return errkind.BadInput.Errorf("there is no verb %q", c.Verb)
	case c.Release.Number < 1 || c.Release.Attempt < 1 || c.Release.UID == "":
		return errkind.BadInput.Errorf("the command names no release")
	case is(VerbExpedite, VerbPassFreeze) && strings.TrimSpace(c.Reason) == "":
		return errkind.BadInput.Errorf("give a reason")
	case is(VerbApprove, VerbSkipUnreachable) != (c.Stage != ""), is(VerbPromote) != (len(c.Steps)+len(c.Analyses) > 0), is(VerbRollback) != (c.To > 0),
		is(VerbPassFreeze) != (c.Freeze != ""), is(VerbApproveSchedule) != (c.Schedule > 0), is(VerbExpedite, VerbPassFreeze) != (c.Reason != ""):
		return errkind.BadInput.Errorf("the command's fields are not those of the verb %s", c.Verb)
	}
	return nil
}

func (c Command) checkAgainst(snapshot *report.Snapshot, release *v1alpha1.Release) error {
	switch c.Reason = ""; {
	case release.UID != c.Release.UID || release.Spec.Attempt != c.Release.Attempt:
		return fmt.Errorf("release %d has meanwhile been retried or created again", c.Release.Number)
	case !slices.ContainsFunc(Offers(snapshot), func(offer Offer) bool { return reflect.DeepEqual(offer.Command, c) }):
		return ErrStale
	}
	return nil
}
