package analysis_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/rollout/analysis/provider"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/verify"
)

const once = "consecutiveErrorLimit: 0, noDataTimeout: 1s, "

// networkRig has the real transports, and a server on loopback.
func networkRig(t *testing.T, handler http.HandlerFunc) (r *rig, url string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	r = newRig(t, nil)
	r.http = provider.NewTransports()
	return r, server.URL
}

func (r *rig) secret(namespace, value string) {
	verify.NoError(r.T, r.Create(r.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "access"}, Data: map[string][]byte{"key": []byte(value)}}))
}

const secretArg = `args: [{name: secret, valueFrom: {secretKeyRef: {name: access, key: key}}}], `

func TestWhatAWebServerSays(t *testing.T) {
	for _, c := range []struct {
		body, path, condition string
		phase                 v1alpha1.AnalysisPhase
		message               string
	}{
		{`{"message":"It worked!"}`, "{$.message}", "result == 'It worked!'", successful, ""},
		{`{"data":{"ok":true,"rate":"0.95"}}`, "{$.data}", "result.ok && asFloat(result.rate) >= 0.9", successful, ""},
		{`{"n":3}`, "", "result.n == 3", successful, ""},
		{"OK\n", "", "result == 'OK'", successful, ""},
		{`{"ok":false}`, "{$.ok}", "result", failed, "(false)"},
		{`[{"ok":true},{"ok":false}]`, "{$[*].ok}", "result == true", failed, "([true, false])"},
		{`[0.01, 0.9]`, "", "result[0] < 0.05", failed, ""},
		{`{"other":1}`, "{$.ok}", "result != false", inconclusive, "empty"},
		{`{"ok":null}`, "{$.ok}", "result != false", inconclusive, "empty"},
		{`{"a":null}`, "{$.a.b[0]}", "result != false", inconclusive, "empty"},
		{`{"a":[]}`, "{$.a[0]}", "result != false", inconclusive, "empty"},
		{`{"a":1}`, "{$.a[0]}", "result != false", errored, "jsonPath does not fit the answer"},
		{`[]`, "", "all(result, # < 1)", inconclusive, "empty"},
		{``, "", "result != 'bad'", inconclusive, "empty"},
		{`{"rate":"NaN"}`, "", "!(asFloat(result.rate) > 1)", inconclusive, "not a number"},
		{`<html>`, "{$.ok}", "result", errored, "the answer is not JSON"},
		{`{"ok":null,"n":1}`, "", "result.ok", errored, "a condition does not fit the result"},
		{`"\u001b[2Jx"`, "", "asInt(result) > 1", errored, `"\x1b[2Jx" is not a number`},
		{strings.Repeat("x", 1<<20+1), "", "result != ''", errored, "larger than 1 MiB"},
	} {
		t.Run(c.condition, func(t *testing.T) {
			newRig(t, says(c.body)).startMetric(fmt.Sprintf(once+`successCondition: %q, provider: {web: {url: "http://web.test", jsonPath: %q}}`, c.condition, c.path)).ends(c.phase, c.message)
		})
	}
}

func TestWhatPrometheusSays(t *testing.T) {
	for _, c := range []struct {
		data    string
		phase   v1alpha1.AnalysisPhase
		message string
	}{
		{`"scalar","result":[1,"0.01"]`, successful, ""},
		{`"scalar","result":[1,"0.9"]`, failed, "(0.9)"},
		{`"matrix","result":[{"values":[[1,"0.01"],[2,"NaN"]]},{"values":[[1,"0.02"]]}]`, successful, ""},
		{`"matrix","result":[{"values":[[1,"0.01"]]},{"values":[[1,"0.02"],[2,"0.9"]]}]`, failed, ""},
		{`"matrix","result":[{"values":[[1,"0.01"]]},{"values":[[1,"NaN"]]}]`, inconclusive, ""},
		{`"vector","result":[{"histogram":[1,{"count":"1"}]}]`, errored, "a series has no value"},
		{`"string","result":[1,"0"]`, errored, `its type is "string"`},
		{`"scalar","result":null`, errored, "not a result of numbers"},
		{`"scalar","result":[1]`, errored, "not a result of numbers"},
		{`"vector","result":[{"value":[]}]`, errored, "not a result of numbers"},
	} {
		t.Run(c.data, func(t *testing.T) {
			newRig(t, says(`{"status":"success","data":{"resultType":`+c.data+`}}`)).startMetric(once+below).ends(c.phase, c.message)
		})
	}
}

func TestAPartialAnswerIsNoEvidence(t *testing.T) {
	partial := says(`{"status":"success","warnings":["a store is down"],"data":{"resultType":"scalar","result":[1,"0.01"]}}`)
	newRig(t, partial).startMetric(once+below).ends(errored, "the answer has warnings")
	newRig(t, partial).startMetric(once+strings.Replace(below, "query:", "acceptWarnings: true, query:", 1)).ends(successful, "")
}

