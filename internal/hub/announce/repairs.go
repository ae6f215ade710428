package announce

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/announce/plan"
	"github.com/slipway/slipway/internal/hub/link"
)

// repairInterval is the least time between two writes of one Event about repairs.
const repairInterval = 10 * time.Second

// repairController reports the drift that agents have repaired. Its keys are those of Works.
func repairController(env wiring.Environment, dashboard link.Dashboard) wiring.Controller {
	report := func(observed plan.Repairs, now time.Time) planning.Plan {
		observed.Dashboard = dashboard
		return plan.ReportRepairs(observed, now)
	}
	repairsOf := func(work client.Object) []v1alpha1.Repair { return work.(*v1alpha1.Work).Status.Repairs }
	return wiring.Controller{
		Name:       "announce-repairs",
		Reconciler: wiring.Paced(env.Clock, repairInterval, wiring.Planned(env, observeRepairs, report)),
		Watches: []wiring.Watch{{
			Side: wiring.Hub, Kind: &v1alpha1.Work{},
			Keys: wiring.Keys(func(work client.Object) (client.ObjectKey, bool) {
				return client.ObjectKeyFromObject(work), len(repairsOf(work)) > 0
			}),
			Matters: func(before, after client.Object) bool {
				return !equality.Semantic.DeepEqual(repairsOf(before), repairsOf(after))
			},
		}},
	}
}

func observeRepairs(ctx context.Context, api wiring.API, work client.ObjectKey) (observed plan.Repairs, err error) {
	if observed.Work, err = wiring.Find[v1alpha1.Work](ctx, api, work); err != nil {
		return observed, err
	}
	observed.Event, err = wiring.Find[corev1.Event](ctx, api, plan.RepairEventOf(work))
	return observed, err
}
