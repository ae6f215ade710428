package work

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// workOfRun is the key of the Work that an AnalysisRun was created for, if it is a stage's.
func workOfRun(run client.Object) (client.ObjectKey, bool) {
	labels := run.GetLabels()
	return client.ObjectKey{Name: v1alpha1.WorkName(labels[v1alpha1.TenantLabel], labels[v1alpha1.PlacementLabel])}, labels[v1alpha1.SequenceLabel] != ""
}

func runsOf(ctx context.Context, from client.Reader, work string) ([]v1alpha1.AnalysisRun, error) {
	var runs v1alpha1.AnalysisRunList
	if err := from.List(ctx, &runs, client.MatchingLabels(plan.RunLabels(work))); err != nil {
		return nil, fmt.Errorf("listing AnalysisRuns: %w", err)
	}
	return slices.DeleteFunc(runs.Items, func(run v1alpha1.AnalysisRun) bool { _, isStages := workOfRun(&run); return !isStages }), nil
}

// analyse runs the analysis of the Work's stage, and adds its state to the conclusion. The conclusion is
// complete even if there is an error, since no trouble with an analysis may hold up the cluster's verdict.
func (p *pass) analyse(ctx context.Context, conclusion *plan.Conclusion) error {
	a := plan.Analysis{Work: p.state.Work, Namespace: p.state.Bundle.Namespace, IsServing: conclusion.Status.IsServing()}
	var problem v1alpha1.Cause
	now := p.Clock.Now() // One time serves both the writes and the timer, so that the end of the soak cannot fall between them.
	err := p.updateRuns(ctx, &a, now)
	if err == nil && a.LacksRun() {
		problem, err = p.createRun(ctx, &a)
	}
	if err != nil && !wiring.IsStale(err) && a.LacksRun() {
		problem, err = conditions.Causef(v1alpha1.ReasonRetrying, "%v", err), nil
	}
	progress, wake := a.Progress(problem, now)
	if conclusion.Status.Analysis = progress; !wake.IsZero() && (conclusion.Wake.IsZero() || wake.Before(conclusion.Wake)) {
		conclusion.Wake = wake
	}
	return err
}

// deleteRuns is for a Work that is gone.
func (r *reconciler) deleteRuns(ctx context.Context, name string) error {
	gone := &v1alpha1.Work{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.MemberNamespace(r.Cluster), Name: name}}
	return r.updateRuns(ctx, &plan.Analysis{Work: gone}, r.Clock.Now())
}

// updateRuns reads the Work's runs, and concludes or deletes them. If it returns nil and a run is lacking, the API servers have confirmed that.
func (r *reconciler) updateRuns(ctx context.Context, a *plan.Analysis, now time.Time) (err error) {
	if a.Runs, err = runsOf(ctx, r.Member, a.Work.Name); err == nil && a.LacksRun() {
		a.Runs, err = runsOf(ctx, r.Member.Live, a.Work.Name)
	}
	if err != nil {
		return err
	}
	writes := a.Writes(r.Metrics, now)
	// An old view of the Work must neither start a run nor stop one. Concluding a run needs no hub.
	if a.LacksRun() || slices.ContainsFunc(writes, func(write planning.Action) bool { return write.Verb == planning.Delete }) {
		if err := r.Hub.Confirm(ctx, a.Work); err != nil {
			return err
		}
	}
	return r.Member.DoAll(ctx, r.Runner, writes)
}

// createRun acts as the tenant. It reads the templates from the API server, since a cache may still have those of the previous release.
func (p *pass) createRun(ctx context.Context, a *plan.Analysis) (v1alpha1.Cause, error) {
	tenant, wanted := p.applier.Client, a.Work.Spec.Analysis.StageAnalysis
	run := v1alpha1.AnalysisRun{ObjectMeta: a.RunMetadata()}
	var local v1alpha1.AnalysisTemplateList
	if slices.ContainsFunc(wanted.Templates, func(template v1alpha1.AnalysisTemplateReference) bool { return !template.ClusterScope }) {
		if err := tenant.List(ctx, &local, client.InNamespace(run.Namespace)); err != nil {
			return v1alpha1.Cause{}, fmt.Errorf("listing AnalysisTemplates: %w", err)
		}
	}
	var shared v1alpha1.ClusterAnalysisTemplateList // They are for every namespace to use.
	if err := p.Member.Live.List(ctx, &shared); err != nil {
		return v1alpha1.Cause{}, fmt.Errorf("listing ClusterAnalysisTemplates: %w", err)
	}
	var problem v1alpha1.Cause
	if run.Spec, problem = p.Metrics.Compose(wanted, local.Items, shared.Items); !problem.IsZero() {
		return problem, nil
	}
	if err := requireRights(ctx, tenant, a.Work.Spec.ServiceAccount, &run); err != nil {
		return v1alpha1.Cause{}, err
	}
	if err := tenant.Create(ctx, &run); apierrors.IsAlreadyExists(err) {
		return conditions.Causef(v1alpha1.ReasonConflict, "an AnalysisRun %s exists that lacks this placement's labels, or is being deleted", run.Name), nil
	} else if err != nil {
		return v1alpha1.Cause{}, fmt.Errorf("creating the AnalysisRun: %w", err)
	}
	log.FromContext(ctx).Info("The stage's analysis starts", "run", wiring.KeyText(client.ObjectKeyFromObject(&run)))
	a.Runs = append(a.Runs, run)
	return v1alpha1.Cause{}, nil
}

// requireRights refuses a run for which the agent would read a Secret or create a Job that the tenant's own account may not.
func requireRights(ctx context.Context, tenant client.Writer, account v1alpha1.ServiceAccountReference, run *v1alpha1.AnalysisRun) error {
	var needed []authorizationv1.ResourceAttributes
	for _, arg := range run.Spec.Args {
		if arg.ValueFrom != nil {
			needed = append(needed, authorizationv1.ResourceAttributes{Verb: "get", Resource: "secrets", Name: arg.ValueFrom.SecretKeyRef.Name})
		}
	}
	if slices.ContainsFunc(run.Spec.Metrics, func(metric v1alpha1.Metric) bool { return metric.Provider.Job != nil }) {
		needed = append(needed, authorizationv1.ResourceAttributes{Verb: "create", Group: "batch", Resource: "jobs"})
	}
	for _, right := range needed {
		right.Namespace = run.Namespace
		review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &right}}
		what := right.Verb + " " + strings.TrimSuffix(right.Resource+"/"+right.Name, "/")
		if err := tenant.Create(ctx, review); err != nil {
			return fmt.Errorf("asking whether the tenant may %s: %w", what, err)
		} else if !review.Status.Allowed {
			return fmt.Errorf("the tenant's service account %s/%s may not %s there, which the analysis needs", account.Namespace, account.Name, what)
		}
	}
	return nil
}
