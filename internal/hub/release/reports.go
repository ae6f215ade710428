package release

import (
	"sync"
	"time"

	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
)

// reports time the Placements' latest writes, by which news is paced. Losing them delays some by a moment.
type reports struct {
	clock clock.PassiveClock

	mu   sync.Mutex
	seen map[client.ObjectKey]report
}

type report struct {
	resourceVersion string
	at              time.Time
}

// firstSeen is when this process first saw this version of a Placement, which is nil if there is none.
func (r *reports) firstSeen(key client.ObjectKey, placement *v1alpha1.Placement) time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	if placement == nil {
		delete(r.seen, key)
	} else if r.seen[key].resourceVersion != placement.ResourceVersion {
		r.seen[key] = report{placement.ResourceVersion, r.clock.Now()}
	}
	return r.seen[key].at
}
