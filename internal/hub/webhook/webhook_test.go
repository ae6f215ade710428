package webhook_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	clocktesting "k8s.io/utils/clock/testing"

	"github.com/slipway/slipway/internal/hub/announce/plan"
	"github.com/slipway/slipway/internal/hub/webhook"
	"github.com/slipway/slipway/internal/verify"
)

const rawKey = "twenty-four bytes of key"

var (
	key    = base64.StdEncoding.EncodeToString([]byte(rawKey))
	moment = plan.Moment{
		ID: "abc", Type: plan.Succeeded, Time: time.Unix(60, 0).UTC(), Tenant: "slipway", Placement: "shop",
		Release: 2, Attempt: 1, Revision: "<!channel> & co", Message: "Release 2 succeeded", URL: "https://example.com/#/",
	}
)

func open(t *testing.T, format webhook.Format, files map[string]string) (*webhook.Webhook, error) {
	folder := t.TempDir()
	for name, text := range files {
		verify.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text+"\n"), 0o600))
	}
	return webhook.New(folder, format, clocktesting.NewFakePassiveClock(time.Unix(100, 0)))
}

func TestABodyIsSignedAndTextStaysText(t *testing.T) {
	for format, want := range map[webhook.Format]map[string]any{
		webhook.JSON: {
			"version": 1.0, "id": "abc", "type": "Succeeded", "time": "1970-01-01T00:01:00Z", "tenant": "slipway", "placement": "shop",
			"release": 2.0, "attempt": 1.0, "revision": "<!channel> & co", "message": "Release 2 succeeded", "url": "https://example.com/#/",
		},
		webhook.Slack: {"text": "slipway/shop: Release 2 succeeded (&lt;!channel&gt; &amp; co) <https://example.com/#/>", "mrkdwn": false, "unfurl_links": false},
	} {
		var got map[string]any
		receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			mac := hmac.New(sha256.New, []byte(rawKey))
			mac.Write([]byte("abc.100." + string(body)))
			signed := r.Header.Get("webhook-id") + " " + r.Header.Get("webhook-timestamp") + " " + r.Header.Get("webhook-signature")
			if signed != "abc 100 v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) || json.Unmarshal(body, &got) != nil {
				w.WriteHeader(http.StatusUnauthorized)
			}
		}))
		hook, err := open(t, format, map[string]string{"url": receiver.URL, "key": "whsec_" + key})
		verify.NoError(t, err)
		verify.NoError(t, hook.Deliver(t.Context(), moment))
		receiver.Close()
		verify.Equal(t, string(format), got, want)
	}
}

func TestBothKeysSignDuringARotation(t *testing.T) {
	const previous = "the key that was used before"
	var got, want []string
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		got = strings.Split(r.Header.Get("webhook-signature"), " ")
		for _, key := range []string{rawKey, previous} {
			mac := hmac.New(sha256.New, []byte(key))
			mac.Write([]byte("abc.100." + string(body)))
			want = append(want, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
		}
	}))
	hook, err := open(t, webhook.JSON, map[string]string{"url": receiver.URL, "key": key, "previous-key": base64.StdEncoding.EncodeToString([]byte(previous))})
	verify.NoError(t, err)
	verify.NoError(t, hook.Deliver(t.Context(), moment))
	receiver.Close()
	verify.Equal(t, "the signatures", got, want)
}

func TestAFailureNamesNoSecret(t *testing.T) {
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/hush/moved":
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case "/hush/cut":
			panic(http.ErrAbortHandler)
		}
	}))
	defer receiver.Close()
	for _, c := range []struct {
		format webhook.Format
		files  map[string]string
		want   string
	}{
		{webhook.Slack, map[string]string{"url": receiver.URL + "/hush/moved"}, "status 307"},
		{webhook.Slack, map[string]string{"url": receiver.URL + "/hush/cut"}, "EOF"},
		{webhook.Slack, map[string]string{"url": "hush"}, "http or https"},
		{webhook.Slack, nil, "reading the webhook's address"},
		{webhook.JSON, map[string]string{"url": receiver.URL}, "reading the webhook's key"},
		{webhook.JSON, map[string]string{"url": receiver.URL, "key": "hush"}, "at least 24 bytes"},
		{"teams", nil, "must be json or slack"},
	} {
		hook, err := open(t, c.format, c.files)
		if err == nil {
			err = hook.Deliver(t.Context(), moment)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%v: got %v, want %q and no secret", c.files, err, c.want)
		}
	}
}
