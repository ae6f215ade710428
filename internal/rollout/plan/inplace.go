package plan

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/rollout/revision"
)

// This file takes a StatefulSet or DaemonSet through the steps. The workload makes its own pods, and a weight is the share
// of them that are replaced. The Rollout never writes the workload: it asks the applier to, in status.workload.

// planInPlace is Plan for such a Rollout.
func planInPlace(observed Observed, spec spec, status v1alpha1.RolloutStatus, now time.Time) Decision {
	rollout := observed.Rollout
	status = chooseAttempt(status, observed, spec, nil)
	pods := readPodSet(observed, status, now)
	spec.replicas = pods.replicas
	_, spec.maxUnavailable = budget(spec.replicas, nil, rollout.Spec.Strategy.Canary.MaxUnavailable)
	s := newState(observed, spec, pods.versions(status), status, now)
	s.podSet = pods
	analyses := readAnalyses(observed, spec, status)
	status.Evidence = gatherEvidence(status, analyses)

	blocked := checkPreconditions(observed, s, v1alpha1.Cause{}, analyses)
	if blocked.IsZero() && s.updating() && !pods.isKnown && status.CurrentStepIndex == nil { // Its replicas are not known either.
		blocked = pods.unknown()
	}
	status = applyCommands(status, s, observed.Refusal, blocked)
	status, next, update := advance(status, s, traffic{}, analyses, blocked)
	s = s.at(status)

	status.Workload = cmp.Or(next.steering, status.Workload)
	if pods.isKnown {
		status.RolloutCounts, status.Weight = pods.counts(s.latest), nil
		if s.updating() {
			status.Weight = new(s.weightFor(s.latest.available))
		} else if len(pods.outdated) == 0 && !pods.restored && next.wait.IsZero() {
			status.Stable = revision.SaveInPlace(status.StableRS, observed.Workload)
		}
	}

	all := chain(
		update,
		next.result,
		labelPods(s, next.actions),
		informRuns(s, status, analyses, ptr.Deref(status.Weight, 0)),
		cleanUpRuns(rollout, s, status, analyses, observed.Runs),
		waitFor(v1alpha1.ReasonHealthy, "Revision %s is stable in the %s %s", status.StableRS, pods.kind, pods.name),
	)
	status = withCause(status, all, rollout.Generation, now)
	status, due := rateLimit(status, rollout.Status, s)
	return Decision{Status: status, Actions: all.actions, Wake: earliestAfter(now, append(all.timers, due, s.latest.problem.From))}
}

// replaceInPlace is planChange for such a Rollout.
func replaceInPlace(s state, t target) (next change) {
	pods := s.podSet
	// count is how many pods are to have the workload's template.
	count, wanted, restore := s.replicas, s.latest, s.aborted && s.stable != nil
	switch {
	case s.progressing:
		count = s.podsFor(t.weight)
	case restore:
		wanted = s.stable
	case s.updating(): // It is blocked, or is a first version that was aborted.
		count = 0
	}
	digest := pods.digest
	if digest == "" && s.aborted { // The applier may bring the aborted version back, and must not find the partition from before the abort.
		digest = pods.steeredDigest
	}
	if digest != "" {
		next.steering = v1alpha1.WorkloadSteering{Digest: digest, Restore: restore}
		if pods.kind == v1alpha1.KindStatefulSet {
			if next.steering.Partition = s.replicas - count; count == 0 && s.updating() && !restore {
				next.steering.Partition = v1alpha1.HoldAllPods
			}
		}
	}

	// Once a revision is healthy, the workload's own health says how its pods are. So scaling it is no update.
	isAtRest := !s.updating() && pods.wasHealthy && len(pods.outdated) == 0
	switch {
	case isAtRest:
	case !pods.isKnown:
		next.wait = pods.unknown()
	case pods.restored != restore || pods.partition != next.steering.Partition:
		next.wait = conditions.Causef(v1alpha1.ReasonWaitingForPods, "Waiting for the agent to apply the %s %s", pods.kind, pods.name)
	default:
		if next.timers = pods.availableAt; pods.kind == v1alpha1.KindDaemonSet {
			next.actions = replaceDaemonPods(s, count)
		}
		next.wait = checkReplaced(s, wanted, count)
	}
	return next
}

