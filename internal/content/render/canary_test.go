package render_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/content/render"
	"github.com/slipway/slipway/internal/controller/speccheck"
)

const (
	web = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3, minReadySeconds: 5, strategy: {rollingUpdate: {maxSurge: 1}},
  template: {metadata: {labels: {app: web}}}}}`
	front = `{apiVersion: v1, kind: Service, metadata: {name: front, annotations: {slipway.dev/plugins: auth, external-dns.alpha.kubernetes.io/hostname: a.test}},
  spec: {type: NodePort, clusterIP: 10.0.0.9, selector: {app: web}, ports: [{port: 80, nodePort: 30080}]}}`
	route = `{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: public, annotations: {slipway.dev/wave: "2"}}, spec: {parentRefs: [{name: edge}],
  rules: [{backendRefs: [{name: front, namespace: shop, port: 80}]}, {backendRefs: [{name: other, port: 80}]}]}}`

	routed = `{target: {kind: Deployment, name: web}, trafficRouting: {gatewayAPI: {httpRoutes: [{name: public}]}}, steps: [{setWeight: 5}]}`
)

func TestACanaryAddsWhatARolloutNeeds(t *testing.T) {
	rendered, err := renderer(t, `{canaries: [`+routed+`]}`, web, front, route, settings,
		`{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: queue}, spec: {scaleTargetRef: {name: web}}}`,
		`{apiVersion: slipway.dev/v1alpha1, kind: PluginBinding, metadata: {name: limit}, spec: {targets: {serviceRef: {name: front}}}}`,
		`{apiVersion: gateway.networking.k8s.io/v1, kind: BackendTLSPolicy, metadata: {name: tls}, spec: {targetRefs: [{kind: Service, name: front}]}}`,
	).Render(cluster("one", "eu"))
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		`{apiVersion: slipway.dev/v1alpha1, kind: Rollout, metadata: {name: web, annotations: {slipway.dev/canary: web, slipway.dev/wave: "2"}}, spec: {replicas: 3, minReadySeconds: 5,
  workloadRef: {apiVersion: apps/v1, kind: Deployment, name: web, scaleDown: onsuccess}, strategy: {canary: {maxSurge: 1, stableService: front, canaryService: front-canary,
  trafficRouting: {gatewayAPI: {httpRoutes: [{name: public}]}}, steps: [{setWeight: 5}]}}}}`,
		`{apiVersion: v1, kind: Service, metadata: {name: front-canary, annotations: {slipway.dev/plugins: auth}}, spec: {selector: {app: web}, ports: [{port: 80}]}}`,
		strings.Replace(route, "port: 80}", "port: 80}, {name: front-canary, namespace: shop, port: 80, weight: 0}", 1),
		`{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: queue}, spec: {scaleTargetRef: {apiVersion: slipway.dev/v1alpha1, kind: Rollout, name: web}}}`,
		`{apiVersion: slipway.dev/v1alpha1, kind: PluginBinding, metadata: {name: limit-canary}, spec: {targets: {serviceRef: {name: front-canary}}}}`,
		`{apiVersion: gateway.networking.k8s.io/v1, kind: BackendTLSPolicy, metadata: {name: tls}, spec: {targetRefs: [{kind: Service, name: front}, {kind: Service, name: front-canary}]}}`,
		front,
	} {
		want := &unstructured.Unstructured{Object: decode[map[string]any](t, text)}
		i := slices.IndexFunc(rendered.Objects, func(got *unstructured.Unstructured) bool {
			return v1alpha1.ReferenceTo(got) == v1alpha1.ReferenceTo(want)
		})
		if i < 0 {
			t.Fatalf("there is no %s", v1alpha1.ReferenceTo(want).Describe())
		}
		got, _ := rendered.Objects[i].MarshalJSON()
		if diff := cmp.Diff(want.Object, decode[map[string]any](t, string(got))); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestACanaryThatCannotWorkStopsTheRelease(t *testing.T) {
	const plain = `{target: {kind: Deployment, name: web}, steps: [{pause: {}}]}`
	as := func(kind, strategy string) []string {
		return []string{strings.NewReplacer("Deployment", kind, "strategy: {rollingUpdate: {maxSurge: 1}}", strategy).Replace(web)}
	}
	of := func(kind string) string { return strings.Replace(plain, "Deployment", kind, 1) }
	second := strings.Replace(front, "name: front", "name: other", 1)
	for want, c := range map[string]struct {
		canaries  string
		manifests []string
	}{
		"no such workload (it has Deployment shop/web)": {of("StatefulSet"), []string{web}},
		"set target.namespace":                          {plain, []string{web, strings.Replace(web, "name: web}", "name: web, namespace: blog}", 1)}},
		"it has a canary already":                       {plain + ", " + plain, []string{web}},
		"no HTTPRoute public":                           {routed, []string{web, front}},
		"no Service that selects its pods":              {routed, []string{web, route}},
		"name one as stableService":                     {routed, []string{web, front, second, route}},
		"also selects the pods of the Deployment api":   {routed, []string{web, front, route, strings.Replace(web, "name: web", "name: api", 1)}},
		"a third backend":                               {routed, []string{web, front, strings.Replace(route, "]}, {backendRefs: [", ", ", 1)}},
		"add the Service front-canary":                  {routed, []string{web, front, route, strings.Replace(front, "name: front", "name: front-canary", 1)}},
		"its strategy is Recreate":                      {plain, as("Deployment", "strategy: {type: Recreate}")},
		"something else replaces its pods":              {of("StatefulSet"), as("StatefulSet", "updateStrategy: {type: OnDelete}")},
		"a partition of its own":                        {of("StatefulSet"), as("StatefulSet", "updateStrategy: {rollingUpdate: {partition: 1}}")},
		"give the canary a maxUnavailable":              {of("DaemonSet"), as("DaemonSet", "updateStrategy: {rollingUpdate: {maxSurge: 1}}")},
	} {
		_, err := renderer(t, `{canaries: [`+c.canaries+`]}`, c.manifests...).Render(cluster("one", "eu"))
		if !errors.As(err, new(*render.Error)) || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
	for field, given := range map[string]string{"trafficRouting": "trafficRouting: {}", "steps[1].setWeight": "steps: [{setWeight: 50}, {setWeight: 10}]"} {
		err := render.Check(decode[v1alpha1.Recipe](t, `{canaries: [{target: {kind: DaemonSet, name: web}, `+given+`}]}`))
		if invalid, ok := errors.AsType[*speccheck.InvalidError](err); !ok || invalid.Field != "spec.canaries[0]."+field {
			t.Errorf("the error is %v, want one about %s", err, field)
		}
	}
}

// An older agent reads formats 1 and 2, and would not know that a chart's Recipe has canaries.
func TestOnlyClustersWithACanaryGetTheNewFormat(t *testing.T) {
	recipe := decode[v1alpha1.Recipe](t, `{canaries: [{target: {kind: Deployment, name: web}, clusterSelector: {matchLabels: {example.com/region: eu}}, steps: [{pause: {}}]}]}`)
	objects := []*unstructured.Unstructured{{Object: decode[map[string]any](t, web)}}
	for base, stored := range map[int]content.Content{
		content.FormatPlain: {Namespace: "shop", Objects: objects},
		content.FormatHooks: {Namespace: "shop", Chart: &content.Chart{ReleaseName: "web"}},
	} {
		made, err := render.New(recipe, v1alpha1.Content{Digest: "base"}, map[v1alpha1.Digest]content.Content{"base": stored})
		if err != nil {
			t.Fatal(err)
		}
		for region, want := range map[string]struct{ format, objects int }{"eu": {content.FormatCanaries, 2}, "us": {base, 1}} {
			packed, errPack := made.Pack(cluster("one", region))
			index, errIndex := content.FetchIndex(t.Context(), packed, "", packed.Digest)
			got, err := content.Fetch(t.Context(), packed, "", packed.Digest)
			if got.Chart != nil {
				got, err = render.Apply(got.Chart.Recipe, content.Content{Namespace: "shop", Objects: objects}, "one")
			}
			if err := errors.Join(errPack, errIndex, err); err != nil || index.Format != want.format || index.ObjectFormat() != base || len(got.Objects) != want.objects {
				t.Errorf("%s gets %+v with %d objects, and %v; want %+v", region, index, len(got.Objects), err, want)
			}
		}
		if groups := made.Groups([]*v1alpha1.MemberCluster{cluster("one", "eu"), cluster("two", "us")}); len(groups) != 2 {
			t.Errorf("clusters with and without the canary share a rendering")
		}
	}
}
