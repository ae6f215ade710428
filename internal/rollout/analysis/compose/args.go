package compose

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
)

var metadataKey = regexp.MustCompile(`^metadata\.(labels|annotations)(?:\['(.+)'\]|\["(.+)"\]|\.(.+))$`)

// bind gives each declared arg its value: the Rollout's, or else the one that the templates agree on.
func bind(declared []from[v1alpha1.AnalysisArg], given []v1alpha1.RolloutAnalysisArg, subject Subject) ([]v1alpha1.AnalysisArg, error) {
	values := map[string]string{}
	for _, arg := range given {
		if _, twice := values[arg.Name]; twice {
			return nil, fmt.Errorf("args: %q is given twice", arg.Name)
		}
		value, err := valueOf(arg, subject)
		if err != nil {
			return nil, fmt.Errorf("args: %q: %w", arg.Name, err)
		}
		if len(value) > maxArgLength {
			return nil, fmt.Errorf("args: %q is longer than %d bytes", arg.Name, maxArgLength)
		}
		values[arg.Name] = value
	}
	var merged []from[v1alpha1.AnalysisArg]
	for _, arg := range declared {
		if value, ok := values[arg.item.Name]; ok {
			arg.item = v1alpha1.AnalysisArg{Name: arg.item.Name, Value: &value}
		}
		switch i := slices.IndexFunc(merged, func(other from[v1alpha1.AnalysisArg]) bool { return other.item.Name == arg.item.Name }); {
		case i < 0:
			merged = append(merged, arg)
		case !isBound(merged[i].item):
			merged[i] = arg
		case isBound(arg.item) && !equality.Semantic.DeepEqual(merged[i].item, arg.item):
			return nil, fmt.Errorf("%s: args: %q has another value in %s", arg.template, arg.item.Name, merged[i].template)
		}
	}
	var bound []v1alpha1.AnalysisArg
	for _, arg := range merged {
		if !isBound(arg.item) {
			return nil, fmt.Errorf("%s: args: %q has no value, and the %s gives it none", arg.template, arg.item.Name, subject.giver())
		}
		bound = append(bound, arg.item)
	}
	return bound, nil
}

func isBound(arg v1alpha1.AnalysisArg) bool { return arg.Value != nil || arg.ValueFrom != nil }

func valueOf(arg v1alpha1.RolloutAnalysisArg, subject Subject) (string, error) {
	switch source := arg.ValueFrom; {
	case source == nil:
		return arg.Value, nil
	case arg.Value != "":
		return "", errors.New("give value or valueFrom, not both")
	case source.FieldRef != nil:
		return field(subject.Rollout, source.FieldRef.FieldPath)
	case source.PodTemplateHashValue == v1alpha1.StablePodTemplateHash:
		return subject.StableHash, nil
	case source.PodTemplateHashValue == v1alpha1.LatestPodTemplateHash:
		return subject.LatestHash, nil
	}
	return "", errors.New("valueFrom needs a fieldRef, or a podTemplateHashValue of Stable or Latest")
}

func field(rollout metav1.Object, path string) (string, error) {
	plain := map[string]string{"metadata.name": rollout.GetName(), "metadata.namespace": rollout.GetNamespace(), "metadata.uid": string(rollout.GetUID())}
	if value, ok := plain[path]; ok {
		return value, nil
	}
	match := metadataKey.FindStringSubmatch(path)
	if match == nil {
		return "", fmt.Errorf("fieldPath %q is none of metadata.name, .namespace, .uid, .labels['KEY'] and .annotations['KEY']", path)
	}
	texts, key := rollout.GetLabels(), cmp.Or(match[2:]...)
	if match[1] == "annotations" {
		texts = rollout.GetAnnotations()
	}
	value, ok := texts[key]
	if !ok {
		return "", fmt.Errorf("the Rollout's %s have no %q", match[1], key)
	}
	return value, nil
}
