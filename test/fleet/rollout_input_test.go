package fleet_test

import (
	"strings"
	"testing"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli/local"
)

func (s *site) refuses(manifests, words string) {
	s.t.Helper()
	if err := s.try(manifests); err == nil || !strings.Contains(err.Error(), words) {
		s.t.Errorf("%s\n got %v\nwant %s", manifests, err, words)
	}
}

func TestABadRolloutIsRefusedOnApply(t *testing.T) {
	t.Parallel()
	s := newSite(t, staging, "")
	for step, words := range map[string]string{
		`{setWeight: 150}`:                "spec.strategy.canary.steps[0].setWeight",
		`{pause: {duration: 1 day}}`:      "spec.strategy.canary.steps[0].pause.duration",
		`{pause: {duration: -1}}`:         "cannot be negative",
		`{setWeight: 10, pause: {}}`:      "exactly one of",
		`{}`:                              "exactly one of",
		`{setCanaryScale: {replicas: 1}}`: "need trafficRouting",
		`{analysis: {templates: []}}`:     "steps[0].analysis.templates",
	} {
		s.refuses(ours("Rollout", "web", podsOf("v1", simulated)+", strategy: {canary: {steps: ["+step+"]}}"), words)
	}
	s.refuses(ours("Rollout", "web", "strategy: {canary: {}}"), "either template or workloadRef")
	s.refuses(ours("Rollout", "web", podsOf("v1", simulated)+", replicas: -1, strategy: {canary: {}}"), "spec.replicas")
	s.apply(ours("Rollout", "web", podsOf("v1", simulated)+", replicas: 0, strategy: {canary: {steps: [{pause: {duration: 0}}, {pause: {duration: 90}}, {pause: {duration: 1h30m}}]}}"))
}

func TestATemplateThatTheServerRefusesLeavesStableAlone(t *testing.T) {
	t.Parallel()
	s := newSite(t, prodEU, `replicas: 2, strategy: {canary: {maxSurge: 0, maxUnavailable: 1}}`)
	s.deploy("v1", simulated)
	s.is(healthy, "")
	before := s.pods()
	s.apply(ours("Rollout", "web", s.spec+", "+strings.Replace(podsOf("v2", simulated), "name: web,", "name: Not_A_Name,", 1)))
	s.is(degraded, "Not_A_Name")
	s.hasPods("v1 2/2")
	if after := s.pods(); len(after) != 2 || after[0].UID != before[0].UID || after[1].UID != before[1].UID {
		t.Error("a stable pod was replaced")
	}
	s.deploy("v3", simulated)
	s.hasPods("v1 0/0, v3 2/2")
}

func TestArgosExamplesRunOrAreRefusedForAReason(t *testing.T) {
	t.Parallel()
	set, err := local.Load([]string{published(t, "argo-rollouts")}, nil)
	must(t, err)
	refused := map[string]string{
		"pass": "cannot fail", "always-pass": "cannot fail",
		"rollout-canary-preview": "experiment", "istio-subset-split": "istio",
	}
	s := newSite(t, prodUS, "")
	var accepted []string
	for _, object := range set.Objects {
		switch group := object.GroupVersionKind().Group; {
		case strings.Contains(group, "istio"):
		case group != "argoproj.io":
			must(t, s.tryObject(object))
		default:
			object.SetAPIVersion(v1alpha1.GroupVersion.String())
			name, isRollout := object.GetName(), object.GetKind() == "Rollout"
			if err := s.tryObject(object); (err == nil) != (refused[name] == "") || err != nil && !strings.Contains(err.Error(), refused[name]) {
				t.Errorf("%s: got %v, want %q", name, err, refused[name])
			} else if err == nil && isRollout {
				accepted = append(accepted, name)
			}
		}
	}
	same(t, "the Rollouts that were accepted", len(accepted), 8)
	for _, name := range accepted {
		if name == "rollout-analysis-step" {
			s.rolloutIs(name, "", "ClusterAnalysisTemplate always-pass: not found")
		} else {
			s.rolloutIs(name, healthy, "")
		}
	}
}
