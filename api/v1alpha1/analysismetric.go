package v1alpha1

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Metric says what to measure, how often, and which results pass. A count or limit is a
// number, or a reference such as {{args.NAME}}.
//
// +kubebuilder:validation:XValidation:rule="(!has(self.provider.prometheus) || has(self.provider.prometheus.counts)) && !has(self.provider.web) || has(self.successCondition) || has(self.failureCondition)",message="this check cannot fail: give a successCondition or a failureCondition"
// +kubebuilder:validation:XValidation:rule="!has(self.provider.job) && !has(self.provider.gateway) || !has(self.successCondition) && !has(self.failureCondition)",message="the job and gateway providers take no conditions"
// +kubebuilder:validation:XValidation:rule="!has(self.provider.prometheus) || !has(self.provider.prometheus.counts) || !has(self.successCondition) && !has(self.failureCondition)",message="prometheus.counts takes no conditions"
// +kubebuilder:validation:XValidation:rule="has(self.interval) || !has(self.count) || type(self.count) != int || self.count <= 1",message="a count above 1 needs an interval"
// +kubebuilder:validation:XValidation:rule="has(self.consecutiveSuccessLimit) || !has(self.failureLimit) || type(self.failureLimit) != int || self.failureLimit == 0 || self.failureLimit > 0 && has(self.interval) && (!has(self.count) || type(self.count) != int || self.count == 0 || self.count > self.failureLimit)",message="this check cannot fail: failureLimit is how many failures are forgiven, so it must be from 0 to one less than count"
type Metric struct {
	// The name of the metric. It must be unique within the analysis.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`

	// How long to wait before the first measurement. By default there is no wait.
	// +optional
	InitialDelay AnalysisDuration `json:"initialDelay,omitempty"`
	// The time between measurements. Without it, the metric is measured once. With evidence, it is the time between readings of the counts, and defaults to 10s.
	// +optional
	Interval AnalysisDuration `json:"interval,omitempty"`
	// How many measurements to take. Errors and measurements without data do not count. With an
	// interval and no count, a background analysis measures until the Rollout's steps are complete, and a stage's until its soak is over.
	// +optional
	Count *intstr.IntOrString `json:"count,omitempty"`

	// An expression over `result`, in the expr language, that is true if a measurement passes.
	// Without a failureCondition, every other measurement fails.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	SuccessCondition string `json:"successCondition,omitempty"`
	// An expression over `result` that is true if a measurement fails. It takes precedence over
	// successCondition. If both are set and neither is true, the measurement is inconclusive.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	FailureCondition string `json:"failureCondition,omitempty"`

	// How many failed measurements are tolerated. Defaults to 0. With -1, only consecutiveSuccessLimit decides.
	// +optional
	FailureLimit *intstr.IntOrString `json:"failureLimit,omitempty"`
	// How many inconclusive measurements are tolerated. Defaults to 0.
	// +optional
	InconclusiveLimit *intstr.IntOrString `json:"inconclusiveLimit,omitempty"`
	// How many errors in a row are tolerated. Defaults to 4.
	// +optional
	ConsecutiveErrorLimit *intstr.IntOrString `json:"consecutiveErrorLimit,omitempty"`
	// If set, the metric passes when this many measurements in a row have passed, and not otherwise.
	// +optional
	ConsecutiveSuccessLimit *intstr.IntOrString `json:"consecutiveSuccessLimit,omitempty"`

	// How long to keep trying while the provider returns no data. Defaults to 5m.
	// +optional
	NoDataTimeout AnalysisDuration `json:"noDataTimeout,omitempty"`
	// The metric's result after noDataTimeout. Defaults to Inconclusive.
	// +optional
	// +kubebuilder:validation:Enum=Inconclusive;Failed
	OnNoData AnalysisPhase `json:"onNoData,omitempty"`

	// Where the measurements come from.
	Provider MetricProvider `json:"provider"`
}

// AnalysisDuration is a duration such as 30s or 1h30m, or an arg.
// +kubebuilder:validation:MaxLength=80
// +kubebuilder:validation:XValidation:rule=`self.contains('{{') || self.matches('^([0-9]+([.][0-9]+)?(ms|s|m|h))+$')`,message="must be a duration such as 30s, 5m or 1h30m"
type AnalysisDuration string

// AnalysisPercent is a percentage such as 0.5%, or an arg.
// +kubebuilder:validation:MaxLength=80
// +kubebuilder:validation:XValidation:rule=`self.contains('{{') || self.matches('^[0-9]+([.][0-9]+)?%$')`,message="must be a percentage such as 1% or 0.5%"
type AnalysisPercent string

