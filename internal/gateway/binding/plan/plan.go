// Package plan decides one GatewayPlugin's managed bindings, finalizer and status. It is pure.
package plan

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1beta1 "sigs.k8s.io/gateway-api/apis/v1beta1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/gateway/annotated"
	"github.com/slipway/slipway/internal/gateway/table"
)

// Observed is all that concerns one plugin.
type Observed struct {
	Key types.NamespacedName
	// Plugin is nil if there is none.
	Plugin *v1alpha1.GatewayPlugin
	Users  annotated.Users
	// Bindings name the plugin, or have a name that it could want. They are sorted.
	Bindings []v1alpha1.PluginBinding
	// Grants are those of the plugin's namespace.
	Grants []gatewayv1beta1.ReferenceGrant
}

// Plan returns the next writes for a plugin. It adds the finalizer before the
// first binding is created, and removes it after the last binding is gone.
func Plan(observed Observed, now time.Time) planning.Plan {
	var plan planning.Plan
	if action, needed := observed.finalizerChange(); needed {
		plan.Then(action)
		return plan
	}
	ensured, taken := observed.ensureWanted()
	// Deletions go first, so that a refused creation cannot hold up a plugin's removal.
	plan.Then(observed.deleteUnwanted()...)
	plan.Then(ensured...)
	if observed.Plugin != nil {
		observed.report(&plan, taken, now)
	}
	return plan
}

// WritesMoreThanStatus reports whether the plan would write more than a status.
func (o Observed) WritesMoreThanStatus() bool {
	_, changesFinalizer := o.finalizerChange()
	ensured, _ := o.ensureWanted()
	return changesFinalizer || len(o.deleteUnwanted()) > 0 || len(ensured) > 0
}

// RemovesFinalizer reports whether the plan would take the finalizer off.
func (o Observed) RemovesFinalizer() bool { return o.hasFinalizer() && !o.inUse() }

// Referencing returns the bindings that name the plugin and are permitted to use it.
func (o Observed) Referencing() []*v1alpha1.PluginBinding {
	var referencing []*v1alpha1.PluginBinding
	for i := range o.Bindings {
		if binding := &o.Bindings[i]; binding.Plugin() == o.Key && table.MayUsePlugin(o.Grants, binding) {
			referencing = append(referencing, binding)
		}
	}
	return referencing
}

func (o Observed) inUse() bool { return len(o.Users.All()) > 0 || len(o.Referencing()) > 0 }

func (o Observed) hasFinalizer() bool {
	return o.Plugin != nil && slices.Contains(o.Plugin.Finalizers, v1alpha1.PluginFinalizer)
}

func (o Observed) finalizerChange() (planning.Action, bool) {
	switch finalized, used := o.hasFinalizer(), o.inUse(); {
	case finalized && !used:
		return planning.RemoveFinalizer(o.Plugin, v1alpha1.PluginFinalizer, "Nothing uses the plugin"), true
	case !finalized && used && o.Plugin != nil && o.Plugin.DeletionTimestamp == nil:
		return planning.AddFinalizer(o.Plugin, v1alpha1.PluginFinalizer, "The plugin is in use"), true
	}
	return planning.Action{}, false
}

// wanted returns the managed bindings that should exist. Without a plugin to own them, there are none.
func (o Observed) wanted() []*v1alpha1.PluginBinding {
	if o.Plugin == nil {
		return nil
	}
	wanted := o.Users.Bindings(o.Key)
	for _, binding := range wanted {
		// BlockOwnerDeletion is not set. With it, the garbage collector would delete each binding whenever it was recreated.
		binding.OwnerReferences = []metav1.OwnerReference{{
			APIVersion: v1alpha1.GroupVersion.String(), Kind: "GatewayPlugin", Name: o.Key.Name, UID: o.Plugin.UID, Controller: new(true),
		}}
	}
	return wanted
}

// ManagingPlugin returns the plugin whose reconcile manages a binding.
// It goes by the binding's name, because the spec may have been edited.
func ManagingPlugin(binding *v1alpha1.PluginBinding) types.NamespacedName {
	if name, ok := annotated.PluginOfBindingName(binding.Name); ok {
		return types.NamespacedName{Namespace: binding.Namespace, Name: name}
	}
	return binding.Plugin()
}

func (o Observed) deleteUnwanted() []planning.Action {
	wanted := map[types.NamespacedName]bool{}
	for _, binding := range o.wanted() {
		wanted[table.KeyOf(binding)] = true
	}
	var actions []planning.Action
	for i := range o.Bindings {
		binding := &o.Bindings[i]
		if binding.Managed() && ManagingPlugin(binding) == o.Key && !wanted[table.KeyOf(binding)] && binding.DeletionTimestamp == nil {
			actions = append(actions, planning.Action{Verb: planning.Delete, Object: binding, Reason: "No annotations ask for the binding"})
		}
	}
	return actions
}

// ensureWanted also returns the wanted names that users' own bindings have taken.
func (o Observed) ensureWanted() (actions []planning.Action, taken []string) {
	existing := table.ByKey(o.Bindings)
	for _, wanted := range o.wanted() {
		switch found := existing[table.KeyOf(wanted)]; {
		case found == nil:
			actions = append(actions, planning.Action{Verb: planning.Create, Object: wanted, Reason: "Annotations ask for the binding"})
		case found.DeletionTimestamp != nil: // It is recreated once it is gone.
		case !found.Managed():
			if found.Spec != wanted.Spec {
				taken = append(taken, found.Name)
			}
		case found.Spec != wanted.Spec || !metav1.IsControlledBy(found, o.Plugin):
			restored := found.DeepCopy()
			restored.Spec, restored.OwnerReferences = wanted.Spec, wanted.OwnerReferences
			actions = append(actions, planning.Action{Verb: planning.Update, Object: restored, Reason: "The managed binding was edited"})
		}
	}
	return actions, taken
}

func (o Observed) report(plan *planning.Plan, taken []string, now time.Time) {
	cause := o.cause(taken)
	updated := o.Plugin.DeepCopy()
	updated.Status = conditions.Observe(o.Plugin.Status, o.Plugin.Generation, cause, now)
	if equality.Semantic.DeepEqual(updated.Status, o.Plugin.Status) {
		return
	}
	plan.Then(planning.Action{Verb: planning.UpdateStatus, Object: updated, Reason: cause.Message})
	// Only one attempt can write the status, so creating the Event afterwards creates it once.
	if cause.Reason == v1alpha1.ReasonRestricted && conditions.CauseOf(o.Plugin.Status).Reason != cause.Reason {
		plan.Then(planning.Action{Verb: planning.Create, Object: warning(o.Plugin, cause, now)})
	}
}
