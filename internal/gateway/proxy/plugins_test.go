package proxy_test

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/slipway/slipway/internal/gateway/gatewaytest" //nolint:revive // The tests read as lists of objects.
	"github.com/slipway/slipway/internal/verify"
)

// callers are ann, who is in the groups gold and silver and the acl groups staff and admin; bob; and guest, who has no credential.
const callers = `
Secret ann-key {metadata: {labels: {slipway.dev/credential: key-auth}}, stringData: {key: ann-key}}
Secret ann-login {metadata: {labels: {slipway.dev/credential: basic-auth}}, stringData: {username: annie, password: 'pass:word'}}
Secret bob-key {metadata: {labels: {slipway.dev/credential: key-auth}}, stringData: {key: bob-key}}
Secret staff {metadata: {labels: {slipway.dev/credential: acl}}, stringData: {group: staff}}
Secret admin {metadata: {labels: {slipway.dev/credential: acl}}, stringData: {group: admin}}
ConsumerGroup gold
ConsumerGroup silver
Consumer ann {spec: {username: ann, custom_id: '7', credentials: [ann-key, ann-login, staff, admin], consumerGroups: [silver, gold]}}
Consumer bob {spec: {username: bob, credentials: [bob-key]}}
Consumer guest {spec: {username: guest}}`

const (
	ann      = "apikey: ann-key"
	bob      = "apikey: bob-key"
	jsonBody = "Content-Type: application/json"
	formBody = "Content-Type: application/x-www-form-urlencoded"
)

func login(username, password string) string {
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(username+":"+password))
}

// with serves one route, to a, that has these plugins, each "kind: config".
func (r *rig) with(plugins ...string) *rig {
	r.t.Helper()
	lines, names := []string{callers}, ""
	for _, plugin := range plugins {
		kind, config, _ := strings.Cut(plugin, ": ")
		lines, names = append(lines, Plugin(kind, kind, config)), names+kind+", "
	}
	r.load(append(lines, Route("web +"+names, To("a"), `matches: [{path: {type: RegularExpression, value: '/users/(?P<id>[^/]+)/(\w+)'}}], `+To("a")))...)
	return r
}

func TestKeyAuth(t *testing.T) {
	r := newRig(t).with("key-auth")
	r.ask("/", ann, "Connection: X-Consumer-Username").passedOn("apikey",
		"X-Consumer-ID: consumer-ann-uid", "X-Consumer-Username: ann", "X-Consumer-Custom-ID: 7", "X-Credential-Identifier: secret-ann-key-uid", "X-Anonymous-Consumer")
	r.ask("/?apikey=bob-key", "X-Consumer-Custom-ID: 7").passedOn("X-Consumer-Username: bob", "X-Consumer-Custom-ID")
	r.ask("/?apikey=bob-key", ann).passedOn("X-Consumer-Username: ann")
	if a := r.ask("/").is(401, "No API key found in request").has("WWW-Authenticate: Key"); !regexp.MustCompile(`"request_id":"[0-9a-f]{32}"`).MatchString(a.body) {
		t.Errorf("the refusal is %s", a.body)
	}
	r.ask("/?apikey=").is(401, "No API key found in request")
	r.ask("OPTIONS /").is(401, "No API key found in request")
	r.ask("POST /", formBody, "=apikey=ann-key").is(401, "No API key found in request")
	r.ask("/", ann, ann).is(401, "Duplicate API key found")
	r.ask("/", "apikey: ann-ke").is(401, "Unauthorized")

	r.with(`key-auth: key_names: [token, key], key_in_body: true, hide_credentials: true, run_on_preflight: false, realm: 'a "b"'`)
	r.ask("/", ann).has(`WWW-Authenticate: Key realm="a \"b\""`)
	r.ask("/?z=%41&key=bob-key&a", "Token: ann-key").passedOn("X-Consumer-Username: ann", "Token").at("/?z=%41&a")
	r.ask("POST /", formBody, "=key=bob-key&x=1").passedOn("X-Consumer-Username: bob").withBody("x=1")
	r.ask("POST /", jsonBody, `={"key": "bob-key", "n": 12345678901234567890}`).withBody(`{"n":12345678901234567890}`)
	r.ask("OPTIONS /").passedOn("X-Consumer-Username")

	r.with("key-auth: key_in_query: false").ask("/?apikey=ann-key").is(401, "No API key found in request")
	r.with("key-auth: key_in_header: false").ask("/", ann).is(401, "No API key found in request")
	r.with("key-auth: anonymous: guest").ask("/", "apikey: wrong").passedOn("X-Consumer-Username: guest", "X-Anonymous-Consumer: true", "X-Credential-Identifier")
	r.with("key-auth: anonymous: consumer-guest-uid").ask("/").passedOn("X-Consumer-Username: guest")
	r.with("key-auth: anonymous: nobody").ask("/").failsClosed()
}

