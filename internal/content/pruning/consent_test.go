package pruning_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/internal/content/pruning"
	"github.com/slipway/slipway/internal/verify"
)

func TestFluxsLabelOrAnnotationKeepsAnObject(t *testing.T) {
	for metadata, want := range map[string]pruning.Consent{
		"annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}":                                      pruning.Forbidden,
		"labels: {kustomize.toolkit.fluxcd.io/prune: Disabled}, annotations: {slipway.dev/prune: 'true'}": pruning.Forbidden,
		"annotations: {kustomize.toolkit.fluxcd.io/prune: enabled}":                                       pruning.Unsaid,
	} {
		object := &unstructured.Unstructured{Object: verify.YAML[map[string]any](t, "metadata: {"+metadata+"}")}
		verify.Equal(t, metadata, pruning.ConsentOf(object), want)
	}
}
