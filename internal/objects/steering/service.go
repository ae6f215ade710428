package steering

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Selection is how a Service is steered.
type Selection struct {
	Revision string           `json:"revision"`
	Since    metav1.MicroTime `json:"since"`
}

// SelectionOf is the last that a Rollout made, if it has made one. Someone may since have changed the selector.
func SelectionOf(service *unstructured.Unstructured, rollout string) (Selection, bool) {
	if selection := read(service, rollout).Selection; selection != nil {
		return *selection, true
	}
	return Selection{}, false
}

// Selector is the selector of a Service's manifest, and the revision that it selects, which is empty if there is none.
func Selector(service *unstructured.Unstructured) (labels map[string]string, revision string) {
	labels, _, _ = unstructured.NestedStringMap(Bare(service).Object, "spec", "selector")
	delete(labels, v1alpha1.RevisionLabel)
	revision, _, _ = unstructured.NestedString(service.Object, "spec", "selector", v1alpha1.RevisionLabel)
	return labels, revision
}

// Select steers a Service, and takes it from any other Rollout.
func Select(service *unstructured.Unstructured, rollout string, selection Selection) {
	state := read(service, rollout)
	for _, name := range Rollouts(service) {
		Release(service, name)
	}
	state.Selection = &selection
	state.fit(service)
	write(service, rollout, state)
}

// EarlierRevisions returns the Rollout that steers a Service, and the revisions for which it keeps an earlier backend.
func EarlierRevisions(service *unstructured.Unstructured) (rollout string, revisions []string) {
	if Field(service) != "selector" {
		return "", nil
	}
	rollout = Rollouts(service)[0]
	return rollout, slices.Sorted(maps.Keys(read(service, rollout).Earlier))
}

func overlayService(manifest, live *unstructured.Unstructured, rollout string, revisions []string) {
	was := read(live, rollout)
	state := steering{Selection: was.Selection, Earlier: map[string]backend{}}
	had, wanted := backendOf(Bare(live)), backendOf(manifest)
	for _, revision := range revisions {
		if kept, found := was.Earlier[revision]; found {
			state.Earlier[revision] = kept
		} else if !had.equal(wanted) {
			state.Earlier[revision] = had
		}
	}
	state.fit(manifest)
	// What was written under an earlier apply would go if this one left it out.
	write(manifest, rollout, state)
}

// narrow leaves alone a Service without a selector, whose endpoints are someone else's.
func narrow(service *unstructured.Unstructured, revision string) {
	spec, _ := service.Object["spec"].(map[string]any)
	if selector, ok := spec["selector"].(map[string]any); ok {
		selector[v1alpha1.RevisionLabel] = revision
	}
}

// ConfiguresGateway reports whether a copy of a Service needs an annotation, so that its requests are treated as the original's are.
func ConfiguresGateway(annotation string) bool {
	return annotation == v1alpha1.PluginsAnnotation || strings.HasPrefix(annotation, "konghq.com/") || strings.HasPrefix(annotation, "traefik.")
}

// CopyService returns a Service with another's ports, which is reached only within the cluster.
func CopyService(model *unstructured.Unstructured, name string, selector map[string]string) *corev1.Service {
	annotations := map[string]string{v1alpha1.CopyOfAnnotation: model.GetName()}
	for key, value := range model.GetAnnotations() {
		if ConfiguresGateway(key) {
			annotations[key] = value
		}
	}
	ports := backendOf(model).Ports
	for i := range ports {
		ports[i].NodePort = 0
	}
	return &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: model.GetNamespace(), Name: name, Annotations: annotations},
		Spec:       corev1.ServiceSpec{Selector: selector, Ports: ports},
	}
}
