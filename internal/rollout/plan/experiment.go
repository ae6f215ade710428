package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/objects/steering"
	"github.com/slipway/slipway/internal/phrase"
)

// This file runs the pods of experiment steps. They have ReplicaSets of their own, and count towards no budget.

// serviceDelay is how long after its creation time, which is rounded down to a second, a Service may get traffic.
const serviceDelay = selectorDelay + time.Second

// group is one template of an experiment step, in one attempt.
type group struct {
	v1alpha1.ExperimentTemplate
	// hash labels its pods in place of a revision. name is its ReplicaSet's and its Service's.
	hash, name string
}

func groupsOf(spec spec, status v1alpha1.RolloutStatus, index int32) (groups []group) {
	const longestPrefix = 52 // A Service's name has at most 63 characters.
	experiment := spec.steps[index].experiment
	for i := 0; experiment != nil && i < len(experiment.Templates); i++ {
		template := experiment.Templates[i]
		hash, prefix := hashOf(spec.name, status.Current(), status.StableRS, index, template), template.Name+"-"+strings.ReplaceAll(spec.name, ".", "-")
		groups = append(groups, group{template, hash, prefix[:min(len(prefix), longestPrefix)] + "-" + hash})
	}
	return groups
}

func (g group) replicas() int32 { return ptr.Deref(g.Replicas, 1) }

// experiments are the ReplicaSets and Services of a Rollout's experiments, as observed. It is read-only.
type experiments struct {
	rollout *v1alpha1.Rollout
	sets    versions
	// services are by name.
	services map[string]*unstructured.Unstructured
}

// IsOfExperiment reports whether a Rollout made a ReplicaSet for an experiment, which may have a Service of the same name.
func IsOfExperiment(set *appsv1.ReplicaSet) bool { return set.Labels[v1alpha1.ExperimentLabel] != "" }

func readExperiments(observed Observed, now time.Time) experiments {
	e := experiments{rollout: observed.Rollout, services: observed.ExperimentServices}
	for i := range observed.ReplicaSets {
		if set := &observed.ReplicaSets[i]; IsOfExperiment(set) && mayControl(observed.Rollout, set) {
			e.sets = append(e.sets, readVersion(observed, set, now))
		}
	}
	slices.SortFunc(e.sets, func(a, b *version) int { return byAge(a.set, b.set) })
	return e
}

// serviceOf is nil unless a group's ReplicaSet exists and has its Service.
func (e experiments) serviceOf(v *version) *unstructured.Unstructured {
	if v == nil || e.services[v.set.Name] == nil || !metav1.IsControlledBy(e.services[v.set.Name], v.set) {
		return nil
	}
	return e.services[v.set.Name]
}

// backends are those of the groups that can take their traffic. A group gets it with all its pods, and keeps it while it has one.
func (e experiments) backends(groups []group, s state, routes []steeredRoute) (backends []steering.Backend) {
	for _, g := range groups {
		v := e.sets.find(g.hash)
		if service := e.serviceOf(v); service != nil && !s.now.Before(service.GetCreationTimestamp().Add(serviceDelay)) &&
			(v.available >= g.replicas() || v.available > 0 && leadsTo(routes, g.name)) {
			backends = append(backends, steering.Backend{Service: g.name, Like: g.SpecRef, Weight: *g.Weight})
		}
	}
	return backends
}

func leadsTo(routes []steeredRoute, service string) bool {
	return slices.ContainsFunc(routes, func(r steeredRoute) bool {
		return slices.ContainsFunc(r.Experiment, func(backend steering.Backend) bool { return backend.Service == service })
	})
}

