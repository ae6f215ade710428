// Package route reads what gateways say of a Gateway API route. It is pure.
package route

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/phrase"
)

// Is reports whether kind is one of Gateway API's routes.
func Is(kind schema.GroupKind) bool {
	return kind.Group == gatewayv1.GroupName && strings.HasSuffix(kind.Kind, "Route")
}

// commonFields are those that all kinds of route have.
type commonFields struct {
	Spec   gatewayv1.CommonRouteSpec `json:"spec"`
	Status gatewayv1.RouteStatus     `json:"status"`
}

func read(object *unstructured.Unstructured) (common commonFields, err error) {
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &common)
	return common, err
}

// LacksGeneration reports whether a gateway has accepted the route without saying which generation, as Linkerd does.
func LacksGeneration(object *unstructured.Unstructured) bool {
	common, err := read(object)
	return err == nil && slices.ContainsFunc(common.Status.Parents, func(status gatewayv1.RouteParentStatus) bool {
		accepted := find(status.Conditions, "Accepted")
		return accepted.Status == metav1.ConditionTrue && accepted.ObservedGeneration == 0
	})
}

// Served returns nil once every parent that a route names has accepted this
// generation, and none says that a part of it, or a backend or plugin, cannot be served.
func Served(object *unstructured.Unstructured) error {
	common, err := read(object)
	if err != nil {
		return fmt.Errorf("its status cannot be read: %w", err)
	}
	isCurrent := func(condition metav1.Condition) bool {
		return condition.ObservedGeneration == 0 || condition.ObservedGeneration == object.GetGeneration()
	}
	reported := map[parent][]metav1.Condition{}
	for _, status := range common.Status.Parents {
		knowsPlugins := status.ControllerName != v1alpha1.GatewayController ||
			find(status.Conditions, v1alpha1.ConditionPluginsObserved).Message == PluginsMessage(object)
		if knowsPlugins && isCurrent(find(status.Conditions, "Accepted")) {
			reported[parentOf(status.ParentRef, object)] = status.Conditions
		}
	}
	for _, reference := range common.Spec.ParentRefs {
		wanted := parentOf(reference, object)
		name, conditions := wanted.kind+" "+wanted.namespace+"/"+wanted.name, reported[wanted]
		if wanted.port = 0; conditions == nil { // Kong's controller leaves the port out.
			conditions = reported[wanted]
		}
		if accepted := find(conditions, "Accepted"); accepted.Status != metav1.ConditionTrue {
			return explain("not accepted by "+name, accepted)
		}
		if resolved := find(conditions, "ResolvedRefs"); resolved.Status == metav1.ConditionFalse {
			return explain("not fully served by "+name, resolved)
		}
		if dropped := find(conditions, "PartiallyInvalid"); dropped.Status == metav1.ConditionTrue {
			return explain("not fully served by "+name, dropped)
		}
		// Gateway API has neither of these for routes, but some controllers report a failed update only there.
		for _, kind := range []string{"Programmed", "Reconciled"} {
			if applied := find(conditions, kind); !isCurrent(applied) {
				return errors.New("not yet programmed by " + name)
			} else if applied.Type != "" && applied.Status != metav1.ConditionTrue {
				return explain("not programmed by "+name, applied)
			}
		}
	}
	return nil
}

func find(conditions []metav1.Condition, kind string) metav1.Condition {
	return ptr.Deref(meta.FindStatusCondition(conditions, kind), metav1.Condition{})
}

func explain(summary string, condition metav1.Condition) error {
	if words := cmp.Or(condition.Message, condition.Reason); words != "" {
		summary += ": " + words
	}
	return errors.New(summary)
}

// parent is a parent reference with its defaults filled in.
type parent struct {
	group, kind, namespace, name, section string
	port                                  int32
}

func parentOf(reference gatewayv1.ParentReference, route *unstructured.Unstructured) parent {
	group := string(ptr.Deref(reference.Group, gatewayv1.GroupName))
	if group == "core" { // That is how Linkerd writes a Service's group.
		group = ""
	}
	return parent{
		group:     group,
		kind:      string(ptr.Deref(reference.Kind, "Gateway")),
		namespace: cmp.Or(string(ptr.Deref(reference.Namespace, "")), route.GetNamespace()),
		name:      string(reference.Name),
		section:   string(ptr.Deref(reference.SectionName, "")),
		port:      ptr.Deref(reference.Port, 0),
	}
}

// PluginsMessage is the message of a route's ConditionPluginsObserved, once the
// gateway has seen its annotations. Where it is empty there is no such condition.
func PluginsMessage(route metav1.Object) string {
	return phrase.Shorten(route.GetAnnotations()[v1alpha1.PluginsAnnotation], conditions.MaxMessageLength)
}
