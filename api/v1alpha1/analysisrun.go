package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AnalysisJobLabel is "true" on the Jobs of AnalysisRuns.
const AnalysisJobLabel = "slipway.dev/analysis-job"

// Reasons of an AnalysisRun, besides Succeeded and InvalidSpec.
const (
	ReasonMeasuring            Reason = "Measuring"            // The analysis is running. A Rollout that waits for it has this reason too.
	ReasonAnalysisFailed       Reason = "AnalysisFailed"       // A metric has failed.
	ReasonAnalysisError        Reason = "AnalysisError"        // A metric could not be measured.
	ReasonAnalysisInconclusive Reason = "AnalysisInconclusive" // A metric had no data, or met neither of its conditions.
	ReasonAnalysisCancelled    Reason = "AnalysisCancelled"    // The run was terminated before it had a result.
)

// AnalysisPhase is the state of a run, a metric or a measurement.
// +kubebuilder:validation:MaxLength=64
type AnalysisPhase string

// The phases. Only a measurement can be AnalysisNoData.
const (
	AnalysisPending      AnalysisPhase = "Pending"
	AnalysisRunning      AnalysisPhase = "Running"
	AnalysisSuccessful   AnalysisPhase = "Successful"
	AnalysisFailed       AnalysisPhase = "Failed"
	AnalysisError        AnalysisPhase = "Error"
	AnalysisInconclusive AnalysisPhase = "Inconclusive"
	AnalysisCancelled    AnalysisPhase = "Cancelled"
	AnalysisNoData       AnalysisPhase = "NoData"
)

// Ended reports whether the phase is final.
func (p AnalysisPhase) Ended() bool { return p != "" && p != AnalysisPending && p != AnalysisRunning }

// AnalysisRun measures metrics until they pass or fail. Its result is final. It is created
// on the member cluster from AnalysisTemplates, for a Rollout or for a stage.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=slipway
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.message`
type AnalysisRun struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What to measure, and when to stop.
	Spec AnalysisRunSpec `json:"spec"`
	// The result, and the measurements that led to it.
	// +optional
	// +kubebuilder:default={"observedGeneration":-1}
	Status AnalysisRunStatus `json:"status,omitzero"`
}

// AnalysisRunSpec is what to measure, which cannot change, and when to stop.
//
// +kubebuilder:validation:XValidation:rule="self.metrics == oldSelf.metrics && (has(self.args) ? has(oldSelf.args) && self.args == oldSelf.args : !has(oldSelf.args)) && (has(self.dryRun) ? has(oldSelf.dryRun) && self.dryRun == oldSelf.dryRun : !has(oldSelf.dryRun))",message="metrics, args and dryRun cannot be changed: make another run"
type AnalysisRunSpec struct {
	// The metrics. They are measured in parallel, and all must pass.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=20
	Metrics []Metric `json:"metrics"`

	// Values that the metrics refer to as {{args.NAME}}.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=50
	Args []AnalysisArg `json:"args,omitempty"`

	MetricOptions `json:",inline"`

	// If true, the run ends now, with the phase Cancelled.
	// +optional
	Terminate bool `json:"terminate,omitempty"`
	// If true, each running metric passes as soon as its latest measurement has passed. A
	// Rollout sets it on its background analysis after the last step, and the agent on a stage's after the soak.
	// +optional
	Conclude bool `json:"conclude,omitempty"`

	// What the metrics that count requests need to know of the Rollout and its stage. The Rollout keeps it up to date.
	// +optional
	Rollout RunContext `json:"rollout,omitzero"`

	// Deletes the run some time after it has ended.
	// +optional
	TTLStrategy *AnalysisTTLStrategy `json:"ttlStrategy,omitempty"`
}

// AnalysisTTLStrategy is how long a finished run is kept.
type AnalysisTTLStrategy struct {
	// How long to keep a finished run if neither of the other fields applies.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SecondsAfterCompletion *int32 `json:"secondsAfterCompletion,omitempty"`
	// How long to keep a run whose phase is Failed or Error.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SecondsAfterFailure *int32 `json:"secondsAfterFailure,omitempty"`
	// How long to keep a run whose phase is Successful.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SecondsAfterSuccess *int32 `json:"secondsAfterSuccess,omitempty"`
}

// AnalysisRunStatus is the result of a run, and its measurements.
type AnalysisRunStatus struct {
	Observation `json:",inline"`

	// Pending or Running, and then Successful, Failed, Error, Inconclusive or Cancelled.
	// +optional
	// +kubebuilder:validation:MaxLength=16
	Phase AnalysisPhase `json:"phase,omitempty"`
	// Why the run ended as it did, or what it is waiting for.
	// +optional
	// +kubebuilder:validation:MaxLength=2048
	Message string `json:"message,omitempty"`
	// When the run started.
	// +optional
	StartedAt *metav1.Time `json:"startedAt,omitempty"`
	// When the run ended.
	// +optional
	CompletedAt *metav1.Time `json:"completedAt,omitempty"`

	// The result of each metric, in the order of spec.metrics.
	// +optional
	// +kubebuilder:validation:MaxItems=20
	MetricResults []MetricResult `json:"metricResults,omitempty"`
}

// MetricResult is the result of one metric.
type MetricResult struct {
	// The name of the metric.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// The state of the metric, with the same values as the run's phase.
	// +kubebuilder:validation:MaxLength=16
	Phase AnalysisPhase `json:"phase"`
	// Why the metric has that phase.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message,omitempty"`
	// True if the metric does not affect the run's result.
	// +optional
	DryRun bool `json:"dryRun,omitempty"`

	// The sum of successful, failed and inconclusive.
	// +optional
	Count int32 `json:"count,omitempty"`
	// How many measurements passed.
	// +optional
	Successful int32 `json:"successful,omitempty"`
	// How many measurements failed.
	// +optional
	Failed int32 `json:"failed,omitempty"`
	// How many measurements were inconclusive.
	// +optional
	Inconclusive int32 `json:"inconclusive,omitempty"`
	// How many measurements ended with an error.
	// +optional
	Error int32 `json:"error,omitempty"`
	// How many measurements had no data.
	// +optional
	NoData int32 `json:"noData,omitempty"`
	// How many errors have occurred since the provider last answered.
	// +optional
	ConsecutiveError int32 `json:"consecutiveError,omitempty"`
	// How many measurements have passed since one failed or was inconclusive.
	// +optional
	ConsecutiveSuccess int32 `json:"consecutiveSuccess,omitempty"`

	// Since when the provider has returned no data.
	// +optional
	NoDataSince *metav1.Time `json:"noDataSince,omitempty"`
	// When the provider is next queried.
	// +optional
	NextAt *metav1.Time `json:"nextAt,omitempty"`

	// The most recent measurements, oldest first. The last may still be running.
	// +optional
	// +kubebuilder:validation:MaxItems=51
	Measurements []Measurement `json:"measurements,omitempty"`

	// The counters of the gateway provider, or of prometheus.counts, while the metric is running.
	// +optional
	Gateway *GatewayCounters `json:"gateway,omitempty"`
	// The totals of those counters. They are stored in the same write as the baselines, so nothing is counted twice.
	// +optional
	Evidence *Evidence `json:"evidence,omitempty"`
}

