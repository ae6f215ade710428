// Package watch answers one user's reads from watches that have that user's rights. A watch starts with the
// first read that needs it, and ends when nobody has read it for a while. So only what open pages show is in memory.
package watch

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// maxQueries bounds what one user can make the dashboard watch.
const maxQueries = 1024

// ErrLoading is the error of a read whose context has ended before the hub's first answer. The watch goes on.
var ErrLoading = errors.New("the hub has not answered yet")

// Reader is a client.Reader. What it returns is shared, and must not be changed.
type Reader struct {
	// ctx ends all watches.
	ctx context.Context
	hub client.WithWatch

	mu      sync.Mutex
	queries map[selection]*query
	changed chan struct{}
}

// selection identifies a query.
type selection struct {
	list                      reflect.Type
	namespace, labels, fields string
}

// NewReader makes one that watches nothing yet.
func NewReader(ctx context.Context, hub client.WithWatch) *Reader {
	return &Reader{ctx: ctx, hub: hub, queries: map[selection]*query{}, changed: make(chan struct{})}
}

// Changed is closed when any later read may give another result.
func (r *Reader) Changed() <-chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.changed
}

// Get fails as the hub would.
func (r *Reader) Get(ctx context.Context, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	kind, err := r.hub.GroupVersionKindFor(object)
	if err != nil {
		return err
	}
	list, err := r.hub.Scheme().New(kind.GroupVersion().WithKind(kind.Kind + "List"))
	if err != nil {
		return err
	}
	found, err := r.read(ctx, list.(client.ObjectList), client.ListOptions{Namespace: key.Namespace, FieldSelector: fields.OneTermEqualSelector("metadata.name", key.Name)})
	switch {
	case err != nil:
		return err
	case len(found) == 0:
		return apierrors.NewNotFound(schema.GroupResource{Group: kind.Group, Resource: strings.ToLower(kind.Kind)}, key.Name)
	}
	reflect.ValueOf(object).Elem().Set(reflect.ValueOf(found[0]).Elem())
	return nil
}

// List fails as the hub would, also once the user has lost the right to it.
func (r *Reader) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	found, err := r.read(ctx, list, *new(client.ListOptions).ApplyOptions(options))
	if err != nil {
		return err
	}
	return meta.SetList(list, found)
}

func (r *Reader) read(ctx context.Context, kind client.ObjectList, options client.ListOptions) ([]runtime.Object, error) {
	q, err := r.queryFor(kind, options)
	if err != nil {
		return nil, err
	}
	select {
	case <-q.loaded:
	case <-ctx.Done():
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return q.result()
}

func (r *Reader) queryFor(kind client.ObjectList, options client.ListOptions) (*query, error) {
	key := selection{list: reflect.TypeOf(kind), namespace: options.Namespace}
	if options.LabelSelector != nil {
		key.labels = options.LabelSelector.String()
	}
	if options.FieldSelector != nil {
		key.fields = options.FieldSelector.String()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	q := r.queries[key]
	if q == nil {
		if len(r.queries) >= maxQueries {
			return nil, fmt.Errorf("your open pages need more than %d watches; close some, and wait a minute", maxQueries)
		}
		q = &query{reader: r, key: key, options: options, loaded: make(chan struct{}), err: ErrLoading}
		r.queries[key] = q
		go q.run(r.ctx)
	}
	q.readAt = time.Now()
	return q, nil
}
