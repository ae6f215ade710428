package world

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/api/v1alpha1"
)

// The names in the application that has a Rollout. Its route and stable Service are named like that.
const (
	Shop       = "shop"
	ShopCanary = "shop-canary"
	ShopConfig = "settings"
)

// ShopSpec is a Rollout's spec without its template, made from words such as
// "routed replicas=4 steps=20,pause,50,30s". docs/internals/simulator.md lists them.
func ShopSpec(words []string) (v1alpha1.RolloutSpec, error) {
	spec := v1alpha1.RolloutSpec{Replicas: new(int32(4)), ProgressDeadlineSeconds: new(int32(60))}
	canary, blueGreen := &v1alpha1.CanaryStrategy{}, &v1alpha1.BlueGreenStrategy{ActiveService: Shop, PreviewService: ShopCanary}
	spec.Strategy.Canary = canary
	for _, word := range words {
		name, value, _ := strings.Cut(word, "=")
		count, _ := strconv.ParseInt(value, 10, 32)
		number := new(int32(count))
		switch name {
		case "routed":
			canary.TrafficRouting = &v1alpha1.TrafficRouting{GatewayAPI: v1alpha1.GatewayAPIRouting{HTTPRoutes: []v1alpha1.RouteReference{{Name: Shop}}}}
			fallthrough
		case "services":
			canary.StableService, canary.CanaryService = Shop, ShopCanary
		case "bluegreen":
			spec.Strategy = v1alpha1.RolloutStrategy{BlueGreen: blueGreen}
		case "replicas":
			spec.Replicas = number
		case "autoscaled": // The manifest still has a count, as many do.
			spec.Replicas = nil
		case "surge":
			canary.MaxSurge = new(intstr.Parse(value))
		case "unavailable":
			canary.MaxUnavailable = new(intstr.Parse(value))
		case "dynamic":
			canary.DynamicStableScale = true
		case "minpods":
			canary.MinPodsPerReplicaSet = *number
		case "delay":
			canary.ScaleDownDelays = v1alpha1.ScaleDownDelays{ScaleDownDelaySeconds: number, AbortScaleDownDelaySeconds: number}
			blueGreen.ScaleDownDelays = canary.ScaleDownDelays
		case "linger":
			canary.ScaleDownDelayRevisionLimit, blueGreen.ScaleDownDelayRevisionLimit = number, number
		case "minready":
			spec.MinReadySeconds = *number
		case "history":
			spec.RevisionHistoryLimit = number
		case "noabort":
			spec.ProgressDeadlineAbort = new(false)
		case "roles":
			canary.StableMetadata.Labels, canary.CanaryMetadata.Labels = map[string]string{"role": "stable"}, map[string]string{"role": "canary"}
			blueGreen.ActiveMetadata, blueGreen.PreviewMetadata = canary.StableMetadata, canary.CanaryMetadata
		case "background":
			canary.Analysis = &v1alpha1.BackgroundAnalysis{RolloutAnalysis: *analysis(cmp.Or(value, "endless"))}
		case "manual":
			blueGreen.AutoPromotionEnabled = new(false)
		case "preview":
			blueGreen.PreviewReplicaCount = number
		case "pre":
			blueGreen.PrePromotionAnalysis = analysis("once")
		case "post":
			blueGreen.PostPromotionAnalysis = analysis("once")
		case "workload":
			spec.WorkloadRef = &v1alpha1.WorkloadReference{APIVersion: "apps/v1", Kind: "Deployment", Name: Shop, ScaleDown: v1alpha1.WorkloadScaleDown(value)}
		case "steps":
			for step := range strings.SplitSeq(value, ",") {
				canary.Steps = append(canary.Steps, parseStep(step))
			}
		default:
			return spec, fmt.Errorf("a Rollout has no option %q", word)
		}
	}
	return spec, nil
}

