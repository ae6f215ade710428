package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

// workloadRules are for a Placement's spec.canaries. A Deployment's Rollout keeps all of rolloutRules. That of a StatefulSet
// or DaemonSet keeps those about its status, and these in place of those about ReplicaSets.
func workloadRules() []rule {
	inPlace := func(check func(*shopSite, *v1alpha1.Rollout, commit) error) func(*fleet, commit) error {
		return func(f *fleet, c commit) error {
			s := c.site.shop
			if rollout := s.rollout(); rollout != nil && rollout.Spec.WorkloadRef.IsInPlace() && !f.hadSecondWriter(c) && s.disturbedAtStep < c.Began {
				return check(s, rollout, c)
			}
			return nil
		}
	}
	return []rule{
		{"a version gets no more pods than its step allows", agentRole, (*fleet).checkHeld},
		{"a version gets no more pods than its step allows", rolloutRole, inPlace((*shopSite).checkDaemonReplaced)},
		{"a step is done only when it is seen to be", rolloutRole, inPlace((*shopSite).checkReplacedForStep)},
		{"a Deployment has pods only while no Rollout runs them", agentRole, (*fleet).checkHandover},
	}
}

func imageOf(workload *store.Version) string {
	image, _, _ := unstructured.NestedString(workload.Object.Object, "spec", "template", "metadata", "labels", "version")
	return image
}

// weightAt is the weight that a Rollout's status has come to.
func weightAt(rollout *v1alpha1.Rollout, index int) (weight int32) {
	steps := stepsOf(rollout)
	if index > len(steps) {
		return 100
	}
	for _, step := range steps[:min(index+1, len(steps))] {
		weight = ptr.Deref(step.SetWeight, weight)
	}
	return weight
}

// allowedPods is how many of some pods may be of a version, according to a Rollout, which may be nil.
func (s *shopSite) allowedPods(rollout *v1alpha1.Rollout, version world.ShopVersion, of int) int {
	switch {
	case rollout == nil || s.versions[rollout.Status.CurrentPodHash] != version || rollout.Status.Abort:
		return 0
	case !rollout.Status.Updating():
		return of
	case rollout.Status.CurrentStepIndex == nil:
		return 0
	}
	return (of*int(weightAt(rollout, int(*rollout.Status.CurrentStepIndex))) + 99) / 100
}

// checkHeld looks at each write of the workload, be it a change or a repair, beside the Rollout that the agent had read.
func (f *fleet) checkHeld(c commit) error {
	s := c.site.shop
	if s == nil || c.After == nil || c.After != s.inPlace.Workload() || !v1alpha1.HasCanary(c.After.Object) || c.Verb != "apply" {
		return nil
	}
	if set := store.As[appsv1.DaemonSet](c.After); set != nil && set.Spec.UpdateStrategy.Type != appsv1.OnDeleteDaemonSetStrategyType {
		return errors.New("the DaemonSet replaces its own pods")
	}
	rollout := seen[v1alpha1.Rollout](c.Call, c.site, world.Namespace, c.After.Object.GetAnnotations()[v1alpha1.CanaryAnnotation])
	version, isRestored := world.ReleasedAs(c.After.Object.GetLabels()), c.After.Object.GetAnnotations()[v1alpha1.RestoredAnnotation] != ""
	isUpdate := rollout != nil && rollout.Status.StableRS != "" && rollout.Status.Updating() && s.versions[rollout.Status.CurrentPodHash] == version
	switch set := store.As[appsv1.StatefulSet](c.After); {
	case isRestored && (!isUpdate || imageOf(c.After) != s.versions[rollout.Status.StableRS].Image()):
		return fmt.Errorf("it was restored to v%s", imageOf(c.After))
	case isRestored:
	case isUpdate && (c.Before == nil || rollout.Status.Workload.Restore):
		return fmt.Errorf("v%s is given to pods that are to have the stable version", version)
	case set == nil, c.Before != nil && *set.Spec.Replicas != *store.As[appsv1.StatefulSet](c.Before).Spec.Replicas: // The Rollout has yet to see that count.
	case int(*set.Spec.Replicas-world.Partition(set)) > s.allowedPods(rollout, version, int(*set.Spec.Replicas)):
		return fmt.Errorf("v%s has the partition %d", version, world.Partition(set))
	}
	return nil
}

func (s *shopSite) checkDaemonReplaced(rollout *v1alpha1.Rollout, c commit) error {
	pod, workload := store.As[corev1.Pod](c.Before), s.inPlace.Workload()
	if pod == nil || c.After != nil || world.ReadySince(pod).IsZero() {
		return nil
	}
	var replaced, down int
	for _, other := range s.inPlace.Slots() {
		if other == nil || other.Labels["version"] == imageOf(workload) && other.Labels["version"] != pod.Labels["version"] {
			replaced++
		}
		if other == nil || world.ReadySince(other).IsZero() {
			down++
		}
	}
	switch version := world.ReleasedAs(workload.Object.GetLabels()); {
	case workload.Kind.Kind != v1alpha1.KindDaemonSet:
		return errors.New("it deleted a pod of a StatefulSet")
	case down > max(1, canaryOf(rollout).MaxUnavailable.IntValue()):
		return fmt.Errorf("%d pods are down", down)
	case workload.Object.GetAnnotations()[v1alpha1.RestoredAnnotation] == "" && replaced > s.allowedPods(rollout, version, world.Nodes):
		return fmt.Errorf("v%s gets %d nodes", version, replaced)
	}
	return nil
}

