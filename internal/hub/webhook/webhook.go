// Package webhook posts what happens to releases, signed as the Standard Webhooks specification says.
package webhook

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/utils/clock"

	"github.com/slipway/slipway/internal/hub/announce/plan"
)

// Format is the shape of a request's body.
type Format string

// The formats.
const (
	JSON  Format = "json"
	Slack Format = "slack"
)

const (
	payloadVersion = 1
	timeout        = 10 * time.Second
	shortestKey    = 24
)

// Webhook is also the collector of its own metrics.
type Webhook struct {
	prometheus.Collector
	folder     string
	format     Format
	clock      clock.PassiveClock
	client     *http.Client
	deliveries *prometheus.CounterVec
}

// New makes a webhook whose address and key are the files url and key of a
// folder. They are read for each delivery, so that they can be changed.
func New(folder string, format Format, clock clock.PassiveClock) (*Webhook, error) {
	if format != JSON && format != Slack {
		return nil, fmt.Errorf("the format is %q, and must be %s or %s", format, JSON, Slack)
	}
	deliveries := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "slipway_webhook_deliveries_total", Help: "Attempts to call the webhook."}, []string{"result"})
	deliveries.WithLabelValues("delivered")
	deliveries.WithLabelValues("failed")
	w := &Webhook{Collector: deliveries, folder: folder, format: format, clock: clock, deliveries: deliveries, client: &http.Client{
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	_, _, err := w.settings()
	return w, err
}

// settings keeps the address and the key out of its errors: Slack's address is a secret too.
func (w *Webhook) settings() (address string, key []byte, err error) {
	addressFile, keyFile := filepath.Join(w.folder, "url"), filepath.Join(w.folder, "key")
	text, err := os.ReadFile(addressFile)
	if err != nil {
		return "", nil, fmt.Errorf("reading the webhook's address: %w", err)
	}
	address = strings.TrimSpace(string(text))
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return "", nil, fmt.Errorf("%s must hold an http or https address", addressFile)
	}
	text, err = os.ReadFile(keyFile)
	switch {
	case errors.Is(err, fs.ErrNotExist) && w.format == Slack: // Slack checks no signature.
		return address, nil, nil
	case err != nil:
		return "", nil, fmt.Errorf("reading the webhook's key: %w", err)
	}
	key, err = base64.StdEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(string(text)), "whsec_"))
	if err != nil || len(key) < shortestKey {
		return "", nil, fmt.Errorf("%s must hold at least %d bytes in base64, as `openssl rand -base64 32` gives", keyFile, shortestKey)
	}
	return address, key, nil
}

// Deliver fails unless the answer is a success.
func (w *Webhook) Deliver(ctx context.Context, moment plan.Moment) error {
	if err := w.post(ctx, moment); err != nil {
		w.deliveries.WithLabelValues("failed").Inc()
		return fmt.Errorf("calling the webhook: %w", err)
	}
	w.deliveries.WithLabelValues("delivered").Inc()
	return nil
}

func (w *Webhook) post(ctx context.Context, moment plan.Moment) error {
	address, key, err := w.settings()
	if err != nil {
		return err
	}
	body, err := w.body(moment)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return withoutAddress(err)
	}
	timestamp := strconv.FormatInt(w.clock.Now().Unix(), 10)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Webhook-Id", moment.ID)
	request.Header.Set("Webhook-Timestamp", timestamp)
	if key != nil {
		mac := hmac.New(sha256.New, key)
		mac.Write(fmt.Appendf(nil, "%s.%s.%s", moment.ID, timestamp, body))
		request.Header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	}
	response, err := w.client.Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	if err := response.Body.Close(); err != nil || response.StatusCode/100 == 2 {
		return err
	}
	return fmt.Errorf("it answered with status %d", response.StatusCode)
}

func withoutAddress(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

func (w *Webhook) body(moment plan.Moment) ([]byte, error) {
	if w.format == JSON {
		return json.Marshal(struct {
			Version int `json:"version"`
			plan.Moment
		}{payloadVersion, moment})
	}
	text := path.Join(moment.Tenant, moment.Placement) + ": " + moment.Message
	if moment.Revision != "" {
		text += " (" + moment.Revision + ")"
	}
	// Revisions and clusters' messages must not become mentions, links or markup.
	text = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(text)
	if moment.URL != "" {
		text += " <" + moment.URL + ">"
	}
	return json.Marshal(struct {
		Text     string `json:"text"`
		Markdown bool   `json:"mrkdwn"`
		Unfurl   bool   `json:"unfurl_links"`
	}{Text: text})
}
