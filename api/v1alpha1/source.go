package v1alpha1

import (
	"crypto/sha256"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Source is a Git repository, an OCI artifact or a Helm chart that Placements are released from. You create it
// on the hub, in a Tenant's namespace. The Secrets that it names are in the namespace `slipway-secrets-TENANT`.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=slipway
// +kubebuilder:subresource:status
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 63 && !self.metadata.name.contains('.')",message="the name must have at most 63 characters and no dot"
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.status.revision.name`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Source struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to fetch, and how.
	Spec SourceSpec `json:"spec"`
	// The current revision, and what was built from it. The hub writes it.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status SourceStatus `json:"status,omitzero"`
}

// Annotations of Sources, and of the objects that they apply.
const (
	// PollAnnotation on a Source asks for a poll now, whenever its value changes. A push webhook sets it to the time.
	PollAnnotation = "slipway.dev/poll"
	// AppliedByAnnotation on a Placement or Source names the Source that applies it from a repository, and prunes it.
	AppliedByAnnotation = "slipway.dev/applied-by"
)

// The defaults and limits of a Source.
const (
	DefaultSourceInterval = time.Minute
	DefaultSourceTimeout  = time.Minute
	// MaxSourceBuilds is how many Placements one Source builds for.
	MaxSourceBuilds = 500
)

// SecretsNamespacePrefix starts the name of every SecretsNamespace.
const SecretsNamespacePrefix = "slipway-secrets-"

// SecretsNamespace is the hub namespace that holds the credentials and keys of a tenant's Sources.
// If the name would be too long, it is cut and ends in a hash of the tenant's name.
func SecretsNamespace(tenant string) string {
	const maxLength, hashBytes = 63, 8
	name := SecretsNamespacePrefix + tenant
	if len(name) < maxLength { // A name of the full length is hashed too, so that it cannot equal a cut one.
		return name
	}
	hash := sha256.Sum256([]byte(tenant))
	return fmt.Sprintf("%s-%x", name[:maxLength-2*hashBytes-1], hash[:hashBytes])
}

// SourceSpec is the desired state of a Source.
//
// +kubebuilder:validation:XValidation:rule="[has(self.git), has(self.oci), has(self.helm)].exists_one(given, given)",message="give one of git, oci and helm"
// +kubebuilder:validation:XValidation:rule="has(self.insecure) && self.insecure || !(has(self.git) && self.git.url.startsWith('http:') || has(self.helm) && self.helm.url.startsWith('http:') || has(self.commitStatus) && has(self.commitStatus.address) && self.commitStatus.address.startsWith('http:'))",message="an http:// address needs insecure: true"
// +kubebuilder:validation:XValidation:rule="!has(self.commitStatus) || has(self.git)",message="commitStatus needs git"
// +kubebuilder:validation:XValidation:rule="!has(self.helm) || !has(self.placements) && !has(self.ignore)",message="placements and ignore need git or oci"
// +kubebuilder:validation:XValidation:rule="!has(self.verify) || !has(self.verify.mode) || has(self.git)",message="verify.mode needs git"
// +kubebuilder:validation:XValidation:rule="!has(self.verify) || !has(self.helm) || self.helm.url.startsWith('oci:')",message="a chart can be verified only in an oci:// registry"
type SourceSpec struct {
	// A Git repository.
	// +optional
	Git *GitSource `json:"git,omitempty"`
	// An OCI artifact, such as one from `flux push artifact`.
	// +optional
	OCI *OCISource `json:"oci,omitempty"`
	// A chart in a Helm repository or a registry.
	// +optional
	Helm *HelmSource `json:"helm,omitempty"`

	// How often to check for a new revision. Defaults to 1m.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s')",message="must be a duration of at least 1s"
	Interval *metav1.Duration `json:"interval,omitempty"`

	// How long one check, or one fetch with its builds, may take. Defaults to 60s.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1s') && duration(self) <= duration('5m')",message="must be a duration from 1s to 5m"
	Timeout *metav1.Duration `json:"timeout,omitempty"`

	// If true, nothing is fetched, built or applied. Placements keep the content that was last built.
	// +optional
	Suspend bool `json:"suspend,omitempty"`

	// If true, plain HTTP is allowed, and a registry is contacted without TLS.
	// +optional
	Insecure bool `json:"insecure,omitempty"`

	// The Secret with the credentials: `username` and `password`, or `bearerToken`, for HTTPS;
	// `identity` and `known_hosts` for SSH; `.dockerconfigjson` for a registry.
	// +optional
	SecretRef *SourceSecretReference `json:"secretRef,omitempty"`

	// The Secret with a certificate authority in `ca.crt`, or a client certificate in `tls.crt` and `tls.key`.
	// +optional
	CertSecretRef *SourceSecretReference `json:"certSecretRef,omitempty"`

	// Files to leave out, in the syntax of .gitignore. These patterns come after those of .sourceignore files.
	// +optional
	// +kubebuilder:validation:MaxLength=16384
	Ignore string `json:"ignore,omitempty"`

	// Requires a signature on each revision.
	// +optional
	Verify *SourceVerification `json:"verify,omitempty"`

	// Decrypts files that SOPS has encrypted with age.
	// +optional
	Decryption *SourceDecryption `json:"decryption,omitempty"`

	// Lets a push webhook trigger a poll.
	// +optional
	Webhook *SourceWebhook `json:"webhook,omitempty"`

	// Reports the outcome of each release on its commit.
	// +optional
	CommitStatus *CommitStatus `json:"commitStatus,omitempty"`

	// Applies the Placements in a folder to the Source's namespace. Whoever can push to that folder can then
	// change their stages and approvals.
	// +optional
	Placements *SourcePlacements `json:"placements,omitempty"`
}

// URL is the address of the repository.
func (s SourceSpec) URL() string {
	switch {
	case s.Git != nil:
		return s.Git.URL
	case s.OCI != nil:
		return s.OCI.URL
	case s.Helm != nil:
		return s.Helm.URL
	}
	return ""
}

// PollInterval is Interval, or its default.
func (s SourceSpec) PollInterval() time.Duration {
	if s.Interval == nil {
		return DefaultSourceInterval
	}
	return s.Interval.Duration
}

// FetchTimeout is Timeout, or its default.
func (s SourceSpec) FetchTimeout() time.Duration {
	if s.Timeout == nil {
		return DefaultSourceTimeout
	}
	return s.Timeout.Duration
}

// GitSource is a Git repository.
type GitSource struct {
	// The repository, such as `https://git.example.com/shop.git` or `ssh://git@git.example.com/shop.git`.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^(https?|ssh)://.')",message="must start with https://, ssh:// or http://; write git@HOST:PATH as ssh://git@HOST/PATH"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^(https?://|ssh://[^/]*:)[^/]*@')",message="must hold no credentials; put them in the Secret of secretRef"
	URL string `json:"url"`

	// The revision to follow. Defaults to the repository's default branch.
	// +optional
	Ref GitRef `json:"ref,omitzero"`
}

