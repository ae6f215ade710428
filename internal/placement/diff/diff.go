// Package diff compares a stored release with what clusters run, or with another release. The command line calls it
// for a user who may read the content, and the hub for one who may not. Its JSON is a public contract.
package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/report"
)

// Diff is what a release changes.
type Diff struct {
	Name     string `json:"name"`
	Tenant   string `json:"tenant"`
	Release  int64  `json:"release"`
	Revision string `json:"revision,omitempty"`
	// Stage is empty if the clusters of all stages were compared.
	Stage string `json:"stage,omitempty"`
	// From are the releases that it was compared with, in order.
	From   []int64        `json:"from,omitempty"`
	Groups []change.Group `json:"groups"`
	// Incomplete is set if changes may be missing. Warnings then say why.
	Incomplete bool     `json:"incomplete"`
	Warnings   []string `json:"warnings,omitempty"`
}

// Compare makes the Diff that spec asks for.
func Compare(ctx context.Context, changes *change.Stored, snapshot *report.Snapshot, spec v1alpha1.DiffRequestSpec) (Diff, error) {
	c, err := newComparison(changes, snapshot, spec)
	if err == nil {
		err = c.addClusters(ctx)
	}
	if err != nil {
		return Diff{}, err
	}
	return c.result()
}

// comparison is one call of Compare.
type comparison struct {
	changes  *change.Stored
	snapshot *report.Snapshot
	spec     v1alpha1.DiffRequestSpec
	release  *v1alpha1.Release

	renderings map[*v1alpha1.Release]change.Rendering
	from       sets.Set[int64]
	// unrendered are the clusters that the release has no manifests for.
	unrendered []string
	warnings   []string
}

func newComparison(changes *change.Stored, snapshot *report.Snapshot, spec v1alpha1.DiffRequestSpec) (*comparison, error) {
	numbers := []int64{spec.Release}
	if spec.From != nil && *spec.From != 0 {
		numbers = append(numbers, *spec.From)
	}
	for _, number := range numbers {
		if snapshot.Release(number) == nil {
			return nil, errkind.BadInput.Errorf("the hub keeps no release %d of %s; `slipway history %[2]s` lists those it has", number, spec.Placement)
		}
	}
	changes.Releasing = spec.From == nil
	return &comparison{
		changes: changes, snapshot: snapshot, spec: spec, release: snapshot.Release(spec.Release),
		renderings: map[*v1alpha1.Release]change.Rendering{}, from: sets.New[int64](),
	}, nil
}

func (c *comparison) addClusters(ctx context.Context) error {
	fleet := c.snapshot.Fleet
	seesFleet := fleet != nil && fleet.Tenant != nil
	stages, err := stagesOf(c.snapshot, c.release, seesFleet)
	if err != nil {
		return err
	}
	chosen, err := stageIndex(stages, c.release, c.spec.Stage)
	if err != nil {
		return err
	}
	for _, cluster := range stages.Staged() {
		assumed := &c.changes.Previewer.Assumed
		assumed.KubeVersion = cmp.Or(assumed.KubeVersion, cluster.Status.Properties[v1alpha1.KubernetesVersion])
	}
	if !seesFleet || c.spec.From != nil && c.spec.Stage == "" {
		c.addRendered(ctx, stages.Stages[chosen].Name, chosen)
		return nil
	}
	for i, stage := range stages.Stages {
		if c.spec.Stage != "" && i != chosen {
			continue
		}
		previous := predecessor(c.snapshot, c.release, i)
		for _, cluster := range stage.Clusters {
			switch name := cluster.Name; {
			case c.spec.From != nil:
				c.addFrom(ctx, name, c.snapshot.Release(*c.spec.From))
			case fleet.ContentOf(name) == "":
				c.addFrom(ctx, name, nil)
			case c.spec.Stage == "" && fleet.Works[name].Spec.Release.Number > c.spec.Release: // In a queue, the release has left this cluster.
			case fleet.Works[name].Spec.Release.Number == c.spec.Release:
				c.addFrom(ctx, name, previous)
			default:
				c.from.Insert(fleet.Works[name].Spec.Release.Number)
				c.add(ctx, name, fleet.ContentOf(name))
			}
		}
	}
	return nil
}

// addRendered goes by the Releases alone, and compares every cluster that they were rendered for.
func (c *comparison) addRendered(ctx context.Context, stage string, index int) {
	from := running(c.snapshot, stage)
	switch {
	case c.spec.From != nil:
		from = c.snapshot.Release(*c.spec.From)
	case from == c.release:
		from = predecessor(c.snapshot, c.release, index)
	}
	clusters := change.ClustersOf(c.rendered(ctx, from), c.rendered(ctx, c.release))
	for _, name := range clusters {
		c.addFrom(ctx, name, from)
	}
	if c.spec.Stage != "" && len(clusters) > 1 {
		c.warnings = append(c.warnings, "You may not see the fleet, so this includes the clusters of other stages")
	}
}

// addFrom compares a cluster's manifests with those that it has in another release, which may be nil.
func (c *comparison) addFrom(ctx context.Context, cluster string, from *v1alpha1.Release) {
	if from != nil {
		c.from.Insert(from.Spec.Number)
	}
	c.add(ctx, cluster, c.rendered(ctx, from).Of(cluster))
}

func (c *comparison) add(ctx context.Context, cluster string, before v1alpha1.Digest) {
	if after := c.rendered(ctx, c.release).Of(cluster); after != "" {
		c.changes.AddCluster(ctx, cluster, before, after)
	} else {
		c.unrendered = append(c.unrendered, cluster)
	}
}

func (c *comparison) rendered(ctx context.Context, release *v1alpha1.Release) change.Rendering {
	if _, isKnown := c.renderings[release]; !isKnown {
		c.renderings[release] = c.changes.Rendered(ctx, release)
	}
	return c.renderings[release]
}

func (c *comparison) result() (Diff, error) {
	groups, err := c.changes.Groups()
	if err != nil {
		return Diff{}, err
	}
	gaps := c.changes.Gaps()
	if len(c.unrendered) > 0 {
		gaps = append(gaps, fmt.Sprintf("Release %d has not been rendered for %s", c.spec.Release, phrase.Names(c.unrendered)))
	}
	return Diff{
		Name: c.spec.Placement, Tenant: c.snapshot.Key.Namespace, Release: c.spec.Release, Revision: c.release.Spec.Content.Revision, Stage: c.spec.Stage,
		From: sets.List(c.from), Groups: groups, Incomplete: len(gaps) > 0, Warnings: slices.Concat(gaps, c.warnings, c.caveats()),
	}, nil
}

// caveats are what an approver should know, and no diff of manifests shows.
func (c *comparison) caveats() (caveats []string) {
	if chart := c.changes.Charts.Approximation; chart != nil && len(chart.Lookups) > 0 {
		caveats = append(caveats, "The chart was rendered without a cluster. It looks up objects, and found none, so a cluster may get something else")
	} else if chart != nil {
		caveats = append(caveats, "The chart was rendered without a cluster, and each cluster will render it again")
	}
	if c.release.Spec.Content.Adopt {
		caveats = append(caveats, "The release may take over existing objects that differ from its manifests (--adopt)")
	}
	if c.release.Spec.Recipe.Apply.ReportsOnly() {
		caveats = append(caveats, "The release has spec.apply.type: ReportDiff, so the clusters only report these changes")
	}
	return caveats
}