func TestBasicAuth(t *testing.T) {
	r, annie := newRig(t).with("basic-auth: hide_credentials: false"), login("annie", "pass:word")
	r.ask("/", annie).passedOn("X-Consumer-Username: ann", "X-Credential-Identifier: annie", annie)
	r.ask("/", "Proxy-"+annie, "Authorization: Bearer x").passedOn("X-Consumer-Username: ann", "Authorization: Bearer x")
	for _, wrong := range []string{"X: y", login("annie", "pass"), login("ann", "pass:word"), login("nobody", ""), login("", ""), "Authorization: Basic !"} {
		r.ask("/", wrong).is(401, "Unauthorized").has(`WWW-Authenticate: Basic realm="service"`)
	}
	r.with("basic-auth").ask("/", annie).passedOn("Authorization")
}

func TestTwoAuthenticationPlugins(t *testing.T) {
	r, annie := newRig(t).with("key-auth", "basic-auth"), login("annie", "pass:word")
	r.ask("/", ann).is(401, "Unauthorized")
	r.ask("/", annie).is(401, "No API key found in request")
	r.ask("/", ann, annie).from("a")
	r.with("key-auth: anonymous: guest", "basic-auth: anonymous: guest")
	r.ask("/", bob).passedOn("X-Consumer-Username: bob", "X-Anonymous-Consumer")
	r.ask("/", annie).passedOn("X-Consumer-Username: ann", "X-Anonymous-Consumer")
	r.ask("/").passedOn("X-Consumer-Username: guest", "X-Anonymous-Consumer: true")
}

func TestACL(t *testing.T) {
	const forbidden = "You cannot consume this service"
	r := newRig(t).with("key-auth: anonymous: guest", "acl: allow: [staff]")
	r.ask("/", ann).passedOn("X-Consumer-Groups: admin, staff")
	r.ask("/", bob).is(403, forbidden)
	r.ask("/").is(401, "Unauthorized")
	r.with("key-auth", "acl: deny: [admin]").ask("/", ann).is(403, forbidden)
	r.ask("/", bob).passedOn("X-Consumer-Groups")
	r.with("key-auth", "acl: allow: [gold]").ask("/", ann).is(403, forbidden)
	r.with("key-auth", "acl: allow: [staff], hide_groups_header: true").ask("/", ann).passedOn("X-Consumer-Groups")
	r.with("acl: deny: [admin]").ask("/").is(401, "Unauthorized")
}

func TestRateLimiting(t *testing.T) {
	const exceeded = "API rate limit exceeded"
	plugins := []string{"key-auth", "rate-limiting: minute: 2, hour: 3"}
	r := newRig(t).with(plugins...)
	r.ask("/").is(401, "No API key found in request").has("RateLimit-Limit")
	r.ask("/", ann).from("a").has("X-RateLimit-Limit-Minute: 2", "X-RateLimit-Remaining-Minute: 1", "X-RateLimit-Limit-Hour: 3", "X-RateLimit-Remaining-Hour: 2",
		"RateLimit-Limit: 2", "RateLimit-Remaining: 1", "RateLimit-Reset: 45", "Retry-After")
	r.with(plugins...).ask("/", ann).from("a") // A new table keeps the counts.
	r.ask("/", ann).is(429, exceeded).has("X-RateLimit-Remaining-Minute: 0", "X-RateLimit-Remaining-Hour: 1", "Retry-After: 45")
	r.ask("/", bob).from("a")
	r.clock.Step(45 * time.Second)
	r.ask("/", ann).from("a").has("RateLimit-Limit: 3", "RateLimit-Remaining: 0", "RateLimit-Reset: 2340")
	r.ask("/", bob).has("RateLimit-Limit: 3", "RateLimit-Remaining: 1") // A tie goes to the longer period.
	r.ask("/", ann).is(429, exceeded).has("Retry-After: 2340")

	r = newRig(t).with("rate-limiting: month: 1, year: 2")
	r.ask("/").has("RateLimit-Reset: 49185") // The rest of 31 January.
	r.ask("/").is(429, exceeded)
	r.clock.Step(14 * time.Hour)
	r.ask("/").from("a").has("X-RateLimit-Remaining-Year: 0")

	r = newRig(t).with("rate-limiting: day: 1, limit_by: header, header_name: tenant, hide_client_headers: true, error_code: 503, error_message: Later")
	r.ask("/").from("a")
	r.ask("/", "Tenant: 127.0.0.1").from("a")
	r.ask("/", "Tenant: 127.0.0.1").is(503, "Later").has("Retry-After", "RateLimit-Limit")
}

