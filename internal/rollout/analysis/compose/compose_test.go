package compose_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/rollout/analysis/compose"
	"github.com/slipway/slipway/internal/verify"
)

// templates are specs by name. Those whose name starts with "cluster" are the cluster's.
func templates(t testing.TB, specs map[string]string) compose.Templates {
	var all compose.Templates
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		if spec := verify.YAML[v1alpha1.AnalysisTemplateSpec](t, specs[name]); strings.HasPrefix(name, "cluster") {
			all.Cluster = append(all.Cluster, v1alpha1.ClusterAnalysisTemplate{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec})
		} else {
			all.Local = append(all.Local, v1alpha1.AnalysisTemplate{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec})
		}
	}
	return all
}

func subject() compose.Subject {
	return compose.Subject{
		Rollout:    &metav1.ObjectMeta{Namespace: "shop", Name: "web", Labels: map[string]string{"app.io/region": "eu"}},
		StableHash: "old", LatestHash: "new", StableService: "web", CanaryService: "web-canary",
	}
}

const (
	prometheus = `provider: {prometheus: {address: "http://prometheus.test", query: up}}`
	good       = `successCondition: "result[0] < 1", ` + prometheus
	pod        = `template: {spec: {restartPolicy: Never, containers: [{name: test, image: test}]}}`
)