// MetricProvider is where measurements come from.
//
// +kubebuilder:validation:XValidation:rule="[has(self.prometheus), has(self.web), has(self.job), has(self.gateway)].exists_one(given, given)",message="give exactly one of prometheus, web, job and gateway"
type MetricProvider struct {
	// Runs a Prometheus query.
	// +optional
	Prometheus *PrometheusMetric `json:"prometheus,omitempty"`
	// Sends an HTTP request. A response status other than 2xx is an error.
	// +optional
	Web *WebMetric `json:"web,omitempty"`
	// Runs a Job. The measurement passes if the Job completes.
	// +optional
	Job *JobMetric `json:"job,omitempty"`
	// Compares the canary's errors and latency with the stable revision's, as counted by the
	// built-in gateway. A 5xx response counts as an error.
	// +optional
	Gateway *GatewayMetric `json:"gateway,omitempty"`
}

// CountsRequests reports whether the provider compares a canary's requests with the stable revision's.
func (p MetricProvider) CountsRequests() bool {
	return p.Gateway != nil || p.Prometheus != nil && p.Prometheus.Counts != nil
}

// PrometheusMetric is a PromQL query, or four that count requests.
//
// +kubebuilder:validation:XValidation:rule="has(self.query) != has(self.counts)",message="give either query or counts"
// +kubebuilder:validation:XValidation:rule="!has(self.counts) || !has(self.rangeQuery)",message="counts takes no rangeQuery"
type PrometheusMetric struct {
	// The URL of the Prometheus server, without /api/v1.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	Address string `json:"address"`
	// The PromQL query.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=8192
	Query string `json:"query,omitempty"`
	// Compares the canary's error rate with the stable revision's, as the gateway provider does, instead of judging one query.
	// +optional
	Counts *PrometheusCounts `json:"counts,omitempty"`
	// Evaluates the query over a range of time, instead of at the present moment.
	// +optional
	RangeQuery *PrometheusRange `json:"rangeQuery,omitempty"`
	// If true, a response with warnings is used. By default it counts as an error, because its data may be incomplete.
	// +optional
	AcceptWarnings bool `json:"acceptWarnings,omitempty"`
	// The timeout of the query, in seconds. Defaults to 30.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=60
	Timeout int32 `json:"timeout,omitempty"`

	MetricAccess `json:",inline"`
}

// PrometheusCounts has four queries that select counters, without rate or sum. Slipway adds up what each series gains.
type PrometheusCounts struct {
	// The canary's requests, including those that failed.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	CanaryRequests string `json:"canaryRequests"`
	// The canary's failed requests.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	CanaryErrors string `json:"canaryErrors"`
	// The stable revision's requests, including those that failed.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	StableRequests string `json:"stableRequests"`
	// The stable revision's failed requests.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	StableErrors string `json:"stableErrors"`

	ErrorLimits `json:",inline"`
}

// ErrorLimits says how the canary's errors are compared with the stable revision's.
type ErrorLimits struct {
	// How many requests the canary must answer for one measurement. Defaults to 50, or with evidence to none.
	// +optional
	MinRequests *intstr.IntOrString `json:"minRequests,omitempty"`

	// By how many percentage points the canary's error rate may exceed the stable revision's. Defaults to 1%.
	// +optional
	MaxErrorRateIncrease AnalysisPercent `json:"maxErrorRateIncrease,omitempty"`
	// The highest error rate allowed for the canary, regardless of the stable revision's.
	// +optional
	MaxErrorRate AnalysisPercent `json:"maxErrorRate,omitempty"`

	// If set, the canary passes only once the requests of the whole stage show that it is within the limits. Otherwise each cluster passes after minRequests.
	// +optional
	Evidence *EvidenceSpec `json:"evidence,omitempty"`
}

// PrometheusRange is the range of time that a query covers.
type PrometheusRange struct {
	// An expression for the start of the range, such as now() - duration("10m").
	// +kubebuilder:validation:MaxLength=256
	Start string `json:"start"`
	// An expression for the end of the range, such as now().
	// +kubebuilder:validation:MaxLength=256
	End string `json:"end"`
	// The time between two points of the range.
	Step AnalysisDuration `json:"step"`
}

