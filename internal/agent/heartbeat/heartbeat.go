// Package heartbeat holds an agent's Lease on the hub, for as long as the agent
// can reach its own cluster.
package heartbeat

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// Renewals are nearly all that a fleet at rest costs the hub. Half of a Lease's duration is left for
// retries, which is enough for one request that hangs, or four that fail.
const (
	renewalsPerLease                       = 2
	attemptsPerLease, firstRetriesPerLease = 4, 40
)

// measureEvery is how often the cluster's properties are measured.
const measureEvery = time.Minute

// Measure returns the properties of an agent's cluster.
type Measure func(context.Context) (v1alpha1.Properties, error)

// Heartbeat renews one cluster's Lease. The cluster's properties are sent with each renewal, and so cost no extra write.
type Heartbeat struct {
	Hub, Member wiring.API
	Clock       clock.PassiveClock
	Cluster     string
	// Duration is how long a renewal holds, in whole seconds.
	Duration time.Duration
	Measure  Measure
	// Restored is called when the hub's data has gone back in time. A watch would then miss new changes.
	Restored func()

	// version is the Lease's resourceVersion after the last renewal. Only Reconcile uses it.
	version string
	// retryAfter is the wait after the last failure. Only Reconcile uses it.
	retryAfter time.Duration

	// properties, as JSON, are empty until measured. Only Reconcile uses them.
	properties string
	measuredAt time.Time

	mu           sync.Mutex
	contactSince time.Time
}

// Controller declares the controller. It watches nothing, since a watch would send each renewal back to the agent.
func (h *Heartbeat) Controller() wiring.Controller {
	return wiring.Controller{Name: "heartbeat", Reconciler: h, Feed: h}
}

// Start implements wiring.Feed. After the first renewal, the controller's own timer keeps it going.
func (h *Heartbeat) Start(_ context.Context, enqueue func(client.ObjectKey)) {
	enqueue(client.ObjectKey{Namespace: v1alpha1.MemberNamespace(h.Cluster), Name: v1alpha1.LeaseName})
}

// Reconcile renews once. It tries again soon after a failure, and then backs off to a quarter of the Lease's duration.
func (h *Heartbeat) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	now := h.Clock.Now()
	err := h.renew(ctx, request.NamespacedName, now)

	h.mu.Lock()
	defer h.mu.Unlock()
	if err != nil {
		log.FromContext(ctx).Error(err, "The Lease was not renewed")
		h.contactSince, h.retryAfter = time.Time{}, min(max(2*h.retryAfter, h.Duration/firstRetriesPerLease), h.Duration/attemptsPerLease)
		return reconcile.Result{RequeueAfter: h.retryAfter}, nil
	}
	if h.retryAfter = 0; h.contactSince.IsZero() {
		h.contactSince = now
	}
	return wiring.WakeAt(now.Add(h.Duration/renewalsPerLease), h.Clock), nil
}

func (h *Heartbeat) renew(ctx context.Context, key client.ObjectKey, now time.Time) error {
	ctx, cancel := context.WithTimeout(ctx, h.Duration/attemptsPerLease)
	defer cancel()
	if err := h.Member.Live.Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, &corev1.Namespace{}); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("reaching the cluster: %w", err)
	}
	bare := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	lease := bare.DeepCopy()
	planning.DropManagedFields(lease)
	lease.Spec = coordinationv1.LeaseSpec{
		HolderIdentity:       &h.Cluster,
		LeaseDurationSeconds: new(int32(h.Duration / time.Second)),
		RenewTime:            new(v1alpha1.MicroTimestamp(now)),
	}
	if h.measure(ctx, now); h.properties != "" {
		lease.Annotations = map[string]string{v1alpha1.PropertiesAnnotation: h.properties}
	}
	if err := h.Hub.Patch(ctx, lease, client.MergeFrom(bare)); err != nil {
		return fmt.Errorf("reaching the hub: %w", err)
	}
	if order, _ := resourceversion.CompareResourceVersion(lease.ResourceVersion, h.version); order < 0 { // The first has nothing to compare with.
		h.Restored()
	}
	h.version = lease.ResourceVersion
	return nil
}

// measure keeps the last properties if it fails, since a renewal matters more.
func (h *Heartbeat) measure(ctx context.Context, now time.Time) {
	if now.Sub(h.measuredAt).Abs() < measureEvery {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, h.Duration/attemptsPerLease/2)
	defer cancel()
	properties, err := h.Measure(ctx)
	if err != nil {
		log.FromContext(ctx).Error(err, "The cluster's properties were not measured")
		return
	}
	text, _ := json.Marshal(properties) // Strings encode.
	h.properties, h.measuredAt = string(text), now
}

// ContactSince is since when renewals have succeeded without a break. It is zero during one.
func (h *Heartbeat) ContactSince() time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.contactSince
}
