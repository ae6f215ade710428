package sim

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/world"
)

const zoneLabel, expediteReason = "zone", "it is urgent"

// placementCommands set where a Placement goes, what each cluster gets, and its gates.
func (f *fleet) placementCommands() map[string]command {
	onPlacement := func(edit func(spec *v1alpha1.PlacementSpec, args []string) error) func([]string) error {
		return func(args []string) (err error) {
			written := f.writePlacement(args[0], func(placement *v1alpha1.Placement) { err = edit(&placement.Spec, args[1:]) })
			return cmp.Or(err, written)
		}
	}
	suspend := func(to bool) func([]string) error {
		return onPlacement(func(spec *v1alpha1.PlacementSpec, _ []string) error { spec.Suspend = to; return nil })
	}
	return map[string]command{
		"policy":    {usage: "PLACEMENT [SETTING...]", run: onPlacement(setPolicy)},
		"override":  {usage: "PLACEMENT [PART...]", run: onPlacement(setOverrides)},
		"options":   {usage: "PLACEMENT [OPTION...]", run: onPlacement(setOptions)},
		"select":    {usage: "PLACEMENT", run: onPlacement(selectEnvelopes)},
		"envelope":  {usage: "NAME PART...", run: f.putEnvelope},
		"suspend":   {usage: "PLACEMENT", run: suspend(true)},
		"unsuspend": {usage: "PLACEMENT", run: suspend(false)},
		"approve":   {usage: "RELEASE STAGE|expediting|emptying|pruning|passing=FREEZE|skipping=STAGE", run: f.approve},
		"drain":     {usage: "CLUSTER", run: f.onCluster(func(c *v1alpha1.MemberCluster, _ []string) { c.Spec.Drain = true })},
		"uncordon":  {usage: "CLUSTER", run: f.onCluster(func(c *v1alpha1.MemberCluster, _ []string) { c.Spec.Drain = false })},
		"taint":     {usage: "CLUSTER", run: f.onCluster(func(c *v1alpha1.MemberCluster, _ []string) { c.Spec.Taints = []v1alpha1.Taint{{Key: "spot"}} })},
		"untaint":   {usage: "CLUSTER", run: f.onCluster(func(c *v1alpha1.MemberCluster, _ []string) { c.Spec.Taints = nil })},
		"zone": {usage: "CLUSTER [ZONE]", run: f.onCluster(func(c *v1alpha1.MemberCluster, args []string) {
			if delete(c.Labels, zoneLabel); len(args) > 0 {
				c.Labels[zoneLabel] = args[0]
			}
		})},
		"nodes": {usage: "CLUSTER COUNT", run: f.onSite(func(s *site, args []string) (err error) {
			s.nodes, err = strconv.Atoi(args[0])
			return err
		})},
	}
}

// setPolicy reads words like "pick=2 env=prod nodes=3 biggest spread tolerant min=2", or "on=staging on=prod".
func setPolicy(spec *v1alpha1.PlacementSpec, words []string) error {
	spec.Policy, spec.MinAvailable = v1alpha1.Policy{}, nil
	policy := &spec.Policy
	affinity := &policy.Affinity.ClusterAffinity
	for _, word := range words {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "on":
			policy.PlacementType, policy.ClusterNames = v1alpha1.PickFixed, append(policy.ClusterNames, value)
		case "pick":
			policy.PlacementType, policy.NumberOfClusters = v1alpha1.PickN, new(intstr.Parse(value).IntVal)
		case "env":
			affinity.Required.Terms = append(affinity.Required.Terms, v1alpha1.ClusterTerm{LabelSelector: withEnv(value)})
		case "nodes":
			affinity.Required.Terms = append(affinity.Required.Terms, v1alpha1.ClusterTerm{PropertySelector: v1alpha1.PropertySelector{
				MatchExpressions: []v1alpha1.PropertyRequirement{{Name: v1alpha1.NodeCount, Operator: v1alpha1.GreaterOrEqual, Values: []string{value}}},
			}})
		case "biggest":
			sorter := &v1alpha1.PropertySorter{Name: v1alpha1.NodeCount, SortOrder: v1alpha1.Descending}
			affinity.Preferred = append(affinity.Preferred, v1alpha1.Preference{Weight: 10, Preference: v1alpha1.PreferredTerm{PropertySorter: sorter}})
		case "spread":
			policy.TopologySpreadConstraints = []v1alpha1.SpreadConstraint{{TopologyKey: envLabel}}
		case "tolerant":
			policy.Tolerations = []v1alpha1.Toleration{{Operator: v1alpha1.TolerateExists}}
		case "min":
			spec.MinAvailable = new(intstr.Parse(value))
		default:
			return fmt.Errorf("cannot read %q in a policy", word)
		}
	}
	return nil
}

