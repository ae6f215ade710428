package convert

import (
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
)

const (
	argoGroup         = "argoproj.io"
	fleetGroup        = "placement.kubernetes-fleet.io"
	fleetClusterGroup = "cluster.kubernetes-fleet.io"
	kongGroup         = "configuration.konghq.com"
	gatewayGroup      = "gateway.networking.k8s.io"

	fluxSourceGroup    = "source.toolkit.fluxcd.io"
	fluxGeneratorGroup = "source.extensions.fluxcd.io"
	fluxKustomizeGroup = "kustomize.toolkit.fluxcd.io"
	fluxHelmGroup      = "helm.toolkit.fluxcd.io"

	fluxDomain  = "fluxcd.io"
	fleetDomain = "kubernetes-fleet.io"
	kongDomain  = "konghq.com"
)

// needsConversion is true for the kinds of the other tools. Those are never passed through.
func needsConversion(kind schema.GroupKind) bool {
	if isGitOps(kind) {
		return true
	} else if kind.Group == argoGroup { // Argo Workflows shares the group.
		return slices.Contains([]string{"Rollout", "AnalysisTemplate", "ClusterAnalysisTemplate", "AnalysisRun", "Experiment"}, kind.Kind)
	}
	return kind.Group == fleetGroup || kind.Group == fleetClusterGroup || kind.Group == "placement.kubefleet.dev" || strings.HasSuffix(kind.Group, "."+kongDomain)
}

// slipwayKind is the Slipway kind that replaces another tool's kind in a reference, if there is one.
func slipwayKind(kind schema.GroupKind) string {
	switch kind.String() {
	case "Rollout." + argoGroup, "AnalysisTemplate." + argoGroup, "ClusterAnalysisTemplate." + argoGroup:
		return kind.Kind
	case "ResourceEnvelope." + fleetGroup, "ClusterResourceEnvelope." + fleetGroup:
		return "Envelope"
	case "KongPlugin." + kongGroup:
		return "GatewayPlugin"
	case "KongPluginBinding." + kongGroup, "KongConsumer." + kongGroup, "KongConsumerGroup." + kongGroup:
		return strings.TrimPrefix(kind.Kind, "Kong")
	}
	return ""
}

// convert makes the drafts of one input object. A kind that becomes part of another object is converted with that object.
func (in *input) convert(ctx context.Context, s *source) {
	switch s.kind.String() {
	case "GitRepository." + fluxSourceGroup, "OCIRepository." + fluxSourceGroup:
		in.fluxRepository(s)
	case "Kustomization." + fluxKustomizeGroup:
		in.fluxKustomization(s)
	case "HelmRelease." + fluxHelmGroup:
		in.helmRelease(ctx, s)
	case "Application." + argoGroup:
		in.argoApplication(ctx, s)
	case "ApplicationSet." + argoGroup:
		in.argoApplicationSet(ctx, s)

	case "Rollout." + argoGroup:
		in.rollout(s)
	case "AnalysisTemplate." + argoGroup, "ClusterAnalysisTemplate." + argoGroup:
		analysisTemplate(s)

	case "ClusterResourcePlacement." + fleetGroup, "ResourcePlacement." + fleetGroup:
		in.placement(s)
	case "ClusterResourceEnvelope." + fleetGroup, "ResourceEnvelope." + fleetGroup:
		in.envelope(s)
	case "ConfigMap":
		configMapEnvelope(s)
	case "MemberCluster." + fleetClusterGroup:
		memberCluster(s)

	case "KongPlugin." + kongGroup:
		in.plugin(s, s.namespace)
	case "KongClusterPlugin." + kongGroup:
		in.clusterPlugin(s)
	case "KongPluginBinding." + kongGroup:
		in.pluginBinding(s)
	case "KongConsumer." + kongGroup:
		in.consumer(s)
	case "KongConsumerGroup." + kongGroup:
		consumerGroup(s)
	case "KongRoute." + kongGroup:
		in.kongRoute(s)
	case "Secret":
		credentialSecret(s)
	case "GatewayClass." + gatewayGroup:
		gatewayClass(s)
	case "HTTPRoute." + gatewayGroup:
		httpRoute(s)
	case "GRPCRoute." + gatewayGroup:
		convertPlugins(s)
	case "Service":
		removeArgoSelector(s)
		convertPlugins(s)
	default:
		retarget(s)
	}
}

// whyUnused says why another tool's object was not used in any output.
func whyUnused(kind schema.GroupKind) string {
	switch name := strings.TrimPrefix(kind.Kind, "Cluster"); {
	case name == "HelmRepository":
		return "it becomes a Source for each of its charts, and the input has no HelmRelease that uses it; import them together"
	case name == "ArtifactGenerator":
		return "a Placement names a folder of a Source, so only copies of one repository's folders are converted, with the Kustomizations that use them"
	case name == "AppProject":
		return "a Tenant takes the place of a project; write one"
	case kind.Group == "notification.toolkit."+fluxDomain:
		return "use a Source's spec.webhook and spec.commitStatus, and the hub's webhook for events"
	case name == "ResourceOverride", name == "StagedUpdateStrategy", name == "ResourcePlacementDisruptionBudget":
		return "it becomes part of a Placement, but the input has no placement that uses it; import them together"
	case name == "StagedUpdateRun", name == "ApprovalRequest":
		return "Slipway makes a Release of each change, and `slipway approve` passes a stage"
	case name == "ResourcePlacementEviction":
		return "use `slipway drain`"
	case name == "KongService":
		return "it becomes the backend of its KongRoutes, and the input has none; import them together"
	case name == "KongCredentialHMAC", name == "KongCredentialJWT":
		return "the gateway has no plugin for such credentials"
	case strings.HasPrefix(name, "KongCredential"):
		return "it becomes a Secret that its consumer lists, and the input lacks that KongConsumer; import them together"
	case kind.Group == "konnect."+kongDomain:
		return "Slipway creates nothing in Konnect; name an existing control plane, by its ID and with a token, in a KonnectControlPlane"
	}
	return "Slipway has no such kind"
}
