package cli

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/report"
)

func (p *program) removeCommand() *cobra.Command {
	var orphan, yes bool
	cmd := p.onHub("remove NAME", placementArgument, func(ctx context.Context, c *placement.Client, name string) error {
		confirm := func(preview placement.RemovalPreview) error {
			if p.showRemoval(name, orphan, preview); yes {
				return nil
			}
			return p.confirm(ctx, "Remove "+name+"?", "--yes", "nothing was removed")
		}
		var follower *placement.Follower
		if p.wait {
			follower = p.follower()
		}
		result, err := c.Remove(ctx, placement.Removal{Name: name, Orphan: orphan, Confirm: confirm}, follower)
		if result == nil {
			return err
		}
		if !p.wait {
			p.sayf("Removing %s", name)
		}
		result.Error = report.FailureOf(err)
		return errors.Join(err, p.print(result, func() { view.Remarks(p.Out, result.Clusters) }))
	})
	cmd.Flags().BoolVar(&orphan, "orphan", false, "delete only the placement and its history, and leave its workloads running")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	return p.withWait(cmd)
}

func (p *program) showRemoval(name string, orphan bool, preview placement.RemovalPreview) {
	if orphan {
		p.sayf("The placement %s and its history will be deleted. Its workloads keep running, and are no longer managed.", name)
		return
	}
	for _, err := range preview.Unreadable {
		p.sayf("Some of what will be deleted cannot be listed: %v", err)
	}
	list := func(title string, objects sets.Set[v1alpha1.ObjectReference]) {
		if len(objects) > 0 {
			p.sayf("%s", title)
		}
		for _, object := range slices.SortedFunc(maps.Keys(objects), func(a, b v1alpha1.ObjectReference) int { return cmp.Compare(a.Describe(), b.Describe()) }) {
			p.sayf("  %s", object.Describe())
		}
	}
	list("These will be deleted from "+cmp.Or(phrase.Names(preview.Clusters), "its clusters")+":", preview.Deleted)
	list("These will be left:", preview.Kept)
	p.sayf("The placement %s and its history will be deleted.", name)
	if len(preview.Dependents) > 0 {
		p.sayf("These placements depend on it: %s. It stays on each cluster until they are removed from there, or depend on it no longer.", strings.Join(preview.Dependents, ", "))
	}
}
