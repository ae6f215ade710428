package web

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/slipway/slipway/internal/web/watch"
)

const (
	// longestWait ends a request that has nothing new, before a browser or a proxy would.
	longestWait = 25 * time.Second
	// A page is described at most once in a pause, which is pauseFactor times as long as describing it took, within these bounds.
	shortestPause, longestPause, pauseFactor = 250 * time.Millisecond, 2 * time.Second, 50
	// detailWait is how long a page waits for what it can first be shown without.
	detailWait = 150 * time.Millisecond
)

// frame is what every live answer has around its page.
type frame struct {
	Hub  string `json:"hub,omitempty"`
	User string `json:"user"`
	// CanSignOut is set on the shared dashboard.
	CanSignOut bool `json:"canSignOut,omitempty"`
	// Page is nil if there is no such object, so that the browser waits for one.
	Page any `json:"page"`
}

// live answers once the page differs from the version that the request has, or
// with no content if it has not for long. A slow browser so skips versions, and queues none.
func (s *server) live(describe func(request) (any, error)) func(http.ResponseWriter, request) error {
	return func(w http.ResponseWriter, r request) error {
		end := time.Now().Add(longestWait)
		if expiry := r.user.Expiry; !expiry.IsZero() && expiry.Before(end) {
			end = expiry
		}
		waiting, cancel := context.WithDeadline(r.Context(), end)
		defer cancel()
		for {
			changed, began := r.user.Objects.Changed(), time.Now()
			page, err := describe(r)
			if err != nil {
				return err
			}
			body, err := json.Marshal(frame{s.Hub, r.user.Name, s.signsIn, page})
			if err != nil {
				return fmt.Errorf("encoding the page: %w", err)
			}
			pause, known := min(max(pauseFactor*time.Since(began), shortestPause), longestPause), r.FormValue("after")
			if version := fmt.Sprintf("%.12x", sha256.Sum256(body)); version != known {
				if w.Header().Set("Slipway-Version", version); known != "" { // The first answer may lack details.
					w.Header().Set("Slipway-Pause", fmt.Sprint(pause.Milliseconds()))
				}
				answer(w, http.StatusOK, json.RawMessage(body))
				return nil
			}
			select {
			case <-changed:
				time.Sleep(min(pause-time.Since(began), time.Until(end)))
			case <-waiting.Done():
			}
			if waiting.Err() != nil {
				w.WriteHeader(http.StatusNoContent)
				return nil
			}
		}
	}
}

// forDetails is the context of the reads that a page can first be shown without. They fail with an error for which isLoading is true.
func forDetails(r request) (context.Context, context.CancelFunc) {
	if r.FormValue("after") != "" { // Their arrival wakes the request.
		return context.WithTimeout(r.Context(), 0)
	}
	return context.WithTimeout(r.Context(), detailWait)
}

func isLoading(err error) bool { return errors.Is(err, watch.ErrLoading) }
