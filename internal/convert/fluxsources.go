package convert

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
)

const chartMediaType = "application/vnd.cncf.helm.chart.content.v1.tar+gzip"

// referredBy finds the object of a reference that has a name, and optionally a namespace. It returns nil if the input lacks it.
func (in *input) referredBy(reference *field, group, kind string) *source {
	return in.lookUp(group, kind, cmp.Or(reference.get("namespace").consumeText(), reference.source.namespace), reference.get("name").consumeText())
}

// fluxRepository converts a GitRepository or an OCIRepository, once. It returns the Source's name.
func (in *input) fluxRepository(s *source) string {
	name, _ := in.nameFor("Source", s.name, s.describe())
	if s.used {
		return name
	}
	spec := s.get("spec")
	url := repositoryURL(spec.get("url"), spec.get("url").consumeText())
	converted := in.fluxAccess(spec, url)
	if s.kind.Kind == "GitRepository" {
		converted["git"], converted["ignore"] = tree{"url": url, "ref": fluxGitRef(spec.get("ref"))}, spec.get("ignore")
		requireIn(spec, "a Source reads one repository, without submodules", "include", "recurseSubmodules")
		spec.get("gitImplementation").drop()
		for _, folder := range spec.get("sparseCheckout").items() {
			folder.consumeText() // A Source reads the whole commit.
		}
		if mode := spec.get("verify", "mode"); mode.text() == "head" {
			mode.replace(string(v1alpha1.VerifyHEAD))
		}
	} else {
		in.fluxArtifact(s, url, converted)
	}
	in.fluxVerification(spec.get("verify"), converted)
	if name != s.name {
		s.get("metadata", "name").note("the Source is named %s", name)
	}
	in.convertToHub(s, "Source", name, converted)
	return name
}

// fluxAccess converts the fields that all of Flux's repositories have.
func (in *input) fluxAccess(spec *field, url string) tree {
	if provider := spec.get("provider"); !provider.dropIf("generic") {
		provider.dropAndReport("a Source cannot use a cloud's or an app's identity; put credentials in the Secret of its secretRef")
	}
	converted := tree{}
	for _, key := range []string{"interval", "timeout", "suspend", "insecure", "secretRef", "certSecretRef"} {
		converted[key] = spec.get(key)
	}
	in.noteSecret(spec.get("secretRef"))
	in.noteSecret(spec.get("certSecretRef"))
	return allowPlainHTTP(converted, url)
}

func (in *input) noteSecret(reference *field) {
	if name := reference.get("name").text(); name != "" {
		reference.note("copy the Secret %s to the hub's namespace %s", name, v1alpha1.SecretsNamespace(in.tenant))
	}
}

func (in *input) fluxVerification(verify *field, converted tree) {
	if !verify.isSet() {
		return
	}
	if provider := verify.get("provider"); provider.isSet() && !provider.dropIf("cosign") || !verify.get("secretRef").isSet() {
		verify.commentOut("a Source verifies only with the PGP, SSH or cosign keys in a Secret")
	}
	in.noteSecret(verify.get("secretRef"))
	converted["verify"] = verify
}

// strongest returns the first of the fields that is set. Flux ignores the others.
func strongest(ref *field, keys ...string) (key, value string) {
	for _, candidate := range slices.Backward(keys) {
		if text := ref.get(candidate).consumeText(); text != "" {
			key, value = candidate, text
		}
	}
	return key, value
}

func fluxGitRef(ref *field) tree {
	switch key, value := strongest(ref, "commit", "name", "semver", "tag", "branch"); {
	case key == "":
		return tree{"branch": "master"} // Flux's default.
	case key != "name":
		return tree{key: value}
	case gitRefOf(value) == nil:
		ref.get(key).commentOut("a Source follows a branch, a tag or a commit")
		return tree{}
	default:
		return gitRefOf(value)
	}
}

