package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/control"
	"github.com/slipway/slipway/internal/hub/stage"
)

// advance moves the first stage that is not, at this moment, healthy and
// soaked. So a stage that was passed holds the release again while one of its
// clusters is unwell or out of sight.
func (p *planner) advance() control.Finding {
	status := &p.latest.Status
	staged := p.fleet.Staged()
	var wait control.Finding
	if len(staged) == 0 {
		wait = control.Findf(v1alpha1.ReasonNoClusters, "No cluster of Tenant %s is in any stage%s; label or join one, or run `slipway abort %s`",
			p.Key.Namespace, p.unstagedNote(), p.Key.Name)
	}
	if len(status.Stages) != len(p.fleet.Stages) {
		status.Stages = make([]v1alpha1.StageStatus, len(p.fleet.Stages))
	}
	// passed counts the stages up to the last that is passed only now.
	passed := 0
	for i, stage := range p.fleet.Stages {
		progress := &status.Stages[i]
		p.count(stage, progress)
		if isOpen := progress.CompletionTime == nil; wait.IsZero() {
			if wait = p.advanceStage(stage, progress); wait.IsZero() && isOpen {
				passed = i + 1
			}
		}
	}
	if !wait.IsZero() {
		p.rely(p.confirmHealth(p.fleet.Stages[:passed])...)
		return wait
	}
	p.rely(p.confirmHealth(p.fleet.Stages)...)
	status.Phase, status.CompletionTime = v1alpha1.PhaseSucceeded, p.timestamp()
	return control.Findf(v1alpha1.ReasonSucceeded, "Release %d succeeded on %s%s", p.latest.Spec.Number, control.Count(len(staged), "cluster"), p.unstagedNote())
}

func (p *planner) count(stage stage.Stage, progress *v1alpha1.StageStatus) {
	progress.Name, progress.Clusters, progress.Healthy = stage.Name, int32(len(stage.Clusters)), 0
	for _, cluster := range stage.Clusters {
		if p.isHealthyOn(cluster, p.latest) {
			progress.Healthy++
		}
	}
	if progress.Healthy < progress.Clusters {
		progress.SoakingSince = nil
	}
}

// advanceStage returns what the stage waits for, or nothing once it is passed.
func (p *planner) advanceStage(stage stage.Stage, progress *v1alpha1.StageStatus) control.Finding {
	progress.StartTime = cmp.Or(progress.StartTime, p.timestamp())
	if progress.Healthy < progress.Clusters {
		wait := p.waitFor(p.fillStage(stage, progress), "slipway abort "+p.Key.Name)
		wait.Message = fmt.Sprintf("Stage %s %s", stage.Name, wait.Message)
		return wait
	}
	if progress.CompletionTime == nil && stage.Soak > 0 && len(stage.Clusters) > 0 {
		progress.SoakingSince = cmp.Or(progress.SoakingSince, new(control.MicroTimestamp(p.now)))
		if end := progress.SoakingSince.Add(stage.Soak); p.now.Before(end) {
			p.wake = end
			return control.Findf(v1alpha1.ReasonSoaking, "Stage %s soaks for %s, until %s", stage.Name, stage.Soak, end.UTC().Format(time.RFC3339))
		}
	}
	silent := slices.DeleteFunc(namesOf(stage.Clusters), func(name string) bool { return !p.Silent.Has(name) })
	if progress.CompletionTime == nil && len(silent) > 0 {
		return control.Findf(v1alpha1.ReasonWaitingForCluster, "Stage %s waits for %s to renew a Lease, or let it lapse, since the hub has just started", stage.Name, control.Names(silent))
	}
	progress.SoakingSince, progress.CompletionTime = nil, cmp.Or(progress.CompletionTime, p.timestamp())
	return control.Finding{}
}

