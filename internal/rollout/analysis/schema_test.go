package analysis_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/rollout/analysis/compose"
	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/verify"
)

func TestWhatIsRefusedOnApply(t *testing.T) {
	r, n := newRig(t, nil), 0
	for fields, want := range map[string]string{
		"count: 2, interval: 1m30s, failureLimit: 1, " + below:                           "",
		"interval: 5s, failureLimit: 9, " + below:                                        "",
		"count: 0, interval: 5s, failureLimit: 1, " + below:                              "",
		"count: 3, interval: 5s, failureLimit: -1, consecutiveSuccessLimit: 2, " + below: "",
		`count: "{{args.n}}", interval: "{{args.i}}", failureLimit: 1, ` + below:         "",
		"provider: {gateway: {maxErrorRate: 0.5%, latencyTolerance: 5ms}}":               "",

		prometheusCounts("evidence: {scope: Cluster}"):                   "",
		"successCondition: result, " + prometheusCounts(""):              "takes no conditions",
		`successCondition: result, provider: {prometheus: {address: a}}`: "either query or counts",
		withEvidence("", "onInconclusive: Maybe"):                        "Unsupported value",

		"count: 1, interval: 5s, failureLimit: 1, " + below:  "cannot fail",
		"failureLimit: 1, " + below:                          "cannot fail",
		"count: 3, interval: 5s, failureLimit: -1, " + below: "cannot fail",
		prometheus: "cannot fail",
		`provider: {web: {url: "http://web.test"}}`:                                  "cannot fail",
		"count: 2, " + below:                                                         "needs an interval",
		"initialDelay: 1 day, " + below:                                              "must be a duration",
		"onNoData: Successful, " + below:                                             "Unsupported value",
		"provider: {}":                                                               "exactly one",
		"provider: {datadog: {query: q}}":                                            "exactly one",
		"provider: {gateway: {}, job: {spec: {}}}":                                   "exactly one",
		"successCondition: result, provider: {gateway: {}}":                          "take no conditions",
		`provider: {gateway: {maxErrorRate: "0.01"}}`:                                "must be a percentage",
		"successCondition: result, provider: {web: {url: u, body: b, jsonBody: {}}}": "not both",
	} {
		for _, kind := range []string{"AnalysisTemplate", "ClusterAnalysisTemplate", "AnalysisRun"} {
			n++
			err := r.create(kind, fmt.Sprint("case-", n), "metrics: [{name: m, "+fields+"}]")
			if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
				t.Errorf("%s with %s:\n got %v\nwant %s", kind, fields, err, want)
			}
		}
	}
	verify.Error(t, "a template of nothing", r.create("AnalysisTemplate", "empty", ""), "")
	verify.Error(t, "a cluster's template that includes a namespace's", r.create("ClusterAnalysisTemplate", "reaching", "templates: [{templateName: local}]"), "")
}

func TestArgosExamplesAreAcceptedUnlessTheyCannotFail(t *testing.T) {
	files, err := filepath.Glob("../../../../shared/manifests/argo-rollouts/*.yaml")
	if err != nil || len(files) == 0 {
		t.Skip("Argo Rollouts' examples are not in ../shared/manifests")
	}
	r, accepted := newRig(t, nil), 0
	for _, file := range files {
		data, err := os.ReadFile(file)
		verify.NoError(t, err)
		documents, err := manifest.Parse(file, data)
		verify.NoError(t, err)
		for _, document := range documents {
			object, name := document.Object, document.Object.GetName()
			if !strings.HasSuffix(object.GetKind(), "AnalysisTemplate") {
				continue
			}
			object.SetAPIVersion(v1alpha1.GroupVersion.String())
			object.SetNamespace(namespace)
			err := r.Create(t.Context(), object)
			if name == "pass" || name == "always-pass" {
				verify.Error(t, name+", which forgives its only measurement", err, "cannot fail")
				continue
			}
			verify.NoError(t, err)
			var template v1alpha1.AnalysisTemplate
			verify.NoError(t, r.Get(t.Context(), client.ObjectKeyFromObject(object), &template))
			_, err = compose.Run(v1alpha1.RolloutAnalysis{Templates: []v1alpha1.AnalysisTemplateReference{{TemplateName: name}}},
				compose.Templates{Local: []v1alpha1.AnalysisTemplate{template}}, compose.Subject{})
			verify.NoError(t, err)
			accepted++
		}
	}
	if accepted == 0 {
		t.Error("no template was found")
	}
}
