package manifest

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"
)

// maxNameLength is that of the longest CRD name.
const maxNameLength = 317

// normalise checks what every object must have, and removes what only a server
// may set, so that files that mean the same give the same object.
func (d Document) normalise() error {
	if err := d.checkIdentity(); err != nil {
		return err
	}
	object := d.Object.Object
	delete(object, "status")
	for _, field := range []string{
		"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp",
		"deletionGracePeriodSeconds", "managedFields", "selfLink", "ownerReferences",
	} {
		unstructured.RemoveNestedField(object, "metadata", field)
	}
	if d.Object.GetNamespace() == "" {
		unstructured.RemoveNestedField(object, "metadata", "namespace")
	}
	for _, field := range []string{"labels", "annotations"} {
		values, err := d.strings("metadata", field)
		if err != nil {
			return err
		}
		delete(values, corev1.LastAppliedConfigAnnotation)
		if err := d.setStrings(values, "metadata", field); err != nil {
			return err
		}
	}
	if d.Object.GroupVersionKind().GroupKind() == (schema.GroupKind{Kind: "Secret"}) {
		return d.foldStringData()
	}
	return nil
}

func (d Document) checkIdentity() error {
	for _, path := range []string{"apiVersion", "kind", "metadata.name"} {
		value, _, _ := unstructured.NestedFieldNoCopy(d.Object.Object, strings.Split(path, ".")...)
		if value == nil || value == "" {
			return d.Errorf(path, "the object has no %s", path)
		}
		if _, ok := value.(string); !ok {
			return d.Errorf(path, "%s must be a string; put it in quotes", path)
		}
	}
	version, err := schema.ParseGroupVersion(d.Object.GetAPIVersion())
	if err != nil || len(validation.IsDNS1123Label(version.Version)) > 0 ||
		version.Group != "" && len(validation.IsDNS1123Subdomain(version.Group)) > 0 {
		return d.Errorf("apiVersion", "apiVersion %q is neither VERSION nor GROUP/VERSION", d.Object.GetAPIVersion())
	}
	if kind := d.Object.GetKind(); len(validation.IsDNS1035Label(strings.ToLower(kind))) > 0 {
		return d.Errorf("kind", "%q is not the name of a kind", kind)
	}
	if meant := misspeltKind(d.Object.GroupVersionKind()); meant != "" {
		return d.Errorf("kind", "the kind %s is spelt %s", d.Object.GetKind(), meant)
	}
	if name := d.Object.GetName(); len(name) > maxNameLength || name == "." || name == ".." || strings.ContainsAny(name, "/%") {
		return d.Errorf("metadata.name", "%q cannot be the name of an object", name)
	}
	namespace, _, _ := unstructured.NestedFieldNoCopy(d.Object.Object, "metadata", "namespace")
	if name, ok := namespace.(string); namespace != nil && (!ok || name != "" && len(validation.IsDNS1123Label(name)) > 0) {
		return d.Errorf("metadata.namespace", "%#v cannot be the name of a namespace, which is a string of lower-case letters, digits and dashes", namespace)
	}
	return nil
}

// misspeltKind is the built-in kind that differs only in case, if any. A cluster
// would wait until its deadline for the other to be installed.
func misspeltKind(kind schema.GroupVersionKind) string {
	if !scheme.Scheme.Recognizes(kind) {
		for known := range scheme.Scheme.KnownTypes(kind.GroupVersion()) {
			if strings.EqualFold(known, kind.Kind) {
				return known
			}
		}
	}
	return ""
}

// foldStringData moves a Secret's stringData into data. The server would do the
// same, but server-side apply could then never remove those keys.
func (d Document) foldStringData() error {
	data, err := d.strings("data")
	if err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(data)) {
		decoded, err := base64.StdEncoding.DecodeString(data[key])
		if err != nil {
			return d.Errorf("data."+key, "data.%s is not base64; plain text belongs under stringData", key)
		}
		data[key] = base64.StdEncoding.EncodeToString(decoded)
	}
	plain, err := d.strings("stringData")
	if err != nil {
		return err
	}
	for key, value := range plain {
		data[key] = base64.StdEncoding.EncodeToString([]byte(value))
	}
	delete(d.Object.Object, "stringData")
	return d.setStrings(data, "data")
}

// strings reads a map of strings. Its errors never quote a value.
func (d Document) strings(path ...string) (map[string]string, error) {
	joined := strings.Join(path, ".")
	value, _, _ := unstructured.NestedFieldNoCopy(d.Object.Object, path...)
	fields, ok := value.(map[string]any)
	if !ok && value != nil {
		return nil, d.Errorf(joined, "%s must be a mapping", joined)
	}
	values := make(map[string]string, len(fields))
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		text, ok := fields[key].(string)
		if !ok && fields[key] != nil {
			return nil, d.Errorf(joined+"."+key, "%s.%s must be a string; put it in quotes", joined, key)
		}
		values[key] = text
	}
	return values, nil
}

func (d Document) setStrings(values map[string]string, path ...string) error {
	if len(values) == 0 {
		unstructured.RemoveNestedField(d.Object.Object, path...)
		return nil
	}
	if err := unstructured.SetNestedStringMap(d.Object.Object, values, path...); err != nil {
		return d.Errorf("", "normalising: %w", err)
	}
	return nil
}
