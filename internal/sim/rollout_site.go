package sim

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/rollout"
	"github.com/slipway/slipway/internal/rollout/analysis/provider"
	"github.com/slipway/slipway/internal/rollout/revision"
	"github.com/slipway/slipway/internal/sim/engine"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

// metrics is what Prometheus says of a version.
type metrics string

const (
	badMetrics    metrics = "bad"
	silentMetrics metrics = "silent"
	downMetrics   metrics = "down"
)

// shopSite is a cluster's Rollout, the world around it, and what the rules remember of both.
type shopSite struct {
	*site
	actors  *engine.Process
	pods    *world.Pods
	inPlace *world.InPlace
	gateway *world.Gateway
	// metrics are by the label "version".
	metrics map[string]metrics
	traffic shopTraffic

	// spec and version are what a person last applied.
	spec    v1alpha1.RolloutSpec
	version world.ShopVersion
	// versions names each revision.
	versions map[string]world.ShopVersion
	// measuredGood are the revisions for which Prometheus has returned a good value.
	measuredGood sets.Set[string]
	// degraded are the versions whose Rollout has been Degraded.
	degraded sets.Set[world.ShopVersion]
	// flows is the history of the traffic split.
	flows []flow
	// disturbedAtStep is the last step at which someone else changed the controller's inputs, or a lost pod was not yet counted.
	disturbedAtStep int
	uncounted       bool
	// resizedIn is, for each ReplicaSet, the step at which the last reconcile to resize it began.
	resizedIn map[string]int
}

// flow is the percentage of requests that each revision got, from some time on.
type flow struct {
	since  time.Time
	shares map[string]int32
}

// addRollouts runs Rollouts on a member, or on a new cluster that has no hub. Their program is CLUSTER.rollouts.
func (f *fleet) addRollouts(names []string) error {
	for _, name := range names {
		s := f.site(name)
		if s == nil {
			s = f.newSite(name, wiring.Member, func(env wiring.Environment, s *site) []wiring.Controller { return world.Workloads(env, s.defects) })
			f.standalone = append(f.standalone, s)
		}
		shop := &shopSite{
			site: s, pods: &world.Pods{Kinds: f.Kinds, Store: s.Store, Health: map[string]world.Health{}, Unready: map[string]bool{}},
			metrics: map[string]metrics{}, versions: map[string]world.ShopVersion{}, measuredGood: sets.New[string](),
			degraded: sets.New[world.ShopVersion](), resizedIn: map[string]int{},
		}
		shop.traffic = shopTraffic{errorRates: map[string]float64{}, servedBefore: map[types.UID]float64{}}
		shop.gateway, s.shop = &world.Gateway{Lag: time.Second, OnServe: shop.noteFlow}, shop
		shop.inPlace = &world.InPlace{Pods: shop.pods}
		shop.actors = f.Start(s.host("kubernetes", func(p *engine.Process) []wiring.Controller {
			env := environment(p, wiring.Member)
			return append(shop.pods.Controllers(env), shop.gateway.Controller(env), shop.inPlace.Controller(env))
		}))
		f.launch(rolloutRole, s, s.host(name+".rollouts", func(p *engine.Process) []wiring.Controller {
			return rollout.Controllers(environment(p, wiring.Member), provider.Transports{Verified: store.Transport(shop.answer)})
		}))
		f.ensureNamespace(s, world.Namespace)
	}
	return nil
}

func (f *fleet) shops() []*shopSite {
	var shops []*shopSite
	for _, s := range f.sites() {
		if s.shop != nil {
			shops = append(shops, s.shop)
		}
	}
	return shops
}

func (s *shopSite) prometheus(request *http.Request) (*http.Response, error) {
	_, rest, _ := strings.Cut(request.FormValue("query"), `"`)
	hash, _, _ := strings.Cut(rest, `"`)
	said := s.metrics[s.versions[hash].Image()]
	if said != badMetrics && said != silentMetrics && said != downMetrics {
		s.measuredGood.Insert(hash)
	}
	return said.answer(request), nil
}

