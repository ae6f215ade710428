package plan_test

import (
	"crypto/x509"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	. "github.com/slipway/slipway/internal/gateway/gatewaytest" //nolint:revive // The tests read as lists of objects.
	konnect "github.com/slipway/slipway/internal/gateway/konnect/plan"
	replicas "github.com/slipway/slipway/internal/gateway/replica/plan"
	"github.com/slipway/slipway/internal/gateway/status/plan"
	"github.com/slipway/slipway/internal/gateway/table"
)

func gateway(name string, listeners ...string) string {
	return fmt.Sprintf("Gateway %s {spec: {gatewayClassName: slipway, listeners: [{%s}]}}", name, strings.Join(listeners, "}, {"))
}

const http80 = "name: http, protocol: HTTP, port: 80"

// cluster stores the statuses that plans write, as an API server would.
type cluster struct {
	t       *testing.T
	objects table.Objects
	// others are the replicas besides the one that plans.
	others  []replicas.Replica
	konnect map[types.NamespacedName]konnect.Outcome
	version int
}

func newCluster(t *testing.T, lines ...string) *cluster {
	return &cluster{t: t, objects: Objects(t, append([]string{Class, "Service a"}, lines...)...), version: 1000}
}

func (c *cluster) versions() table.Versions {
	return table.Build(table.SharedAddress, c.objects).Versions
}

func (c *cluster) all() (all []planning.Object) {
	for _, list := range reflect.ValueOf(&c.objects).Elem().Fields() {
		for i := range list.Len() {
			all = append(all, list.Index(i).Addr().Interface().(planning.Object))
		}
	}
	return all
}

func (c *cluster) touch(object metav1.Object) {
	c.version++
	object.SetResourceVersion(fmt.Sprint(c.version))
}

// settle writes one plan, and requires the next, an hour later, to be empty.
func (c *cluster) settle() *cluster {
	c.t.Helper()
	for round := range 2 {
		routing := table.Build(table.SharedAddress, c.objects)
		planned := plan.Plan(plan.Observed{
			Table: routing, Konnect: c.konnect, Address: netip.MustParseAddr("192.0.2.1"),
			Replicas: append([]replicas.Replica{{Serving: replicas.Serving{Versions: routing.Versions}}}, c.others...),
		}, time.Unix(int64(c.version+3600*round), 0))
		for _, action := range slices.Concat(planned.Steps...) {
			if round > 0 {
				c.t.Fatalf("the status of %s is written again", action.Object.GetName())
			}
			all := c.all()
			stored := all[slices.IndexFunc(all, func(o planning.Object) bool { return o.GetUID() == action.Object.GetUID() })]
			reflect.ValueOf(stored).Elem().Set(reflect.ValueOf(action.Object).Elem())
			c.touch(stored)
		}
	}
	return c
}

// expect checks that each wanted text starts a line such as "web Accepted=False Reason: message".
func (c *cluster) expect(wanted ...string) {
	c.t.Helper()
	var lines []string
	add := func(name string, conditions []metav1.Condition) {
		for _, condition := range conditions {
			lines = append(lines, fmt.Sprintf("%s %s=%s %s: %s", name, condition.Type, condition.Status, condition.Reason, condition.Message))
		}
	}
	for _, object := range c.all() {
		switch o := object.(type) {
		case *gatewayv1.GatewayClass:
			add(o.Name, o.Status.Conditions)
		case *gatewayv1.Gateway:
			add(o.Name, o.Status.Conditions)
			for _, listener := range o.Status.Listeners {
				add(o.Name+"."+string(listener.Name), listener.Conditions)
				lines = append(lines, fmt.Sprintf("%s.%s has %d routes", o.Name, listener.Name, listener.AttachedRoutes))
			}
		case *gatewayv1.HTTPRoute:
			for _, parent := range o.Status.Parents {
				add(o.Name, parent.Conditions)
			}
			lines = append(lines, fmt.Sprintf("%s has %d parents", o.Name, len(o.Status.Parents)))
		case *v1alpha1.PluginBinding:
			add(o.Name, o.Status.Conditions)
		case *v1alpha1.Consumer:
			add(o.Name, o.Status.Conditions)
		case *v1alpha1.ConsumerGroup:
			add(o.Name, o.Status.Conditions)
		}
	}
	text := "\n" + strings.Join(lines, "\n")
	for _, want := range wanted {
		if !strings.Contains(text, "\n"+want) || strings.Contains(text, "s3cret") {
			c.t.Errorf("want %q, and no secret, in:%s", want, text)
		}
	}
}

