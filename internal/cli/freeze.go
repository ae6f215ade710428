package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement"
)

type freezeFlags struct {
	from, until, selector string
	spec                  v1alpha1.FreezeSpec
}

func (p *program) freezeCommand() *cobra.Command {
	var flags freezeFlags
	parse := func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("expected the name of a Freeze; `slipway freezes` lists them")
		}
		return cmp.Or(freezeArgument(cmd, args), refuseEmpty(cmd, "from", "selector"), flags.parse(time.Now().Truncate(time.Second)))
	}
	cmd := p.onHub("freeze FREEZE --until TIME --reason TEXT", parse, func(ctx context.Context, c *placement.Client, name string) error {
		frozen, err := c.Freeze(ctx, name, flags.spec, time.Now())
		if err != nil {
			return err
		}
		if frozen.Replaced != nil {
			p.sayf("Replaced Freeze %s, which was %s", name, view.Freeze(*frozen.Replaced))
		}
		p.sayf("Tenant %s %s frozen %s", c.Tenant, map[bool]string{true: "is", false: "will be"}[frozen.Active], view.Freeze(frozen.Freeze))
		if flags.selector != "" && len(frozen.Clusters) > 0 {
			p.sayf("It selects %s", phrase.Names(frozen.Clusters))
		} else if flags.selector != "" && frozen.Clusters != nil {
			view.Warn(p.commentary(), "No cluster of the tenant has these labels now; `slipway clusters` shows their labels")
		}
		return p.print(frozen.Freeze, nil)
	})
	cmd.Flags().StringVar(&flags.until, "until", "", "`TIME` at which the Freeze ends, such as 2h, 3d, 18:00, \"Mon 08:00\" or 2027-01-04T08:00:00Z")
	cmd.Flags().StringVar(&flags.from, "from", "", "`TIME` at which the Freeze begins (default: now)")
	cmd.Flags().StringVar(&flags.spec.Reason, "reason", "", "`TEXT` that says why releases must wait")
	cmd.Flags().StringVarP(&flags.selector, "selector", "l", "", "freeze only the clusters whose labels match this `SELECTOR`, such as env=prod")
	return p.withOutput(cmd)
}

func freezeArgument(_ *cobra.Command, args []string) error {
	return cmp.Or(oneArgument("FREEZE", args), checkFreezeName(cmp.Or(args...)))
}

// checkFreezeName allows dots, as the API server does.
func checkFreezeName(name string) error {
	if len(name) <= validation.DNS1123LabelMaxLength && len(validation.IsDNS1123Subdomain(name)) == 0 {
		return nil
	}
	return checkName("Freeze", name, validation.DNS1123LabelMaxLength)
}

func (f *freezeFlags) parse(now time.Time) (err error) {
	if f.until == "" {
		return errors.New("say with --until when the Freeze ends")
	}
	if err := checkReason("--reason", f.spec.Reason); err != nil {
		return err
	}
	from := now
	if f.from != "" {
		if from, err = parseTime(f.from, now, now); err != nil {
			return fmt.Errorf("cannot read --from %q: %w", f.from, err)
		}
		f.spec.From = &metav1.Time{Time: from}
	}
	switch f.spec.Until.Time, err = parseTime(f.until, now, from); {
	case err != nil:
		return fmt.Errorf("cannot read --until %q: %w", f.until, err)
	case !f.spec.Until.After(now):
		return fmt.Errorf("--until is %s, which has passed", view.Time(f.spec.Until.Time))
	case !f.spec.Until.After(from):
		return fmt.Errorf("--until is %s, which is not after --from, %s", view.Time(f.spec.Until.Time), view.Time(from))
	case f.selector != "":
		f.spec.ClusterSelector, err = placement.ParseSelector(f.selector)
	}
	return err
}

func (p *program) unfreezeCommand() *cobra.Command {
	return p.withOutput(p.onHub("unfreeze FREEZE", freezeArgument, func(ctx context.Context, c *placement.Client, name string) error {
		freeze, err := c.Unfreeze(ctx, name)
		if err != nil {
			return err
		}
		p.sayf("Deleted Freeze %s", name)
		return p.print(freeze, nil)
	}))
}

func (p *program) freezesCommand() *cobra.Command {
	return p.withOutput(p.onHub("freezes", cobra.NoArgs, func(ctx context.Context, c *placement.Client, _ string) error {
		freezes, err := c.Freezes(ctx, time.Now())
		if err != nil {
			return err
		}
		return p.print(freezes, func() {
			if len(freezes) == 0 {
				view.Linef(p.ErrOut, "Tenant %s has no Freeze now or to come", p.tenant)
			} else {
				view.Freezes(p.Out, freezes)
			}
		})
	}))
}
