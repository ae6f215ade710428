package agent

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	lullLength = 2 * time.Second
	// A lull allocates less than lullBytes, and a burst more than burstBytes between two of them.
	lullBytes, burstBytes = 1 << 20, 16 << 20
)

// returnMemory gives the system back what a burst of work needed, once it is over. An agent
// is at rest nearly always, and would otherwise hold twice its data until long after each release.
func returnMemory(ctx context.Context) {
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	var atTick, atLull uint64
	wait.UntilWithContext(ctx, func(context.Context) {
		metrics.Read(allocated)
		total := allocated[0].Value.Uint64()
		if total-atTick < lullBytes {
			if total-atLull > burstBytes {
				debug.FreeOSMemory()
			}
			atLull = total
		}
		atTick = total
	}, lullLength)
}