// WebMetric is an HTTP request.
//
// +kubebuilder:validation:XValidation:rule="!has(self.body) || !has(self.jsonBody)",message="give body or jsonBody, not both"
type WebMetric struct {
	// The URL to request.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=2048
	URL string `json:"url"`
	// The HTTP method. Defaults to GET.
	// +optional
	// +kubebuilder:validation:Enum=GET;POST;PUT
	Method string `json:"method,omitempty"`
	// The request body, as text.
	// +optional
	// +kubebuilder:validation:MaxLength=8192
	Body string `json:"body,omitempty"`
	// The request body, as an object that is sent as JSON.
	// +optional
	JSONBody *runtime.RawExtension `json:"jsonBody,omitempty"`
	// Selects the result from a JSON response, such as {$.data.ok}. Every match must pass. Defaults to the whole response.
	// +optional
	// +kubebuilder:validation:MaxLength=512
	JSONPath string `json:"jsonPath,omitempty"`
	// The timeout of the request. Defaults to 10.
	// +optional
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=60
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`

	MetricAccess `json:",inline"`
}

// MetricAccess is how a provider connects and authenticates to a server.
type MetricAccess struct {
	// HTTP headers to send.
	// +optional
	// +kubebuilder:validation:MaxItems=16
	Headers []MetricHeader `json:"headers,omitempty"`
	// If true, the server's TLS certificate is not verified.
	// +optional
	Insecure bool `json:"insecure,omitempty"`
	// A private certificate authority, and a client certificate.
	// +optional
	TLS MetricTLS `json:"tls,omitzero"`
	// Credentials for the server. Set only one field, and pass the secret part as an arg from a Secret.
	// +optional
	Authentication MetricAuthentication `json:"authentication,omitzero"`
}

// MetricTLS holds certificates in PEM. Each field can be an arg from a Secret.
type MetricTLS struct {
	// Certificate authorities to trust, besides the public ones.
	// +optional
	// +kubebuilder:validation:MaxLength=16384
	CA string `json:"ca,omitempty"`
	// The client certificate, for a server that asks for one.
	// +optional
	// +kubebuilder:validation:MaxLength=16384
	Cert string `json:"cert,omitempty"`
	// The private key of the client certificate. Pass it as an arg from a Secret.
	// +optional
	// +kubebuilder:validation:MaxLength=8192
	Key string `json:"key,omitempty"`
}

// MetricHeader is an HTTP header.
type MetricHeader struct {
	// The name of the header.
	// +kubebuilder:validation:MaxLength=128
	Key string `json:"key"`
	// The value of the header.
	// +kubebuilder:validation:MaxLength=4096
	Value string `json:"value"`
}

// MetricAuthentication holds one kind of credentials.
// +kubebuilder:validation:MaxProperties=1
type MetricAuthentication struct {
	// Uses HTTP basic authentication.
	// +optional
	BasicAuth *MetricBasicAuth `json:"basicAuth,omitempty"`
	// Gets a token with the OAuth 2.0 client credentials grant.
	// +optional
	OAuth2 *MetricOAuth2 `json:"oauth2,omitempty"`
}

// MetricBasicAuth holds credentials for HTTP basic authentication.
type MetricBasicAuth struct {
	// The user name.
	// +kubebuilder:validation:MaxLength=256
	Username string `json:"username"`
	// The password.
	// +kubebuilder:validation:MaxLength=1024
	Password string `json:"password"`
}

// MetricOAuth2 holds credentials for the OAuth 2.0 client credentials grant.
type MetricOAuth2 struct {
	// The URL of the token endpoint.
	// +kubebuilder:validation:MaxLength=2048
	TokenURL string `json:"tokenUrl"`
	// The client ID.
	// +kubebuilder:validation:MaxLength=256
	ClientID string `json:"clientId"`
	// The client secret.
	// +kubebuilder:validation:MaxLength=1024
	ClientSecret string `json:"clientSecret"`
	// The scopes to request.
	// +optional
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=256
	Scopes []string `json:"scopes,omitempty"`
}

// JobMetric is a Job that passes if it completes.
type JobMetric struct {
	// Labels and annotations for each Job.
	// +optional
	Metadata AnalysisRunMetadata `json:"metadata,omitzero"`
	// The spec of the Job. Its activeDeadlineSeconds defaults to 3600.
	Spec runtime.RawExtension `json:"spec"`
}

// GatewayMetric compares the canary with the stable revision, using the built-in gateway's counters.
type GatewayMetric struct {
	// The Service to check. Defaults to the Rollout's Service for the new revision.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	CanaryService string `json:"canaryService,omitempty"`
	// The Service to compare it with. Defaults to the Rollout's Service for the stable revision.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	StableService string `json:"stableService,omitempty"`

	ErrorLimits `json:",inline"`

	// The latency percentile to compare. Defaults to 95.
	// +optional
	// +kubebuilder:validation:Minimum=50
	// +kubebuilder:validation:Maximum=99
	LatencyPercentile int32 `json:"latencyPercentile,omitempty"`
	// How much slower than the stable Service the canary may be. Defaults to 50%.
	// +optional
	MaxLatencyIncrease AnalysisPercent `json:"maxLatencyIncrease,omitempty"`
	// A latency difference up to this duration is always allowed. Defaults to 50ms.
	// +optional
	LatencyTolerance AnalysisDuration `json:"latencyTolerance,omitempty"`
	// The highest latency allowed for the canary, regardless of the stable Service's.
	// +optional
	MaxLatency AnalysisDuration `json:"maxLatency,omitempty"`
}
