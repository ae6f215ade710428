package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/objects/podstatus"
	"github.com/slipway/slipway/internal/rollout/revision"
)

// podSet is a StatefulSet or DaemonSet and its pods, as observed. It is read-only.
type podSet struct {
	kind, name string
	now        time.Time
	// wasHealthy is set if the stored status says so of this attempt.
	wasHealthy bool

	// steeredDigest is the version that the status last steered.
	steeredDigest string
	// digest is empty unless the workload is the version that the Rollout's spec names. The fields below are then zero.
	digest                               string
	replicas, partition, minReadySeconds int32
	// restored is set while it has the stable template.
	restored bool

	// isKnown is set once the workload's controller has seen its spec. Until then it has no pods here.
	isKnown bool
	// updated are the pods that have its template, and outdated the others, by node. Neither has those that are terminating.
	updated, outdated []*corev1.Pod
	// availableAt are the times at which ready pods become available.
	availableAt []time.Time
}

func readPodSet(observed Observed, status v1alpha1.RolloutStatus, now time.Time) *podSet {
	rollout, workload := observed.Rollout, observed.Workload
	p := &podSet{
		kind: rollout.Spec.WorkloadRef.Kind, name: rollout.Spec.WorkloadRef.Name, now: now, steeredDigest: status.Workload.Digest,
		wasHealthy: rollout.Status.Phase == v1alpha1.RolloutHealthy && rollout.Status.Current() == status.Current(),
	}
	if ifValid(observed.Revision) == nil {
		return p
	}
	p.digest, _ = revision.InPlace(rollout)
	p.restored, p.minReadySeconds = workload.GetAnnotations()[v1alpha1.RestoredAnnotation] != "", countAt(workload, "spec", "minReadySeconds")
	p.replicas, p.partition = countAt(workload, "spec", "replicas"), countAt(workload, "spec", "updateStrategy", "rollingUpdate", "partition")
	current, _, _ := unstructured.NestedString(workload.Object, "status", "updateRevision")
	if p.kind == v1alpha1.KindDaemonSet {
		p.replicas, current = countAt(workload, "status", "desiredNumberScheduled"), newestRevision(observed.History, workload)
	}
	if p.isKnown = current != "" && int64(countAt(workload, "status", "observedGeneration")) == workload.GetGeneration(); !p.isKnown {
		return p
	}
	for i := range observed.Pods {
		pod := &observed.Pods[i]
		switch {
		case !metav1.IsControlledBy(pod, workload) || !isActive(pod):
		case p.kind == v1alpha1.KindStatefulSet && ordinalOf(pod) >= int(countAt(workload, "spec", "ordinals", "start")+p.replicas): // It is about to go.
		case pod.Labels[appsv1.ControllerRevisionHashLabelKey] == current:
			p.updated = append(p.updated, pod)
		default:
			p.outdated = append(p.outdated, pod)
		}
		if since, ready := podstatus.ReadySince(pod); ready { // No event says when a pod becomes available.
			p.availableAt = append(p.availableAt, since.Add(seconds(p.minReadySeconds)))
		}
	}
	slices.SortFunc(p.outdated, func(a, b *corev1.Pod) int { return cmp.Or(cmp.Compare(a.Spec.NodeName, b.Spec.NodeName), byAge(a, b)) })
	return p
}

// newestRevision is the hash of a DaemonSet's template. Its controller renumbers a revision that comes back.
func newestRevision(history []appsv1.ControllerRevision, set metav1.Object) (hash string) {
	var newest int64
	for i := range history {
		if found := &history[i]; metav1.IsControlledBy(found, set) && found.Revision > newest {
			newest, hash = found.Revision, found.Labels[appsv1.ControllerRevisionHashLabelKey]
		}
	}
	return hash
}

func ordinalOf(pod *corev1.Pod) int {
	ordinal, _ := strconv.Atoi(pod.Name[strings.LastIndex(pod.Name, "-")+1:]) // A StatefulSet's pod always has one.
	return ordinal
}

func isReady(pod *corev1.Pod) bool {
	_, ready := podstatus.ReadySince(pod)
	return ready
}

func (p *podSet) available(pods []*corev1.Pod) int32 {
	return countAvailable(pods, p.minReadySeconds, p.now)
}

func (p *podSet) isAvailable(pod *corev1.Pod) bool { return p.available([]*corev1.Pod{pod}) == 1 }

func (p *podSet) unknown() v1alpha1.Cause {
	return conditions.Causef(v1alpha1.ReasonWaitingForPods, "Waiting for Kubernetes to see the change to the %s %s", p.kind, p.name)
}

// versions are the one that the workload's template is, and during an update the other one.
func (p *podSet) versions(status v1alpha1.RolloutStatus) versions {
	of := func(hash string, pods []*corev1.Pod) *version {
		v := &version{hash: hash, pods: pods, size: int32(len(pods)), available: p.available(pods)}
		for _, pod := range pods {
			if problem := podstatus.ProblemOf(pod); problem.Precedes(v.problem) {
				v.problem = problem
			}
		}
		return v
	}
	switch {
	case !status.Updating() || status.StableRS == "":
		return versions{of(status.CurrentPodHash, p.updated)}
	case p.restored:
		return versions{of(status.StableRS, p.updated), of(status.CurrentPodHash, p.outdated)}
	}
	return versions{of(status.StableRS, p.outdated), of(status.CurrentPodHash, p.updated)}
}

func (p *podSet) counts(latest *version) v1alpha1.RolloutCounts {
	all := slices.Concat(p.updated, p.outdated)
	return v1alpha1.RolloutCounts{Replicas: int32(len(all)), UpdatedReplicas: latest.size, ReadyReplicas: countAvailable(all, 0, p.now), AvailableReplicas: p.available(all)}
}
