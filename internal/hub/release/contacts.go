package release

import (
	"sync"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
)

// contacts are the clusters that this process has seen renew their Lease. Until
// then a cluster is reachable only by the word of an earlier hub, which may be
// hours old. Losing them costs the time to the next renewal.
type contacts struct {
	mu         sync.Mutex
	namespaces sets.Set[string]
}

// note takes an update of a Lease, and reports whether it is its cluster's first renewal.
func (c *contacts) note(before, after client.Object) bool {
	if before.(*coordinationv1.Lease).Spec.RenewTime.Equal(after.(*coordinationv1.Lease).Spec.RenewTime) {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	first := !c.namespaces.Has(after.GetNamespace())
	c.namespaces.Insert(after.GetNamespace())
	return first
}

// silent returns those of the clusters that have not renewed.
func (c *contacts) silent(clusters []v1alpha1.MemberCluster) sets.Set[string] {
	c.mu.Lock()
	defer c.mu.Unlock()
	silent := sets.New[string]()
	for i := range clusters {
		if name := clusters[i].Name; !c.namespaces.Has(v1alpha1.MemberNamespace(name)) {
			silent.Insert(name)
		}
	}
	return silent
}
