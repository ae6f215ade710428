package inputs

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// downward returns a value of the downward API: a field, or else a resource,
// which is the named container's unless the selector names another.
func (p Pod) downward(container string, field *corev1.ObjectFieldSelector, resource *corev1.ResourceFieldSelector) (string, error) {
	if field != nil {
		return p.field(field.FieldPath)
	}
	return p.resource(cmp.Or(resource.ContainerName, container), resource)
}

func (p Pod) field(path string) (string, error) {
	for name, values := range map[string]map[string]string{"metadata.labels": p.Labels, "metadata.annotations": p.Annotations} {
		if path == name {
			return lines(values), nil
		}
		if key, ok := strings.CutPrefix(path, name+"['"); ok {
			return values[strings.TrimSuffix(key, "']")], nil
		}
	}
	switch path {
	case "metadata.name":
		return p.Name, nil
	case "metadata.namespace":
		return p.Namespace, nil
	case "metadata.uid":
		return string(p.UID), nil
	case "spec.nodeName":
		return p.Spec.NodeName, nil
	case "spec.serviceAccountName":
		return p.Spec.ServiceAccountName, nil
	case "status.hostIP", "status.hostIPs":
		return p.HostIP, nil
	case "status.podIP", "status.podIPs":
		return p.PodIP, nil
	default:
		return "", fmt.Errorf("the sandbox does not know the field %s", path)
	}
}

func lines(values map[string]string) string {
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, fmt.Sprintf("%s=%q", key, values[key]))
	}
	return strings.Join(pairs, "\n")
}

// resource returns a request or limit in units of the divisor, rounded up.
func (p Pod) resource(container string, selector *corev1.ResourceFieldSelector) (string, error) {
	all := slices.Concat(p.Spec.InitContainers, p.Spec.Containers)
	i := slices.IndexFunc(all, func(c corev1.Container) bool { return c.Name == container })
	if i < 0 {
		return "", fmt.Errorf("the pod has no container %s", container)
	}
	kind, suffix, _ := strings.Cut(selector.Resource, ".")
	name := corev1.ResourceName(suffix)
	quantity := all[i].Resources.Requests[name]
	if kind == "limits" {
		if quantity = all[i].Resources.Limits[name]; quantity.IsZero() {
			quantity = p.Allocatable[name]
		}
	}
	divisor := selector.Divisor
	amount, unit := quantity.Value(), cmp.Or(divisor.Value(), 1)
	if name == corev1.ResourceCPU {
		amount, unit = quantity.MilliValue(), cmp.Or(divisor.MilliValue(), 1000)
	}
	return strconv.FormatInt((amount+unit-1)/unit, 10), nil
}
