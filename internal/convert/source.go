package convert

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/source/manifest"
)

// source is one object of the input, and what is made of it.
type source struct {
	*field
	document        manifest.Document
	kind            schema.GroupKind
	namespace, name string

	drafts []tree
	// shared are drafts that other objects may need too, and so are not commented out with it.
	shared []tree
	// used is set once it has become an output object, or part of one.
	used         bool
	commentedOut bool
	findings     []Finding
	// routes are the HTTPRoutes among the drafts of a VirtualService or an Ingress.
	routes []routeDraft

	// The rest is for Flux and Argo CD. placement is the name of the Placement that it becomes, and content is that one's spec.source.
	placement string
	content   tree
	dependsOn []string
	// nested are the objects of those tools in the folder that it names, and hasWorkloads is set if that folder has others too.
	nested       []*source
	hasWorkloads bool
	// mayNeedNested is set if one of those others may not get healthy without the nested objects.
	mayNeedNested bool
	// foundBy is the object in whose folder it is.
	foundBy *source
	// isBuilt is set if it is as some folder builds it. isSuperseded is set if it is an input
	// that a folder builds differently. Of several such versions of one object, one has the successor.
	isBuilt, isSuperseded bool
	successor             *given
}

func newSource(document manifest.Document) (*source, error) {
	object := document.Object
	s := &source{document: document, kind: object.GroupVersionKind().GroupKind(), namespace: object.GetNamespace(), name: object.GetName()}
	s.field = &field{source: s, value: object.Object, present: true}
	if !needsConversion(s.kind) && !isEnvelope(s) && object.GetAPIVersion() != "" && s.kind.Kind != "" {
		return s, nil // It is passed through, so it is not validated.
	}
	normalised, err := document.Normalised()
	if err != nil {
		return nil, err
	}
	s.field = &field{source: s, value: normalised.Object, present: true}
	return s, nil
}

func (s *source) addFinding(at *field, lost bool, message string) {
	finding := Finding{File: s.document.File, Line: s.document.Line(at.path), Object: s.describe(), Message: message, Lost: lost}
	if !slices.Contains(s.findings, finding) {
		s.findings = append(s.findings, finding)
	}
}

func (s *source) describe() string { return v1alpha1.ReferenceTo(s.document.Object).Describe() }

func (s *source) annotation(key string) *field { return s.get("metadata", "annotations", key) }

// annotationsOf returns the unhandled annotations under a domain or its subdomains.
func (s *source) annotationsOf(domain string) []*field {
	var found []*field
	for _, key := range s.get("metadata", "annotations").keys() {
		if prefix, _, _ := strings.Cut(key, "/"); strings.HasSuffix("."+prefix, "."+domain) && !s.annotation(key).handled {
			found = append(found, s.annotation(key))
		}
	}
	return found
}

// dropAnnotationsOf drops the annotations that another tool writes for its own use.
func (s *source) dropAnnotationsOf(domain string) {
	for _, annotation := range s.annotationsOf(domain) {
		annotation.drop()
	}
}

// markUsed records that the object is used, and marks its kind and name as handled.
func (s *source) markUsed() {
	s.used = true
	for _, identity := range []*field{s.get("apiVersion"), s.get("kind"), s.get("metadata", "name"), s.get("metadata", "namespace")} {
		identity.consumeText()
	}
}

// convertTo drafts a Slipway object with this object's name, labels and annotations.
func (s *source) convertTo(kind, namespace string, body tree) {
	s.convertToOther(v1alpha1.GroupVersion.String(), kind, namespace, body)
}

func (s *source) convertToOther(apiVersion, kind, namespace string, body tree) {
	s.markUsed()
	metadata := tree{"name": s.get("metadata", "name"), "labels": s.get("metadata", "labels"), "annotations": s.get("metadata", "annotations")}
	if namespace != "" {
		metadata["namespace"] = namespace
	}
	body["apiVersion"], body["kind"], body["metadata"] = apiVersion, kind, metadata
	s.drafts = append(s.drafts, body)
}

// mayBeSameNamespace reports whether two namespaces can be the same. An object that names
// none goes wherever it is applied.
func mayBeSameNamespace(a, b string) bool { return a == b || a == "" || b == "" }

// input is all the sources of one conversion.
type input struct {
	tenant string
	all    []*source
	byKind map[schema.GroupKind][]*source

	checkouts Checkouts
	// unnamed is the repository of the checkout without a name. It is nil until it is chosen among the candidates.
	unnamed    *repository
	candidates []candidate
	// read has the Sources whose files were asked for, and noted the notes that are given only once.
	read, noted map[string]bool
	// owners has what each KIND/NAME of the output was made for.
	owners map[string]string
	// subsets has the Service that takes the place of each of Istio's subsets.
	subsets map[subset]string
}

func (in *input) add(s *source) {
	in.all, in.byKind[s.kind] = append(in.all, s), append(in.byKind[s.kind], s)
}

// noteOnce notes something at the first field that it is true of.
func (in *input) noteOnce(at *field, format string, args ...any) {
	if message := fmt.Sprintf(format, args...); !in.noted[message] {
		in.noted[message] = true
		at.note("%s", message)
	}
}

func (in *input) ofKind(group, kind string) []*source {
	return in.byKind[schema.GroupKind{Group: group, Kind: kind}]
}

// lookUp finds an object, or returns nil. It prefers one that is surely in that namespace.
func (in *input) lookUp(group, kind, namespace, name string) *source {
	var found *source
	for _, s := range in.ofKind(group, kind) {
		if s.name == name && (s.namespace == namespace || found == nil && mayBeSameNamespace(s.namespace, namespace)) {
			found = s
		}
	}
	return found
}

// tidyMetadata takes out the labels and annotations that edits have left empty.
func tidyMetadata(object *unstructured.Unstructured) {
	for _, key := range []string{"labels", "annotations"} {
		value, _, _ := unstructured.NestedFieldNoCopy(object.Object, "metadata", key)
		if entries, _ := value.(map[string]any); len(entries) == 0 {
			unstructured.RemoveNestedField(object.Object, "metadata", key)
		}
	}
}
