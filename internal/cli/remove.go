package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/cli/report"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/control"
)

type removeFlags struct {
	waiting
	orphan, yes bool
}

func (p *program) removeCommand() *cobra.Command {
	var flags removeFlags
	cmd := &cobra.Command{
		Use:   "remove NAME",
		Short: "Delete a placement and its workloads, stage by stage",
		Long: `Remove lists what will go, asks, and then deletes it from the clusters in the
order of the stages. Namespaces, CRDs, volumes and their claims are left and
reported, unless they are annotated slipway.dev/prune: "true".`,
		Example: "  slipway remove shop\n  slipway remove shop --orphan --yes",
		Args:    placementArgument,
		RunE:    p.connected(func(ctx context.Context, s *session, args []string) error { return s.remove(ctx, args[0], &flags) }),
	}
	cmd.Flags().BoolVar(&flags.orphan, "orphan", false, "delete only the placement, and leave its workloads running")
	cmd.Flags().BoolVarP(&flags.yes, "yes", "y", false, "do not ask")
	flags.addTo(cmd)
	return cmd
}

func (s *session) remove(ctx context.Context, name string, flags *removeFlags) error {
	snapshot, err := s.existing(ctx, name)
	if err != nil {
		return err
	}
	placement := snapshot.Placement
	// The hub does the deleting, but only for someone who could.
	if err := s.hub.Delete(ctx, placement.DeepCopy(), client.DryRunAll); err != nil {
		return fmt.Errorf("deleting Placement %s: %w", name, err)
	}
	out, policy := flags.format.commentary(s.program), v1alpha1.DeletionDelete
	if flags.orphan {
		policy = v1alpha1.DeletionOrphan
		view.Printf(out, "The placement %s and its history will be deleted. Its workloads keep running, and are no longer looked after.\n", name)
	} else {
		s.listRemoval(ctx, out, snapshot)
	}
	if !flags.yes {
		if err := s.confirm(ctx, out, "Remove "+name+"?"); err != nil {
			return err
		}
	}

	if latest := snapshot.Latest(); latest == nil {
		err = s.hub.Delete(ctx, placement, client.Preconditions{UID: &placement.UID, ResourceVersion: &placement.ResourceVersion})
	} else {
		_, err = s.command(ctx, name, latest.Spec.Number, func(_ *report.Snapshot, release *v1alpha1.Release) error {
			release.Spec.Remove = policy
			return nil
		})
	}
	if err != nil {
		return fmt.Errorf("removing %s: %w", name, err)
	}

	result := report.Removal{Name: name, Tenant: s.tenant, Orphan: flags.orphan, Clusters: []report.Cluster{}}
	var ended error
	if flags.wait {
		result.Clusters, ended = s.followRemoval(ctx, placement, flags)
		result.Removed = ended == nil
	} else {
		view.Printf(out, "Removing %s\n", name)
	}
	return errors.Join(ended, flags.format.print(s.Out, result, func() { view.Leftovers(s.Out, result.Clusters) }))
}

// listRemoval goes by the manifests, as only the clusters know what has been annotated since.
func (s *session) listRemoval(ctx context.Context, out io.Writer, snapshot *report.Snapshot) {
	digests, where := map[v1alpha1.Digest]bool{}, "its clusters"
	if snapshot.Fleet != nil {
		where = control.Names(slices.Sorted(maps.Keys(snapshot.Fleet.Works)))
		for _, work := range snapshot.Fleet.Works {
			digests[work.Spec.Content] = true
		}
	} else if latest := snapshot.Latest(); latest != nil {
		for _, release := range []*v1alpha1.Release{latest, snapshot.Release(latest.StableAfter())} {
			if release != nil {
				digests[release.Spec.Content.Digest] = true
			}
		}
	}
	deleted, kept := map[string]bool{}, map[string]bool{}
	for _, digest := range slices.Sorted(maps.Keys(digests)) {
		fetched, err := content.Fetch(ctx, s.hub, s.tenant, digest)
		if err != nil {
			view.Printf(out, "Some of what will be deleted cannot be listed: %s\n", view.Plain(err.Error()))
		}
		for _, manifest := range fetched.Objects {
			reference := v1alpha1.ReferenceTo(manifest)
			if object.Protection(reference.GroupKind(), object.PruneOf(manifest)) == "" {
				deleted[reference.Describe()] = true
			} else {
				kept[reference.Describe()] = true
			}
		}
	}
	list := func(title string, objects map[string]bool) {
		if len(objects) > 0 {
			view.Printf(out, "%s\n", title)
		}
		for _, description := range slices.Sorted(maps.Keys(objects)) {
			view.Printf(out, "  %s\n", view.Plain(description))
		}
	}
	list("These will be deleted from "+where+":", deleted)
	list("These will be left:", kept)
	view.Printf(out, "The placement %s and its history will be deleted.\n", snapshot.Key.Name)
}

func (p *program) confirm(ctx context.Context, out io.Writer, question string) error {
	view.Printf(out, "%s [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(p.In).ReadString('\n') // Without a line there is no answer, whatever the cause.
		answers <- answer
	}()
	select {
	case answer := <-answers:
		if answer == "" {
			view.Printf(out, "\n")
			return exitf(ExitBadInput, "there is nobody to ask; pass --yes")
		}
		if slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
			return nil
		}
	case <-ctx.Done():
		view.Printf(out, "\n")
	}
	return errors.New("nothing was removed")
}

// followRemoval returns the clusters that reported leftovers.
func (s *session) followRemoval(ctx context.Context, placement *v1alpha1.Placement, flags *removeFlags) ([]report.Cluster, error) {
	var mu sync.Mutex
	reported := map[string]report.Cluster{}
	sawWork := func(work *v1alpha1.Work) {
		if work.Spec.Mode == v1alpha1.ModeRemove && work.CurrentVerdict() == v1alpha1.VerdictHealthy && work.Status.LeftoverCount > 0 {
			name, _ := v1alpha1.ClusterOfNamespace(work.Namespace)
			mu.Lock()
			defer mu.Unlock()
			reported[name] = report.Cluster{Name: name, State: report.Removed, Leftovers: work.Status.Leftovers, LeftoverCount: work.Status.LeftoverCount}
		}
	}
	_, err := s.follow(ctx, placement.Name, &flags.waiting, sawWork, func(snapshot *report.Snapshot) outcome {
		switch current := snapshot.Placement; {
		case current == nil && snapshot.Fleet != nil && len(snapshot.Fleet.Works) > 0:
			return outcome{} // Their last word is still to come.
		case current == nil || current.UID != placement.UID:
			return done("Removed " + placement.Name)
		case current.DeletionTimestamp == nil:
			return outcome{}
		case flags.orphan:
			return goingOn()
		}
		if summary := report.Summarise(snapshot.Placement); summary.Reason == v1alpha1.ReasonClusterFailed {
			return failure(summary.Message)
		}
		return orBlocked(snapshot, goingOn())
	})

	mu.Lock()
	defer mu.Unlock()
	clusters := []report.Cluster{}
	for _, name := range slices.Sorted(maps.Keys(reported)) {
		clusters = append(clusters, reported[name])
	}
	return clusters, err
}
