package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

// longestRolloutWait is longer than a Rollout's progress deadline and its scale-down delays.
const longestRolloutWait = 70 * time.Second

// isRoutineMeasurement reports whether a commit only records one more measurement of an analysis, which may run forever.
func isRoutineMeasurement(c commit) bool {
	before, after := store.As[v1alpha1.AnalysisRun](c.Before), store.As[v1alpha1.AnalysisRun](c.After)
	if before != nil && after != nil {
		// A run that counts requests comes to an end, unless it is in the background.
		isCounting := len(after.Status.MetricResults) > 0 && after.Status.MetricResults[0].Evidence != nil && (!after.Spec.Rollout.Background || after.Spec.Conclude)
		return before.Status.Phase == after.Status.Phase && before.Generation == after.Generation && !isCounting
	}
	was, now := store.As[v1alpha1.Rollout](c.Before), store.As[v1alpha1.Rollout](c.After)
	if was != nil && now != nil && was.Status.Measurement != nil && now.Status.Measurement != nil {
		return was.Generation == now.Generation && rolloutState(was) == rolloutState(now) && was.Status.RolloutCounts == now.Status.RolloutCounts
	}
	if was, now := store.As[v1alpha1.Work](c.Before), store.As[v1alpha1.Work](c.After); was != nil && now != nil && len(now.Status.Rollouts) > 0 {
		return was.Generation == now.Generation && equality.Semantic.DeepEqual(was.Status.Observation, now.Status.Observation)
	}
	return false
}

// checkAtRest compares the Rollout's status with the real state. It must never be stuck without a real cause.
func (s *shopSite) checkAtRest() error {
	rollout := s.rollout()
	if rollout == nil {
		if s.selected(world.Shop)+s.selected(world.ShopCanary) != "" || weightOf(s.route()) > 0 || hasHeaderRule(s.route()) || len(experimentBackends(s.route())) > 0 {
			return fmt.Errorf("a deleted Rollout has left its steering behind: %s", s.outcome())
		}
		return nil
	}
	check := s.checkStateAtRest
	if rollout.Spec.WorkloadRef.IsInPlace() {
		check = s.checkInPlaceAtRest
	}
	if err := errors.Join(check(rollout), s.checkPodsAtRest(rollout)); err != nil {
		return fmt.Errorf("the Rollout %w; it is %s, and says: %s", err, s.outcome(), rollout.Status.Message)
	}
	return nil
}

func (s *shopSite) checkStateAtRest(rollout *v1alpha1.Rollout) error {
	status := rollout.Status
	switch reason := reasonOf(status.Observation); {
	case status.ObservedGeneration != rollout.Generation || rollout.DeletionTimestamp != nil:
		return errors.New("has not been observed")
	case reason == v1alpha1.ReasonHealthy:
		if status.Updating() || s.available(s.set(status.StableRS)) != replicasOf(rollout) {
			return errors.New("is not healthy")
		}
		if s.version != "" && s.versions[status.StableRS].Image() != s.version.Image() {
			return errors.New("runs another version than was deployed")
		}
		return s.checkOnlyStableServes(rollout)
	case reason == v1alpha1.ReasonAborted:
		if s.available(s.set(status.StableRS)) == 0 && replicasOf(rollout) > 0 {
			return nil
		}
		return s.checkOnlyStableServes(rollout)
	case reason == v1alpha1.ReasonWaitingForPromotion, reason == v1alpha1.ReasonWaitingForJudgement:
		if conditions.CauseOf(status.Observation).Remedy.Action != v1alpha1.RemedyPromoteRollout || rollout.Spec.Commands.PromoteFull.Is(status.Current()) {
			return errors.New("waits for no command")
		}
	case reason == v1alpha1.ReasonRolloutPaused && (rollout.Spec.Paused || replicasOf(rollout) == 0):
	case reason == v1alpha1.ReasonProgressDeadlineExceeded && s.hasPodThatIsNotReady():
		if status.Updating() && status.StableRS != "" && rollout.Spec.ProgressDeadlineAbort == nil {
			return errors.New("has not aborted")
		}
	case reason == v1alpha1.ReasonRefNotFound && (s.route() == nil || s.lacksAService() || len(every[v1alpha1.AnalysisTemplate](s.site)) < 3):
	case reason == v1alpha1.ReasonWaitingForInput && v1alpha1.IsLeaving(rollout) && s.hasPodThatIsNotReady(): // The release that turns it off is not healthy.
	case reason == v1alpha1.ReasonInvalidSpec && strings.Contains(status.Message, "garbled"):
	default:
		return errors.New("is stuck, and names no real cause")
	}
	return nil
}

