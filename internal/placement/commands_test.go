package placement

import (
	"context"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/verify"
)

// busyHub has the placement shop with release 3 in flight. That Release's status is written during every list of Works, as it would be in a large fleet.
func busyHub(t *testing.T) (*Client, *v1alpha1.Release) {
	t.Helper()
	q := withoutQueue(newQueue().UpTo(3))
	objects := []client.Object{q.Placement}
	for i := range q.Releases {
		release := &q.Releases[i]
		release.Namespace, release.Name = q.Key.Namespace, v1alpha1.ReleaseName(q.Key.Name, release.Spec.Number)
		release.Labels = map[string]string{v1alpha1.PlacementLabel: q.Key.Name}
		release.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(q.Placement, v1alpha1.GroupVersion.WithKind("Placement"))}
		objects = append(objects, release)
	}
	inFlight := q.Latest()
	hub := fake.NewClientBuilder().WithScheme(wiring.NewScheme()).WithObjects(objects...).WithInterceptorFuncs(interceptor.Funcs{
		Create: func(_ context.Context, _ client.WithWatch, review client.Object, _ ...client.CreateOption) error {
			review.(*authenticationv1.SelfSubjectReview).Status.UserInfo.Username = "on-call"
			return nil
		},
		List: func(ctx context.Context, hub client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
			if _, isWorks := list.(*v1alpha1.WorkList); isWorks {
				verify.NoError(t, hub.Get(ctx, client.ObjectKeyFromObject(inFlight), inFlight))
				inFlight.Status.Stages[0].Healthy++
				verify.NoError(t, hub.Update(ctx, inFlight))
			}
			return hub.List(ctx, list, options...)
		},
	}).Build()
	return &Client{Hub: hub, Tenant: q.Key.Namespace}, inFlight
}

func TestAnAbortReachesAReleaseThatChangesFasterThanTheFleetIsRead(t *testing.T) {
	c, release := busyHub(t)
	_, err := c.Abort(t.Context(), Target{Name: "shop"})
	verify.NoError(t, err)
	verify.NoError(t, c.Hub.Get(t.Context(), client.ObjectKeyFromObject(release), release))
	verify.Equal(t, "the abort", release.Spec.Abort, &v1alpha1.AbortCommand{Attempt: 1, By: "on-call"})
}

func TestAnOfferedAbortReachesAReleaseThatChangesFasterThanTheFleetIsRead(t *testing.T) {
	c, release := busyHub(t)
	snapshot, err := c.Get(t.Context(), "shop")
	verify.NoError(t, err)
	for _, offer := range Offers(snapshot) {
		if offer.Command.Verb == VerbAbort {
			verify.NoError(t, c.Do(t.Context(), "shop", offer.Command))
		}
	}
	verify.NoError(t, c.Hub.Get(t.Context(), client.ObjectKeyFromObject(release), release))
	verify.Equal(t, "the abort", release.Spec.Abort, &v1alpha1.AbortCommand{Attempt: 1, By: "on-call"})
}
