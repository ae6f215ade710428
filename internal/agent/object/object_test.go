package object_test

import (
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/content/pruning"
)

const work = "slipway.shop"

func parse(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	parsed := &unstructured.Unstructured{}
	if err := yaml.Unmarshal([]byte(text), parsed); err != nil {
		t.Fatal(err)
	}
	return parsed
}

func manifestOf(t *testing.T, text string) *object.Manifest {
	t.Helper()
	manifest, err := object.NewManifest(parse(t, text))
	if err != nil {
		t.Fatal(err)
	}
	return manifest
}

const liveService = `
apiVersion: v1
kind: Service
metadata:
  name: web
  finalizers: [example.test/hold]
  managedFields:
    - manager: slipway/slipway.shop
      operation: Apply
      fieldsV1:
        f:metadata: {f:finalizers: {'v:"example.test/hold"': {}}}
        f:spec: {f:replicas: {}, f:selector: {}, f:ports: {'k:{"port":80,"protocol":"TCP"}': {.: {}, f:port: {}, f:name: {}}}}
spec: {replicas: 1, clusterIP: 10.0.0.1, selector: {app: web}, ports: [{name: http, port: 80, protocol: TCP, targetPort: 80}]}`

// Inventories store both hashes. If either changes, an upgraded agent applies
// every object again, and reruns the Jobs that have removed themselves.
func TestStoredHashesDoNotChange(t *testing.T) {
	const manifestHash, fingerprint = "c8acfe06a8847619c5feba6d", "954712a57a763554d40b4a82"
	if got := manifestOf(t, "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: red}}").Hash; got != manifestHash {
		t.Errorf("the manifest's hash is %s, want %s", got, manifestHash)
	}
	if got := object.Summarise(parse(t, liveService)).Fields[work]; got != fingerprint {
		t.Errorf("the fingerprint is %s, want %s", got, fingerprint)
	}
}

func TestFingerprintCoversOnlyWhatWasApplied(t *testing.T) {
	before := object.Summarise(parse(t, liveService)).Fields[work]
	for name, c := range map[string]struct {
		from, to string
		drifted  bool
	}{
		"a value in a keyed list":  {"name: http", "name: other", true},
		"a key in an atomic map":   {"app: web", "app: web, extra: label", true},
		"a field taken by another": {"f:selector: {}, ", "", true},
		"a field of the server's":  {"10.0.0.1", "10.0.0.2", false},
		"a default in our element": {"targetPort: 80", "targetPort: 81", false},
		"another's element":        {"ports: [", "ports: [{name: theirs, port: 9, protocol: TCP}, ", false},
		"the replica count":        {"replicas: 1", "replicas: 2", false},
		"who owns the count":       {"f:replicas: {}, ", "", false},
	} {
		after := object.Summarise(parse(t, strings.Replace(liveService, c.from, c.to, 1))).Fields[work]
		if !strings.Contains(liveService, c.from) || (after != before) != c.drifted {
			t.Errorf("%s: drifted is %t, want %t", name, after != before, c.drifted)
		}
	}
}

