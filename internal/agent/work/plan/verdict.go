package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/control"
)

const (
	// returnGrace is the least time that an agent gives its cluster after
	// having been away: time out of sight is no evidence of ill health.
	returnGrace = 2 * time.Minute

	minRetry = 50 * time.Millisecond
	maxRetry = 30 * time.Second

	maxLeftoverMessage = 1024
)

// assess is how the wanted objects stand, taken together.
func (p *planner) assess() control.Finding {
	if !p.Work.Spec.Mode.Places() {
		return control.Findf(v1alpha1.ReasonRemoved, "Removed")
	}
	// What stops an apply is the cause of much else, and so is named first.
	causes := []control.Finding{p.NamespaceProblem}
	var others, canaries, last []control.Finding
	troubled := 0
	for _, item := range p.Items {
		if item.Manifest == nil {
			continue
		}
		findings, finding := &causes, p.obstacle(item)
		if finding.IsZero() {
			switch finding = p.health(item); {
			case isCanaryWait(finding.Reason):
				findings = &canaries
			// A steered route is behind at each change of weight, and its Rollout says more.
			case item.hook() == v1alpha1.HookPost && !p.inSync(item), item.Live != nil && item.Live.Steered:
				findings = &last
			case item.hook() != v1alpha1.HookPre:
				findings = &others
			}
		}
		if !finding.IsZero() {
			troubled++
			*findings = append(*findings, control.Findf(finding.Reason, "%s: %s", item.Describe(), finding.Message))
		}
	}
	worst := control.Worst(slices.Concat(causes, others, canaries, last))
	switch drifted := p.differing(); {
	case worst.IsZero() && len(drifted) > 0:
		return control.Findf(v1alpha1.ReasonDrifted, "Healthy, with edits left on %s, since whenToApply is IfNotDrifted", control.Names(drifted))
	case worst.IsZero():
		return control.Findf(v1alpha1.ReasonHealthy, "%s in place and healthy", control.Count(len(p.Bundle.Manifests), "object"))
	case worst.Reason == v1alpha1.ReasonNotReady && troubled > 1:
		worst.Message += fmt.Sprintf(" (and %d more)", troubled-1)
	}
	return worst
}

func (p *planner) health(item *Item) control.Finding {
	live := item.Live
	switch {
	case !p.inSync(item):
		return control.Findf(v1alpha1.ReasonNotReady, "not yet applied")
	case live == nil: // a Job that has run and removed itself
		if item.Entry.Outcome == v1alpha1.JobFailed && !item.Manifest.Ignored {
			return control.Findf(v1alpha1.ReasonObjectFailed, "failed, and has since removed itself")
		}
		return control.Finding{}
	case live.Terminating && (!item.Manifest.RemovesItself || live.Outcome == ""):
		return Terminating(live)
	}
	finding := cmp.Or(p.canaryHealth(item), live.Health)
	if !finding.IsZero() && item.Ailment != "" {
		finding.Message += "; " + item.Ailment
	}
	return finding
}

// standStill concludes without touching any object. No deadline runs meanwhile.
func (p *planner) standStill(finding control.Finding) Step {
	step := Step{Conclusion: &Conclusion{Status: p.status(finding, nil)}}
	if finding.Reason == v1alpha1.ReasonPaused && p.Record.ProgressingSince != nil {
		record := p.Record
		record.ProgressingSince = nil
		step.Record = &record
	}
	return step
}

func (p *planner) conclude(finding control.Finding) Step {
	record := p.record()
	var leftovers []v1alpha1.Leftover
	if finding.Standing() == control.Settled && p.Work.Spec.Mode != v1alpha1.ModeOrphan && !p.reportsOnly() {
		var problem control.Finding
		leftovers, problem = p.leftovers(record.Entries)
		// A failed prune harms no release, but a removal is nothing else.
		if !problem.IsZero() && p.Work.Spec.Mode == v1alpha1.ModeRemove {
			finding = problem
		}
	}

	var timers control.Plan
	since := p.Work.Status.Ready().LastTransitionTime.Time
	if finding.Standing() == control.Settled || isCanaryWait(finding.Reason) {
		record.ProgressingSince = nil
	} else {
		record.ProgressingSince = cmp.Or(record.ProgressingSince, new(control.MicroTimestamp(p.StartedAt)))
		since = record.ProgressingSince.Time
	}
	if finding.Standing() == control.InProgress && !isCanaryWait(finding.Reason) {
		if expiry := p.expiry(since); p.now.Before(expiry) {
			timers.WakeBy(expiry)
		} else {
			finding = control.Findf(v1alpha1.ReasonProgressDeadlineExceeded, "Not healthy within %s: %s", p.Work.Spec.ProgressDeadline.Duration, finding.Message)
		}
	}
	// No watch tells when a refused request would be let through, so it is tried
	// again, after about as long as it has been failing.
	if finding.Reason == v1alpha1.ReasonReported {
		timers.WakeBy(p.now.Add(reportEvery))
	} else if !p.Unreadable.IsZero() || slices.ContainsFunc(p.Items, func(item *Item) bool { return !item.Problem.IsZero() }) {
		timers.WakeBy(p.now.Add(min(max(p.now.Sub(since), minRetry), maxRetry)))
	}

	conclusion := &Conclusion{Status: p.status(finding, leftovers), Wake: timers.Wake}
	if finding.Reason != v1alpha1.ReasonRemoved {
		return Step{Record: &record, Conclusion: conclusion}
	}
	conclusion.Forget = true
	if previous := p.Work.Status; len(p.Items) == 0 && p.Work.CurrentVerdict() != "" {
		// The Inventory is gone, and the status is all that remembers what was left.
		conclusion.Status.Leftovers, conclusion.Status.LeftoverCount = previous.Leftovers, previous.LeftoverCount
	}
	return Step{Conclusion: conclusion}
}

