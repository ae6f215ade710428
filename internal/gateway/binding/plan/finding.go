package plan

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/control"
	"github.com/slipway/slipway/internal/gateway/plugin"
	"github.com/slipway/slipway/internal/gateway/table"
)

func (o Observed) finding(taken []string) control.Finding {
	users := o.Users.Describe()
	for _, binding := range o.Naming() {
		switch {
		case binding.Namespace != o.Key.Namespace:
			users = append(users, "PluginBinding "+table.KeyOf(binding).String())
		case !binding.Managed() || binding.DeletionTimestamp != nil && len(o.Users.Describe()) == 0:
			users = append(users, "PluginBinding "+binding.Name)
		}
	}
	_, invalid := plugin.New(o.Plugin.Spec)
	switch {
	case o.Plugin.DeletionTimestamp != nil && len(users) > 0:
		return control.Findf(v1alpha1.ReasonInUse, "Deleted, but still in force until these stop naming it: %s", control.Names(users))
	case invalid != nil:
		return control.Findf(v1alpha1.ReasonInvalidSpec, "The config is not valid: %v", invalid)
	case len(taken) > 0:
		return control.Findf(v1alpha1.ReasonConflict, "Rename these PluginBindings, whose names managed bindings need: %s", control.Names(taken))
	case o.Users.Restricted():
		return control.Findf(v1alpha1.ReasonRestricted, "On %s it applies only to %s, and to no other caller",
			control.Names(o.Users.DescribePlaces()), control.Names(o.Users.DescribeCallers()))
	case len(users) == 0:
		return control.Findf(v1alpha1.ReasonAccepted, "Not in use")
	}
	return control.Findf(v1alpha1.ReasonAccepted, "Used by %s", control.Names(users))
}

func warning(about *v1alpha1.GatewayPlugin, finding control.Finding, now time.Time) *corev1.Event {
	return &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{Namespace: about.Namespace, Name: about.Name + "." + about.ResourceVersion},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: v1alpha1.GroupVersion.String(), Kind: "GatewayPlugin", Namespace: about.Namespace, Name: about.Name, UID: about.UID,
		},
		Type: corev1.EventTypeWarning, Reason: string(finding.Reason), Message: control.Shorten(finding.Message, control.MaxMessageLength),
		Source: corev1.EventSource{Component: "slipway-gateway"},
		Count:  1, FirstTimestamp: control.Timestamp(now), LastTimestamp: control.Timestamp(now),
	}
}