// checkReplaced blocks until count pods have the workload's template and are available.
func checkReplaced(s state, wanted *version, count int32) v1alpha1.Cause {
	pods := s.podSet
	cause := checkPods(wanted, count, s)
	if cause.IsZero() && count == s.replicas && len(pods.outdated) > 0 {
		cause = conditions.Causef(v1alpha1.ReasonWaitingForPods, "Waiting for %s of another revision to go", phrase.Count(len(pods.outdated), "pod"))
	}
	if cause.IsZero() || cause.Pod.Name != "" || !s.stableTimedOut {
		return cause
	}
	for _, pod := range pods.outdated {
		if !pods.isAvailable(pod) {
			cause.Message += "; the earlier pod " + pod.Name + " is not ready, which holds up the update"
			if s.progressing {
				return cause.WithRemedy(s.remedy(v1alpha1.RemedyPromoteRolloutFully))
			}
			break
		}
	}
	return cause
}

// replaceDaemonPods deletes a DaemonSet's outdated pods, until count of its pods have its template or are about to. The DaemonSet
// starts a node's next pod only when the last has ended. As in its own rolling update, disruption budgets are not asked.
func replaceDaemonPods(s state, count int32) (actions []planning.Action) {
	pods := s.podSet
	missing := max(0, s.replicas-int32(len(pods.updated)+len(pods.outdated)))
	needed := count - int32(len(pods.updated)) - missing
	spare := max(1, s.maxUnavailable) - (s.replicas - pods.available(pods.updated) - pods.available(pods.outdated))
	remove := func(pod *corev1.Pod) {
		needed--
		actions = append(actions, planning.Action{Verb: planning.Delete, Object: pod, Reason: "Its node gets the DaemonSet's template"})
	}
	// A pod that is not ready costs no capacity. One of a superseded canary would otherwise stay broken until the steps reach it.
	for _, pod := range pods.outdated {
		if !isReady(pod) && (needed > 0 || count > 0 && isSuperseded(pod, s)) {
			remove(pod)
		}
	}
	for _, pod := range pods.outdated {
		if isReady(pod) && needed > 0 && spare > 0 {
			spare--
			remove(pod)
		}
	}
	return actions
}

func isSuperseded(pod *corev1.Pod, s state) bool {
	hash := pod.Labels[v1alpha1.RevisionLabel]
	return hash != "" && s.stable != nil && hash != s.stable.hash
}

// labelPods gives each pod the label of its revision, by which an analysis finds its metrics, and that of the Rollout, by which it is watched.
func labelPods(s state, deletions []planning.Action) (r result) {
	pods, deleted := s.podSet, map[planning.Object]bool{}
	for _, action := range deletions {
		deleted[action.Object] = true
	}
	label := func(pod *corev1.Pod, hash string) {
		if hash != "" && !deleted[pod] && (pod.Labels[v1alpha1.RevisionLabel] != hash || pod.Labels[v1alpha1.RolloutLabel] != s.name) {
			r.actions = append(r.actions, patch(pod, "", func(pod *corev1.Pod) {
				pod.Labels[v1alpha1.RevisionLabel], pod.Labels[v1alpha1.RolloutLabel] = hash, s.name
			}))
		}
	}
	var stable string
	if s.stable != nil {
		stable = s.stable.hash
	}
	for _, pod := range pods.updated {
		if pods.restored {
			label(pod, stable)
		} else {
			label(pod, s.latest.hash)
		}
	}
	for _, pod := range pods.outdated {
		label(pod, cmp.Or(pod.Labels[v1alpha1.RevisionLabel], stable))
	}
	return r
}
