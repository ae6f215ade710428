package githost_test

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/commitstatus/plan"
	"github.com/slipway/slipway/internal/hub/githost"
	"github.com/slipway/slipway/internal/verify"
)

// host is an HTTPS server on loopback, and a good request for it.
type host struct {
	*httptest.Server
	githost.Request
	connections atomic.Int32
}

func serve(t *testing.T, provider v1alpha1.GitProvider, handler http.Handler) *host {
	h := &host{Server: httptest.NewUnstartedServer(handler)}
	h.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			h.connections.Add(1)
		}
	}
	h.StartTLS()
	t.Cleanup(h.Close)
	h.Request = githost.Request{
		Source: v1alpha1.SourceSpec{
			Git:          &v1alpha1.GitSource{URL: h.URL + "/acme/shop.git", Ref: v1alpha1.GitRef{Branch: "main"}},
			CommitStatus: &v1alpha1.CommitStatus{Provider: provider, SecretRef: v1alpha1.SourceSecretReference{Name: "status"}},
		},
		AllowPrivate: true, Secret: map[string][]byte{"token": []byte(token + "\n")},
		Certificates: map[string][]byte{"ca.crt": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: h.Certificate().Raw})},
		SHA:          commit, Context: "slipway/payments/shop", State: plan.Failure, Description: strings.Repeat("x", plan.MaxDescription),
		TargetURL: "https://slipway.example.com/#/tenants/payments/placements/shop/releases/1",
	}
	return h
}

func (h *host) post(t *testing.T) (err error) {
	h.Pipeline, err = githost.New().Post(t.Context(), h.Request)
	return err
}

func TestAStatusEndsInTheGitLabPipelineWhereItBegan(t *testing.T) {
	for want, later := range map[int64][]int64{1: {1, 2}, 2: {2}} {
		mock := newGitLab()
		h := serve(t, v1alpha1.ProviderGitLab, mock)
		h.Source.Git.Ref, h.Tag = v1alpha1.GitRef{Semver: "1.x"}, "v1.2.0"
		mock.pipelines, h.State = []int64{1}, plan.Pending
		verify.NoError(t, h.post(t))
		mock.pipelines, h.State = later, plan.Success
		verify.NoError(t, h.post(t))
		verify.Equal(t, "the ref", mock.posted()[0].Ref, "v1.2.0")
		verify.Equal(t, "the pipeline of the outcome", mock.posted()[1].Pipeline, want)
	}
}

func TestEachHostAcceptsEveryStateAndARepeatedPost(t *testing.T) {
	for _, test := range []struct {
		provider    v1alpha1.GitProvider
		mock        *mock
		ref, states string
	}{
		{v1alpha1.ProviderGitHub, newGitHub(), "", "pending pending failure pending success error"},
		{v1alpha1.ProviderGitLab, newGitLab(), "main", "running failed running success canceled"},
	} {
		h := serve(t, test.provider, test.mock)
		for _, h.State = range []plan.State{plan.Pending, plan.Pending, plan.Failure, plan.Pending, plan.Success, plan.Canceled} {
			verify.NoError(t, h.post(t))
		}
		var want []status
		for state := range strings.FieldsSeq(test.states) {
			want = append(want, status{State: state, Context: h.Context, Description: h.Description, Ref: test.ref, TargetURL: h.TargetURL})
		}
		verify.Equal(t, string(test.provider), test.mock.posted(), want)
	}
}

func TestAnErrorSaysWhetherOtherStatusesCanStillBePosted(t *testing.T) {
	for provider, mock := range map[v1alpha1.GitProvider]*mock{v1alpha1.ProviderGitHub: newGitHub(), v1alpha1.ProviderGitLab: newGitLab()} {
		h := serve(t, provider, mock)
		fails := func(what string, isRefusal bool) {
			answer, isAnswer := errors.AsType[*githost.Error](h.post(t))
			if !isAnswer || answer.IsRefusal() != isRefusal || strings.Contains(answer.Error(), "private") {
				t.Errorf("%s, %s: got %v", provider, what, answer)
			}
		}
		h.SHA = strings.Repeat("f", 40)
		fails("an unknown commit", true)
		h.SHA, h.Secret["token"] = commit, []byte("wrong")
		fails("a wrong token", false)
	}
}

func TestARateLimitSaysHowLongToWait(t *testing.T) {
	inFiveMinutes := fmt.Sprint(time.Now().Add(5 * time.Minute).Unix())
	for want, headers := range map[time.Duration][]string{
		0:               {"X-RateLimit-Remaining", "7", "X-RateLimit-Reset", inFiveMinutes},
		2 * time.Minute: {"Retry-After", "120"},
		5 * time.Minute: {"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", inFiveMinutes},
		time.Hour:       {"Retry-After", "999999999"},
	} {
		err := serve(t, v1alpha1.ProviderGitHub, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			for i := 0; i < len(headers); i += 2 {
				w.Header().Set(headers[i], headers[i+1])
			}
			w.WriteHeader(http.StatusForbidden)
		})).post(t)
		if answer, isAnswer := errors.AsType[*githost.Error](err); !isAnswer || answer.RetryAfter.Round(time.Minute) != want || answer.MinDelay != time.Minute {
			t.Errorf("%v: got %v, want a pause of %s", headers, err, want)
		}
	}
}

func TestTheTokenFollowsNoRedirect(t *testing.T) {
	other := serve(t, v1alpha1.ProviderGitLab, newGitLab())
	h := serve(t, v1alpha1.ProviderGitLab, http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	verify.Error(t, "a redirect", h.post(t), "redirects are not followed")
	verify.Equal(t, "connections to the other host", other.connections.Load(), 0)
}

func TestWhatIsNotAllowedMakesNoConnection(t *testing.T) {
	for want, change := range map[string]func(*host){
		"allowPrivateSources":          func(h *host) { h.AllowPrivate = false },
		"needs insecure: true":         func(h *host) { h.Source.CommitStatus.Address = "http://" + h.Listener.Addr().String() },
		"the Secret status is missing": func(h *host) { h.Secret = nil },
		"ca.crt has no certificate":    func(h *host) { h.Certificates = map[string][]byte{"ca.crt": []byte("text")} },
		"invalid header":               func(h *host) { h.Secret["token"] = []byte(token + "\nmore") },
	} {
		h := serve(t, v1alpha1.ProviderGitHub, newGitHub())
		change(h)
		err := h.post(t)
		verify.Error(t, want, err, want)
		if connections := h.connections.Load(); connections > 0 || strings.Contains(fmt.Sprint(err), token) {
			t.Errorf("there were %d connections, and the error is: %v", connections, err)
		}
	}
}

func TestAnUnknownCertificateGetsNoToken(t *testing.T) {
	mock := newGitHub()
	h := serve(t, v1alpha1.ProviderGitHub, mock)
	h.Certificates = nil
	verify.Error(t, "posting", h.post(t), "certificate")
	verify.Equal(t, "the statuses", mock.posted(), nil)
}

func TestAnAnswerWhoseBodyNeverEndsIsNotAwaited(t *testing.T) {
	ctx, end := context.WithCancel(t.Context())
	defer end()
	verify.NoError(t, serve(t, v1alpha1.ProviderGitHub, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(http.StatusCreated)
		w.(http.Flusher).Flush()
		<-ctx.Done()
	})).post(t))
}
