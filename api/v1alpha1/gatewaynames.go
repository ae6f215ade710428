package v1alpha1

// What users set for the gateway.
const (
	// GatewayController is the controllerName of the GatewayClasses that Slipway serves.
	GatewayController = "slipway.dev/gateway"
	// PluginsAnnotation on an HTTPRoute, GRPCRoute, Service, Consumer or ConsumerGroup is a
	// comma-separated list of GatewayPlugins in its namespace.
	PluginsAnnotation = "slipway.dev/plugins"
	// CredentialLabel on a Secret is its CredentialType.
	CredentialLabel = "slipway.dev/credential"
)

// What the gateway sets.
const (
	// ManagedBindingLabel is "true" on a PluginBinding that was made from annotations.
	ManagedBindingLabel = "slipway.dev/managed-binding"
	// PluginFinalizer keeps a GatewayPlugin while an annotation or a binding refers to it.
	PluginFinalizer = "slipway.dev/plugin-in-use"
	// KonnectFinalizer keeps a KonnectControlPlane until its entities in Konnect are deleted.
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

// ConditionProgrammed is True once every data plane concerned serves the object's current generation.
const ConditionProgrammed = "Programmed"

// ConditionPluginsObserved is in a route's status. Its message is the value of the PluginsAnnotation that the
// other conditions describe. The generation cannot show that, because changing an annotation does not raise it.
const ConditionPluginsObserved = "slipway.dev/PluginsObserved"

// Reasons that the gateway reports on plugins, bindings, consumers and KonnectControlPlanes.
const (
	ReasonProgrammed       Reason = "Programmed"       // Every gateway replica, or Konnect, has the object's current configuration.
	ReasonRestricted       Reason = "Restricted"       // On its routes and Services, the plugin applies only to the annotated consumers and groups.
	ReasonPending          Reason = "Pending"          // A gateway replica, or Konnect, does not have the current configuration yet.
	ReasonInUse            Reason = "InUse"            // The GatewayPlugin was deleted, but stays in effect while something refers to it.
	ReasonRefNotFound      Reason = "RefNotFound"      // The object refers to another that does not exist.
	ReasonRefNotPermitted  Reason = "RefNotPermitted"  // The binding refers to a plugin in another namespace, and no ReferenceGrant allows that.
	ReasonRefNotValid      Reason = "RefNotValid"      // The object refers to a plugin or Secret that is invalid, or cannot be used this way.
	ReasonRefusedByKonnect Reason = "RefusedByKonnect" // Konnect refused the token, the control plane ID or an entity.
)
