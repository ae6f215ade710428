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
	timeout        = 20 * time.Second
	shortestKey    = 24
)

// Webhook is also the collector of its own metrics.
type Webhook struct {
	folder     string
	format     Format
	clock      clock.PassiveClock
	client     *http.Client
	pace       pace
	deliveries *prometheus.CounterVec
	gone       prometheus.GaugeFunc
}

// Describe implements prometheus.Collector.
func (w *Webhook) Describe(to chan<- *prometheus.Desc) { prometheus.DescribeByCollect(w, to) }

// Collect implements prometheus.Collector.
func (w *Webhook) Collect(to chan<- prometheus.Metric) {
	w.deliveries.Collect(to)
	w.gone.Collect(to)
}

// New makes a webhook whose address and key are the files url, key and previous-key of a
// folder. They are read for each delivery, so that they can be changed.
func New(folder string, format Format, clock clock.PassiveClock) (*Webhook, error) {
	if format != JSON && format != Slack {
		return nil, fmt.Errorf("the format is %q, and must be %s or %s", format, JSON, Slack)
	}
	deliveries := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "slipway_webhook_deliveries_total", Help: "Attempts to call the webhook."}, []string{"result"})
	deliveries.WithLabelValues("delivered")
	deliveries.WithLabelValues("failed")
	w := &Webhook{folder: folder, format: format, clock: clock, deliveries: deliveries, client: &http.Client{
		Timeout:       timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	w.gone = prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "slipway_webhook_gone", Help: "1 if the webhook's address has answered 410, and is no longer called."}, func() float64 {
		if w.pace.isGone() {
			return 1
		}
		return 0
	})
	_, _, err := w.settings()
	return w, err
}

// settings keeps the address and the key out of its errors: Slack's address is a secret too.
func (w *Webhook) settings() (address string, keys [][]byte, err error) {
	addressFile := filepath.Join(w.folder, "url")
	text, err := os.ReadFile(addressFile)
	if err != nil {
		return "", nil, fmt.Errorf("reading the webhook's address: %w", err)
	}
	address = strings.TrimSpace(string(text))
	if parsed, err := url.Parse(address); err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return "", nil, fmt.Errorf("%s must hold an http or https address", addressFile)
	}
	for _, name := range []string{"key", "previous-key"} {
		switch key, err := readKey(filepath.Join(w.folder, name)); {
		case errors.Is(err, fs.ErrNotExist) && (name != "key" || w.format == Slack): // Slack checks no signature.
		case err != nil:
			return "", nil, err
		default:
			keys = append(keys, key)
		}
	}
	return address, keys, nil
}

func readKey(file string) ([]byte, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("reading the webhook's key: %w", err)
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(string(text)), "whsec_"))
	if err != nil || len(key) < shortestKey {
		return nil, fmt.Errorf("%s must hold at least %d bytes in base64, as `openssl rand -base64 32` gives", file, shortestKey)
	}
	return key, nil
}

// Deliver fails unless the answer is a success. While the receiver has asked not to be called, it returns a *plan.PostponedError.
func (w *Webhook) Deliver(ctx context.Context, moment plan.Moment) error {
	address, keys, err := w.settings()
	if err == nil {
		if until := w.pace.holdsUntil(address, w.clock.Now()); !until.IsZero() {
			return &plan.PostponedError{Until: until}
		}
		err = w.post(ctx, address, keys, moment)
	}
	if err != nil {
		w.deliveries.WithLabelValues("failed").Inc()
		return fmt.Errorf("calling the webhook: %w", err)
	}
	w.deliveries.WithLabelValues("delivered").Inc()
	return nil
}

func (w *Webhook) post(ctx context.Context, address string, keys [][]byte, moment plan.Moment) error {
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
	var signatures []string
	for _, key := range keys {
		mac := hmac.New(sha256.New, key)
		mac.Write(fmt.Appendf(nil, "%s.%s.%s", moment.ID, timestamp, body))
		signatures = append(signatures, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	}
	if len(signatures) > 0 {
		request.Header.Set("Webhook-Signature", strings.Join(signatures, " "))
	}
	response, err := w.client.Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	w.pace.record(address, response, w.clock.Now())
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
