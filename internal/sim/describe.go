package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/sim/engine"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

func (f *fleet) writerOf(call engine.Call) string {
	switch p := f.programOf(call); {
	case call.Process == nil:
		return "person"
	case p == nil:
		return call.Cluster.Name
	case call.Late:
		return p.Name + "(late)"
	case call.Process == p.deposed:
		return p.Name + "(old)"
	default:
		return p.Name
	}
}

// describeCall returns text like "update Work prod-eu/slipway.shop status".
func describeCall(call engine.Call) string {
	name := call.Key.Name
	if cluster, ok := v1alpha1.ClusterOfNamespace(call.Key.Namespace); ok {
		name = cluster + "/" + name
	}
	if digits := len(name) - 56; digits > 0 { // It ends in a digest.
		name = name[:digits]
	}
	return strings.TrimSpace(strings.Join([]string{call.Verb, call.Kind.Kind, name, call.Subresource}, " "))
}

// traceWrite adds a write to the trace. The brief trace gets only those that change something a user would notice.
func (f *fleet) traceWrite(call engine.Call, answer store.Answer) {
	who, what := f.writerOf(call), describeCall(call)
	switch {
	case call.Process != nil && (apierrors.IsConflict(answer.Err) || apierrors.IsAlreadyExists(answer.Err)):
		f.trace.say(who, "is too late to "+what)
	case answer.Err != nil:
		f.trace.detail(who, fmt.Sprintf("cannot %s: %v", what, answer.Err))
	case answer.Change == nil:
		f.trace.detail(who, "changes nothing by "+what)
	default:
		s := f.site(call.Cluster.Name)
		before, after := f.summaryOn(s, answer.Change.Before), f.summaryOn(s, answer.Change.After)
		if after.subject == "" && before.subject != "" {
			after = summary{subject: before.subject, state: "is gone", redundant: call.Kind.Kind == "Schedule"}
		}
		if call.Process != nil && before.String() != after.String() && !after.redundant {
			f.trace.say(who, after.String()+after.remark)
		} else {
			f.trace.detail(who, fmt.Sprintf("(%s) %s%s", what, after, after.remark))
		}
	}
}

// summary describes an object in a few words. It is empty for an object that the brief trace leaves out.
type summary struct {
	subject, state string
	// remark is printed when the state changes. A change of the remark alone is not printed.
	remark string
	// redundant is set if the state only repeats that of another object.
	redundant bool
}

func (s summary) String() string { return strings.TrimSpace(s.subject + " " + s.state) }

func (f *fleet) summaryOn(s *site, version *store.Version) summary {
	if s.shop != nil && version != nil {
		if g, ok := s.shop.summary(version); ok {
			return g
		}
	}
	return f.summary(version)
}

func (f *fleet) summary(version *store.Version) summary {
	if version == nil {
		return summary{}
	}
	var g summary
	switch object := version.Typed().(type) {
	case *v1alpha1.MemberCluster:
		g = summary{subject: "cluster " + object.Name, state: cmp.Or(string(reasonOf(object.Status.Observation)), "new")}
	case *v1alpha1.Placement:
		g = observationSummary("placement "+object.Name, string(reasonOf(object.Status.Observation)), object.Status.Observation)
		latest := f.latest(object.Name)
		g.redundant = object.Status.Ready().Reason == "" || latest != nil && latest.Status.Ready().Reason == object.Status.Ready().Reason && object.DeletionTimestamp == nil &&
			(latest.Status.Phase != v1alpha1.PhaseSucceeded || latest.Status.CompletionTime.Add(settleTime).After(f.history.changedAt))
	case *v1alpha1.Release:
		g = observationSummary(object.Name, cmp.Or(string(object.Status.Phase), "made"), object.Status.Observation)
	case *v1alpha1.Schedule:
		if !equality.Semantic.DeepEqual(object.Spec, v1alpha1.ScheduleSpec{Number: 1}) || len(object.Status.PassedOver) > 0 {
			g = summary{subject: "schedule " + object.Name, state: fmt.Sprint("chooses ", object.Status.Clusters)}
		} else {
			g = summary{subject: "schedule " + object.Name, state: "chooses all", redundant: true}
		}
	case *v1alpha1.Freeze:
		g = summary{subject: "freeze " + object.Name, state: "until " + object.Spec.Until.UTC().Format("Mon 15:04:05")}
	case *v1alpha1.Source:
		g = sourceSummary(object)
	case *v1alpha1.Work:
		g = workSummary(object)
	case *v1alpha1.Inventory:
		g = inventorySummary(object)
	case *v1alpha1.AnalysisRun:
		g = stageRunSummary(object)
	case *v1alpha1.GatewayPlugin:
		g = summary{subject: "plugin " + object.Name, state: pluginState(object)}
	case *v1alpha1.PluginBinding:
		g = summary{subject: "binding " + bindingSummary(object), state: "made"}
	case *corev1.Pod:
		if object.Labels["app"] == world.DB {
			g = summary{subject: fmt.Sprintf("pod %s of db=%s", object.Name, object.Labels["version"]), state: "is not ready"}
			if !world.ReadySince(object).IsZero() {
				g.state = "is ready"
			}
		}
	case *corev1.Event:
		g = summary{subject: "event for " + object.InvolvedObject.Name + ":", state: object.Message}
	case *corev1.Secret:
		digest, _ := content.DigestOfSecret(object.Name)
		if parts, isIndex := f.contents[digest]; isIndex {
			g = summary{subject: fmt.Sprint("content ", parts), state: "stored"}
			if object.Annotations[content.UnusedAnnotation] != "" {
				g.state = "marked unused"
			}
		}
	default:
		if run, ok := world.RunOf(object.GetName()); ok {
			g = summary{subject: "hook " + run.String(), state: string(world.StateOf(version))}
		} else if part, ok := world.PartOf(version.Object); ok {
			g = summary{subject: part.String(), state: string(world.StateOf(version))}
			if object.GetDeletionTimestamp() != nil {
				g.state = "going"
			}
			if _, owner := v1alpha1.SplitWorkName(ownerOf(version)); owner != "shop" {
				g.state += " (" + cmp.Or(owner, "a stranger") + "'s)"
			}
		}
	}
	return g
}

