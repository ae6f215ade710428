package commitstatus

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/slipway/slipway/internal/hub/commitstatus/plan"
	"github.com/slipway/slipway/internal/hub/githost"
)

const (
	firstDelay = 2 * time.Second
	maxDelay   = 5 * time.Minute
	// maxRefusals is how often a status is tried while the host refuses it, which takes about an hour. Its commit may be gone.
	maxRefusals = 20
)

// backoff counts the failures in a row.
type backoff struct {
	failures  int
	notBefore time.Time
}

func (b *backoff) fail(now time.Time, atLeast time.Duration) {
	b.notBefore = now.Add(max(atLeast, min(firstDelay<<min(b.failures, 16), maxDelay)))
	b.failures++
}

// retries remembers the attempts for one Source. Losing it in a restart only brings the next attempt forward.
type retries struct {
	generation int64
	// host delays every post, after a failure that any other would meet too.
	host  backoff
	posts map[plan.Post]attempts
}

type attempts struct {
	// refusals delays only this post, so that it holds up no other.
	refusals backoff
	// isDone keeps a post from being repeated while its record cannot be written.
	isDone bool
	// pipeline is the host's answer to the post that succeeded.
	pipeline int64
}

func (r *retries) dueAt(post plan.Post) time.Time {
	return slices.MaxFunc([]time.Time{r.host.notBefore, r.posts[post].refusals.notBefore}, time.Time.Compare)
}

func (r *retries) isDue(post plan.Post, now time.Time) bool {
	return r.isDone(post) || !now.Before(r.dueAt(post))
}

func (r *retries) anyIsDue(posts []plan.Post, now time.Time) bool {
	return slices.ContainsFunc(posts, func(post plan.Post) bool { return r.isDue(post, now) })
}

func (r *retries) isDone(post plan.Post) bool { return r.posts[post].isDone }

// note takes the outcome of an attempt.
func (r *retries) note(post plan.Post, pipeline int64, failure error, now time.Time) {
	tried := r.posts[post]
	switch answer, isAnswer := errors.AsType[*githost.Error](failure); {
	case failure == nil:
		r.host, tried.isDone, tried.pipeline = backoff{}, true, pipeline
		maps.DeleteFunc(r.posts, func(other plan.Post, _ attempts) bool {
			return other.Placement == post.Placement && other.SHA == post.SHA
		})
	case !isAnswer:
		r.host.fail(now, 0)
	case answer.IsRefusal():
		tried.refusals.fail(now, 0)
		tried.isDone = tried.refusals.failures >= maxRefusals
	default:
		r.host.fail(now, max(answer.RetryAfter, answer.MinDelay))
	}
	r.posts[post] = tried
}

// keep forgets all posts but those that are still planned, or were made and are not yet recorded. It returns when the first of them is due, or zero if all are done.
func (r *retries) keep(planned []plan.Post) (wake time.Time) {
	maps.DeleteFunc(r.posts, func(post plan.Post, tried attempts) bool { return !tried.isDone && !slices.Contains(planned, post) })
	for _, post := range planned {
		if due := r.dueAt(post); !r.isDone(post) && !due.IsZero() && (wake.IsZero() || due.Before(wake)) {
			wake = due
		}
	}
	return wake
}
