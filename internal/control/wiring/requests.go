package wiring

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Find reads an object, which is nil if there is none.
func Find[T any, P interface {
	*T
	client.Object
}](ctx context.Context, reader client.Reader, key client.ObjectKey) (P, error) {
	object := P(new(T))
	switch err := reader.Get(ctx, key, object); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading %s: %w", KeyText(key), err)
	}
	return object, nil
}

// Confirm returns ErrStale unless the server still has this very version of
// the object. It guards a write that follows from one object and lands on
// another, which no precondition can do.
func (a API) Confirm(ctx context.Context, object client.Object) error {
	kind, err := a.GroupVersionKindFor(object)
	if err != nil {
		return fmt.Errorf("confirming %s: %w", object.GetName(), err)
	}
	live := &metav1.PartialObjectMetadata{}
	live.SetGroupVersionKind(kind)
	if err := a.Live.Get(ctx, client.ObjectKeyFromObject(object), live); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("confirming %s %s: %w", kind.Kind, object.GetName(), err)
	}
	if live.UID != object.GetUID() || live.ResourceVersion != object.GetResourceVersion() {
		return fmt.Errorf("%s %s has changed: %w", kind.Kind, object.GetName(), ErrStale)
	}
	return nil
}

// DeleteExactly deletes this very version of an object, if it is still there.
func DeleteExactly(ctx context.Context, writer client.Writer, object client.Object, options ...client.DeleteOption) error {
	preconditions := client.Preconditions{UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())}
	return client.IgnoreNotFound(writer.Delete(ctx, object, append(options, preconditions)...))
}
