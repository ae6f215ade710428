package plan

import (
	"cmp"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/podstatus"
	"github.com/slipway/slipway/internal/rollout/revision"
)

// version is one revision's ReplicaSet and pods. It is read-only.
type version struct {
	hash string
	// set is nil if the ReplicaSet does not exist.
	set *appsv1.ReplicaSet
	// pods leaves out those that are terminating. It may be stale, unless a restart is pending.
	pods []*corev1.Pod
	// problem is the first among those pods.
	problem podstatus.Problem
	// available counts only the pods that will remain once the ReplicaSet is down to its size.
	size, available int32
	// revision is what the ReplicaSet can be created from. It is nil if that is unknown or invalid.
	revision *revision.Revision
	// lacksConfig is set on the latest version until all its copies of config are known to exist.
	lacksConfig bool
	// availableByPods is more than available while the ReplicaSet has yet to count a pod.
	availableByPods int32
}

// total is how many pods count against maxSurge.
func (v *version) total() int32 {
	if v.set == nil {
		return 0
	}
	return max(v.size, v.set.Status.Replicas)
}

// versions are ordered oldest first.
type versions []*version

// find returns nil if there is no such version.
func (all versions) find(hash string) *version {
	if i := slices.IndexFunc(all, func(v *version) bool { return v.hash == hash }); i >= 0 && hash != "" {
		return all[i]
	}
	return nil
}

// readVersions returns a version for each ReplicaSet that this Rollout owns or can adopt.
func readVersions(observed Observed, now time.Time) (all versions) {
	for i := range observed.ReplicaSets {
		if set := &observed.ReplicaSets[i]; mayControl(observed.Rollout, set) && set.Name == replicaSetName(observed.Rollout, set.Labels[v1alpha1.RevisionLabel]) {
			all = append(all, readVersion(observed, set, now))
		}
	}
	slices.SortFunc(all, func(a, b *version) int { return byAge(a.set, b.set) })
	return all
}

func mayControl(rollout *v1alpha1.Rollout, set *appsv1.ReplicaSet) bool {
	owner := metav1.GetControllerOfNoCopy(set)
	return (owner == nil || owner.UID == rollout.UID) && set.DeletionTimestamp == nil
}

func readVersion(observed Observed, set *appsv1.ReplicaSet, now time.Time) *version {
	v := &version{hash: set.Labels[v1alpha1.RevisionLabel], set: set, size: ptr.Deref(set.Spec.Replicas, 1)}
	for i := range observed.Pods {
		if pod := &observed.Pods[i]; metav1.IsControlledBy(pod, set) && isActive(pod) {
			v.pods = append(v.pods, pod)
			if problem := podstatus.ProblemOf(pod); problem.Precedes(v.problem) {
				v.problem = problem
			}
		}
	}
	slices.SortFunc(v.pods, byAge)
	v.available = min(v.size, set.Status.AvailableReplicas)
	v.availableByPods = min(v.size, countAvailable(v.pods, observed.Rollout.Spec.MinReadySeconds, now))
	if RestartPending(observed.Rollout) { // A ReplicaSet's status lags behind an eviction.
		v.available = min(v.available, v.availableByPods)
	}
	return v
}

func byAge[T metav1.Object](a, b T) int {
	return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.GetName(), b.GetName()))
}

// state is a read-only view of a Rollout's spec and versions at one point of an update.
type state struct {
	spec
	now      time.Time
	versions versions
	// latest is the version that the spec asks for: the canary, until it is promoted to stable.
	// stable is nil until the first version has been promoted.
	stable, latest *version
	// progressing is set while the canary goes through the steps: it has started, and is not aborted.
	progressing, aborted bool
	// stableTimedOut is set once half the progress deadline has passed without progress. The update
	// then stops waiting for stable's missing pods, so that a broken stable version cannot make it fail.
	stableTimedOut bool
	// stepWasReached is set once pods and traffic have matched the current step.
	stepWasReached bool
	// podMetadataIsValid is false if the stable or canary metadata would overwrite the pod template's, or that is unknown.
	podMetadataIsValid bool
	// podSet is nil unless the pods belong to a StatefulSet or DaemonSet. The versions then have no ReplicaSets.
	podSet      *podSet
	experiments experiments
}

// newState picks the latest and the stable version, and adds them if they have no ReplicaSet.
func newState(observed Observed, spec spec, existing versions, status v1alpha1.RolloutStatus, now time.Time) state {
	all, latest := slices.Clone(existing), &version{hash: status.CurrentPodHash}
	if i := slices.Index(all, all.find(latest.hash)); i >= 0 {
		*latest, all[i] = *all[i], latest
	} else {
		all = append(all, latest)
	}
	latest.revision = ifValid(observed.Revision)
	latest.lacksConfig = slices.ContainsFunc(observed.Config, func(c Config) bool { return !c.isUsable(observed.Rollout, existing) }) ||
		latest.revision == nil && latest.hash != status.StableRS
	if status.StableRS != "" && all.find(status.StableRS) == nil { // Someone has deleted its ReplicaSet.
		stable := &version{hash: status.StableRS}
		if status.Stable.Revision == stable.hash {
			stable.revision = ifValid(revision.Restore(spec.name, status.Stable))
		}
		all = slices.Insert(all, 0, stable)
	}
	metadataIsValid := observed.Revision != nil && validatePodMetadata(spec, observed.Revision).IsZero()
	return state{spec: spec, versions: all, latest: latest, podMetadataIsValid: metadataIsValid, now: now, experiments: readExperiments(observed, now)}.at(status)
}

func ifValid(r *revision.Revision) *revision.Revision {
	if r == nil || r.Invalid != nil {
		return nil
	}
	return r
}

// at returns the state for a later status of the same pass.
func (s state) at(status v1alpha1.RolloutStatus) state {
	s.stable, s.aborted, s.stepWasReached = s.versions.find(status.StableRS), status.Abort, status.StepReachedAt != nil
	s.progressing = s.updating() && !status.Abort && status.CurrentStepIndex != nil
	s.stableTimedOut = status.Unmet != nil && !s.now.Before(status.Unmet.Since.Add(s.deadline/2))
	return s
}

// updating reports whether the latest version has not been promoted.
func (s state) updating() bool { return s.latest != s.stable }

// isOld reports whether a version is neither stable nor the latest.
func (s state) isOld(v *version) bool { return v != s.stable && v != s.latest }

// stableCapacity is the percentage of traffic that stable can be given. A few missing pods
// are tolerated, unless stable was scaled down and they have yet to start. After the
// timeout one pod is enough, since that is better than a version that is not wanted.
func (s state) stableCapacity() int32 {
	tolerated := !s.dynamicStableScale && s.stable.size >= s.replicas && s.stable.available >= s.replicas-max(1, s.maxUnavailable)
	if s.stable.available > 0 && (tolerated || s.stableTimedOut) {
		return 100
	}
	return s.weightFor(s.stable.available)
}

// remedy is a command for the latest revision.
func (s state) remedy(action v1alpha1.RemedyAction) v1alpha1.Remedy {
	return v1alpha1.Remedy{Action: action, Name: s.name, Namespace: s.namespace, Revision: s.latest.hash}
}
