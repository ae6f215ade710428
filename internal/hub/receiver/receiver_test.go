package receiver_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/receiver"
	"github.com/slipway/slipway/internal/verify"
)

// The example in GitHub's page on validating webhook deliveries.
const (
	secret    = "It's a Secret to Everybody"
	body      = "Hello, World!"
	signature = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"
)

const signingKey = "thirty-two bytes make a good key"

// hub is a receiver in virtual time. Reading a Secret takes a while there.
type hub struct {
	t *testing.T
	client.Client
	receiver *receiver.Receiver
	mu       sync.Mutex
	writes   int
}

func onHub(t *testing.T, test func(*hub)) {
	synctest.Test(t, func(t *testing.T) {
		h, objects := &hub{t: t}, fake.NewClientBuilder().WithScheme(wiring.NewScheme())
		for name, token := range map[string]string{"shop": secret + "\n", "signed": "whsec_" + base64.StdEncoding.EncodeToString([]byte(signingKey)), "empty": ""} {
			objects.WithObjects(source("payments", name, name), &corev1.Secret{
				ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.SecretsNamespace("payments"), Name: name}, Data: map[string][]byte{"token": []byte(token)},
			})
		}
		h.Client = objects.WithObjects(source("payments", "plain", ""), source("payments", "lost", "missing"), source("other", "shop", "shop")).WithInterceptorFuncs(interceptor.Funcs{
			Get: func(ctx context.Context, c client.WithWatch, key client.ObjectKey, object client.Object, options ...client.GetOption) error {
				if _, isSecret := object.(*corev1.Secret); isSecret {
					time.Sleep(3 * time.Millisecond)
				}
				return c.Get(ctx, key, object, options...)
			},
			Patch: func(ctx context.Context, c client.WithWatch, object client.Object, patch client.Patch, options ...client.PatchOption) error {
				h.mu.Lock()
				defer h.mu.Unlock()
				h.writes++
				return c.Patch(ctx, object, patch, options...)
			},
		}).Build()
		h.receiver = receiver.New(t.Context(), wiring.NewAPI(h, h, clock.RealClock{}), logr.Discard())
		test(h)
	})
}

func source(tenant, name, secret string) *v1alpha1.Source {
	s := &v1alpha1.Source{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: name}}
	if secret != "" {
		s.Spec.Webhook = &v1alpha1.SourceWebhook{SecretRef: v1alpha1.SourceSecretReference{Name: secret}}
	}
	return s
}

func (h *hub) call(source string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(http.MethodPost, "/hooks/"+source, body), httptest.NewRecorder()
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	h.receiver.ServeHTTP(response, request)
	return response
}

func (h *hub) push() int {
	return h.call("payments/shop", strings.NewReader(body), "X-Hub-Signature-256", "sha256="+signature).Code
}

// settledWrites counts the writes to Sources, once all that are due have been made.
func (h *hub) settledWrites() int {
	time.Sleep(time.Minute)
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.writes
}

func (h *hub) pollTime(name string) time.Time {
	var source v1alpha1.Source
	verify.NoError(h.t, h.Get(h.t.Context(), client.ObjectKey{Namespace: "payments", Name: name}, &source))
	at, err := time.Parse(time.RFC3339Nano, source.Annotations[v1alpha1.PollAnnotation])
	verify.NoError(h.t, err)
	return at
}