func TestStatusesOfGateways(t *testing.T) {
	https := func(name, ref string) string {
		return fmt.Sprintf("name: %s, hostname: %[1]s.test, protocol: HTTPS, port: 443, tls: {certificateRefs: [{%s}]}", name, ref)
	}
	c := newCluster(t, Certificate(t, "vault/tls", "x", x509.NewCertPool()), Certificate(t, "vault/private", "x", x509.NewCertPool()),
		"ReferenceGrant vault/g {spec: {from: [{group: gateway.networking.k8s.io, kind: Gateway, namespace: shop}], to: [{group: '', kind: Secret, name: tls}]}}",
		"Secret junk {type: kubernetes.io/tls, stringData: {tls.crt: s3cret, tls.key: s3cret}}",
		gateway("edge", http80), gateway("late", http80), Route("web", To("a")),
		gateway("mixed", "name: a, protocol: HTTP, port: 81", "name: b, protocol: HTTPS, port: 81", "name: tcp, protocol: TCP, port: 82",
			"name: tls, protocol: HTTP, port: 83, allowedRoutes: {kinds: [{kind: TLSRoute}]}",
			https("granted", "name: tls, namespace: vault"), https("foreign", "name: private, namespace: vault"), https("junk", "name: junk"), https("gone", "name: gone")),
		"Gateway fixed {spec: {gatewayClassName: slipway, addresses: [{value: 192.0.2.9}]}}",
		"GatewayClass /kong {spec: {controllerName: slipway.dev/gateway, parametersRef: {group: slipway.dev, kind: KonnectControlPlane, namespace: shop, name: eu}}}",
		"Gateway theirs {spec: {gatewayClassName: theirs}}").settle()
	c.expect("slipway Accepted=True", "kong Accepted=False InvalidParameters: There is no KonnectControlPlane shop/eu",
		"edge Accepted=True Accepted", "edge Programmed=True", "edge.http has 1 routes", "fixed Accepted=False UnsupportedAddress",
		"late.http Conflicted=True HostnameConflict", "late Accepted=False ListenersNotValid", "late Programmed=False",
		"mixed Accepted=True ListenersNotValid", "mixed.a Conflicted=True ProtocolConflict", "mixed.b Conflicted=True", "mixed.tcp Accepted=False UnsupportedProtocol",
		"mixed.tls ResolvedRefs=False InvalidRouteKinds", "mixed.granted Programmed=True", "mixed.foreign ResolvedRefs=False RefNotPermitted",
		"mixed.junk ResolvedRefs=False InvalidCertificateRef", "mixed.gone Programmed=False")
	if edge, theirs := c.objects.Gateways[0].Status, c.objects.Gateways[4].Status; edge.Addresses[0].Value != "192.0.2.1" || len(theirs.Conditions) > 0 {
		t.Errorf("ours has %v, and another's %v", edge.Addresses, theirs)
	}

	c.others = []replicas.Replica{{Name: "two", Serving: replicas.Serving{Versions: c.versions(), Unavailable: map[int32]string{80: "in use"}}}}
	c.settle().expect("edge.http Accepted=False PortUnavailable: On the replica two: in use", "edge Programmed=False")
}

