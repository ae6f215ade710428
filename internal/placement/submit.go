package placement

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/charts"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/source"
)

// Submission is content to release, and optionally the Placement's new spec.
type Submission struct {
	Name string
	// File, if nil, leaves the Placement's spec as it is.
	File *File
	// Revision and Adopt are those of the Placement's spec.content.
	Revision string
	Adopt    bool
	// Requires are the releases of other placements that the content needs, in order of name.
	Requires []v1alpha1.Requirement
	// FromSource is set if the content was built for the Placement's spec.source. It can then only be planned.
	FromSource bool
	// AllowPrune consents to pruning more than half of the placement.
	AllowPrune bool
	// WaitFor is a stage after which following ends, and Expedite a reason to skip the release's gates. Both are optional.
	WaitFor, Expedite string
	// Assumed is what the preview of a chart assumes of the clusters. It is optional, and no cluster sees it.
	Assumed content.Capabilities

	// variants has the common content first, under no name. stored has what their digests name, and packages the same for uploading.
	variants []v1alpha1.VariantContent
	stored   map[v1alpha1.Digest]content.Content
	packages []content.Package
	// reference has the same digests, as a Placement names them.
	reference v1alpha1.Content
	// user is who submits.
	user v1alpha1.Username
	// previewer outlasts a draft, so that a conflict renders no chart again.
	previewer *charts.Previewer
}

// SetContent packs the variants, which are in order of name.
func (s *Submission) SetContent(variants []source.Variant) (err error) {
	if s.reference, s.packages, err = source.Pack(variants); err != nil {
		return errkind.BadInput.Wrap(err)
	}
	s.variants, s.stored = nil, map[v1alpha1.Digest]content.Content{}
	for i, variant := range variants {
		s.stored[s.packages[i].Digest] = variant.Content
		s.variants = append(s.variants, v1alpha1.VariantContent{Name: variant.Name, Digest: s.packages[i].Digest})
	}
	return nil
}

func (s *Submission) content() v1alpha1.Content {
	result := s.reference
	result.Revision, result.Adopt, result.Requires, result.By = s.Revision, s.Adopt, s.Requires, s.user
	return result
}

// Review is what a person should see before a release is made. Its plan has no diffs.
type Review struct {
	report.Plan
	// IsFirst is set for a placement's first release.
	IsFirst bool
	// Incomplete, unless nil, is why some changes are missing from the plan.
	Incomplete error
	// OwnWarnings are those that the hub does not give: about a chart, which it does not render, and about a new canary.
	OwnWarnings []string
}

// Submitted is a submission that the hub has accepted.
type Submitted struct {
	Operation
	// IsNew is set if it makes a release, and IsEdited if it changes the Placement at all.
	IsNew, IsEdited bool
	// Objects is how many the largest variant has. It is 0 for a chart that could not be previewed.
	Objects int
	// Changes are what a new release creates, changes and prunes.
	Changes []change.Group
	// Warning is about clusters that stay chosen although they no longer match the policy.
	Warning string

	written *v1alpha1.Placement
}

// Submit checks everything, then uploads the content, and then changes the Placement in at most one write. Before a release
// is made it calls review, and again after a conflict. If review returns nil, the user has consented to the prunes in NeedConsent.
func (c *Client) Submit(ctx context.Context, submission Submission, review func(Review) error) (submitted Submitted, err error) {
	if submission.Expedite != "" { // The rights are checked first, so that nobody is left with half of what they asked for.
		none := &v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{Namespace: c.Tenant, Name: v1alpha1.ReleaseName(submission.Name, 0), UID: "none"}}
		if err := c.createApproval(ctx, approvalOf(submission.Name, none, v1alpha1.ApprovalSpec{Expedite: submission.Expedite}), client.DryRunAll); err != nil {
			return submitted, err
		}
	}
	if submission.user, err = c.WhoAmI(ctx); err != nil {
		return submitted, err
	}
	submission.previewer = &charts.Previewer{Assumed: submission.Assumed}
	err = retry.OnError(ConflictBackoff(), wiring.IsStale, func() (err error) {
		submitted, err = c.submit(ctx, submission, review)
		return err
	})
	return submitted, err
}

func (c *Client) submit(ctx context.Context, submission Submission, review func(Review) error) (submitted Submitted, err error) {
	d, err := c.newDraft(ctx, submission)
	if err != nil {
		return submitted, err
	}
	submitted = Submitted{IsNew: d.isNew, IsEdited: d.changed, written: d.placement}
	if err := cmp.Or(d.refuseWithSource(), checkStage(d.strategy(), d.WaitFor, "to wait for"), refused(d.snapshot, 0, d.refusal())); err != nil {
		return submitted, err
	}
	if err := d.validate(ctx, c.Hub); err != nil {
		return submitted, err
	}
	if submitted.Changes, err = c.review(ctx, d, review); err != nil {
		return submitted, err
	}
	ctx, cancel := context.WithTimeout(ctx, content.UploadTimeout)
	defer cancel()
	// Even unchanged content is checked, so that releasing it again restores a lost chunk.
	if err = content.Upload(ctx, c.Hub, c.Tenant, submission.packages...); err == nil && d.changed {
		err = writePlacement(ctx, c.Hub, d.snapshot.Placement, d.placement)
	}
	submitted.Objects = d.changes.Charts.Objects
	for _, stored := range submission.stored {
		if stored.Chart == nil {
			submitted.Objects = max(submitted.Objects, len(stored.Objects))
		}
	}
	submitted.Name, submitted.Warning = submission.Name, d.mismatchWarning()
	submitted.goal = submissionGoal(d.placement, func(release *v1alpha1.Release) goal {
		return releaseGoal(release, released(submission.WaitFor))
	})
	return submitted, err
}

// review puts any consent to prune in the draft.
func (c *Client) review(ctx context.Context, d *draft, show func(Review) error) ([]change.Group, error) {
	latest := d.snapshot.Latest()
	if !d.isNew && conditions.CauseOf(latest.Status.Observation).Reason != v1alpha1.ReasonWaitingForPruneApproval {
		return nil, nil
	}
	d.changes.SkipDiffs = true
	if err := d.compare(ctx); err != nil {
		return nil, err
	}
	// The hub checks the pruning again, and this very upload may restore what cannot be read.
	groups, err := d.changes.Groups()
	if err != nil && !apierrors.IsNotFound(err) && !errors.Is(err, content.ErrInvalid) {
		return nil, err
	}
	if d.AllowPrune {
		d.plan.NeedConsent = nil
	}
	if err := show(Review{d.plan, latest == nil, err, slices.Concat(d.changes.Charts.Warnings, d.ownWarnings)}); err != nil {
		return nil, err
	}
	if d.AllowPrune || len(d.plan.NeedConsent) > 0 {
		d.allowPrune()
	}
	return groups, nil
}

// Expedite waits for the release that a submission makes, since an Approval must name it, and expedites that.
func (c *Client) Expedite(ctx context.Context, submitted Submitted, reason string, follower *Follower) error {
	var release *v1alpha1.Release
	made := submissionGoal(submitted.written, func(found *v1alpha1.Release) goal {
		release = found
		return func(*report.Snapshot) outcome {
			return outcome{ended: true, message: fmt.Sprintf("Expediting release %d", found.Spec.Number)}
		}
	})
	if _, err := c.Follow(ctx, Operation{Name: submitted.Name, goal: made}, follower); err != nil {
		return fmt.Errorf("nothing was expedited: %w", err)
	}
	return c.createApproval(ctx, approvalOf(submitted.Name, release, v1alpha1.ApprovalSpec{Expedite: reason}))
}
