package health_test

import (
	"errors"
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

		job         = "apiVersion: batch/v1\nkind: Job\n"
		deployment  = "apiVersion: apps/v1\nkind: Deployment\nspec: {replicas: 1, progressDeadlineSeconds: 60}\n"
		apiService  = "apiVersion: apiregistration.k8s.io/v1\nkind: APIService\n"
		rollout     = "apiVersion: argoproj.io/v1alpha1\nkind: Rollout\n"
		custom      = "apiVersion: example.test/v1\nkind: Widget\n"
		route       = "apiVersion: gateway.networking.k8s.io/v1\nkind: HTTPRoute\nspec: {parentRefs: [{name: edge}]}\n"
		service     = "apiVersion: v1\nkind: Service\n"
		autoscaler  = "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\n"
		gateway     = "apiVersion: gateway.networking.k8s.io/v1\nkind: Gateway\n"
		external    = "apiVersion: external-secrets.io/v1\nkind: ExternalSecret\n"
		partitioned = "apiVersion: apps/v1\nkind: StatefulSet\nspec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}}\n"

		ready      = "conditions: [{type: Ready, status: 'True'}]"
		programmed = "conditions: [{type: Programmed, status: 'True', observedGeneration: 2}]"
		accepted   = "conditions: [{type: Accepted, status: 'True', observedGeneration: 2}]"
		sawAuth    = `status: {parents: [{parentRef: {name: edge}, controllerName: slipway.dev/gateway,
  conditions: [{type: Accepted, status: 'True'}, {type: slipway.dev/PluginsObserved, status: 'True', message: auth}]}]}`
		overdue = "{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded, message: timed out, lastUpdateTime: "
	)
	onDelete := func(kind string) string {
		return "apiVersion: apps/v1\nkind: " + kind + "\nspec: {replicas: 2, updateStrategy: {type: OnDelete}}\n"
	}
	appliedAt := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

	// Every object is shop/it, at generation 2.
	for name, c := range map[string]struct {
		object string
		want   v1alpha1.Reason
		words  string
	}{
		"a kind without status is healthy": {"apiVersion: v1\nkind: ConfigMap", healthy, ""},
		"an unbound claim is not ready":    {"apiVersion: v1\nkind: PersistentVolumeClaim\nstatus: {phase: Pending}", notReady, "Bound"},
		"a failed pod is not healthy":      {"apiVersion: v1\nkind: Pod\nstatus: {phase: Failed}", failed, "failed"},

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

		"a generation may be a string":                    {custom + "status: {observedGeneration: '2'}", healthy, ""},
		"Ready for an older generation is not":            {custom + "status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}", notReady, "generation 1"},
		"the last Ready counts":                           {custom + "status: {conditions: [{type: Ready, status: 'True'}, {type: Ready, status: 'False'}]}", notReady, ""},
		"Ready speaks for other conditions":               {custom + "status: {conditions: [{type: Ready, status: 'True'}, {type: Active, status: 'False'}, {type: Available, status: 'False'}]}", healthy, ""},
		"but not for a spec that did not sync":            {custom + "status: {conditions: [{type: Ready, status: 'True'}, {type: Synced, status: 'False', message: denied}]}", notReady, "denied"},
		"nor for KEDA without its metrics":                {custom + "status: {conditions: [{type: Ready, status: 'True'}, {type: Fallback, status: 'True'}]}", notReady, "Fallback"},
		"a certificate that renews is healthy":            {custom + "status: {conditions: [{type: Ready, status: 'True'}, {type: Issuing, status: 'True'}]}", healthy, ""},
		"without Ready, Available counts":                 {custom + "status: {conditions: [{type: Reconciled, status: 'True'}, {type: Available, status: Degraded, reason: SomePodsNotReady}]}", notReady, "SomePodsNotReady"},
		"and so does Degraded":                            {custom + "status: {conditions: [{type: Degraded, status: 'True'}]}", notReady, "Degraded"},
		"and a phase":                                     {custom + "status: {phase: Failed, message: no disk}", notReady, "no disk"},
		"unless it is a good one":                         {custom + "status: {phase: Running}", healthy, ""},
		"one that is paused is idle":                      {custom + "status: {conditions: [{type: Ready, status: Unknown}, {type: Paused, status: 'True'}]}", healthy, ""},
		"an ExternalSecret of an older spec is not ready": {external + "status: {syncedResourceVersion: 1-abc, " + ready + "}", notReady, "generation"},
		"one of this spec is":                             {external + "status: {syncedResourceVersion: 2-abc, " + ready + "}", healthy, ""},
		"and so is one that syncs only once":              {external + "spec: {refreshInterval: 0s}\nstatus: {syncedResourceVersion: 1-abc, " + ready + "}", healthy, ""},

		"a load balancer needs an address": {service + "spec: {type: LoadBalancer, clusterIP: 10.0.0.1}", notReady, "no address"},
		"and is healthy with one":          {service + "spec: {type: LoadBalancer}\nstatus: {loadBalancer: {ingress: [{hostname: lb.example}]}}", healthy, ""},
		"or with an external IP":           {service + "spec: {type: LoadBalancer, externalIPs: [192.0.2.1]}", healthy, ""},
		"an autoscaler needs no metrics":   {autoscaler + "status: {conditions: [{type: ScalingActive, status: 'False', reason: FailedGetResourceMetric}]}", healthy, ""},

		"an OnDelete StatefulSet needs ready pods": {onDelete("StatefulSet") + "status: {observedGeneration: 2, replicas: 2}", notReady, "0/2"},
		"but not updated ones":                     {onDelete("StatefulSet") + "status: {observedGeneration: 2, replicas: 2, readyReplicas: 2, availableReplicas: 2}", healthy, ""},
		"an OnDelete DaemonSet needs ready pods":   {onDelete("DaemonSet") + "status: {observedGeneration: 2, desiredNumberScheduled: 2, numberAvailable: 1}", notReady, "1/2"},
		"but no updated ones":                      {onDelete("DaemonSet") + "status: {observedGeneration: 2, desiredNumberScheduled: 2, numberAvailable: 2}", healthy, ""},
		"a partition is updated as far as it goes": {partitioned + "status: {observedGeneration: 2, replicas: 2, readyReplicas: 2, availableReplicas: 2, updatedReplicas: 1}", healthy, ""},
		"and no less":                              {partitioned + "status: {observedGeneration: 2, replicas: 2, readyReplicas: 2, availableReplicas: 2}", notReady, "Updated: 0/1"},
		"a ReplicationController needs its pods":   {"apiVersion: v1\nkind: ReplicationController\nspec: {replicas: 1}\nstatus: {observedGeneration: 2}", notReady, "0/1"},

		"a Gateway without a status is not ready": {gateway, notReady, "not programmed"},
		"a programmed Gateway is healthy":         {gateway + "status: {" + programmed + "}", healthy, ""},
		"unless a listener is not":                {gateway + "status: {" + programmed + ", listeners: [{name: https, conditions: [{type: ResolvedRefs, status: 'False', message: no certificate}]}]}", notReady, "listener https"},
		"a class must be accepted":                {"apiVersion: gateway.networking.k8s.io/v1\nkind: GatewayClass", notReady, "not accepted"},
		"a policy that is refused is not ready":   {"apiVersion: gateway.networking.k8s.io/v1\nkind: BackendTLSPolicy\nstatus: {ancestors: [{ancestorRef: {name: edge}, conditions: [{type: Accepted, status: 'False'}]}]}", notReady, "edge"},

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
		"a route that is not programmed yet is not ready":    {route + "status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'True'}, {type: Programmed, status: Unknown}]}]}", notReady, "not programmed"},
		"nor is one whose last generation was":               {route + "status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'True'}, {type: Programmed, status: 'True', observedGeneration: 1}]}]}", notReady, "not yet programmed"},
		"nor one whose update failed":                        {route + "status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'True'}, {type: Reconciled, status: 'False', message: no quota}]}]}", notReady, "no quota"},
		"a programmed route is healthy":                      {route + "status: {parents: [{parentRef: {name: edge}, conditions: [{type: Accepted, status: 'True'}, {type: Programmed, status: 'True', observedGeneration: 2}]}]}", healthy, ""},
		"a status may say core, and leave out the port": {`apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
spec: {parentRefs: [{group: '', kind: Service, name: web, port: 80}]}
status: {parents: [{parentRef: {group: core, kind: Service, name: web}, ` + accepted + "}]}", healthy, ""},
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
			if got := health.Assess(object, health.Applied{At: appliedAt}); got.Reason != c.want || !strings.Contains(got.Message, c.words) {
				t.Errorf("got %+v, want reason %q with %q", got, c.want, c.words)
			}
		})
	}
}

