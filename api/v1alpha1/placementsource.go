package v1alpha1

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime"
)

// ConditionSourceReady is true for a Placement when its Source is readable, and the current revision has been built for it.
const ConditionSourceReady = "SourceReady"

// SourcePath is a path from the root of a Source. "." is the root.
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=1024
type SourcePath string

// SourceName is the name of a Source in the same namespace.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
type SourceName string

// PlacementSource says which files of a Source make a Placement's content. Its fields do what the flags of `slipway release` do.
//
// +kubebuilder:validation:XValidation:rule="has(self.files) || has(self.kustomize) || has(self.chart) || has(self.variants)",message="give files, kustomize, chart or variants"
// +kubebuilder:validation:XValidation:rule="has(self.chart) || !has(self.variants) || self.variants.all(v, !has(v.chart))",message="a variant's chart values need a chart"
type PlacementSource struct {
	// The name of a Source in the Placement's namespace.
	Name SourceName `json:"name"`

	// The namespace for objects that name none, as `-n`. It is created where missing. Defaults to `default`.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace,omitempty"`

	// A file of manifests, or a folder that is read recursively, as `-f`.
	// +optional
	Files *SourceFiles `json:"files,omitempty"`

	// A folder with a kustomization, as `-k`. It cannot use remote bases.
	// +optional
	Kustomize *SourceFiles `json:"kustomize,omitempty"`

	// A Helm chart, as `--chart`. Each cluster renders it for itself.
	// +optional
	Chart *SourceChart `json:"chart,omitempty"`

	// What the clusters of each variant in spec.variants get, in addition to the above.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	Variants []SourceVariant `json:"variants,omitempty"`

	// If true, releases may take over existing objects that differ from their manifests, as `--adopt`.
	// +optional
	Adopt bool `json:"adopt,omitempty"`
}

// Hash identifies what s says, however its values are written.
func (s *PlacementSource) Hash() string {
	var meaning any
	text, _ := json.Marshal(s) // What was decoded from JSON encodes, and decodes again.
	_ = json.Unmarshal(text, &meaning)
	text, _ = json.Marshal(meaning)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// ValuesSource is the name of the second Source that has the chart's values files, or "". s may be nil.
func (s *PlacementSource) ValuesSource() SourceName {
	if s == nil || s.Chart == nil || s.Chart.ValuesSource == s.Name {
		return ""
	}
	return s.Chart.ValuesSource
}

// SourceFiles names a file or a folder of a Source.
type SourceFiles struct {
	// The path from the root of the Source. `.` is the root.
	Path SourcePath `json:"path"`
}

// SourceChart is a chart in a Source, with its values.
type SourceChart struct {
	// The chart's folder or archive, from the root of the Source. Defaults to the root, which is the chart of a `helm` Source.
	// +optional
	Path SourcePath `json:"path,omitempty"`

	// The name of a second Source, from which all valuesFiles and setFile files are read, including those of variants.
	// Use it for a chart of a Helm repository with values from Git.
	// +optional
	ValuesSource SourceName `json:"valuesSource,omitempty"`

	ChartValues `json:",inline"`

	// If true, the chart's crds/ folder is left out, as `--skip-crds`.
	// +optional
	SkipCRDs bool `json:"skipCRDs,omitempty"`

	// If true, post-install and post-upgrade hooks start only once the chart's objects are healthy, as `--wait-before-hooks`.
	// +optional
	WaitBeforeHooks bool `json:"waitBeforeHooks,omitempty"`

	// If true, the chart's tests run in each cluster, and a failed test fails the release, as `--run-tests`.
	// +optional
	RunTests bool `json:"runTests,omitempty"`
}

// ChartValues are values for a chart. In their strings, `${cluster.name}` and `${cluster.labels.KEY}` are replaced for each cluster.
type ChartValues struct {
	// Files of values, from the root of the Source, as `--values`. Later files take precedence.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=32
	ValuesFiles []SourcePath `json:"valuesFiles,omitempty"`

	// Values that take precedence over valuesFiles. In their strings, as in those of the files, `${cluster.name}` and
	// `${cluster.labels.KEY}` are replaced for each cluster. Everyone who can read the Placement can read them.
	// +optional
	Values *runtime.RawExtension `json:"values,omitempty"`

	// Assignments of the form KEY=VALUE, as `--set`. They take precedence over values.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=4096
	Set []string `json:"set,omitempty"`

	// Assignments whose value is always a string, as `--set-string`.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=4096
	SetString []string `json:"setString,omitempty"`

	// Assignments of the form KEY=PATH, whose value is the text of a file in the Source, as `--set-file`.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	// +kubebuilder:validation:items:MaxLength=4096
	SetFile []string `json:"setFile,omitempty"`
}

// SourceVariant is what the clusters of one variant get.
// +kubebuilder:validation:XValidation:rule="has(self.files) || has(self.kustomize) || has(self.chart)",message="give files, kustomize or chart"
type SourceVariant struct {
	// The name of a variant in the Placement's spec.variants.
	Name VariantName `json:"name"`

	// Manifests that are added to the common ones, and replace those of the same name.
	// +optional
	Files *SourceFiles `json:"files,omitempty"`

	// A kustomization that replaces the common one.
	// +optional
	Kustomize *SourceFiles `json:"kustomize,omitempty"`

	// Values that are added to the chart's common ones.
	// +optional
	Chart *ChartValues `json:"chart,omitempty"`
}

// PlacementSourceStatus is what a Placement has from its Source.
type PlacementSourceStatus struct {
	// The content that was built for the current spec.source. It is absent if there is none yet, or the build failed.
	// +optional
	Content *Content `json:"content,omitempty"`

	// What is wrong with the Source or the build, if anything. The condition SourceReady is made from it.
	// +optional
	Cause *Cause `json:"cause,omitempty"`
}
