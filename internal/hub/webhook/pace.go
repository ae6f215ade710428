package webhook

import (
	"net/http"
	"sync"
	"time"

	"github.com/slipway/slipway/internal/controller/retryafter"
)

const (
	firstSlowdown, longestSlowdown = time.Second, time.Minute
	longestRetryAfter              = time.Hour
	// addressRecheck is how often a waiting call looks for a new address.
	addressRecheck = 30 * time.Second
)

// pace is what the receiver has said about further calls. It holds for the calls of all releases, until the address changes.
type pace struct {
	mu        sync.Mutex
	address   string
	gone      bool
	notBefore time.Time
	slowdown  time.Duration
}

// holdsUntil returns when to try again, or zero if address may be called now.
func (p *pace) holdsUntil(address string, now time.Time) time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	if address != p.address {
		p.address, p.gone, p.notBefore, p.slowdown = address, false, time.Time{}, 0
	}
	switch recheck := now.Add(addressRecheck); {
	case p.gone || p.notBefore.After(recheck):
		return recheck
	case p.notBefore.After(now):
		return p.notBefore
	}
	return time.Time{}
}

// record takes note of an answer.
func (p *pace) record(address string, response *http.Response, now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if address != p.address {
		return
	}
	wait := min(retryafter.Delay(response.Header.Get("Retry-After"), now), longestRetryAfter)
	switch status := response.StatusCode; {
	case status/100 == 2:
		p.slowdown, wait = 0, 0
	case status == http.StatusGone:
		p.gone = true
	case status == http.StatusTooManyRequests, status == http.StatusBadGateway, status == http.StatusGatewayTimeout:
		p.slowdown = min(max(2*p.slowdown, firstSlowdown), longestSlowdown)
		wait = max(wait, p.slowdown)
	}
	if until := now.Add(wait); until.After(p.notBefore) {
		p.notBefore = until
	}
}

func (p *pace) isGone() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.gone
}
