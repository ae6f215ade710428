package convert

import (
	"fmt"
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/slipway/slipway/api/v1alpha1"
)

// isGitOps is true for the kinds of Flux and Argo CD. They become objects for the hub.
func isGitOps(kind schema.GroupKind) bool {
	if kind.Group == argoGroup {
		return kind.Kind == "Application" || kind.Kind == "ApplicationSet" || kind.Kind == "AppProject"
	}
	return strings.HasSuffix(kind.Group, "."+fluxDomain)
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// nameFor gives a Placement or a Source a valid name that is as close as possible to the wanted one.
// All go to one namespace, so a name that another owner has taken gets a number. isNew is false if the owner had the name already.
func (in *input) nameFor(kind, wanted, owner string) (name string, isNew bool) {
	const maxLength = 52
	wanted = strings.Trim(notInName.ReplaceAllString(strings.ToLower(wanted), "-"), "-")
	for n, suffix := 2, ""; ; n, suffix = n+1, fmt.Sprint("-", n) {
		name = strings.TrimRight(wanted[:min(len(wanted), maxLength-len(suffix))], "-") + suffix
		if taken, isTaken := in.owners[kind+"/"+name]; !isTaken || taken == owner {
			in.owners[kind+"/"+name] = owner
			return name, !isTaken
		}
	}
}

// namePlacement sets the name of the Placement that an object becomes. That of a chart is also its Helm release name.
func (in *input) namePlacement(s *source, wanted string, isChart bool) {
	s.placement, _ = in.nameFor("Placement", wanted, s.describe())
	switch name := s.get("metadata", "name"); {
	case s.placement == wanted:
	case isChart:
		name.commentOut("the Helm release %s would be named %s, as its Placement is, and so its objects would be renamed", wanted, s.placement)
	default:
		name.note("the Placement is named %s", s.placement)
	}
}

// dropToolMetadata drops the labels, annotations and finalizers that Flux and Argo CD write.
func (s *source) dropToolMetadata() {
	s.dropAnnotationsOf(fluxDomain)
	s.annotation("argocd." + argoGroup + "/tracking-id").drop()
	for _, annotation := range s.annotationsOf(argoGroup) {
		annotation.dropAndReport("only Argo's tools read it; for an order among Placements, use spec.dependsOn")
	}
	for _, key := range s.get("metadata", "labels").keys() {
		if strings.HasPrefix(key, fluxKustomizeGroup+"/") || strings.HasPrefix(key, fluxHelmGroup+"/") {
			s.get("metadata", "labels", key).drop()
		}
	}
	for _, finalizer := range s.get("metadata", "finalizers").items() {
		finalizer.dropIf("finalizers." + fluxDomain)
	}
}

// convertToHub drafts a Placement or a Source with this object's labels and annotations.
func (in *input) convertToHub(s *source, kind, name string, spec tree) {
	s.dropToolMetadata()
	s.convertTo(kind, in.tenant, tree{"spec": spec})
	s.drafts[len(s.drafts)-1]["metadata"].(tree)["name"] = name // convertTo has made it.
}

// shareSource drafts a Source for a repository that has no object of its own, unless an earlier object with the same identity has.
func (in *input) shareSource(s *source, wanted, identity string, spec tree) string {
	name, isNew := in.nameFor("Source", wanted, identity)
	if isNew {
		s.shared = append(s.shared, tree{
			"apiVersion": v1alpha1.GroupVersion.String(), "kind": "Source", "metadata": tree{"name": name, "namespace": in.tenant}, "spec": spec,
		})
	}
	return name
}

// allowPlainHTTP sets what a Source needs for an http:// URL, which the other tools allow by default.
func allowPlainHTTP(spec tree, url string) tree {
	if strings.HasPrefix(url, "http://") {
		spec["insecure"] = true
	}
	return spec
}

var (
	// scpLike is USER@HOST:PATH, which Git takes for SSH.
	scpLike = regexp.MustCompile(`^([^@/:]+@[^/:]+):/?(.*)$`)
	login   = regexp.MustCompile(`^(?:((?:https?|oci)://)[^/]*@|(ssh://)[^/@]*:[^/]*@)`)
)

// repositoryURL returns a URL as a Source takes it. at is where it came from.
func repositoryURL(at *field, url string) string {
	if login.MatchString(url) {
		at.report("its credentials were left out; put them in a Secret, and name that in the Source's secretRef")
	}
	return login.ReplaceAllString(scpLike.ReplaceAllString(url, "ssh://$1/$2"), "$1$2")
}

// gitRefOf converts a full name, such as refs/heads/main. It returns nil for one that is neither a branch nor a tag.
func gitRefOf(name string) tree {
	if branch, ok := strings.CutPrefix(name, "refs/heads/"); ok {
		return tree{"branch": branch}
	} else if tag, ok := strings.CutPrefix(name, "refs/tags/"); ok {
		return tree{"tag": tag}
	}
	return nil
}

// registryChart converts a reference whose last part is the chart's name.
func registryChart(url, version string) tree {
	last := strings.LastIndex(url, "/")
	return withText(tree{"url": url[:max(0, last)], "chart": url[last+1:]}, "version", version)
}

// withText adds a string to a mapping, unless it is empty.
func withText(mapping tree, key, text string) tree {
	if text != "" {
		mapping[key] = text
	}
	return mapping
}

// add appends to a list in a mapping. It makes no empty list.
func add(mapping tree, key string, items ...any) {
	if list, _ := mapping[key].([]any); len(items) > 0 {
		mapping[key] = append(list, items...)
	}
}

// inner returns a mapping's inner mapping, which it adds if it is missing.
func inner(mapping tree, key string) tree {
	found, ok := mapping[key].(tree)
	if !ok {
		found = tree{}
		mapping[key] = found
	}
	return found
}

// requireIn comments out the object if it has any of the fields, without which the release would be another.
func requireIn(mapping *field, why string, keys ...string) {
	for _, key := range keys {
		if f := mapping.get(key); f.isSet() && !f.dropIf(false, "") {
			f.commentOut("%s", why)
		}
	}
}

const (
	allClusters   = "the Placement chooses all of the tenant's clusters; set its spec.policy to choose fewer"
	intoKustomize = "move it into the kustomization in the repository"
	alwaysPrunes  = `Slipway prunes what leaves the repository; to keep an object, annotate it with ` + v1alpha1.PruneAnnotation + `: "false"`
	neverRetries  = "a failed release is rolled back, and is tried again only by `slipway retry`"
)