func TestRateLimitingIdentities(t *testing.T) {
	// After ann has used up the quota at /, is each of these refused too?
	others := [][]string{{"/", bob}, {"/", login("annie", "pass:word")}, {"/other", ann}}
	for config, want := range map[string]string{
		"consumer": "200 429 429", "credential": "200 200 429", "ip": "429 429 429", "service": "429 429 429", "path, path: /": "429 429 200",
	} {
		r := newRig(t).with("key-auth: anonymous: guest", "basic-auth: anonymous: guest", "rate-limiting: day: 1, limit_by: "+config)
		r.ask("/", ann).from("a")
		var got []string
		for _, other := range others {
			got = append(got, fmt.Sprint(r.ask(other[0], other[1]).status))
		}
		verify.Equal(t, "by "+config, strings.Join(got, " "), want)
	}
}

func TestRateLimitingIsExactUnderConcurrency(t *testing.T) {
	r := newRig(t).with("rate-limiting: minute: 25")
	var admitted atomic.Int32
	var clients sync.WaitGroup
	for range 8 {
		clients.Go(func() {
			for range 10 {
				if r.ask("/").status == http.StatusOK {
					admitted.Add(1)
				}
			}
		})
	}
	clients.Wait()
	verify.Equal(t, "admitted", admitted.Load(), 25)
}

func TestCORS(t *testing.T) {
	const allow, origin = "Access-Control-Allow-", "Origin: https://app.test"
	r := newRig(t)
	for _, c := range []struct{ config, sent, want string }{
		{"", origin, "*"},
		{"origins: ['*'], credentials: true", origin, "https://app.test"},
		{"origins: ['https://one.test']", origin, "https://one.test"},
		{"origins: ['https://one.test', 'https://app.test']", origin + ":443", "https://app.test"},
		{"origins: ['https://one.test', 'https://app.test']", "Origin: https://appxtest", ""},
		{`origins: ['https://\w+\.test']`, origin, "https://app.test"},
		{`origins: ['https://\w+\.test']`, origin + ".other", ""},
		{`origins: ['app\d\.example\.com']`, "Origin: https://app1.example.com:8443", "https://app1.example.com:8443"},
		{`origins: ['app\d\.example\.com']`, "Origin: https://app1.example.com.other", ""},
		{"origins: [one.test, app.test]", origin, ""},
		{"allow_origin_absent: false", "X: y", ""},
	} {
		r.with("cors: "+c.config).ask("/", c.sent).from("a").has(allow + "Origin: " + c.want)
	}
	r.with("cors: credentials: true, exposed_headers: [A, B]").ask("/", origin).has(allow+"Credentials: true", "Vary: Origin", "Access-Control-Expose-Headers: A,B")
	r.ask("/").has(allow+"Origin: *", allow+"Credentials")

	preflight := []string{origin, "Access-Control-Request-Method: PUT", "Access-Control-Request-Headers: x-asked", "Access-Control-Request-Private-Network: true"}
	r.with("cors", "key-auth").ask("OPTIONS /", preflight...).is(200, "").from("").
		has(allow+"Origin: *", allow+"Methods: GET,HEAD,PUT,PATCH,POST,DELETE,OPTIONS,TRACE,CONNECT", allow+"Headers: x-asked", "Access-Control-Max-Age", allow+"Private-Network")
	r.with("cors: methods: [GET, PUT], headers: [A, B], max_age: 60, private_network: true").ask("OPTIONS /", preflight...).
		has(allow+"Methods: GET,PUT", allow+"Headers: A,B", "Access-Control-Max-Age: 60", allow+"Private-Network: true")
	r.with("cors: preflight_continue: true").ask("OPTIONS /", preflight...).from("a").has(allow + "Origin")
}

