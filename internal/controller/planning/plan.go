// Package planning has what a planner returns: the requests to make, and when to plan again.
// It is pure; package wiring makes the requests.
package planning

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Object is an API object.
type Object interface {
	metav1.Object
	runtime.Object
}

// Verb is what to do to an object. Every verb but Create is conditional on the
// object's resourceVersion, and Create on its absence.
type Verb string

// The verbs.
const (
	// Confirm writes nothing, and fails unless the server has this very
	// version; for an object without one, unless the server has none.
	Confirm      Verb = "confirm"
	Create       Verb = "create"
	Update       Verb = "update"
	UpdateStatus Verb = "update status"
	// UpdateMetadata writes only the finalizers and annotations.
	UpdateMetadata Verb = "update metadata"
	// Patch writes only what differs from Before, which may be a part of the object.
	Patch  Verb = "patch"
	Delete Verb = "delete"
	// Evict deletes a pod of this UID, in any version, if its disruption budgets allow.
	Evict Verb = "evict"
)

// Action is one request, and why it is made.
type Action struct {
	Verb   Verb
	Object Object
	// Before is the object as observed, for UpdateMetadata and Patch.
	Before Object
	Reason string
}

// Plan is what a planner decided.
type Plan struct {
	// Steps run in order, and a failure ends the plan. The actions of one step are independent.
	Steps [][]Action
	// Wake is when time alone will change the decision, if it will.
	Wake time.Time
}

// Then adds a step, unless it is empty.
func (p *Plan) Then(actions ...Action) {
	if len(actions) > 0 {
		p.Steps = append(p.Steps, actions)
	}
}

// WakeBy makes sure that the plan is made again no later than t.
func (p *Plan) WakeBy(t time.Time) {
	if p.Wake.IsZero() || t.Before(p.Wake) {
		p.Wake = t
	}
}

// EditMetadata is the action that makes edit's changes to an object's finalizers and annotations.
func EditMetadata[T Object](object T, reason string, edit func(T)) Action {
	edited := object.DeepCopyObject().(T)
	edit(edited)
	return Action{Verb: UpdateMetadata, Object: edited, Before: object, Reason: reason}
}

// Without returns a copy of finalizers that lacks one.
func Without(finalizers []string, unwanted string) []string {
	return slices.DeleteFunc(slices.Clone(finalizers), func(finalizer string) bool { return finalizer == unwanted })
}

// AddFinalizer is the action that gives an object a finalizer.
func AddFinalizer(object Object, finalizer, reason string) Action {
	return EditMetadata(object, reason, func(edited Object) { edited.SetFinalizers(append(edited.GetFinalizers(), finalizer)) })
}

// RemoveFinalizer is the action that takes a finalizer off an object.
func RemoveFinalizer(object Object, finalizer, reason string) Action {
	return EditMetadata(object, reason, func(edited Object) { edited.SetFinalizers(Without(edited.GetFinalizers(), finalizer)) })
}

// DropManagedFields has an update or a patch of the object clear its managed fields. The API server then stops recording them, which
// makes the object smaller and its writes cheaper. It is for objects that are written often, and that nobody applies.
func DropManagedFields(object metav1.Object) {
	object.SetManagedFields([]metav1.ManagedFieldsEntry{{}})
}