// answer is Prometheus's to any query.
func (m metrics) answer(request *http.Request) *http.Response {
	code, series := http.StatusOK, `{"metric": {}, "value": [0, "0.001"]}`
	switch m {
	case badMetrics:
		series = `{"metric": {}, "value": [0, "0.9"]}`
	case silentMetrics:
		series = ""
	case downMetrics:
		code = http.StatusInternalServerError
	}
	body := `{"status": "success", "data": {"resultType": "vector", "result": [` + series + `]}}`
	return &http.Response{StatusCode: code, Status: http.StatusText(code), Body: io.NopCloser(strings.NewReader(body)), Request: request}
}

func (s *shopSite) rollout() *v1alpha1.Rollout {
	return cmp.Or(every[v1alpha1.Rollout](s.site)...)
}

func (s *shopSite) route() *gatewayv1.HTTPRoute {
	return stored[gatewayv1.HTTPRoute](s.site, world.Namespace, world.Shop)
}

// set is nil if the revision has no ReplicaSet.
func (s *shopSite) set(hash string) *appsv1.ReplicaSet {
	return stored[appsv1.ReplicaSet](s.site, world.Namespace, world.Shop+"-"+hash)
}

func hashOf(object client.Object) string { return object.GetLabels()[v1alpha1.RevisionLabel] }

// available counts the pods of a ReplicaSet, which may be nil, that are available and are to stay.
func (s *shopSite) available(set *appsv1.ReplicaSet) int32 {
	if set == nil {
		return 0
	}
	status, _ := s.pods.Count(set, time.Now())
	return min(status.AvailableReplicas, *set.Spec.Replicas)
}

// selected is the revision that a Service selects, or empty.
func (s *shopSite) selected(service string) string {
	return ptr.Deref(stored[corev1.Service](s.site, world.Namespace, service), corev1.Service{}).Spec.Selector[v1alpha1.RevisionLabel]
}

// weightOf is the canary Service's percentage on a route, which may be nil.
func weightOf(route *gatewayv1.HTTPRoute) int32 {
	if route == nil || len(route.Spec.Rules[0].BackendRefs) == 1 {
		return 0
	}
	var total int32
	for _, backend := range route.Spec.Rules[0].BackendRefs {
		total += *backend.Weight
	}
	return 100 * *route.Spec.Rules[0].BackendRefs[1].Weight / total
}

// hasHeaderRule is also true of a mirror rule, which leads to the canary in the same way.
func hasHeaderRule(route *gatewayv1.HTTPRoute) bool { return route != nil && len(route.Spec.Rules) > 1 }

func sharesOf(weight int32, stable, canary string) map[string]int32 {
	shares := map[string]int32{stable: 100 - weight}
	shares[canary] += weight
	return shares
}

func (s *shopSite) noteFlow() {
	s.steerTraffic()
	shares := sharesOf(weightOf(s.gateway.Served), s.selected(world.Shop), s.selected(world.ShopCanary))
	if len(s.flows) == 0 || !maps.Equal(s.flows[len(s.flows)-1].shares, shares) {
		s.flows = append(s.flows, flow{time.Now(), shares})
	}
}

// peakShare is the most that a revision has had lately.
func (s *shopSite) peakShare(hash string, lately time.Duration) (peak int32) {
	for _, flow := range slices.Backward(s.flows) {
		if peak = max(peak, flow.shares[hash]); time.Since(flow.since) >= lately {
			break
		}
	}
	return peak
}

