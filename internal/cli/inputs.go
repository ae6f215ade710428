package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/local"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/source"
	"github.com/slipway/slipway/internal/source/chart"
)

const (
	maxRevisionLength = 256
	maxRequires       = 32
)

// inputFlags are the flags that say what to release.
type inputFlags struct {
	chartFlags
	submission            placement.Submission
	paths, kustomizations []string
	requires              []string
	namespace, placement  string
}

func (f *inputFlags) addTo(cmd *cobra.Command) *cobra.Command {
	flags := cmd.Flags()
	flags.StringArrayVarP(&f.paths, "filename", "f", nil, "`PATH` of manifests: a file, a folder (read recursively), - for standard input, or VARIANT=PATH; may be repeated")
	flags.StringArrayVarP(&f.kustomizations, "kustomize", "k", nil, "`DIR` with a kustomization, or VARIANT=DIR; once for each variant")
	f.chartFlags.addTo(flags)
	flags.StringVarP(&f.namespace, "namespace", "n", "", "`NAMESPACE` for objects that name none; created where missing (default: the placement's current one, or default)")
	flags.StringVar(&f.placement, "placement", "", "`FILE` with the Placement; without it the Placement keeps its spec, or gets the defaults")
	flags.StringVar(&f.submission.Revision, "revision", "", "`TEXT` to recognise this release by, such as a commit; at most 256 characters")
	flags.StringArrayVar(&f.requires, "requires", nil, "start on a cluster only once release N or later of another placement is healthy there, as `PLACEMENT:N`; may be repeated")
	flags.BoolVar(&f.submission.Adopt, "adopt", false, "take over existing objects that differ from the manifests and belong to no placement")
	return cmd
}

// load completes the submission from what the flags name, and connects to the hub. It reports bad input first, also without a hub.
func (f *inputFlags) load(cmd *cobra.Command, p *program, name string) (*placement.Client, error) {
	ctx, keepsNamespace := cmd.Context(), !cmd.Flag("namespace").Changed
	if f.submission.Name, f.submission.Assumed, f.chart.Options.ReleaseName = name, f.assumed, name; keepsNamespace {
		f.namespace = metav1.NamespaceDefault
	}
	if err := f.check(cmd); err != nil {
		return nil, errkind.BadInput.Wrap(err)
	}
	connect := sync.OnceValues(func() (*placement.Client, error) { return p.connect(ctx) })
	var hubErr error
	if keepsNamespace {
		var c *placement.Client
		if c, hubErr = connect(); hubErr == nil {
			var kept string
			kept, hubErr = c.Namespace(ctx, name)
			f.namespace = cmp.Or(kept, f.namespace)
		}
	}
	// Only --set VARIANT=KEY=VALUE may need to know the Placement's variants.
	var variantsErr error
	declared := sync.OnceValues(func() (variants []v1alpha1.Variant, _ error) {
		if f.submission.File != nil {
			return f.submission.File.Variants(), nil
		}
		var c *placement.Client
		if c, variantsErr = connect(); variantsErr == nil {
			variants, variantsErr = c.Variants(ctx, name)
		}
		return variants, variantsErr
	})
	if _, err := interruptibly(ctx, func() (none struct{}, _ error) {
		err := f.read(ctx, p, declared)
		return none, cmp.Or(variantsErr, errkind.BadInput.Wrap(err))
	}); err != nil {
		return nil, err
	}
	c, err := connect()
	if err = cmp.Or(err, hubErr); err != nil {
		return nil, cmp.Or(f.submission.CheckChart(ctx), err)
	}
	return c, nil
}

func (f *inputFlags) read(ctx context.Context, p *program, declared func() ([]v1alpha1.Variant, error)) (err error) {
	request := source.Request{Namespace: f.namespace, Except: local.Path(f.placement)}
	if request.Paths, err = f.pathsByVariant(); err != nil {
		return err
	}
	if err := f.readPlacement(p); err != nil {
		return err
	}
	if f.chart.Path != "" {
		if request.Chart, err = &f.chart, f.assign(request.Paths, declared); err == nil {
			err = f.charts.Find(ctx, &f.chart)
		}
		if err != nil {
			return err
		}
	}
	variants, notes, err := local.Build(ctx, request, p.In)
	for _, note := range slices.Concat(f.charts.Notes, notes) {
		view.Linef(p.ErrOut, "Note: %s", note)
	}
	if err != nil {
		return err
	}
	return f.submission.SetContent(variants)
}