const awkward = `a"b\c&d=e/f?g #{{args.base}}`

func TestArgsReachAWebServerAsText(t *testing.T) {
	var got []string
	r, url := networkRig(t, func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		got = []string{request.Method, request.URL.EscapedPath(), request.URL.Query().Get("q"), request.Header.Get("X-Arg"), request.Header.Get("Content-Type"), string(body)}
		says("true")(w, request)
	})
	r.start(fmt.Sprintf(`args: [{name: base, value: "%s/v1"}, {name: a, value: %q}], metrics: [{name: m, successCondition: result, provider: {web: {
		method: POST, url: "{{args.base}}/{{args.a}}?q={{args.a}}", headers: [{key: X-Arg, value: "{{args.a}}"}], jsonBody: {list: ["{{args.a}}", 9007199254740993]}}}}]`, url, awkward))
	r.ends(successful, "")
	want := []string{"POST", "/v1/a%22b%5Cc&d=e%2Ff%3Fg%20%23%7B%7Bargs.base%7D%7D", awkward, awkward, "application/json", `{"list":["a\"b\\c\u0026d=e/f?g #{{args.base}}",9007199254740993]}`}
	verify.Equal(t, "the request", got, want)
}

func TestArgsReachPrometheusAsText(t *testing.T) {
	for _, padding := range []string{"", strings.Repeat(" ", 5000)} {
		var got []string
		r, url := networkRig(t, func(w http.ResponseWriter, request *http.Request) {
			got = []string{request.URL.Path, request.FormValue("query"), request.FormValue("start"), request.FormValue("end"), request.FormValue("step")}
			vectors("0")(w, request)
		})
		r.start(fmt.Sprintf(`args: [{name: base, value: "%s/prom/"}, {name: a, value: %q}, {name: w, value: 5m}], metrics: [{name: m, successCondition: result < 1, provider: {prometheus: {
			address: "{{args.base}}", query: 'rate(e{s="{{args.a}}"}[{{args.w}}]%s)', rangeQuery: {start: 'now() - duration("{{args.w}}")', end: now(), step: 1m}}}}]`, url, awkward, padding))
		r.ends(successful, "")
		want := []string{"/prom/api/v1/query_range", `rate(e{s="a\"b\\c&d=e/f?g #{{args.base}}"}[5m]` + padding + `)`, "2025-12-31T23:55:00Z", "2026-01-01T00:00:00Z", "60"}
		verify.Equal(t, "the request", got, want)
	}
}

func TestASecretReachesOnlyItsServer(t *testing.T) {
	const secret = "8675309123"
	echo := func(status int, encode func(string) string) http.HandlerFunc {
		return func(w http.ResponseWriter, request *http.Request) {
			w.WriteHeader(status)
			says(encode(request.Header.Get("X-Token")))(w, request)
		}
	}
	encoded := func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }
	for name, c := range map[string]struct {
		server    http.HandlerFunc
		condition string
		phase     v1alpha1.AnalysisPhase
	}{
		"in a refusal":           {echo(401, func(s string) string { return "bad token " + s }), "result", errored},
		"as a number":            {echo(200, func(s string) string { return s }), "result > 1", successful},
		"in an object":           {echo(200, func(s string) string { return `{"token":"` + s + `"}` }), "result.token == ''", failed},
		"encoded":                {echo(200, encoded), "result == ''", failed},
		"in a condition's error": {echo(200, func(s string) string { return "x" + s }), "asFloat(result) > 1", errored},
	} {
		t.Run(name, func(t *testing.T) {
			r, url := networkRig(t, c.server)
			r.secret(namespace, secret+"\n")
			r.start(fmt.Sprintf(secretArg+`metrics: [{name: m, `+once+`successCondition: %q, provider: {web: {url: %q, headers: [{key: X-Token, value: "{{args.secret}}"}]}}}]`, c.condition, url))
			r.ends(c.phase, "")
			if said := r.said.String(); strings.Contains(said, secret[:6]) || strings.Contains(said, encoded(secret)[:6]) || !strings.Contains(said, "withheld") {
				t.Errorf("it said %s", said)
			}
		})
	}
}

func TestASecretURLIsNeverQuoted(t *testing.T) {
	for url, message := range map[string]string{"http://hush.test/hush": "the request failed", "hush://%hush": "does not make an http"} {
		r := newRig(t, nil)
		r.http.Verified = store.Transport(func(request *http.Request) (*http.Response, error) {
			return nil, fmt.Errorf("dialling %s", request.URL.Host)
		})
		r.secret(namespace, url)
		r.start(secretArg+`metrics: [{name: m, `+once+`successCondition: result, provider: {web: {url: "{{args.secret}}"}}}]`).ends(errored, message)
		if strings.Contains(r.said.String(), "hush") {
			t.Errorf("it said %s", r.said.String())
		}
	}
}

