// Package versions chooses among the tags or versions that a server lists.
package versions

import (
	"cmp"
	"strings"

	"github.com/Masterminds/semver/v3"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
)

// Newest returns the highest of the names that is a version in a range, or "". An empty range has every version.
// As in Helm and Flux, a pre-release is chosen only if the range names one. The order of the names does not matter.
func Newest(names []string, within string) (chosen string, _ error) {
	wanted, err := semver.NewConstraint(cmp.Or(within, "*"))
	if err != nil {
		return "", builder.Failf(v1alpha1.ReasonRevisionNotFound, "%q is neither a version nor a range of versions", within)
	}
	var newest *semver.Version
	for _, name := range names {
		if version, err := semver.NewVersion(name); err == nil && wanted.Check(version) && (newest == nil || cmp.Or(version.Compare(newest), strings.Compare(name, chosen)) > 0) {
			chosen, newest = name, version
		}
	}
	return chosen, nil
}

// NewestTag is Newest for the tags of a repository. It fails if none is in the range. A tag must have all three
// numbers, so that a date, a build number or a moving tag such as v1 is not taken for a version.
func NewestTag(tags []string, within string) (string, error) {
	var full []string
	for _, tag := range tags {
		if strings.Count(tag[:strings.IndexAny(tag+"-", "-+")], ".") == 2 {
			full = append(full, tag)
		}
	}
	chosen, err := Newest(full, within)
	if err == nil && chosen == "" {
		return "", builder.Failf(v1alpha1.ReasonRevisionNotFound, "no tag is a version that matches %s", cmp.Or(within, "*"))
	}
	return chosen, err
}
