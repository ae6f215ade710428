package fleet_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sandbox/demoservice"
	"github.com/slipway/slipway/internal/source/manifest"
)

// How a version's pods run.
const (
	simulated  = `sandbox.slipway.dev/simulate: ready-after=0s`
	neverReady = `sandbox.slipway.dev/simulate: never-ready`
	asProcess  = ``
)

// routed are the fields of a canary whose traffic the route web splits.
const routed = `stableService: web, canaryService: web-canary, trafficRouting: {gatewayAPI: {httpRoutes: [{name: web}]}}, scaleDownDelaySeconds: 1, abortScaleDownDelaySeconds: 1, `

// site is a namespace on one member that is written to directly, as with kubectl. Its Rollout is named web.
type site struct {
	t *testing.T
	client.Client
	cluster, name string
	// spec is the Rollout's, less its selector and template.
	spec string
}

func newSite(t *testing.T, cluster, spec string) *site {
	s := &site{t: t, cluster: cluster, name: unique("site"), spec: spec}
	s.Client = client.NewNamespacedClient(admin[cluster], s.name)
	must(t, s.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.name}}))
	return s
}

func (s *site) tryObject(object *unstructured.Unstructured) error {
	return client.WithFieldValidation(s.Client, metav1.FieldValidationStrict).Patch(s.t.Context(), object, applyPatch{}, client.FieldOwner("user"), client.ForceOwnership)
}

// applyPatch is a server-side apply of the object as it is.
type applyPatch struct{}

func (applyPatch) Type() types.PatchType                     { return types.ApplyYAMLPatchType }
func (applyPatch) Data(object client.Object) ([]byte, error) { return json.Marshal(object) }

func (s *site) try(manifests string) error {
	s.t.Helper()
	documents, err := manifest.Parse("manifests", []byte(manifests))
	must(s.t, err)
	for _, document := range documents {
		if err := s.tryObject(document.Object); err != nil {
			return err
		}
	}
	return nil
}

func (s *site) apply(manifests ...string) *site {
	s.t.Helper()
	must(s.t, s.try(strings.Join(manifests, "")))
	return s
}

func object(apiVersion, kind, name, fields string) string {
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}\n", apiVersion, kind, name, fields)
}

func ours(kind, name, spec string) string {
	return object(v1alpha1.GroupVersion.String(), kind, name, "spec: {"+spec+"}")
}

func service(name string) string {
	return object("v1", "Service", name, `spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}`)
}

// route has a hostname of its own, which ask knows.
func (s *site) route(name, backends string) string {
	return object("gateway.networking.k8s.io/v1", "HTTPRoute", name, fmt.Sprintf(
		`spec: {parentRefs: [{name: slipway, namespace: slipway-system}], hostnames: [%s.%s.test], rules: [{backendRefs: [%s]}]}`, name, s.name, backends))
}

func (s *site) withRoute() *site {
	s.t.Helper()
	return s.apply(service("web"), service("web-canary"), s.route("web", `{name: web, port: 80, weight: 100}, {name: web-canary, port: 80, weight: 0}`))
}

func podsOf(version, running string) string {
	return fmt.Sprintf(`selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}, annotations: {%s}}, spec: {containers: [{
  name: web, image: "%s:%s", env: [{name: VERSION, value: %[3]s}, {name: DRAIN, value: 0s}], readinessProbe: {httpGet: {port: 8080, path: /readyz}, periodSeconds: 1}}]}}`,
		running, demoservice.Image, version)
}

// deploy returns the revision that the version is.
func (s *site) deploy(version, running string) string {
	s.t.Helper()
	s.apply(ours("Rollout", "web", s.spec+", "+podsOf(version, running)))
	return s.is("", "").Status.CurrentPodHash
}

func named(name string) client.ObjectKey { return client.ObjectKey{Name: name} }

func (s *site) is(phase v1alpha1.RolloutPhase, words string) *v1alpha1.Rollout {
	s.t.Helper()
	return s.rolloutIs("web", phase, words)
}

// rolloutIs waits for a status that is up to date, with those words and that phase, unless that is empty.
func (s *site) rolloutIs(name string, phase v1alpha1.RolloutPhase, words string) (rollout *v1alpha1.Rollout) {
	s.t.Helper()
	eventually(s.t, func() error {
		rollout = &v1alpha1.Rollout{}
		if err := s.Get(s.t.Context(), named(name), rollout); err != nil {
			return err
		}
		if status := rollout.Status; status.ObservedGeneration != rollout.Generation || phase != "" && status.Phase != phase || !strings.Contains(status.Message, words) {
			return fmt.Errorf("%s is %s at generation %d of %d: %s; want %s: %s", name, status.Phase, status.ObservedGeneration, rollout.Generation, status.Message, phase, words)
		}
		return nil
	})
	return rollout
}

// hasPods waits for the Rollout's ReplicaSets to be as in "v1 3/3, v2 0/1": available, of those wanted.
func (s *site) hasPods(want string) {
	s.t.Helper()
	eventually(s.t, func() error {
		var sets appsv1.ReplicaSetList
		if err := s.List(s.t.Context(), &sets, client.HasLabels{v1alpha1.RolloutLabel}); err != nil {
			return err
		}
		var sizes []string
		for _, set := range sets.Items {
			_, version, _ := strings.Cut(set.Spec.Template.Spec.Containers[0].Image, ":")
			sizes = append(sizes, fmt.Sprintf("%s %d/%d", version, set.Status.AvailableReplicas, *set.Spec.Replicas))
		}
		if slices.Sort(sizes); strings.Join(sizes, ", ") != want {
			return fmt.Errorf("the pods are %v, want %s", sizes, want)
		}
		return nil
	})
}

// pods leaves out those that are going.
func (s *site) pods(options ...client.ListOption) []corev1.Pod {
	s.t.Helper()
	var pods corev1.PodList
	must(s.t, s.List(s.t.Context(), &pods, options...))
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

// selects is the revision in a Service's selector.
func (s *site) selects(name string) string {
	s.t.Helper()
	var service corev1.Service
	must(s.t, s.Get(s.t.Context(), named(name), &service))
	return service.Spec.Selector[v1alpha1.RevisionLabel]
}

func (s *site) run(verb string, flags ...string) *command {
	return slipway(s.t, append([]string{"rollout", verb, "web", "--context", s.cluster, "-n", s.name}, flags...)...)
}

// ask returns the version that answers a request to a route, through the gateway.
func (s *site) ask(route string, header http.Header) (string, error) {
	s.t.Helper()
	gateway, err := fleet.Gateway(s.cluster)
	must(s.t, err)
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodGet, gateway, nil)
	must(s.t, err)
	request.Host, request.Header = route+"."+s.name+".test", header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	var answer demoservice.Answer
	if err := errors.Join(json.NewDecoder(response.Body).Decode(&answer), response.Body.Close()); err != nil || answer.Version == "" {
		return "", fmt.Errorf("%s with %v answers %s", route, header, response.Status)
	}
	return answer.Version, nil
}

// answers waits until several requests in a row to a route reach that version.
func (s *site) answers(route string, header http.Header, version string) {
	s.t.Helper()
	eventually(s.t, func() error {
		for range 5 {
			if got, err := s.ask(route, header); err != nil {
				return err
			} else if got != version {
				return fmt.Errorf("%s with %v is answered by %s, want %s", route, header, got, version)
			}
		}
		return nil
	})
}
