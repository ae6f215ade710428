package v1alpha1

// EvidenceSpec makes a canary pass only once its requests show that it is within the limits.
type EvidenceSpec struct {
	// Whose requests are judged together: those of all clusters in the release's stage (Stage), or only this cluster's (Cluster). Defaults to Stage.
	// +optional
	Scope EvidenceScope `json:"scope,omitempty"`
	// The highest chance that a canary which is as good as the stable revision fails, in any of the stage's clusters. Defaults to 5%.
	// +optional
	FalseAlarm AnalysisPercent `json:"falseAlarm,omitempty"`
	// The highest chance that a canary which is worse by maxErrorRateIncrease passes. Defaults to 5%.
	// +optional
	FalsePass AnalysisPercent `json:"falsePass,omitempty"`
	// How many errors one fault may cause, as when a client retries. A higher number is used if the stable revision's errors call for it. Defaults to 5.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=50
	Burst int32 `json:"burst,omitempty"`
	// How long requests are ignored, at the start and after the canary's weight has risen. Defaults to 30s.
	// +optional
	WarmUp AnalysisDuration `json:"warmUp,omitempty"`
	// How long each cluster counts requests before it may pass. Defaults to 2m, or to maxDuration if that is shorter.
	// +optional
	MinDuration AnalysisDuration `json:"minDuration,omitempty"`
	// How long a cluster counts requests before onInconclusive applies. Defaults to 30m.
	// +optional
	MaxDuration AnalysisDuration `json:"maxDuration,omitempty"`
	// What follows if there is no verdict by maxDuration: Wait for a person, Fail, or Pass if the measured difference is within the limits. Defaults to Wait.
	// +optional
	OnInconclusive InconclusivePolicy `json:"onInconclusive,omitempty"`
}

// EvidenceScope is whose requests are judged together.
// +kubebuilder:validation:Enum=Stage;Cluster
type EvidenceScope string

// The scopes.
const (
	ScopeStage   EvidenceScope = "Stage"
	ScopeCluster EvidenceScope = "Cluster"
)

// InconclusivePolicy is what follows when the requests give no verdict in time.
// +kubebuilder:validation:Enum=Wait;Fail;Pass
type InconclusivePolicy string

// The policies.
const (
	InconclusiveWait InconclusivePolicy = "Wait"
	InconclusiveFail InconclusivePolicy = "Fail"
	InconclusivePass InconclusivePolicy = "Pass"
)

// Limits of the lists in this file.
const (
	// MaxWeights is for how many weights one metric keeps counts.
	MaxWeights = 8
	// MaxEvidence is how many metrics a Rollout, a Work or a stage lists.
	MaxEvidence = 64
	// MaxDoubtful is how many clusters a summary names.
	MaxDoubtful = 5
)

// Evidence is what one metric has counted in one cluster, after the warm-up. Its counts are totals, so a report that is lost or repeated changes nothing.
type Evidence struct {
	// How the counts are judged.
	Rules EvidenceRules `json:"rules"`
	// The counts at each weight of the canary.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=8
	Counts []WeightCounts `json:"counts,omitempty"`
	// The latency above which a request counts as slow, such as 250ms. It is absent until the stable revision has answered 100 requests.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	SlowOver string `json:"slowOver,omitempty"`
	// For how long requests have been counted.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Seconds int32 `json:"seconds,omitempty"`
	// With the metric's field evidence, the time until maxDuration. Otherwise an estimate of the time until its last measurement, if there is one.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SecondsLeft int32 `json:"secondsLeft,omitempty"`
	// True once maxDuration is over.
	// +optional
	Expired bool `json:"expired,omitempty"`
	// True once the metric has ended.
	// +optional
	Ended bool `json:"ended,omitempty"`
	// True if the cluster went on at maxDuration, although its own canary looked worse than its stable revision.
	// +optional
	Doubtful bool `json:"doubtful,omitempty"`
}

