package cli

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/local"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source"
	"github.com/slipway/slipway/internal/source/chart"
)

// chartFlags are the flags that have no meaning without --chart.
type chartFlags struct {
	set         *pflag.FlagSet
	chart       chart.Chart
	charts      local.Charts
	values      []string
	assignments map[chart.Flag]*[]string
	assumed     content.Capabilities
}

func (f *chartFlags) addTo(all *pflag.FlagSet) {
	all.Var(onlyOnce(&f.chart.Path, "REF"), "chart", "Helm chart: a folder, an archive or its URL, oci://HOST/PATH[:VERSION], REPO/NAME, or a name with --repo")
	flags := pflag.NewFlagSet("chart", pflag.ContinueOnError)
	flags.StringVar(&f.charts.Repository, "repo", "", "`URL` of the Helm repository that has the chart")
	flags.StringVar(&f.charts.Version, "version", "", "`VERSION` of the chart, or a range such as ^1.4 (default: the newest)")
	flags.StringVar(&f.charts.Username, "username", "", "`NAME` to log in to the chart's repository or registry with")
	flags.StringVar(&f.charts.Password, "password", "", "`PASSWORD` for --username")
	flags.BoolVar(&f.charts.PlainHTTP, "plain-http", false, "pull from oci:// registries without TLS")
	flags.StringArrayVar(&f.values, "values", nil, "`FILE` with values for the chart, - for standard input, or VARIANT=FILE; may be repeated")
	f.assignments = map[chart.Flag]*[]string{}
	for flag, usage := range map[chart.Flag]string{
		chart.Set:        "`KEY=VALUE` for the chart, as for helm, or VARIANT=KEY=VALUE; may be repeated",
		chart.SetString:  "`KEY=VALUE` like --set, whose value is always a string",
		chart.SetJSON:    "`KEY=JSON` like --set, whose value is JSON",
		chart.SetFile:    "`KEY=FILE` like --set, whose value is the text of a file",
		chart.SetLiteral: "`KEY=VALUE` like --set, whose value is one string, with any commas and backslashes",
	} {
		f.assignments[flag] = flags.StringArray(string(flag), nil, usage)
	}
	flags.BoolVar(&f.chart.Options.SkipCRDs, "skip-crds", false, "leave out the chart's crds/ folder")
	flags.BoolVar(&f.chart.Options.Wait, "wait-before-hooks", false, "start the chart's post-install and post-upgrade hooks only once its objects are healthy, as helm --wait does")
	flags.BoolVar(&f.chart.Options.Test, "run-tests", false, "run the chart's tests in each cluster, and fail the release if one fails")
	flags.StringVar(&f.assumed.KubeVersion, "kube-version", "", "Kubernetes `VERSION` for this command's preview of the chart; each cluster renders with its own (default: the first cluster's)")
	flags.StringSliceVar(&f.assumed.APIVersions, "api-versions", nil, "API `VERSIONS` to add to .Capabilities in this command's preview of the chart; each cluster renders with its own")
	f.set = flags
	all.AddFlagSet(flags)
}

func (f *chartFlags) check() (err error) {
	f.set.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && f.chart.Path == "" && err == nil {
			err = fmt.Errorf("--%s has no meaning without --chart", flag.Name)
		}
	})
	return cmp.Or(err, f.checkKubeVersion())
}

func (f *chartFlags) checkKubeVersion() error {
	if _, err := version.ParseGeneric(f.assumed.KubeVersion); f.assumed.KubeVersion != "" && err != nil {
		return fmt.Errorf("--kube-version: %w", err)
	}
	return nil
}

// forVariant matches what may be VARIANT=KEY=VALUE. To Helm it would set the value VARIANT to KEY=VALUE.
var forVariant = regexp.MustCompile(`(?s)^([a-z0-9][-a-z0-9]*)=([^=,{\["][^=,]*=.*)$`)

// assign gives each assignment to the variant that it names, if paths has that variant or declared returns it,
// and otherwise to all clusters.
func (f *chartFlags) assign(paths map[v1alpha1.VariantName]source.Paths, declared func() ([]v1alpha1.Variant, error)) error {
	for _, flag := range chart.Flags() {
		for _, assignment := range *f.assignments[flag] {
			var variant v1alpha1.VariantName
			if match := forVariant.FindStringSubmatch(assignment); match != nil {
				name := v1alpha1.VariantName(match[1])
				_, isVariant := paths[name]
				if !isVariant {
					variants, err := declared()
					if err != nil {
						return err
					}
					isVariant = slices.ContainsFunc(variants, func(v v1alpha1.Variant) bool { return v.Name == name })
				}
				if isVariant {
					variant, assignment = name, match[2]
				}
			}
			if key, readsInput := strings.CutSuffix(assignment, "=-"); readsInput && flag == chart.SetFile {
				assignment = key + "=" + local.Path("-")
			}
			own := paths[variant]
			if own.Assignments == nil {
				own.Assignments = chart.Assignments{}
			}
			own.Assignments[flag] = append(own.Assignments[flag], assignment)
			paths[variant] = own
		}
	}
	return nil
}