// GitRef chooses a commit.
// +kubebuilder:validation:XValidation:rule="[has(self.branch), has(self.tag), has(self.semver), has(self.commit)].filter(given, given).size() <= 1",message="give at most one of branch, tag, semver and commit"
type GitRef struct {
	// The name of a branch.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Branch string `json:"branch,omitempty"`
	// The name of a tag.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Tag string `json:"tag,omitempty"`
	// A range of versions, such as `1.x`. The highest tag in it is used.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Semver string `json:"semver,omitempty"`
	// The full hash of a commit.
	// +optional
	// +kubebuilder:validation:MaxLength=40
	// +kubebuilder:validation:Pattern=`^[0-9a-f]{40}$`
	Commit string `json:"commit,omitempty"`
}

// OCISource is an artifact in a registry.
type OCISource struct {
	// The repository, without a tag, such as `oci://registry.example.com/shop`.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^oci://[^@]+$')",message="must start with oci://, and hold no credentials or digest"
	URL string `json:"url"`

	// The revision to follow. Defaults to the tag `latest`.
	// +optional
	Ref OCIRef `json:"ref,omitzero"`

	// Chooses the layer that has the files. Defaults to the first.
	// +optional
	LayerSelector *LayerSelector `json:"layerSelector,omitempty"`
}

