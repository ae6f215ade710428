package health_test

import (
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/health"
)

func TestAssess(t *testing.T) {
	const (
		healthy  = v1alpha1.Reason("")
		notReady = v1alpha1.ReasonNotReady
		failed   = v1alpha1.ReasonObjectFailed

		job        = "apiVersion: batch/v1\nkind: Job\n"
		deployment = "apiVersion: apps/v1\nkind: Deployment\nspec: {replicas: 1, progressDeadlineSeconds: 60}\n"
		apiService = "apiVersion: apiregistration.k8s.io/v1\nkind: APIService\n"
		rollout    = "apiVersion: argoproj.io/v1alpha1\nkind: Rollout\n"
		custom     = "apiVersion: example.test/v1\nkind: Widget\n"
		route      = "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nspec: {parentRefs: [{name: edge}]}\n"

		accepted = "conditions: [{type: Accepted, status: 'True', observedGeneration: 2}]"
		sawAuth  = `status: {parents: [{parentRef: {name: edge}, controllerName: slipway.dev/gateway,
  conditions: [{type: Accepted, status: 'True'}, {type: slipway.dev/PluginsObserved, status: 'True', message: auth}]}]}`
		overdue = "{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded, message: timed out, lastUpdateTime: "
	)
	appliedAt := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

	// Every object is shop/it, at generation 2.
	for name, c := range map[string]struct {
		object string
		want   v1alpha1.Reason
		words  string
	}{
		"a kind without status is healthy": {"apiVersion: v1\nkind: ConfigMap", healthy, ""},
		"an unbound claim is not ready":    {"apiVersion: v1\nkind: PersistentVolumeClaim\nstatus: {phase: Pending}", notReady, "Bound"},
		"a failed pod is not healthy":      {"apiVersion: v1\nkind: Pod\nstatus: {phase: Failed}", notReady, "failed"},

		"a running Job is not ready":       {job + "status: {startTime: '2026-01-01T12:00:00Z', active: 1}", notReady, "not complete"},
		"a complete Job is healthy":        {job + "status: {conditions: [{type: Complete, status: 'True'}]}", healthy, ""},
		"a failed Job fails":               {job + "status: {conditions: [{type: Failed, status: 'True', message: too many tries}]}", failed, "too many tries"},
		"a false condition is no outcome":  {job + "status: {conditions: [{type: Failed, status: 'False'}]}", notReady, ""},
		"an ignored object has no say":     {job + "metadata: {annotations: {slipway.dev/health: ignore}}\nstatus: {conditions: [{type: Failed, status: 'True'}]}", healthy, ""},
		"only the word ignore opts it out": {job + "metadata: {annotations: {slipway.dev/health: 'true'}}", notReady, ""},

		"an available Deployment is healthy": {deployment + `status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1,
  conditions: [{type: Available, status: 'True'}, {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}]}`, healthy, ""},
		"a deadline missed since the apply fails":     {deployment + "status: {observedGeneration: 2, conditions: [" + overdue + "'2026-01-01T12:01:00Z'}]}", failed, "timed out"},
		"a deadline missed before the apply does not": {deployment + "status: {observedGeneration: 2, conditions: [" + overdue + "'2026-01-01T12:00:00Z'}]}", notReady, ""},
		"nor does one of an earlier generation":       {deployment + "status: {observedGeneration: 1, conditions: [" + overdue + "'2026-01-01T12:01:00Z'}]}", notReady, ""},

		"a new APIService is not ready":      {apiService, notReady, "not available"},
		"an unavailable APIService says why": {apiService + "status: {conditions: [{type: Available, status: 'False', reason: MissingEndpoints}]}", notReady, "MissingEndpoints"},
		"an available APIService is healthy": {apiService + "status: {conditions: [{type: Available, status: 'True'}]}", healthy, ""},

		"a healthy Rollout is healthy":             {rollout + "status: {observedGeneration: '2', phase: Healthy}", healthy, ""},
		"a paused Rollout is not ready":            {rollout + "status: {observedGeneration: '2', phase: Paused}", notReady, "Paused"},
		"a degraded Rollout fails":                 {rollout + "status: {observedGeneration: '2', phase: Degraded, message: aborted}", failed, "aborted"},
		"a Rollout's old phase counts for nothing": {rollout + "status: {observedGeneration: '1', phase: Degraded}", notReady, ""},

		"a custom resource without status is healthy": {custom, healthy, ""},
		"one that is not Ready is not ready":          {custom + "status: {conditions: [{type: Ready, status: 'False', message: warming up}]}", notReady, "warming up"},
		"one that is Stalled fails":                   {custom + "status: {observedGeneration: 2, conditions: [{type: Stalled, status: 'True', message: no parts}]}", failed, "no parts"},
		"Stalled in an old status does not":           {custom + "status: {observedGeneration: 1, conditions: [{type: Stalled, status: 'True'}]}", notReady, ""},
		"nor does an old Stalled condition":           {custom + "status: {conditions: [{type: Stalled, status: 'True', observedGeneration: 1}]}", notReady, ""},
		"an unreadable status names the way out":      {custom + "status: {observedGeneration: abc}", notReady, v1alpha1.HealthAnnotation},

		"a new route is not ready":                           {route, notReady, "not accepted by Gateway shop/edge"},
		"an accepted route is healthy":                       {route + "status: {parents: [{parentRef: {name: edge}, " + accepted + "}]}", healthy, ""},
		"a parent's defaults may be spelt out":               {route + "status: {parents: [{parentRef: {group: gateway.networking.k8s.io, kind: Gateway, namespace: shop, name: edge}, " + accepted + "}]}", healthy, ""},
		"another parent's word does not count":               {route + "status: {parents: [{parentRef: {name: edge, namespace: other}, " + accepted + "}]}", notReady, ""},
		"nor does an old acceptance":                         {route + "status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'True', observedGeneration: 1}]}]}", notReady, ""},
		"a rejected route says why":                          {route + "status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'False', reason: NotAllowedByListeners}]}]}", notReady, "NotAllowedByListeners"},
		"so does one with a missing backend":                 {route + "status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'True'}, {type: ResolvedRefs, status: 'False', reason: BackendNotFound}]}]}", notReady, "BackendNotFound"},
		"and one with a dropped rule":                        {route + "status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'True'}, {type: PartiallyInvalid, status: 'True', message: Dropped Rule 1}]}]}", notReady, "Dropped Rule 1"},
		"a route is healthy with the plugins that were seen": {route + "metadata: {annotations: {slipway.dev/plugins: auth}}\n" + sawAuth, healthy, ""},
		"but not with others, at the same generation":        {route + "metadata: {annotations: {slipway.dev/plugins: atuh}}\n" + sawAuth, notReady, "not accepted"},
		"every parent must accept": {`apiVersion: gateway.networking.k8s.io/v1
kind: GRPCRoute
spec: {parentRefs: [{name: edge}, {name: inner}]}
status: {parents: [{parentRef: {name: edge}, ` + accepted + "}]}", notReady, "shop/inner"},
	} {
		t.Run(name, func(t *testing.T) {
			object := &unstructured.Unstructured{}
			if err := yaml.Unmarshal([]byte(c.object), object); err != nil {
				t.Fatal(err)
			}
			object.SetNamespace("shop")
			object.SetName("it")
			object.SetGeneration(2)
			if got := health.Assess(object, appliedAt); got.Reason != c.want || !strings.Contains(got.Message, c.words) {
				t.Errorf("got %+v, want reason %q with %q", got, c.want, c.words)
			}
		})
	}
}
