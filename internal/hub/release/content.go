package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/content/pruning"
	"github.com/slipway/slipway/internal/hub/release/plan"
)

// placementsThatUse implements wiring.KeysFunc for Secrets. A Placement may have an index for
// every cluster, so a Secret wakes only the Placements that name it.
func (m *memory) placementsThatUse(_ context.Context, secret client.Object) ([]client.ObjectKey, error) {
	digest, _ := content.DigestOfSecret(secret.GetName())
	return m.keysWhere(func(key client.ObjectKey, kept *placementMemory) bool {
		return key.Namespace == secret.GetNamespace() && kept.content.Has(digest)
	}), nil
}

// observeContent fills in what is stored: the pins, the chunks of each index, and what is incomplete.
// A Secret that cannot be decoded counts as missing.
func (r *reconciler) observeContent(ctx context.Context, kept *placementMemory, observed *plan.Observed) (err error) {
	observed.Pins, observed.Chunks, observed.Incomplete = map[v1alpha1.Digest]content.Pins{}, map[v1alpha1.Digest][]v1alpha1.Digest{}, sets.New[v1alpha1.Digest]()
	// find returns nil for a Secret that does not exist, and after an error. The Secret must not be changed.
	find := func(reader client.Reader, digest v1alpha1.Digest) *corev1.Secret {
		secret, key := &corev1.Secret{}, client.ObjectKey{Namespace: observed.Key.Namespace, Name: content.SecretName(digest)}
		getErr := reader.Get(ctx, key, secret, client.UnsafeDisableDeepCopy)
		if getErr == nil {
			return secret
		} else if !apierrors.IsNotFound(getErr) {
			err = fmt.Errorf("reading content %s: %w", digest, getErr)
		}
		return nil
	}
	for _, digest := range plan.PinsInUse(*observed) {
		secret := find(r.API, digest)
		if secret == nil {
			observed.Incomplete.Insert(digest)
			secret = cmp.Or(find(r.API.Live, digest), &corev1.Secret{})
		}
		if pins, err := content.OpenPins(secret); err == nil {
			observed.Pins[digest] = pins
		}
	}

	// Each Secret is watched before it is read, so that no change is missed.
	indexes, chunks, opened := namedContent(*observed), sets.New[v1alpha1.Digest](), map[types.UID][]v1alpha1.Digest{}
	r.memory.locked(func() { kept.content = indexes.Union(observed.Incomplete) })
	for _, digest := range sets.List(indexes) {
		secret := find(r.API, digest)
		if secret == nil {
			continue
		}
		listed, isKnown := kept.chunks[secret.UID]
		if !isKnown {
			index, err := content.OpenIndex(secret)
			if err != nil {
				continue
			}
			listed = index.Chunks
		}
		observed.Chunks[digest], opened[secret.UID] = listed, listed
		chunks.Insert(listed...)
	}
	r.memory.locked(func() { kept.chunks, kept.content = opened, kept.content.Union(chunks) })

	missing := sets.New(slices.DeleteFunc(sets.List(chunks), func(digest v1alpha1.Digest) bool { return find(r.API, digest) != nil })...)
	for digest := range indexes {
		if observed.Chunks[digest] == nil || missing.HasAny(observed.Chunks[digest]...) {
			observed.Incomplete.Insert(digest)
		}
	}
	return err
}

// namedContent is each content that the plan may have to release or grant.
func namedContent(observed plan.Observed) sets.Set[v1alpha1.Digest] {
	named := sets.New[v1alpha1.Digest]()
	if wanted := observed.Placement.Spec.Content; wanted != nil {
		named.Insert(wanted.Digests()...)
	}
	if observed.Source != nil {
		if build := observed.Source.BuildOf(observed.Placement); build != nil && build.Content != nil {
			named.Insert(build.Content.Digests()...)
		}
	}
	for i := range observed.Releases {
		named.Insert(observed.Releases[i].Spec.Content.Digests()...)
	}
	for i := range observed.Works {
		named.Insert(observed.Works[i].Spec.Content)
	}
	for _, pins := range observed.Pins {
		named.Insert(slices.Collect(maps.Values(pins.Clusters))...)
	}
	for _, rendering := range observed.Rendered {
		named.Insert(slices.Collect(maps.Values(rendering.Clusters))...)
	}
	return named.Delete("")
}

// readLosses works out what each change would prune, unless it is known. It leaves out a change whose content cannot be read.
func readLosses(ctx context.Context, stored pruning.Stored, changes []plan.ClusterChange, known map[plan.Change]pruning.Loss) (map[plan.Change]pruning.Loss, error) {
	losses, tried := map[plan.Change]pruning.Loss{}, sets.New[plan.Change]()
	for _, c := range changes {
		if loss, isKnown := known[c.Change]; isKnown {
			losses[c.Change] = loss
		} else if !tried.Has(c.Change) {
			tried.Insert(c.Change)
			if loss, err := stored.Between(ctx, c.Before, c.After); err == nil {
				losses[c.Change] = loss
			} else if !apierrors.IsNotFound(err) && !errors.Is(err, content.ErrInvalid) {
				return known, err
			}
		}
	}
	return losses, nil
}
