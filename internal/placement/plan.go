package placement

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/charts"
	"github.com/slipway/slipway/internal/content/render"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/hub/queue"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/report"
)

// Plan says what submitting would do, and changes nothing.
func (c *Client) Plan(ctx context.Context, submission Submission) (plan report.Plan, err error) {
	if submission.user, err = c.WhoAmI(ctx); err != nil {
		return plan, err
	}
	submission.previewer = &charts.Previewer{Assumed: submission.Assumed, FindsUnknown: true}
	err = retry.OnError(ConflictBackoff(), wiring.IsStale, func() error {
		d, err := c.newDraft(ctx, submission)
		if err != nil {
			return err
		}
		err = d.completePlan(ctx, c.Hub)
		plan = d.plan
		return err
	})
	return plan, err
}

func (d *draft) completePlan(ctx context.Context, hub client.Client) (err error) {
	if d.placement.Spec.Source != nil && !d.FromSource {
		return errkind.BadInput.Errorf("%s is released from Source %s; to plan it, run `slipway plan %[1]s` in a checkout, without -f, -k or --chart", d.Name, d.placement.Spec.Source.Name)
	}
	if err := d.validate(ctx, hub); apierrors.IsForbidden(err) {
		d.warn("You may not make this release yourself, so the hub has not validated it: %v", err)
	} else if err != nil {
		return err
	}
	if err := d.refusal(); err != nil && d.FromSource {
		d.warn("The hub would not release this now: %v", err)
	} else if err = cmp.Or(d.refuseWithSource(), err); err != nil && !d.FromSource {
		d.warn("`slipway release` would refuse: %v", err)
	}
	if d.isNew {
		d.plan.Release = d.number()
		d.planQueue()
	}
	if err := d.snapshot.AddFreezes(ctx, hub, time.Now()); err != nil {
		return err
	}
	if d.placement.Spec.Apply.ReportsOnly() {
		d.warn("spec.apply.type is ReportDiff, so the clusters would only report these changes")
	}
	if warning := d.mismatchWarning(); warning != "" {
		d.warn("%s", warning)
	}
	if err := d.compare(ctx); err != nil {
		return err
	}
	if err := d.planDependencies(ctx, hub); err != nil {
		return err
	}
	for _, name := range d.plan.Leaving {
		d.changes.AddStored(ctx, name, d.snapshot.Fleet.ContentOf(name), "")
	}
	d.plan.Groups, err = d.changes.Groups()
	d.plan.Chart = d.changes.Charts.Approximation
	d.plan.Warnings = slices.Concat(d.plan.Warnings, d.changes.Charts.Warnings, d.ownWarnings)
	return err
}

// planQueue says what a new release would do about those in flight.
func (d *draft) planQueue() {
	q := d.snapshot.Queue()
	joins := d.placement.Spec.Queues() && len(q.Releases) > 0 && queue.CanFollow(q.Releases[len(q.Releases)-1], d.strategy())
	for _, release := range d.snapshot.Active() {
		switch {
		case release.Status.Phase != v1alpha1.PhaseProgressing:
		case joins:
			d.plan.Behind = append(d.plan.Behind, release.Spec.Number)
		default:
			d.warn("Release %d is in flight, and would be superseded", release.Spec.Number)
		}
	}
}