func TestStatusesOfRoutes(t *testing.T) {
	route := func(name, parent, rest string) string {
		return fmt.Sprintf("HTTPRoute %s {spec: {parentRefs: [{name: edge, namespace: shop, %s}], rules: [{}], %s}}", name, parent, rest)
	}
	const unsupported = "filters: [{type: CORS, cors: {}}]"
	newCluster(t, "Namespace /team {metadata: {labels: {open: 'yes'}}}", "Service other/a", "Service other/b", "Service dns {spec: {type: ExternalName}}",
		"Service h2 {spec: {ports: [{port: 80, appProtocol: https}]}}",
		"ReferenceGrant other/g {spec: {from: [{group: gateway.networking.k8s.io, kind: HTTPRoute, namespace: shop}], to: [{group: '', kind: Service, name: a}]}}",
		gateway("edge", http80+", hostname: '*.shop.test'", "name: open, protocol: HTTP, port: 81, allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {open: 'yes'}}}}"),
		route("team/invited", "", ""), route("other/uninvited", "", ""), route("section", "sectionName: nope", ""), route("port", "port: 82", ""), route("host", "", "hostnames: [shop.test]"),
		Route("granted", "backendRefs: [{name: a, namespace: other, port: 80}]"), Route("foreign", "backendRefs: [{name: b, namespace: other, port: 80}]"),
		Route("gone", To("gone")), Route("dns", To("dns")), Route("h2", To("h2")), Route("kind", "backendRefs: [{name: a, kind: Bucket}]"), Route("closed +missing", To("a")),
		Route("partly", To("a"), unsupported), Route("wholly", "matches: [{path: {type: RegularExpression, value: '('}}]"),
		`HTTPRoute moved {spec: {parentRefs: [{name: theirs}]}, status: {parents: [
		  {parentRef: {name: edge}, controllerName: slipway.dev/gateway, conditions: []}, {parentRef: {name: theirs}, controllerName: a.test/b, conditions: [{type: Theirs}]}]}}`,
	).settle().expect(
		"invited Accepted=True", "edge.open has 1 routes", "uninvited Accepted=False NotAllowedByListeners", "section Accepted=False NoMatchingParent",
		"port Accepted=False NoMatchingParent", "host Accepted=False NoMatchingListenerHostname",
		"granted ResolvedRefs=True", "foreign Accepted=True", "foreign ResolvedRefs=False RefNotPermitted", "gone ResolvedRefs=False BackendNotFound",
		"dns ResolvedRefs=False InvalidKind", "h2 ResolvedRefs=False UnsupportedProtocol", "kind ResolvedRefs=False InvalidKind",
		"closed ResolvedRefs=False PluginNotUsable: There is no GatewayPlugin shop/missing",
		"partly Accepted=True", "partly PartiallyInvalid=True UnsupportedValue: Dropped Rule 1: the filter CORS", "wholly Accepted=False UnsupportedValue",
		"moved has 1 parents", "moved Theirs=")
}

