package plan

import (
	"fmt"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/verify"
)

// pods is the size of the canary, and of stable.
type pods [2]int32

// stateFor is an update at its first step, in which stable has all the pods.
func stateFor(replicas int32, canary v1alpha1.CanaryStrategy) state {
	rollout := &v1alpha1.Rollout{Spec: v1alpha1.RolloutSpec{Replicas: &replicas, Strategy: v1alpha1.RolloutStrategy{Canary: &canary}}}
	stable, latest := &version{hash: "stable", set: &appsv1.ReplicaSet{}, size: replicas, available: replicas}, &version{hash: "canary", set: &appsv1.ReplicaSet{}}
	return state{spec: specOf(rollout), now: time.Unix(0, 0), versions: versions{stable, latest}, stable: stable, latest: latest, progressing: true}
}

func TestANewVersionGetsNoFirstPodWhileItsConfigIsUnknown(t *testing.T) {
	known := stateFor(2, v1alpha1.CanaryStrategy{})
	var status v1alpha1.RolloutStatus
	status.StableRS, status.CurrentPodHash, status.CurrentStepIndex = "stable", "canary", new(int32(0))
	if s := newState(Observed{}, known.spec, known.versions, status, known.now); !s.progressing || mayScaleUp(s, s.latest) {
		t.Errorf("it may grow, or is not progressing: %+v", s)
	}
}

// The expected sizes are those that Argo Rollouts gives.
func TestRounding(t *testing.T) {
	for _, c := range []struct {
		replicas, weight                    int32
		surge, unavailable                  string
		firstMove, settled, routed, dynamic pods
	}{
		{10, 10, "25%", "25%", pods{1, 9}, pods{1, 9}, pods{1, 10}, pods{1, 9}},
		{10, 5, "25%", "25%", pods{1, 10}, pods{1, 10}, pods{1, 10}, pods{1, 10}},
		{10, 1, "25%", "25%", pods{1, 10}, pods{1, 10}, pods{1, 10}, pods{1, 10}},
		{10, 14, "1", "0", pods{1, 10}, pods{1, 9}, pods{2, 10}, pods{2, 9}},
		{10, 15, "1", "0", pods{1, 10}, pods{2, 9}, pods{2, 10}, pods{2, 9}},
		{10, 15, "0", "1", pods{0, 9}, pods{2, 8}, pods{2, 10}, pods{2, 9}},
		{10, 30, "3", "0", pods{3, 10}, pods{3, 7}, pods{3, 10}, pods{3, 7}},
		{10, 30, "0", "5", pods{0, 7}, pods{3, 7}, pods{3, 10}, pods{3, 7}},
		{10, 50, "1", "0", pods{1, 10}, pods{5, 5}, pods{5, 10}, pods{5, 5}},
		{10, 99, "1", "0", pods{1, 10}, pods{10, 1}, pods{10, 10}, pods{10, 1}},
		{10, 99, "0", "1", pods{0, 9}, pods{9, 1}, pods{10, 10}, pods{10, 1}},
		{10, 100, "25%", "25%", pods{3, 8}, pods{10, 0}, pods{10, 10}, pods{10, 0}},
		{5, 20, "25%", "25%", pods{1, 4}, pods{1, 4}, pods{1, 5}, pods{1, 4}},
		{5, 30, "25%", "25%", pods{2, 4}, pods{2, 4}, pods{2, 5}, pods{2, 4}},
		{5, 50, "25%", "25%", pods{2, 4}, pods{3, 3}, pods{3, 5}, pods{3, 3}},
		{5, 50, "0", "1", pods{0, 4}, pods{3, 2}, pods{3, 5}, pods{3, 3}},
		{3, 50, "1", "0", pods{1, 3}, pods{2, 2}, pods{2, 3}, pods{2, 2}},
		{3, 50, "0", "1", pods{0, 2}, pods{2, 1}, pods{2, 3}, pods{2, 2}},
		{2, 10, "1", "0", pods{1, 2}, pods{1, 2}, pods{1, 2}, pods{1, 2}},
		{1, 5, "1", "0", pods{1, 1}, pods{1, 1}, pods{1, 1}, pods{1, 1}},
		{1, 95, "1", "0", pods{1, 1}, pods{1, 1}, pods{1, 1}, pods{1, 1}},
		{1, 49, "0", "1", pods{0, 1}, pods{0, 1}, pods{1, 1}, pods{1, 1}},
		{1, 50, "0", "1", pods{0, 0}, pods{1, 0}, pods{1, 1}, pods{1, 1}},
		{0, 50, "1", "0", pods{0, 0}, pods{0, 0}, pods{0, 0}, pods{0, 0}},
	} {
		t.Run(fmt.Sprintf("%d at %d%% with %s and %s", c.replicas, c.weight, c.surge, c.unavailable), func(t *testing.T) {
			strategy := v1alpha1.CanaryStrategy{MaxSurge: new(intstr.Parse(c.surge)), MaxUnavailable: new(intstr.Parse(c.unavailable))}
			s, step := stateFor(c.replicas, strategy), setting{weight: c.weight}
			var moves []pods
			for len(moves) < 2 || moves[len(moves)-1] != moves[len(moves)-2] {
				next := planChange(s, targetOf(s, step), traffic{}, nil)
				moves = append(moves, pods{next.sizes[s.latest], next.sizes[s.stable]})
				for v, size := range next.sizes {
					v.size, v.available = size, size
				}
			}
			verify.Equal(t, "the first move", moves[0], c.firstMove)
			verify.Equal(t, "the settled ratio", moves[len(moves)-1], c.settled)

			strategy.TrafficRouting = &v1alpha1.TrafficRouting{}
			routed := targetOf(stateFor(c.replicas, strategy), step)
			verify.Equal(t, "the routed size", pods{routed.canary, routed.stable}, c.routed)
			strategy.DynamicStableScale = true
			dynamic := targetOf(stateFor(c.replicas, strategy), step)
			verify.Equal(t, "the dynamic size", pods{dynamic.canary, dynamic.stable}, c.dynamic)
		})
	}
}
