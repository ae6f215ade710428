package plan

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/phrase"
)

// placementCause is the latest release's cause, and what has happened since it ended. A failure after the end is only reported, and rolls
// nothing back. An earlier release shows only if it is stalled. behind is what keeps clusters from catching up.
func placementCause(f fleet, all attempts, behind v1alpha1.Cause) v1alpha1.Cause {
	a := all.latest()
	phase, cause := a.release.Status.Phase, conditions.CauseOf(a.release.Status.Observation)
	if phase == v1alpha1.PhaseSucceeded {
		cause = conditions.Worst([]v1alpha1.Cause{behind, healthAfterSuccess(f, a)})
	}
	if phase == v1alpha1.PhaseRolledBack && a.stable != nil && !a.isQueued() {
		if unhealthy := f.unhealthy(a.stages.Staged(), a.stable); !behind.IsZero() && unhealthy.Reason != v1alpha1.ReasonClusterFailed {
			cause.Message += ". " + conditions.Message(behind.WithoutRemedies())
		} else if !unhealthy.IsZero() {
			cause.Message += ", which now " + conditions.Message(unhealthy.WithoutRemedies())
		}
	}
	causes := []v1alpha1.Cause{cause, behind}
	for _, earlier := range slices.Backward(all[:len(all)-1]) {
		own := conditions.CauseOf(earlier.release.Status.Observation)
		if earlier.release.Status.Phase == v1alpha1.PhaseProgressing {
			causes = append(causes, withSummary(own, fmt.Sprint("Release ", earlier.release.Spec.Number)))
		} else if own.Reason == v1alpha1.ReasonRollbackFailed && f.firstFailed(rollingBackFrom(f, earlier.release, f.allowed)) != nil {
			causes = slices.Insert(causes, 0, own)
		}
	}
	cause = conditions.Worst(causes)
	if a.release.Spec.Hold && !phase.InFlight() {
		return conditions.Causef(v1alpha1.ReasonHeld, "%s. The placement is held", conditions.Message(cause.WithoutRemedies())).WithRemedy(f.remedy(v1alpha1.RemedyResume))
	}
	return cause
}

func healthAfterSuccess(f fleet, a attempt) v1alpha1.Cause {
	awaited, skipped := awaitedAndSkipped(f, a)
	if unhealthy := f.unhealthy(awaited, a.release); !unhealthy.IsZero() {
		return withSubject(unhealthy, "Release %d succeeded, and now", a.release.Spec.Number)
	}
	differing := filter(awaited, func(cluster *v1alpha1.MemberCluster) bool { return f.works[cluster.Name].Status.DifferenceCount > 0 })
	differences := note("; `slipway status "+f.placement.Name+"` shows what differs on %s", differing)
	return conditions.Causef(v1alpha1.ReasonSucceeded, "Release %d %s on %s%s%s%s%s", a.release.Spec.Number, byApplyMode(a.release, "is healthy", "only reports"),
		phrase.Count(len(awaited), "cluster"), note(unstagedNote, a.stages.Unstaged), note(skippedNote, skipped), differences, leftoverNote(f, awaited))
}

// byApplyMode picks the words for a release that applies, or for one that only reports differences.
func byApplyMode(release *v1alpha1.Release, applies, reports string) string {
	if release.Spec.Recipe.Apply.ReportsOnly() {
		return reports
	}
	return applies
}

// The formats of notes that several messages have.
const (
	unstagedNote = " (in no stage, and so left out: %s)"
	skippedNote  = " (not waited for: %s)"
)

// note puts the clusters' names in a format. It is empty if there are none.
func note(format string, clusters []*v1alpha1.MemberCluster) string {
	if len(clusters) == 0 {
		return ""
	}
	return fmt.Sprintf(format, listNames(clusters))
}

func leftoverNote(f fleet, clusters []*v1alpha1.MemberCluster) string {
	for _, cluster := range clusters {
		if status := f.works[cluster.Name].Status; len(status.Leftovers) > 0 {
			first := status.Leftovers[0]
			return fmt.Sprintf("; %s still has %s from other releases, such as %s: %s",
				cluster.Name, phrase.Count(status.LeftoverCount, "object"), first.Describe(), first.Message)
		}
	}
	return ""
}

// missingStableContent is the message for a stable release whose content is no longer
// complete. It is empty otherwise, and if stable is nil.
func missingStableContent(f fleet, stable *v1alpha1.Release, incomplete sets.Set[v1alpha1.Digest]) string {
	if stable == nil || len(incomplete) == 0 {
		return ""
	}
	for _, cluster := range filter(f.active, f.hasRelease) {
		if f.isOn(cluster, stable) && incomplete.Has(f.works[cluster.Name].Spec.Content) || incomplete.Has(f.contentOf(stable, cluster)) {
			return fmt.Sprintf("The content of the stable release %d has been deleted from the hub. Release its manifests again; "+
				"if they are gone, run `slipway remove %s --orphan`, and release again with --adopt", stable.Spec.Number, f.placement.Name)
		}
	}
	return ""
}

// warnings lists what may be a mistake in a release, for the Placement's status.
func warnings(f fleet, a attempt, releases history, facts gateFacts) []string {
	list := slices.DeleteFunc([]string{
		note("In no stage, and so left out: %s", a.stages.Unstaged),
		f.choice.Warning(),
		missingStableContent(f, releases.get(a.release.StableAfter()), facts.incomplete),
	}, func(warning string) bool { return warning == "" })
	list = append(list, facts.dependencies.warnings(f, releases)...)
	if spec := f.placement.Spec; !spec.Queues() && slices.ContainsFunc(spec.Strategy.Stages, func(s v1alpha1.Stage) bool { return s.KeepNewer }) {
		list = append(list, "keepNewer has no effect without onNewRelease: Queue")
	}
	if a.isQueued() && a.stable != nil && !a.release.CanBeStable() {
		if failed := f.firstFailed(f.clustersOn(a.stable, f.active)); failed != nil {
			list = append(list, fmt.Sprintf("The stable release %d fails on %s", a.stable.Spec.Number, failed.Name))
		}
	}
	rendering := f.renderings[a.release.Spec.Number]
	if rendering.Err != nil {
		list = append(list, "Cannot render for clusters that joined later: "+rendering.Err.Error())
	}
	if names := slices.Sorted(maps.Keys(rendering.Problems)); len(names) > 0 {
		list = append(list, fmt.Sprintf("Left out: %s, since %s", phrase.Names(names), rendering.Problems[names[0]]))
	}
	for _, rule := range slices.Sorted(maps.Keys(rendering.Idle)) {
		list = append(list, rendering.Idle[rule])
	}
	if more := len(list) - v1alpha1.MaxWarnings; more > 0 {
		list = append(list[:v1alpha1.MaxWarnings-1], fmt.Sprintf("There are %d more warnings", more+1))
	}
	for i, warning := range list {
		list[i] = phrase.Shorten(warning, conditions.MaxMessageLength)
	}
	return list
}

// listNames sorts the names, so that a message does not depend on the order of events.
func listNames(clusters []*v1alpha1.MemberCluster) string {
	names := make([]string, len(clusters))
	for i, cluster := range clusters {
		names[i] = cluster.Name
	}
	slices.Sort(names)
	return phrase.Names(names)
}
