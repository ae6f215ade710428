package konnect

import (
	"crypto/x509"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/types"

	. "github.com/slipway/slipway/internal/gateway/gatewaytest" //nolint:revive // The tests read as lists of objects.
	"github.com/slipway/slipway/internal/gateway/konnect/konnecttest"
	"github.com/slipway/slipway/internal/gateway/konnect/plan"
	"github.com/slipway/slipway/internal/gateway/table"
	"github.com/slipway/slipway/internal/verify"
)

const cluster = `
KonnectControlPlane eu
GatewayClass /kong {spec: {controllerName: slipway.dev/gateway, parametersRef: {group: slipway.dev, kind: KonnectControlPlane, namespace: shop, name: eu}}}
Gateway edge {spec: {gatewayClassName: kong, listeners: [{name: http, protocol: HTTP, port: 80, allowedRoutes: {namespaces: {from: All}}}]}}
Service a
Service b`

// shop has something of every kind but a certificate.
const shop = `
Secret key {metadata: {resourceVersion: '1', labels: {slipway.dev/credential: key-auth}}, stringData: {key: s3cret-key}}
Secret login {metadata: {resourceVersion: '1', labels: {slipway.dev/credential: basic-auth}}, stringData: {username: ann, password: s3cret-word}}
Secret staff {metadata: {labels: {slipway.dev/credential: acl}}, stringData: {group: staff}}
ConsumerGroup gold +limit
Consumer ann {spec: {username: ann, credentials: [key, login, staff], consumerGroups: [gold]}}
Consumer bob {spec: {username: bob}}
Consumer cat {spec: {username: cat}}
Consumer other/eve {spec: {username: eve}}
GatewayPlugin auth {spec: {plugin: key-auth}}
GatewayPlugin limit {spec: {plugin: rate-limiting, config: {minute: 5, hour: 50}}}
HTTPRoute web +auth,limit {spec: {parentRefs: [{name: edge}], rules: [{backendRefs: [{name: a, port: 80, weight: 80}, {name: b, port: 80, weight: 20}]}]}}`

type rig struct {
	*konnecttest.Server
	t     *testing.T
	owner types.UID
	plane *table.Plane
}

func newRig(t *testing.T) *rig { return &rig{Server: konnecttest.New(t), t: t, owner: "ours"} }

// try programs these objects, and returns all that was refused.
func (r *rig) try(lines ...string) (string, error) {
	r.t.Helper()
	routing := table.Build(table.SharedAddress, Objects(r.t, append([]string{cluster}, lines...)...))
	r.plane = routing.Konnect[types.NamespacedName{Namespace: Namespace, Name: "eu"}]
	desired := plan.Translate(routing, r.plane, r.owner)
	refused, err := controlPlane{newHTTPClient(), r.URL, konnecttest.ControlPlaneID, konnecttest.Token, plan.OwnerTag(r.owner)}.program(r.t.Context(), desired)
	if len(refused)+len(desired.Refused) == 0 {
		return "", err
	}
	return fmt.Sprint(desired.Refused, refused), err
}

// program returns the writes that it took.
func (r *rig) program(lines ...string) []string {
	r.t.Helper()
	r.TakeWrites()
	if refused, err := r.try(lines...); err != nil || refused != "" {
		r.t.Fatal(err, refused)
	}
	return r.TakeWrites()
}

func (r *rig) get(target, username string) konnecttest.Handling {
	return r.Handle(httptest.NewRequest(http.MethodGet, "http://shop.test"+target, nil), username)
}

func configOf(plugin konnecttest.Entity) string {
	text, _ := json.Marshal(plugin["config"])
	return strings.NewReplacer(`"a_default":false,`, "", `"`, "").Replace(string(text))
}

func TestKonnectHoldsTheTableAndThenNothingIsWritten(t *testing.T) {
	r := newRig(t)
	r.program(shop)
	verify.Equal(t, "targets", r.get("/", "").Targets, "a.shop.svc:80=80 b.shop.svc:80=20")
	verify.Equal(t, "ann's limit", configOf(r.get("/", "ann").Plugins["rate-limiting"]), "{hour:50,minute:5}")
	verify.Equal(t, "bob's plugins", len(r.get("/", "bob").Plugins), 1)
	verify.Equal(t, "consumers", r.Values("consumers", "username"), []string{"ann", "bob", "cat"})
	verify.Equal(t, "credentials", slices.Concat(r.Values("key-auths", "key"), r.Values("basic-auths", "password"), r.Values("acls", "group")),
		[]string{"s3cret-key", "hash of s3cret-word", "staff"})
	verify.Equal(t, "writes at rest", r.program(shop), nil)
}