// PerMillion is a rate or a chance, where 10000 is 1%.
// +kubebuilder:validation:Minimum=0
// +kubebuilder:validation:Maximum=1000000
type PerMillion int32

// EvidenceRules are a metric's settings, with its args and defaults filled in.
type EvidenceRules struct {
	// Stage if the hub judges the counts together with those of other clusters.
	Scope EvidenceScope `json:"scope"`
	// By how much the canary's error rate may exceed the stable revision's, per million.
	// +optional
	ErrorMargin PerMillion `json:"errorMargin,omitempty"`
	// The same for the share of slow requests. It is absent if latency is not measured.
	// +optional
	SlowMargin PerMillion `json:"slowMargin,omitempty"`
	// The highest chance that a good canary fails, per million.
	FalseAlarm PerMillion `json:"falseAlarm"`
	// The highest chance that a bad canary passes, per million. It is absent if each cluster passes by minRequests.
	// +optional
	FalsePass PerMillion `json:"falsePass,omitempty"`
	// The least number of errors that are taken for one fault.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=50
	Burst int32 `json:"burst"`
	// What follows at maxDuration.
	// +optional
	OnInconclusive InconclusivePolicy `json:"onInconclusive,omitempty"`
}

// WeightCounts are the requests that were answered while the canary had one weight.
type WeightCounts struct {
	// The canary's percentage of the traffic.
	// +optional
	Weight int32 `json:"weight,omitempty"`
	// The requests, and how many of them failed.
	// +optional
	Errors SampleCounts `json:"errors,omitzero"`
	// The requests, and how many of them were slow.
	// +optional
	Slow SampleCounts `json:"slow,omitzero"`
}

// RequestTotal is a number of requests. Its limit keeps sums over a fleet from overflowing.
// +kubebuilder:validation:Minimum=0
// +kubebuilder:validation:Maximum=10000000000000
type RequestTotal int64

// MaxRequestTotal is the highest RequestTotal.
const MaxRequestTotal RequestTotal = 1e13

// SampleCounts are the requests to both revisions, and how many of them were bad: failed, or slow.
type SampleCounts struct {
	// The requests to the canary.
	// +optional
	Canary RequestTotal `json:"canary,omitempty"`
	// How many of them were bad.
	// +optional
	CanaryBad RequestTotal `json:"canaryBad,omitempty"`
	// The requests to the stable revision.
	// +optional
	Stable RequestTotal `json:"stable,omitempty"`
	// How many of them were bad.
	// +optional
	StableBad RequestTotal `json:"stableBad,omitempty"`
	// How unevenly the stable revision's bad requests came: the sum of each reading's squared deviation, in thousandths.
	// +optional
	Scatter RequestTotal `json:"scatter,omitempty"`
}

// AnalysisMetric identifies one metric among a Rollout's analyses.
type AnalysisMetric struct {
	// The index of the analysis step, starting at 0. It is absent for the background analysis.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10000
	StepIndex int32 `json:"stepIndex,omitempty"`
	// True for the background analysis.
	// +optional
	Background bool `json:"background,omitempty"`
	// The name of the metric.
	// +kubebuilder:validation:MaxLength=63
	Metric string `json:"metric"`
}

// RolloutMetric identifies one metric among a release's Rollouts.
type RolloutMetric struct {
	// The namespace of the Rollout.
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace"`
	// The name of the Rollout.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	AnalysisMetric `json:",inline"`
}

// RolloutEvidence is what one of a Rollout's metrics has counted.
type RolloutEvidence struct {
	AnalysisMetric `json:",inline"`
	Evidence       `json:",inline"`
}

// WorkEvidence is what one metric of one of a Work's Rollouts has counted.
type WorkEvidence struct {
	RolloutMetric `json:",inline"`
	Evidence      `json:",inline"`
}

