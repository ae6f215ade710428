package watch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// Length is how long one watch request lasts. The API server checks a user's rights only
	// when a request begins, so this is also how long the user sees changes after losing a right.
	Length = 20 * time.Second
	// idleAfter is how long a query outlasts its last read.
	idleAfter = time.Minute

	afterError, afterRefusal = time.Second, 30 * time.Second
)

// query lists and watches one selection. Unlike an informer, it drops its objects when the hub refuses or fails, and says why.
type query struct {
	reader  *Reader
	key     selection
	options client.ListOptions
	// loaded is closed after the hub's first answer.
	loaded chan struct{}

	// The reader's lock guards these. sorted is nil after a change.
	readAt  time.Time
	err     error
	objects map[client.ObjectKey]client.Object
	sorted  []runtime.Object
}

func (q *query) result() ([]runtime.Object, error) {
	if q.sorted == nil {
		for _, key := range slices.SortedFunc(maps.Keys(q.objects), func(a, b client.ObjectKey) int {
			return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
		}) {
			q.sorted = append(q.sorted, q.objects[key])
		}
	}
	return q.sorted, q.err
}

// run lists again after any watch that ends early, since the hub may have been restored from a backup meanwhile.
func (q *query) run(ctx context.Context) {
	var version string
	for ctx.Err() == nil && !q.forgetIfIdle() {
		var err error
		if version == "" {
			version, err = q.list(ctx)
		}
		if err == nil {
			version = q.watch(ctx, version)
		}
		switch {
		case apierrors.IsForbidden(err), apierrors.IsUnauthorized(err), meta.IsNoMatchError(err):
			sleep(ctx, wait.Jitter(afterRefusal, 0.5))
		case version == "":
			sleep(ctx, wait.Jitter(afterError, 1))
		}
	}
}

func sleep(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}

func (q *query) forgetIfIdle() bool {
	q.reader.mu.Lock()
	defer q.reader.mu.Unlock()
	isIdle := time.Since(q.readAt) > idleAfter
	if isIdle {
		delete(q.reader.queries, q.key)
	}
	return isIdle
}

func (q *query) newList() client.ObjectList {
	return reflect.New(q.key.list.Elem()).Interface().(client.ObjectList)
}

// list returns the resource version to watch from, which is empty if it fails.
func (q *query) list(ctx context.Context) (string, error) {
	list, objects := q.newList(), map[client.ObjectKey]client.Object{}
	err := q.reader.hub.List(ctx, list, &q.options)
	if err == nil {
		err = meta.EachListItemWithAlloc(list, func(item runtime.Object) error {
			object := item.(client.Object)
			object.SetManagedFields(nil)
			objects[client.ObjectKeyFromObject(object)] = object
			return nil
		})
	}
	q.change(func() {
		if errors.Is(q.err, ErrLoading) {
			close(q.loaded)
		}
		q.objects, q.err = objects, err
	})
	return list.GetResourceVersion(), err
}

// watch returns the resource version to go on from, or nothing if the watch has ended early.
func (q *query) watch(ctx context.Context, version string) string {
	options, began := q.options, time.Now()
	options.Raw = &metav1.ListOptions{ResourceVersion: version, AllowWatchBookmarks: true, TimeoutSeconds: new(int64(Length.Seconds()))}
	ctx, cancel := context.WithTimeout(ctx, Length+5*time.Second) // A connection can die without a sign.
	defer cancel()
	events, err := q.reader.hub.Watch(ctx, q.newList(), &options)
	if err != nil {
		return ""
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		object, isObject := event.Object.(client.Object)
		if !isObject {
			return ""
		}
		object.SetManagedFields(nil)
		switch version = object.GetResourceVersion(); event.Type {
		case watch.Added, watch.Modified:
			q.change(func() { q.objects[client.ObjectKeyFromObject(object)] = object })
		case watch.Deleted:
			q.change(func() { delete(q.objects, client.ObjectKeyFromObject(object)) })
		case watch.Bookmark, watch.Error:
		}
	}
	if ctx.Err() != nil || time.Since(began) < Length-time.Second {
		return ""
	}
	return version
}

func (q *query) change(edit func()) {
	r := q.reader
	r.mu.Lock()
	defer r.mu.Unlock()
	edit()
	close(r.changed)
	q.sorted, r.changed = nil, make(chan struct{})
}
