package sim

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
)

// promotionCommands set Freezes and dependencies, and check how releases move.
func (f *fleet) promotionCommands() map[string]command {
	return map[string]command{
		"set-freeze": {usage: "NAME DURATION [SETTING...]", run: f.setFreeze},
		"depend":     {usage: "PLACEMENT [OTHER...]", run: f.setDependencies},
		"unblock":    {usage: "PLACEMENT", run: f.unblock},
		"commits":    {usage: "PLACEMENT COUNT INTERVAL", run: f.commitRepeatedly, controlsTime: true},
		"quiet":      {usage: "DURATION", run: f.requireQuiet, controlsTime: true},
		"require":    {usage: "FACT...", run: f.requireFacts, controlsTime: true},
	}
}

// setFreeze creates or changes a Freeze that lasts for the duration. It reads the settings "in=2m" and "env=prod".
func (f *fleet) setFreeze(args []string) error {
	length, err := time.ParseDuration(args[1])
	if err != nil {
		return err
	}
	spec, from := v1alpha1.FreezeSpec{Reason: "no changes now", By: f.did(v1alpha1.RecordFreeze)}, time.Now()
	for _, word := range args[2:] {
		key, value, _ := strings.Cut(word, "=")
		switch delay, err := time.ParseDuration(value); {
		case key == "env":
			spec.ClusterSelector = withEnv(value)
		case key == "in" && err == nil:
			from = from.Add(delay)
			spec.From = new(metav1.NewTime(from))
		default:
			return fmt.Errorf("cannot read %q in a Freeze", word)
		}
	}
	spec.Until = metav1.NewTime(from.Add(length))
	freeze := &v1alpha1.Freeze{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: args[0]}}
	return f.createOrEdit(f.hub, freeze, func() { freeze.Spec = spec })
}

func (f *fleet) setDependencies(args []string) error {
	var dependencies []v1alpha1.Dependency
	for _, name := range args[1:] {
		dependencies = append(dependencies, v1alpha1.Dependency{Placement: name})
	}
	return f.writePlacement(args[0], func(placement *v1alpha1.Placement) { placement.Spec.DependsOn = dependencies })
}

// removeObstacles undoes what a person has put in the way of any release of a placement: a pause, a hold,
// a suspension, Freezes, dependencies and the tenant's choice of clusters.
func (f *fleet) removeObstacles(name string) error {
	errs := []error{
		f.setTenant([]string{"all"}),
		f.writePlacement(name, func(placement *v1alpha1.Placement) { placement.Spec.DependsOn, placement.Spec.Suspend = nil, false }),
		f.releaseCommands()["resume"].run([]string{name}),
	}
	for _, member := range f.members {
		errs = append(errs, f.pause("false")(member, []string{name}))
	}
	for _, freeze := range every[v1alpha1.Freeze](f.hub) {
		errs = append(errs, f.hub.person.Delete(f.ctx, freeze.DeepCopy()))
	}
	return errors.Join(slices.DeleteFunc(errs, func(err error) bool { return errors.As(err, new(declined)) })...)
}

// unblock makes way for `commits` after `end`. It keeps the stages, so that the next releases join the same queue. It
// aborts only a release that has a stage and waits there for a window or a required release, which are its own.
func (f *fleet) unblock(args []string) error {
	errs := []error{f.removeObstacles(args[0]), f.writePlacement(args[0], func(placement *v1alpha1.Placement) {
		strategy := &placement.Spec.Strategy
		strategy.OnNewRelease, placement.Spec.Policy, placement.Spec.Recipe = v1alpha1.NewReleaseQueue, v1alpha1.Policy{}, v1alpha1.Recipe{}
		for i := range strategy.Stages {
			stage := &strategy.Stages[i]
			stage.Approval, stage.Windows, stage.Soak = "", nil, nil
			if i == 0 {
				stage.Soak = &metav1.Duration{Duration: 25 * time.Second}
			}
		}
	})}
	for _, member := range f.members {
		clear(member.defects)
		member.world.Resync()
		if stored[v1alpha1.MemberCluster](f.hub, "", member.Name) == nil {
			errs = append(errs, f.join([]string{member.Name}))
		}
		errs = append(errs, f.onCluster(func(cluster *v1alpha1.MemberCluster, _ []string) {
			cluster.Labels[envLabel], _, _ = strings.Cut(cluster.Name, "-")
			cluster.Labels[zoneLabel], cluster.Spec.Drain, cluster.Spec.Taints = "a", false, nil
		})([]string{member.Name}))
	}
	f.settle(f.longestWait())
	for _, release := range f.releases(args[0]) {
		if heldStage(release) >= 0 && f.isTrulyHeld(stored[v1alpha1.Placement](f.hub, tenant, args[0]), release) {
			errs = append(errs, f.releaseCommands()["abort"].run([]string{release.Name}))
		}
	}
	return errors.Join(errs...)
}