func TestStatusesOfBindingsAndConsumers(t *testing.T) {
	consumer := func(name, spec string) string {
		return fmt.Sprintf("Consumer %s {spec: {username: %[1]s, %s}}", name, spec)
	}
	newCluster(t, Plugin("auth", "key-auth", ""), Plugin("auth2", "key-auth", ""), Plugin("bad", "cors", "origin: x"), "ConsumerGroup gold",
		Credential("key", "key-auth", "key: s3cret"), Credential("echoed", "key-auth", `key: "s3cret\n"`), "Secret plain {stringData: {key: s3cret}}",
		consumer("ann", "credentials: [key]"), consumer("copy", "credentials: [key]"), consumer("lost", "credentials: [gone]"),
		consumer("echo", "credentials: [echoed]"), consumer("plain", "credentials: [plain]"), consumer("alone", "consumerGroups: [gone]"),
		Binding("fine", "auth", "service=a"), Binding("twin", "auth", "service=a"), Binding("rival", "auth2", "service=a"), Binding("global", "auth"),
		Binding("invalid", "bad"), Binding("missing", "gone"), Binding("aimless", "auth", "route=gone"), Binding("personal", "auth", "consumer=ann"),
	).settle().expect(
		"gold Programmed=True", "ann Programmed=True", "ann Ready=True", "copy Programmed=False Conflict: It is not recognised, because it has the same key as the Consumer ann",
		"lost Programmed=False RefNotFound", "echo Programmed=False RefNotValid", "plain Programmed=False RefNotValid", "alone Programmed=False RefNotFound",
		"fine Programmed=True", "twin Programmed=True", "global Programmed=True", "rival Programmed=False Conflict", "invalid Programmed=False RefNotValid",
		"missing Programmed=False RefNotFound", "aimless Programmed=False RefNotFound: There is no HTTPRoute shop/gone", "personal Programmed=False RefNotValid")
}

func TestNothingIsTrueUntilEveryReplicaServesThatGeneration(t *testing.T) {
	c := newCluster(t, gateway("edge", http80), Route("web", To("a")), Plugin("p", "cors", ""), Binding("b", "p", "route=web"), "Consumer ann")
	c.others = []replicas.Replica{{Name: "slow"}}
	catchUp := func() { c.others[0].Versions = c.versions() }
	c.settle().expect("edge Programmed=Unknown Pending", "web Accepted=Unknown Pending", "b Programmed=Unknown Pending", "b Ready=False", "ann Programmed=Unknown")
	catchUp()
	// The replica does not see these very writes, and that must not undo them.
	c.settle().expect("edge Programmed=True", "web Accepted=True", "b Programmed=True", "ann Programmed=True")

	catchUp()
	for _, edited := range []metav1.Object{&c.objects.Plugins[0], &c.objects.Routes[0]} {
		edited.SetGeneration(2)
		c.touch(edited)
	}
	c.settle().expect("web Accepted=Unknown", "b Programmed=Unknown", "ann Programmed=True")
	catchUp()
	c.settle().expect("web Accepted=True", "b Programmed=True")

	// An annotation makes no new generation, and is waited for all the same.
	c.objects.Routes[0].Annotations = map[string]string{v1alpha1.PluginsAnnotation: "p"}
	c.touch(&c.objects.Routes[0])
	c.settle().expect("web Accepted=Unknown")
	c.others = nil // Its Lease expires.
	c.settle().expect("web Accepted=True", "web slipway.dev/PluginsObserved=True Observed: p")
}

func TestOnlyWhatKonnectServesWaitsForIt(t *testing.T) {
	c := newCluster(t, "KonnectControlPlane eu", Plugin("p", "key-auth", ""), "Consumer ann", "Consumer other/eve",
		"GatewayClass /kong {spec: {controllerName: slipway.dev/gateway, parametersRef: {group: slipway.dev, kind: KonnectControlPlane, namespace: shop, name: eu}}}",
		strings.Replace(gateway("edge", http80), "slipway", "kong", 1), Route("web", To("a")), "Service unused", Binding("there", "p", "route=web"), Binding("here", "p", "service=unused"))
	c.settle().expect("web Accepted=Unknown Pending: Waiting for the KonnectControlPlane shop/eu", "there Programmed=Unknown", "ann Programmed=Unknown",
		"here Programmed=True", "eve Programmed=True")
	c.konnect = map[types.NamespacedName]konnect.Outcome{{Namespace: Namespace, Name: "eu"}: {
		Versions: c.versions(), Refused: map[konnect.Source]string{{Kind: "Consumer", Key: types.NamespacedName{Namespace: Namespace, Name: "ann"}}: "taken"},
	}}
	c.settle().expect("edge Programmed=True", "web Accepted=True", "there Programmed=True", "ann Programmed=False RefusedByKonnect")
}
