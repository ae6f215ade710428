// Package heartbeat holds an agent's Lease on the hub, for as long as the agent
// can reach its own cluster.
package heartbeat

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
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

// Renewals are nearly all that a fleet at rest costs the hub, so an idle cluster extends its Lease. Any Lease is renewed when half of
// the usual duration is left, which is enough for one request that hangs, or four that fail.
const attemptsPerLease, firstRetriesPerLease = 4, 40

// measureEvery is how often the cluster's properties are measured.
const measureEvery = time.Minute

// Measure returns the properties of an agent's cluster.
type Measure func(context.Context) (v1alpha1.Properties, error)

// Heartbeat renews one cluster's Lease. The cluster's properties are sent with each renewal, and so cost no extra write.
type Heartbeat struct {
	Hub, Member wiring.API
	Clock       clock.PassiveClock
	Cluster     string
	// Duration is how long a renewal usually holds, in whole seconds.
	Duration time.Duration
	Measure  Measure
	// Restored is called when the hub's data has gone back in time. A watch would then miss new changes.
	Restored func()

	// version is the Lease's resourceVersion after the last renewal. Only Reconcile uses it.
	version string
	// retryAfter is the wait after the last failure. Only Reconcile uses it.
	retryAfter time.Duration

	// isMarkedIdle is set if the Lease had the hub's mark after the last renewal. Only Reconcile uses it.
	isMarkedIdle bool

	// properties, as JSON, are empty until measured. Only Reconcile uses them.
	properties string
	measuredAt time.Time

	mu           sync.Mutex
	contactSince time.Time
	// isExtended is set if the last renewal that was sent extends the Lease.
	isExtended bool
	// hasNewWork is set if a Work has changed since that renewal was sent.
	hasNewWork bool
}

// Controller declares the controller. It does not watch the Lease, since that would send each renewal back to the agent.
func (h *Heartbeat) Controller() wiring.Controller {
	return wiring.Controller{Name: "heartbeat", Reconciler: h, Feed: h, Watches: []wiring.Watch{{
		Side: wiring.Hub, Kind: &v1alpha1.Work{},
		Matters: wiring.GenerationChanged,
		Keys:    wiring.Keys(func(client.Object) (client.ObjectKey, bool) { return h.key(), h.NoteNewWork() }),
	}}}
}

// Start implements wiring.Feed. After the first renewal, the controller's own timer keeps it going.
func (h *Heartbeat) Start(_ context.Context, enqueue func(client.ObjectKey)) { enqueue(h.key()) }

func (h *Heartbeat) key() client.ObjectKey {
	return client.ObjectKey{Namespace: v1alpha1.MemberNamespace(h.Cluster), Name: v1alpha1.LeaseName}
}

// NoteNewWork ends the cluster's idle time. It reports whether the Lease is extended, and so has to be renewed now.
func (h *Heartbeat) NoteNewWork() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.hasNewWork = true
	return h.isExtended
}

// renewal is one request.
type renewal struct {
	at       time.Time
	duration time.Duration
	// extends is set if the duration is longer than usual, and endsIdle if the hub's mark that allows this is to be removed.
	extends, endsIdle bool
}

func (h *Heartbeat) beginRenewal() renewal {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := renewal{at: h.Clock.Now(), duration: h.Duration, extends: h.isMarkedIdle && !h.hasNewWork, endsIdle: h.hasNewWork}
	if h.isExtended, h.hasNewWork = r.extends, false; r.extends {
		r.duration *= v1alpha1.LeaseExtension
	}
	return r
}

// Reconcile renews once. It tries again soon after a failure, and then backs off to a quarter of the Lease's usual duration.
func (h *Heartbeat) Reconcile(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
	sent := h.beginRenewal()
	lease, err := h.renew(ctx, sent)

	h.mu.Lock()
	defer h.mu.Unlock()
	if err != nil {
		log.FromContext(ctx).Error(err, "The Lease was not renewed")
		h.hasNewWork = h.hasNewWork || sent.endsIdle
		h.contactSince, h.retryAfter = time.Time{}, min(max(2*h.retryAfter, h.Duration/firstRetriesPerLease), h.Duration/attemptsPerLease)
		return reconcile.Result{RequeueAfter: h.retryAfter}, nil
	}
	if h.retryAfter = 0; h.contactSince.IsZero() {
		h.contactSince = sent.at
	}
	if h.isMarkedIdle = metav1.HasAnnotation(lease.ObjectMeta, v1alpha1.IdleAnnotation); sent.extends && (!h.isMarkedIdle || h.hasNewWork) {
		return wiring.WakeAt(sent.at, h.Clock), nil // The cluster is no longer idle.
	}
	return wiring.WakeAt(sent.at.Add(sent.duration-h.Duration/2), h.Clock), nil
}

// renew returns the Lease as the hub then has it.
func (h *Heartbeat) renew(ctx context.Context, r renewal) (*coordinationv1.Lease, error) {
	ctx, cancel := context.WithTimeout(ctx, h.Duration/attemptsPerLease)
	defer cancel()
	if err := h.Member.Live.Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, &corev1.Namespace{}); client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reaching the cluster: %w", err)
	}
	before := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: h.key().Namespace, Name: h.key().Name}}
	lease := before.DeepCopy()
	planning.DropManagedFields(lease)
	lease.Spec = coordinationv1.LeaseSpec{
		HolderIdentity:       &h.Cluster,
		LeaseDurationSeconds: new(int32(r.duration / time.Second)),
		RenewTime:            new(v1alpha1.MicroTimestamp(r.at)),
	}
	lease.Annotations = map[string]string{v1alpha1.ExtendedAnnotation: strconv.FormatBool(r.extends)}
	if h.measure(ctx, r.at); h.properties != "" {
		lease.Annotations[v1alpha1.PropertiesAnnotation] = h.properties
	}
	if r.endsIdle { // The patch removes what only before has.
		metav1.SetMetaDataAnnotation(&before.ObjectMeta, v1alpha1.IdleAnnotation, "true")
	}
	if err := h.Hub.Patch(ctx, lease, client.MergeFrom(before)); err != nil {
		return nil, fmt.Errorf("reaching the hub: %w", err)
	}
	if order, _ := resourceversion.CompareResourceVersion(lease.ResourceVersion, h.version); order < 0 { // The first has nothing to compare with.
		h.Restored()
	}
	h.version = lease.ResourceVersion
	return lease, nil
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