func (f *inputFlags) readPlacement(p *program) error {
	if f.placement == "" {
		return nil
	}
	documents, err := local.Read(f.placement, p.In)
	if err == nil {
		f.submission.File, err = placement.ParseFile(local.Path(f.placement), documents, client.ObjectKey{Namespace: p.tenant, Name: f.submission.Name})
	}
	return err
}

func (f *inputFlags) check(cmd *cobra.Command) error {
	if err := cmp.Or(refuseEmpty(cmd, "chart", "repo", "version", "kube-version", "placement"), f.chartFlags.check(), f.parseRequires()); err != nil {
		return err
	}
	switch {
	case len(f.paths)+len(f.kustomizations) == 0 && f.chart.Path == "":
		return errors.New("name the manifests with -f PATH, -k DIR or --chart REF")
	case utf8.RuneCountInString(f.submission.Revision) > maxRevisionLength:
		return fmt.Errorf("--revision is longer than %d characters", maxRevisionLength)
	}
	return checkName("namespace", f.namespace, validation.DNS1123LabelMaxLength)
}

// parseRequires sorts them, so that their order makes no new release.
func (f *inputFlags) parseRequires() error {
	if len(f.requires) > maxRequires {
		return fmt.Errorf("--requires can be given at most %d times", maxRequires)
	}
	lowest := map[string]int64{}
	for _, text := range f.requires {
		name, digits, _ := strings.Cut(text, ":")
		number, err := strconv.ParseInt(digits, 10, 64)
		switch {
		case err != nil || number < 1:
			return fmt.Errorf("--requires %q must be a placement and the number of one of its releases, such as database:12", text)
		case name == f.submission.Name:
			return fmt.Errorf("%s cannot require itself", name)
		}
		if err := checkName("placement", name, v1alpha1.MaxPlacementNameLength); err != nil {
			return fmt.Errorf("--requires: %w", err)
		}
		lowest[name] = max(lowest[name], number)
	}
	for _, name := range slices.Sorted(maps.Keys(lowest)) {
		f.submission.Requires = append(f.submission.Requires, v1alpha1.Requirement{Dependency: v1alpha1.Dependency{Placement: name}, MinRelease: lowest[name]})
	}
	return nil
}

// pathsByVariant has those for every cluster under "".
func (f *inputFlags) pathsByVariant() (map[v1alpha1.VariantName]source.Paths, error) {
	byVariant := map[v1alpha1.VariantName]source.Paths{}
	var readers []string
	for _, given := range []struct {
		flag   string
		values []string
	}{{"-f", f.paths}, {"-k", f.kustomizations}, {"--values", f.values}} {
		for _, value := range given.values {
			variant, path := cutVariant(value)
			paths := byVariant[variant]
			switch {
			case path == "":
				return nil, fmt.Errorf("%s is empty", strings.TrimSpace(given.flag+" "+value))
			case given.flag == "-f":
				paths.Files = append(paths.Files, local.Path(path))
			case given.flag == "--values":
				paths.Values = append(paths.Values, local.Path(path))
			case paths.Kustomization != "":
				return nil, fmt.Errorf("-k names both %s and %s for the same clusters; give one as VARIANT=DIR, or list both in one kustomization", paths.Kustomization, path)
			default:
				paths.Kustomization = path
			}
			if byVariant[variant] = paths; path == "-" {
				readers = append(readers, given.flag)
			}
		}
	}
	if slices.ContainsFunc(*f.assignments[chart.SetFile], func(assignment string) bool { return strings.HasSuffix(assignment, "=-") }) {
		readers = append(readers, "--set-file")
	}
	if f.placement == "-" {
		readers = append(readers, "--placement")
	}
	if len(readers) > 1 {
		return nil, fmt.Errorf("%s and %s cannot both read standard input", readers[0], readers[1])
	}
	return byVariant, nil
}

// cutVariant reads VARIANT=PATH or PATH. A file whose own name looks like the
// former is written with ./ before it.
func cutVariant(value string) (v1alpha1.VariantName, string) {
	if variant, path, found := strings.Cut(value, "="); found && len(validation.IsDNS1123Label(variant)) == 0 {
		return v1alpha1.VariantName(variant), path
	}
	return "", value
}