func TestOnlyWhatChangedIsWritten(t *testing.T) {
	for _, c := range []struct {
		old, new string
		want     []string
	}{
		{"weight: 20", "weight: 30", []string{"PUT targets"}},
		{", {name: b, port: 80, weight: 20}", "", []string{"DELETE targets"}},
		{"minute: 5, ", "", []string{"PUT plugins"}},
		{"+auth,limit", "+auth,limit,auth", nil},
		{"'1', labels: {slipway.dev/credential: basic-auth}}", "'2', labels: {slipway.dev/credential: basic-auth}}", []string{"PUT basic-auth"}},
		{"[key, login", "[login", []string{"DELETE key-auth"}},
		{", consumerGroups: [gold]", "", []string{"DELETE consumers"}},
		{"username: bob", "username: bob, consumerGroups: [gold]", []string{"POST consumers"}},
		{"Consumer cat", Route("first", "matches: [{path: {value: /first}}], "+To("a")) + "\nConsumer cat",
			[]string{"PUT upstreams", "PUT services", "PUT routes", "PUT targets", "PUT routes"}},
	} {
		r := newRig(t)
		r.program(shop)
		verify.Equal(t, c.old+" to "+c.new, r.program(strings.Replace(shop, c.old, c.new, 1)), c.want)
	}
}

func TestDriftIsRepairedAndOthersEntitiesAreLeftAlone(t *testing.T) {
	r := newRig(t)
	r.owner = "another-cluster"
	r.program(Route("web", "matches: [{path: {value: /theirs}}], "+To("b")))
	r.Edit("consumers", func(all map[string]konnecttest.Entity) {
		all["1"] = konnecttest.Entity{"id": "1", "username": "by-hand"}
	})
	theirs := r.Count()

	r.owner = "ours"
	r.program(shop)
	r.Edit("key-auths", func(all map[string]konnecttest.Entity) { clear(all) })
	r.Edit("plugins", func(all map[string]konnecttest.Entity) {
		for _, plugin := range all {
			plugin["enabled"] = plugin.Text("name") != "key-auth"
		}
	})
	verify.Equal(t, "repairs", r.program(shop), []string{"PUT plugins", "PUT key-auth"})
	r.program()
	verify.Equal(t, "entities left", r.Count(), theirs)
	verify.Equal(t, "their route", r.get("/theirs", "").Targets, "b.shop.svc:80=1")
}

func TestAnOutageAtAnyWriteLeavesNoRouteUnprotectedAndIsRepaired(t *testing.T) {
	changed := strings.NewReplacer("rules: [{", "rules: [{matches: [{path: {value: /new}}], "+To("b")+"}, {", "Consumer cat", "Consumer dog").Replace(shop)
	for _, states := range [][2]string{{"", shop}, {shop, changed}, {changed, shop}, {shop, ""}} {
		clean := newRig(t)
		clean.program(states[0])
		for breakAt := range len(clean.program(states[1])) {
			r := newRig(t)
			r.program(states[0])
			writes := 0
			r.Intercept(func(w http.ResponseWriter, request *http.Request) bool {
				if request.Method != http.MethodGet {
					writes++
				}
				if writes > breakAt {
					w.WriteHeader(http.StatusServiceUnavailable)
				}
				return writes > breakAt
			})
			if _, err := r.try(states[1]); !isOutage(err) {
				t.Fatalf("write %d: got %v, want an outage", breakAt, err)
			}
			for _, path := range []string{"/", "/new"} {
				h := r.get(path, "")
				if h.Route != nil && (h.Plugins["key-auth"] == nil || h.Targets == "") {
					t.Errorf("before write %d, %s is served with %v to %q", breakAt, path, h.Plugins, h.Targets)
				}
				if states[0] != "" && states[1] != "" && (h.Route == nil || path == "/" && h.Targets != "a.shop.svc:80=80 b.shop.svc:80=20") {
					t.Errorf("before write %d, %s goes to %q", breakAt, path, h.Targets)
				}
			}
			r.Intercept(nil)
			r.program(states[1])
			verify.Equal(t, "entities", r.Count(), clean.Count())
			verify.Equal(t, "writes at rest", r.program(states[1]), nil)
		}
	}
}