func TestAMetricIsRefusedByTemplateMetricAndField(t *testing.T) {
	for fields, want := range map[string]string{
		good: "",
		`count: 2, interval: 5s, failureLimit: 1, ` + good:                                               "",
		`count: "{{args.n}}", interval: "{{ args.n }}s", ` + good:                                        "",
		`count: 5, interval: 5s, failureLimit: -1, consecutiveSuccessLimit: 2, ` + good:                  "",
		`interval: 5s, consecutiveSuccessLimit: 2, ` + good:                                              "",
		`successCondition: "result < {{args.n}}", ` + prometheus:                                         "",
		`successCondition: "isNaN(result) || asFloat(default(result, 0)) < 1", ` + prometheus:            "",
		`successCondition: "len(result) > 0 && all(result, {# < 0.05})", ` + prometheus:                  "",
		`provider: {job: {spec: {` + pod + `}}}`:                                                         "",
		`provider: {gateway: {}}`:                                                                        "",
		`successCondition: "result.ok && asInt(result.n) > 1", provider: {web: {url: "{{args.token}}"}}`: "",

		`successCondition: "result[0] <", ` + prometheus:             "successCondition: does not compile",
		`failureCondition: "reslt[0] > 1", ` + prometheus:            "failureCondition: does not compile: unknown name reslt",
		`successCondition: "result[0] + 1", ` + prometheus:           "successCondition: does not compile",
		`successCondition: "result.ok", ` + prometheus:               "successCondition: does not compile",
		`successCondition: "true", ` + prometheus:                    "successCondition: does not depend on result",
		`successCondition: "result[0] < 1 || true", ` + prometheus:   "successCondition: does not depend on result",
		`failureCondition: "1 > 2", ` + prometheus:                   "failureCondition: does not depend on result",
		`successCondition: "result < {{args.text}}", ` + prometheus:  `successCondition: arg "text" is outside quotes`,
		`successCondition: "result < {{args.token}}", ` + prometheus: `successCondition: arg "token" is from a Secret`,
		`successCondition: "result < {{args.typo}}", ` + prometheus:  `successCondition: arg "typo" is not declared`,
		prometheus: "successCondition: this check cannot fail",

		`count: 1, failureLimit: 1, ` + good:                                  "failureLimit: this check cannot fail",
		`failureLimit: 1, ` + good:                                            "failureLimit: this check cannot fail",
		`count: 3, interval: 1s, failureLimit: "{{args.n}}", ` + good:         "failureLimit: this check cannot fail",
		`count: 3, interval: 1s, failureLimit: -1, ` + good:                   "failureLimit: this check cannot fail",
		`interval: 1s, failureLimit: -1, consecutiveSuccessLimit: 2, ` + good: "failureLimit: this check cannot fail",
		`count: 2, interval: 1s, consecutiveSuccessLimit: 3, ` + good:         "consecutiveSuccessLimit: this check cannot pass",
		`count: 2, ` + good:               "count: a count above 1 needs an interval",
		`count: -1, ` + good:              `count: "-1" is not a whole number of at least 0`,
		`interval: 5s, ` + good:           "count: an interval without a count never ends",
		`count: 2, interval: 0s, ` + good: "interval: 0s is less than 1s",
		`initialDelay: 1 day, ` + good:    `initialDelay: "1 day" is not a duration`,

		`provider: {}`: "provider: give exactly one",
		`successCondition: result, provider: {gateway: {}}`:                                                                                           "provider: job and gateway take no",
		`successCondition: result, provider: {web: {url: "web.test/x"}}`:                                                                              "provider.web.url: ",
		`successCondition: result, provider: {web: {url: "http://web.test", jsonPath: "$.ok"}}`:                                                       "provider.web.jsonPath: ",
		`successCondition: result, provider: {web: {url: "http://web.test", jsonPath: "{$.ok"}}`:                                                      "provider.web.jsonPath: ",
		`successCondition: result, provider: {web: {url: "http://web.test", body: hello}}`:                                                            "provider.web.method: a body needs POST",
		`successCondition: result, provider: {web: {url: "http://web.test", headers: [{key: a b, value: c}]}}`:                                        "provider.web.headers[0]: ",
		`successCondition: result < 1, provider: {prometheus: {address: "http://p.test", query: up, rangeQuery: {start: "5", end: now(), step: 1m}}}`: "provider.prometheus.rangeQuery.start: is not a time",
		`provider: {job: {spec: {backofLimit: 0, ` + pod + `}}}`:                                                                                      `provider.job.spec: unknown field "backofLimit"`,
		`provider: {job: {spec: {completions: 0, ` + pod + `}}}`:                                                                                      "provider.job.spec.completions: this check cannot fail",
		`provider: {job: {spec: {suspend: true, ` + pod + `}}}`:                                                                                       "provider.job.spec.suspend: ",
		`provider: {job: {spec: {managedBy: "{{args.token}}", ` + pod + `}}}`:                                                                         `provider.job.spec: arg "token" is from a Secret`,
		`provider: {job: {spec: {}}}`:                                   "provider.job.spec.template.spec.containers: ",
		`provider: {gateway: {canaryService: web}}`:                     "provider.gateway.stableService: this check cannot fail",
		`provider: {gateway: {canaryService: other/web}}`:               "provider.gateway.canaryService: ",
		`provider: {gateway: {maxErrorRateIncrease: 100%}}`:             "provider.gateway.maxErrorRateIncrease: this check cannot fail",
		`interval: 5s, provider: {gateway: {evidence: {}}}`:             "",
		`interval: 5s, count: 3, provider: {gateway: {evidence: {}}}`:   "count: a metric with evidence takes one measurement",
		`provider: {gateway: {evidence: {falseAlarm: 0%}}}`:             "provider.gateway.evidence.falseAlarm: ",
		`provider: {gateway: {evidence: {minDuration: 1h}}}`:            "provider.gateway.evidence.minDuration: 1h0m0s is longer than maxDuration",
		`provider: {gateway: {maxErrorRateIncrease: 0%, evidence: {}}}`: "provider.gateway.maxErrorRateIncrease: this check cannot pass",
		`provider: {prometheus: {address: "http://p", counts: {canaryRequests: a, canaryErrors: b, stableRequests: a, stableErrors: b}}}`: "provider.prometheus.counts: this check cannot fail",
		`provider: {gateway: {minRequests: 0}}`: "provider.gateway.minRequests: ",
	} {
		all := templates(t, map[string]string{"t": `{metrics: [{name: m, ` + fields + `}], args: [
   {name: "n", value: "3"}, {name: text, value: 1 || true}, {name: token, valueFrom: {secretKeyRef: {name: s, key: k}}}]}`})
		_, err := compose.Run(verify.YAML[v1alpha1.RolloutAnalysis](t, `templates: [{templateName: t}]`), all, subject())
		if want == "" && err != nil || want != "" && (err == nil || !strings.HasPrefix(err.Error(), `AnalysisTemplate t: metric "m": `+want)) {
			t.Errorf("%s:\n got %v\nwant %s", fields, err, want)
		}
	}
}

func nested(t testing.TB) (v1alpha1.RolloutAnalysis, compose.Templates) {
	return verify.YAML[v1alpha1.RolloutAnalysis](t, `
templates: [{templateName: outer}, {templateName: cluster, clusterScope: true}, {templateName: trial}]
measurementRetention: [{metricName: "err.*", limit: 20}]
args:
- {name: hash, valueFrom: {podTemplateHashValue: Latest}}
- {name: stable, valueFrom: {podTemplateHashValue: Stable}}
- {name: region, valueFrom: {fieldRef: {fieldPath: "metadata.labels['app.io/region']"}}}
- {name: unused, value: x}`), templates(t, map[string]string{
			"outer":   `{templates: [{templateName: cluster, clusterScope: true}], args: [{name: hash}, {name: limit}], metrics: [{name: traffic, interval: 1m, provider: {gateway: {}}}]}`,
			"cluster": `{args: [{name: limit, value: "1"}, {name: region, value: us}, {name: stable}], metrics: [{name: errors, ` + good + `}]}`,
			"trial":   `{dryRun: [{metricName: ".*"}], metrics: [{name: trial, ` + good + `}]}`,
		})
}

