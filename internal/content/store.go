package content

import (
	"bytes"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
)

// The collector and uploaders never race. The collector marks a Secret that
// nothing names, and deletes it a Grace later, only if it is unchanged. An
// uploader unmarks what it reuses, and names its content within UploadTimeout.
const (
	// UnusedAnnotation is the collector's mark, and holds the time at which it was set.
	UnusedAnnotation = "slipway.dev/unused-since"
	// Grace is how long a mark stands before its Secret is deleted.
	Grace = 15 * time.Minute
	// UploadTimeout bounds an upload together with the write that names it.
	UploadTimeout = Grace / 3
)

// Upload stores those of a package's Secrets that the namespace lacks, the
// index last. It writes nothing if they are all there. hub must not be cached.
func Upload(ctx context.Context, hub client.Client, namespace string, packed Package) error {
	stored := &metav1.PartialObjectMetadataList{}
	stored.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("SecretList"))
	if err := hub.List(ctx, stored, client.InNamespace(namespace), client.HasLabels{RoleLabel}); err != nil {
		return fmt.Errorf("listing stored content: %w", err)
	}
	marked := make(map[string]bool, len(stored.Items))
	for _, secret := range stored.Items {
		marked[secret.Name] = metav1.HasAnnotation(secret.ObjectMeta, UnusedAnnotation)
	}
	for _, secret := range packed.Secrets {
		isMarked, exists := marked[secret.Name]
		if exists && !isMarked {
			continue
		}
		secret = secret.DeepCopy()
		secret.Namespace = namespace
		if err := put(ctx, hub, secret, exists); err != nil {
			return fmt.Errorf("storing content in Secret %s/%s: %w", namespace, secret.Name, err)
		}
	}
	return nil
}

func put(ctx context.Context, hub client.Client, secret *corev1.Secret, marked bool) error {
	if marked {
		unmark := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:null}}}`, UnusedAnnotation)
		if err := hub.Patch(ctx, secret.DeepCopy(), client.RawPatch(types.MergePatchType, unmark)); !apierrors.IsNotFound(err) {
			return err
		}
	}
	return client.IgnoreAlreadyExists(hub.Create(ctx, secret))
}

// Fetch reads content whole, or not at all. An error is ErrInvalid, or that of a read.
func Fetch(ctx context.Context, hub client.Reader, namespace string, digest v1alpha1.Digest) (Content, error) {
	get := func(digest v1alpha1.Digest) (*corev1.Secret, error) {
		secret := &corev1.Secret{}
		if err := hub.Get(ctx, client.ObjectKey{Namespace: namespace, Name: SecretName(digest)}, secret); err != nil {
			return nil, fmt.Errorf("reading content from the hub: %w", err)
		}
		return secret, nil
	}
	secret, err := get(digest)
	if err != nil {
		return Content{}, err
	}
	index, err := OpenIndex(secret)
	if err != nil {
		return Content{}, err
	}
	content := Content{Namespace: index.Namespace}
	for _, chunk := range index.Chunks {
		secret, err := get(chunk)
		if err != nil {
			return Content{}, err
		}
		objects, err := openChunk(secret)
		if err != nil {
			return Content{}, err
		}
		content.Objects = append(content.Objects, objects...)
	}
	if len(content.Objects) != index.Objects {
		return Content{}, fmt.Errorf("%w: the index promises %d objects, and the chunks hold %d", ErrInvalid, index.Objects, len(content.Objects))
	}
	return content, nil
}

func openChunk(secret *corev1.Secret) ([]*unstructured.Unstructured, error) {
	blob, err := open(secret)
	if err != nil {
		return nil, err
	}
	var objects []*unstructured.Unstructured
	for line := range bytes.Lines(blob) {
		object := &unstructured.Unstructured{}
		// The decoder's error is dropped because it quotes the object.
		if err := object.UnmarshalJSON(line); err != nil || object.GetName() == "" {
			return nil, fmt.Errorf("%w: line %d of Secret %s/%s is not an object", ErrInvalid, len(objects)+1, secret.Namespace, secret.Name)
		}
		objects = append(objects, object)
	}
	return objects, nil
}
