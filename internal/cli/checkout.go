package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/local"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/source"
	"github.com/slipway/slipway/internal/source/chart"
)

// checkouts has the folders of --checkout, by the names of their Sources. The one without a name is under "".
type checkouts map[v1alpha1.SourceName]string

func (c checkouts) flag() *checkedFlag {
	return &checkedFlag{typeName: "DIR", set: func(text string) error {
		name, folder := cutVariant(text)
		if folder == "" || c[v1alpha1.SourceName(name)] != "" {
			return errors.New("give one folder, or one for each Source as SOURCE=DIR")
		}
		c[v1alpha1.SourceName(name)] = folder
		return nil
	}}
}

// namesInputs is false if the content is to be built from a checkout instead.
func (f *inputFlags) namesInputs(cmd *cobra.Command) bool {
	return len(f.paths)+len(f.kustomizations) > 0 || cmd.Flag("chart").Changed
}

// loadCheckout is load for a Placement with spec.source. It also returns warnings for the plan.
func (f *inputFlags) loadCheckout(cmd *cobra.Command, p *program, name string, folders checkouts) (c *placement.Client, warnings []string, err error) {
	ctx := cmd.Context()
	f.submission.Name, f.submission.Assumed, f.submission.FromSource = name, f.assumed, true
	if _, err = interruptibly(ctx, func() (none struct{}, _ error) {
		return none, errkind.BadInput.Wrap(cmp.Or(f.checkWithCheckout(cmd), f.readPlacement(p)))
	}); err != nil {
		return nil, nil, err
	}
	if c, err = p.connect(ctx); err != nil {
		return nil, nil, err
	}
	inputs, err := c.SourceInputs(ctx, name, f.submission.File)
	if err != nil {
		return nil, nil, err
	} else if inputs.Spec == nil {
		return nil, nil, errkind.BadInput.Errorf("name the manifests with -f PATH, -k DIR or --chart REF; only a Placement with spec.source is planned from a checkout")
	}
	f.submission.Adopt = inputs.Spec.Adopt
	build := checkoutBuild{SourceInputs: inputs, folders: folders, charts: &f.charts}
	variants, err := interruptibly(ctx, func() ([]source.Variant, error) {
		variants, notes, err := build.run(ctx, name)
		for _, note := range slices.Concat(f.charts.Notes, notes) {
			view.Linef(p.ErrOut, "Note: %s", note)
		}
		return variants, errkind.BadInput.Wrap(err)
	})
	if err == nil && build.isMasked {
		err = c.FillMasked(ctx, name, variants)
	}
	if err != nil {
		return nil, nil, err
	}
	return c, build.warnings, f.submission.SetContent(variants)
}

// checkWithCheckout refuses the flags whose place spec.source takes.
func (f *inputFlags) checkWithCheckout(cmd *cobra.Command) (err error) {
	refuse := func(flag *pflag.Flag) {
		if flag.Changed && err == nil && !slices.Contains([]string{"kube-version", "api-versions", "username", "password"}, flag.Name) {
			err = fmt.Errorf("--%s has no meaning without -f, -k or --chart; a plan from a checkout follows the Placement's spec.source", flag.Name)
		}
	}
	f.set.VisitAll(refuse)
	for _, name := range []string{"namespace", "revision", "adopt"} {
		refuse(cmd.Flag(name))
	}
	return cmp.Or(err, refuseEmpty(cmd, "kube-version", "placement"), f.checkKubeVersion())
}

// checkoutBuild builds a spec.source on this machine, as the hub would.
type checkoutBuild struct {
	placement.SourceInputs
	folders checkouts
	charts  *local.Charts

	warnings []string
	isMasked bool
}

func (b *checkoutBuild) run(ctx context.Context, name string) ([]source.Variant, []string, error) {
	names := slices.DeleteFunc([]v1alpha1.SourceName{b.Spec.Name, b.Spec.ValuesSource()}, func(name v1alpha1.SourceName) bool { return name == "" })
	if err := b.assignFolders(names); err != nil {
		return nil, nil, err
	}
	var repositories [2]source.Repository
	for i, name := range names {
		var err error
		if repositories[i], err = b.open(ctx, name); err != nil {
			return nil, nil, fmt.Errorf("reading the Source %s: %w", name, err)
		}
	}
	variants, notes, err := source.BuildPlacement(ctx, name, b.Spec, repositories[0], repositories[1])
	for i, name := range names {
		b.warnOfKeys(name, repositories[i])
	}
	return variants, notes, err
}

// assignFolders gives the checkout without a name to the one Source that needs it.
func (b *checkoutBuild) assignFolders(names []v1alpha1.SourceName) (err error) {
	for name := range b.folders {
		if name != "" && (!slices.Contains(names, name) || b.Sources[name].Helm != nil) {
			return fmt.Errorf("--checkout names %s, and the Placement reads no files of such a Source", name)
		}
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name v1alpha1.SourceName) bool { return b.folders[name] != "" || b.Sources[name].Helm != nil })
	switch {
	case len(names) > 1:
		return fmt.Errorf("the Placement reads the Sources %s and %s; name the checkout of one with --checkout SOURCE=DIR", names[0], names[1])
	case len(names) == 0 && b.folders[""] != "":
		b.warnings = append(b.warnings, "The Placement reads no files of "+b.folders[""])
	case len(names) == 1 && b.folders[""] != "":
		b.folders[names[0]] = b.folders[""]
	case len(names) == 1:
		b.folders[names[0]], err = local.WorkingTree()
	}
	return err
}

func (b *checkoutBuild) open(ctx context.Context, name v1alpha1.SourceName) (repository source.Repository, err error) {
	spec, exists := b.Sources[name]
	if !exists {
		b.warnings = append(b.warnings, fmt.Sprintf("The hub has no Source %s, so it would release nothing yet. This plan takes %s for it", name, b.folders[name]))
	}
	repository.Decrypter = local.Decrypter()
	repository.Decrypter.MaskWithoutKey = true
	if spec.Helm == nil {
		repository.Files, err = local.Checkout(b.folders[name], spec.Ignore)
		return repository, err
	}
	b.charts.PlainHTTP = spec.Insecure
	repository.Archive, err = b.charts.Download(ctx, chart.Reference{Repository: spec.Helm.URL, Name: spec.Helm.Chart, Version: spec.Helm.Version})
	return repository, err
}

// warnOfKeys says what this machine, or the hub, could not decrypt.
func (b *checkoutBuild) warnOfKeys(name v1alpha1.SourceName, repository source.Repository) {
	if masked := repository.Decrypter.Masked; len(masked) > 0 {
		b.isMasked = true
		b.warnings = append(b.warnings, fmt.Sprintf("No age key here decrypts %s, so this plan cannot show whether an encrypted value changes. It assumes those of the latest "+
			"release. A Secret whose generated name depends on one shows as replaced. To compare them, set SOPS_AGE_KEY or SOPS_AGE_KEY_FILE", phrase.Names(masked)))
	}
	if spec, exists := b.Sources[name]; exists && spec.Decryption == nil && len(repository.Decrypter.Encrypted) > 0 {
		b.warnings = append(b.warnings, fmt.Sprintf("The Source %s has no spec.decryption, so the hub could not decrypt %s, and would release nothing", name, phrase.Names(repository.Decrypter.Encrypted)))
	}
}