// start blocks until each group has its pods, and its Service if it has a weight. It creates them only if mayCreate is set.
func (e experiments) start(groups []group, s state, traffic traffic, mayCreate bool) (all result) {
	for _, g := range groups {
		source, model := s.latest, traffic.canary.object
		if g.SpecRef == v1alpha1.SpecRefStable {
			source, model = s.stable, traffic.stable.object
		}
		var r result
		var missing planning.Object
		switch v := e.sets.find(g.hash); {
		case v == nil:
			if r = waitFor(v1alpha1.ReasonWaitingForPods, "The experiment's %s has no pods yet", g.Name); source.set != nil && (source == s.stable || !source.lacksConfig) {
				missing = g.newReplicaSet(e.rollout, source.set)
			}
		case v.size != g.replicas() || metav1.GetControllerOfNoCopy(v.set) == nil:
			r = waitFor(v1alpha1.ReasonWaitingForPods, "The experiment's %s is to have %s", g.Name, phrase.Count(g.replicas(), "pod"))
			r.actions = updateReplicaSet(e.rollout, v, g.replicas(), nil)
		case v.available < g.replicas():
			r.wait, r.timers = checkPodsOf("The experiment's "+g.Name, v, g.replicas(), s), []time.Time{v.problem.From}
		case g.Weight == nil:
		case e.serviceOf(v) == nil:
			if r = waitFor(v1alpha1.ReasonWaitingForTraffic, "The experiment's %s has no Service %s yet", g.Name, g.name); model != nil {
				missing = g.newService(v.set, model)
			}
		default:
			if settled := e.serviceOf(v).GetCreationTimestamp().Add(serviceDelay); s.now.Before(settled) {
				r = waitFor(v1alpha1.ReasonWaitingForTraffic, "The new Service %s is given time to reach the proxies", g.name)
				r.timers = []time.Time{settled}
			}
		}
		if missing != nil && mayCreate {
			r.actions = append(r.actions, planning.Action{Verb: planning.Create, Object: missing, Reason: "The experiment needs it for " + g.Name})
		}
		all = chain(all, r)
	}
	return all
}

func (g group) selector(rollout string) map[string]string {
	return map[string]string{v1alpha1.RolloutLabel: rollout, v1alpha1.RevisionLabel: g.hash}
}

// newReplicaSet copies a revision's. Its pods have a hash of their own, so no steered Service selects them.
func (g group) newReplicaSet(rollout *v1alpha1.Rollout, source *appsv1.ReplicaSet) *appsv1.ReplicaSet {
	template, marks := *source.Spec.Template.DeepCopy(), labels.Merge(g.selector(rollout.Name), labels.Set{v1alpha1.ExperimentLabel: g.Name})
	setPodMetadata(&template.ObjectMeta, &v1alpha1.RoleMetadata{})
	template.Labels, template.Annotations = labels.Merge(labels.Merge(template.Labels, g.Metadata.Labels), marks), labels.Merge(template.Annotations, g.Metadata.Annotations)
	set := &appsv1.ReplicaSet{ObjectMeta: ownedMetadata(rollout, g.name, g.hash), Spec: appsv1.ReplicaSetSpec{
		Replicas: new(g.replicas()), MinReadySeconds: rollout.Spec.MinReadySeconds, Selector: &metav1.LabelSelector{MatchLabels: g.selector(rollout.Name)}, Template: template,
	}}
	set.Labels = marks
	return set
}

// newService belongs to the group's ReplicaSet, and so is deleted with it.
func (g group) newService(set *appsv1.ReplicaSet, model *unstructured.Unstructured) planning.Object {
	if g.SpecRef == v1alpha1.SpecRefCanary {
		model = steering.Bare(model) // It may still be fitted to the stable revision's ports.
	}
	service := steering.CopyService(model, g.name, set.Spec.Selector.MatchLabels)
	service.Labels, service.OwnerReferences = set.Labels, []metav1.OwnerReference{*metav1.NewControllerRef(set, appsv1.SchemeGroupVersion.WithKind("ReplicaSet"))}
	return service
}