// EvidenceVerdict is what the counts of a whole stage say about one metric.
type EvidenceVerdict struct {
	// Successful or Failed, which are final, or Inconclusive, which more requests can change. It is absent while there is no verdict.
	// +optional
	Phase AnalysisPhase `json:"phase,omitempty"`
	// True if onInconclusive made it Successful or Failed.
	// +optional
	WithoutEvidence bool `json:"withoutEvidence,omitempty"`
	// How many errors are taken for one fault, if the stage's errors call for more than the metric's setting.
	// +optional
	ErrorBurst int32 `json:"errorBurst,omitempty"`
	// The same for slow requests.
	// +optional
	SlowBurst int32 `json:"slowBurst,omitempty"`
}

// MetricVerdict is the stage's verdict on one metric.
type MetricVerdict struct {
	RolloutMetric   `json:",inline"`
	EvidenceVerdict `json:",inline"`
}

// StageContext is what a cluster needs to know of its stage, to judge a canary's requests.
type StageContext struct {
	// How many clusters the stage had when this one started. The more there are, the more evidence a cluster needs to fail by itself.
	// +optional
	Clusters int32 `json:"clusters,omitempty"`
	// True while the hub judges the counts of the stage's clusters together. Otherwise a cluster without a verdict decides by its own counts.
	// +optional
	Pooled bool `json:"pooled,omitempty"`
	// The stage's verdicts.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	Verdicts []MetricVerdict `json:"verdicts,omitempty"`
}

// StageCommand tells one attempt of a Rollout about the stage that its cluster is in.
// +structType=atomic
type StageCommand struct {
	RolloutAttempt `json:",inline"`
	StageContext   `json:",inline"`

	// The release that the attempt's counts belong to.
	Release ReleaseReference `json:"release"`
}

// RunContext is what a run that counts requests needs to know of its Rollout.
type RunContext struct {
	StageContext `json:",inline"`

	// The canary's percentage of the traffic. Requests are counted separately for each weight.
	// +optional
	Weight int32 `json:"weight,omitempty"`
	// True for a background analysis.
	// +optional
	Background bool `json:"background,omitempty"`
	// How many of the earlier steps count requests too.
	// +optional
	EarlierSteps int32 `json:"earlierSteps,omitempty"`
}

// StageEvidence is what a stage's clusters have counted for one metric, and the verdict.
type StageEvidence struct {
	MetricVerdict   `json:",inline"`
	EvidenceSummary `json:",inline"`
}

// EvidenceSummary is the figures of some clusters' counts.
type EvidenceSummary struct {
	// How many clusters have reported.
	// +optional
	Clusters int32 `json:"clusters,omitempty"`
	// How many requests to the canary were compared.
	// +optional
	CanaryRequests int64 `json:"canaryRequests,omitempty"`
	// How many requests to the stable revision they were compared with.
	// +optional
	StableRequests int64 `json:"stableRequests,omitempty"`
	// The canary's error rate less the stable revision's.
	// +optional
	Errors RateDifference `json:"errors,omitzero"`
	// The same for the share of slow requests.
	// +optional
	Slow RateDifference `json:"slow,omitzero"`
	// An estimate of the time until a verdict, if the traffic stays as it is. It is absent if there is none.
	// +optional
	SecondsLeft int32 `json:"secondsLeft,omitempty"`
	// True if maxDuration is expected to end first. secondsLeft is then the time until that.
	// +optional
	MayExpire bool `json:"mayExpire,omitempty"`
	// Some of the clusters that went on although their own canary looked worse.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=5
	// +kubebuilder:validation:items:MaxLength=63
	Doubtful []string `json:"doubtful,omitempty"`
}

// RateDifference is a difference of two rates, with its interval. Each is a percentage such as +0.25%.
type RateDifference struct {
	// The measured difference.
	// +kubebuilder:validation:MaxLength=16
	Measured string `json:"measured"`
	// The least that the true difference is likely to be.
	// +kubebuilder:validation:MaxLength=16
	Low string `json:"low"`
	// The most that the true difference is likely to be.
	// +kubebuilder:validation:MaxLength=16
	High string `json:"high"`
}
