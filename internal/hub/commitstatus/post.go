package commitstatus

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/commitstatus/plan"
	"github.com/slipway/slipway/internal/hub/githost"
	"github.com/slipway/slipway/internal/hub/link"
	"github.com/slipway/slipway/internal/phrase"
)

// ReasonFailed is the reason of the Event that a Source gets when a post fails.
const ReasonFailed = "CommitStatusFailed"

// maxEventMessage is the most that an Event takes.
const maxEventMessage = 1024

// post makes one attempt, and notes its outcome in retries. It returns only errors of the API server.
func (r *reconciler) post(ctx context.Context, observed plan.Observed, post plan.Post, retries *retries) error {
	source := observed.Source
	request, err := r.requestFor(ctx, source, post)
	if err != nil {
		return err
	}
	request.Pipeline = plan.RunningIn(observed, post.SHA)
	pipeline, failure := r.host.Post(ctx, request)
	if retries.note(post, pipeline, failure, r.Clock.Now()); failure == nil {
		return nil
	}
	log.FromContext(ctx).Error(failure, "Cannot post a commit status", "placement", post.Placement, "commit", post.SHA)
	// The Source's owner may not be able to read the hub's log. The name allows one Event for each commit.
	now := metav1.NewTime(r.Clock.Now())
	return client.IgnoreAlreadyExists(r.API.Create(ctx, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: source.Namespace, Name: fmt.Sprintf("%s.commit-status.%.12s", source.Name, post.SHA)},
		InvolvedObject: corev1.ObjectReference{APIVersion: v1alpha1.GroupVersion.String(), Kind: "Source", Namespace: source.Namespace, Name: source.Name, UID: source.UID},
		Type:           corev1.EventTypeWarning, Reason: ReasonFailed,
		Message:        phrase.Shorten(fmt.Sprintf("Cannot post the status of %s on commit %s: %v", post.Placement, post.SHA, failure), maxEventMessage),
		Source:         corev1.EventSource{Component: "slipway-hub"},
		FirstTimestamp: now, LastTimestamp: now, Count: 1,
	}))
}

// requestFor leaves out a Secret that is missing, which the host's client then reports.
func (r *reconciler) requestFor(ctx context.Context, source *v1alpha1.Source, post plan.Post) (request githost.Request, err error) {
	request = githost.Request{Source: source.Spec, SHA: post.SHA, Context: plan.Context(source, post.Placement), State: post.State, Description: post.Description}
	if revision := source.Status.Revision; revision != nil && revision.Commit != nil && revision.Commit.SHA == post.SHA && source.Spec.Git.Ref.Semver != "" {
		request.Tag = revision.Ref
	}
	page := link.Page{Tenant: source.Namespace}
	if post.Placement != plan.Folder {
		page.Placement, page.Release = post.Placement, post.Release
	}
	request.TargetURL = r.dashboard.To(page)
	tenant, err := wiring.Find[v1alpha1.Tenant](ctx, r.API.Live, client.ObjectKey{Name: source.Namespace})
	if err != nil {
		return request, err
	}
	request.AllowPrivate = tenant != nil && tenant.Spec.AllowPrivateSources
	read := func(reference *v1alpha1.SourceSecretReference) (map[string][]byte, error) {
		if reference == nil {
			return nil, nil
		}
		secret, err := wiring.Find[corev1.Secret](ctx, r.API.Live, client.ObjectKey{Namespace: v1alpha1.SecretsNamespace(source.Namespace), Name: reference.Name})
		if secret == nil {
			return nil, err
		}
		return secret.Data, nil
	}
	if request.Secret, err = read(&source.Spec.CommitStatus.SecretRef); err != nil {
		return request, err
	}
	if request.Credentials, err = read(source.Spec.SecretRef); err != nil {
		return request, err
	}
	request.Certificates, err = read(source.Spec.CertSecretRef)
	return request, err
}
