package placement

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/report"
)

// draft is the Placement as a submission would leave it. Neither making nor checking one writes anything.
type draft struct {
	Submission
	snapshot  *report.Snapshot
	placement *v1alpha1.Placement
	// isNew is set if it makes a release, and changed if it differs from the snapshot's at all.
	isNew, changed bool
	// plan and changes are filled in by compare.
	plan    report.Plan
	changes *change.Fleet
	// ownWarnings are those that the hub does not give, such as for a rule that matches no object of a chart.
	ownWarnings []string
}

func (c *Client) newDraft(ctx context.Context, submission Submission) (*draft, error) {
	name, submitted := submission.Name, submission.content()
	snapshot, err := report.Read(ctx, c.Hub, c.key(name), true)
	if err != nil {
		return nil, err
	}
	if err := c.CheckTenant(snapshot.Fleet); err != nil {
		return nil, err
	}
	before := snapshot.Placement
	placement := &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: c.Tenant, Name: name}}
	if before != nil {
		placement = before.DeepCopy()
	}
	if submission.File != nil {
		submission.File.applyTo(placement)
	}
	isNew := placement.Spec.Content == nil || submitted.Supersedes(*placement.Spec.Content)
	if isNew {
		placement.Spec.Content = &submitted
	}
	if latest := snapshot.Latest(); latest == nil || !latest.Repeats(*placement.Spec.Content, placement.Spec.Recipe) {
		isNew, placement.Spec.Content = true, &submitted
	}
	if latest := snapshot.Latest(); submission.FromSource {
		isNew, placement.Spec.Content = latest == nil || !latest.Repeats(submitted, placement.Spec.Recipe), nil
	}
	changed := before == nil || !equality.Semantic.DeepEqual(before, placement)
	changes := change.NewFleet(c.Hub, c.Tenant)
	changes.Previewer, changes.Adopts, changes.Releasing = submission.previewer, submission.Adopt, !placement.Spec.Apply.ReportsOnly()
	return &draft{submission, snapshot, placement, isNew, changed, report.Plan{Name: name, Tenant: c.Tenant}, changes, nil}, nil
}

// strategy is the one that the content would be released with.
func (d *draft) strategy() v1alpha1.Strategy {
	if latest := d.snapshot.Latest(); !d.isNew && latest != nil && latest.Status.Attempt > 0 {
		return latest.Status.Strategy
	}
	return d.placement.Spec.Strategy
}

// StageNames lists a strategy's stages in order, with the default ones if it has none.
func StageNames(strategy v1alpha1.Strategy) (names []string, err error) {
	fleet, err := stage.Assign(strategy, nil)
	for _, stage := range fleet.Stages {
		names = append(names, stage.Name)
	}
	return names, err
}

// refusal is why the Placement takes no such submission now, if it does not.
func (d *draft) refusal() error {
	switch latest, err := d.snapshot.Latest(), refuseWhileRemoving(d.snapshot.Placement); {
	case err != nil:
		return err
	case latest != nil && latest.Spec.Hold:
		return held(d.Name, latest)
	case latest != nil && latest.Status.Rejection != nil && latest.Spec.Attempt == latest.Status.Attempt && latest.Repeats(d.content(), d.placement.Spec.Recipe):
		return fmt.Errorf("this content is release %d, which is rejected because %s. Change it, or run `slipway retry %s`",
			latest.Spec.Number, latest.Status.Rejection.Message, d.Name)
	case d.isNew && d.placement.Spec.Suspend:
		return fmt.Errorf("%s is suspended; to release again, set its spec.suspend to false", d.Name)
	}
	return nil
}

// validate asks the hub, by a dry run, about what the user wrote. A new content alone is always valid.
func (d *draft) validate(ctx context.Context, hub client.Client) error {
	if before := d.snapshot.Placement.DeepCopy(); before != nil {
		if before.Spec.Content = d.placement.Spec.Content; equality.Semantic.DeepEqual(before, d.placement) {
			return nil
		}
	}
	return d.File.locateRefusal(writePlacement(ctx, client.NewDryRunClient(hub), d.snapshot.Placement, d.placement.DeepCopy()))
}

// number is that of the release which carries the draft.
func (d *draft) number() int64 {
	number := d.placement.Status.LatestRelease
	if latest := d.snapshot.Latest(); latest != nil {
		number = max(number, latest.Spec.Number)
	}
	if d.isNew {
		number++
	}
	return number
}

// mismatchWarning is about clusters that stay chosen although they no longer match the policy.
func (d *draft) mismatchWarning() string {
	if d.snapshot.Fleet == nil {
		return ""
	}
	choice, _ := d.snapshot.Fleet.Choose(d.placement.Spec.Policy) // An invalid policy has been refused.
	return choice.Warning()
}

// allowPrune names the release that the draft will be. Content that the hub has yet to look at may take a number first.
func (d *draft) allowPrune() {
	number := d.number()
	if before := d.snapshot.Placement; d.isNew && before != nil && before.Status.ObservedGeneration < before.Generation {
		number++
	}
	if content := d.placement.Spec.Content; content.AllowPruneUpTo != number {
		content.AllowPruneUpTo, content.By, d.changed = number, d.user, true
	}
}
