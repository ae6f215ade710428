package plan

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/hub/rbac"
)

// A grant is a RoleBinding for some clusters of one stage, and the Role of the same name, which has a rule for each content
// that they all may read. It is named after those clusters, so a release to the same clusters changes only the Role.
const grantPrefix = "slipway:content:"

// PlacementOfGrant returns the Placement that a Role or RoleBinding of this name belongs to.
func PlacementOfGrant(name string) (string, bool) {
	rest, isGrant := strings.CutPrefix(name, grantPrefix)
	placement, _, _ := strings.Cut(rest, ":")
	return placement, isGrant
}

// grants are three steps of a plan. The server refuses a binding whose Role is not yet there.
type grants struct{ roles, bindings, revoked []planning.Action }

// grant is what one Role and its binding are to say. Both lists are sorted.
type grant struct {
	clusters []string
	content  []v1alpha1.Digest
}

// readers has, for each content, the clusters that may read it.
type readers map[v1alpha1.Digest]sets.Set[string]

func (r readers) add(digest v1alpha1.Digest, cluster string) {
	if r[digest] == nil {
		r[digest] = sets.New[string]()
	}
	r[digest].Insert(cluster)
}

// grantContent lets each cluster read what is placed on it, and nothing else. A stage gets its grants all at once when it opens, and
// while a release is in flight, no grant that it could need is revoked. So the writes do not grow with the fleet, and a rollback finds its grant in place.
func grantContent(f fleet, all attempts, observedRoles []rbacv1.Role, observedBindings []rbacv1.RoleBinding, chunks map[v1alpha1.Digest][]v1alpha1.Digest) (g grants) {
	roles, bindings, allowed := byName(observedRoles), byName(observedBindings), readersOfContent(f, all)
	if slices.ContainsFunc(all, func(a attempt) bool { return a.release.Status.Phase.InFlight() }) {
		// A queue may never be at rest, so it keeps only what a stage could roll back to.
		needed := contentOfTargets(f, all).Union(sets.KeySet(allowed))
		allowed.addGranted(roles, bindings, func(digest v1alpha1.Digest) bool { return !all.latest().isQueued() || needed.Has(digest) })
	}
	wanted := allowed.grants(f.placement, all.latest())
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		binding := &rbacv1.RoleBinding{ObjectMeta: ownedBy(f.placement, name), RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: name}}
		for _, cluster := range wanted[name].clusters {
			binding.Subjects = append(binding.Subjects, rbac.MemberSubject(cluster))
		}
		widening, narrowing := ensureRole(roles[name], ownedBy(f.placement, name), wanted[name].content, chunks)
		g.roles, g.revoked = append(g.roles, widening...), append(g.revoked, narrowing...)
		g.bindings = append(g.bindings, rbac.EnsureBinding(bindings[name], binding, "These clusters are to read content")...)
		delete(roles, name)
		delete(bindings, name)
	}
	g.revoked = slices.Concat(g.revoked, deleteAll(bindings, "These clusters no longer share any content"), deleteAll(roles, ""))
	return g
}

// contentOfTargets has all that the attempts in flight could roll a cluster back to.
func contentOfTargets(f fleet, all attempts) sets.Set[v1alpha1.Digest] {
	digests := sets.New[v1alpha1.Digest]()
	for _, a := range all {
		for i, target := range a.targets {
			if target != nil && a.release.Status.Phase.InFlight() {
				for _, cluster := range a.stages.Stages[i].Clusters {
					digests.Insert(f.contentOf(target, cluster))
				}
			}
		}
	}
	return digests
}

// readersOfContent has the clusters that are on a content, or whose stage has opened for it.
func readersOfContent(f fleet, all attempts) readers {
	r := readers{}
	for cluster, work := range f.works {
		r.add(work.Spec.Content, cluster)
	}
	for i := range all.latest().stages.Stages {
		if a, isStarted := all.lastToStart(i); isStarted && a.release.Status.Phase == v1alpha1.PhaseProgressing {
			for _, cluster := range a.stages.Stages[i].Clusters {
				r.add(f.contentOf(a.release, cluster), cluster.Name)
			}
		}
	}
	delete(r, "") // These clusters have no rendering yet.
	return r
}