func observationSummary(subject, state string, observation v1alpha1.Observation) summary {
	g := summary{subject: subject, state: state}
	if message := observation.Ready().Message; message != "" {
		head, tail, found := strings.Cut(strings.Replace(message, "; on ", ": on ", 1), ": ")
		g.state += ": " + head
		if found {
			g.remark = ": " + tail
		}
	}
	return g
}

func workSummary(work *v1alpha1.Work) summary {
	g := summary{subject: "work " + clusterOf(work) + "/" + placementOf(work), state: fmt.Sprintf("%s %d", work.Spec.Mode, work.Spec.Release.Number)}
	if attempt := work.Spec.Release.Attempt; attempt > 1 {
		g.state += fmt.Sprintf(".%d", attempt)
	}
	switch verdict, ready := verdictOn(work, work.Spec.Release), work.Status.Ready(); {
	case verdict == "":
		g.state += " ordered"
	case verdict == v1alpha1.VerdictHealthy && work.Status.DifferenceCount == 0, reasonOf(work.Status.Observation) == v1alpha1.ReasonNotReady:
		g.state += " " + string(verdict)
	default:
		g.state += fmt.Sprintf(" %s (%s)", verdict, ready.Reason)
		g.remark = ": " + ready.Message
	}
	return g
}

func inventorySummary(inventory *v1alpha1.Inventory) summary {
	var names []string
	for _, entry := range inventory.Status.Entries {
		if run, ok := world.RunOf(entry.Name); ok {
			entry.Name = run.String()
		}
		if names = append(names, entry.Name); entry.Left {
			names[len(names)-1] += "(left)"
		}
	}
	slices.Sort(names)
	_, placement := v1alpha1.SplitWorkName(inventory.Name)
	return summary{subject: "inventory " + placement, state: fmt.Sprint("lists ", names)}
}

// outcome is the state of the fleet, without times or sequences.
func (f *fleet) outcome() []string {
	var lines []string
	for _, placement := range every[v1alpha1.Placement](f.hub) {
		var phases []string
		for _, release := range f.releases(placement.Name) {
			phases = append(phases, fmt.Sprintf("%d %s", release.Spec.Number, release.Status.Phase))
		}
		lines = append(lines, fmt.Sprintf("%s is %s; releases: %s", placement.Name, reasonOf(placement.Status.Observation), strings.Join(phases, ", ")))
	}
	for _, member := range f.members {
		var things []string
		for _, part := range member.parts() {
			things = append(things, strings.Replace(f.summary(part).String(), " ready", "", 1))
		}
		for _, inventory := range every[v1alpha1.Inventory](member) {
			_, placement := v1alpha1.SplitWorkName(inventory.Name)
			state := "no Work"
			if work := f.work(member.Name, placement); work != nil {
				state = fmt.Sprintf("%s on %d", cmp.Or(verdictOn(work, work.Spec.Release), "silent"), work.Spec.Release.Number)
			}
			things = append(things, placement+" "+state)
		}
		lines = append(lines, fmt.Sprintf("%s: %s", member.Name, cmp.Or(strings.Join(things, ", "), "nothing")))
	}
	for _, gateway := range f.gateways {
		lines = append(lines, gateway.bindingsOutcome())
	}
	for _, shop := range f.shops() {
		lines = append(lines, shop.outcome())
	}
	return append(lines, f.verdictsOutcome()...)
}
