package registry

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch/versions"
	"github.com/slipway/slipway/internal/source/chart"
)

// ResolveChart returns exactly that version of the repository's chart, or else the newest in that range, and its digest.
func (r *Repository) ResolveChart(wanted string) (version, digest string, err error) {
	version = wanted
	if _, err := semver.StrictNewVersion(strings.TrimPrefix(wanted, "v")); err != nil {
		tags, err := r.Tags()
		if err != nil {
			return "", "", err
		}
		for i, tag := range tags {
			tags[i] = strings.ReplaceAll(tag, "_", "+")
		}
		if !slices.Contains(tags, wanted) {
			if version, err = versions.NewestTag(tags, wanted); err != nil {
				return "", "", fmt.Errorf("%s: %w", r.name, err)
			}
			if bare := strings.TrimPrefix(version, "v"); slices.Contains(tags, bare) {
				version = bare // Where one repository has a chart and its image, the image is the one with the v.
			}
		}
	}
	digest, err = r.Resolve(strings.ReplaceAll(version, "+", "_")) // A tag cannot have a plus sign.
	return version, digest, err
}

// Chart downloads the archive of the chart whose manifest has a digest.
func (r *Repository) Chart(digest string) ([]byte, error) {
	manifest, err := r.chartManifest(digest)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(manifest.Layers, func(layer v1.Descriptor) bool {
		return layer.MediaType == "application/vnd.cncf.helm.chart.content.v1.tar+gzip" || layer.MediaType == "application/tar+gzip" // Helm before 3.7 wrote the second.
	})
	if i < 0 {
		return nil, builder.Failf(v1alpha1.ReasonBuildFailed, "%s@%s is not a Helm chart", r.name, digest)
	}
	return r.Layer(manifest.Layers[i], chart.MaxArchiveSize)
}

// chartManifest looks inside an index, which may have images and attestations beside the chart. Those have a platform.
func (r *Repository) chartManifest(digest string) (*v1.Manifest, error) {
	found, err := r.get(digest)
	if err != nil {
		return nil, err
	} else if !found.MediaType.IsIndex() {
		return r.parse(found)
	}
	var charts []v1.Descriptor
	if index, err := v1.ParseIndexManifest(bytes.NewReader(found.Manifest)); err == nil {
		charts = slices.DeleteFunc(index.Manifests, func(entry v1.Descriptor) bool {
			return entry.ArtifactType != "application/vnd.cncf.helm.config.v1+json" && (entry.ArtifactType != "" || entry.Platform != nil)
		})
	}
	if len(charts) != 1 {
		return nil, builder.Failf(v1alpha1.ReasonBuildFailed, "%s@%s is an index that does not have exactly one Helm chart", r.name, digest)
	}
	return r.Manifest(charts[0].Digest.String())
}

// Pull downloads the chart at a reference to this repository that has a digest or a tag.
func (r *Repository) Pull(reference Reference) (_ []byte, err error) {
	if reference.Digest == "" {
		if reference.Digest, err = r.Resolve(strings.ReplaceAll(reference.Tag, "+", "_")); err != nil {
			return nil, err
		}
	}
	return r.Chart(reference.Digest)
}