// readyPods counts those that run a version, with its config.
func (s *shopSite) readyPods(version world.ShopVersion) int {
	return len(slices.DeleteFunc(s.inPlace.Slots(), func(pod *corev1.Pod) bool {
		return pod == nil || world.ReadySince(pod).IsZero() || pod.Labels["version"] != version.Image() || pod.Annotations[world.LoadedAnnotation] != version.Config()
	}))
}

func (s *shopSite) checkReplacedForStep(after *v1alpha1.Rollout, c commit) error {
	before := store.As[v1alpha1.Rollout](c.Before)
	if before == nil || c.Subresource != "status" {
		return nil
	}
	var weight int32
	switch from, to, promotes := passed(before, after); {
	case promotes:
		weight = 100
	case maySkip(before, after):
	case after.Status.StepReachedAt != nil && !after.Status.StepReachedAt.Equal(before.Status.StepReachedAt):
		weight = weightAt(after, to)
	case to > from:
		weight = weightAt(after, to-1)
	}
	version := s.versions[after.Status.CurrentPodHash]
	if ready, all := s.readyPods(version), len(s.inPlace.Slots()); 100*ready < all*int(weight) {
		return fmt.Errorf("v%s has %d of %d pods at a weight of %d%%", version, ready, all, weight)
	}
	return nil
}

// checkHandover requires a Deployment with a canary to be created empty, and to have its pods back before its Rollout is pruned.
func (f *fleet) checkHandover(c commit) error {
	if created := store.As[appsv1.Deployment](c.After); created != nil && c.Before == nil && v1alpha1.HasCanary(created) && *created.Spec.Replicas > 0 {
		return errors.New("it was created with pods")
	}
	rollout, deployment := store.As[v1alpha1.Rollout](c.Before), stored[appsv1.Deployment](c.site, world.Namespace, world.Shop)
	if rollout != nil && c.deletes() && v1alpha1.HasCanary(rollout) && deployment != nil && *deployment.Spec.Replicas == 0 && !f.hadSecondWriter(c) {
		return errors.New("the Rollout is pruned while the Deployment is empty")
	}
	return nil
}

// checkInPlaceAtRest is checkStateAtRest for a StatefulSet or DaemonSet.
func (s *shopSite) checkInPlaceAtRest(rollout *v1alpha1.Rollout) error {
	status, slots := rollout.Status, s.inPlace.Slots()
	stable, latest := s.versions[status.StableRS], s.versions[status.CurrentPodHash]
	has := func(version world.ShopVersion) int {
		return len(slices.DeleteFunc(slices.Clone(slots), func(pod *corev1.Pod) bool { return pod == nil || pod.Labels["version"] != version.Image() }))
	}
	switch reason := reasonOf(status.Observation); {
	case status.ObservedGeneration != rollout.Generation:
		return errors.New("has not been observed")
	case reason == v1alpha1.ReasonHealthy && (status.Updating() || s.readyPods(stable) != len(slots)):
		return errors.New("is not healthy")
	case reason == v1alpha1.ReasonAborted && status.StableRS != "" && has(stable) != len(slots):
		return errors.New("has not come back")
	case reason == v1alpha1.ReasonHealthy, reason == v1alpha1.ReasonAborted:
		if slices.ContainsFunc(every[v1alpha1.AnalysisRun](s.site), func(run *v1alpha1.AnalysisRun) bool { return !run.Status.Phase.Ended() }) {
			return errors.New("has left an analysis running")
		}
	case reason.EndsByPromotion() && s.readyPods(latest) < s.allowedPods(rollout, latest, len(slots)):
		return errors.New("is paused without the pods of its step")
	default:
		return s.checkStateAtRest(rollout)
	}
	return nil
}

// checkWithoutCanaryAtRest is for a Work whose canary is turned off. Once that is healthy, nothing of the canary may be left.
func (s *shopSite) checkWithoutCanaryAtRest(work *v1alpha1.Work, version world.ShopVersion) error {
	deployment, set := stored[appsv1.Deployment](s.site, world.Namespace, world.Shop), store.As[appsv1.StatefulSet](s.inPlace.Workload())
	switch verdict := verdictOn(work, work.Spec.Release); {
	case verdict == v1alpha1.VerdictFailed && s.hasPodThatIsNotReady():
	case verdict != v1alpha1.VerdictHealthy:
		return fmt.Errorf("is %q without a canary", verdict)
	case s.rollout() != nil || stored[corev1.Service](s.site, world.Namespace, world.ShopCanary) != nil || set != nil && world.Partition(set) != 0:
		return errors.New("has kept a part of its canary")
	case deployment != nil && deployment.Status.AvailableReplicas == 0, deployment == nil && s.readyPods(version) != len(s.inPlace.Slots()):
		return fmt.Errorf("does not run v%s: %s", version, s.outcome())
	}
	return nil
}

// inPlaceState is like "v2, partition 3".
func inPlaceState(workload *store.Version) string {
	state := "v" + imageOf(workload)
	if workload.Object.GetAnnotations()[v1alpha1.RestoredAnnotation] != "" {
		state += " again"
	}
	if set := store.As[appsv1.StatefulSet](workload); set != nil && world.Partition(set) == v1alpha1.HoldAllPods {
		state += ", for no pod"
	} else if set != nil {
		state += fmt.Sprint(", partition ", world.Partition(set))
	}
	return state
}

// inPlacePods is like "v1 v1 v2? -": a pod that is not ready has a question mark.
func (s *shopSite) inPlacePods() string {
	var pods []string
	for _, pod := range s.inPlace.Slots() {
		switch {
		case pod == nil:
			pods = append(pods, "-")
		case world.ReadySince(pod).IsZero():
			pods = append(pods, "v"+pod.Labels["version"]+"?")
		default:
			pods = append(pods, "v"+pod.Labels["version"])
		}
	}
	return strings.Join(pods, " ")
}
