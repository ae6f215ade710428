package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/report"
	"github.com/slipway/slipway/internal/cli/view"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/control"
	"github.com/slipway/slipway/internal/control/wiring"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/manifest"
)

const maxRevisionLength = 256

type releaseFlags struct {
	waiting
	paths                                   []string
	namespace, placement, revision, waitFor string
	adopt                                   bool
}

func (p *program) releaseCommand() *cobra.Command {
	var flags releaseFlags
	cmd := &cobra.Command{
		Use:   "release NAME -f PATH...",
		Short: "Release manifests to the fleet, stage by stage",
		Long: `Release stores the manifests on the hub, points the Placement NAME at them, and
follows the release until it has succeeded or has been rolled back.

The same manifests again make no release. What was in the last release and is
not in this one is pruned, once a cluster is healthy.`,
		Example: `  slipway release shop -f manifests/ -n shop
  slipway release shop -f manifests/ -n shop --placement placement.yaml --revision "$(git rev-parse HEAD)"
  kubectl kustomize overlays/prod | slipway release shop -f - --wait-for staging`,
		Args: placementArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			// An unset shell variable must not release without the stages, or past the one, that it was to name.
			for _, name := range []string{"placement", "wait-for"} {
				if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
					return exitf(ExitBadInput, "--%s is empty", name)
				}
			}
			return p.release(cmd.Context(), args[0], &flags)
		},
	}
	cmd.Flags().StringArrayVarP(&flags.paths, "filename", "f", nil, "file, folder (read recursively) or - with manifests; may be repeated")
	cmd.Flags().StringVarP(&flags.namespace, "namespace", "n", metav1.NamespaceDefault, "namespace for objects that name none; created where missing")
	cmd.Flags().StringVar(&flags.placement, "placement", "", "file with the Placement; without it the Placement keeps its spec")
	cmd.Flags().StringVar(&flags.revision, "revision", "", "text to know this release by, such as a commit")
	cmd.Flags().BoolVar(&flags.adopt, "adopt", false, "take over existing objects that differ from the manifests")
	cmd.Flags().StringVar(&flags.waitFor, "wait-for", "", "stop following once this stage is passed")
	flags.addTo(cmd)
	return cmd
}

// submission is all that a release command asks for.
type submission struct {
	content v1alpha1.Content
	packed  content.Package
	objects int
	file    *placementFile // nil without --placement
}

func (p *program) release(ctx context.Context, name string, flags *releaseFlags) error {
	submitted, err := interruptibly(ctx, func() (submission, error) {
		submitted, err := p.readSubmission(name, flags)
		return submitted, badInput(err)
	})
	if err != nil {
		return err
	}
	s, err := interruptibly(ctx, p.connect)
	if err != nil {
		return err
	}
	uploading, cancel := context.WithTimeout(ctx, content.UploadTimeout)
	defer cancel()
	var placement *v1alpha1.Placement
	err = retry.OnError(conflictBackoff(), wiring.IsStale, func() (err error) {
		placement, err = s.submit(uploading, name, submitted, flags)
		return err
	})
	if err != nil {
		return err
	}
	return s.followPlacement(ctx, name, &flags.waiting, judgeSubmission(placement, flags.waitFor))
}

func (p *program) readSubmission(name string, flags *releaseFlags) (submission, error) {
	switch {
	case len(flags.paths) == 0:
		return submission{}, errors.New("name the manifests with -f PATH")
	case slices.Contains(flags.paths, ""):
		return submission{}, errors.New("-f is empty")
	case flags.waitFor != "" && !flags.wait:
		return submission{}, errors.New("--wait-for has no meaning with --wait=false")
	case flags.placement == "-" && slices.Contains(flags.paths, "-"):
		return submission{}, errors.New("-f and --placement cannot both read standard input")
	case utf8.RuneCountInString(flags.revision) > maxRevisionLength:
		return submission{}, fmt.Errorf("--revision is longer than %d characters", maxRevisionLength)
	}
	if err := checkName("namespace", flags.namespace, validation.DNS1123LabelMaxLength); err != nil {
		return submission{}, err
	}
	set, err := manifest.Load(flags.paths, manifest.Options{Stdin: p.In, Namespace: flags.namespace, Except: flags.placement})
	if err != nil {
		return submission{}, err
	}
	for _, note := range set.Notes {
		view.Printf(p.ErrOut, "Note: %s\n", view.Plain(note))
	}
	submitted := submission{objects: len(set.Objects)}
	if submitted.packed, err = content.Pack(content.Content{Namespace: flags.namespace, Objects: set.Objects}); err != nil {
		return submission{}, err
	}
	submitted.content = v1alpha1.Content{Digest: submitted.packed.Digest, Revision: flags.revision, Adopt: flags.adopt}
	if flags.placement != "" {
		submitted.file, err = readPlacementFile(flags.placement, p.In, client.ObjectKey{Namespace: p.tenant, Name: name})
	}
	return submitted, err
}