// setOverrides reads words like "config=@name prod:web=@zone prod:extra". A part without a version is left out.
func setOverrides(spec *v1alpha1.PlacementSpec, words []string) error {
	spec.Overrides = nil
	variables := strings.NewReplacer("@name", "${cluster.name}", "@env", "${cluster.labels.env}", "@zone", "${cluster.labels.zone}")
	for _, word := range words {
		env, part, err := parseScoped(word)
		if err != nil {
			return err
		}
		override := v1alpha1.Override{Target: v1alpha1.Target{Name: part.Name}, Delete: part.Version == ""}
		if env != "" {
			override.ClusterSelector = withEnv(env)
		}
		if !override.Delete {
			value := &runtime.RawExtension{Raw: strconv.AppendQuote(nil, variables.Replace(part.Version))}
			override.JSONPatch = []v1alpha1.PatchOperation{{Op: "replace", Path: part.VersionPointer(), Value: value}}
		}
		spec.Overrides = append(spec.Overrides, override)
	}
	return nil
}

func setOptions(spec *v1alpha1.PlacementSpec, words []string) error {
	spec.Apply = v1alpha1.ApplyOptions{}
	for _, word := range words {
		switch word {
		case "report":
			spec.Apply.Type = v1alpha1.ReportDiff
		case "keep-edits":
			spec.Apply.WhenToApply = v1alpha1.ApplyIfNotDrifted
		case "take-over":
			spec.Apply.WhenToTakeOver = v1alpha1.TakeOverAlways
		case "ignore-replicas":
			spec.Apply.IgnoreFields = []v1alpha1.IgnoreRule{{Target: v1alpha1.Target{Kind: "Deployment"}, Paths: []string{"/spec/replicas"}}}
		default:
			return fmt.Errorf("there is no option named %q", word)
		}
	}
	return nil
}

func selectEnvelopes(spec *v1alpha1.PlacementSpec, _ []string) error {
	spec.Content, spec.Variants = nil, nil
	spec.ResourceSelectors = []v1alpha1.ResourceSelector{{Group: v1alpha1.Group, Version: v1alpha1.GroupVersion.Version, Kind: "Envelope"}}
	return nil
}

// putEnvelope also makes the parts' namespace on each member, as -n would.
func (f *fleet) putEnvelope(args []string) error {
	data := map[string]runtime.RawExtension{}
	for _, word := range args[1:] {
		part, err := world.ParsePart(word)
		if err != nil {
			return err
		}
		data[part.Name] = runtime.RawExtension{Object: part.Manifest()}
	}
	for _, member := range f.members {
		f.ensureNamespace(member, world.Namespace)
	}
	envelope := &v1alpha1.Envelope{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: args[0]}}
	return f.createOrEdit(f.hub, envelope, func() { envelope.Data = data })
}

func (f *fleet) approve(args []string) error {
	release := f.namedRelease(args[0])
	if release == nil || f.schedule(placementOf(release)) == nil {
		return declined("there is nothing to approve")
	}
	spec, action := v1alpha1.ApprovalSpec{Placement: placementOf(release), Release: attemptOf(release)}, v1alpha1.RecordApprove
	owner := metav1.NewControllerRef(release, v1alpha1.GroupVersion.WithKind("Release"))
	switch key, value, _ := strings.Cut(args[1], "="); key {
	case "expediting":
		spec.Expedite, action = expediteReason, v1alpha1.RecordExpedite
	case "pruning":
		spec.Prune, action = true, v1alpha1.RecordApprovePrune
	case "skipping":
		spec.SkipUnreachable, action = value, v1alpha1.RecordSkipUnreachable
	case "passing":
		freeze := stored[v1alpha1.Freeze](f.hub, tenant, value)
		if freeze == nil {
			return declined("there is no such Freeze")
		}
		spec, action = passOf(release, freeze), v1alpha1.RecordPassFreeze
	case "emptying":
		latest := f.schedule(spec.Placement)
		spec.Release, spec.Schedule = v1alpha1.ReleaseReference{}, v1alpha1.ScheduleReference{Number: latest.Spec.Number, UID: latest.UID}
		owner = metav1.NewControllerRef(latest, v1alpha1.GroupVersion.WithKind("Schedule"))
	default:
		spec.Stage = args[1]
	}
	spec.By = f.did(action)
	return f.hub.person.Create(f.ctx, &v1alpha1.Approval{Spec: spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: tenant, Name: fmt.Sprintf("%s.%d.%s", owner.Name, spec.Release.Attempt, strings.ReplaceAll(args[1], "=", ".")),
		Labels: map[string]string{v1alpha1.PlacementLabel: spec.Placement}, OwnerReferences: []metav1.OwnerReference{*owner},
	}})
}
