package placement

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement/report"
)

const (
	bootstrapOwner = client.FieldOwner("slipway-bootstrap")
	bootstrapPoll  = 100 * time.Millisecond
)

// Bootstrap is a Source of Placements to create or update.
type Bootstrap struct {
	Name string
	// Spec must have Git and Placements.
	Spec v1alpha1.SourceSpec
	// These, unless empty, are stored as the Secrets NAME-credentials, NAME-ca and NAME-age.
	Credentials, Certificates, DecryptionKeys map[string][]byte
}

// Bootstrap stores the Secrets and the Source, and returns the value that asks for its next poll. What an earlier call
// stored stays unless it is given again, and so do the fields that others have set, such as verify.
func (c *Client) Bootstrap(ctx context.Context, b Bootstrap) (poll string, err error) {
	if err := c.checkTenantExists(ctx); err != nil {
		return "", err
	}
	existing, err := wiring.Find[v1alpha1.Source](ctx, c.Hub, c.key(b.Name))
	if err != nil {
		return "", err
	}
	poll = time.Now().UTC().Format(time.RFC3339Nano)
	source := &v1alpha1.Source{ObjectMeta: metav1.ObjectMeta{Namespace: c.Tenant, Name: b.Name}}
	if existing != nil {
		// Another folder would replace the Placements of this one, and so delete their workloads.
		if was := existing.Spec; was.Git == nil || was.Placements == nil || *was.Git != *b.Spec.Git || was.Placements.Path != b.Spec.Placements.Path {
			return "", errkind.BadInput.Errorf("the Source %s exists, and follows another repository, branch or folder; give the new one another name, "+
				"or use `kubectl edit source %[1]s -n %s`, which removes the Placements that the new folder lacks", b.Name, c.Tenant)
		}
		source = existing.DeepCopy()
	}
	spec := &source.Spec
	spec.Git, spec.Insecure = b.Spec.Git, spec.Insecure || b.Spec.Insecure
	spec.Interval, spec.Placements = cmp.Or(b.Spec.Interval, spec.Interval), cmp.Or(spec.Placements, b.Spec.Placements)
	spec.Placements.AllowSources = spec.Placements.AllowSources || b.Spec.Placements.AllowSources
	secrets := map[string]map[string][]byte{}
	secret := func(suffix string, data map[string][]byte) *v1alpha1.SourceSecretReference {
		if len(data) == 0 {
			return nil
		}
		secrets[b.Name+suffix] = data
		return &v1alpha1.SourceSecretReference{Name: b.Name + suffix}
	}
	spec.SecretRef, spec.CertSecretRef = cmp.Or(secret("-credentials", b.Credentials), spec.SecretRef), cmp.Or(secret("-ca", b.Certificates), spec.CertSecretRef)
	if keys := secret("-age", b.DecryptionKeys); keys != nil {
		spec.Decryption = &v1alpha1.SourceDecryption{SecretRef: *keys}
	}
	metav1.SetMetaDataAnnotation(&source.ObjectMeta, v1alpha1.PollAnnotation, poll)

	write := func(hub client.Client) error {
		if existing == nil {
			return hub.Create(ctx, source.DeepCopy())
		}
		return hub.Patch(ctx, source.DeepCopy(), client.MergeFrom(existing))
	}
	// A Source that the API server would refuse must leave no Secret behind.
	if err := write(client.NewDryRunClient(c.Hub)); apierrors.IsInvalid(err) {
		return "", errkind.BadInput.Wrap(err)
	} else if err != nil {
		return "", fmt.Errorf("checking the Source %s: %w", b.Name, err)
	}
	for name, data := range secrets {
		if err := c.storeSecret(ctx, name, data); err != nil {
			return "", err
		}
	}
	if err := write(c.Hub); err != nil {
		return "", fmt.Errorf("storing the Source %s: %w", b.Name, err)
	}
	return poll, nil
}

// storeSecret replaces the keys that an earlier call stored.
func (c *Client) storeSecret(ctx context.Context, name string, data map[string][]byte) error {
	namespace := v1alpha1.SecretsNamespace(c.Tenant)
	err := c.Hub.Apply(ctx, corev1apply.Secret(name, namespace).WithData(data), bootstrapOwner, client.ForceOwnership)
	switch {
	case apierrors.IsNotFound(err):
		return fmt.Errorf("the hub has not created the namespace %s yet; check that it runs, and try again", namespace)
	case err != nil:
		return fmt.Errorf("storing the Secret %s/%s: %w", namespace, name, err)
	}
	return nil
}

// AwaitSource returns a Source once the hub has answered a request for a poll, and has applied and built its Placements.
// It fails unless the Source is then ready.
func (c *Client) AwaitSource(ctx context.Context, name, poll string) (report.Source, error) {
	var source v1alpha1.Source
	err := wait.PollUntilContextCancel(ctx, bootstrapPoll, true, func(ctx context.Context) (bool, error) {
		var read v1alpha1.Source
		if err := c.Hub.Get(ctx, c.key(name), &read); err != nil {
			return false, fmt.Errorf("reading the Source %s: %w", name, err)
		}
		source = read
		// A webhook may have asked for a later poll meanwhile.
		isPolled := slices.Contains([]string{poll, source.Annotations[v1alpha1.PollAnnotation]}, source.Status.LastHandledPoll)
		switch reason := v1alpha1.Reason(source.Status.Ready().Reason); {
		case source.Status.ObservedGeneration != source.Generation:
			return false, nil
		case reason == v1alpha1.ReasonSuspended, reason == v1alpha1.ReasonNoTenant:
			return true, nil
		case !isPolled, reason == v1alpha1.ReasonApplyingPlacements, reason == v1alpha1.ReasonWaitingForSource && source.Status.Revision == nil:
			return false, nil
		case !reason.IsSettled():
			return true, nil
		}
		return c.hasBuiltAll(ctx, &source)
	})
	described := report.DescribeSource(&source)
	switch {
	case err != nil && ctx.Err() != nil:
		err = errkind.InProgress.Errorf("the hub has not polled the Source %s yet; `slipway sources %[1]s` shows its state", name)
	case err == nil && !described.Ready:
		err = errors.New("the Source " + name + " is stored, but not ready: " + described.Message)
	}
	return described, err
}

func (c *Client) hasBuiltAll(ctx context.Context, source *v1alpha1.Source) (bool, error) {
	var placements v1alpha1.PlacementList
	if err := c.Hub.List(ctx, &placements, client.InNamespace(c.Tenant)); err != nil {
		return false, fmt.Errorf("listing placements: %w", err)
	}
	return !slices.ContainsFunc(placements.Items, func(p v1alpha1.Placement) bool {
		return p.Spec.Source != nil && string(p.Spec.Source.Name) == source.Name && p.DeletionTimestamp == nil && source.BuildOf(&p) == nil
	}), nil
}