// parseStep treats any other word as a duration, which the schema then validates.
func parseStep(word string) v1alpha1.CanaryStep {
	name, value, _ := strings.Cut(word, ":")
	number, err := strconv.ParseInt(cmp.Or(value, name), 10, 32)
	switch {
	case name == "pause":
		return v1alpha1.CanaryStep{Pause: &v1alpha1.PauseStep{}}
	case name == "analysis":
		return v1alpha1.CanaryStep{Analysis: analysis(cmp.Or(value, "once"))}
	case name == "scale" && value == "":
		return v1alpha1.CanaryStep{SetCanaryScale: &v1alpha1.CanaryScale{MatchTrafficWeight: true}}
	case name == "scale":
		return v1alpha1.CanaryStep{SetCanaryScale: &v1alpha1.CanaryScale{Replicas: new(int32(number))}}
	case name == "header":
		match := v1alpha1.HeaderMatch{HeaderName: "X-Tester", HeaderValue: v1alpha1.HeaderValue{Exact: "yes"}}
		return v1alpha1.CanaryStep{SetHeaderRoute: &v1alpha1.HeaderRoute{Name: "testers", Match: []v1alpha1.HeaderMatch{match}}}
	case name == "noheader":
		return v1alpha1.CanaryStep{SetHeaderRoute: &v1alpha1.HeaderRoute{Name: "testers"}}
	case name == "mirror":
		return v1alpha1.CanaryStep{SetMirrorRoute: &v1alpha1.MirrorRoute{Name: "copies", Match: []v1alpha1.MirrorMatch{{Method: v1alpha1.MethodMatch{Exact: "GET"}}}}}
	case name == "nomirror":
		return v1alpha1.CanaryStep{SetMirrorRoute: &v1alpha1.MirrorRoute{Name: "copies"}}
	case name == "experiment":
		return v1alpha1.CanaryStep{Experiment: experiment(int32(number))}
	case err == nil:
		return v1alpha1.CanaryStep{SetWeight: new(int32(number))}
	}
	return v1alpha1.CanaryStep{Pause: &v1alpha1.PauseStep{Duration: new(intstr.FromString(word))}}
}

// experiment runs a baseline beside the canary for 15 seconds. Each gets the weight, unless that is 0.
func experiment(weight int32) *v1alpha1.Experiment {
	templates := []v1alpha1.ExperimentTemplate{{Name: "baseline", SpecRef: v1alpha1.SpecRefStable}, {Name: "canary", SpecRef: v1alpha1.SpecRefCanary}}
	if weight > 0 {
		templates[0].Weight, templates[1].Weight = &weight, &weight
	}
	return &v1alpha1.Experiment{Templates: templates, Duration: new(intstr.FromString("15s")), Analyses: []v1alpha1.ExperimentAnalysis{{
		Name: "compare", AnalysisTemplateReference: v1alpha1.AnalysisTemplateReference{TemplateName: "endless"},
		Args: []v1alpha1.RolloutAnalysisArg{{Name: "revision", Value: "{{templates.canary.podTemplateHash}}"}},
	}}}
}

func analysis(template string) *v1alpha1.RolloutAnalysis {
	latest := &v1alpha1.RolloutAnalysisArgSource{PodTemplateHashValue: v1alpha1.LatestPodTemplateHash}
	return &v1alpha1.RolloutAnalysis{
		Templates: []v1alpha1.AnalysisTemplateReference{{TemplateName: template}},
		Args:      []v1alpha1.RolloutAnalysisArg{{Name: "revision", ValueFrom: latest}},
	}
}

// ShopVersion is the image and the config of the application, written "2" or "2+b".
type ShopVersion string

// Image is the label "version" of its pods.
func (v ShopVersion) Image() string {
	image, _, _ := strings.Cut(string(v), "+")
	return image
}

// Config is what its ConfigMap says, or empty if it has none.
func (v ShopVersion) Config() string {
	_, config, _ := strings.Cut(string(v), "+")
	return config
}