// expiry is when the progress deadline passes.
func (p *planner) expiry(since time.Time) time.Time {
	deadline := p.Work.Spec.ProgressDeadline.Duration
	expiry := since.Add(deadline)
	if p.Work.CurrentVerdict() == v1alpha1.VerdictFailed && control.FindingOf(p.Work.Status.Observation).Reason == v1alpha1.ReasonProgressDeadlineExceeded {
		return expiry
	}
	contact := p.ContactSince
	if contact.IsZero() {
		contact = p.now
	}
	if grace := contact.Add(min(deadline, returnGrace)); grace.After(expiry) {
		return grace
	}
	return expiry
}

// leftovers lists what the prune did not delete, failures first, and marks what it spared.
func (p *planner) leftovers(entries map[v1alpha1.ObjectReference]v1alpha1.InventoryEntry) ([]v1alpha1.Leftover, control.Finding) {
	var failed, spared []v1alpha1.Leftover
	var problems []control.Finding
	for _, item := range p.Items {
		entry, listed := entries[item.ObjectReference]
		switch {
		case item.Manifest != nil || !listed || p.isPastHook(item):
		case !item.Problem.IsZero():
			failed = append(failed, v1alpha1.Leftover{ObjectReference: item.ObjectReference, Message: control.Shorten(item.Problem.Message, maxLeftoverMessage)})
			problems = append(problems, control.Findf(item.Problem.Reason, "%s: %s", item.Describe(), item.Problem.Message))
		default:
			spared = append(spared, v1alpha1.Leftover{ObjectReference: item.ObjectReference, Message: p.spared(item)})
			entry.Left = true
			entries[item.ObjectReference] = entry
		}
	}
	return append(failed, spared...), control.Worst(problems)
}

func (p *planner) status(finding control.Finding, leftovers []v1alpha1.Leftover) v1alpha1.WorkStatus {
	previous := p.Work.Status
	status := v1alpha1.WorkStatus{
		Release:       p.Work.Spec.Release,
		Sequence:      max(p.Work.Spec.Sequence, p.Record.Sequence),
		Rollouts:      p.rollouts(),
		Leftovers:     leftovers[:min(len(leftovers), v1alpha1.MaxLeftovers)],
		LeftoverCount: int32(len(leftovers)),
	}
	differences := p.differences()
	status.Differences, status.DifferenceCount = differences[:min(len(differences), v1alpha1.MaxDifferences)], int32(len(differences))
	switch finding.Standing() {
	case control.Settled:
		status.Verdict = v1alpha1.VerdictHealthy
	case control.InProgress:
		status.Verdict = v1alpha1.VerdictProgressing
	case control.Terminal:
		status.Verdict = v1alpha1.VerdictFailed
	}
	if p.Work.CurrentVerdict() == status.Verdict {
		counts := finding.Reason == v1alpha1.ReasonNotReady || isCanaryWait(finding.Reason) // Their numbers are news.
		if said := control.FindingOf(previous.Observation); said.Reason == finding.Reason && !counts && sameWords(said.Message, finding.Message) {
			finding = said
		}
		if slices.EqualFunc(previous.Leftovers, status.Leftovers, func(a, b v1alpha1.Leftover) bool {
			return a.ObjectReference == b.ObjectReference && sameWords(a.Message, b.Message)
		}) {
			status.Leftovers = previous.Leftovers
		}
		if slices.EqualFunc(previous.Differences, status.Differences, func(a, b v1alpha1.Difference) bool {
			return a == b || a.ObjectReference == b.ObjectReference && a.Path+b.Path == "" && a.ValueInMember == b.ValueInMember && sameWords(a.ValueInHub, b.ValueInHub)
		}) {
			status.Differences = previous.Differences
		}
	}
	status.Observation = control.Observe(previous.Observation, p.Work.Generation, finding, p.now)
	return status
}

// sameWords reports whether two messages about the same object differ only in
// the ports, times and request IDs that errors carry. Reporting each of those
// would wake the agent to try again at once, for ever.
func sameWords(a, b string) bool {
	subjectA, _, _ := strings.Cut(a, ": ")
	subjectB, _, _ := strings.Cut(b, ": ")
	words := func(message string) []string {
		return slices.DeleteFunc(strings.Fields(control.Shorten(message, control.MaxMessageLength)), func(word string) bool {
			return strings.ContainsAny(word, "0123456789")
		})
	}
	return subjectA == subjectB && slices.Equal(words(a), words(b))
}
