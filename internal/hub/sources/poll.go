package sources

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/sources/plan"
)

// pollTimeout includes the wait for the builder to be free. It leaves the pass enough time to report that it ran out.
const pollTimeout = 9 * time.Minute

// poll resolves the Source's ref, builds what is outdated, and stores it. An error is one of reading from the hub.
func (r *reconciler) poll(ctx context.Context, observed plan.Observed, memory plan.Memory) (plan.Poll, error) {
	resolved, err := r.readStored(ctx, observed)
	if err != nil {
		return plan.Poll{}, err
	}
	var failure *builder.Failure
	if resolved.Source, failure = plan.Connect(observed.Source, observed.Tenant, resolved.Secrets); failure != nil {
		return plan.Poll{Failure: failure}, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, pollTimeout, fmt.Errorf("the builder has not answered within %s", pollTimeout))
	defer cancel()
	if resolved.Revision, err = r.builder.Resolve(ctx, resolved.Source); err != nil {
		return plan.Poll{Failure: builder.FailureOf(err, v1alpha1.ReasonBuilderUnavailable)}, nil
	}
	job, poll := plan.NextJob(observed, memory, resolved)
	if job == nil {
		return poll, nil
	}
	response, err := r.build(ctx, observed.Source, job)
	if err != nil {
		return plan.Poll{Failure: builder.FailureOf(err, v1alpha1.ReasonBuilderUnavailable), Job: job.ID}, nil
	}
	built, packages := job.Finish(observed, response, r.Clock.Now())
	if err := r.store(ctx, observed.Source.Namespace, packages); err != nil {
		return plan.Poll{Failure: builder.FailureOf(err, v1alpha1.ReasonRetrying)}, nil
	}
	return plan.Poll{Built: built}, nil
}

// readStored reads the Secrets that the Source names, and checks the content that its status names.
func (r *reconciler) readStored(ctx context.Context, observed plan.Observed) (resolved plan.Resolved, err error) {
	resolved.Secrets, resolved.Lost = plan.Secrets{}, sets.New[v1alpha1.Digest]()
	tenant := observed.Source.Namespace
	for _, name := range plan.SecretNames(observed) {
		if resolved.Secrets[name], err = wiring.Find[corev1.Secret](ctx, r.API.Live, client.ObjectKey{Namespace: v1alpha1.SecretsNamespace(tenant), Name: name}); err != nil {
			return resolved, err
		}
	}
	for _, digest := range sets.List(sets.New(observed.Source.Status.Digests()...)) {
		if complete, err := r.isComplete(ctx, tenant, digest); err != nil {
			return resolved, err
		} else if !complete {
			resolved.Lost.Insert(digest)
		}
	}
	return resolved, nil
}

// isComplete reports whether an index and its chunks exist. Building again would not replace an index that cannot be decoded.
func (r *reconciler) isComplete(ctx context.Context, namespace string, digest v1alpha1.Digest) (bool, error) {
	find := func(digest v1alpha1.Digest) (*corev1.Secret, error) {
		key := client.ObjectKey{Namespace: namespace, Name: content.SecretName(digest)}
		if secret, err := wiring.Find[corev1.Secret](ctx, r.API, key); secret != nil || err != nil {
			return secret, err
		}
		return wiring.Find[corev1.Secret](ctx, r.API.Live, key)
	}
	secret, err := find(digest)
	if secret == nil {
		return false, err
	}
	index, _ := content.OpenIndex(secret)
	for _, chunk := range index.Chunks {
		if secret, err := find(chunk); secret == nil {
			return false, err
		}
	}
	return true, nil
}

// build runs a job, and checks the response, because the builder handles what tenants push and the hub writes what it returns.
func (r *reconciler) build(ctx context.Context, source *v1alpha1.Source, job *plan.Job) (response builder.Response, err error) {
	if !job.NeedsFetch() {
		return response, nil
	} else if response, err = r.builder.Build(ctx, job.Request); err != nil {
		return response, err
	}
	folder := response.Placements
	if len(response.Targets) != len(job.Targets) || job.Placements != (folder != nil) || folder != nil && folder.Failure == nil && len(folder.Packages) != 1 {
		return response, fmt.Errorf("the builder's response does not match the request for %d builds", len(job.Targets))
	}
	for _, result := range append(response.Targets, *cmp.Or(folder, &builder.Result{})) {
		for _, packed := range result.Packages {
			if err := packed.Check(); err != nil {
				return response, fmt.Errorf("checking the builder's response: %w", err)
			}
		}
	}
	if folder != nil && folder.Failure == nil { // A folder that is refused is not even stored.
		objects, err := content.Fetch(ctx, folder.Packages[0], source.Namespace, folder.Content.Digest)
		if err == nil {
			err = plan.CheckFolder(source, objects.Objects)
		}
		if err != nil {
			folder.Failure = builder.FailureOf(err, v1alpha1.ReasonPlacementsRefused)
		}
	}
	return response, nil
}

func (r *reconciler) store(ctx context.Context, namespace string, packages []content.Package) error {
	if len(packages) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, content.UploadTimeout)
	defer cancel()
	uploader, err := content.NewUploader(ctx, r.API.Live, r.API, namespace)
	for i := 0; err == nil && i < len(packages); i++ {
		err = uploader.Upload(ctx, packages[i])
	}
	return err
}
