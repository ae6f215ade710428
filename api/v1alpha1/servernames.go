package v1alpha1

// What the servers set on their own objects.
const (
	// SystemNamespace holds Slipway's servers, and what they keep for themselves.
	SystemNamespace = "slipway-system"
	// GatewayAnnotation on a Service is the "namespace/name" of the Gateway whose address it is.
	GatewayAnnotation = "slipway.dev/gateway"
	// GatewayAddressLabel is "true" on such a Service.
	GatewayAddressLabel = "slipway.dev/gateway-address"
	// MirrorLabel is "work" or "content" on a Secret that holds an agent's copy of that.
	MirrorLabel = "slipway.dev/mirror"
	// MirrorOfAnnotation on a copy of content is the "namespace/name" of the Secret on the hub.
	MirrorOfAnnotation = "slipway.dev/mirror-of"
	// AnnouncementLabel is "true" on an Event that reports a release's progress, a Freeze or repaired drift.
	AnnouncementLabel = "slipway.dev/announcement"
	// URLAnnotation on such an Event is the address of its page in the dashboard.
	URLAnnotation = "slipway.dev/url"
	// DeliveredAnnotation on such an Event is when it was delivered to the webhook.
	DeliveredAnnotation = "slipway.dev/delivered"
)