// cleanUp deletes the ReplicaSets of experiments that are over. One with a Service stays until the scale-down delay has passed since its traffic left.
func (e experiments) cleanUp(status v1alpha1.RolloutStatus, s state, routes []steeredRoute, earlier []v1alpha1.Drain) (draining []v1alpha1.Drain, r result) {
	var running []group
	if s.progressing {
		running = groupsOf(s.spec, status, currentStepOf(status, s.spec).index)
	}
	// A route that is not among these is no longer steered, and is about to lose the experiment's backends.
	isKnown := len(routes) == len(status.Steered.Routes()) && !slices.ContainsFunc(routes, func(r steeredRoute) bool { return r.unconfirmed != nil })
	for _, v := range e.sets {
		if slices.ContainsFunc(running, func(g group) bool { return g.hash == v.hash }) {
			continue
		}
		if e.serviceOf(v) != nil {
			if !isKnown || leadsTo(routes, v.set.Name) {
				continue
			}
			drain := v1alpha1.Drain{Revision: v.hash, Since: v1alpha1.MicroTimestamp(s.now)}
			if i := slices.IndexFunc(earlier, func(d v1alpha1.Drain) bool { return d.Revision == v.hash }); i >= 0 {
				drain = earlier[i]
			}
			draining = append(draining, drain)
			if end := drain.Since.Add(max(seconds(ptr.Deref(s.delays.ScaleDownDelaySeconds, defaultDelaySeconds)), selectorDelay)); s.now.Before(end) {
				r.timers = append(r.timers, end)
				continue
			}
		}
		r.actions = append(r.actions, planning.Action{Verb: planning.Delete, Object: v.set, Reason: "Its experiment is over"})
	}
	return draining, r
}

// validateExperiments checks what the schema cannot afford to.
func validateExperiments(spec spec) v1alpha1.Cause {
	for i, step := range spec.steps {
		total := step.weight
		for j := 0; step.experiment != nil && j < len(step.experiment.Templates); j++ {
			weight, field := step.experiment.Templates[j].Weight, fmt.Sprintf("spec.strategy.canary.steps[%d].experiment.templates[%d].weight", i, j)
			if total += ptr.Deref(weight, 0); weight != nil && spec.mode != byRoute {
				return conditions.Causef(v1alpha1.ReasonInvalidSpec, "%s needs trafficRouting", field)
			} else if total > 100 {
				return conditions.Causef(v1alpha1.ReasonInvalidSpec, "%s: with the canary's and the earlier templates', the weights add up to %d%%", field, total)
			}
		}
	}
	return v1alpha1.Cause{}
}

// withGroups returns an experiment's analysis with the groups' names in its args.
func withGroups(given v1alpha1.ExperimentAnalysis, groups []group) (*v1alpha1.RolloutAnalysis, error) {
	var pairs []string
	for _, g := range groups {
		pairs = append(pairs, "{{templates."+g.Name+".podTemplateHash}}", g.hash, "{{templates."+g.Name+".replicaset.name}}", g.name)
	}
	analysis := given.DeepCopy().Analysis()
	for i := range analysis.Args {
		arg := &analysis.Args[i]
		arg.Value = strings.NewReplacer(pairs...).Replace(strings.NewReplacer("{{ templates.", "{{templates.", "Hash }}", "Hash}}", ".name }}", ".name}}").Replace(arg.Value))
		if strings.Contains(arg.Value, "{{templates.") {
			return analysis, fmt.Errorf("arg %q: it must name one of the experiment's templates, followed by podTemplateHash or replicaset.name", arg.Name)
		}
	}
	return analysis, nil
}

// servicesToCompare are those of the first groups of each revision that get traffic. The Rollout's own stand in for a missing one.
func servicesToCompare(groups []group, stable, canary string) (_, _ string) {
	first := map[v1alpha1.SpecRef]string{}
	for _, g := range slices.Backward(groups) {
		if ptr.Deref(g.Weight, 0) > 0 {
			first[g.SpecRef] = g.name
		}
	}
	return cmp.Or(first[v1alpha1.SpecRefStable], stable), cmp.Or(first[v1alpha1.SpecRefCanary], canary)
}