func TestWhatIsEnforced(t *testing.T) {
	const (
		claim      = "apiVersion: v1\nkind: PersistentVolumeClaim\n"
		deployment = "apiVersion: apps/v1\nkind: Deployment\n"
		apiService = "apiVersion: apiregistration.k8s.io/v1\nkind: APIService\n"
		role       = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\n"
		injected   = "metadata: {annotations: {cert-manager.io/inject-ca-from: a/b}}\n"
	)
	certificate := "spec: {caBundle: " + base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE"})) + "}"
	for name, c := range map[string]struct {
		head, with, without string
		enforced            bool
	}{
		"a null field":                {claim, "spec: {storageClassName: null}", "spec: {}", false},
		"a null field within a list":  {deployment, "spec: {containers: [{env: null}]}", "spec: {containers: [{}]}", false},
		"a null string of a map":      {"apiVersion: v1\nkind: ConfigMap\n", "data: {blank: null}", "data: {}", true},
		"a custom resource's null":    {"apiVersion: example.test/v1\nkind: Widget\n", "spec: {size: null}", "spec: {}", true},
		"a blank volume name":         {claim, "spec: {volumeName: ''}", "spec: {}", false},
		"a volume name":               {claim, "spec: {volumeName: disk}", "spec: {}", true},
		"a blank class":               {claim, "spec: {storageClassName: ''}", "spec: {}", true},
		"an exported revision":        {deployment, "metadata: {annotations: {deployment.kubernetes.io/revision: '7'}}", "metadata: {}", false},
		"a placeholder caBundle":      {apiService, "spec: {caBundle: Cg==}", "spec: {}", false},
		"a real caBundle":             {apiService, certificate, "spec: {}", true},
		"a caBundle to be injected":   {apiService + injected, certificate, "spec: {}", false},
		"an aggregated role's rules":  {role + "aggregationRule: {}\n", "rules: []", "", false},
		"an ordinary role's no rules": {role, "rules: []", "", true},
	} {
		if got := manifestOf(t, c.head+c.with).Hash != manifestOf(t, c.head+c.without).Hash; got != c.enforced {
			t.Errorf("%s: enforced is %t, want %t", name, got, c.enforced)
		}
	}
}

func TestSoleOwnership(t *testing.T) {
	const ours, shared = "{manager: slipway/slipway.shop, operation: Apply, fieldsV1: {f:data: {f:a: {}}}}", "fieldsV1: {f:data: {f:a: {}, f:b: {}}}"
	for name, c := range map[string]struct {
		kind, theirs, left string
		changed            bool
	}{
		"a manager of other fields stays": {"ConfigMap", "manager: m, operation: Update, fieldsV1: {f:data: {f:b: {}}}", `{"f:data":{"f:b":{}}}`, false},
		"an earlier author goes":          {"ConfigMap", "manager: m, operation: Update, " + shared, "", true},
		"another applier keeps the rest":  {"ConfigMap", "manager: m, operation: Apply, " + shared, `{"f:data":{"f:b":{}}}`, true},
		"an earlier placement goes":       {"ConfigMap", "manager: slipway/a.b, operation: Apply, " + shared, "", true},
		"a Namespace's sharer stays":      {"Namespace", "manager: slipway/a.b, operation: Apply, " + shared, `{"f:data":{"f:a":{},"f:b":{}}}`, false},
	} {
		entries, changed, err := object.SoleOwnership(parse(t, "{apiVersion: v1, kind: "+c.kind+", metadata: {managedFields: ["+ours+", {"+c.theirs+"}]}}"), work)
		if err != nil {
			t.Fatal(err)
		}
		left := ""
		for _, entry := range entries[1:] {
			left += string(entry.FieldsV1.GetRawBytes())
		}
		if left != c.left || changed != c.changed {
			t.Errorf("%s: got %q and %t, want %q and %t", name, left, changed, c.left, c.changed)
		}
	}
}

func TestProtection(t *testing.T) {
	for _, c := range []struct {
		kind, annotations string
		protected         bool
	}{
		{"ConfigMap", "", false},
		{"ConfigMap", "slipway.dev/prune: 'false'", true},
		{"ConfigMap", "slipway.dev/prune: 'true', helm.sh/resource-policy: keep", true},
		{"ConfigMap", "helm.sh/resource-policy: ' Keep'", true},
		{"Namespace", "", true},
		{"PersistentVolume", "", true},
		{"CustomResourceDefinition.apiextensions.k8s.io", "", true},
		{"PersistentVolumeClaim", "slipway.dev/prune: 'yes'", true},
		{"PersistentVolumeClaim", "slipway.dev/prune: 'true'", false},
	} {
		prune := pruning.ConsentOf(parse(t, "{kind: Any, metadata: {annotations: {"+c.annotations+"}}}"))
		if why := pruning.Protection(schema.ParseGroupKind(c.kind), prune); (why != "") != c.protected {
			t.Errorf("a %s with {%s}: got %q, want protected to be %t", c.kind, c.annotations, why, c.protected)
		}
	}
}
