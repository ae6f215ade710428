package proxy_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	. "github.com/slipway/slipway/internal/gateway/gatewaytest" //nolint:revive // The tests read as lists of objects.
	"github.com/slipway/slipway/internal/gateway/proxy"
	"github.com/slipway/slipway/internal/verify"
)

const mirrorToB = "filters: [{type: RequestMirror, requestMirror: {backendRef: {name: b, port: 80}}}], "

// copiesAtB has b report each request, and then fail it once release is closed.
func (r *rig) copiesAtB(release <-chan struct{}) <-chan string {
	copies := make(chan string, 10)
	r.backend("b", func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body) // The test compares it.
		copies <- request.Method + " " + request.RequestURI + " " + string(body)
		<-release
		w.WriteHeader(http.StatusInternalServerError)
	})
	return copies
}

func TestAMirrorGetsCopiesAndDelaysNoClient(t *testing.T) {
	r, release := newRig(t), make(chan struct{})
	copies := r.copiesAtB(release)
	r.load(Route("web", mirrorToB+To("a")))
	large := strings.Repeat("x", proxy.MaxMirroredBody+1)
	unsized := r.request("POST /large", "="+large)
	unsized.ContentLength = -1
	r.send(unsized).from("a").withBody(large)
	r.ask("POST /order?n=1", "=a book").from("a").withBody("a book")
	verify.Equal(t, "the first copy", <-copies, "POST /order?n=1 a book")
	r.ask("/list").from("a")
	verify.Equal(t, "the second copy", <-copies, "GET /list ")
	close(release)
	r.awaitSeries(`{backend="shop/b",route="shop/web",status="500"} 2`, `{backend="shop/a",route="shop/web",status="200"} 3`)
}

func TestACopyDoesNotGoRoundItsServicesPlugin(t *testing.T) {
	r, release := newRig(t), make(chan struct{})
	close(release)
	copies := r.copiesAtB(release)
	shared := []string{Plugin("id", "correlation-id", ""), "Service b +id", Route("web", mirrorToB+To("a"))}
	r.load(shared...)
	r.ask("/without").from("a")
	r.load(append(shared, "Service a +id")...)
	r.ask("/with").from("a")
	verify.Equal(t, "the only copy", <-copies, "GET /with ")
}

func TestAnExperimentsServiceHasItsOriginalsBindings(t *testing.T) {
	r := newRig(t, "Service b {metadata: {annotations: {slipway.dev/copy-of: a}}}", Plugin("auth", "key-auth", ""), Binding("lock", "auth", "service=a"), Route("web", To("b")))
	r.ask("/").is(http.StatusUnauthorized, "No API key found in request")
}