// fillStage starts the clusters that there is room for, and returns those that the stage then waits for.
func (p *planner) fillStage(stage stage.Stage, progress *v1alpha1.StageStatus) []*v1alpha1.MemberCluster {
	started := func(cluster *v1alpha1.MemberCluster) bool { return p.isOn(cluster, p.latest) }
	done := func(cluster *v1alpha1.MemberCluster) bool { return p.isHealthyOn(cluster, p.latest) }
	starting, awaited := takeTurns(stage, started, done)
	if len(starting) == 0 {
		return awaited
	}
	unstarted := slices.DeleteFunc(slices.Clone(stage.Clusters), started)
	seen := int32(len(stage.Clusters) - len(unstarted))
	if seen < progress.Started {
		// Either an order failed, or the view lacks it and shows room that is not
		// there. It is nearly always one of these very clusters, which is cheap to ask first.
		p.rely(p.confirmWorks(starting)...)
		p.rely(p.confirmWorks(unstarted)...)
	}
	progress.Started = seen + int32(len(starting))
	for _, cluster := range starting {
		p.order(cluster.Name, p.forwardSpec(), "Its stage has room")
	}
	return awaited
}

// takeTurns picks the clusters that may start now, and those that the stage then
// waits for. A started cluster keeps its turn while unreachable, since it may be
// half updated; one that has not started is passed over until it returns.
func takeTurns(stage stage.Stage, started, done func(*v1alpha1.MemberCluster) bool) (starting, awaited []*v1alpha1.MemberCluster) {
	var unreachable []*v1alpha1.MemberCluster
	for _, cluster := range stage.Clusters {
		if started(cluster) && !done(cluster) {
			awaited = append(awaited, cluster)
		}
	}
	for _, cluster := range stage.Clusters {
		switch {
		case started(cluster) || done(cluster):
		case !cluster.Reachable():
			unreachable = append(unreachable, cluster)
		case len(awaited) < stage.Concurrency:
			starting, awaited = append(starting, cluster), append(awaited, cluster)
		}
	}
	if len(awaited) == 0 {
		return nil, unreachable
	}
	return starting, awaited
}

func (p *planner) forwardSpec() v1alpha1.WorkSpec {
	return p.workSpec(p.latest, v1alpha1.ModeForward, p.latest.Status.Sequence)
}

// maintain gives a Succeeded release to clusters that came late, and says how
// the fleet stands on it. A failure now is reported, and rolls nothing back.
func (p *planner) maintain() control.Finding {
	staged := p.fleet.Staged()
	for _, cluster := range staged {
		if !p.isOn(cluster, p.latest) && cluster.Reachable() {
			p.order(cluster.Name, p.forwardSpec(), "It lacks the release that succeeded")
		}
	}
	number := p.latest.Spec.Number
	if trouble := p.trouble(staged, p.latest); !trouble.IsZero() {
		trouble.Message = fmt.Sprintf("Release %d succeeded, and now %s", number, trouble.Message)
		return trouble
	}
	return control.Findf(v1alpha1.ReasonSucceeded, "Release %d is healthy on %s%s%s",
		number, control.Count(len(staged), "cluster"), p.unstagedNote(), p.leftoverNote(staged))
}

// trouble says which of clusters is not healthy on a release, if any.
func (p *planner) trouble(clusters []*v1alpha1.MemberCluster, release *v1alpha1.Release) control.Finding {
	var awaited []*v1alpha1.MemberCluster
	for _, cluster := range clusters {
		if p.isOn(cluster, release) && p.verdict(cluster) == v1alpha1.VerdictFailed {
			return control.Findf(v1alpha1.ReasonClusterFailed, "fails on %s: %s", cluster.Name, p.works[cluster.Name].Status.Ready().Message)
		}
		if !p.isHealthyOn(cluster, release) {
			awaited = append(awaited, cluster)
		}
	}
	return p.waitFor(awaited, "")
}

func (p *planner) unstagedNote() string {
	if len(p.fleet.Unstaged) == 0 {
		return ""
	}
	return fmt.Sprintf(" (in no stage, and so left out: %s)", control.Names(namesOf(p.fleet.Unstaged)))
}

func (p *planner) leftoverNote(clusters []*v1alpha1.MemberCluster) string {
	for _, cluster := range clusters {
		if status := p.works[cluster.Name].Status; len(status.Leftovers) > 0 {
			first := status.Leftovers[0]
			return fmt.Sprintf("; %s still has %s from earlier releases, such as %s: %s",
				cluster.Name, control.Count(status.LeftoverCount, "object"), first.Describe(), first.Message)
		}
	}
	return ""
}
