package sources_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/hub/commitstatus"
	"github.com/slipway/slipway/internal/hub/receiver"
	"github.com/slipway/slipway/internal/verify"
)

func (s *source) webhookURL() string {
	url, err := fleet.Receiver()
	must(s.t, err)
	return url + receiver.Path(s.tenant, s.name)
}

// callWebhook signs as GitHub does, and returns the HTTP status.
func (s *source) callWebhook(secret string) int {
	const body = `{"ref": "refs/heads/another", "repository": {"clone_url": "it is never read"}}`
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.webhookURL(), strings.NewReader(body))
	must(s.t, err)
	signature := hmac.New(sha256.New, []byte(secret))
	signature.Write([]byte(body))
	request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", signature.Sum(nil)))
	response, err := http.DefaultClient.Do(request)
	must(s.t, err)
	must(s.t, response.Body.Close())
	return response.StatusCode
}

func TestAWrongWebhookFetchesNothingAndAHundredGoodOnesFetchOnce(t *testing.T) {
	t.Parallel()
	name := unique("webhook")
	s, a := started(t, "webhook: {secretRef: {name: "+name+"}}")
	s.secret(name, "token", "right")
	s.repository.Commit("Change it", settings("2"))
	requests, fetches := len(s.server.Requests("")), s.server.Fetches()

	verify.Equal(t, "the answer to a wrong signature", s.callWebhook("wrong"), http.StatusUnauthorized)
	verify.Equal(t, "the requests to the Git server", len(s.server.Requests("")), requests)
	verify.Equal(t, "the request for a poll", s.get().Annotations[v1alpha1.PollAnnotation], "")

	for range 100 {
		verify.Equal(t, "the answer", s.callWebhook("right"), http.StatusAccepted)
	}
	a.succeeds(2, "2")
	verify.Equal(t, "the fetches", s.server.Fetches(), fetches+1)
}

func TestAHangingHostHoldsNoReleaseAndAFailingOneIsReported(t *testing.T) {
	t.Parallel()
	var hanging atomic.Int32
	recovered, name := make(chan struct{}), unique("status")
	host := fetchtest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		hanging.Add(1)
		select {
		case <-recovered:
			w.WriteHeader(http.StatusBadGateway)
		case <-t.Context().Done():
		}
	}))
	s := newSource(t, v1alpha1.DefaultTenant, settings("1"))
	s.secret(name, "token", "only-a-test-token")
	s.create(fmt.Sprintf("commitStatus: {provider: github, address: %q, secretRef: {name: %s}}", host.URL, name))
	must(t, hub.Patch(t.Context(), s.get(), mergePatch(`{"spec": {"git": {"url": %q}}}`, s.server.URL+"/acme/shop.git")))
	s.server.Intercept(func(_ http.ResponseWriter, r *http.Request) bool { // A status needs an owner in the URL.
		r.URL.Path = strings.TrimPrefix(r.URL.Path, "/acme")
		return false
	})
	s.poll()
	a := s.follow()
	eventually(t, func() error {
		if hanging.Load() == 0 {
			return fmt.Errorf("%s has posted no status", s.name)
		}
		return nil
	})
	a.succeeds(1, "1")
	s.push("Break it", map[string]string{"deploy/web.yaml": "{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {ports: [{port: 70000}]}}"})
	a.ends(2, v1alpha1.PhaseRolledBack, "1")

	close(recovered)
	eventually(t, func() error {
		var events corev1.EventList
		must(t, hub.List(t.Context(), &events, client.InNamespace(s.tenant), client.MatchingFields{"involvedObject.name": s.name, "reason": commitstatus.ReasonFailed}))
		if len(events.Items) == 0 {
			return fmt.Errorf("%s has no Event", s.name)
		}
		contains(t, events.Items[0].Message, "Cannot post the status of "+a.name)
		return nil
	})
}