// Measurement is one sample of a metric.
type Measurement struct {
	// The state of the measurement, such as Running, Successful, Failed or NoData.
	// +kubebuilder:validation:MaxLength=16
	Phase AnalysisPhase `json:"phase"`
	// The measured result, as text.
	// +optional
	// +kubebuilder:validation:MaxLength=160
	Value string `json:"value,omitempty"`
	// The result as a decimal number, if it is a number. For the gateway provider, it is the canary's error rate, from 0 to 1.
	// +optional
	// +kubebuilder:validation:MaxLength=32
	Reading string `json:"reading,omitempty"`
	// Why the measurement has that phase.
	// +optional
	// +kubebuilder:validation:MaxLength=400
	Message string `json:"message,omitempty"`
	// The name of the Job, for the job provider.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	JobName string `json:"jobName,omitempty"`
	// When the measurement started.
	// +optional
	StartedAt *metav1.Time `json:"startedAt,omitempty"`
	// When the measurement ended.
	// +optional
	FinishedAt *metav1.Time `json:"finishedAt,omitempty"`
}

// GatewayCounters separates the requests of the current measurement from all earlier requests.
type GatewayCounters struct {
	// When counting for the current measurement began.
	Since metav1.Time `json:"since"`
	// The requests counted for the current measurement.
	// +optional
	Window GatewayTraffic `json:"window,omitzero"`
	// The counters of each gateway replica, as last read.
	// +optional
	// +kubebuilder:validation:MaxItems=64
	Baselines []GatewayBaseline `json:"baselines,omitempty"`
	// The value of each Prometheus series as last read, by its query and a hash of its labels.
	// +optional
	// +kubebuilder:validation:MaxProperties=2000
	Series map[string]int64 `json:"series,omitempty"`

	// What the window held each time that the canary's weight changed.
	// +optional
	// +kubebuilder:validation:MaxItems=8
	Splits []GatewayTraffic `json:"splits,omitempty"`
	// The canary's weight since the last reading.
	// +optional
	Weight int32 `json:"weight,omitempty"`
	// The highest weight so far. A higher one starts another warm-up.
	// +optional
	HighestWeight int32 `json:"highestWeight,omitempty"`
	// When the counters were last read.
	// +optional
	ReadAt *metav1.Time `json:"readAt,omitempty"`
	// When the warm-up ends.
	// +optional
	WarmUntil *metav1.Time `json:"warmUntil,omitempty"`
	// The stable revision's requests, until there are enough to say which requests are slow.
	// +optional
	Usual RequestCounts `json:"usual,omitzero"`
	// The index of the last bucket of latencies that is not slow.
	// +optional
	// +kubebuilder:validation:Minimum=0
	LastFastBucket *int32 `json:"lastFastBucket,omitempty"`
}

// GatewayBaseline holds the counters of one gateway replica.
type GatewayBaseline struct {
	// The name of the replica's Lease.
	// +kubebuilder:validation:MaxLength=253
	Replica string `json:"replica"`

	GatewayTraffic `json:",inline"`
}

// GatewayTraffic counts the requests to both revisions.
type GatewayTraffic struct {
	// The requests to the canary Service.
	// +optional
	Canary RequestCounts `json:"canary,omitzero"`
	// The requests to the stable Service.
	// +optional
	Stable RequestCounts `json:"stable,omitzero"`
}

// RequestCounts counts the requests to one Service.
type RequestCounts struct {
	// How many requests were answered. A request whose client disconnected first counts only in latencies.
	// +optional
	Requests int64 `json:"requests,omitempty"`
	// How many responses had a 5xx status.
	// +optional
	Errors int64 `json:"errors,omitempty"`
	// How many requests took up to 1, 2.5, 5, 10, 25, 50, 100, 250 and 500 ms, 1, 2.5, 5, 10, 30
	// and 60 s, and longer. Each request is counted in one bucket.
	// +optional
	// +kubebuilder:validation:MaxItems=16
	Latencies []int64 `json:"latencies,omitempty"`
}

// AnalysisRunList is a list of AnalysisRuns.
// +kubebuilder:object:root=true
type AnalysisRunList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []AnalysisRun `json:"items"`
}