// remember is called for every commit on the cluster.
func (s *shopSite) remember(c commit, step int) {
	byOthers := c.by == nil || c.by.role != rolloutRole
	switch object := c.Latest().Typed().(type) {
	case *corev1.Service:
		s.noteFlow()
	case *v1alpha1.Rollout:
		if object.Spec.WorkloadRef.IsInPlace() {
			_, hash := revision.InPlace(object)
			s.versions[hash] = world.ReleasedAs(object.Labels)
		}
		if object.Status.Phase == v1alpha1.RolloutDegraded && object.Status.ObservedGeneration == object.Generation {
			s.degraded.Insert(s.askedOf(object))
		}
	case *appsv1.ReplicaSet:
		s.learn(object)
	case *corev1.ConfigMap:
		if set := s.set(hashOf(object)); set != nil {
			s.learn(set)
		}
	case *corev1.Pod:
		before, after := store.As[corev1.Pod](c.Before), store.As[corev1.Pod](c.After)
		lost := before != nil && !world.ReadySince(before).IsZero() && (after == nil && c.Process == nil || after != nil && world.ReadySince(after).IsZero())
		s.uncounted = s.uncounted || lost
	}
	isSpec := c.Subresource == "" && slices.Contains([]string{"Rollout", "Service", "HTTPRoute", "Deployment", "StatefulSet", "DaemonSet"}, c.Kind.Kind)
	if s.uncounted || byOthers && isSpec {
		s.disturbedAtStep = step
	}
	s.uncounted = s.uncounted && slices.ContainsFunc(every[appsv1.ReplicaSet](s.site), func(set *appsv1.ReplicaSet) bool {
		return min(set.Status.AvailableReplicas, *set.Spec.Replicas) > s.available(set)
	})
}

// learn names a revision after its pods' version. The config is added when its copy is seen.
func (s *shopSite) learn(set *appsv1.ReplicaSet) {
	name := set.Spec.Template.Labels["version"]
	if config := s.configOf(set); config != nil {
		name += "+" + config.Data["version"]
	}
	if known := s.versions[hashOf(set)]; known.Config() == "" {
		s.versions[hashOf(set)] = world.ShopVersion(name)
	}
}

// askedOf returns the version that a Rollout's status describes. Until the config is copied, it uses the original ConfigMap.
func (s *shopSite) askedOf(rollout *v1alpha1.Rollout) world.ShopVersion {
	var template corev1.PodTemplateSpec
	deployment := s.describedDeployment(rollout)
	switch version, set := s.versions[rollout.Status.CurrentPodHash], s.set(rollout.Status.CurrentPodHash); {
	case version.Config() != "":
		return version
	case set != nil:
		template = set.Spec.Template
	case deployment != nil:
		template = deployment.Spec.Template
	case rollout.Spec.Template == nil || json.Unmarshal(rollout.Spec.Template.Raw, &template) != nil:
		return version
	}
	if config := stored[corev1.ConfigMap](s.site, world.Namespace, world.ShopConfig); config != nil && len(template.Spec.Containers[0].EnvFrom) > 0 {
		return world.ShopVersion(template.Labels["version"] + "+" + config.Data["version"])
	}
	return world.ShopVersion(template.Labels["version"])
}

// describedDeployment is the Deployment of a Rollout's workloadRef, if the Rollout's status describes the template that it has now.
func (s *shopSite) describedDeployment(rollout *v1alpha1.Rollout) *appsv1.Deployment {
	if workload := rollout.Spec.WorkloadRef; workload != nil && !workload.IsInPlace() {
		if deployment := s.Objects(s.kinds.Named("Deployment"))[client.ObjectKey{Namespace: rollout.Namespace, Name: workload.Name}]; deployment != nil {
			if asked, _ := revision.Of(rollout, deployment.Object); asked != nil && asked.Hash == rollout.Status.CurrentPodHash {
				return store.As[appsv1.Deployment](deployment)
			}
		}
	}
	return nil
}

// configOf is the ConfigMap that a ReplicaSet's pods use, or nil.
func (s *shopSite) configOf(set *appsv1.ReplicaSet) *corev1.ConfigMap {
	if from := set.Spec.Template.Spec.Containers[0].EnvFrom; len(from) > 0 {
		return stored[corev1.ConfigMap](s.site, world.Namespace, from[0].ConfigMapRef.Name)
	}
	return nil
}

// name returns text like "v2".
func (s *shopSite) name(hash string) string {
	switch version, known := s.versions[hash]; {
	case hash == "":
		return "all"
	case !known:
		return "the new version"
	default:
		return "v" + string(version)
	}
}

// nameOfSet returns text like "v2", or "baseline v1" for an experiment's.
func (s *shopSite) nameOfSet(set *appsv1.ReplicaSet) string {
	return strings.TrimSpace(set.Labels[v1alpha1.ExperimentLabel] + " " + s.name(hashOf(set)))
}

