package content

import (
	"bytes"
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Getter reads the Secrets of content. A client.Reader is one.
type Getter interface {
	Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error
}

// Fetch reads content whole, or not at all. An error is ErrInvalid, or that of a read.
func Fetch(ctx context.Context, hub Getter, namespace string, digest v1alpha1.Digest) (Content, error) {
	_, index, err := readIndex(ctx, hub, namespace, digest)
	if err != nil {
		return Content{}, err
	}
	fetched, err := FetchAs(ctx, hub, namespace, index, Fetched[*unstructured.Unstructured]{}, keep)
	content := Content{Namespace: index.Namespace, Objects: fetched.Objects, Format: index.ObjectFormat(), HasCanaries: index.Format == FormatCanaries}
	if err == nil && index.Chart {
		content.Chart, content.Objects, err = splitChart(content.Objects)
	}
	return content, err
}

func keep(object *unstructured.Unstructured) (*unstructured.Unstructured, error) { return object, nil }

// FetchIndex reads only the index of some content.
func FetchIndex(ctx context.Context, hub Getter, namespace string, digest v1alpha1.Digest) (Index, error) {
	_, index, err := readIndex(ctx, hub, namespace, digest)
	return index, cmp.Or(err, index.checkLimits(0, 0))
}

// FetchChunk reads one of the chunks that an index names.
func FetchChunk(ctx context.Context, hub Getter, namespace string, digest v1alpha1.Digest) ([]*unstructured.Unstructured, error) {
	read, err := readChunk(ctx, hub, namespace, digest, keep)
	return read.objects, err
}

// FetchChunks reads some of the chunks that an index names, within the limits of a release.
func FetchChunks(ctx context.Context, hub Getter, namespace string, digests []v1alpha1.Digest) (objects []*unstructured.Unstructured, _ error) {
	size := 0
	for _, digest := range digests {
		read, err := readChunk(ctx, hub, namespace, digest, keep)
		objects, size = append(objects, read.objects...), size+read.size
		if err := cmp.Or(err, Index{}.checkLimits(len(objects), size)); err != nil {
			return nil, err
		}
	}
	return objects, nil
}

// Fetched is content whose objects were each made into a T.
type Fetched[T any] struct {
	Objects []T

	chunks map[v1alpha1.Digest]chunk[T]
}

type chunk[T any] struct {
	objects []T
	size    int
}

// FetchAs reads the chunks of an index, for a reader that keeps something smaller than the objects. The chunks
// that earlier has are neither read nor converted again. An error may also be convert's.
func FetchAs[T any](ctx context.Context, hub Getter, namespace string, index Index, earlier Fetched[T], convert func(*unstructured.Unstructured) (T, error)) (Fetched[T], error) {
	var err error
	fetched, size := Fetched[T]{chunks: map[v1alpha1.Digest]chunk[T]{}}, 0
	for _, digest := range index.Chunks {
		part, known := earlier.chunks[digest]
		if !known {
			if part, err = readChunk(ctx, hub, namespace, digest, convert); err != nil {
				return Fetched[T]{}, err
			}
		}
		fetched.chunks[digest], fetched.Objects, size = part, append(fetched.Objects, part.objects...), size+part.size
		if err := index.checkLimits(len(fetched.Objects), size); err != nil {
			return Fetched[T]{}, err
		}
	}
	if len(fetched.Objects) != index.Objects {
		return Fetched[T]{}, fmt.Errorf("%w: the index promises %d objects, and the chunks hold %d", ErrInvalid, index.Objects, len(fetched.Objects))
	}
	return fetched, nil
}

// FetchSecrets returns the index and then the chunks, each with its digest verified, and decodes no object.
func FetchSecrets(ctx context.Context, hub Getter, namespace string, digest v1alpha1.Digest) ([]*corev1.Secret, error) {
	first, index, err := readIndex(ctx, hub, namespace, digest)
	if err != nil {
		return nil, err
	}
	secrets, size := []*corev1.Secret{first}, 0
	for _, digest := range index.Chunks {
		secret, blob, err := readBlob(ctx, hub, namespace, digest)
		if size += len(blob); err == nil {
			err = index.checkLimits(0, size)
		}
		if err != nil {
			return nil, err
		}
		secrets = append(secrets, secret)
	}
	return secrets, nil
}

// checkLimits takes what has been read so far.
func (index Index) checkLimits(objects, size int) error {
	if err := CheckLimits(max(index.Objects, objects, len(index.Chunks)), size); err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	return nil
}

func readBlob(ctx context.Context, hub Getter, namespace string, digest v1alpha1.Digest) (*corev1.Secret, []byte, error) {
	secret := &corev1.Secret{}
	if err := hub.Get(ctx, client.ObjectKey{Namespace: namespace, Name: SecretName(digest)}, secret); err != nil {
		return nil, nil, fmt.Errorf("reading content: %w", err)
	}
	blob, err := open(secret)
	return secret, blob, err
}

func readIndex(ctx context.Context, hub Getter, namespace string, digest v1alpha1.Digest) (*corev1.Secret, Index, error) {
	secret, blob, err := readBlob(ctx, hub, namespace, digest)
	if err != nil {
		return nil, Index{}, err
	}
	index, err := decodeIndex(secret, blob)
	return secret, index, err
}

func readChunk[T any](ctx context.Context, hub Getter, namespace string, digest v1alpha1.Digest, convert func(*unstructured.Unstructured) (T, error)) (chunk[T], error) {
	secret, blob, err := readBlob(ctx, hub, namespace, digest)
	if err != nil {
		return chunk[T]{}, err
	}
	read := chunk[T]{size: len(blob)}
	for line := range bytes.Lines(blob) {
		object := &unstructured.Unstructured{}
		// The decoder's error is dropped because it quotes the object.
		if err := kubejson.Unmarshal(line, &object.Object); err != nil || object.GetKind() == "" || object.GetName() == "" {
			return chunk[T]{}, fmt.Errorf("%w: line %d of Secret %s/%s is not an object", ErrInvalid, len(read.objects)+1, secret.Namespace, secret.Name)
		}
		converted, err := convert(object)
		if err != nil {
			return chunk[T]{}, err
		}
		read.objects = append(read.objects, converted)
	}
	return read, nil
}
