package rollout

import (
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/internal/rollout/plan"
)

// patchesAreKept is longer than any time that a change of a Service or route is given to take effect.
const patchesAreKept = time.Minute

// patches remembers when the latest patches were answered, by their objects' UIDs.
type patches struct {
	mu sync.Mutex
	at map[types.UID]time.Time
}

func (p *patches) note(object types.UID, now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.at, func(_ types.UID, at time.Time) bool { return now.Sub(at).Abs() > patchesAreKept })
	p.at[object] = now
}

// addTo fills in PatchedAt.
func (p *patches) addTo(observed *plan.Observed) {
	p.mu.Lock()
	defer p.mu.Unlock()
	observed.PatchedAt = map[types.UID]time.Time{}
	for _, object := range slices.AppendSeq(slices.Collect(maps.Values(observed.Services)), maps.Values(observed.Routes)) {
		observed.PatchedAt[object.GetUID()] = p.at[object.GetUID()]
	}
}
