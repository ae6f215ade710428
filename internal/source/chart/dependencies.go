package chart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/internal/source/manifest"
)

const chartFile = "Chart.yaml"

// decode reads those of the YAML files that the chart has, each over the one before.
func (f files) decode(into any, names ...string) error {
	for _, name := range names {
		if err := manifest.CheckSize(name, f[name]); err != nil {
			return err
		} else if err := yaml.Unmarshal(f[name], into); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// metadata is that of the chart in a folder, which is empty or ends with a slash.
func (f files) metadata(folder string) (*helmchart.Metadata, error) {
	if f[folder+chartFile] == nil {
		return nil, errors.New("it has no " + chartFile)
	}
	metadata := &helmchart.Metadata{APIVersion: helmchart.APIVersionV1}
	if err := f.decode(metadata, folder+chartFile, folder+"requirements.yaml"); err != nil {
		return nil, err
	}
	if err := metadata.Validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", folder+chartFile, err)
	}
	return metadata, nil
}

// addDependencies adds those that charts/ lacks, as `helm dependency build` would. folder is empty for an archive.
func (r *reader) addDependencies(ctx context.Context, chart files, folder string, depth int) error {
	metadata, err := chart.metadata("")
	if err != nil {
		return err
	}
	missing := metadata.Dependencies
	for name := range chart {
		if isSubchart, _ := path.Match("charts/[^_.]*/"+chartFile, name); isSubchart {
			present, err := chart.metadata(strings.TrimSuffix(name, chartFile))
			if err != nil {
				return err
			}
			missing = slices.DeleteFunc(missing, func(wanted *helmchart.Dependency) bool { return wanted.Name == present.Name })
		}
	}
	added := map[Reference]bool{} // A chart may be used under several aliases.
	for _, wanted := range missing {
		reference, err := chart.locked(wanted)
		if err == nil && !added[reference] {
			added[reference], err = true, r.addDependency(ctx, chart, folder, reference, depth+1)
		}
		if err != nil {
			return fmt.Errorf("dependency %s: %w", wanted.Name, err)
		}
	}
	return nil
}

// locked has the version of Chart.lock, if the chart has that file.
func (f files) locked(wanted *helmchart.Dependency) (Reference, error) {
	var lock helmchart.Lock
	reference := Reference{wanted.Repository, wanted.Name, wanted.Version}
	if err := f.decode(&lock, "requirements.lock", "Chart.lock"); err != nil || len(lock.Dependencies) == 0 {
		return reference, err
	}
	isAlias := !strings.Contains(wanted.Repository, "://") // The lock has the URL that it stood for.
	for _, entry := range lock.Dependencies {
		if entry != nil && entry.Name == wanted.Name && (isAlias || entry.Repository == wanted.Repository) && (entry.Version == wanted.Version || satisfies(entry.Version, wanted.Version)) {
			return Reference{entry.Repository, entry.Name, entry.Version}, nil
		}
	}
	return reference, errors.New("its entry in Chart.lock is missing or out of date; run `helm dependency update`")
}

func satisfies(version, wanted string) bool {
	return chartutil.IsCompatibleRange(cmp.Or(wanted, ">=0.0.0-0"), version)
}

func (r *reader) addDependency(ctx context.Context, chart files, folder string, wanted Reference, depth int) (err error) {
	var archive []byte
	switch location, isLocal := strings.CutPrefix(wanted.Repository, "file://"); {
	case depth > maxDepth:
		return errTooDeep
	case isLocal && folder == "":
		return errors.New("it is not in charts/, and an archive may not refer to files outside it")
	case isLocal && path.IsAbs(location):
		folder = location
	case isLocal:
		folder = path.Join(folder, location)
	case wanted.Repository == "":
		return errors.New("it is not in charts/")
	case r.fetch == nil:
		return errors.New("it is not in charts/, and a Source downloads no dependency; run `helm dependency build`, and commit charts/, or publish the packaged chart and use a helm Source")
	default:
		if archive, err = r.fetch(ctx, wanted); err != nil {
			return err
		}
	}
	dependency, err := r.read(ctx, folder, archive, depth)
	if err != nil {
		return err
	}
	if found, err := dependency.metadata(""); err == nil && (found.Name != wanted.Name || !satisfies(found.Version, wanted.Version)) {
		return fmt.Errorf("its repository has %s %s, which is not %s", found.Name, found.Version, strings.TrimSpace(wanted.Name+" "+wanted.Version))
	}
	return chart.insert("charts/", dependency)
}