// commitRepeatedly releases a new version of web at each interval. One of them must succeed before the commits stop.
func (f *fleet) commitRepeatedly(args []string) error {
	interval, err := time.ParseDuration(args[2])
	if err != nil {
		return err
	}
	name, last := args[0], int64(0)
	if placement := stored[v1alpha1.Placement](f.hub, tenant, name); placement == nil || placement.DeletionTimestamp != nil {
		return declined("the placement is being removed")
	} else if latest := f.latest(name); latest != nil {
		last = latest.Spec.Number
	}
	advanced := false
	for i := range int64(f.number(args[1])) {
		if err := f.submit([]string{name, fmt.Sprintf("%s=c%d", workloadOf(name), last+1+i), "adopt"}); err != nil {
			return err
		}
		f.runFor(interval, never)
		advanced = advanced || slices.ContainsFunc(f.releases(name), func(release *v1alpha1.Release) bool {
			return release.Spec.Number > last && release.Status.Phase == v1alpha1.PhaseSucceeded
		})
	}
	if !advanced && f.Err() == nil {
		return fmt.Errorf("it broke the rule that production advances under endless commits:\n%s", strings.Join(f.facts(), "\n"))
	}
	return nil
}

// requireQuiet requires that Slipway writes nothing but Leases for that long, although everything is reconciled every minute.
func (f *fleet) requireQuiet(args []string) error {
	duration, err := time.ParseDuration(args[0])
	f.settle(leaseDuration / 2)
	before := f.history.acceptedWrites
	for ; duration > 0; duration -= time.Minute {
		for _, p := range f.programs {
			p.process.Resync()
		}
		f.runFor(min(duration, time.Minute), never)
	}
	if writes := f.history.acceptedWrites - before; writes > 0 {
		return fmt.Errorf("it made %d writes", writes)
	}
	return err
}

// requireFacts runs until each text between semicolons begins one of the facts. In a text, "..." stands for any words.
func (f *fleet) requireFacts(words []string) error {
	const longest = 45 * time.Second // Enough for a restart, after which the hub waits for Leases.
	var patterns []*regexp.Regexp
	for text := range strings.SplitSeq(strings.Join(words, " "), "; ") {
		patterns = append(patterns, regexp.MustCompile(`(?m)^`+strings.ReplaceAll(regexp.QuoteMeta(text), ` \.\.\. `, ".*")+`\b`))
	}
	hold := func() bool {
		facts := strings.Join(f.facts(), "\n")
		return !slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool { return !pattern.MatchString(facts) })
	}
	for end := time.Now().Add(longest); !hold() && f.Err() == nil; f.runFor(time.Second, never) {
		if time.Now().After(end) {
			return fmt.Errorf("after %s the facts are:\n%s", longest, strings.Join(f.facts(), "\n"))
		}
	}
	return nil
}

// facts describe each Placement, Release and Work in a line, for `require`.
func (f *fleet) facts() (facts []string) {
	add := func(format string, args ...any) { facts = append(facts, fmt.Sprintf(format, args...)) }
	for _, placement := range every[v1alpha1.Placement](f.hub) {
		for _, condition := range placement.Status.Conditions {
			if condition.Status == metav1.ConditionTrue {
				add("%s is %s %s: %s", placement.Name, condition.Type, condition.Reason, condition.Message)
			}
		}
		for _, warning := range placement.Status.Warnings {
			add("%s warns: %s", placement.Name, warning)
		}
		for _, release := range f.releases(placement.Name) {
			status := release.Status
			add("%s is %s %s: %s", release.Name, status.Phase, reasonOf(status.Observation), status.Ready().Message)
			if until := causeOf(status.Observation).Until; !until.IsZero() {
				add("%s waits until %s", release.Name, until.UTC().Format("Mon 15:04"))
			}
			for _, record := range status.Records {
				add("%s records %s by %s", release.Name, record.Action, record.By)
			}
		}
		for _, member := range f.members {
			if work := f.work(member.Name, placement.Name); work == nil {
				add("%s has no %s", member.Name, placement.Name)
			} else {
				add("%s has %s %s", member.Name, v1alpha1.ReleaseName(placement.Name, work.Spec.Release.Number), verdictOn(work, work.Spec.Release))
			}
		}
	}
	return facts
}
