package convert

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content/pruning"
	"github.com/slipway/slipway/internal/source/manifest"
)

// reportFluxOptions reports the labels and annotations that change how Flux applies the objects of a Kustomization's folder.
func reportFluxOptions(s *source, documents []manifest.Document) {
	for _, document := range documents {
		reportFluxOptionsOf(s.get("spec", "path"), document.Object, v1alpha1.ReferenceTo(document.Object).Describe())
	}
	common := s.get("spec", "commonMetadata")
	reportFluxOptionsOf(common, &unstructured.Unstructured{Object: tree{"metadata": common.value}}, "every object")
}

func reportFluxOptionsOf(at *field, object *unstructured.Unstructured, name string) {
	const applies = "Slipway applies it like any other; leave it out with an override, or name the fields to keep in spec.apply.ignoreFields"
	report := func(option, value, why string) {
		if pruning.SaysToFlux(object, option, value) {
			at.source.addFinding(at, true, fmt.Sprintf("%s/%s: %s of %s is not carried: %s", fluxKustomizeGroup, option, value, name, why))
		}
	}
	report("ssa", "IfNotPresent", applies)
	report("ssa", "Ignore", applies)
	report("reconcile", "disabled", applies)
	if object.GetAnnotations()[v1alpha1.RecreateAnnotation] != "true" && !isGitOps(object.GroupVersionKind().GroupKind()) {
		report("force", "enabled", "annotate it with "+v1alpha1.RecreateAnnotation+`: "true"`)
	}
}