func (s *shopSite) lacksAService() bool {
	return stored[corev1.Service](s.site, world.Namespace, world.Shop) == nil || stored[corev1.Service](s.site, world.Namespace, world.ShopCanary) == nil
}

func (s *shopSite) hasPodThatIsNotReady() bool {
	return slices.ContainsFunc(every[corev1.Pod](s.site), func(pod *corev1.Pod) bool { return world.ReadySince(pod).IsZero() })
}

func (s *shopSite) checkOnlyStableServes(rollout *v1alpha1.Rollout) error {
	status := rollout.Status
	if status.StableRS == "" {
		return nil
	}
	if deployment := stored[appsv1.Deployment](s.site, world.Namespace, world.Shop); deployment != nil && v1alpha1.HasCanary(deployment) && *deployment.Spec.Replicas > 0 {
		return errors.New("has left pods to its Deployment")
	}
	if weightOf(s.route()) > 0 || hasHeaderRule(s.route()) {
		return errors.New("has left traffic on the canary Service")
	}
	if len(experimentBackends(s.route())) > 0 || slices.ContainsFunc(every[appsv1.ReplicaSet](s.site), func(set *appsv1.ReplicaSet) bool { return isOfExperiment(set) }) {
		return errors.New("has left an experiment")
	}
	for _, service := range []string{world.Shop, world.ShopCanary} {
		steered := slices.Contains(rollout.Spec.Strategy.Steered().Services, service) && stored[corev1.Service](s.site, world.Namespace, service) != nil
		if selected := s.selected(service); steered && selected != status.StableRS || !steered && selected != "" {
			return fmt.Errorf("has left the Service %s on %s", service, s.name(selected))
		}
	}
	for _, set := range every[appsv1.ReplicaSet](s.site) {
		switch size, isStable := *set.Spec.Replicas, hashOf(set) == status.StableRS; {
		case isStable && size != replicasOf(rollout):
			return errors.New("has a stable version of the wrong size")
		case !isStable && size > 0 && (!s.hasPodThatIsNotReady() || hashOf(set) == status.CurrentPodHash):
			return fmt.Errorf("has left pods of %s", s.name(hashOf(set)))
		}
	}
	if slices.ContainsFunc(every[v1alpha1.AnalysisRun](s.site), func(run *v1alpha1.AnalysisRun) bool { return !run.Status.Phase.Ended() }) {
		return errors.New("has left an analysis running")
	}
	return nil
}

func (s *shopSite) checkPodsAtRest(rollout *v1alpha1.Rollout) error {
	if rollout.Status.Phase != v1alpha1.RolloutHealthy {
		return nil
	}
	role := canaryOf(rollout).StableMetadata
	if blueGreen := rollout.Spec.Strategy.BlueGreen; blueGreen != nil {
		role = blueGreen.ActiveMetadata
	}
	for _, pod := range every[corev1.Pod](s.site) {
		switch at := rollout.Spec.RestartAt; {
		case pod.Labels["role"] != role.Labels["role"]:
			return fmt.Errorf("has a pod in the role %q", pod.Labels["role"])
		case at != nil && pod.CreationTimestamp.Before(at):
			return errors.New("has a pod that was not restarted")
		}
	}
	return nil
}
