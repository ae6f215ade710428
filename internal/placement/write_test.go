package placement

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/verify"
)

func TestASubmissionOutlastsOnlyTheProgressOfARelease(t *testing.T) {
	for name, test := range map[string]struct {
		meanwhile func(*v1alpha1.Placement)
		isWritten bool
	}{
		"other clusters are awaited": {func(p *v1alpha1.Placement) { p.Status.Conditions[0].Message = "Stage prod waits for prod-us" }, true},
		"it is held":                 {func(p *v1alpha1.Placement) { p.Status.Conditions[0].Reason = string(v1alpha1.ReasonHeld) }, false},
		"another release is made":    {func(p *v1alpha1.Placement) { p.Status.LatestRelease++ }, false},
		"its spec is edited":         {func(p *v1alpha1.Placement) { p.Generation++ }, false},
		"it is labelled":             {func(p *v1alpha1.Placement) { p.Labels = map[string]string{"team": "shop"} }, false},
		"it is annotated":            {func(p *v1alpha1.Placement) { p.Annotations = map[string]string{"team": "shop"} }, false},
	} {
		t.Run(name, func(t *testing.T) {
			before := newQueue().Placement
			before.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionReady, Reason: string(v1alpha1.ReasonWaitingForCluster), Message: "Stage prod waits for prod-eu"}}
			hub := fake.NewClientBuilder().WithScheme(wiring.NewScheme()).WithObjects(before).Build()
			stored, submitted := before.DeepCopy(), before.DeepCopy()
			test.meanwhile(stored)
			verify.NoError(t, hub.Update(t.Context(), stored))

			submitted.Spec.Suspend = true
			err := writePlacement(t.Context(), hub, before, submitted)
			verify.Equal(t, "is stale", wiring.IsStale(err), !test.isWritten)
			verify.NoError(t, hub.Get(t.Context(), client.ObjectKeyFromObject(stored), stored))
			verify.Equal(t, "is written", stored.Spec.Suspend, test.isWritten)
		})
	}
}
