package sim

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"errors"
	"fmt"
	"slices"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/content/render"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/sim/world"
)

// canaryCommands release the application that has a Rollout, to members that run Rollouts.
func (f *fleet) canaryCommands() map[string]command {
	return map[string]command{
		"ship":    {usage: "PLACEMENT VERSION [OPTION...]", run: f.ship},
		"meddle":  {usage: "CLUSTER", run: f.onShop(f.meddle)},
		"promote": {usage: "RELEASE [full]", run: f.onRelease(f.promote)},
	}
}

// ship keeps the last options, unless it is given some.
func (f *fleet) ship(args []string) error {
	if len(args) > 2 {
		f.shopOptions = args[2:]
	}
	const rewired, off = "rewired", "off"
	var kind string
	spec, err := world.ShopSpec(slices.DeleteFunc(slices.Clone(f.shopOptions), func(option string) bool {
		named, isKind := strings.CutPrefix(option, "unedited=")
		if isKind {
			kind = named
		}
		return isKind || option == rewired || option == off
	}))
	if err != nil {
		return err
	}
	version := world.ShopVersion(args[1])
	released := content.Content{Namespace: world.Namespace, Objects: version.Manifests(spec)}
	var canary v1alpha1.WorkloadCanary
	if kind != "" {
		released.Objects, canary = version.Unedited(spec, kind)
	}
	if slices.Contains(f.shopOptions, rewired) {
		version.Rewire(released.Objects)
	}
	packed, err := content.Pack(released)
	f.Fail(err)
	f.shipped[packed.Digest] = version
	var canaries []v1alpha1.WorkloadCanary
	if kind != "" {
		f.withoutCanary.Insert(packed.Digest)
		if !slices.Contains(f.shopOptions, off) {
			canaries = append(canaries, canary)
			f.shipped[f.renderedWith(canaries, released)] = version
		}
	}
	f.Fail(content.Upload(f.ctx, f.hub.person, tenant, packed))
	return f.writePlacement(args[0], func(placement *v1alpha1.Placement) {
		placement.Spec.Content, placement.Spec.Canaries = &v1alpha1.Content{Digest: packed.Digest}, canaries
	})
}

// renderedWith is the digest of what every cluster gets of content with canaries.
func (f *fleet) renderedWith(canaries []v1alpha1.WorkloadCanary, released content.Content) v1alpha1.Digest {
	const digest = "released"
	renderer, err := render.New(v1alpha1.Recipe{Canaries: canaries}, v1alpha1.Content{Digest: digest}, map[v1alpha1.Digest]content.Content{digest: released})
	if f.Fail(err); err != nil {
		return ""
	}
	packed, err := renderer.Pack(&v1alpha1.MemberCluster{})
	f.Fail(err)
	return packed.Digest
}

// meddle takes the marks of its canary off an unedited workload, and gives a Deployment a pod, as someone with kubectl.
func (f *fleet) meddle(s *shopSite, _ []string) error {
	workload := cmp.Or(s.inPlace.Workload(), s.Get(v1alpha1.KindDeployment, world.Namespace, world.Shop))
	if workload == nil {
		return declined("there is no workload")
	}
	return patchAsPerson(f, s.site, workload.Object, func(edited *unstructured.Unstructured) {
		unstructured.RemoveNestedField(edited.Object, "metadata", "annotations", v1alpha1.CanaryAnnotation)
		unstructured.RemoveNestedField(edited.Object, "metadata", "annotations", v1alpha1.DigestAnnotation)
		if edited.GetKind() == v1alpha1.KindDeployment {
			edited.Object["spec"].(map[string]any)["replicas"] = int64(1)
		}
	})
}

