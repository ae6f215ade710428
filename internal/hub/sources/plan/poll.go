package plan

import (
	"encoding/binary"
	"hash/fnv"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
)

const (
	// firstRetry is the wait after a temporary failure. It doubles with each failure, up to the longer of maxBackoff and the interval.
	firstRetry = 2 * time.Second
	maxBackoff = 5 * time.Minute
	// recheck is the wait before trying again what needs only the hub.
	recheck = 5 * time.Second
	// maxRetryAfter limits how long a server can ask the hub to wait.
	maxRetryAfter = time.Hour
)

// IsPollDue reports whether to poll now. Every build follows a poll, so that a new Placement gets the current revision.
func IsPollDue(observed Observed, m Memory, now time.Time) bool {
	switch {
	case !observed.isActive(), now.Before(m.notBefore):
		return false
	case m.unrecorded != nil: // It is recorded first, so that endless pushes cannot keep every revision from being released.
		return false
	case !now.Before(m.nextPoll), requestOf(observed.Source) != m.request:
		return true
	}
	return m.failure == nil && len(outdated(observed, observed.Source.Status.Inputs, nil)) > 0
}

// NextPass is when a poll will be due, or applying the Placements is tried again. It is zero if neither will happen.
func NextPass(observed Observed, m Memory, now time.Time) time.Time {
	switch {
	case !observed.isActive():
		return time.Time{}
	case IsPollDue(observed, m, now):
		return now
	case m.applied.Reason.IsInProgress() && now.Add(recheck).Before(m.nextPoll):
		return now.Add(recheck)
	case requestOf(observed.Source) != m.request:
		return m.notBefore
	}
	return m.nextPoll
}

func requestOf(source *v1alpha1.Source) string { return source.Annotations[v1alpha1.PollAnnotation] }

// Poll is the outcome of one poll. It is empty if nothing was outdated.
type Poll struct {
	// Built is what was built and stored.
	Built *Built
	// Failure is why the revision could not be resolved, fetched or stored.
	Failure *builder.Failure
	// Job is the ID of the job that failed, if one did.
	Job string
}

// AfterPoll remembers a poll, and sets the time of the next.
func (m Memory) AfterPoll(observed Observed, poll Poll, now time.Time) Memory {
	source, failure := observed.Source, poll.Failure
	if failure != nil && failure.IsStale && !m.raced {
		m.raced, m.nextPoll = true, now // A push came between resolving and fetching, which is no trouble to report.
		return m
	}
	m.request, m.failure, m.failedJob, m.raced, m.unrecorded = requestOf(source), failure, "", false, poll.Built
	if failure != nil && (isRepeatable(failure.Reason) || failure.Reason == v1alpha1.ReasonVerificationFailed && source.Spec.Git != nil) {
		m.failedJob = poll.Job // In a registry, a signature is pushed after its artifact, and so is looked for again.
	}
	if poll.Built != nil {
		failure = poll.Built.temporary
	}

	interval := source.Spec.PollInterval()
	wait, failures := interval, m.failures
	switch m.failures = 0; {
	case failure == nil:
	case failure.Reason.IsInProgress():
		m.failures = failures + 1
		wait = min(min(firstRetry, interval)<<min(failures, 20), max(maxBackoff, interval))
		m.notBefore = now.Add(min(failure.RetryAfter, maxRetryAfter))
		wait = max(wait, m.notBefore.Sub(now))
	case failure.Reason == v1alpha1.ReasonSecretInvalid:
		wait = min(recheck, interval) // No watch reports these Secrets, and checking them costs the server nothing.
	}
	m.nextPoll = now.Add(wait + jitter(source, wait, now))
	return m
}

// isRepeatable reports whether a failure depends only on the files and keys, so that trying again would change nothing.
func isRepeatable(reason v1alpha1.Reason) bool {
	switch reason {
	case v1alpha1.ReasonBuildFailed, v1alpha1.ReasonDecryptionFailed, v1alpha1.ReasonSourceTooLarge:
		return true
	default:
		return false
	}
}

// jitter is up to a tenth of a wait, so that Sources which started together drift apart.
func jitter(source *v1alpha1.Source, wait time.Duration, now time.Time) time.Duration {
	hash := fnv.New64a()
	_, _ = hash.Write(binary.AppendVarint([]byte(source.Namespace+"/"+source.Name), now.UnixNano())) // A hash takes every write.
	return time.Duration(hash.Sum64() % uint64(wait/10+1)).Truncate(time.Millisecond)
}