// compare finds the stages, the changes of the clusters that are in them, and which of those need consent. Its error is what
// would keep the hub from making the release, found while nothing has changed. An error in reading is left in d.changes.
func (d *draft) compare(ctx context.Context) error {
	spec, submitted := d.placement.Spec, d.content()
	for _, given := range submitted.Variants {
		if d.isNew && !slices.ContainsFunc(spec.Variants, func(declared v1alpha1.Variant) bool { return declared.Name == given.Name }) {
			return errkind.BadInput.Errorf("there is content for the variant %s, and the Placement's spec.variants has none of that name", given.Name)
		}
	}
	d.warnOfNewCanaries()
	renderer, err := render.New(spec.Recipe, submitted, d.stored)
	switch {
	case err != nil:
	case d.snapshot.Fleet == nil:
		err = d.compareUnrendered(ctx)
	default:
		err = d.compareClusters(ctx, renderer)
	}
	if err == nil && d.isNew {
		err = d.changes.Charts.Fault
	}
	if preview := d.changes.Charts; err == nil && d.isNew && (preview.Approximation == nil || d.snapshot.Fleet == nil && preview.Unpreviewed != nil) {
		if err := d.CheckChart(ctx); err != nil {
			return err
		}
	}
	d.plan.Groups, _ = d.changes.Groups()
	d.plan.NeedConsent = slices.DeleteFunc(slices.Clone(d.plan.Groups), func(group change.Group) bool {
		return !group.Loss.NeedsConsent() || spec.Apply.ReportsOnly()
	})
	return errkind.BadInput.Wrap(d.File.locate(err))
}

// warnOfNewCanaries is for new content that would go out before its canary has a stable version to compare it with.
func (d *draft) warnOfNewCanaries() {
	current := d.snapshot.Current()
	if current == nil || !d.isNew || !d.content().Supersedes(current.Spec.Content) {
		return
	}
	for i, canary := range d.placement.Spec.Canaries {
		if !slices.ContainsFunc(current.Spec.Recipe.Canaries, func(had v1alpha1.WorkloadCanary) bool { return had.Target == canary.Target }) {
			d.ownWarnings = append(d.ownWarnings, fmt.Sprintf(
				"spec.canaries[%d] is new, so this release runs no steps for the %s %s. To test a change to it, first release the canary by itself", i, canary.Target.Kind, canary.Target.Name))
		}
	}
}

func (d *draft) warn(format string, args ...any) {
	d.plan.Warnings = append(d.plan.Warnings, fmt.Sprintf(format, args...))
}

func (d *draft) assign(chosen []*v1alpha1.MemberCluster) (stage.Fleet, error) {
	stages, err := stage.Assign(d.strategy(), chosen)
	freezes := d.snapshot.Freezes
	d.plan.Freezes = freezes.Describe(stages.Staged()...)
	delays := make([]*report.Delay, len(stages.Stages))
	if d.isNew && !freezes.Now.IsZero() {
		delays = report.Forecast(stages.Stages, freezes.Freezes, d.snapshot.Fleet != nil, freezes.Now)
	}
	for i, stage := range stages.Stages {
		planned := report.PlannedStage{Name: stage.Name, Clusters: clusterNames(stage.Clusters), NeedsApproval: stage.NeedsApproval}
		planned.Concurrency, planned.Analysis = min(stage.Concurrency, len(stage.Clusters)), report.TemplateNames(stage.Analysis)
		if planned.Delay = delays[i]; len(stage.Windows) > 0 {
			planned.Windows = d.strategy().Stages[i].Windows
		}
		if stage.Soak > 0 {
			planned.Soak = stage.Soak.String()
		}
		d.plan.Stages = append(d.plan.Stages, planned)
	}
	d.plan.Unstaged = clusterNames(stages.Unstaged)
	return stages, err
}

func clusterNames(clusters []*v1alpha1.MemberCluster) []string {
	names := make([]string, len(clusters))
	for i, cluster := range clusters {
		names[i] = cluster.Name
	}
	return names
}

