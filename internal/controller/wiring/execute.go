package wiring

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/internal/controller/planning"
)

// Environment is all that a controller of one API server is built from.
type Environment struct {
	API    API
	Clock  clock.PassiveClock
	Runner Runner
}

// Planned is the whole of a reconciler that observes, and then follows a pure plan.
func Planned[O any](env Environment, observe func(context.Context, API, client.ObjectKey) (O, error), plan func(O, time.Time) planning.Plan) reconcile.Reconciler {
	return reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		observed, err := observe(ctx, env.API, request.NamespacedName)
		if err != nil {
			return reconcile.Result{}, err
		}
		planned := plan(observed, env.Clock.Now())
		for _, step := range planned.Steps {
			if err := env.API.DoAll(ctx, env.Runner, step); err != nil {
				return reconcile.Result{}, err
			}
		}
		return WakeAt(planned.Wake, env.Clock), nil
	})
}

// WakeAt is the result that reconciles again at t, or never if t is zero.
func WakeAt(t time.Time, clock clock.PassiveClock) reconcile.Result {
	if t.IsZero() {
		return reconcile.Result{}
	}
	return reconcile.Result{RequeueAfter: max(t.Sub(clock.Now()), time.Millisecond)}
}

// DoAll carries out independent actions.
func (a API) DoAll(ctx context.Context, runner Runner, step []planning.Action) error {
	step, err := a.confirmByLists(ctx, step)
	if err != nil {
		return err
	}
	return runner.Each(ctx, len(step), func(ctx context.Context, i int) error { return a.Do(ctx, step[i]) })
}

// Do carries out one action, and leaves the server's answer in its object.
func (a API) Do(ctx context.Context, action planning.Action) error {
	object := action.Object
	kind, err := a.GroupVersionKindFor(object)
	if err != nil {
		return fmt.Errorf("preparing to %s %s: %w", action.Verb, object.GetName(), err)
	}
	if action.Verb == planning.Confirm {
		return a.Confirm(ctx, object)
	}
	before := version{kind.GroupKind(), client.ObjectKeyFromObject(object), object.GetResourceVersion()}
	err = ErrStale
	if !a.overwritten.has(before) {
		err = a.write(ctx, action)
	}
	key := KeyText(before.key)
	if err != nil {
		return fmt.Errorf("trying to %s %s %s: %w", action.Verb, kind.Kind, key, err)
	}
	a.overwritten.add(before)
	if action.Reason != "" {
		log.FromContext(ctx).Info(action.Reason, "verb", action.Verb, "object", kind.Kind+" "+key)
	}
	return nil
}

func (a API) write(ctx context.Context, action planning.Action) (err error) {
	switch object := action.Object; action.Verb {
	case planning.Create:
		err = a.Create(ctx, object)
	case planning.Update:
		err = a.Update(ctx, object)
	case planning.UpdateStatus:
		err = a.Status().Update(ctx, object)
	case planning.UpdateMetadata, planning.Patch:
		err = a.Patch(ctx, object, client.MergeFromWithOptions(action.Before, client.MergeFromWithOptimisticLock{}))
	case planning.Delete:
		err = DeleteExactly(ctx, a, object)
	case planning.Evict:
		exactly := &metav1.Preconditions{UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())}
		err = a.SubResource("eviction").Create(ctx, object, &policyv1.Eviction{DeleteOptions: &metav1.DeleteOptions{Preconditions: exactly}})
	default:
		return errors.ErrUnsupported
	}
	if action.Verb != planning.Create && apierrors.IsNotFound(err) {
		return ErrStale
	}
	return err
}

// KeyText is "namespace/name", or "name".
func KeyText(key client.ObjectKey) string { return strings.TrimPrefix(key.String(), "/") }

// version is what a conditional write is conditional on. A create's has no resourceVersion.
type version struct {
	kind            schema.GroupKind
	key             client.ObjectKey
	resourceVersion string
}

// overwritten remembers, for staleRetry, the versions that this process has written over.
// A write wakes its controller through some caches before it shows in others. The plan
// that is then made again would repeat the write, only for the server to refuse it.
type overwritten struct {
	clock clock.PassiveClock

	mu    sync.Mutex
	at    map[version]time.Time
	queue []version
}

func (o *overwritten) add(v version) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.at[v], o.queue = o.clock.Now(), append(o.queue, v)
}

func (o *overwritten) has(v version) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	for now := o.clock.Now(); len(o.queue) > 0 && now.Sub(o.at[o.queue[0]]).Abs() >= staleRetry; o.queue = o.queue[1:] {
		delete(o.at, o.queue[0])
	}
	_, found := o.at[v]
	return found
}

// Find reads an object, which is nil if there is none.
func Find[T any, P interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, key client.ObjectKey, options ...client.GetOption) (P, error) {
	object := P(new(T))
	switch err := reader.Get(ctx, key, object, options...); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", KeyText(key), err)
	}
	return object, nil
}

// DeleteExactly deletes this very version of an object, if it is still there.
func DeleteExactly(ctx context.Context, writer client.Writer, object client.Object, options ...client.DeleteOption) error {
	preconditions := client.Preconditions{UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())}
	return client.IgnoreNotFound(writer.Delete(ctx, object, append(options, preconditions)...))
}
