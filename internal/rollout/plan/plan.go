// Package plan decides everything that the controller does for one Rollout. It is pure.
//
// Every pass works out the step, the traffic and each ReplicaSet's size from
// scratch; there is no separate path for scaling. Each action is safe given only
// what was observed, and depends on no other action of its pass. So the actions
// may be applied in any order, and any of them may fail.
package plan

import (
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/rollout/analysis/compose"
	"github.com/slipway/slipway/internal/rollout/revision"
)

// Observed is a Rollout and the objects that affect it. Plan changes none of them.
type Observed struct {
	Rollout *v1alpha1.Rollout
	// Workload is the object of its workloadRef, if that exists.
	Workload *unstructured.Unstructured
	// History has the revisions of a DaemonSet.
	History []appsv1.ControllerRevision
	// Revision is what the spec asks to run. If it is nil, Awaited says what is missing.
	Revision *revision.Revision
	Awaited  error

	// These have the Rollout's label, but may belong to an earlier Rollout of the same name.
	// For a StatefulSet or DaemonSet, Pods are those that it selects.
	ReplicaSets []appsv1.ReplicaSet
	Pods        []corev1.Pod
	Runs        []v1alpha1.AnalysisRun
	// Copies are ConfigMaps and Secrets, without their data.
	Copies []planning.Object

	// Config has an element for each of the revision's copies.
	Config []Config
	// These lack the objects that do not exist. ExperimentServices are those with the name of an experiment's ReplicaSet.
	Services, ExperimentServices map[string]*unstructured.Unstructured
	Routes                       map[v1alpha1.RouteName]*unstructured.Unstructured
	Templates                    compose.Templates
	// PatchedAt is when this process last got an answer to a patch of one of those Services or routes, if that was recently.
	PatchedAt map[types.UID]time.Time
	// Leaving are the other Rollouts that steer those Services, and are no longer part of their release.
	Leaving []string
	// SharesWorkload is set, on a Rollout that is being deleted, if another has taken over the same Deployment.
	SharesWorkload bool

	// Refusal is set when the plan is made again after its actions, to record their outcome.
	Refusal *Refusal
}

// Refusal is the API server's rejection of an action. The zero Refusal means that none was rejected.
type Refusal struct {
	Message string
	// OfTemplate is set if the pod template is invalid, so that the revision can never run.
	OfTemplate bool
}

// Decision is what to do.
type Decision struct {
	// Status must be stored before any action is taken.
	Status  v1alpha1.RolloutStatus
	Actions []planning.Action
	// Wake is when to plan again even if no object changes. It is zero for never.
	Wake time.Time
}

// Plan decides one pass.
func Plan(observed Observed, now time.Time) Decision {
	rollout, spec, status := observed.Rollout, specOf(observed.Rollout), *observed.Rollout.Status.DeepCopy()
	if observed.Refusal != nil {
		status.Refusal = observed.Refusal.Message
	}
	if rollout.DeletionTimestamp != nil {
		return finalize(observed, spec, status, now)
	}
	if actions := addFinalizer(rollout); actions != nil {
		return Decision{Status: status, Actions: actions}
	}

	if rollout.Spec.WorkloadRef.IsInPlace() {
		return planInPlace(observed, spec, status, now)
	}

	// Read the versions, the traffic and the AnalysisRuns of the current attempt.
	existing := readVersions(observed, now)
	status = chooseAttempt(status, observed, spec, existing)
	s := newState(observed, spec, existing, status, now)
	traffic, invalidTraffic := readTraffic(observed, s)
	analyses := readAnalyses(observed, spec, status)
	status.Evidence = gatherEvidence(status, analyses)

	// Decide which step the update is at, and how traffic and sizes change to reach it.
	blocked := checkPreconditions(observed, s, invalidTraffic, analyses)
	status = applyCommands(status, s, observed.Refusal, blocked)
	status, next, update := advance(status, s, traffic, analyses, blocked)
	s = s.at(status)

	// Plan the writes. The first of these that blocks is the Rollout's cause, and if none does it is healthy.
	stillSteered, unsteered := unsteerRemoved(observed, s)
	tookOverFrom, takeover := takeOver(observed, s, next.wait.IsZero() && blocked.IsZero())
	restartedAt, restarting := restart(rollout, s, next)
	status.Steered = stillSteered
	drains, overExperiments := s.experiments.cleanUp(status, s, traffic.routes, status.Draining)
	all := chain(
		update,
		next.result,
		scaleReplicaSets(rollout, s, next),
		copyConfig(rollout, s, observed.Config),
		cleanUpConfig(rollout, s.versions, observed.Copies),
		updatePodMetadata(s, next),
		informRuns(s, status, analyses, next.weight),
		cleanUpRuns(rollout, s, status, analyses, observed.Runs),
		cleanUpReplicaSets(rollout, s, next.selected, status.FormerlyStable),
		overExperiments,
		unsteered,
		takeover,
		restarting,
		waitFor(v1alpha1.ReasonHealthy, "Revision %s is stable, with %s", status.StableRS, phrase.Count(spec.replicas, "pod")),
	)

	// Make the status.
	drains = append(next.draining, drains...)
	status.TookOverFrom, status.RestartedAt, status.Draining = tookOverFrom, restartedAt, drains[:min(len(drains), maxDrains)]
	status.Stable, status.Steering = saveStable(status.Stable, s.stable), saveSteering(observed, s, next.actions)
	status = withCounts(status, s, next.weight, traffic.steerable(s).stable)
	status = withCause(status, all, rollout.Generation, now)
	status, due := rateLimit(status, rollout.Status, s)
	all.timers = append(all.timers, s.latest.problem.From)
	return Decision{Status: status, Actions: all.actions, Wake: earliestAfter(now, append(all.timers, due))}
}