// OCIRef chooses an artifact.
// +kubebuilder:validation:XValidation:rule="[has(self.tag), has(self.semver), has(self.digest)].filter(given, given).size() <= 1",message="give at most one of tag, semver and digest"
type OCIRef struct {
	// The name of a tag.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	Tag string `json:"tag,omitempty"`
	// A range of versions, such as `1.x`. The highest tag in it is used.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Semver string `json:"semver,omitempty"`
	// The digest of the artifact's manifest.
	// +optional
	Digest Digest `json:"digest,omitempty"`
}

// LayerSelector chooses a layer of an artifact.
type LayerSelector struct {
	// The first layer of this media type is used. It must be a tar archive, compressed with gzip.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	MediaType string `json:"mediaType"`
}

// HelmSource is a chart in a Helm repository or a registry.
type HelmSource struct {
	// The repository, without the chart's name, such as `https://charts.example.com` or `oci://registry.example.com/charts`.
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^(https?|oci)://.')",message="must start with https://, oci:// or http://"
	// +kubebuilder:validation:XValidation:rule="!self.matches('^[a-z]+://[^/]*@')",message="must hold no credentials; put them in the Secret of secretRef"
	URL string `json:"url"`

	// The name of the chart.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Chart string `json:"chart"`

	// The version of the chart, or a range such as `1.x`. Defaults to the highest that is not a pre-release.
	// +optional
	// +kubebuilder:validation:MaxLength=255
	Version string `json:"version,omitempty"`
}

// SourceSecretReference names a Secret in the tenant's SecretsNamespace.
type SourceSecretReference struct {
	// The name of a Secret in the namespace `slipway-secrets-TENANT`.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`
}

// VerificationMode says which Git objects must be signed.
// +kubebuilder:validation:Enum=HEAD;Tag;TagAndHEAD
type VerificationMode string

// The verification modes.
const (
	VerifyHEAD       VerificationMode = "HEAD"
	VerifyTag        VerificationMode = "Tag"
	VerifyTagAndHEAD VerificationMode = "TagAndHEAD"
)

// SourceVerification says whose signatures are trusted.
type SourceVerification struct {
	// What must be signed in a Git repository: the commit (HEAD, the default), the tag, or both.
	// +optional
	Mode VerificationMode `json:"mode,omitempty"`
	// The Secret with the trusted public keys: `*.asc` (PGP) and `*.sshpub` for Git, and `*.pub` (cosign) for a registry.
	SecretRef SourceSecretReference `json:"secretRef"`
}

// SourceDecryption has the keys for SOPS.
type SourceDecryption struct {
	// The Secret with the age identities, in keys named `*.agekey`.
	SecretRef SourceSecretReference `json:"secretRef"`
}

// SourceWebhook says how a push webhook is authenticated.
type SourceWebhook struct {
	// The Secret with the webhook's shared secret, in the key `token`.
	SecretRef SourceSecretReference `json:"secretRef"`
}

// GitProvider is a kind of Git server.
// +kubebuilder:validation:Enum=github;gitlab;gitea
type GitProvider string

// The Git providers.
const (
	ProviderGitHub GitProvider = "github"
	ProviderGitLab GitProvider = "gitlab"
	ProviderGitea  GitProvider = "gitea"
)

// CommitStatus says where to report the outcome of releases.
type CommitStatus struct {
	// The kind of Git server.
	Provider GitProvider `json:"provider"`

	// The base URL of the server's API, such as `https://git.example.com/api/v1`. By default it is derived from the repository's URL.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	// +kubebuilder:validation:XValidation:rule="self.matches('^https?://[^/@]+(/|$)')",message="must start with https:// or http://, and hold no credentials"
	Address string `json:"address,omitempty"`

	// The Secret with an API token, in the key `token`.
	SecretRef SourceSecretReference `json:"secretRef"`
}

// SourcePlacements is a folder of Placements.
type SourcePlacements struct {
	// The folder, which is read recursively. A Placement that leaves it is deleted, and its deletionPolicy applies.
	// A folder that is missing or empty is an error, and deletes nothing.
	Path SourcePath `json:"path"`

	// If true, the folder may also hold Sources. Whoever can push to it can then use every Secret in `slipway-secrets-TENANT`.
	// +optional
	AllowSources bool `json:"allowSources,omitempty"`
}