// addGranted adds the clusters that can already read a content.
func (r readers) addGranted(roles map[string]*rbacv1.Role, bindings map[string]*rbacv1.RoleBinding, keeps func(v1alpha1.Digest) bool) {
	for name, binding := range bindings {
		for digest := range rulesByContent(roles[name]) {
			if !keeps(digest) {
				continue
			}
			for _, subject := range binding.Subjects {
				if cluster, ok := v1alpha1.ClusterOfNamespace(subject.Namespace); ok {
					r.add(digest, cluster)
				}
			}
		}
	}
}

// grants divides each content's readers by the attempt's stages, since those gain access one after another. The keys are the grants' names.
func (r readers) grants(placement *v1alpha1.Placement, a attempt) map[string]grant {
	stageOf := map[string]string{}
	for _, s := range a.stages.Stages {
		for _, cluster := range s.Clusters {
			stageOf[cluster.Name] = s.Name
		}
	}
	wanted := map[string]grant{}
	for _, digest := range slices.Sorted(maps.Keys(r)) {
		byStage := map[string][]string{}
		for _, cluster := range sets.List(r[digest]) {
			byStage[stageOf[cluster]] = append(byStage[stageOf[cluster]], cluster)
		}
		for _, clusters := range byStage {
			name := fmt.Sprintf("%s%s:%x", grantPrefix, placement.Name, sha256.Sum256([]byte(strings.Join(clusters, ","))))
			wanted[name] = grant{clusters, append(wanted[name].content, digest)}
		}
	}
	return wanted
}

// rulesByContent goes by the first Secret that each rule names, which is an index. The Role may be nil.
func rulesByContent(role *rbacv1.Role) map[v1alpha1.Digest]rbacv1.PolicyRule {
	rules := map[v1alpha1.Digest]rbacv1.PolicyRule{}
	for i := 0; role != nil && i < len(role.Rules); i++ {
		if names := role.Rules[i].ResourceNames; len(names) > 0 {
			if digest, ok := content.DigestOfSecret(names[0]); ok {
				rules[digest] = role.Rules[i]
			}
		}
	}
	return rules
}

// ensureRole returns at most one write. A Role gains content before the Works are written, and loses content only after that.
func ensureRole(observed *rbacv1.Role, metadata metav1.ObjectMeta, wanted []v1alpha1.Digest, chunks map[v1alpha1.Digest][]v1alpha1.Digest) (widening, narrowing []planning.Action) {
	granted := rulesByContent(observed)
	rulesFor := func(digests []v1alpha1.Digest) (rules []rbacv1.PolicyRule) {
		for _, index := range digests {
			// The index is always named: a rule that names nothing would grant every Secret.
			secrets := []string{content.SecretName(index)}
			for _, chunk := range chunks[index] {
				secrets = append(secrets, content.SecretName(chunk))
			}
			if rule, isGranted := granted[index]; isGranted && chunks[index] == nil {
				secrets = rule.ResourceNames
			}
			rules = append(rules, rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"secrets"}, ResourceNames: secrets, Verbs: []string{"get"}})
		}
		return rules
	}
	if observed == nil {
		return step(planning.Action{Verb: planning.Create, Object: &rbacv1.Role{ObjectMeta: metadata, Rules: rulesFor(wanted)}}), nil
	}
	update := func(digests []v1alpha1.Digest) []planning.Action {
		rules := rulesFor(digests)
		if equality.Semantic.DeepEqual(observed.Rules, rules) {
			return nil
		}
		updated := observed.DeepCopy()
		updated.Rules = rules
		return step(planning.Action{Verb: planning.Update, Object: updated})
	}
	if widening = update(sets.List(sets.KeySet(granted).Insert(wanted...))); widening != nil {
		return widening, nil
	}
	return nil, update(wanted)
}

func byName[T any, P interface {
	*T
	planning.Object
}](objects []T) map[string]P {
	named := make(map[string]P, len(objects))
	for i := range objects {
		named[P(&objects[i]).GetName()] = &objects[i]
	}
	return named
}

func deleteAll[P planning.Object](objects map[string]P, reason string) []planning.Action {
	var actions []planning.Action
	for _, name := range slices.Sorted(maps.Keys(objects)) {
		actions = append(actions, planning.Action{Verb: planning.Delete, Object: objects[name], Reason: reason})
	}
	return actions
}
