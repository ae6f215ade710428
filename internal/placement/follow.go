package placement

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement/report"
)

// Operation is something that the hub has accepted, and that can be followed to its end.
type Operation struct {
	Name string
	// Release is nil for a submission, of which the hub has yet to make one.
	Release *v1alpha1.Release
	// Effects say what it does to each stage and to the other releases, if the placement has a queue.
	Effects []string
	goal    goal
}

// Follower receives the progress of an operation.
type Follower struct {
	// Timeout, unless 0, ends the wait with an InProgress error. It starts at the first wait, and covers all later ones.
	Timeout time.Duration
	// Progress is called whenever the placement changes, and Done with a closing sentence if the operation succeeds.
	Progress func(report.Placement)
	Done     func(message string)

	deadline time.Time
}

func (f *Follower) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	if f.Timeout == 0 {
		return context.WithCancel(ctx)
	}
	if f.deadline.IsZero() {
		f.deadline = time.Now().Add(f.Timeout)
	}
	return context.WithDeadline(ctx, f.deadline)
}

// Follow waits until an operation ends. It describes the operation's release as it then is, also with an error, unless it could read no Placement.
func (c *Client) Follow(ctx context.Context, operation Operation, follower *Follower) (*report.Placement, error) {
	return c.follow(ctx, operation.Name, follower, watchHooks{}, func(snapshot *report.Snapshot) outcome {
		if snapshot.Placement == nil || snapshot.Placement.DeletionTimestamp != nil {
			return failure(operation.Name + " was removed meanwhile")
		}
		return operation.goal(snapshot)
	})
}

// watchHooks are optional. work sees every version of every Work, and ready is called once none can be missed.
type watchHooks struct {
	work  func(work *v1alpha1.Work, deleted bool)
	ready func() error
}

func (c *Client) follow(ctx context.Context, name string, follower *Follower, hooks watchHooks, goal goal) (*report.Placement, error) {
	first, err := report.Read(ctx, c.Hub, c.key(name), true)
	if err != nil {
		return nil, err
	}
	changed, withFleet := make(chan struct{}, 1), first.Fleet != nil
	watch, err := c.Watch(ctx, name, withFleet, func(object any, deleted bool) {
		if work, ok := object.(*v1alpha1.Work); ok && hooks.work != nil {
			hooks.work(work, deleted)
		}
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	if err != nil {
		return nil, err
	}
	defer watch.Stop()
	if hooks.ready != nil {
		if err := watch.Sync(ctx); err != nil {
			return nil, fmt.Errorf("nothing was changed: %w", err)
		}
		if err := hooks.ready(); err != nil {
			return nil, err
		}
	}

	ctx, stop := follower.bound(ctx)
	defer stop()
	for last := first; ; {
		result := goal(last)
		if result.ended && last != first {
			// The caches of different kinds are not in step, so the end is confirmed on the hub itself.
			if live, err := report.Read(ctx, c.Hub, last.Key, withFleet); err == nil {
				last, result = live, goal(live)
			}
		}
		var described *report.Placement
		if last.Placement != nil {
			if described = new(last.DescribeRelease(result.release)); result.current {
				follower.Progress(*described)
			}
		}
		if result.ended {
			if result.err == nil {
				follower.Done(result.message)
			}
			return described, result.err
		}
		if watch.Sync(ctx) == nil {
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			return described, stillInProgress(ctx.Err(), follower.Timeout, described)
		}
		next, err := report.Read(ctx, watch, last.Key, withFleet)
		if err != nil {
			return described, err
		}
		last = next
	}
}

func stillInProgress(cause error, timeout time.Duration, last *report.Placement) error {
	why := "stopped following"
	if errors.Is(cause, context.DeadlineExceeded) && timeout > 0 {
		why = "timed out after " + timeout.String()
	}
	if last == nil {
		return errkind.InProgress.Errorf("%s", why)
	}
	return errkind.InProgress.Errorf("%s, and %s is still in progress: %s", why, last.Name, last.Message)
}
