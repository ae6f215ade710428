package probe

import (
	"context"
	"iter"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// Result is one run of a probe.
type Result struct {
	// Err is why it failed.
	Err error
	// Decisive says that as many in a row have gone this way as the probe's threshold asks for.
	Decisive bool
}

// Watch runs a probe on its schedule, for a container that began at the given
// time, until ctx is cancelled or the caller stops asking.
func (t Target) Watch(ctx context.Context, probe *corev1.Probe, began time.Time) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		var successes, failures int32
		for due := began.Add(seconds(probe.InitialDelaySeconds)); pause(ctx, time.Until(due)) == nil; {
			due = time.Now().Add(seconds(probe.PeriodSeconds))
			result := Result{Err: t.Check(ctx, probe)}
			if result.Err == nil {
				successes, failures = successes+1, 0
				result.Decisive = successes >= probe.SuccessThreshold
			} else {
				successes, failures = 0, failures+1
				result.Decisive = failures >= probe.FailureThreshold
			}
			if ctx.Err() != nil || !yield(result) {
				return
			}
		}
	}
}
