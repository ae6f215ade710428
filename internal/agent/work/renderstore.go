package work

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// renderLabel on a Secret of a renderStore is a hash of the Work's name.
const renderLabel = "slipway.dev/render-of"

// renderStore keeps one Work's renders and delete hooks on the member cluster, in the format of content. Renders
// share the chunks that they have in common. It is a content.Getter of those Secrets, by their names as content.
type renderStore struct {
	member wiring.API
	work   string
}

func (r *reconciler) renderStore(work string) renderStore {
	return renderStore{r.Member, work}
}

func (s renderStore) id() string {
	sum := sha256.Sum256([]byte(s.work))
	return hex.EncodeToString(sum[:8])
}

func (s renderStore) key(contentName string) client.ObjectKey {
	digest, _ := content.DigestOfSecret(contentName)
	_, sum, _ := strings.Cut(string(digest), ":")
	return client.ObjectKey{Namespace: v1alpha1.SystemNamespace, Name: "slipway-render-" + s.id() + "-" + sum}
}

// Get implements content.Getter.
func (s renderStore) Get(ctx context.Context, key client.ObjectKey, secret client.Object, options ...client.GetOption) error {
	err := s.member.Live.Get(ctx, s.key(key.Name), secret, options...)
	secret.SetName(key.Name)
	return err
}

// isCached reports whether the cache shows every one of the Secrets.
func (s renderStore) isCached(ctx context.Context, digests []v1alpha1.Digest) bool {
	for _, digest := range digests {
		if s.member.Get(ctx, s.key(content.SecretName(digest)), &corev1.Secret{}, client.UnsafeDisableDeepCopy) != nil {
			return false
		}
	}
	return true
}

func (s renderStore) list(ctx context.Context) (sets.Set[string], error) {
	stored := &metav1.PartialObjectMetadataList{}
	stored.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("SecretList"))
	if err := s.member.Live.List(ctx, stored, client.InNamespace(v1alpha1.SystemNamespace), client.MatchingLabels{renderLabel: s.id()}); err != nil {
		return nil, fmt.Errorf("listing the stored renders: %w", err)
	}
	names := sets.New[string]()
	for _, secret := range stored.Items {
		names.Insert(secret.Name)
	}
	return names, nil
}

func (s renderStore) put(ctx context.Context, runner wiring.Runner, packed content.Package) error {
	stored, err := s.list(ctx)
	if err != nil {
		return err
	}
	return runner.Each(ctx, len(packed.Secrets), func(ctx context.Context, i int) error {
		secret, key := packed.Secrets[i].DeepCopy(), s.key(packed.Secrets[i].Name)
		if stored.Has(key.Name) {
			return nil
		}
		secret.ObjectMeta = metav1.ObjectMeta{
			Namespace: key.Namespace, Name: key.Name, Annotations: map[string]string{v1alpha1.OwnerAnnotation: s.work},
			// The agent's cache of Secrets has only those with MirrorLabel.
			Labels: map[string]string{renderLabel: s.id(), v1alpha1.MirrorLabel: "render"},
		}
		if err := client.IgnoreAlreadyExists(s.member.Create(ctx, secret)); err != nil {
			return fmt.Errorf("storing the render in the Secret %s: %w", key, err)
		}
		return nil
	})
}

// keepOnly deletes every Secret that none of the digests needs.
func (s renderStore) keepOnly(ctx context.Context, digests sets.Set[v1alpha1.Digest]) error {
	unused, err := s.list(ctx)
	if err != nil {
		return err
	}
	for _, digest := range sets.List(digests) {
		index, err := content.FetchIndex(ctx, s, "", digest)
		if err != nil && !isLost(err) {
			return err
		}
		for _, digest := range append(index.Chunks, digest) {
			unused.Delete(s.key(content.SecretName(digest)).Name)
		}
	}
	for _, name := range sets.List(unused) {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.SystemNamespace, Name: name}}
		if err := client.IgnoreNotFound(s.member.Delete(ctx, secret)); err != nil {
			return fmt.Errorf("deleting the Secret %s of an old render: %w", name, err)
		}
	}
	return nil
}

// deleteStrayRenders deletes what is stored for a Work that has neither an Inventory nor a copy on the hub.
// A request to store a render can reach the API server after the removal has ended.
func (r *reconciler) deleteStrayRenders(ctx context.Context, name string) error {
	store := r.renderStore(name)
	var cached corev1.SecretList
	if err := r.Member.List(ctx, &cached, client.InNamespace(v1alpha1.SystemNamespace), client.MatchingLabels{renderLabel: store.id()}, client.UnsafeDisableDeepCopy); err != nil {
		return fmt.Errorf("listing the cached renders: %w", err)
	}
	if shards, err := r.shardsBy(ctx, byWork, name); err != nil || len(shards) > 0 || len(cached.Items) == 0 {
		return err
	}
	if err := r.Member.Confirm(ctx, &v1alpha1.Inventory{ObjectMeta: metav1.ObjectMeta{Name: name}}); err != nil {
		return err
	}
	if err := r.Hub.Confirm(ctx, &v1alpha1.Work{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.MemberNamespace(r.Cluster), Name: name}}); err != nil {
		return err
	}
	return store.keepOnly(ctx, nil)
}

// workOfRender is the key of the Work that a Secret of a renderStore belongs to.
func workOfRender(secret client.Object) (client.ObjectKey, bool) {
	return client.ObjectKey{Name: secret.GetAnnotations()[v1alpha1.OwnerAnnotation]}, secret.GetLabels()[renderLabel] != ""
}

// storedDigests are what a lifecycle refers to.
func storedDigests(lifecycle *v1alpha1.Lifecycle) sets.Set[v1alpha1.Digest] {
	digests := sets.New[v1alpha1.Digest]()
	if lifecycle != nil {
		for _, render := range lifecycle.Renders {
			digests.Insert(render.Digest)
		}
		digests.Insert(lifecycle.DeleteHooks)
	}
	return digests.Delete("")
}
