package konnect

import (
	"errors"
	"net/http"
	"time"

	"github.com/slipway/slipway/internal/controller/retryafter"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/gateway/konnect/plan"
)

const (
	// recheck is how often Konnect is read for changes that others made.
	recheck      = time.Minute
	firstBackoff = 250 * time.Millisecond
	longestWait  = 10 * time.Minute
)

// attempt is the last try at programming a control plane. If it is lost, the next try only comes sooner.
type attempt struct {
	// input identifies what was to be programmed, and with which token.
	input   string
	refused map[plan.Source]string
	err     error
	// due is when to try again. backoff is zero unless Konnect was unavailable.
	due     time.Time
	backoff time.Duration
}

// isCurrent reports whether the next try is not due yet. While Konnect is
// unavailable, even a new input waits, so that changes do not add to Konnect's load.
func (a *attempt) isCurrent(input string, now time.Time) bool {
	return now.Before(a.due) && (a.input == input || a.backoff > 0)
}

func (a *attempt) schedule(previous *attempt, now time.Time) {
	wait := recheck
	if isOutage(a.err) {
		if a.backoff = firstBackoff; previous != nil {
			a.backoff = min(max(2*previous.backoff, firstBackoff), wiring.MaxBackoff)
		}
		wait = a.backoff
		if answer, ok := errors.AsType[*answerError](a.err); ok {
			wait = min(max(wait, retryafter.Delay(answer.retryAfter, now)), longestWait)
		}
	}
	a.due = now.Add(wait)
}

// isOutage reports whether the same call may well succeed later.
func isOutage(err error) bool {
	status := statusOf(err)
	return err != nil && (status == 0 || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout || status >= http.StatusInternalServerError)
}
