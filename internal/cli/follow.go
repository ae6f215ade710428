package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/report"
	"github.com/slipway/slipway/internal/cli/view"
)

// waiting is the flags of a command that starts something and follows it.
type waiting struct {
	wait    bool
	timeout time.Duration
	format  format
}

func (w *waiting) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&w.wait, "wait", true, "follow it to its end")
	cmd.Flags().DurationVar(&w.timeout, "timeout", 0, "stop following after this long, with exit status 3 (default: never)")
	w.format.addTo(cmd)
	cmd.PreRunE = func(*cobra.Command, []string) error {
		switch {
		case w.timeout < 0:
			return exitf(ExitBadInput, "--timeout cannot be negative")
		case w.timeout > 0 && !w.wait:
			return exitf(ExitBadInput, "--timeout has no meaning with --wait=false")
		}
		return nil
	}
}

// outcome is what a command makes of a snapshot. The zero outcome is too early
// to say anything: the hub, or the cache, has not caught up with the command.
type outcome struct {
	current, ended bool
	// message is the last word of a command that ends well.
	message string
	err     error
}

func goingOn() outcome            { return outcome{current: true} }
func done(message string) outcome { return outcome{current: true, ended: true, message: message} }
func endedWith(err error) outcome { return outcome{current: true, ended: true, err: err} }
func failure(text string) outcome { return endedWith(errors.New(text)) }

// followPlacement follows unless told not to, and then prints the Placement as the result.
func (s *session) followPlacement(ctx context.Context, name string, flags *waiting, judge func(*report.Snapshot) outcome) error {
	var last *report.Snapshot
	var ended error
	if flags.wait {
		last, ended = s.follow(ctx, name, flags, nil, func(snapshot *report.Snapshot) outcome {
			if snapshot.Placement == nil || snapshot.Placement.DeletionTimestamp != nil {
				return failure(name + " was removed meanwhile")
			}
			return judge(snapshot)
		})
	} else if flags.format != "" {
		last, ended = s.existing(ctx, name)
	}
	if last == nil || last.Placement == nil {
		return ended
	}
	described := last.Describe()
	err := flags.format.print(s.Out, described, func() { view.Leftovers(s.Out, view.Clusters(described)) })
	return errors.Join(ended, err)
}

// follow shows a Placement's progress until judge ends it, and returns the last
// snapshot. sawWork, if set, is called with every version of every Work, even
// one that is deleted before the next snapshot.
func (s *session) follow(ctx context.Context, name string, flags *waiting, sawWork func(*v1alpha1.Work), judge func(*report.Snapshot) outcome) (*report.Snapshot, error) {
	last, err := report.Read(ctx, s.hub, s.key(name), true)
	if err != nil {
		return nil, err
	}
	withFleet := last.Fleet != nil
	watching, stop := context.WithCancel(ctx)
	defer stop()
	cached, changed, err := s.watch(watching, name, withFleet, sawWork)
	if err != nil {
		return nil, err
	}
	if flags.timeout > 0 {
		ctx, stop = context.WithTimeout(ctx, flags.timeout)
		defer stop()
	}

	out := flags.format.commentary(s.program)
	progress := view.NewProgress(out)
	for synced := cached.WaitForCacheSync(ctx); synced && ctx.Err() == nil; {
		snapshot, err := report.Read(watching, cached, s.key(name), withFleet)
		if err != nil {
			return last, err
		}
		last = snapshot
		result := judge(last)
		if result.ended && last.Placement != nil {
			// The caches of different kinds are not in step, and the last picture should be true.
			if final, err := report.Read(ctx, s.hub, s.key(name), withFleet); err == nil && final.Placement != nil && judge(final).ended {
				last = final
			}
		}
		if result.current && last.Placement != nil {
			progress.Show(last.Describe())
		}
		if result.ended {
			if result.err == nil {
				view.Printf(out, "%s\n", view.Plain(result.message))
			}
			return last, result.err
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
	why := "stopped following"
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		why = "timed out after " + flags.timeout.String()
	}
	if last.Placement == nil {
		return last, exitf(ExitInProgress, "%s", why)
	}
	return last, exitf(ExitInProgress, "%s, and %s is still in progress: %s", why, name, last.Describe().Message)
}

// watch caches what a snapshot reads, and signals each change. It rides out a hub that goes away.
func (s *session) watch(ctx context.Context, name string, withFleet bool, sawWork func(*v1alpha1.Work)) (cache.Cache, <-chan struct{}, error) {
	inTenant := func() map[string]cache.Config { return map[string]cache.Config{s.tenant: {}} }
	named := func(name string) fields.Selector { return fields.OneTermEqualSelector("metadata.name", name) }
	kinds := map[client.Object]cache.ByObject{
		&v1alpha1.Placement{}: {Namespaces: inTenant(), Field: named(name)},
		&v1alpha1.Release{}:   {Namespaces: inTenant(), Label: labels.SelectorFromSet(labels.Set{v1alpha1.PlacementLabel: name})},
	}
	if withFleet {
		kinds[&v1alpha1.Tenant{}] = cache.ByObject{Field: named(s.tenant)}
		kinds[&v1alpha1.MemberCluster{}] = cache.ByObject{}
		kinds[&v1alpha1.Work{}] = cache.ByObject{Label: labels.SelectorFromSet(report.WorkLabels(s.key(name)))}
	}
	cached, err := cache.New(s.config, cache.Options{Scheme: s.hub.Scheme(), Mapper: s.hub.RESTMapper(), ByObject: kinds})
	if err != nil {
		return nil, nil, fmt.Errorf("watching the hub: %w", err)
	}

	changed := make(chan struct{}, 1)
	notify := func(object any) {
		if work, ok := object.(*v1alpha1.Work); ok && sawWork != nil {
			sawWork(work)
		}
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	for kind := range kinds {
		informer, err := cached.GetInformer(ctx, kind)
		if err == nil {
			_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
				AddFunc: notify, DeleteFunc: notify, UpdateFunc: func(_, object any) { notify(object) },
			})
		}
		if err != nil {
			return nil, nil, fmt.Errorf("watching the hub: %w", err)
		}
	}
	go func() { _ = cached.Start(ctx) }() // It fails only if started twice.
	return cached, changed, nil
}
