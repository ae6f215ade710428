package world

import "k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

// The names of the templates for a stage's analysis.
const (
	Once    = "once"
	Thrice  = "thrice"
	Endless = "endless"
	Garbled = "garbled"
)

// StageTemplates are AnalysisTemplates that need no args.
func StageTemplates() []*unstructured.Unstructured {
	const template = `{apiVersion: slipway.dev/v1alpha1, kind: AnalysisTemplate, metadata: {name: %s}, spec: {metrics: [{
		name: %[1]s, %s, noDataTimeout: 20s, consecutiveErrorLimit: 1, provider: {prometheus: {address: "http://prometheus.invalid", query: errors}}}]}}`
	const condition = `successCondition: "result[0] < 0.05"`
	return []*unstructured.Unstructured{
		decode(template, Once, condition), decode(template, Thrice, condition+", interval: 10s, count: 3"),
		decode(template, Endless, condition+", interval: 10s"), decode(template, Garbled, `successCondition: "result[0] <"`),
	}
}
