package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// SequenceLabel on the AnalysisRun of a stage is the spec.sequence of the Work that it was created for.
const SequenceLabel = "slipway.dev/sequence"

// Reasons of a stage's analysis, besides those that it shares with a Rollout's.
const (
	ReasonAnalysisNotStarted Reason = "AnalysisNotStarted" // A stage's analysis cannot start on a cluster, as when a template is missing or the agent is too old.
)

// StageAnalysis is a set of templates that each cluster of a stage runs as one analysis.
type StageAnalysis struct {
	// The templates whose metrics are measured. They are read on each member cluster, and are usually part of the release.
	// +listType=atomic
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=20
	Templates []AnalysisTemplateReference `json:"templates"`

	// Values for the templates' args. They cannot use valueFrom, which needs a Rollout.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=50
	// +kubebuilder:validation:items:XValidation:rule="!has(self.valueFrom)",message="valueFrom needs a Rollout: give a stage's analysis a value"
	Args []RolloutAnalysisArg `json:"args,omitempty"`

	// The namespace of the AnalysisTemplates and of the AnalysisRun. Defaults to the release's default namespace.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace,omitempty"`

	MetricOptions `json:",inline"`
}

// WorkAnalysis tells an agent to run its stage's analysis.
type WorkAnalysis struct {
	// The name of the AnalysisRun. It is another for each attempt and stage, and whenever the soak starts again.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Run string `json:"run"`

	// The stage's soak time, unless the release is expedited. Metrics that have an interval and no end are measured for at least that long.
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('0s')",message="must be a duration that is not negative"
	Soak metav1.Duration `json:"soak"`

	StageAnalysis `json:",inline"`
}

// AnalysisProgress is the state of a stage's analysis on one cluster.
//
// +kubebuilder:validation:XValidation:rule="(!has(self.notStartedSince) || self.notStartedSince > timestamp('0001-01-01T00:00:00Z')) && (!has(self.measurement) || self.measurement.at > timestamp('0001-01-01T00:00:00Z')) && (!has(self.readings) || self.readings.all(m, m.at > timestamp('0001-01-01T00:00:00Z')))",message="a time cannot be read"
type AnalysisProgress struct {
	// The name of the AnalysisRun.
	// +kubebuilder:validation:MaxLength=253
	Run string `json:"run"`
	// The namespace of the AnalysisRun.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// Pending until the run has been created, Running, and then the run's result. It is Error too if the run can never be created.
	Phase AnalysisPhase `json:"phase"`
	// The run's own message, or why it cannot be created.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message,omitempty"`
	// Since when the agent has tried in vain to create the run. It is absent once the run exists.
	// +optional
	NotStartedSince *metav1.Time `json:"notStartedSince,omitempty"`

	// The run's latest measurement.
	// +optional
	Measurement *MeasurementSummary `json:"measurement,omitempty"`
	// The most recent measurements of all metrics, oldest first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=30
	Readings []Reading `json:"readings,omitempty"`
}

// Rejects reports whether an analysis with this result rejects what it has measured.
func (p AnalysisPhase) Rejects() bool { return p == AnalysisFailed || p == AnalysisError }

// NeedsJudgement reports whether an analysis with this result waits for a person.
func (p AnalysisPhase) NeedsJudgement() bool {
	return p == AnalysisInconclusive || p == AnalysisCancelled
}

// CurrentAnalysis is the state of the run that the spec asks for. It is nil if the spec asks for none, or the agent has not reported on that run.
func (w *Work) CurrentAnalysis() *AnalysisProgress {
	if wanted, reported := w.Spec.Analysis, w.Status.Analysis; wanted == nil || reported == nil || reported.Run != wanted.Run {
		return nil
	}
	return w.Status.Analysis
}

// AcceptedAnalysis lets a stage pass although one run of its analysis was inconclusive on some clusters.
type AcceptedAnalysis struct {
	// The name of the AnalysisRun, as in the Works' spec.analysis.run.
	// +kubebuilder:validation:MaxLength=253
	Run string `json:"run"`
	// The clusters whose result is accepted.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=5000
	// +kubebuilder:validation:items:MaxLength=63
	Clusters []string `json:"clusters"`
}

// Accepts reports whether the command, which may be nil, accepts a cluster's inconclusive run of a stage's analysis.
func (c *PromoteCommand) Accepts(run, cluster string) bool {
	return c != nil && slices.ContainsFunc(c.Analyses, func(accepted AcceptedAnalysis) bool {
		return accepted.Run == run && slices.Contains(accepted.Clusters, cluster)
	})
}
