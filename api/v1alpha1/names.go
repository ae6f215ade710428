package v1alpha1

import (
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Labels and annotations that users set.
const (
	// OrderLabel on a MemberCluster is an integer. Clusters with lower values are updated first, and clusters without it last.
	OrderLabel = "slipway.dev/order"
	// PruneAnnotation on an applied object is "false" to keep the object when it leaves the
	// release, or "true" to allow pruning a Namespace, CRD, claim or volume.
	PruneAnnotation = "slipway.dev/prune"
	// RecreateAnnotation on an applied object is "true" to allow deleting and recreating it when an immutable field changes.
	RecreateAnnotation = "slipway.dev/recreate"
	// ReplaceValuesAnnotation on a Secret or its manifest is "true" to let an adoption replace the Secret's values.
	ReplaceValuesAnnotation = "slipway.dev/replace-values"
	// SensitiveAnnotation on an applied object is "true" if the object may hold a secret, although it is no Secret. Diffs and errors then hide its values.
	SensitiveAnnotation = "slipway.dev/sensitive"
	// HealthAnnotation on an applied object is "ignore" to exclude the object from the cluster's health.
	HealthAnnotation = "slipway.dev/health"
	// RollbackAnnotation on an applied object is "false" to make a rollback leave the object unchanged.
	RollbackAnnotation = "slipway.dev/rollback"
	// VersionedAnnotation on a ConfigMap or Secret of a release is "false" if changing it must not restart pods.
	VersionedAnnotation = "slipway.dev/versioned"
	// HookAnnotation on a Job is HookPre or HookPost.
	HookAnnotation = "slipway.dev/hook"
	// WaveAnnotation on an applied object is an integer. The object is changed only when all objects of lower waves are healthy.
	WaveAnnotation = "slipway.dev/wave"
	// IgnoreFieldsAnnotation on an applied object is a comma-separated list of paths that the agent does not repair.
	IgnoreFieldsAnnotation = "slipway.dev/ignore-fields"
	// HealthyWhenAnnotation and FailedWhenAnnotation on an applied object are the two expressions of a HealthRule.
	HealthyWhenAnnotation = "slipway.dev/healthy-when"
	FailedWhenAnnotation  = "slipway.dev/failed-when"
	// PausedAnnotation on an Inventory, with any value but "false", stops the
	// agent from touching its objects. A label of this name does the same.
	PausedAnnotation = "slipway.dev/paused"
)

// Hook is when a Job runs, once for each release and cluster.
type Hook string

// The hooks.
const (
	// HookPre runs before the workloads change.
	HookPre Hook = "pre"
	// HookPost runs once all else is healthy.
	HookPost Hook = "post"
)

// Labels, annotations and finalizers that Slipway sets.
const (
	// TenantLabel names the tenant of a Work.
	TenantLabel = "slipway.dev/tenant"
	// PlacementLabel names the Placement that a hub object belongs to.
	PlacementLabel = "slipway.dev/placement"
	// ClusterLabel names the member cluster that a hub object belongs to.
	ClusterLabel = "slipway.dev/cluster"
	// ManagedLabel is "true" on every object that an agent has applied.
	ManagedLabel = "slipway.dev/managed"
	// OwnerAnnotation names the Work that manages an applied object.
	OwnerAnnotation = "slipway.dev/owner"
	// PlacementFinalizer keeps a Placement until its clusters have deleted or orphaned its objects.
	PlacementFinalizer = "slipway.dev/works"
	// ReleaseFinalizer keeps a Release while a cluster may still need it.
	ReleaseFinalizer = "slipway.dev/in-use"
	// ConfinedAnnotation marks a manifest that may be applied only if its kind has a namespace.
	ConfinedAnnotation = "slipway.dev/confined"
	// PropertiesAnnotation on an agent's Lease holds its cluster's Properties, as JSON.
	PropertiesAnnotation = "slipway.dev/properties"
	// IdleAnnotation on an agent's Lease is the hub's word that the cluster is in no release, so that the agent may extend the Lease.
	IdleAnnotation = "slipway.dev/idle"
	// ExtendedAnnotation on an agent's Lease is "true" if it lasts LeaseExtension times as long as usual.
	ExtendedAnnotation = "slipway.dev/extended"
	// JobTTLAnnotation holds a Job's ttlSecondsAfterFinished, which the Job
	// itself gets only once its outcome is recorded.
	JobTTLAnnotation = "slipway.dev/ttl-seconds-after-finished"
	// HookRunAnnotation on the object of a Helm or Argo CD hook identifies the run that created it.
	HookRunAnnotation = "slipway.dev/hook-run"
	// ConfigVersionAnnotation on a pod template is raised when config that the pods use changes, which restarts them.
	ConfigVersionAnnotation = "slipway.dev/config-version"
	// PullSecretsAnnotation on a ServiceAccount is a comma-separated list of the imagePullSecrets that come from its manifest.
	PullSecretsAnnotation = "slipway.dev/pull-secrets"
	// RetriedAtAnnotation on a workload is when its controller was last made to try again to create pods.
	RetriedAtAnnotation = "slipway.dev/retried-at"
	// LeavingAnnotation is "true" on an object that is no longer in the release, and has not
	// been pruned yet. Such an object loses any conflict with another.
	LeavingAnnotation = "slipway.dev/leaving"
	// FormerTargetsAnnotation on a PluginBinding is a JSON list of its previous targets. The
	// binding still applies to them until they are pruned.
	FormerTargetsAnnotation = "slipway.dev/former-targets"
)

const (
	// DefaultTenant is the Tenant that is created on installation.
	DefaultTenant = "slipway"
	// LeaseName is the name of the Lease in a member's namespace on the hub.
	LeaseName = "agent"
	// LeaseExtension is how many times as long that Lease lasts while its cluster is idle.
	LeaseExtension = 3
	// MemberServiceAccount is the agent's identity in that namespace.
	MemberServiceAccount = "agent"
	// MaxClusterNameLength leaves room for the prefix of a member's namespace.
	MaxClusterNameLength = 48
	// MaxPlacementNameLength keeps the names derived from a Placement's within bounds.
	MaxPlacementNameLength = 52

	memberNamespacePrefix = "slipway-member-"
)

// MemberNamespace is the hub namespace that holds a cluster's Works and Lease.
func MemberNamespace(cluster string) string { return memberNamespacePrefix + cluster }

// ClusterOfNamespace is the inverse of MemberNamespace.
func ClusterOfNamespace(namespace string) (cluster string, ok bool) {
	return strings.CutPrefix(namespace, memberNamespacePrefix)
}

// MemberUser is the user name of a cluster's agent on the hub.
func MemberUser(cluster string) string {
	return ServiceAccountReference{Namespace: MemberNamespace(cluster), Name: MemberServiceAccount}.User()
}

// WorkName is the name of a Placement's Work, and of its Inventory.
func WorkName(tenant, placement string) string { return tenant + "." + placement }

// SplitWorkName is the inverse of WorkName.
func SplitWorkName(work string) (tenant, placement string) {
	tenant, placement, _ = strings.Cut(work, ".")
	return tenant, placement
}

// ReleaseName is the name of a Placement's nth Release.
func ReleaseName(placement string, number int64) string {
	return fmt.Sprintf("%s-%d", placement, number)
}

// ScheduleName is the name of a Placement's nth Schedule.
func ScheduleName(placement string, number int64) string { return ReleaseName(placement, number) }

// InventoryName is the name of one shard of a Work's Inventory.
func InventoryName(work string, shard int32) string {
	if shard == 0 {
		return work
	}
	return fmt.Sprintf("%s.%d", work, shard)
}

// IsLeaving reports whether an object has the LeavingAnnotation.
func IsLeaving(object metav1.Object) bool {
	return object.GetAnnotations()[LeavingAnnotation] == "true"
}