func TestARefusalStillPassesEveryResponseStep(t *testing.T) {
	newRig(t).with("cors", "key-auth", "correlation-id: echo_downstream: true", "response-transformer: add: {headers: ['X-Edge:1'], json: ['help:docs']}", "request-termination").
		ask("/", "Kong-Request-ID: mine").is(401, "No API key found in request").has("Access-Control-Allow-Origin: *", "X-Edge: 1", "Kong-Request-ID: mine")
}

func TestRequestTransformer(t *testing.T) {
	edits := func(list string) string {
		return fmt.Sprintf(`request-transformer: remove: {%[1]s: [gone]}, rename: {%[1]s: ['old:new', 'absent:never']}, replace: {%[1]s: ['new:b:c', 'absent:x']},
		  add: {%[1]s: ['new:ignored', 'gone:back']}, append: {%[1]s: ['new:d']}`, list)
	}
	r := newRig(t).with(edits("headers"))
	r.ask("/", "Gone: 1", "Old: a").passedOn("Gone: back", "Old", "New: b:c|d", "Absent", "Never")
	r.with(edits("querystring")).ask("/?keep=%41&gone=1&old=a").at("/?keep=%41&new=b%3Ac&gone=back&new=d")
	r.with(edits("body")).ask("POST /", formBody, "=gone=1&old=a").withBody("new=b%3Ac&gone=back&new=d")
	r.ask("POST /", jsonBody+"; charset=utf-8", `={"gone": 1, "old": {}, "keep": 1.10}`).withBody(`{"keep":1.10,"gone":"back","new":["b:c","d"]}`)
	r.ask("POST /", "Content-Type: text/plain", "=gone=1").withBody("gone=1")
	r.ask("POST /", jsonBody, "=[1]").withBody("[1]")
	r.ask("POST /", jsonBody, `={"gone": 1,}`).is(400, "The request body is not valid JSON")
	r.ask("POST /", "Content-Type: multipart/form-data; boundary=x", "=--x--").is(415, "A multipart body is not supported here")

	a := r.with(`request-transformer: http_method: PUT, replace: {uri: '/v2/$(uri_captures.id)/$(uri_captures[2])', headers: ['host:inner.test']}`).ask("/users/a%2Fb/cart?q=1").at("/v2/a%2Fb/cart?q=1")
	a.check("the method and host", a.seen.Method+" "+a.seen.Host, "PUT inner.test")
}

func TestAFormIsCopiedToTheQueryOfAGet(t *testing.T) {
	r := newRig(t).with("request-transformer: http_method: GET, remove: {querystring: [gone]}")
	r.ask("POST /?a=0", formBody, "=a=1&gone=1&b=x y#z").at("/?a=0&a=1&b=x+y%23z")
	r.ask("POST /", jsonBody, `={"a": 1}`).at("/")
	verify.Equal(t, "the status for a long form", r.ask("POST /", formBody, "=a="+strings.Repeat("x", 64<<10)).status, http.StatusRequestEntityTooLarge)
}

func TestAnUnderscoreInAHeadersNameFindsADash(t *testing.T) {
	r := newRig(t).with("key-auth: key_names: [api_key]", "request-transformer: add: {headers: ['X-Out:$(headers.x_user)']}")
	r.ask("/", "Api-Key: ann-key", "X-User: bob").passedOn("X-Consumer-Username: ann", "Api-Key", "X-Out: bob")
	r.ask("/?api-key=ann-key").is(401, "No API key found in request")
}

func TestTemplatesKeepTextAsText(t *testing.T) {
	r := newRig(t).with(`request-transformer: remove: {headers: [x-in]}, replace: {uri: '/t/$(query_params.p)'},
	  add: {headers: ['X-Out:$(query_params.h)'], querystring: ['from:$(headers["x-in"])']}`)
	r.ask("/?p=a/b%3Fc&h=$(headers.x-in)", "X-In: 1&admin=true").passedOn("X-Out: $(headers.x-in)").at("/t/a%2Fb%3Fc?p=a/b%3Fc&h=$(headers.x-in)&from=1%26admin%3Dtrue")
	r.ask("/?h=a%0D%0AX-Admin:+1").is(400, "The request has text that cannot go into a header")
	r.ask("/?p=..").is(400, "The request has text that cannot go into a path")
}