// summary returns false for an object that has nothing to do with the Rollout.
func (s *shopSite) summary(version *store.Version) (summary, bool) {
	switch object := version.Typed().(type) {
	case *v1alpha1.Rollout:
		return summary{subject: "rollout", state: rolloutState(object)}, true
	case *appsv1.ReplicaSet:
		s.learn(object)
		return summary{subject: s.nameOfSet(object), state: fmt.Sprint("sized ", *object.Spec.Replicas)}, true
	case *corev1.Service:
		if isOfExperiment(object) {
			return summary{subject: "service of " + object.Labels[v1alpha1.ExperimentLabel], state: "made"}, true
		}
		return summary{subject: "service " + object.Name, state: "selects " + s.name(object.Spec.Selector[v1alpha1.RevisionLabel])}, true
	case *gatewayv1.HTTPRoute:
		return summary{subject: "route", state: routeState(object)}, true
	case *v1alpha1.AnalysisRun:
		return summary{subject: "analysis of " + s.name(hashOf(object)), state: cmp.Or(string(object.Status.Phase), "made")}, true
	case *appsv1.Deployment:
		return summary{subject: "deployment", state: fmt.Sprint("sized ", *object.Spec.Replicas)}, object.Name == world.Shop
	case *appsv1.StatefulSet, *appsv1.DaemonSet:
		return summary{subject: strings.ToLower(version.Kind.Kind), state: "has " + inPlaceState(version)}, version.Key.Name == world.Shop
	case *corev1.Pod:
		return summary{subject: "pod " + object.Name, state: "runs v" + object.Labels["version"]}, strings.HasPrefix(object.Name, world.Shop)
	case *corev1.ConfigMap:
		return summary{subject: "config " + object.Data["version"], state: "copied"}, hashOf(object) != ""
	}
	return summary{}, false
}

func rolloutState(rollout *v1alpha1.Rollout) string {
	status := rollout.Status
	state := cmp.Or(string(status.Phase), "new")
	if reason := reasonOf(status.Observation); status.Phase == v1alpha1.RolloutPaused || status.Phase == v1alpha1.RolloutDegraded {
		state += " (" + string(reason) + ")"
	}
	if status.Step != "" {
		state += " at " + status.Step
	}
	return state
}

func routeState(route *gatewayv1.HTTPRoute) string {
	state := fmt.Sprintf("gives the canary %d%%", weightOf(route))
	if len(route.Spec.Rules[0].Filters) > 0 {
		state += " and copies"
	} else if hasHeaderRule(route) {
		state += " and the testers"
	}
	for _, backend := range experimentBackends(route) {
		template, _, _ := strings.Cut(string(backend.Name), "-")
		state += fmt.Sprintf(", the experiment's %s %d%%", template, *backend.Weight)
	}
	return state
}

// outcome is like "c: Paused (WaitingForPromotion) at step 2 of 2; pods v1 4/4, v2 1/1; traffic v1 80%, v2 20%".
func (s *shopSite) outcome() string {
	state := "no rollout"
	if rollout := s.rollout(); rollout != nil {
		state = rolloutState(rollout)
	}
	if s.inPlace.Workload() != nil {
		return fmt.Sprintf("%s: %s; pods %s", s.Name, state, s.inPlacePods())
	}
	var pods, traffic []string
	for _, set := range every[appsv1.ReplicaSet](s.site) {
		pods = append(pods, fmt.Sprintf("%s %d/%d", s.nameOfSet(set), s.available(set), *set.Spec.Replicas))
	}
	if workload := stored[appsv1.Deployment](s.site, world.Namespace, world.Shop); workload != nil {
		pods = append(pods, fmt.Sprint("deployment ", *workload.Spec.Replicas))
	}
	for hash, share := range sharesOf(weightOf(s.gateway.Served), s.selected(world.Shop), s.selected(world.ShopCanary)) {
		if share > 0 {
			traffic = append(traffic, fmt.Sprintf("%s %d%%", s.name(hash), share))
		}
	}
	slices.Sort(pods)
	slices.Sort(traffic)
	return fmt.Sprintf("%s: %s; pods %s; traffic %s", s.Name, state, cmp.Or(strings.Join(pods, ", "), "none"), strings.Join(traffic, ", "))
}
