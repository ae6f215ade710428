package control

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
)

// PluginsMessage is the message of a route's ConditionPluginsObserved, once the
// gateway has seen its annotations. Where it is empty there is no such condition.
func PluginsMessage(route metav1.Object) string {
	return Shorten(route.GetAnnotations()[v1alpha1.PluginsAnnotation], MaxMessageLength)
}