func (f *fleet) promote(release *v1alpha1.Release, args []string) {
	described := report.Placement{Summary: report.Summary{Release: release.Spec.Number}}
	for _, stage := range f.trueFleet(release).Stages {
		reported := report.Stage{Name: stage.Name}
		for _, cluster := range stage.Clusters {
			if work := f.work(cluster.Name, placementOf(release)); work != nil && work.CurrentVerdict() != "" {
				reported.Clusters = append(reported.Clusters, report.Cluster{
					Name: cluster.Name, Release: work.Spec.Release.Number, Rollouts: work.Status.Rollouts, Analysis: report.AnalysisOf(cluster.Name, work, release),
				})
			}
		}
		described.Stages = append(described.Stages, reported)
	}
	promotions, full := described.Promotions(), len(args) > 0
	report.Promote(release, slices.DeleteFunc(promotions, func(promotion report.Promotion) bool { return full && promotion.Run != "" }), full)
}

// shopOf is nil unless a Work places the application that has a Rollout.
func (f *fleet) shopOf(work *v1alpha1.Work) *shopSite {
	if _, isShop := f.shipped[work.Spec.Content]; isShop && work.Spec.Mode.Applies() {
		return f.site(clusterOf(work)).shop
	}
	return nil
}

// checkCanaryVerdict requires Healthy to mean that the version is stable, and Failed that its Rollout has been Degraded.
func (f *fleet) checkCanaryVerdict(c commit, s *shopSite, work *v1alpha1.Work) error {
	version, rollout := f.shipped[work.Spec.Content], s.rollout()
	switch reason := reasonOf(work.Status.Observation); {
	case f.hadSecondWriter(c) || rollout == nil || f.withoutCanary.Has(work.Spec.Content):
	case work.Status.Verdict == v1alpha1.VerdictHealthy && s.versions[rollout.Status.StableRS] != version:
		return fmt.Errorf("it reports v%s as Healthy, and %s is stable", version, s.name(rollout.Status.StableRS))
	case work.Status.Verdict != v1alpha1.VerdictFailed:
	case reason == v1alpha1.ReasonProgressDeadlineExceeded && rollout.Status.Phase == v1alpha1.RolloutPaused &&
		len(work.Status.Rollouts) > 0 && work.Status.Rollouts[0].Phase == v1alpha1.RolloutPaused:
		return errors.New("it counts a pause against the deadline")
	case reason != v1alpha1.ReasonProgressDeadlineExceeded && !s.degraded.Has(version):
		return fmt.Errorf("v%s has never been degraded", version)
	}
	return nil
}

func (f *fleet) checkCanaryAtRest(s *shopSite, work *v1alpha1.Work) error {
	if f.withoutCanary.Has(work.Spec.Content) {
		return s.checkWithoutCanaryAtRest(work, f.shipped[work.Spec.Content])
	}
	rollout := s.rollout()
	if rollout == nil {
		return errors.New("has no Rollout")
	}
	status, verdict := rollout.Status, verdictOn(work, work.Spec.Release)
	want := map[v1alpha1.RolloutPhase]v1alpha1.Verdict{
		v1alpha1.RolloutHealthy: v1alpha1.VerdictHealthy, v1alpha1.RolloutPaused: v1alpha1.VerdictProgressing, v1alpha1.RolloutDegraded: v1alpha1.VerdictFailed,
	}[status.Phase]
	switch release := f.releaseOf(work); {
	case verdict != want:
		return fmt.Errorf("is %q, and its Rollout is %s", verdict, status.Phase)
	case s.set(status.CurrentPodHash) != nil && s.versions[status.CurrentPodHash] != f.shipped[work.Spec.Content]:
		return fmt.Errorf("has a Rollout of %s", s.name(status.CurrentPodHash))
	case status.Phase != v1alpha1.RolloutPaused:
	case work.Spec.Mode == v1alpha1.ModeRollback:
		return errors.New("runs canary steps in a rollback")
	case release != nil && release.Status.Phase == v1alpha1.PhaseHalted:
		return errors.New("has a canary of a halted release")
	case len(work.Status.Rollouts) != 1 || work.Status.Rollouts[0].Step != status.Step:
		return errors.New("does not report its Rollout's step")
	}
	return nil
}
