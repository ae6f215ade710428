// Package explain answers "why is this not done?" from a snapshot of the hub:
// a chain of causes, each that of the one before, and the commands that would help. It is pure.
package explain

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/placement/report"
)

// Explanation is why a Placement is in its present state. Its JSON is a public contract.
type Explanation struct {
	Name    string `json:"name"`
	Tenant  string `json:"tenant"`
	Release int64  `json:"release,omitempty"`
	Done    bool   `json:"done"`
	// Reason is that of the deepest cause that has one.
	Reason v1alpha1.Reason `json:"reason,omitempty"`
	// Cluster is the one that the causes lead to, if any.
	Cluster string `json:"cluster,omitempty"`
	// Answer is the whole in one sentence. Each of Causes explains what is before it.
	Answer string   `json:"answer"`
	Causes []string `json:"causes"`
	// Notes are also worth knowing, and are no part of the chain.
	Notes []string `json:"notes,omitempty"`
	Next  []Advice `json:"next"`
	// Until is when windows and Freezes let the release go on, if it waits for them now.
	Until metav1.Time `json:"until,omitzero"`
	// Earlier explains the other active releases of a queue, newest first.
	Earlier []Explanation `json:"earlier,omitempty"`
}

// Advice is a command line that would help.
type Advice struct {
	Command string `json:"command"`
	// Effect completes "Run it to".
	Effect string `json:"effect"`
}

// explainer holds one Explanation while it is made.
type explainer struct {
	Explanation
	snapshot  *report.Snapshot
	placement report.Placement
	// release is the one that is explained. It is nil if there is none.
	release    *v1alpha1.Release
	now        time.Time
	invocation Invocation
}

// Placement explains a snapshot whose Placement exists: its latest release, and the earlier ones that are still active.
func Placement(snapshot *report.Snapshot, now time.Time, invocation Invocation) Explanation {
	explanation := Release(snapshot, 0, now, invocation)
	for _, release := range slices.Backward(snapshot.Active()) {
		if release.Spec.Number < explanation.Release && snapshot.Placement.DeletionTimestamp == nil {
			explanation.Earlier = append(explanation.Earlier, Release(snapshot, release.Spec.Number, now, invocation))
		}
	}
	return explanation
}

// Release explains only the release of some number, or given 0 the latest.
func Release(snapshot *report.Snapshot, number int64, now time.Time, invocation Invocation) Explanation {
	p := snapshot.DescribeRelease(number)
	e := &explainer{snapshot: snapshot, placement: p, release: snapshot.Release(p.Release), now: now, invocation: invocation, Explanation: Explanation{
		Name: p.Name, Tenant: p.Tenant, Release: p.Release, Done: p.Ready && !p.Removing, Reason: p.Reason,
		Causes: []string{}, Notes: slices.Clone(p.Warnings), Next: []Advice{},
	}}
	e.Answer = fmt.Sprintf("%s is not done", e.title())
	switch {
	case p.Reason == "":
		e.because("The hub's controllers have not yet seen the last change to the Placement")
		e.onHub("see whether they run, if this lasts", "get", "pods", "-n", v1alpha1.SystemNamespace)
	case p.Removing:
		e.removal()
	case p.Ready && p.Latest != 0, p.Phase == v1alpha1.PhaseSuperseded:
		e.Answer = p.Message
	case e.awaitsSource():
	case p.Ready:
		e.Answer = fmt.Sprintf("%s is done: %s", p.Name, p.Message)
	case e.blocked():
	case p.Phase.Rejected() && e.release != nil && e.release.Status.Rejection != nil:
		e.rejection()
	default:
		e.wait()
		e.noteEvidence()
		e.forecast()
	}
	e.noteSource()
	if !e.Done && len(e.Next) == 0 {
		e.slipway("see every cluster", "status", p.Name)
	}
	return e.Explanation
}

// title is like "Release 2 of shop (1.1)".
func (e *explainer) title() string {
	p := e.placement
	if p.Release == 0 {
		return p.Name
	}
	return strings.TrimSuffix(fmt.Sprintf("Release %d of %s (%s)", p.Release, p.Name, phrase.Revision(p.Revision)), " ()")
}

func (e *explainer) because(format string, args ...any) {
	e.Causes = append(e.Causes, fmt.Sprintf(format, args...))
}

// quote gives the hub's own cause, and advises its remedies.
func (e *explainer) quote() {
	e.Causes = append(e.Causes, conditions.Chain(e.placement.Cause)...)
	if cause := e.placement.Cause; cause.Cluster != "" {
		e.Cluster = cause.Cluster
		e.inspect(cause.Cluster, cause, false)
	}
	e.follow(e.placement.Cause)
}