// compareClusters chooses, sorts and renders as the hub will.
func (d *draft) compareClusters(ctx context.Context, renderer *render.Renderer) error {
	fleet := d.snapshot.Fleet
	choice, err := fleet.Choose(d.placement.Spec.Policy)
	if err != nil {
		return err
	}
	stages, err := d.assign(choice.Chosen())
	if err == nil && d.isNew {
		err = stages.CheckUnstaged(d.strategy())
	}
	if err != nil {
		return err
	}
	staged := stages.Staged()
	switch {
	case choice.IsShort() || len(choice.Chosen()) == 0:
		d.warn("%s", choice.Status().Summary)
	case len(staged) == 0:
		d.warn("No cluster is in any stage, so the release would wait")
	}
	if unreachable := slices.DeleteFunc(slices.Clone(staged), (*v1alpha1.MemberCluster).Reachable); len(unreachable) > 0 {
		d.warn("Unreachable now: %s", phrase.Names(clusterNames(unreachable)))
	}
	for _, decision := range choice.Decisions() {
		if name := decision.Cluster.Name; decision.Reason != v1alpha1.ReasonChosen && fleet.ContentOf(name) != "" {
			d.plan.Leaving = append(d.plan.Leaving, name)
		}
	}
	return d.compareStaged(ctx, renderer, staged)
}

func (d *draft) compareStaged(ctx context.Context, renderer *render.Renderer, staged []*v1alpha1.MemberCluster) error {
	d.assumeVersionOf(staged)
	var pinned change.Rendering
	if !d.isNew { // A release is rendered once for each cluster, whatever becomes of its labels.
		pinned = d.changes.Rendered(ctx, d.snapshot.Latest())
	}
	var unpinned []*v1alpha1.MemberCluster
	for _, cluster := range staged {
		if after := pinned.Of(cluster.Name); after != "" {
			d.changes.AddStored(ctx, cluster.Name, d.snapshot.Fleet.ContentOf(cluster.Name), after)
		} else {
			unpinned = append(unpinned, cluster)
		}
	}
	groups, contentOf := renderer.Groups(unpinned), d.snapshot.Fleet.ContentOf
	isSampled := d.changes.SkipDiffs && d.isNew && d.content().UsesVariables
	if isSampled {
		var err error
		for _, group := range groups { // Any cluster may lack a label.
			if _, err = renderer.Render(group[0]); err != nil {
				return err
			}
		}
		if groups, err = d.mergeAlike(groups); err != nil {
			return err
		}
	}
	for _, group := range groups {
		if isSampled {
			contentOf = func(string) v1alpha1.Digest { return d.snapshot.Fleet.ContentOf(group[0].Name) }
		}
		switch after, err := renderer.Render(group[0]); {
		case err == nil:
			d.changes.Add(ctx, clusterNames(group), contentOf, after)
		case d.isNew:
			return err
		default:
			d.warn("Left out: %s, since %v", phrase.Names(clusterNames(group)), err)
		}
		if d.isNew && d.changes.Charts.Fault != nil { // An endless template is waited for once.
			return nil
		}
	}
	if d.isNew {
		d.warnOfIdleRules(renderer.Idle(), d.changes.Charts.Idle())
	}
	return nil
}

// warnOfIdleRules is given the rules that the hub will report too, and those that match nothing in a chart.
func (d *draft) warnOfIdleRules(idle, inCharts map[string]string) {
	for _, rule := range slices.Sorted(maps.Keys(idle)) {
		d.warn("%s", idle[rule])
	}
	for _, rule := range slices.Sorted(maps.Keys(inCharts)) {
		if idle[rule] == "" {
			d.ownWarnings = append(d.ownWarnings, inCharts[rule]+" of the chart, as it renders without a cluster")
		}
	}
}

// compareUnrendered does what can be done from the tenant's namespace alone.
func (d *draft) compareUnrendered(ctx context.Context) error {
	before := map[v1alpha1.VariantName]v1alpha1.Digest{}
	if current := d.snapshot.Current(); current != nil {
		before[""] = current.Spec.Content.Digest
		for _, variant := range current.Spec.Content.Variants {
			before[variant.Name] = variant.Digest
		}
	}
	d.warn("You may not see the fleet, so this names no clusters, and shows the content before any override")
	d.changes.Releasing = d.changes.Releasing && d.isNew
	for _, variant := range d.variants {
		d.changes.AddVariant(ctx, variant.Name, cmp.Or(before[variant.Name], before[""]), d.stored[variant.Digest])
	}
	_, err := d.assign(nil)
	return err
}
