package demo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/examples"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/sandbox"
	"github.com/slipway/slipway/internal/sandbox/folder"
)

// shop is the name of the Placement, and of its namespace on the members.
const shop = "shop"

// The example's files, by their paths in a checkout.
const (
	examplesFolder = "examples/"
	firstVersion   = examplesFolder + "shop/v1"
	secondVersion  = examplesFolder + "shop/v2"
	placementFile  = examplesFolder + "shop/placement.yaml"
	policyFile     = examplesFolder + "shop/production-policy.yaml"
)

// story is one telling of the demo.
type story struct {
	genericiooptions.IOStreams
	kubeconfig string
	// files is a copy of examples/, since there may be no checkout.
	files   string
	hub     client.Client
	members []member
}

func tell(ctx context.Context, at folder.Folder, running sandbox.Running, streams genericiooptions.IOStreams) (err error) {
	s := &story{IOStreams: streams, kubeconfig: running.Kubeconfig, files: filepath.Join(string(at), "demo.examples")}
	if err := os.CopyFS(s.files, examples.Files); err != nil {
		return fmt.Errorf("writing the example's files: %w", err)
	}
	if s.hub, s.members, err = connect(running); err != nil {
		return err
	}
	for i, chapter := range []struct {
		title string
		tell  func(context.Context) error
	}{
		{"The fleet is one staging cluster and two in production", s.showFleet},
		{"Version 1.0 goes to staging, soaks, and then goes to production", s.releaseFirst},
		{"Version 2.0 adds a container without a memory limit, which only production forbids", s.releaseSecond},
		{"Every cluster, staging included, is back on version 1.0", s.showEnd},
	} {
		s.heading(fmt.Sprintf("%d. %s", i+1, chapter.title))
		if err := chapter.tell(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *story) showFleet(ctx context.Context) error { return s.slipway(ctx, cli.ExitDone, "clusters") }

func (s *story) releaseFirst(ctx context.Context) error {
	if err := s.slipway(ctx, cli.ExitDone, "release", shop, "-f", firstVersion, "-n", shop, "--placement", placementFile, "--revision", "1.0"); err != nil {
		return err
	}
	return s.showMembersOn(ctx, firstVersion)
}

func (s *story) releaseSecond(ctx context.Context) error {
	production := slices.DeleteFunc(slices.Clone(s.members), func(m member) bool { return m.Labels["env"] != "prod" })
	for _, m := range production {
		if err := m.enforce(ctx, s.path(policyFile), s.path(secondVersion)); err != nil {
			return fmt.Errorf("giving %s its policy: %w", m.Name, err)
		}
		view.Printf(s.Out, "%s enforces %s\n", m.Name, policyFile)
	}
	view.Printf(s.Out, "\n")
	if err := s.slipway(ctx, cli.ExitFailed, "release", shop, "-f", secondVersion, "-n", shop, "--revision", "2.0"); err != nil {
		return err
	}

	// The exit status would be the same for any other failure.
	var release v1alpha1.Release
	if err := s.hub.Get(ctx, client.ObjectKey{Namespace: v1alpha1.DefaultTenant, Name: v1alpha1.ReleaseName(shop, 2)}, &release); err != nil {
		return fmt.Errorf("reading the second release: %w", err)
	}
	status := release.Status
	if status.Phase != v1alpha1.PhaseRolledBack || status.Stages[0].CompletionTime == nil ||
		!slices.ContainsFunc(production, func(m member) bool { return m.Name == status.Rejection.Cluster }) {
		return fmt.Errorf("the second release was to pass staging, fail in production and be rolled back, and instead: %s", status.Ready().Message)
	}
	view.Printf(s.Out, "\nThat failure was the point: version 2.0 passed stage %s, and %s refused it.\n", status.Stages[0].Name, status.Rejection.Cluster)
	return nil
}

func (s *story) showEnd(ctx context.Context) error {
	if err := s.slipway(ctx, cli.ExitDone, "history", shop); err != nil {
		return err
	}
	return s.showMembersOn(ctx, firstVersion)
}

// showMembersOn prints what the members hold, which must be a version and nothing else.
func (s *story) showMembersOn(ctx context.Context, version string) error {
	want, err := holdingOfFiles(s.path(version))
	if err != nil {
		return err
	}
	rows := [][]string{{"CLUSTER", "READY", "IMAGES", "CONFIGMAPS"}}
	for _, m := range s.members {
		got, err := m.awaitHolding(ctx, want)
		if err != nil {
			return fmt.Errorf("checking that %s runs %s: %w", m.Name, version, err)
		}
		rows = append(rows, []string{m.Name, fmt.Sprintf("%d/%d", got.ready, got.replicas), got.images, got.configMaps})
	}
	view.Printf(s.Out, "\nRead from each cluster's own API server:\n")
	view.Table(s.Out, rows)
	return nil
}

// slipway shows a command as it is typed in a checkout, and runs it.
func (s *story) slipway(ctx context.Context, want int, args ...string) error {
	line := "slipway " + strings.Join(args, " ")
	view.Printf(s.Out, "$ %s\n", line)
	actual := []string{"--kubeconfig", s.kubeconfig}
	for _, arg := range args {
		actual = append(actual, s.path(arg))
	}
	// One stream, since the failure that the story is about belongs in its place in the story.
	streams := genericiooptions.IOStreams{In: s.In, Out: s.Out, ErrOut: s.Out}
	if status := cli.Main(ctx, actual, streams); status != want {
		return fmt.Errorf("`%s` ended with status %d, and not %d", line, status, want)
	}
	return nil
}

// path finds the copy of a file under examples/. Any other text stays as it is.
func (s *story) path(text string) string {
	if inner, ok := strings.CutPrefix(text, examplesFolder); ok {
		return filepath.Join(s.files, inner)
	}
	return text
}

func (s *story) heading(text string) {
	_, _ = lipgloss.Fprintf(s.Out, "\n%s\n\n", lipgloss.NewStyle().Bold(true).Foreground(lipgloss.Blue).Render(text)) // as for view.Printf
}