func sign(key, text string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func TestEachHostsProofAsksForAPollAtOnce(t *testing.T) {
	standard := "v1," + base64.StdEncoding.EncodeToString(sign(signingKey, "7.1700000000."+body))
	for host, call := range map[string][]string{
		"GitHub":                  {"shop", "X-Hub-Signature-256", "sha256=" + signature},
		"Bitbucket":               {"shop", "X-Hub-Signature", "sha256=" + signature},
		"Gitea":                   {"shop", "X-Gitea-Signature", signature},
		"GitLab's secret token":   {"shop", "X-Gitlab-Token", secret},
		"GitLab's signing tokens": {"signed", "Webhook-Id", "7", "Webhook-Timestamp", "1700000000", "Webhook-Signature", "v1,b2xk " + standard},
	} {
		onHub(t, func(h *hub) {
			verify.Equal(t, host, h.call("payments/"+call[0], strings.NewReader(body), call[1:]...).Code, http.StatusAccepted)
			answered := time.Now()
			verify.Equal(t, host+": writes", h.settledWrites(), 1)
			verify.Equal(t, host+": the poll", h.pollTime(call[0]), answered)
		})
	}
}

func TestRefusalsAreAllAlikeAndAskForNothing(t *testing.T) {
	onHub(t, func(h *hub) {
		good, ofNoKey := []string{"X-Hub-Signature-256", "sha256=" + signature}, []string{"X-Hub-Signature-256", fmt.Sprintf("sha256=%x", sign("", body))}
		refuse := func(source, body string, headers []string) string {
			began := time.Now()
			response := h.call(source, strings.NewReader(body), headers...)
			return fmt.Sprint(response.Code, response.Header(), response.Body, time.Since(began))
		}
		want := refuse("payments/unknown", body, good)
		if !strings.HasPrefix(want, "401") {
			t.Errorf("an unknown Source got %s", want)
		}
		for what, got := range map[string]string{
			"no proof":                     refuse("payments/shop", body, nil),
			"another body":                 refuse("payments/shop", body+" ", good),
			"a part of the signature":      refuse("payments/shop", body, []string{"X-Gitea-Signature", signature[:32]}),
			"a wrong token":                refuse("payments/shop", body, []string{"X-Gitlab-Token", secret + "!"}),
			"another timestamp":            refuse("payments/signed", body, []string{"Webhook-Id", "7", "Webhook-Timestamp", "2", "Webhook-Signature", "v1," + base64.StdEncoding.EncodeToString(sign(signingKey, "7.1."+body))}),
			"an unknown tenant":            refuse("nobody/shop", body, good),
			"another tenant's secret":      refuse("other/shop", body, good),
			"a Source without a webhook":   refuse("payments/plain", body, ofNoKey),
			"a missing Secret":             refuse("payments/lost", body, ofNoKey),
			"an empty secret":              refuse("payments/empty", body, ofNoKey),
			"an empty secret and no proof": refuse("payments/empty", body, nil),
		} {
			verify.Equal(t, what, got, want)
		}
		verify.Equal(t, "writes", h.settledWrites(), 0)
	})
}

func TestAHundredPushesCoalesceAndTheLastIsNotLost(t *testing.T) {
	onHub(t, func(h *hub) {
		for range 100 {
			verify.Equal(t, "the answer", h.push(), http.StatusAccepted)
		}
		last := time.Now()
		verify.Equal(t, "writes", h.settledWrites(), 2)
		if at := h.pollTime("shop"); at.Before(last) {
			t.Errorf("the last push was at %s, and the last poll at %s", last, at)
		}
	})
}

// endless is a body of unknown length.
type endless struct{ read int }

func (e *endless) Read(into []byte) (int, error) {
	e.read += len(into)
	return len(into), nil
}

func TestTheBodyIsBounded(t *testing.T) {
	onHub(t, func(h *hub) {
		for _, source := range []string{"payments/shop", "payments/unknown"} {
			stream := &endless{}
			for _, body := range []io.Reader{stream, strings.NewReader(strings.Repeat("x", 4<<20+1))} {
				verify.Equal(t, source, h.call(source, body, "X-Gitlab-Token", secret).Code, http.StatusRequestEntityTooLarge)
			}
			if stream.read > 4<<20+1 {
				t.Errorf("%d bytes were read", stream.read)
			}
		}
		verify.Equal(t, "writes", h.settledWrites(), 0)
	})
}

func TestTheRateIsBoundedWhateverTheSource(t *testing.T) {
	onHub(t, func(h *hub) {
		var flood sync.WaitGroup
		for range 200 {
			flood.Go(func() { h.call("payments/unknown", nil) })
		}
		synctest.Wait()
		verify.Equal(t, "a push during the flood", h.push(), http.StatusTooManyRequests)
		verify.Equal(t, "an unknown Source during the flood", h.call("payments/unknown", nil).Code, http.StatusTooManyRequests)
		flood.Wait()
		verify.Equal(t, "a push afterwards", h.push(), http.StatusAccepted)
	})
}