func TestARouteWhosePluginIsRefusedIsBlockedUntilKonnectAcceptsIt(t *testing.T) {
	r, bystander := newRig(t), Route("other", "matches: [{path: {value: /other}}], "+To("b"))
	r.program(strings.Replace(shop, "+auth,limit", "", 1))
	r.Intercept(func(w http.ResponseWriter, request *http.Request) bool {
		refuse := request.Method == http.MethodPut && strings.Contains(request.URL.Path, "/plugins/")
		if refuse {
			http.Error(w, "no licence for "+konnecttest.Token, http.StatusBadRequest)
		}
		return refuse
	})
	for range 2 {
		r.TakeWrites()
		refused, err := r.try(shop, bystander)
		if err != nil || !strings.Contains(refused, "{HTTPRoute shop/web}:writing plugins for the GatewayPlugin shop/auth: Konnect answered 400 Bad Request: no licence for [token]") {
			t.Fatal(refused, err)
		}
	}
	verify.Equal(t, "writes of the second try", r.TakeWrites(), nil)
	verify.Equal(t, "the shut route's targets", r.get("/", "").Targets, "")
	verify.Equal(t, "the bystander's", r.get("/other", "").Targets, "b.shop.svc:80=1")
	r.Intercept(nil)
	r.program(shop, bystander)
	verify.Equal(t, "targets", r.get("/", "").Targets, "a.shop.svc:80=80 b.shop.svc:80=20")
}

// authenticating is a namespace with routes that need a key.
func authenticating(namespace string, paths ...string) string {
	lines := []string{"Service " + namespace + "/a", Plugin(namespace+"/auth", "key-auth", "")}
	for i, path := range paths {
		lines = append(lines, Route(fmt.Sprintf("%s/web-%d +auth", namespace, i), "matches: [{path: {value: "+path+"}}], "+To("a")))
	}
	return strings.Join(lines, "\n")
}

func TestFiftyNamespacesThatAuthenticateFitInAControlPlane(t *testing.T) {
	var lines []string
	for i := range 50 {
		path := fmt.Sprint("/", i, "/")
		lines = append(lines, authenticating(fmt.Sprint("team-", i), path+"a", path+"b", path+"c", path+"d", path+"e"))
	}
	r := newRig(t)
	r.program(lines...)
	verify.Equal(t, "plugins", len(r.Values("plugins", "name")), 500)
}

func TestBeyondALimitTheCountIsNamedAndDeletionsMakeRoom(t *testing.T) {
	certificate := Certificate(t, "tls", "shop.test", x509.NewCertPool())
	hosts := func(from, to int) (lines []string) {
		for i := from; i < to; i++ {
			lines = append(lines, fmt.Sprintf("Gateway g%d {spec: {gatewayClassName: kong, listeners: [{name: https, protocol: HTTPS, port: 443, hostname: h%[1]d.test, tls: {certificateRefs: [{name: tls}]}}]}}", i))
		}
		return append(lines, certificate)
	}
	r := newRig(t)
	r.program(hosts(0, 1000)...)
	if refused, err := r.try(hosts(1, 1001)...); err != nil || !strings.Contains(refused, "shop/g1000: the control plane would hold 1001 snis, and by default Konnect allows 1000") {
		t.Errorf("got %s, %v", refused, err)
	}
	verify.Equal(t, "the next writes", r.program(hosts(1, 1001)...), []string{"PUT snis"})
}

func TestNoWriteLetsInAnotherNamespacesConsumer(t *testing.T) {
	r, third := newRig(t), authenticating("third", "/third")
	r.program(shop, authenticating("other", "/other"), third)
	verify.Equal(t, "targets", r.get("/other", "ann").Targets, "a.other.svc:80=1")
	r.Intercept(func(http.ResponseWriter, *http.Request) bool {
		if h := r.get("/other", "ann"); strings.Contains(h.Targets, "a.other") && h.Plugins["request-termination"] == nil {
			t.Errorf("ann is let in after %v", r.TakeWrites())
		}
		return false
	})
	r.program(shop, third)
}

func TestARouteIsBlockedWhileAnotherNamespacesConsumerCannotBeRefused(t *testing.T) {
	r := newRig(t)
	r.program(shop)
	r.Intercept(func(w http.ResponseWriter, request *http.Request) bool {
		if request.Method == http.MethodPost {
			w.WriteHeader(http.StatusBadRequest)
		}
		return request.Method == http.MethodPost
	})
	if refused, err := r.try(shop, authenticating("other", "/other")); err != nil || !strings.Contains(refused, "{HTTPRoute other/web-0}:writing memberships") {
		t.Errorf("got %s, %v", refused, err)
	}
	verify.Equal(t, "targets", r.get("/other", "ann").Targets, "")
}

