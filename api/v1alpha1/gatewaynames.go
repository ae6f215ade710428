package v1alpha1

// What users set for the gateway.
const (
	// GatewayController is the controllerName of the GatewayClasses that Slipway serves.
	GatewayController = "slipway.dev/gateway"
	// PluginsAnnotation on an HTTPRoute, Service, Consumer or ConsumerGroup is a
	// comma-separated list of GatewayPlugins in its namespace.
	PluginsAnnotation = "slipway.dev/plugins"
	// CredentialLabel on a Secret is its CredentialType.
	CredentialLabel = "slipway.dev/credential"
)

// What the gateway sets.
const (
	// ManagedBindingLabel is "true" on a PluginBinding that was made from annotations.
	ManagedBindingLabel = "slipway.dev/managed-binding"
	// PluginFinalizer holds a GatewayPlugin while anything names it.
	PluginFinalizer = "slipway.dev/plugin-in-use"
	// KonnectFinalizer holds a KonnectControlPlane until what was programmed there is gone.
	KonnectFinalizer = "slipway.dev/konnect-cleanup"
	// ReplicaLabel is "true" on the Lease of each gateway replica.
	ReplicaLabel = "slipway.dev/gateway-replica"
	// ServingAnnotation on such a Lease says, in JSON, what the replica serves.
	ServingAnnotation = "slipway.dev/serving"
	// MetricsAnnotation on such a Lease is the URL of the replica's metrics.
	MetricsAnnotation = "slipway.dev/metrics"
)

// GatewayNamespace holds the replicas' Leases, and the bindings that apply to the whole cluster.
const GatewayNamespace = "slipway-system"

// ConditionProgrammed is True once every data plane concerned serves that generation.
const ConditionProgrammed = "Programmed"

// ConditionPluginsObserved is in a route's status. Its message is the
// PluginsAnnotation that the other conditions speak of. A generation cannot say
// that, since a change of annotations makes no new one.
const ConditionPluginsObserved = "slipway.dev/PluginsObserved"

// Reasons that the gateway gives.
const (
	ReasonProgrammed       Reason = "Programmed"
	ReasonRestricted       Reason = "Restricted"
	ReasonPending          Reason = "Pending"
	ReasonInUse            Reason = "InUse"
	ReasonRefNotFound      Reason = "RefNotFound"
	ReasonRefNotPermitted  Reason = "RefNotPermitted"
	ReasonRefNotValid      Reason = "RefNotValid"
	ReasonRefusedByKonnect Reason = "RefusedByKonnect"
)