func TestNestedTemplatesBecomeOneRun(t *testing.T) {
	analysis, all := nested(t)
	background := subject()
	background.Background = true
	got, err := compose.Run(analysis, all, background)
	verify.NoError(t, err)
	want := verify.YAML[v1alpha1.AnalysisRunSpec](t, `
metrics:
- {name: traffic, interval: 1m, provider: {gateway: {canaryService: web-canary, stableService: web}}}
- {name: errors, `+good+`}
- {name: trial, `+good+`}
args: [{name: hash, value: new}, {name: limit, value: "1"}, {name: region, value: eu}, {name: stable, value: old}]
dryRun: [{metricName: trial}]
measurementRetention: [{metricName: errors, limit: 20}]`)
	verify.Equal(t, "the run", got, want)
	_, untouched := nested(t)
	verify.Equal(t, "the templates afterwards", all, untouched)
}

func TestTemplatesThatDoNotFitAreRefused(t *testing.T) {
	all := templates(t, map[string]string{
		"a":       `{args: [{name: x, value: "1"}], metrics: [{name: a, ` + good + `}]}`,
		"b":       `{args: [{name: x, value: "2"}], metrics: [{name: b, ` + good + `}]}`,
		"twin":    `{metrics: [{name: a, ` + good + `}]}`,
		"unbound": `{args: [{name: x}], metrics: [{name: a, ` + good + `}]}`,
		"loop":    `{templates: [{templateName: loop}]}`,
		"broken":  `{templates: [{templateName: gone, clusterScope: true}]}`,
	})
	for analysis, want := range map[string]string{
		`templates: [{templateName: gone}]`:                                                                          "AnalysisTemplate gone: not found",
		`templates: [{templateName: broken}]`:                                                                        "ClusterAnalysisTemplate gone: not found",
		`templates: [{templateName: loop}]`:                                                                          "AnalysisTemplate loop: templates: it includes itself",
		`templates: [{templateName: unbound}]`:                                                                       `AnalysisTemplate unbound: args: "x" has no value`,
		`templates: [{templateName: a}, {templateName: b}]`:                                                          `AnalysisTemplate b: args: "x" has another value in AnalysisTemplate a`,
		`templates: [{templateName: a}, {templateName: twin}]`:                                                       `AnalysisTemplate twin: metric "a": name: AnalysisTemplate a has one`,
		`{templates: [{templateName: a}], dryRun: [{metricName: b}]}`:                                                `dryRun: "b" matches no metric`,
		`{templates: [{templateName: a}], args: [{name: x}, {name: x}]}`:                                             `args: "x" is given twice`,
		`{templates: [{templateName: a}], analysisRunMetadata: {labels: {a: b c}}}`:                                  "analysisRunMetadata.labels: ",
		`{templates: [{templateName: a}], args: [{name: x, valueFrom: {fieldRef: {fieldPath: spec.replicas}}}]}`:     `args: "x": fieldPath "spec.replicas" is none of`,
		`{templates: [{templateName: a}], args: [{name: x, valueFrom: {fieldRef: {fieldPath: metadata.labels.z}}}]}`: `args: "x": the Rollout's labels have no "z"`,
		`templates: []`: "there are no metrics",
	} {
		_, err := compose.Run(verify.YAML[v1alpha1.RolloutAnalysis](t, analysis), all, subject())
		if err == nil || !strings.HasPrefix(err.Error(), want) || errors.Is(err, compose.ErrNoTemplate) != strings.HasSuffix(want, "not found") {
			t.Errorf("%s:\n got %v\nwant %s", analysis, err, want)
		}
	}
}

func TestAStageRefusesMetricsThatNeedACanary(t *testing.T) {
	for field, provider := range map[string]string{
		"gateway":           `gateway: {canaryService: a, stableService: b}`,
		"prometheus.counts": `prometheus: {address: "http://prometheus.test", counts: {canaryRequests: a, canaryErrors: b, stableRequests: c, stableErrors: d}}`,
	} {
		all := templates(t, map[string]string{"a": `{metrics: [{name: m, provider: {` + provider + `}}]}`})
		_, cause := compose.Stages{}.Compose(verify.YAML[v1alpha1.StageAnalysis](t, `templates: [{templateName: a}]`), all.Local, nil)
		if cause.Reason != v1alpha1.ReasonInvalidSpec || !strings.Contains(cause.Message, "provider."+field+": it compares a canary") {
			t.Errorf("%s: the cause is %+v", field, cause)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	analysis, all := nested(b)
	background := subject()
	background.Background = true
	for b.Loop() {
		_, err := compose.Run(analysis, all, background)
		verify.NoError(b, err)
	}
}