// Manifests are the application as a user would write it, with the Rollout last.
func (v ShopVersion) Manifests(spec v1alpha1.RolloutSpec) []*unstructured.Unstructured {
	const service = `{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {selector: {app: shop}, ports: [{port: 80, protocol: TCP}]}}`
	const template = `{apiVersion: slipway.dev/v1alpha1, kind: AnalysisTemplate, metadata: {name: %s}, spec: {args: [{name: revision}], metrics: [{
		name: errors, %s, noDataTimeout: 20s, provider: {prometheus: {address: "http://prometheus.invalid", query: 'errors{revision="{{args.revision}}"}'}}}]}}`
	const condition = `successCondition: "result[0] < 0.05"`
	objects := []*unstructured.Unstructured{
		decode(service, Shop), decode(service, ShopCanary),
		decode(`{apiVersion: gateway.networking.k8s.io/v1, kind: HTTPRoute, metadata: {name: shop}, spec: {parentRefs: [{name: edge}],
			rules: [{backendRefs: [{name: shop, port: 80}, {name: shop-canary, port: 80, weight: 0}]}]}}`),
		decode(template, "once", condition), decode(template, "endless", condition+", interval: 10s"),
		decode(template, "garbled", `successCondition: "result[0] <"`),
	}
	counting := countingMetrics()
	for _, used := range spec.Strategy.Analyses() {
		if name := used.Templates[0].TemplateName; counting[name] != "" {
			objects = append(objects, decode(`{apiVersion: slipway.dev/v1alpha1, kind: AnalysisTemplate, metadata: {name: %s},
				spec: {args: [{name: revision}], metrics: [{name: traffic, %s}]}}`, name, counting[name]))
			delete(counting, name)
		}
	}
	if spec.Replicas == nil {
		objects = append(objects, decode(`{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: shop},
			spec: {maxReplicas: 9, scaleTargetRef: {apiVersion: slipway.dev/v1alpha1, kind: Rollout, name: shop}}}`))
		spec.Replicas = new(int32(2))
	}
	envFrom := "[]"
	if v.Config() != "" {
		envFrom = "[{configMapRef: {name: " + ShopConfig + "}}]"
		objects = append(objects, decode(`{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {version: %q}}`, ShopConfig, v.Config()))
	}
	workload := decode(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: shop}, spec: {replicas: %d, selector: {matchLabels: {app: shop}},
		template: {metadata: {labels: {app: shop, version: %q}}, spec: {containers: [{name: shop, image: shop, envFrom: %s}]}}}}`, *spec.Replicas, v.Image(), envFrom)

	rollout := decode(`{apiVersion: slipway.dev/v1alpha1, kind: Rollout, metadata: {name: shop}}`)
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&spec)
	if err != nil {
		panic(fmt.Errorf("encoding a Rollout: %w", err))
	}
	if rollout.Object["spec"] = fields; spec.WorkloadRef != nil {
		return append(objects, workload, rollout)
	}
	pods := workload.Object["spec"].(map[string]any)
	fields["selector"], fields["template"] = pods["selector"], pods["template"]
	return append(objects, rollout)
}

// Rewire makes the Services and the route differ from every other version's, in fields that a Rollout does not steer.
func (v ShopVersion) Rewire(manifests []*unstructured.Unstructured) {
	for _, manifest := range manifests {
		switch spec, _ := manifest.Object["spec"].(map[string]any); manifest.GetKind() {
		case "Service":
			spec["ports"].([]any)[0].(map[string]any)["name"] = "v" + v.Image()
		case "HTTPRoute":
			spec["hostnames"] = []any{"v" + v.Image() + ".shop.example"}
		}
	}
}

func decode(format string, args ...any) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(fmt.Sprintf(format, args...), "\t", " ")), object); err != nil {
		panic(fmt.Errorf("making a manifest: %w", err))
	}
	object.SetNamespace(Namespace)
	return object
}
