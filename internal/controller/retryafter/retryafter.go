// Package retryafter reads the HTTP header Retry-After.
package retryafter

import (
	"net/http"
	"strconv"
	"time"
)

// Delay is how long the header's value, in seconds or as a date, asks to wait. It is zero for any other value.
func Delay(value string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return max(date.Sub(now), 0)
	}
	return 0
}
