package render

import (
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
)

// Only a cluster's agent knows which objects a chart gives there. So the hub changes none of a chart's
// objects. It fills in the variables of the values, and sends the rules that the agent is to apply.

// UsesVariables reports whether a chart's values have to be rendered for each cluster.
func UsesVariables(chart *content.Chart) bool {
	return chart != nil && strings.Contains(chart.Values, "${cluster.")
}

// CheckValues returns what is wrong with the variables in a chart's values, whatever the cluster.
func CheckValues(chart *content.Chart) error {
	_, err := substituteValues(chart, func(variable string) (string, error) { return "", checkVariable(variable) })
	return err
}

func substituteValues(chart *content.Chart, lookUp func(variable string) (string, error)) (string, error) {
	if !UsesVariables(chart) {
		return chart.Values, nil
	}
	values, err := content.DecodeValues(chart.Values)
	if err != nil {
		return "", err
	}
	replaced, err := substitute(values, lookUp)
	if err != nil {
		return "", fmt.Errorf("in the chart's values, %w", err)
	}
	return content.EncodeValues(replaced.(map[string]any))
}

// chartFor returns the chart that a cluster gets.
func (r *recipe) chartFor(stored *content.Chart, cluster *v1alpha1.MemberCluster) (*content.Chart, error) {
	chart := *stored
	var err error
	if chart.Values, err = substituteValues(stored, func(variable string) (string, error) {
		if err := checkVariable(variable); err != nil {
			return "", err
		}
		return valueOf(variable, cluster)
	}); err != nil {
		return nil, fmt.Errorf("for cluster %s, %w", cluster.Name, err)
	}
	chart.Recipe = v1alpha1.Recipe{Apply: v1alpha1.ApplyOptions{IgnoreFields: r.spec.Apply.IgnoreFields, HealthRules: r.spec.Apply.HealthRules}}
	for _, rule := range r.annotationRules {
		rule.used = true
	}
	for _, override := range r.overrides {
		// One that is for other clusters is sent as one that matches nothing, so that messages give each its position in the Placement.
		spec := v1alpha1.Override{Target: v1alpha1.Target{Kind: "-"}, Delete: true}
		if override.clusters.Matches(labels.Set(cluster.Labels)) {
			override.reached, override.used = true, true
			if spec, err = override.forCluster(cluster); err != nil {
				return nil, fmt.Errorf("%s fails for cluster %s: %w", override.title, cluster.Name, err)
			}
		}
		chart.Recipe.Overrides = append(chart.Recipe.Overrides, spec)
	}
	for _, canary := range r.canaries {
		// The agent applies these for a cluster without labels, which this selector does not match.
		spec := *canary.spec.DeepCopy()
		if spec.ClusterSelector = (&metav1.LabelSelector{MatchLabels: map[string]string{"other": "clusters"}}); canary.selects(cluster) {
			spec.ClusterSelector, canary.reached = nil, true
		}
		chart.Recipe.Canaries = append(chart.Recipe.Canaries, spec)
	}
	return &chart, nil
}

// forCluster is the override with its variables replaced, and with no clusterSelector.
func (o *override) forCluster(cluster *v1alpha1.MemberCluster) (v1alpha1.Override, error) {
	spec := *o.spec.DeepCopy()
	spec.ClusterSelector = nil
	for i, value := range o.values {
		replaced, err := substitute(value, func(variable string) (string, error) { return valueOf(variable, cluster) })
		if err != nil {
			return spec, err
		}
		text, _ := json.Marshal(replaced) // What was decoded from JSON encodes.
		// What was escaped is escaped again, since the agent reads the result as an override too.
		raw := &runtime.RawExtension{Raw: []byte(strings.ReplaceAll(string(text), "${cluster.", "$${cluster."))}
		if spec.MergePatch != nil {
			spec.MergePatch = raw
		} else if spec.JSONPatch[i].Value != nil {
			spec.JSONPatch[i].Value = raw
		}
	}
	return spec, nil
}

// Apply applies the Recipe of a content.Chart to the objects that the chart has given. cluster is for messages.
func Apply(spec v1alpha1.Recipe, rendered content.Content, cluster string) (content.Content, error) {
	const digest = "rendered"
	renderer, err := New(spec, v1alpha1.Content{Digest: digest}, map[v1alpha1.Digest]content.Content{digest: rendered})
	if err != nil {
		return content.Content{}, err
	}
	member := &v1alpha1.MemberCluster{}
	member.Name = cluster
	return renderer.Render(member)
}