func TestColumnsSayWhatAStatusMustHave(t *testing.T) {
	const ready, available = `{name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}`, `{name: Up, jsonPath: ".status.conditions[?(@.type == 'Available')].status"}`
	for _, c := range []struct {
		column, status string
		healthy        bool
	}{
		{`{name: Age, jsonPath: .metadata.creationTimestamp}`, ``, true},
		{`{name: Ready, jsonPath: .spec.ready}`, ``, true},
		{`{name: Programmed, jsonPath: '.status.conditions[?(@.type=="Programmed")].status'}`, ``, true},
		{`{name: Active, jsonPath: '.status.conditions[?(@.type=="Active")].status'}`, ``, true},
		{ready, ``, false},
		{ready, `observedGeneration: 1`, false},
		{ready, `conditions: [{type: Ready, status: "True"}]`, true},
		{available, `conditions: [{type: Reconciled, status: "True"}]`, false},
		{available, `conditions: [{type: Available, status: "True"}]`, true},
		{`{name: READY, type: boolean, jsonPath: .status.ready}`, `ready: false`, false},
		{`{name: READY, type: boolean, jsonPath: .status.ready}`, `ready: true`, true},
		{`{name: Ready, type: integer, jsonPath: .status.readyReplicas}`, ``, false},
		{`{name: Ready, type: integer, jsonPath: .status.readyReplicas}`, `replicas: 0`, true},
		{`{name: Status, jsonPath: .status.phase}`, ``, false},
		{`{name: Status, jsonPath: .status.phase}`, `phase: Running`, true},
	} {
		crd, object := &unstructured.Unstructured{}, &unstructured.Unstructured{}
		if err := errors.Join(
			yaml.Unmarshal([]byte("{kind: CustomResourceDefinition, spec: {versions: [{name: v1, additionalPrinterColumns: ["+c.column+"]}]}}"), crd),
			yaml.Unmarshal([]byte("{apiVersion: example.test/v1, kind: Widget, status: {"+c.status+"}}"), object),
		); err != nil {
			t.Fatal(err)
		}
		if got := health.ReportedBy(object, health.Applied{}).Lacks(health.Columns(crd)["v1"]); got.IsZero() != c.healthy {
			t.Errorf("the column %s with the status {%s}: got %+v", c.column, c.status, got)
		}
	}
}