func TestResponseTransformer(t *testing.T) {
	r := newRig(t)
	r.backend("a", func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Content-Type", request.URL.Query().Get("type"))
		w.Header().Set("Old", "1"+request.Header.Get("Accept-Encoding"))
		if request.URL.Query().Has("gzip") {
			w.Header().Set("Content-Encoding", "gzip")
		}
		_, _ = io.WriteString(w, `{"secret": 1, "old": [1e400], "n": 1, "list": [1]}`)
	})
	r.with(`response-transformer: remove: {json: [secret]}, rename: {headers: ['old:new'], json: ['old:new']}, replace: {json: ['n:2.5', 'absent:1'], json_types: [number]},
	  add: {json: ['ok:true', 's:<"x">'], json_types: [boolean]}, append: {headers: ['new:2'], json: ['list:2']}`)
	a := r.ask("/?type=application/json", "Accept-Encoding: gzip").has("Old", "New: 1|2")
	a.check("the body", a.body, `{"new":[1e400],"n":2.5,"ok":true,"s":"<\"x\">","list":[1,"2"]}`)
	r.ask("HEAD /?type=application/json").is(200, "").has("Content-Length")
	if a := r.ask("/?type=text/plain"); !strings.Contains(a.body, "secret") {
		t.Errorf("text was changed to %s", a.body)
	}
	r.ask("/?type=application/json&gzip").is(502, "An invalid response was received from the upstream server")
}

func TestCorrelationID(t *testing.T) {
	const uuid = `[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`
	r := newRig(t)
	for generator, form := range map[string]string{"uuid": uuid, "'uuid#counter'": uuid + `#\d+`, "tracker": `127\.0\.0\.1(-\d+){5}\.\d{3}`} {
		r.with("correlation-id: header_name: Trace, echo_downstream: true, generator: " + generator)
		first, second := r.ask("/", "Trace: "), r.ask("/").seen.Header.Get("Trace")
		id := first.seen.Header.Get("Trace")
		if first.has("Trace: " + id); id == second || !regexp.MustCompile("^"+form+"$").MatchString(id) {
			t.Errorf("%s gave %q and %q", generator, id, second)
		}
	}
	r.with("correlation-id").ask("/", "Kong-Request-ID: mine").passedOn("Kong-Request-ID: mine").has("Kong-Request-ID")
}

func TestIPRestriction(t *testing.T) {
	r := newRig(t)
	r.with("ip-restriction: allow: [127.0.0.0/8, '::1']").ask("/").from("a")
	r.with("ip-restriction: deny: [192.0.2.1]").ask("/").from("a")
	r.with("ip-restriction: allow: [192.0.2.1]").ask("/", "X-Forwarded-For: 192.0.2.1").is(403, "IP address not allowed: 127.0.0.1")
	r.with("ip-restriction: allow: [127.0.0.0/8], deny: [127.0.0.1], status: 404, message: Gone").ask("/").is(404, "Gone")
}

func TestRequestSizeLimiting(t *testing.T) {
	const tooLarge = "Request size limit exceeded"
	r, kilobyte := newRig(t).with("request-size-limiting: allowed_payload_size: 1, size_unit: kilobytes, require_content_length: true"), strings.Repeat("x", 1024)
	chunked := func(body string) answer {
		request := r.request("POST /", "="+body)
		request.ContentLength = -1
		return r.send(request)
	}
	r.ask("POST /", "="+kilobyte).withBody(kilobyte)
	r.ask("POST /", "=x"+kilobyte).is(413, tooLarge)
	r.ask("POST /", "=x"+kilobyte, "Expect: 100-continue").is(417, tooLarge)
	chunked(kilobyte).withBody(kilobyte)
	chunked("x"+kilobyte).is(413, tooLarge)
	r.ask("/").is(411, "A valid Content-Length header is required")
}

func TestRequestTermination(t *testing.T) {
	r := newRig(t)
	for config, want := range map[string]string{
		"":                                     `503 {"message":"Service unavailable"}`,
		"status_code: 418":                     "418 ",
		"status_code: 403, message: Closed":    `403 {"message":"Closed"}`,
		"body: <p>, content_type: text/html":   "503 <p>",
		"status_code: 404, trigger: x-request": `404 {"message":"Not found"}`,
	} {
		a := r.with("request-termination: " + config).ask("/?x-request")
		a.check(config, fmt.Sprint(a.status, " ", a.body), want)
	}
	r.with("request-termination: trigger: stop").ask("/").from("a")
	r.ask("/", "Stop: 1").is(503, "Service unavailable")
	if a := r.with("request-termination: echo: true").ask("POST /p?q=1", "=sent"); !strings.Contains(a.body, `"path":"/p","query":{"q":["1"]}`) || !strings.Contains(a.body, `"raw_body":"sent"`) {
		t.Errorf("the echo is %s", a.body)
	}
}