// submit checks everything, then uploads, and then changes the Placement in at most one write.
func (s *session) submit(ctx context.Context, name string, submitted submission, flags *releaseFlags) (*v1alpha1.Placement, error) {
	snapshot, err := report.Read(ctx, s.hub, s.key(name), true)
	if err != nil {
		return nil, err
	}
	if snapshot.Fleet != nil && snapshot.Fleet.Tenant == nil {
		return nil, noTenant(s.tenant)
	}
	before := snapshot.Placement
	placement := &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: s.tenant, Name: name}}
	if before != nil {
		placement = before.DeepCopy()
	}
	if submitted.file != nil {
		submitted.file.applyTo(placement)
	}
	isNew := placement.Spec.Content == nil || submitted.content.Supersedes(*placement.Spec.Content)
	if isNew {
		placement.Spec.Content = &submitted.content
	}
	strategy := placement.Spec.Strategy
	if latest := snapshot.Latest(); !isNew && latest != nil && latest.Status.Attempt > 0 {
		strategy = latest.Status.Strategy
	}
	if err := cmp.Or(checkStage(strategy, flags.waitFor), refuseWhileRemoving(before), refuseRejected(snapshot, submitted.content)); err != nil {
		return nil, err
	}

	changed := before == nil || !equality.Semantic.DeepEqual(before, placement)
	if changed {
		if err := writePlacement(ctx, client.NewDryRunClient(s.hub), before, placement.DeepCopy()); err != nil {
			return nil, submitted.file.explain(err)
		}
	}
	// Even unchanged content is checked, so that releasing it again restores a lost chunk.
	if err := content.Upload(ctx, s.hub, s.tenant, submitted.packed); err != nil {
		return nil, err
	}
	if changed {
		if err := writePlacement(ctx, s.hub, before, placement); err != nil {
			return nil, err
		}
	}

	out := flags.format.commentary(s.program)
	switch {
	case isNew:
		view.Printf(out, "Releasing %s to %s\n", control.Count(submitted.objects, "object"), name)
	case changed:
		view.Printf(out, "The Placement %s was updated. Its content is unchanged, so there is no new release; a new strategy counts from the next release or retry\n", name)
	default:
		view.Printf(out, "The content of %s is unchanged, so there is no new release\n", name)
	}
	return placement, nil
}

func writePlacement(ctx context.Context, hub client.Client, before, placement *v1alpha1.Placement) error {
	var err error
	if before == nil {
		err = hub.Create(ctx, placement)
	} else {
		err = hub.Patch(ctx, placement, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	}
	if err != nil {
		return fmt.Errorf("writing Placement %s: %w", placement.Name, err)
	}
	return nil
}

func checkStage(strategy v1alpha1.Strategy, wanted string) error {
	fleet, err := stage.Assign(strategy, nil)
	if err != nil {
		return exitf(ExitBadInput, "the Placement is invalid: %w", err)
	}
	var names []string
	for _, stage := range fleet.Stages {
		names = append(names, stage.Name)
	}
	if wanted != "" && !slices.Contains(names, wanted) {
		return exitf(ExitBadInput, "there is no stage %q to wait for; the stages are %s", wanted, strings.Join(names, ", "))
	}
	return nil
}

func refuseRejected(snapshot *report.Snapshot, submitted v1alpha1.Content) error {
	latest, name := snapshot.Latest(), snapshot.Key.Name
	switch {
	case latest == nil:
	case latest.Spec.Hold:
		return fmt.Errorf("%s is held since release %d was rolled back by hand; run `slipway resume %[1]s` to release again", name, latest.Spec.Number)
	case latest.Status.Rejection != nil && latest.Spec.Attempt == latest.Status.Attempt && !submitted.Supersedes(latest.Spec.Content):
		return fmt.Errorf("this content is release %d, which is rejected because %s. Change it, or run `slipway retry %s`",
			latest.Spec.Number, latest.Status.Rejection.Message, name)
	}
	return nil
}

// judgeSubmission finds the Release that carries what was written to a Placement, and judges that.
func judgeSubmission(written *v1alpha1.Placement, waitFor string) judge {
	wanted := *written.Spec.Content
	return func(snapshot *report.Snapshot) outcome {
		placement := snapshot.Placement
		if placement.Status.ObservedGeneration < written.Generation || snapshot.Release(placement.Status.LatestRelease) == nil && len(snapshot.Releases) > 0 {
			return outcome{}
		}
		// It is the last one made from that generation or before, or else the first after.
		after := slices.IndexFunc(snapshot.Releases, func(r v1alpha1.Release) bool { return r.Spec.PlacementGeneration > written.Generation })
		if after < 0 {
			after = len(snapshot.Releases)
		}
		for _, release := range snapshot.Releases[max(0, after-1):min(after+1, len(snapshot.Releases))] {
			if !wanted.Supersedes(release.Spec.Content) {
				return judgeRelease(&release, wayForward(waitFor))(snapshot)
			}
		}
		switch latest := snapshot.Latest(); {
		case placement.Spec.Content == nil || wanted.Supersedes(*placement.Spec.Content):
			return endedWith(exitf(ExitSuperseded, "other content was submitted before this was released"))
		case latest != nil && latest.Spec.Hold:
			return failure(fmt.Sprintf("%s was held meanwhile; this content is released on `slipway resume %[1]s`", placement.Name))
		}
		return orBlocked(snapshot, outcome{})
	}
}
