package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/heartbeat"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// defaultLease is an agent's default Lease duration.
const defaultLease = 40 * time.Second

// standIn is an agent without a cluster. It holds its Lease with the agent's own code, watches its Works,
// fetches and verifies the content of each, and reports it as healthy.
type standIn struct {
	*standIns
	name string
	own  client.WithWatch
	beat *heartbeat.Heartbeat
	// renewNow ends the wait for the next renewal.
	renewNow chan struct{}
}

func (s *standIn) run(ctx context.Context) error {
	s.renewNow, s.beat = make(chan struct{}, 1), &heartbeat.Heartbeat{
		Hub: wiring.API{Client: s.own}, Member: wiring.API{Live: ownCluster{}}, Clock: clock.RealClock{}, Cluster: s.name, Duration: s.lease,
		Measure: func(context.Context) (v1alpha1.Properties, error) {
			return v1alpha1.Properties{"kubernetes-version": "1.37.2", "node-count": "12"}, nil
		},
		Restored: func() {},
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return s.holdLease(ctx) })
	group.Go(func() error { return s.answerWorks(ctx, group) })
	return group.Wait()
}

// ownCluster answers an agent's check that it can reach its cluster.
type ownCluster struct{ client.Reader }

func (ownCluster) Get(context.Context, client.ObjectKey, client.Object, ...client.GetOption) error {
	return nil
}

func (s *standIn) holdLease(ctx context.Context) error {
	for hasJoined := false; ; {
		next, err := s.beat.Reconcile(ctx, reconcile.Request{})
		if err != nil {
			return err
		}
		switch isRenewed := !s.beat.ContactSince().IsZero(); {
		case isRenewed && !hasJoined:
			hasJoined = true
			s.joined.Add(1)
		case !isRenewed && hasJoined:
			s.lapses.Add(1)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.renewNow:
		case <-time.After(next.RequeueAfter):
		}
	}
}

// answerWorks lists again whenever its watch cannot be resumed, as an agent's cache does.
func (s *standIn) answerWorks(ctx context.Context, answers *errgroup.Group) error {
	itsOwn := client.InNamespace(v1alpha1.MemberNamespace(s.name))
	source := &toolscache.ListWatch{WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
		return s.own.Watch(ctx, &v1alpha1.WorkList{}, itsOwn, &client.ListOptions{Raw: &options})
	}}
	see := func(work *v1alpha1.Work) {
		if work.CurrentVerdict() != "" {
			return
		}
		if work.Spec.Mode == v1alpha1.ModeRollback {
			s.rollbacks.Add(1)
		}
		if s.beat.NoteNewWork() && len(s.renewNow) == 0 {
			s.renewNow <- struct{}{}
		}
		answers.Go(func() error { return s.answer(ctx, work) })
	}
	for {
		var works v1alpha1.WorkList
		if err := s.retry(ctx, func() error { return s.own.List(ctx, &works, itsOwn) }); err != nil {
			return fmt.Errorf("listing the Works of %s: %w", s.name, err)
		}
		for i := range works.Items {
			see(&works.Items[i])
		}
		_, err := watchtools.Until(ctx, works.ResourceVersion, source, func(event watch.Event) (bool, error) {
			if work, ok := event.Object.(*v1alpha1.Work); ok && event.Type != watch.Deleted {
				see(work)
			}
			return false, nil
		})
		if !errors.Is(err, watchtools.ErrWatchClosed) || ctx.Err() != nil {
			return fmt.Errorf("watching the Works of %s: %w", s.name, err)
		}
		s.failures.Add(1)
	}
}

// answer reports a Work as healthy. If the Work has changed meanwhile, its next event is answered instead.
func (s *standIn) answer(ctx context.Context, work *v1alpha1.Work) error {
	err := s.retry(ctx, func() error {
		_, err := content.FetchSecrets(ctx, s.own, tenant, work.Spec.Content)
		return err
	})
	if err != nil {
		return fmt.Errorf("fetching the content of Work %s for %s: %w", work.Name, s.name, err)
	}
	healthy := conditions.Causef(v1alpha1.ReasonHealthy, "10 objects in place and healthy")
	work.ManagedFields = nil
	work.Status = v1alpha1.WorkStatus{
		Observation: conditions.Observe(work.Status.Observation, work.Generation, healthy, time.Now()),
		Release:     work.Spec.Release, Verdict: v1alpha1.VerdictHealthy, Sequence: work.Spec.Sequence,
	}
	err = s.retry(ctx, func() error {
		if err := s.own.Status().Update(ctx, work); !apierrors.IsConflict(err) {
			return client.IgnoreNotFound(err)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("answering the Work %s of %s: %w", work.Name, s.name, err)
	}
	return nil
}

// retry repeats a request that fails, as an agent does. It does not count those that are forbidden, since the API server learns of a new role a moment after it is stored.
func (s *standIn) retry(ctx context.Context, request func() error) (err error) {
	backoff := wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Steps: 9}
	ended := wait.ExponentialBackoffWithContext(ctx, backoff, func(context.Context) (bool, error) {
		if err = request(); err != nil && !apierrors.IsForbidden(err) && ctx.Err() == nil {
			s.failures.Add(1)
		}
		return err == nil, nil
	})
	return cmp.Or(err, ended)
}
