package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement"
)

const maxReasonLength = 256

type approveFlags struct {
	placement.Approval
	release, schedule int64
	prune             bool
}

func (p *program) approveCommand() *cobra.Command {
	var flags approveFlags
	cmd := p.onHub("approve NAME (STAGE | --expedite REASON | --freeze FREEZE --reason TEXT | --prune | --schedule N)", flags.parse, func(ctx context.Context, c *placement.Client, name string) (err error) {
		what := fmt.Sprintf("Schedule %d of %s", flags.schedule, name)
		if flags.schedule != 0 {
			err = c.ApproveSchedule(ctx, name, flags.schedule)
		} else {
			what, err = p.approveRelease(ctx, c, name, &flags)
		}
		if err != nil {
			return err
		}
		p.sayf("Approved %s", what)
		return p.printPlacement(ctx, c, name, flags.release)
	})
	cmd.Flags().Var(serialNumber(&flags.schedule), "schedule", "let this Schedule empty the clusters that it has not chosen")
	cmd.Flags().BoolVar(&flags.prune, "prune", false, "let the release prune more than half of a cluster's objects")
	cmd.Flags().BoolVar(&flags.SkipUnreachable, "skip-unreachable", false, "also let STAGE go on without its unreachable clusters, however many they are")
	cmd.Flags().StringVar(&flags.Freeze, "freeze", "", "let the release start clusters during this `FREEZE`")
	cmd.Flags().StringVar(&flags.Reason, "reason", "", "with --freeze, `TEXT` that says why the release cannot wait")
	addExpediteFlag(cmd, &flags.Expedite)
	return p.withOutput(withRelease(cmd, &flags.release, askingRelease))
}

func (f *approveFlags) parse(cmd *cobra.Command, args []string) error {
	subjects := len(args) - 1
	for _, given := range []bool{cmd.Flag("expedite").Changed, cmd.Flag("freeze").Changed, f.schedule != 0, f.prune} {
		if given {
			subjects++
		}
	}
	switch {
	case f.SkipUnreachable && len(args) != 2:
		return errors.New("--skip-unreachable needs a NAME and a STAGE")
	case len(args) == 0 || subjects != 1:
		return errors.New("expected a NAME, and one of STAGE, --expedite, --freeze, --prune and --schedule")
	case cmd.Flag("freeze").Changed:
		return cmp.Or(placementArgument(cmd, args), checkFreezeName(f.Freeze), checkReason("with --freeze, --reason", f.Reason))
	case cmd.Flag("reason").Changed:
		return errors.New("--reason has no meaning without --freeze")
	case f.schedule != 0 && f.release != 0:
		return errors.New("--release has no meaning with --schedule")
	case len(args) > 1:
		f.Stage = args[1]
		return cmp.Or(placementArgument(cmd, args[:1]), checkName("stage", f.Stage, validation.DNS1123LabelMaxLength))
	}
	return cmp.Or(placementArgument(cmd, args), checkExpedite(cmd, f.Expedite))
}

// approveRelease returns a description of what it approved, and puts the release's number in flags.
func (p *program) approveRelease(ctx context.Context, c *placement.Client, name string, flags *approveFlags) (what string, err error) {
	err = c.Approve(ctx, placement.Target{Name: name, Release: flags.release}, flags.Approval, func(release *v1alpha1.Release) error {
		switch what = "stage " + flags.Stage + " of"; {
		case flags.Expedite != "":
			what = "expediting"
		case flags.Freeze != "":
			what = "passing Freeze " + flags.Freeze + " for"
		case flags.SkipUnreachable:
			what = "stage " + flags.Stage + ", without its unreachable clusters, for"
		case flags.prune:
			what = "the pruning of"
			if ready := release.Status.Ready(); ready.Reason == string(v1alpha1.ReasonWaitingForPruneApproval) {
				p.sayf("%s", ready.Message)
			}
		}
		what = fmt.Sprintf("%s release %d of %s", what, release.Spec.Number, name)
		if revision := release.Spec.Content.Revision; revision != "" {
			what += " (" + revision + ")"
		}
		p.summariseDiff(ctx, c, name, release.Spec.Number, flags.Stage)
		if flags.release != 0 {
			return nil
		}
		flags.release = release.Spec.Number
		return p.confirm(ctx, "Approve "+what+"?", "--release N", "nothing was approved")
	})
	return what, err
}

func addExpediteFlag(cmd *cobra.Command, reason *string) {
	cmd.Flags().StringVar(reason, "expedite", "", "skip soaks, approvals, windows and canary pauses, for this `REASON`; needs an approver's rights")
}

func checkExpedite(cmd *cobra.Command, reason string) error {
	if !cmd.Flag("expedite").Changed {
		return nil
	}
	return checkReason("--expedite", reason)
}

func checkReason(flag, reason string) error {
	if strings.TrimSpace(reason) == "" || utf8.RuneCountInString(reason) > maxReasonLength {
		return errkind.BadInput.Errorf("%s needs a reason of at most %d characters", flag, maxReasonLength)
	}
	return nil
}
