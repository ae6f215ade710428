package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Placement describes one application: its manifests, the clusters that run it, and the stages
// in which a new release reaches them. You create it on the hub, in a Tenant's namespace.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=slipway
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 52 && !self.metadata.name.contains('.')",message="the name must have at most 52 characters and no dot"
// +kubebuilder:printcolumn:name="Release",type=integer,JSONPath=`.status.latestRelease`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Stable",type=integer,JSONPath=`.status.stableRelease`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Placement struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to release, to which clusters, and how.
	// +optional
	// +kubebuilder:default={}
	Spec PlacementSpec `json:"spec"`
	// The state of the latest release. The hub writes it.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status PlacementStatus `json:"status,omitzero"`
}

// PlacementSpec is the desired state of a Placement.
//
// +kubebuilder:validation:XValidation:rule="!has(self.resourceSelectors) || !has(self.content) && !has(self.variants)",message="resourceSelectors take the place of released files, and so exclude content and variants"
// +kubebuilder:validation:XValidation:rule="!has(self.source) || !has(self.content) && !has(self.resourceSelectors)",message="source excludes content and resourceSelectors"
// +kubebuilder:validation:XValidation:rule="!has(self.content) || !has(self.content.commit)",message="only content from a Source can name a commit"
type PlacementSpec struct {
	// The files of a Source to release, instead of content. The hub makes a new release when they change.
	// +optional
	Source *PlacementSource `json:"source,omitempty"`

	// The manifests to release, as stored on the hub. `slipway release` sets this field, and
	// changes no other unless you pass `--placement`.
	// +optional
	Content *Content `json:"content,omitempty"`

	// Selects live objects on the hub to release, instead of content. The hub makes a new release when they change.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=100
	ResourceSelectors []ResourceSelector `json:"resourceSelectors,omitempty"`

	Recipe `json:",inline"`

	// Chooses which of the tenant's clusters run the application. Defaults to all of them. A
	// change adds or removes clusters without making a new release.
	// +optional
	Policy Policy `json:"policy,omitzero"`

	// How many healthy clusters must remain when a cluster is drained: a count, or a percentage
	// of the clusters that the policy asks for, rounded up. Defaults to 1.
	// +optional
	// +kubebuilder:validation:XIntOrString
	// +kubebuilder:validation:MaxLength=4
	// +kubebuilder:validation:Pattern=`^([1-9]?[0-9]|100)%$`
	// +kubebuilder:validation:XValidation:rule="type(self) in [string] || self >= 0 && self <= 1000000",message="must be a count from 0 to 1000000, or a percentage"
	MinAvailable *intstr.IntOrString `json:"minAvailable,omitempty"`

	// If true, the hub makes no new release and starts no new stage. Drift is still repaired,
	// and rollbacks and changes of the chosen clusters continue.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// Other Placements of the same tenant that must be healthy on a cluster before a release starts there.
	// They are removed from a cluster only after this one. A change takes effect at once.
	// +optional
	// +listType=map
	// +listMapKey=placement
	// +kubebuilder:validation:MaxItems=32
	DependsOn []Dependency `json:"dependsOn,omitempty"`

	// How a release moves through the clusters. A change takes effect with the next release or retry.
	// +optional
	Strategy Strategy `json:"strategy,omitzero"`

	// What happens to the workloads when the Placement is deleted. With Orphan, the default,
	// they keep running. With Delete, they are deleted too.
	// +optional
	DeletionPolicy DeletionPolicy `json:"deletionPolicy,omitempty"`
}

// Queues reports whether a new release waits behind those in flight.
func (s PlacementSpec) Queues() bool {
	return s.Strategy.OnNewRelease == NewReleaseQueue || s.Strategy.OnNewRelease == "" && s.Source != nil
}

// Dependency names a Placement that another depends on.
type Dependency struct {
	// The name of the Placement, in the same namespace.
	// +kubebuilder:validation:MaxLength=52
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Placement string `json:"placement"`
}

// Requirement is a Dependency of one content, on a release of the other Placement.
type Requirement struct {
	Dependency `json:",inline"`

	// The lowest number of a release that the other Placement may run.
	// +kubebuilder:validation:Minimum=1
	MinRelease int64 `json:"minRelease"`
}

// Digest identifies stored content by its SHA-256 hash.
// +kubebuilder:validation:MaxLength=71
// +kubebuilder:validation:Pattern=`^sha256:[0-9a-f]{64}$`
type Digest string