// SourceStatus is the observed state of a Source. A poll that finds nothing new does not change it.
type SourceStatus struct {
	Observation `json:",inline"`

	// The revision that was last fetched. It stays while the repository cannot be read.
	// +optional
	Revision *SourceRevision `json:"revision,omitempty"`

	// A hash of that revision, and of the keys and options with which it was read.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	Inputs string `json:"inputs,omitempty"`

	// The value that the annotation slipway.dev/poll had when the last poll began.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	LastHandledPoll string `json:"lastHandledPoll,omitempty"`

	// What was built for each Placement that names this Source, sorted by the Placement's name.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=500
	Builds []SourceBuild `json:"builds,omitempty"`

	// What was last read from the folder of spec.placements.
	// +optional
	Placements *SourcePlacementsStatus `json:"placements,omitempty"`
}

// SourceRevision is one state of a repository.
// +structType=atomic
type SourceRevision struct {
	// The revision for people, such as `main@sha1:HASH`, `v1.2.0@sha256:HASH` or a chart's version.
	// +kubebuilder:validation:MaxLength=256
	Name string `json:"name"`

	// The branch, tag or chart version.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Ref string `json:"ref,omitempty"`

	// `sha1:HASH` for a commit, or `sha256:HASH` for an artifact or a chart.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Digest string `json:"digest,omitempty"`

	// The commit, if the revision is one or names one.
	// +optional
	Commit *Commit `json:"commit,omitempty"`
}

// Commit describes a Git commit. Its author and subject are whatever the committer wrote.
// +structType=atomic
type Commit struct {
	// The Source that the commit was fetched from.
	// +kubebuilder:validation:MaxLength=63
	Source string `json:"source"`
	// The full hash.
	// +kubebuilder:validation:MaxLength=64
	SHA string `json:"sha"`
	// The author's name.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Author string `json:"author,omitempty"`
	// The first line of the message.
	// +optional
	// +kubebuilder:validation:MaxLength=256
	Subject string `json:"subject,omitempty"`
}

// SourceBuild is the outcome of building one Placement's spec.source.
type SourceBuild struct {
	// The name of the Placement.
	// +kubebuilder:validation:MaxLength=52
	Placement string `json:"placement"`

	// A hash of the Placement's spec.source. The build is used only while that is unchanged.
	// +kubebuilder:validation:MaxLength=32
	Spec string `json:"spec"`

	// The Source's status.inputs at the time of the build, followed by that of the chart's valuesSource.
	// +kubebuilder:validation:MaxLength=32
	Inputs string `json:"inputs"`

	// The stored content. It names the first revision that produced it. It is absent if the build failed.
	// +optional
	Content *Content `json:"content,omitempty"`

	// Why the build failed.
	// +optional
	Failure *BuildFailure `json:"failure,omitempty"`
}

// BuildFailure says why a revision could not be built.
type BuildFailure struct {
	// The kind of failure.
	Reason Reason `json:"reason"`
	// The failure, for people.
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message"`
}

// SourcePlacementsStatus is the outcome of reading a folder of Placements.
type SourcePlacementsStatus struct {
	// The Source's status.inputs at the time when the folder was read.
	// +kubebuilder:validation:MaxLength=32
	Inputs string `json:"inputs"`

	// The digest of the folder's objects, as stored content. It is absent if the folder was refused.
	// +optional
	Digest Digest `json:"digest,omitempty"`

	// Why the folder was refused.
	// +optional
	Failure *BuildFailure `json:"failure,omitempty"`
}

// Digests lists the stored content that the status names.
func (s SourceStatus) Digests() (digests []Digest) {
	for _, build := range s.Builds {
		if build.Content != nil {
			digests = append(digests, build.Content.Digests()...)
		}
	}
	if s.Placements != nil && s.Placements.Digest != "" {
		digests = append(digests, s.Placements.Digest)
	}
	return digests
}

// BuildOf returns what was built for a Placement's current spec.source, or nil.
func (s *Source) BuildOf(placement *Placement) *SourceBuild {
	for i := range s.Status.Builds {
		if build := &s.Status.Builds[i]; build.Placement == placement.Name && placement.Spec.Source != nil && build.Spec == placement.Spec.Source.Hash() {
			return build
		}
	}
	return nil
}

// SourceList is a list of Sources.
// +kubebuilder:object:root=true
type SourceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Source `json:"items"`
}
