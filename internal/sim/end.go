package sim

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/stage"
	"github.com/slipway/slipway/internal/sim/engine"
)

// end stops every fault, but leaves defects, pauses and clocks as they are, and stops the named clusters. The fleet must
// then come to rest, with statuses that are true, and stay there.
func (f *fleet) end(down []string) error {
	f.injector.chaos, f.injector.trap, f.Lag = nil, nil, false
	for _, p := range f.programs {
		killDeposed(p)
		thaw(p)
		setLink(engine.Connected)(p)
	}
	for _, shop := range f.shops() {
		shop.gateway.Stalled = false
		shop.actors.Resync()
	}
	for _, s := range f.sites() {
		change := f.start
		if slices.Contains(down, s.Name) {
			change = f.stop
		}
		f.Fail(change(s, nil))
	}
	f.runFor(f.calendarWait(), never)
	for quiet := time.Duration(0); f.Err() == nil && quiet < f.longestWait(); {
		quiet = f.longestWait()
		f.settle(quiet)
	}
	if f.Err() != nil {
		return nil
	}
	f.injector.exempt = true
	if err := errors.Join(f.show(nil), f.checkAtRest()); err != nil {
		return fmt.Errorf("at rest, %w", err)
	}
	return errors.Join(
		f.requireNoWrite("reconciling everything", func(p *program) { p.process.Resync() }),
		f.requireNoWrite("restarting everything", func(p *program) {
			p.process.Kill()
			f.revive(p)
		}))
}

// longestWait is longer than every timer that the controllers may be waiting on, except the content collector's.
func (f *fleet) longestWait() time.Duration {
	longest := max(v1alpha1.LeaseExtension*leaseDuration, f.longestPoll())
	if len(f.shops()) > 0 {
		longest = max(longest, longestRolloutWait)
	}
	for _, placement := range every[v1alpha1.Placement](f.hub) {
		for _, release := range f.releases(placement.Name) {
			longest = max(longest, stage.ProgressDeadline(release.Status.Strategy).Duration)
			for _, stage := range release.Status.Strategy.Stages {
				if stage.Soak != nil {
					longest = max(longest, stage.Soak.Duration)
				}
			}
		}
	}
	return longest + f.history.clockSetBack + wiring.MaxBackoff + settleTime
}

func (f *fleet) requireNoWrite(doing string, disturb func(*program)) error {
	before := f.history.acceptedWrites
	f.trace.detail("", doing)
	for _, p := range f.programs {
		disturb(p)
	}
	f.runFor(0, never)
	if writes := f.history.acceptedWrites - before; writes > 0 {
		return fmt.Errorf("at rest, %s made %d writes", doing, writes)
	}
	return nil
}

// recoverWith checks, after `end`, that a good release succeeds from any state. It first removes only what a person has
// put in the way on purpose. The parts must have no defect.
func (f *fleet) recoverWith(args []string) error {
	name := args[0]
	f.trace.muted = true
	err := errors.Join(f.setStrategy([]string{name, "all,max=100%", "deadline=1m"}), f.removeObstacles(name),
		f.writePlacement(name, func(placement *v1alpha1.Placement) { placement.Spec.Policy = v1alpha1.Policy{} }), f.submit(append(args, "adopt")))
	if err != nil {
		return err
	}
	f.history.changedAt = time.Now()
	f.settle(f.longestWait())
	f.trace.muted = false
	placement := stored[v1alpha1.Placement](f.hub, tenant, name)
	if f.Err() != nil || placement == nil || len(every[v1alpha1.MemberCluster](f.hub)) == 0 { // A removal was under way, or the fleet has left.
		return nil
	}
	if latest := f.latest(name); latest == nil || latest.Status.Phase != v1alpha1.PhaseSucceeded || latest.Spec.Content.Digest != placement.Spec.Content.Digest {
		return fmt.Errorf("it broke the rule that a good release succeeds from any state: %s", placement.Status.Ready().Message)
	}
	return errors.Join(f.show(nil), f.checkAtRest())
}
