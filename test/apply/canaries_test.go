package apply

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
)

func (a app) withSpec(spec string) app {
	return a.with("--placement", a.file("{apiVersion: slipway.dev/v1alpha1, kind: Placement, spec: {"+spec+"}}"))
}

func TestADeploymentOfAChartGetsACanaryAndLosesItUnderLoad(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	web, toWeb := change(serving("web", "web"), "env: [", "envFrom: [{configMapRef: {name: settings}}], env: ["), route("web", "{name: web, port: 80}")
	scaler := change(autoscaler("web"), "maxReplicas", "minReplicas: 2, maxReplicas")
	budget := object("policy/v1", "PodDisruptionBudget", "web", "spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}")
	chart := filepath.Join(t.TempDir(), "web")
	a.must(os.CopyFS(chart, fstest.MapFS{
		"Chart.yaml": {Data: []byte("{apiVersion: v2, name: web, version: 1.0.0}")},
		"templates/all.yaml": {Data: []byte(a.expand(strings.Join([]string{
			web, annotate(backend("web", "web"), "slipway.dev/plugins: limit"), limit("limit"), toWeb, scaler, budget, configMap("settings", "VERSION: {{ .Values.version }} "),
		}, "\n---\n")))},
	}))
	on, off := a.withSpec(`canaries: [{target: {kind: Deployment, name: web}, trafficRouting: {gatewayAPI: {httpRoutes: [{name: web}]}},
  scaleDownDelaySeconds: 2, abortScaleDownDelaySeconds: 2, steps: [{setWeight: 50}, {pause: {}}]}]`), a.withSpec("")
	flags := func(a app, version string, more ...string) []string {
		return append(append([]string{"-n", a.namespace, "--chart", chart, "--set", "version=" + version}, a.flags...), more...)
	}

	a.slipway(cli.ExitDone, "release", flags(off, "v1")...)
	a.await(web, ".status.availableReplicas", "2")
	a.says(a.slipway(cli.ExitDone, "plan", flags(on, "v1")...), "Rollout "+a.namespace+"/web", "Service "+a.namespace+"/web-canary")
	a.says(a.slipway(cli.ExitDone, "plan", flags(on, "v2")...), "runs no steps for the Deployment web")
	mistaken := a.withSpec("canaries: [{target: {kind: Deployment, name: wbe}, steps: [{pause: {}}]}]")
	a.says(a.slipway(cli.ExitBadInput, "release", flags(mistaken, "v1")...), "spec.canaries[0]", "no such workload", "Deployment "+a.namespace+"/web")

	a.underLoad(a.gateway(), "X-Ratelimit-Limit-Minute", func() {
		a.slipway(cli.ExitDone, "release", flags(on, "v1")...)
		a.expect(web, ".spec.replicas", "0")
		a.expect(rollout("web"), ".status.availableReplicas", "2")
		a.expect(scaler, ".spec.scaleTargetRef.kind", "Rollout")
		a.await(budget, ".status.disruptionsAllowed", "1")

		a.slipway(cli.ExitDone, "release", flags(on, "v2", noWait)...)
		a.awaitReason(3, v1alpha1.ReasonWaitingForPromotion, "step 2 of 2")
		a.expect(toWeb, ".spec.rules[0].backendRefs[*].weight", "50 50")
		a.slipway(cli.ExitDone, "promote", "--release", "3")
		a.slipway(cli.ExitDone, "wait")

		a.slipway(cli.ExitDone, "release", flags(off, "v2")...)
		a.expectAbsent(rollout("web"), backend("web-canary", "web"))
		a.expect(web, ".status.availableReplicas", "2")
		a.eventually(func() error {
			var pods corev1.PodList
			if err := member.List(t.Context(), &pods, client.InNamespace(a.namespace)); err != nil || len(pods.Items) == 2 {
				return err
			}
			return fmt.Errorf("there are %d pods", len(pods.Items))
		})
	})
}

func TestAStatefulSetGoesByPartitionAndComesBackByItself(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	db, settings := reading(workload("StatefulSet", "db", "replicas: 3"), "settings"), configMap("settings", "size: small")
	on := a.withSpec("strategy: {onFailure: Halt}, canaries: [{target: {kind: StatefulSet, name: db}, steps: [{setWeight: 30}, {pause: {}}]}]")
	a.release(db, settings)
	pods := a.podUIDs("db")
	on.release(db, settings)
	a.expectNotRestarted("db", pods)

	// No rollback follows this abort, so the cluster comes back alone.
	on.start(crashing(db), settings)
	a.awaitRunning("db", "1 1 bad(unready)")
	a.abortCanary("db-statefulset")
	a.awaitRunning("db", "1 1 1")
	a.awaitReason(3, v1alpha1.ReasonAborted)

	on.start(db, configMap("settings", "size: large"))
	a.awaitReason(4, v1alpha1.ReasonWaitingForPromotion, "step 2 of 2")
	a.says(a.status(), "step 2 of 2, weight 33%")
	a.edit(db, "spec: {updateStrategy: {rollingUpdate: {partition: 3}}}")
	a.await(db, ".spec.updateStrategy.rollingUpdate.partition", "2")
	if now := a.podUIDs("db"); now[0] != pods[0] || now[1] != pods[1] {
		t.Errorf("a pod below the partition was replaced: %v, and before %v", now, pods)
	}
	a.slipway(cli.ExitDone, "promote", "--release", "4", "--full")
	a.slipway(cli.ExitDone, "wait")
	pods = a.expectRestarted("db", pods)

	a.withSpec("").release(db, configMap("settings", "size: large"))
	a.expectNotRestarted("db", pods)
	a.expect(db, ".spec.updateStrategy.rollingUpdate.partition", "0")
}

