package release

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content/pruning"
	"github.com/slipway/slipway/internal/hub/release/plan"
)

// memory is what the controller keeps between passes. Losing it in a restart costs only time.
type memory struct {
	mu         sync.Mutex
	placements map[client.ObjectKey]*placementMemory
	// renewed has the clusters that this process has seen renew their Lease.
	// The status of any other comes from an earlier hub, and may be hours old.
	renewed sets.Set[string]
}

// placementMemory is one Placement's. Its passes run one at a time, so only what a watch or a job also uses needs memory's lock.
type placementMemory struct {
	// chunks has those of each index that the last pass read, by the UID of its Secret, which is immutable.
	chunks  map[types.UID][]v1alpha1.Digest
	losses  map[plan.Change]pruning.Loss
	renders map[plan.RenderID]*atomic.Pointer[finishedRender]
	// content has the Secrets whose creation or deletion wakes the Placement.
	content   sets.Set[v1alpha1.Digest]
	selection *selectionState
	// yieldedAt is when the last plan was dropped for another Placement's rollback. It is zero if it was not.
	yieldedAt time.Time
}

// of returns a Placement's memory. If the Placement no longer exists, it does so for the last time.
func (m *memory) of(key client.ObjectKey, exists bool) *placementMemory {
	m.mu.Lock()
	defer m.mu.Unlock()
	kept := cmp.Or(m.placements[key], &placementMemory{})
	if m.placements[key] = kept; !exists {
		delete(m.placements, key)
	}
	return kept
}

func (m *memory) locked(access func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	access()
}

// keysWhere calls matches with the lock held. The keys are sorted, so that a simulation is repeatable.
func (m *memory) keysWhere(matches func(client.ObjectKey, *placementMemory) bool) (keys []client.ObjectKey) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, kept := range m.placements {
		if matches(key, kept) {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b client.ObjectKey) int { return cmp.Compare(a.String(), b.String()) })
	return keys
}

// noteRenewal takes an update of a Lease, and reports whether it is its cluster's first renewal.
func (m *memory) noteRenewal(before, after client.Object) bool {
	cluster, isAgents := v1alpha1.ClusterOfNamespace(after.GetNamespace())
	if !isAgents || before.(*coordinationv1.Lease).Spec.RenewTime.Equal(after.(*coordinationv1.Lease).Spec.RenewTime) {
		return false
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	isFirst := !m.renewed.Has(cluster)
	m.renewed.Insert(cluster)
	return isFirst
}
