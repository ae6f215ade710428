package webhook

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/utils/clock"

	"github.com/slipway/slipway/internal/hub/announce/plan"
	"github.com/slipway/slipway/internal/verify"
)

// receiver answers in virtual time.
type receiver struct {
	status     int
	retryAfter string
	takes      time.Duration
	calls      []time.Duration
	started    time.Time
}

func (r *receiver) RoundTrip(request *http.Request) (*http.Response, error) {
	r.calls = append(r.calls, time.Since(r.started))
	select {
	case <-time.After(r.takes):
		return &http.Response{StatusCode: r.status, Header: http.Header{"Retry-After": {r.retryAfter}}, Body: http.NoBody}, nil
	case <-request.Context().Done():
		return nil, request.Context().Err()
	}
}

func (r *receiver) open(t *testing.T) *Webhook {
	folder := t.TempDir()
	verify.NoError(t, os.WriteFile(filepath.Join(folder, "url"), []byte("https://old.test"), 0o600))
	w, err := New(folder, Slack, clock.RealClock{})
	verify.NoError(t, err)
	w.client.Transport, r.started = r, time.Now()
	return w
}

// keepCalling offers another release's call each second, for a minute.
func keepCalling(t *testing.T, w *Webhook) {
	for i := range 60 {
		err := w.Deliver(t.Context(), plan.Moment{ID: fmt.Sprint(i)})
		if postponed, ok := errors.AsType[*plan.PostponedError](err); ok && !postponed.Until.After(time.Now()) {
			t.Fatalf("the call is postponed to the past: %v", err)
		}
		time.Sleep(time.Second)
	}
}

func TestTheReceiverSetsThePaceOfAllCalls(t *testing.T) {
	for want, r := range map[string]*receiver{
		"[0s 45s]":              {status: http.StatusServiceUnavailable, retryAfter: "45"},
		"[0s 1s 3s 7s 15s 31s]": {status: http.StatusTooManyRequests},
		"[0s]":                  {status: http.StatusGone},
	} {
		synctest.Test(t, func(t *testing.T) {
			keepCalling(t, r.open(t))
			verify.Equal(t, fmt.Sprint("the calls with ", r.status), fmt.Sprint(r.calls), want)
		})
	}
}

func TestAnAddressThatIsGoneShowsUntilItChanges(t *testing.T) {
	r := &receiver{status: http.StatusGone}
	w, registry := r.open(t), prometheus.NewRegistry()
	registry.MustRegister(w)
	gone := func() float64 {
		families, err := registry.Gather()
		verify.NoError(t, err)
		verify.Equal(t, "the metric", families[1].GetName(), "slipway_webhook_gone")
		return families[1].GetMetric()[0].GetGauge().GetValue()
	}
	verify.Error(t, "the first call", w.Deliver(t.Context(), plan.Moment{}), "410")
	verify.Equal(t, "gone", gone(), 1)
	r.status = http.StatusOK
	verify.NoError(t, os.WriteFile(filepath.Join(w.folder, "url"), []byte("https://new.test"), 0o600))
	verify.NoError(t, w.Deliver(t.Context(), plan.Moment{}))
	verify.Equal(t, "gone", gone(), 0)
}

func TestASlowAnswerCounts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &receiver{status: http.StatusOK, takes: 14 * time.Second}
		verify.NoError(t, r.open(t).Deliver(t.Context(), plan.Moment{}))
	})
}
