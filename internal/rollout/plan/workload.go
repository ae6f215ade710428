package plan

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/phrase"
)

func countAt(deployment *unstructured.Unstructured, path ...string) int32 {
	count, _, _ := unstructured.NestedInt64(deployment.Object, path...)
	return int32(count)
}

func scaleDeployment(deployment *unstructured.Unstructured, size int32, why string) planning.Action {
	return patch(deployment, fmt.Sprintf("Scaled to %d, %s", size, why), func(scaled *unstructured.Unstructured) {
		_ = unstructured.SetNestedField(scaled.Object, int64(size), "spec", "replicas") // A Deployment always has a spec.
	})
}

// takeOver scales down the Deployment of a workloadRef as the Rollout's own pods
// replace its pods. atTarget says whether the Rollout's pods and traffic are all in place.
func takeOver(observed Observed, s state, atTarget bool) (tookOverFrom string, r result) {
	reference, done := observed.Rollout.Spec.WorkloadRef, observed.Rollout.Status.TookOverFrom
	if !reference.ScalesDown() || observed.Workload == nil {
		return done, result{}
	}
	size := countAt(observed.Workload, "spec", "replicas")
	next := size
	switch {
	case done == reference.Name && (size == 0 || !v1alpha1.HasCanary(observed.Workload)): // One that has a canary is kept empty.
		return done, result{}
	case s.stable != nil && atTarget:
		if next = 0; size == 0 {
			return reference.Name, result{}
		}
	case s.stable == nil && reference.ScaleDown == v1alpha1.ScaleDownProgressively && s.latest.available > 0:
		// One pod stays until the Services have been steered, since they may select only the Deployment's pods.
		next = min(size, max(1, s.replicas-s.latest.available))
	}
	r = waitFor(v1alpha1.ReasonWaitingForPods, "Taking over from the Deployment %s", reference.Name)
	if next != size {
		r.actions = append(r.actions, scaleDeployment(observed.Workload, next, "as the Rollout takes over"))
	}
	return done, r
}

// restoreWorkload scales the Deployment up again. It blocks until its pods are available, or the progress deadline has passed.
func restoreWorkload(observed Observed, spec spec, now time.Time) result {
	deployment, end := observed.Workload, observed.Rollout.DeletionTimestamp.Add(spec.deadline)
	if !observed.Rollout.Spec.WorkloadRef.ScalesDown() || deployment == nil || deployment.GetDeletionTimestamp() != nil || observed.SharesWorkload || !now.Before(end) {
		return result{}
	}
	if v1alpha1.HasCanary(observed.Rollout) && !v1alpha1.HasCanary(deployment) { // The canary is turned off, and the applier has set the count.
		spec.replicas = countAt(deployment, "spec", "replicas")
	}
	r := waitFor(v1alpha1.ReasonRemoving, "Being deleted: waiting up to %s for the Deployment %s to have %s", spec.deadline, deployment.GetName(), phrase.Count(spec.replicas, "pod"))
	r.timers = append(r.timers, end)
	if countAt(deployment, "spec", "replicas") < spec.replicas {
		r.actions = append(r.actions, scaleDeployment(deployment, spec.replicas, "as the Rollout is being deleted"))
	} else if int64(countAt(deployment, "status", "observedGeneration")) == deployment.GetGeneration() && countAt(deployment, "status", "availableReplicas") >= spec.replicas {
		return result{}
	}
	return r
}