// Content refers to a set of manifests that is stored on the hub.
// +structType=atomic
// +kubebuilder:validation:XValidation:rule="has(self.digest) || has(self.variants)",message="content needs a digest or variants"
type Content struct {
	// The digest of the manifests for clusters that are in no variant. They are stored in the Placement's namespace.
	// +optional
	Digest Digest `json:"digest,omitempty"`

	// The manifests of each variant, sorted by name.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	Variants []VariantContent `json:"variants,omitempty"`

	// Free text that identifies the release to people, such as a commit. Changing only this field makes no release.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Revision string `json:"revision,omitempty"`

	// The commit that the content was built from. Only content from a Source has one.
	// +optional
	Commit *Commit `json:"commit,omitempty"`

	// If true, the release may take over existing objects that differ from its manifests.
	// +optional
	Adopt bool `json:"adopt,omitempty"`

	// True if the content is a chart whose values use `${cluster.name}` or `${cluster.labels.KEY}`. `slipway release` sets it.
	// +optional
	UsesVariables bool `json:"usesVariables,omitempty"`

	// Lets releases of this content, up to this release number, prune more than half of the placement's objects
	// on a cluster. `slipway release --allow-prune` sets it. Changing only this field makes no release.
	// +optional
	// +kubebuilder:validation:Minimum=1
	AllowPruneUpTo int64 `json:"allowPruneUpTo,omitempty"`

	// Releases of other Placements that must be healthy on a cluster before this content starts there. `slipway release --requires` sets it.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	Requires []Requirement `json:"requires,omitempty"`

	// Who submitted the content. Changing only this field makes no release.
	// +optional
	By Username `json:"by,omitempty"`
}

// VariantContent refers to the manifests of one variant.
type VariantContent struct {
	// The name of the variant.
	Name VariantName `json:"name"`
	// The digest of all the manifests that the variant's clusters get.
	Digest Digest `json:"digest"`
}

// Digests lists the digests of c and of its variants.
func (c Content) Digests() []Digest {
	var digests []Digest
	if c.Digest != "" {
		digests = append(digests, c.Digest)
	}
	for _, variant := range c.Variants {
		digests = append(digests, variant.Digest)
	}
	return digests
}

// Supersedes reports whether c calls for a new release after one of previous:
// it has other manifests or requirements, or newly allows adoption.
func (c Content) Supersedes(previous Content) bool {
	return c.Digest != previous.Digest || !slices.Equal(c.Variants, previous.Variants) || !slices.Equal(c.Requires, previous.Requires) || c.Adopt && !previous.Adopt
}

// DeletionPolicy is what happens to the workloads when their Placement is deleted.
// +kubebuilder:validation:Enum=Orphan;Delete
type DeletionPolicy string

// The deletion policies.
const (
	DeletionOrphan DeletionPolicy = "Orphan"
	DeletionDelete DeletionPolicy = "Delete"
)

// MaxWarnings is how many warnings a Placement lists.
const MaxWarnings = 16

// PlacementStatus is the observed state of a Placement.
type PlacementStatus struct {
	Observation `json:",inline"`

	// The number of the latest release.
	// +optional
	LatestRelease int64 `json:"latestRelease,omitempty"`

	// The phase of the latest release.
	// +optional
	Phase Phase `json:"phase,omitempty"`

	// With onNewRelease: Queue, the numbers of the releases that are Progressing or RollingBack, oldest first.
	// +optional
	// +listType=atomic
	InFlight []int64 `json:"inFlight,omitempty"`

	// The number of the stable release: the last that succeeded, which clusters roll back to on a failure.
	// +optional
	StableRelease int64 `json:"stableRelease,omitempty"`

	// The number of the latest Schedule.
	// +optional
	LatestSchedule int64 `json:"latestSchedule,omitempty"`

	// The digest of the objects that resourceSelectors last selected.
	// +optional
	Selected Digest `json:"selected,omitempty"`

	// What has been built for spec.source.
	// +optional
	Source *PlacementSourceStatus `json:"source,omitempty"`

	// Possible mistakes, such as an override that matches nothing. They do not block a release.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=2048
	Warnings []string `json:"warnings,omitempty"`
}

// HasReleaseInFlight reports whether any release is Progressing or RollingBack.
func (s *PlacementStatus) HasReleaseInFlight() bool { return s.Phase.InFlight() || len(s.InFlight) > 0 }

// PlacementList is a list of Placements.
// +kubebuilder:object:root=true
type PlacementList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Placement `json:"items"`
}