func TestARouteRejectsAnotherNamespacesConsumers(t *testing.T) {
	r := newRig(t)
	r.program(shop, authenticating("other", "/other"))
	for asked, want := range map[[2]string]string{{"/", "ann"}: "null", {"/", "eve"}: "{status_code:401}", {"/other", "ann"}: "{status_code:401}", {"/other", "eve"}: "null"} {
		verify.Equal(t, fmt.Sprint(asked), configOf(r.get(asked[0], asked[1]).Plugins["request-termination"]), want)
	}
}

func TestARefusedCredentialIsNotQuoted(t *testing.T) {
	r := newRig(t)
	r.Edit("key-auths", func(all map[string]konnecttest.Entity) { all["1"] = konnecttest.Entity{"id": "1", "key": "s3cret-key"} })
	if refused, err := r.try(shop); err != nil || !strings.Contains(refused, "{Consumer shop/ann}") || strings.Contains(refused, "s3cret") {
		t.Error(refused, err)
	}
}

func TestWhatKongCannotServeFailsClosed(t *testing.T) {
	const both = "backendRefs: [{name: a, port: 80}, {name: c, port: 80}]"
	for words, lines := range map[string][]string{
		"":                  {Route("web +missing", To("a"))},
		"different plugins": {Plugin("auth", "key-auth", ""), "Service c +auth", Route("web", both)},
		"headless":          {"Service c {spec: {clusterIP: None}}", Route("web", both)},
		"URLRewrite":        {Route("web", "filters: [{type: URLRewrite, urlRewrite: {hostname: x}}], "+To("a"))},
		"as a template":     {Route("web", "filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: x, value: $(y)}]}}], "+To("a"))},
		"exact hostname":    {Route("web", "filters: [{type: RequestRedirect, requestRedirect: {scheme: https}}]")},
	} {
		r := newRig(t)
		if refused, err := r.try(lines...); err != nil || !strings.Contains(refused, words) {
			t.Errorf("want %q, got %s, %v", words, refused, err)
		}
		h := r.get("/", "")
		verify.Equal(t, words, h.Targets+configOf(h.Plugins["request-termination"]), "{status_code:500}")
	}
}

func TestNoRequestFallsFromAProtectedMatchToAWiderRoute(t *testing.T) {
	r := newRig(t)
	refused, err := r.try(Plugin("auth", "key-auth", ""), Route("wide", To("b")),
		Route("unspelt +auth", "matches: [{path: {value: /api}, queryParams: [{name: api-version, value: '2'}]}], "+To("a")),
		Route("narrow +auth", "matches: [{queryParams: [{name: v, value: '1'}]}], "+To("a")))
	if err != nil || !strings.Contains(refused, "api-version cannot be named") {
		t.Errorf("got %s, %v", refused, err)
	}
	unspelt := r.get("/api?api-version=2", "")
	verify.Equal(t, "a match that Kong cannot spell", unspelt.Targets+configOf(unspelt.Plugins["request-termination"]), "{status_code:500}")
	verify.Equal(t, "a repeated parameter", configOf(r.get("/?v=1&v=2", "").Plugins["key-auth"]), "{hide_credentials:true}")
	verify.Equal(t, "another request", r.get("/", "").Targets, "b.shop.svc:80=1")
}

func TestFiltersWeightsAndCertificates(t *testing.T) {
	r := newRig(t)
	r.program(Certificate(t, "tls", "shop.test", x509.NewCertPool()),
		"Gateway secure {spec: {gatewayClassName: kong, listeners: [{name: https, protocol: HTTPS, port: 443, hostname: shop.test, tls: {certificateRefs: [{name: tls}]}}]}}",
		Route("web", "matches: [{path: {value: /old}}], filters: [{type: RequestRedirect, requestRedirect: {scheme: https, hostname: new.test, statusCode: 301}}]",
			`filters: [{type: RequestHeaderModifier, requestHeaderModifier: {set: [{name: S, value: 'a:b'}], add: [{name: A, value: c}], remove: [R]}}],
			  backendRefs: [{name: a, port: 80, weight: 1000000}, {name: b, port: 80, weight: 250000}]`))
	verify.Equal(t, "redirect", configOf(r.get("/old", "").Plugins["redirect"]), "{keep_incoming_path:true,location:https://new.test,status_code:301}")
	verify.Equal(t, "headers", configOf(r.get("/", "").Plugins["request-transformer-advanced"]), "{append:{headers:[S:a:b,A:c]},remove:{headers:[R,S]}}")
	verify.Equal(t, "weights", r.get("/", "").Targets, "a.shop.svc:80=65535 b.shop.svc:80=16383")
	verify.Equal(t, "hostnames", r.Values("snis", "name"), []string{"shop.test"})
	verify.Equal(t, "their certificates", r.Values("snis", "certificate"), r.Values("certificates", "id"))
	r.program()
	verify.Equal(t, "entities left", r.Count(), 0)
}

