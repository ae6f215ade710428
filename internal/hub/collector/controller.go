// Package collector is the hub's controller that deletes content which nothing names.
package collector

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/collector/plan"
)

// byContent indexes Works by the key of the Secret that they name.
const byContent = "content"

// minInterval rate-limits the collector, since every Work of a release wakes it.
const minInterval = time.Second

// Controller declares the controller. Its keys are the names of namespaces.
func Controller(env wiring.Environment) wiring.Controller {
	itsTenant := wiring.Keys(func(object client.Object) (client.ObjectKey, bool) {
		return client.ObjectKey{Name: tenantOf(object)}, true
	})
	changesContent := func(before, after client.Object) bool { return !slices.Equal(namedBy(before), namedBy(after)) }
	observeNow := func(ctx context.Context, hub wiring.API, key client.ObjectKey) (plan.Observed, error) {
		return observe(ctx, hub, key, env.Clock.Now().Add(minInterval)) // The plan is made a moment later.
	}
	return wiring.Controller{
		Name:       "collector",
		Reconciler: wiring.Paced(env.Clock, minInterval, wiring.Planned(env, observeNow, plan.Plan)),
		Watches: []wiring.Watch{
			{Side: wiring.Hub, Kind: &corev1.Secret{}, Keys: itsTenant},
			{Side: wiring.Hub, Kind: &v1alpha1.Placement{}, Keys: itsTenant, Matters: changesContent},
			{Side: wiring.Hub, Kind: &v1alpha1.Source{}, Keys: itsTenant, Matters: changesContent},
			{Side: wiring.Hub, Kind: &v1alpha1.Release{}, Keys: itsTenant, Matters: changesContent},
			{Side: wiring.Hub, Kind: &v1alpha1.Work{}, Keys: itsTenant, Matters: changesContent},
		},
		Indexes: []wiring.Index{{
			Side: wiring.Hub, Kind: &v1alpha1.Work{}, Name: byContent, AcrossNamespaces: true,
			Values: func(work client.Object) []string {
				return []string{tenantOf(work) + "/" + content.SecretName(work.(*v1alpha1.Work).Spec.Content)}
			},
		}},
	}
}

func tenantOf(object client.Object) string {
	if _, isWork := object.(*v1alpha1.Work); isWork {
		tenant, _ := v1alpha1.SplitWorkName(object.GetName())
		return tenant
	}
	return object.GetNamespace()
}

// namedBy are the digests in a Placement, a Source, a Release or a Work. Some may be empty.
func namedBy(object client.Object) []v1alpha1.Digest {
	switch object := object.(type) {
	case *v1alpha1.Placement:
		return append(cmp.Or(object.Spec.Content, &v1alpha1.Content{}).Digests(), object.Status.Selected)
	case *v1alpha1.Source:
		return object.Status.Digests()
	case *v1alpha1.Release:
		return append(object.Spec.Content.Digests(), object.Pins())
	case *v1alpha1.Work:
		return []v1alpha1.Digest{object.Spec.Content}
	}
	return nil
}

// namedIn returns the digests in a tenant's Placements, Sources and Releases.
func namedIn(ctx context.Context, hub client.Reader, tenant string) (sets.Set[v1alpha1.Digest], error) {
	var (
		placements v1alpha1.PlacementList
		sources    v1alpha1.SourceList
		releases   v1alpha1.ReleaseList
	)
	for _, list := range []client.ObjectList{&placements, &sources, &releases} {
		if err := hub.List(ctx, list, client.InNamespace(tenant), client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("listing what names content in %s: %w", tenant, err)
		}
	}
	named := sets.New[v1alpha1.Digest]()
	for i := range placements.Items {
		named.Insert(namedBy(&placements.Items[i])...)
	}
	for i := range sources.Items {
		named.Insert(namedBy(&sources.Items[i])...)
	}
	for i := range releases.Items {
		named.Insert(namedBy(&releases.Items[i])...)
	}
	return named, nil
}

// observe also asks the API server before anything is deleted, since a watch can be stuck for longer than content.Grace.
func observe(ctx context.Context, hub wiring.API, key client.ObjectKey, now time.Time) (plan.Observed, error) {
	observed, err := observeCache(ctx, hub, key)
	if err != nil || !plan.MayDelete(observed, now) {
		return observed, err
	}
	named, err := namedIn(ctx, hub.Live, key.Name)
	observed.Named = observed.Named.Union(named)
	return observed, err
}

func observeCache(ctx context.Context, hub wiring.API, key client.ObjectKey) (plan.Observed, error) {
	var secrets corev1.SecretList
	if err := hub.List(ctx, &secrets, client.InNamespace(key.Name), client.UnsafeDisableDeepCopy); err != nil {
		return plan.Observed{}, fmt.Errorf("listing the content of %s: %w", key.Name, err)
	}
	secrets.Items = slices.DeleteFunc(secrets.Items, func(secret corev1.Secret) bool { return secret.Labels[content.RoleLabel] == "" })
	named, err := namedIn(ctx, hub, key.Name)
	if err != nil {
		return plan.Observed{}, err
	}
	// Works are too many to list. They name only indexes, and mostly those that a Release names too.
	for i := range secrets.Items {
		secret := &secrets.Items[i]
		digest, _ := content.DigestOfSecret(secret.Name)
		if named.Has(digest) || secret.Labels[content.RoleLabel] != content.RoleIndex {
			continue
		}
		var works v1alpha1.WorkList
		if err := hub.List(ctx, &works, client.MatchingFields{byContent: key.Name + "/" + secret.Name}, client.Limit(1), client.UnsafeDisableDeepCopy); err != nil {
			return plan.Observed{}, fmt.Errorf("listing the Works that name %s: %w", digest, err)
		}
		if len(works.Items) > 0 {
			named.Insert(digest)
		}
	}
	return plan.Observed{Secrets: secrets.Items, Named: named}, nil
}