func TestSecretsComeFromTheRunsOwnNamespace(t *testing.T) {
	r := newRig(t, says("true"))
	r.secret("other", "http://web.test")
	r.start(secretArg+`metrics: [{name: m, successCondition: result, provider: {web: {url: "{{args.secret}}"}}}]`).is(running, `arg "secret": there is no Secret shop/access`)
	r.secret(namespace, "http://web.test")
	r.ends(successful, "")
}

func TestAuthentication(t *testing.T) {
	for authentication, want := range map[string]string{
		`basicAuth: {username: me, password: "{{args.secret}}"}`:                         "Basic bWU6aHVzaA==",
		`oauth2: {tokenUrl: "URL/token", clientId: me, clientSecret: "{{args.secret}}"}`: "Bearer granted",
	} {
		r, url := networkRig(t, func(w http.ResponseWriter, request *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			if user, password, _ := request.BasicAuth(); request.URL.Path == "/token" && user == "me" && password == "hush" {
				says(`{"access_token":"granted","token_type":"bearer"}`)(w, request)
			} else {
				says(fmt.Sprint(request.Header.Get("Authorization") == want))(w, request)
			}
		})
		r.secret(namespace, "hush")
		r.start(secretArg+strings.ReplaceAll(`metrics: [{name: m, successCondition: result, provider: {web: {url: "URL", authentication: {`+authentication+`}}}}]`, "URL", url)).ends(successful, "")
	}
}

func TestRedirectsStayOnTheirHost(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		dump, _ := httputil.DumpRequest(request, false)
		t.Errorf("another server got %s", dump)
	}))
	defer elsewhere.Close()
	for to, phase := range map[string]v1alpha1.AnalysisPhase{"/here": successful, "/": errored, elsewhere.URL: errored} {
		r, url := networkRig(t, func(w http.ResponseWriter, request *http.Request) {
			if request.URL.Path == "/here" {
				says("true")(w, request)
			} else {
				http.Redirect(w, request, to, http.StatusTemporaryRedirect)
			}
		})
		r.startMetric(fmt.Sprintf(once+`successCondition: result, provider: {web: {url: %q}}`, url)).ends(phase, "")
	}
}

func TestOnlyInsecureAcceptsAnUnknownCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(says("true"))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	for insecure, phase := range map[bool]v1alpha1.AnalysisPhase{true: successful, false: errored} {
		r := newRig(t, nil)
		r.http = provider.NewTransports()
		r.startMetric(fmt.Sprintf(once+`successCondition: result, provider: {web: {url: %q, insecure: %t}}`, server.URL, insecure)).ends(phase, "")
	}
}

func TestAServerWithAPrivateAuthorityAndClientCertificatesIsReached(t *testing.T) {
	server := httptest.NewUnstartedServer(says("true"))
	server.Config.ErrorLog, server.TLS = log.New(io.Discard, "", 0), &tls.Config{MinVersion: tls.VersionTLS12, ClientAuth: tls.RequireAnyClientCert}
	server.StartTLS()
	defer server.Close()
	key, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	verify.NoError(t, err)
	certificate := strconv.Quote(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	authority, pair := "ca: "+certificate, "cert: "+certificate+`, key: "{{args.secret}}"`
	for _, c := range []struct {
		given   string
		phase   v1alpha1.AnalysisPhase
		message string
	}{
		{authority + ", " + pair, successful, ""},
		{pair, errored, "the server's certificate is not trusted"},
		{authority, errored, "the request failed"},
		{`ca: "{{args.secret}}"`, errored, "tls.ca has no certificate in PEM"},
		{`cert: "{{args.secret}}", key: "{{args.secret}}"`, errored, "are not a certificate and its key"},
		{"cert: " + certificate, errored, "give both cert and key"},
	} {
		r := newRig(t, nil)
		r.http = provider.NewTransports()
		r.secret(namespace, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
		r.start(fmt.Sprintf(secretArg+`metrics: [{name: m, `+once+`successCondition: result, provider: {web: {url: %q, tls: {%s}}}}]`, server.URL, c.given)).ends(c.phase, c.message)
	}
}

func TestAServerThatHangsIsAnError(t *testing.T) {
	r, url := networkRig(t, func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() })
	r.startMetric(fmt.Sprintf(once+`successCondition: result, provider: {web: {url: %q, timeoutSeconds: 1}}`, url)).ends(errored, "no answer within 1s")
}
