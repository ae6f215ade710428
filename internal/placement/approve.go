package placement

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/hub/schedule"
	"github.com/slipway/slipway/internal/placement/report"
)

// Approval is what to approve of a release: a stage, expediting for a reason, or passing a Freeze. With none, it is the release's pruning.
type Approval struct {
	Stage, Expedite string
	// SkipUnreachable lets Stage go on without its unreachable clusters. The stage is approved too, if it needs that.
	SkipUnreachable bool
	// Reason says why the release may pass Freeze.
	Freeze, Reason string
}

// Approve approves something of the target's current attempt. confirm sees the release first, and may return an error to stop it.
func (c *Client) Approve(ctx context.Context, target Target, approval Approval, confirm func(*v1alpha1.Release) error) error {
	snapshot, release, err := c.read(ctx, target, approval.candidates)
	if err != nil {
		return err
	}
	strategy := release.Status.Strategy
	if release.Status.Attempt < release.Spec.Attempt {
		strategy = snapshot.Placement.Spec.Strategy
	} else if !approval.appliesTo(snapshot, release) {
		if release.Status.Phase == v1alpha1.PhaseSuperseded {
			return supersededInQueue(release, snapshot.Latest())
		}
		return refused(snapshot, release.Spec.Number, fmt.Errorf("release %d is %s, so there is nothing to approve", release.Spec.Number, release.Status.Phase))
	}
	specs, err := c.specsOf(ctx, approval, release, strategy)
	if err != nil {
		return err
	}
	if err := confirm(release); err != nil {
		return err
	}
	for _, spec := range specs {
		if err := c.createApproval(ctx, approvalOf(target.Name, release, spec)); err != nil {
			return err
		}
	}
	return nil
}

// appliesTo is true of a release in progress. A Freeze also holds up the clusters that get a release after their stage has passed it.
func (a Approval) appliesTo(snapshot *report.Snapshot, release *v1alpha1.Release) bool {
	return release.Status.Phase == v1alpha1.PhaseProgressing || a.Freeze != "" && release.Status.Rejection == nil && isInAStage(snapshot, release)
}

// candidates prefers the releases that wait for this very approval.
func (a Approval) candidates(snapshot *report.Snapshot) []*v1alpha1.Release {
	causeOf := func(release *v1alpha1.Release) v1alpha1.Cause { return conditions.CauseOf(release.Status.Observation) }
	isAtStage := func(release *v1alpha1.Release) bool { return report.NextStage(release) == a.Stage }
	hasYetToStart := func(release *v1alpha1.Release) bool {
		return !slices.ContainsFunc(release.Status.Stages, func(s v1alpha1.StageStatus) bool { return s.Name == a.Stage && s.StartTime != nil })
	}
	switch {
	case a.Expedite != "", a.Freeze != "", a.SkipUnreachable: // These are for an urgent release, which is seldom the one that has come furthest.
		return preferring()(snapshot)
	case a.Stage != "":
		return preferring(func(release *v1alpha1.Release) bool { return isAtStage(release) && hasYetToStart(release) }, hasYetToStart)(snapshot)
	}
	return preferring(func(release *v1alpha1.Release) bool {
		return causeOf(release).Reason == v1alpha1.ReasonWaitingForPruneApproval
	})(snapshot)
}

// specsOf checks an approval, and returns the subject of each Approval that it takes.
func (c *Client) specsOf(ctx context.Context, a Approval, release *v1alpha1.Release, strategy v1alpha1.Strategy) ([]v1alpha1.ApprovalSpec, error) {
	switch gated := GatedStages(strategy); {
	case a.Freeze != "":
		freeze, err := c.findFreeze(ctx, a.Freeze)
		if err != nil {
			return nil, err
		}
		return []v1alpha1.ApprovalSpec{{Freeze: freeze.Reference(), Reason: a.Reason}}, nil
	case a.SkipUnreachable && slices.Contains(gated, a.Stage):
		return []v1alpha1.ApprovalSpec{{SkipUnreachable: a.Stage}, {Stage: a.Stage}}, nil
	case a.SkipUnreachable:
		return []v1alpha1.ApprovalSpec{{SkipUnreachable: a.Stage}}, checkStage(strategy, a.Stage, fmt.Sprintf("in release %d", release.Spec.Number))
	case a.Stage != "" && !slices.Contains(gated, a.Stage):
		return nil, errkind.BadInput.Errorf("release %d has no stage %s that needs approval; those that do are: %s", release.Spec.Number, a.Stage, cmp.Or(strings.Join(gated, ", "), "none"))
	}
	return []v1alpha1.ApprovalSpec{{Stage: a.Stage, Expedite: a.Expedite, Prune: a == Approval{}}}, nil
}

