// Package install holds the objects that a hub or a member needs before
// Slipway can run there.
package install

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway/slipway/internal/source/manifest"
)

// The identities that the roles here are bound to.
const (
	// HubUser is the hub's user name on the hub.
	HubUser = "system:serviceaccount:slipway-system:slipway-hub"
	// AgentUser is an agent's user name on its own cluster.
	AgentUser = "system:serviceaccount:slipway-system:slipway-agent"
	// GatewayUser is the user name of a member's gateway.
	GatewayUser = "system:serviceaccount:slipway-system:slipway-gateway"
)

//go:embed crds gatewayapi/*.yaml hub member *.yaml
var files embed.FS

func crd(plural string) string { return "crds/slipway.dev_" + plural + ".yaml" }

// load reads each file, and after it those in the folder of the same name.
func load(names ...string) ([]*unstructured.Unstructured, error) {
	var paths []string
	for _, name := range names {
		following, _ := fs.Glob(files, strings.TrimSuffix(name, ".yaml")+"/*.yaml") // Only a malformed pattern is an error.
		paths = append(append(paths, name), following...)
	}
	var objects []*unstructured.Unstructured
	for _, name := range paths {
		data, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, fmt.Errorf("reading built-in manifests: %w", err)
		}
		documents, err := manifest.Parse(name, data)
		if err != nil {
			return nil, fmt.Errorf("parsing built-in manifests: %w", err)
		}
		for _, document := range documents {
			objects = append(objects, document.Object)
		}
	}
	return objects, nil
}

// Hub returns the hub's CRDs, namespaces, roles and first Tenant, in the order to apply them.
func Hub() ([]*unstructured.Unstructured, error) {
	return load(crd("memberclusters"), crd("tenants"), crd("placements"), crd("releases"), crd("works"),
		crd("schedules"), crd("approvals"), crd("freezes"), crd("diffrequests"), crd("envelopes"), crd("sources"), "hub.yaml")
}

// Member returns a member's CRDs, namespace and roles, in the order to apply them.
func Member() ([]*unstructured.Unstructured, error) {
	return load(crd("inventories"), crd("rollouts"), crd("analysistemplates"), crd("clusteranalysistemplates"), crd("analysisruns"),
		"member.yaml", "rollout.yaml")
}

// Gateway returns what a member needs, after Member, to run the gateway: its
// CRDs and Gateway API's, its roles and its class, in the order to apply them.
func Gateway() ([]*unstructured.Unstructured, error) {
	standard := func(plural string) string { return "gatewayapi/gateway.networking.k8s.io_" + plural + ".yaml" }
	return load(standard("gatewayclasses"), standard("gateways"), standard("httproutes"), standard("grpcroutes"), standard("referencegrants"),
		crd("gatewayplugins"), crd("pluginbindings"), crd("consumers"), crd("consumergroups"), crd("konnectcontrolplanes"), "gateway.yaml")
}

// Definitions returns the CRDs of Hub, Member and Gateway, in that order.
func Definitions() ([]apiextensionsv1.CustomResourceDefinition, error) {
	hub, hubErr := Hub()
	member, memberErr := Member()
	gateway, gatewayErr := Gateway()
	objects := slices.DeleteFunc(slices.Concat(hub, member, gateway), func(object *unstructured.Unstructured) bool { return object.GetKind() != "CustomResourceDefinition" })
	crds := make([]apiextensionsv1.CustomResourceDefinition, len(objects))
	for i, object := range objects {
		if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &crds[i]); err != nil {
			return nil, fmt.Errorf("reading the CRD %s: %w", object.GetName(), err)
		}
	}
	return crds, errors.Join(hubErr, memberErr, gatewayErr)
}