// blocked explains what keeps the next release from being made, if anything does.
func (e *explainer) blocked() bool {
	p := e.placement
	switch p.Reason {
	case v1alpha1.ReasonInvalidSpec:
		e.because("The Placement cannot be used as it is")
		e.because("%s", p.Cause.Message)
		e.onHub("fix it", "edit", "placements.slipway.dev", p.Name, "-n", p.Tenant)
	case v1alpha1.ReasonNoTenant:
		e.because("%s", p.Message)
		e.onHub("see which there are", "get", "tenants.slipway.dev")
	case v1alpha1.ReasonSuspended:
		e.because("%s", p.Message)
		e.onHub("end the suspension", "patch", "placements.slipway.dev", p.Name, "-n", p.Tenant, "--type", "merge", "-p", `{"spec":{"suspend":false}}`)
	case v1alpha1.ReasonNoContent, v1alpha1.ReasonCollectingEdits, v1alpha1.ReasonRetrying:
		e.quote()
	default:
		return false
	}
	e.Answer = p.Name + " is held up"
	return true
}

// wait explains a Placement that is not rejected.
func (e *explainer) wait() {
	p := e.placement
	if p.Phase == v1alpha1.PhaseSucceeded {
		e.Answer = e.title() + " succeeded, but the fleet is not settled"
	}
	stage, isOpen := e.openStage()
	switch {
	case e.gate():
	case p.Reason == v1alpha1.ReasonNoClusters || p.Reason == v1alpha1.ReasonNotEnoughClusters:
		e.shortage()
	case p.Reason == v1alpha1.ReasonSoaking && isOpen && stage.soakEnd != nil:
		e.because("Stage %s is healthy, and soaks for another %s, until %s", stage.Name,
			max(0, stage.soakEnd.Sub(e.now)).Round(time.Second), stage.soakEnd.UTC().Format(time.RFC3339))
		e.noteAnalysis(stage.Clusters)
		e.slipway("skip this and every later soak, approval and pause, if it cannot wait", "approve", p.Name, "--release", fmt.Sprint(p.Release), "--expedite", "REASON")
	case !slices.Contains([]v1alpha1.Reason{v1alpha1.ReasonWaitingForCluster, v1alpha1.ReasonClusterUnreachable, v1alpha1.ReasonClusterFailed}, p.Reason):
		e.quote()
	case isOpen:
		if e.awaits(fmt.Sprintf("Stage %s, with %d of %s healthy,", stage.Name, stage.healthy, phrase.Count(len(stage.Clusters), "cluster")), stage.Clusters) {
			e.offerToSkip(stage)
			e.remedy(v1alpha1.RemedyAbort)
		}
	default:
		e.awaits("It", e.clusters())
	}
}

// openStage is the one that holds a release in flight.
type openStage struct {
	report.Stage
	healthy, excused int32
	soakEnd          *time.Time
}

// openStage finds the first stage that is not passed, or is no longer healthy and has not gone on to a later release.
func (e *explainer) openStage() (openStage, bool) {
	if e.release == nil || e.release.Status.Phase != v1alpha1.PhaseProgressing {
		return openStage{}, false
	}
	status := e.release.Status
	for i, progress := range status.Stages[:min(len(status.Stages), len(e.placement.Stages))] {
		if progress.CompletionTime != nil && (progress.Healthy+progress.Excused >= progress.Clusters || e.placement.Stages[i].Release > e.Release) {
			continue
		}
		stage := openStage{Stage: e.placement.Stages[i], healthy: progress.Healthy, excused: progress.Excused}
		if specs := status.Strategy.Stages; progress.SoakingSince != nil && i < len(specs) && specs[i].Soak != nil {
			stage.soakEnd = new(progress.SoakingSince.Add(specs[i].Soak.Duration))
		}
		return stage, true
	}
	return openStage{}, false
}

func (e *explainer) clusters() []report.Cluster {
	var clusters []report.Cluster
	for _, stage := range e.placement.Stages {
		clusters = append(clusters, stage.Clusters...)
	}
	return append(clusters, e.placement.Leaving...)
}

// shortage explains too few clusters, with the first that was not chosen as an example.
func (e *explainer) shortage() {
	e.quote()
	if e.placement.Cause.Remedy.Action != v1alpha1.RemedyListClusters {
		e.follow(v1alpha1.Cause{Remedy: v1alpha1.Remedy{Action: v1alpha1.RemedyListClusters, Name: e.Name}})
	}
	if fleet := e.snapshot.Fleet; fleet != nil && fleet.Tenant != nil {
		if choice, err := fleet.Choose(e.snapshot.Placement.Spec.Policy); err == nil {
			decisions := report.Decisions(choice)
			if i := slices.IndexFunc(decisions, func(d report.Decision) bool { return !d.Chosen }); i >= 0 {
				e.because("For example, %s is not chosen. %s", decisions[i].Name, decisions[i].Message)
			}
		}
	}
}

func (e *explainer) removal() {
	e.Answer = e.Name + " is being removed"
	if e.placement.Reason == v1alpha1.ReasonWaitingForDependent {
		e.gate()
	} else if e.awaits("The removal", e.clusters()) {
		e.follow(v1alpha1.Cause{Remedy: v1alpha1.Remedy{Action: v1alpha1.RemedyOrphan, Name: e.Name}})
	}
}