// GatedStages names the stages that need an approval.
func GatedStages(strategy v1alpha1.Strategy) []string {
	var names []string
	for _, stage := range strategy.Stages {
		if stage.Approval == v1alpha1.ApprovalRequired {
			names = append(names, stage.Name)
		}
	}
	return names
}

// ApproveSchedule lets a placement's latest Schedule, which must have that number, empty the clusters that it has not chosen.
func (c *Client) ApproveSchedule(ctx context.Context, name string, number int64) error {
	snapshot, err := c.Get(ctx, name)
	if err != nil {
		return err
	}
	var schedules v1alpha1.ScheduleList // They are read here, since an approver need not see the fleet.
	if err := c.Hub.List(ctx, &schedules, client.InNamespace(c.Tenant), client.MatchingLabels{v1alpha1.PlacementLabel: name}); err != nil {
		return fmt.Errorf("listing Schedules: %w", err)
	}
	latest := schedule.Latest(snapshot.Placement, schedules.Items)
	switch {
	case latest == nil || number > latest.Spec.Number:
		return errkind.BadInput.Errorf("%s has no Schedule %d; `slipway status %[1]s` says what it waits for", name, number)
	case number < latest.Spec.Number:
		return errkind.Superseded.Errorf("Schedule %d was superseded by Schedule %d", number, latest.Spec.Number)
	}
	approval := newApproval(name, latest, "Schedule", "schedule")
	approval.Spec.Schedule = v1alpha1.ScheduleReference{Number: latest.Spec.Number, UID: latest.UID}
	return c.createApproval(ctx, approval)
}

// approvalOf names the attempt in the Release's spec, which the hub may not have begun yet.
func approvalOf(placement string, release *v1alpha1.Release, spec v1alpha1.ApprovalSpec) *v1alpha1.Approval {
	subject := "prune"
	switch {
	case spec.Expedite != "":
		subject = "expedite"
	case spec.Stage != "":
		subject = "stage-" + spec.Stage
	case spec.SkipUnreachable != "":
		subject = "skip-" + spec.SkipUnreachable
	case spec.Freeze.Name != "": // A later Freeze of the same name needs its own.
		subject = fmt.Sprintf("freeze-%s-%.8s", spec.Freeze.Name, spec.Freeze.UID)
	}
	approval := newApproval(placement, release, "Release", fmt.Sprintf("%d.%s", release.Spec.Attempt, subject))
	spec.Placement, spec.Release = placement, v1alpha1.ReleaseReference{Number: release.Spec.Number, UID: release.UID, Attempt: release.Spec.Attempt}
	approval.Spec = spec
	return approval
}

// newApproval makes one that is deleted with its owner.
func newApproval(placement string, owner client.Object, kind, subject string) *v1alpha1.Approval {
	return &v1alpha1.Approval{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: owner.GetNamespace(), Name: owner.GetName() + "." + subject, Labels: map[string]string{v1alpha1.PlacementLabel: placement},
			OwnerReferences: []metav1.OwnerReference{{APIVersion: v1alpha1.GroupVersion.String(), Kind: kind, Name: owner.GetName(), UID: owner.GetUID()}},
		},
		Spec: v1alpha1.ApprovalSpec{Placement: placement},
	}
}

// createApproval records who approves. It succeeds also if the same Approval exists.
func (c *Client) createApproval(ctx context.Context, approval *v1alpha1.Approval, options ...client.CreateOption) (err error) {
	if approval.Spec.By, err = c.WhoAmI(ctx); err != nil {
		return err
	}
	err = c.Hub.Create(ctx, approval.DeepCopy(), options...)
	if apierrors.IsAlreadyExists(err) {
		var given v1alpha1.Approval
		err = c.Hub.Get(ctx, client.ObjectKeyFromObject(approval), &given)
		if err == nil && (given.Spec.Release != approval.Spec.Release || given.Spec.Schedule != approval.Spec.Schedule) {
			err = errors.New("one from an earlier placement of this name is still being deleted; try again")
		}
	}
	switch {
	case apierrors.IsForbidden(err):
		return fmt.Errorf("this needs an approver's rights: %w", err)
	case err != nil:
		return fmt.Errorf("creating Approval %s: %w", approval.Name, err)
	}
	return nil
}
