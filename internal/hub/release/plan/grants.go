package plan

import (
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

// A grant is a Role that reads one content, and the RoleBinding of the same name.
const grantPrefix = "slipway:content:"

// PlacementOfGrant returns the Placement that a Role or RoleBinding of this name belongs to.
func PlacementOfGrant(name string) (string, bool) {
	rest, isGrant := strings.CutPrefix(name, grantPrefix)
	placement, _, _ := strings.Cut(rest, ":")
	return placement, isGrant
}

// grants are three steps of a plan. The server refuses a binding whose Role is not yet there.
type grants struct{ roles, bindings, revoked []planning.Action }

// grantContent lets each cluster read what is placed on it, and nothing else. A stage gets its grants all at once when it opens, and
// while a release is in flight, no grant that it could need is revoked. So the writes do not grow with the fleet, and a rollback finds its grant in place.
func grantContent(f fleet, all attempts, observedRoles []rbacv1.Role, observedBindings []rbacv1.RoleBinding, chunks map[v1alpha1.Digest][]v1alpha1.Digest) (g grants) {
	roles, bindings, readers := byName(observedRoles), byName(observedBindings), readersOfContent(f, all)
	inFlight := slices.ContainsFunc(all, func(a attempt) bool { return a.release.Status.Phase.InFlight() })
	for _, digest := range slices.Sorted(maps.Keys(readers)) {
		name := grantName(f.placement, digest)
		if binding := bindings[name]; binding != nil && inFlight {
			for _, subject := range binding.Subjects {
				if cluster, ok := v1alpha1.ClusterOfNamespace(subject.Namespace); ok {
					readers[digest].Insert(cluster)
				}
			}
		}
		binding := &rbacv1.RoleBinding{ObjectMeta: ownedBy(f.placement, name), RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: name}}
		for _, cluster := range sets.List(readers[digest]) {
			binding.Subjects = append(binding.Subjects, rbac.MemberSubject(cluster))
		}
		g.roles = append(g.roles, ensureRole(roles[name], ownedBy(f.placement, name), digest, chunks[digest])...)
		g.bindings = append(g.bindings, rbac.EnsureBinding(bindings[name], binding, "These clusters are to read this content")...)
		delete(roles, name)
		delete(bindings, name)
	}
	if inFlight && !all.latest().isQueued() {
		return g
	} else if inFlight {
		// A queue may never be at rest, so it revokes all that no stage could roll back to.
		for digest := range contentOfTargets(f, all) {
			delete(roles, grantName(f.placement, digest))
			delete(bindings, grantName(f.placement, digest))
		}
	}
	g.revoked = append(deleteAll(bindings, "No cluster is on this content"), deleteAll(roles, "")...)
	return g
}

func grantName(placement *v1alpha1.Placement, digest v1alpha1.Digest) string {
	return grantPrefix + placement.Name + ":" + strings.TrimPrefix(string(digest), "sha256:")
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

// readersOfContent has, for each content, the clusters that are on it or whose stage has opened for it.
func readersOfContent(f fleet, all attempts) map[v1alpha1.Digest]sets.Set[string] {
	readers := map[v1alpha1.Digest]sets.Set[string]{}
	add := func(digest v1alpha1.Digest, cluster string) {
		if readers[digest] == nil {
			readers[digest] = sets.New[string]()
		}
		readers[digest].Insert(cluster)
	}
	for cluster, work := range f.works {
		add(work.Spec.Content, cluster)
	}
	for i := range all.latest().stages.Stages {
		if a, isStarted := all.lastToStart(i); isStarted && a.release.Status.Phase == v1alpha1.PhaseProgressing {
			for _, cluster := range a.stages.Stages[i].Clusters {
				add(f.contentOf(a.release, cluster), cluster.Name)
			}
		}
	}
	delete(readers, "") // These clusters have no rendering yet.
	return readers
}

func ensureRole(observed *rbacv1.Role, metadata metav1.ObjectMeta, index v1alpha1.Digest, chunks []v1alpha1.Digest) []planning.Action {
	// The index is always named: a rule that names nothing would grant every Secret.
	secrets := []string{content.SecretName(index)}
	for _, chunk := range chunks {
		secrets = append(secrets, content.SecretName(chunk))
	}
	rules := []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"secrets"}, ResourceNames: secrets, Verbs: []string{"get"}}}
	switch {
	case observed == nil:
		return step(planning.Action{Verb: planning.Create, Object: &rbacv1.Role{ObjectMeta: metadata, Rules: rules}})
	case !equality.Semantic.DeepEqual(observed.Rules, rules):
		updated := observed.DeepCopy()
		updated.Rules = rules
		return step(planning.Action{Verb: planning.Update, Object: updated})
	}
	return nil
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