func TestADaemonSetWithAHostPortNeverHasTwoPodsOnANode(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	node := withContainer(workload("DaemonSet", "node"), "ports: [{containerPort: 9100, hostPort: 29122}]")
	on := a.withSpec("canaries: [{target: {kind: DaemonSet, name: node}, steps: [{pause: {}}, {setWeight: 10}, {pause: {}}]}]")
	a.release(node)
	pods := a.podUIDs("node")
	defer a.watchForSecondPod()()
	on.release(node)

	on.start(version(node, "2"))
	a.awaitReason(3, v1alpha1.ReasonWaitingForPromotion, "step 1 of 3")
	a.expectNotRestarted("node", pods)
	a.slipway(cli.ExitDone, "promote", "--release", "3")
	a.awaitReason(3, v1alpha1.ReasonWaitingForPromotion, "step 3 of 3")
	a.expectRunning("node", "2")
	a.slipway(cli.ExitDone, "abort")
	a.expectRunning("node", "1")

	on.start(version(node, "3"))
	a.awaitReason(4, v1alpha1.ReasonWaitingForPromotion)
	a.slipway(cli.ExitDone, "approve", "--release", "4", "--expedite", "no time to pause")
	a.slipway(cli.ExitDone, "wait")
	a.expectRunning("node", "3")
	pods = a.podUIDs("node")
	a.withSpec("").release(version(node, "3"))
	a.expectNotRestarted("node", pods)
	a.expect(node, ".spec.updateStrategy.type", "RollingUpdate")
}

func TestAStatefulSetsRequestsAreJudgedByItsStage(t *testing.T) {
	t.Parallel()
	var readings atomic.Int64
	prometheus := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var value int64
		switch request.FormValue("query") {
		case "canary":
			value = 500 * readings.Add(1)
		case "stable":
			value = 500 * readings.Load()
		}
		_, _ = fmt.Fprintf(w, `{"status": "success", "data": {"resultType": "vector", "result": [{"metric": {}, "value": [1, "%d"]}]}}`, value)
	}))
	defer prometheus.Close()
	a := newApp(t)
	db := workload("StatefulSet", "db", "replicas: 2")
	template := object("slipway.dev/v1alpha1", "AnalysisTemplate", "traffic", `spec: {metrics: [{name: traffic, interval: 1s, provider: {prometheus: {address: "`+prometheus.URL+`",
  counts: {canaryRequests: canary, canaryErrors: canary_errors, stableRequests: stable, stableErrors: stable_errors, evidence: {warmUp: 0s, minDuration: 0s}}}}}]}`)
	on := a.withSpec("canaries: [{target: {kind: StatefulSet, name: db}, steps: [{setWeight: 50}, {analysis: {templates: [{templateName: traffic}]}}]}]")
	on.release(db, template)
	on.release(version(db, "2"), template)
	a.expectRunning("db", "2 2")
	a.says(a.status(), "db-statefulset, step 2, metric traffic", "passed: ", "error rate 0% against stable")
}

// abortCanary aborts a Rollout on its cluster, as a failed analysis would.
func (a app) abortCanary(name string) {
	a.t.Helper()
	var found v1alpha1.Rollout
	a.must(member.Get(a.t.Context(), client.ObjectKey{Namespace: a.namespace, Name: name}, &found))
	a.edit(rollout(name), fmt.Sprintf("spec: {commands: {abort: {revision: %q, attempt: %d}}}", found.Status.CurrentPodHash, found.Status.Attempt))
}

// watchForSecondPod fails the test if the namespace has two pods that have not ended, before stop is called.
func (a app) watchForSecondPod() (stop func()) {
	config, err := sandbox.Config(cluster)
	a.must(err)
	watcher, err := client.NewWithWatch(config, client.Options{})
	a.must(err)
	ctx, cancel := context.WithCancel(a.t.Context())
	events, err := watcher.Watch(ctx, &corev1.PodList{}, client.InNamespace(a.namespace))
	a.must(err)
	var watching sync.WaitGroup
	watching.Go(func() {
		running := sets.New[string]()
		for event := range events.ResultChan() {
			switch pod, ok := event.Object.(*corev1.Pod); {
			case !ok: // The watch is over.
			case event.Type == watch.Deleted, pod.Status.Phase == corev1.PodSucceeded, pod.Status.Phase == corev1.PodFailed:
				running.Delete(pod.Name)
			case running.Insert(pod.Name).Len() > 1:
				a.t.Errorf("the node has the pods %v", sets.List(running))
			}
		}
	})
	return func() {
		cancel()
		watching.Wait()
	}
}