func TestKongChoosesTheSameInstance(t *testing.T) {
	const c, g, route, service = "consumer=ann", "group=gold", "route=web", "service=a"
	levels := [][]string{{c, route, service}, {g, route, service}, {c, route}, {c, service}, {g, route}, {g, service}, {route, service}, {c}, {g}, {route}, {service}, {}}
	r := newRig(t)
	for first := range levels {
		lines := []string{"ConsumerGroup gold", "Consumer ann {spec: {username: ann, consumerGroups: [gold]}}", Plugin("auth", "key-auth", ""), Route("web +auth", To("a"))}
		for i := first; i < len(levels); i++ {
			name := fmt.Sprint("level-", i)
			lines = append(lines, Plugin(name, "request-termination", "message: "+name), Binding(name, name, levels[i]...))
		}
		r.program(lines...)
		verify.Equal(t, "the instance", configOf(r.get("/", "ann").Plugins["request-termination"]), fmt.Sprintf("{message:level-%d}", first))
	}
}

func TestKongChoosesTheSameRule(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
		var lines []string
		for i := range 8 {
			match := oneOf("path: {value: /}", "path: {value: /a}", "path: {value: /a/b/}", "path: {type: Exact, value: /a}", `path: {type: RegularExpression, value: '/\w/b|/ab'}`) +
				oneOf("", "", ", method: POST") + oneOf("", "", `, headers: [{name: X-Who, value: 'a" || \'}]`) + oneOf("", "", ", queryParams: [{name: q, value: '1'}]")
			lines = append(lines, fmt.Sprint("Service s", i), fmt.Sprintf("HTTPRoute r%d {spec: {parentRefs: [{name: edge}], hostnames: [%s], rules: [{matches: [{%s}], %s}]}}",
				i, oneOf("", "x.shop.test", "'*.shop.test'", "'*.test', shop.test"), match, To(fmt.Sprint("s", i))))
		}
		r := newRig(t)
		r.program(lines...)
		for range 100 {
			request := httptest.NewRequest(oneOf("GET", "POST"), "http://"+oneOf("shop.test", "x.shop.test", "y.shop.test", "other")+oneOf("/", "/a", "/a/", "/ab", "/a/b", "/a/b/c")+oneOf("", "?q=1"), nil)
			request.Header.Set("X-Who", oneOf("a", `a" || \`))
			var want string
			if entry := r.plane.Listeners[0].Find(request.Host, request); entry != nil {
				want = entry.Rule.Backends[0].Service.Name + ".shop.svc:80=1"
			}
			if got := r.Handle(request, "").Targets; got != want {
				t.Fatalf("seed %d: %s %s goes to %q, and through the built-in data plane to %q", seed, request.Method, request.URL, got, want)
			}
		}
	}
}

func TestWhenToCallAgain(t *testing.T) {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	var last *attempt
	for _, c := range []struct {
		err            error
		wait           time.Duration
		holdsUpChanges bool
	}{
		{nil, time.Minute, false},
		{http.ErrHandlerTimeout, 250 * time.Millisecond, true},
		{&answerError{status: 503}, 500 * time.Millisecond, true},
		{&answerError{status: 429, retryAfter: "7"}, 7 * time.Second, true},
		{&answerError{status: 429, retryAfter: "Tue, 01 Jan 2030 00:01:30 GMT"}, 90 * time.Second, true},
		{&answerError{status: 429, retryAfter: "999999"}, 10 * time.Minute, true},
		{&answerError{status: 429}, 8 * time.Second, true},
		{&answerError{status: 500}, 16 * time.Second, true},
		{&answerError{status: 500}, 30 * time.Second, true},
		{&answerError{status: 401}, time.Minute, false},
		{&answerError{status: 502}, 250 * time.Millisecond, true},
	} {
		next := &attempt{input: "old", err: c.err}
		next.schedule(last, now)
		if wait := next.due.Sub(now); wait != c.wait || next.isCurrent("new", now) != c.holdsUpChanges || !next.isCurrent("old", now) || next.isCurrent("old", next.due) {
			t.Errorf("after %v: waits %s, want %s; holds up changes: %t", c.err, wait, c.wait, next.isCurrent("new", now))
		}
		last = next
	}
}