// fluxArtifact makes a helm Source of an OCIRepository that holds a chart.
func (in *input) fluxArtifact(s *source, url string, converted tree) {
	ref, layer := s.get("spec", "ref"), s.get("spec", "layerSelector")
	key, value := strongest(ref, "digest", "semver", "tag")
	requireIn(ref, "a Source cannot filter tags", "semverFilter")
	isChart := layer.get("mediaType").dropIf(chartMediaType) || slices.ContainsFunc(in.ofKind(fluxHelmGroup, "HelmRelease"), func(release *source) bool {
		reference := release.get("spec", "chartRef")
		return reference.get("kind").text() == s.kind.Kind && in.referredBy(reference, s.kind.Group, s.kind.Kind) == s
	})
	if isChart {
		if key == "digest" {
			ref.get(key).commentOut("a Source chooses a chart by its version")
		}
		layer.get("operation").dropIf("copy", "extract")
		converted["helm"] = registryChart(url, value)
		return
	}
	artifact := tree{"url": url}
	if key != "" {
		artifact["ref"] = tree{key: value}
	}
	if layer.get("operation").dropIf("extract"); layer.get("mediaType").isSet() {
		artifact["layerSelector"] = layer
	}
	converted["oci"], converted["ignore"] = artifact, s.get("spec", "ignore")
}

// fluxSourceOf returns the name of the Source that a reference becomes, and its object if the input has it.
func (in *input) fluxSourceOf(reference *field) (string, *source) {
	kind, name := reference.get("kind").consumeText(), reference.get("name").text()
	reference.get("apiVersion").consumeText()
	switch found := in.referredBy(reference, fluxSourceGroup, kind); {
	case kind != "GitRepository" && kind != "OCIRepository":
		reference.commentOut("a Source is a Git repository, an OCI artifact or a chart")
	case found != nil:
		return in.fluxRepository(found), found
	default:
		name, _ = in.nameFor("Source", name, kind+" "+name)
		reference.report("the input lacks that %s; import them together, or write a Source named %s", kind, name)
	}
	return name, nil
}

// fluxChartSource drafts a Source for one chart of a HelmRepository, and returns its name.
func (in *input) fluxChartSource(chart *field) string {
	reference, name, version := chart.get("sourceRef"), chart.get("chart").consumeText(), chart.get("version").consumeText()
	reference.get("apiVersion").consumeText()
	repository := in.referredBy(reference, fluxSourceGroup, reference.get("kind").consumeText())
	if repository == nil {
		reference.commentOut("the input lacks that HelmRepository; import them together")
		return name
	}
	repository.markUsed()
	repository.dropToolMetadata()
	spec := repository.get("spec")
	url := repositoryURL(spec.get("url"), spec.get("url").consumeText())
	spec.get("type").dropIf("default", "oci")
	spec.get("passCredentials").dropIf(false)
	converted := in.fluxAccess(spec, url)
	converted["helm"] = withText(tree{"url": url, "chart": name}, "version", version)
	identity := repository.describe() + " " + name + " " + version
	if in.fluxVerification(chart.get("verify"), converted); converted["verify"] != nil {
		identity += " " + chart.source.describe()
	}
	return in.shareSource(chart.source, name, identity, converted)
}

// throughGenerator follows a reference to an ExternalArtifact, if an ArtifactGenerator makes that by copying folders of one
// repository without rearranging them. It returns the reference to that repository, and the folder that is the artifact's root.
func (in *input) throughGenerator(reference *field) (origin *field, root string) {
	if reference.get("kind").text() != "ExternalArtifact" {
		return reference, ""
	}
	for _, generator := range in.ofKind(fluxGeneratorGroup, "ArtifactGenerator") {
		origins := generator.get("spec", "sources").items()
		for _, artifact := range generator.get("spec", "artifacts").items() {
			if len(origins) != 1 || artifact.get("name").text() != reference.get("name").text() {
				continue
			}
			if root, ok := rootOfCopies(artifact.get("copy"), origins[0].get("alias").consumeText()); ok {
				generator.markUsed()
				generator.dropToolMetadata()
				for _, f := range []*field{reference.get("kind"), reference.get("name"), reference.get("namespace"), artifact.get("name"), artifact.get("revision"), artifact.get("originRevision")} {
					f.consumeText()
				}
				return origins[0], root
			}
		}
	}
	return reference, ""
}

func rootOfCopies(copies *field, alias string) (root string, isPlain bool) {
	for i, item := range copies.items() {
		from, isFromAlias := strings.CutPrefix(item.get("from").consumeText(), "@"+alias)
		from, isFolder := strings.CutSuffix(from, "/**")
		to := strings.TrimSuffix(strings.TrimPrefix(item.get("to").consumeText(), "@artifact"), "/")
		own, keepsName := strings.CutSuffix(from, to)
		if !isFromAlias || !isFolder || !keepsName || len(item.keys()) > 2 || i > 0 && own != root {
			return "", false
		}
		root = own
	}
	return root, len(copies.items()) > 0
}
