package convert

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/strvals"

	"github.com/slipway/slipway/api/v1alpha1"
	filetree "github.com/slipway/slipway/internal/source/tree"
)

// application converts an Application, or the template of an ApplicationSet.
type application struct {
	*input
	// template has the metadata and the spec.
	template *field
	// groups are the groups of clusters that get the same parameters. An Application has one, without parameters.
	groups []clusterGroup

	// main is the source that has the manifests, and references are the others, by their refs.
	main       *field
	references map[string]*field
	// name is that of main's Source, and files is its checkout, or nil.
	name  string
	files filetree.FS
	// merged are the files of that checkout that were merged into main.
	merged []string
	// valuesSource is the name of the Source that has the files of values.
	valuesSource string
}

func (in *input) argoApplication(ctx context.Context, s *source) {
	a := &application{input: in, template: s.field, groups: []clusterGroup{{}}}
	a.findSources()
	converted := a.convert(ctx)
	switch destination := s.get("spec", "destination"); {
	case destination.get("server").dropIf("https://kubernetes.default.svc") || destination.get("name").dropIf("in-cluster"):
		destination.note(allClusters)
	case destination.get("name").text() != "":
		converted["policy"] = tree{"placementType": string(v1alpha1.PickFixed), "clusterNames": []any{destination.get("name")}}
	default:
		destination.get("server").commentOut("Slipway knows a cluster by its name; choose it in spec.policy")
	}
	in.convertToPlacement(s, converted)
}

// convert returns the Placement's spec, without its policy.
func (a *application) convert(ctx context.Context) tree {
	s, spec := a.template.source, a.template.get("spec")
	from := withText(tree{"name": a.name}, "namespace", a.constant(spec.get("destination", "namespace")))
	converted := tree{"source": from}
	requireIn(a.main, "a Source runs no plugin; commit what it generates", "plugin")
	requireIn(spec, "name the hydrated branch in spec.source", "sourceHydrator")

	with := a.tool()
	contents := make([]tree, len(a.groups))
	for i, group := range a.groups {
		if with == helm {
			contents[i] = tree{string(helm): a.chartValues(group, from)}
		} else {
			contents[i] = tree{string(with): tree{"path": a.folder(ctx, group, with)}}
		}
	}
	switch {
	case slices.ContainsFunc(contents, func(content tree) bool { return !reflect.DeepEqual(content, contents[0]) }):
		for i, group := range a.groups {
			contents[i]["name"] = group.name
			add(from, "variants", contents[i])
			add(converted, "variants", tree{"name": group.name, "clusterSelector": group.selector})
		}
	case with == helm:
		maps.Copy(inner(from, string(helm)), inner(contents[0], string(helm)))
	default:
		from[string(with)] = contents[0][string(with)]
	}

	if with == helm {
		a.chart(ctx, inner(from, string(helm)))
	} else if !s.isOnlyFolder() {
		a.namePlacement(s, s.name, false)
	}
	options := a.main.get("kustomize")
	addPatches(converted, options.get("patches"))
	requireInKustomization(options, intoKustomize, slices.DeleteFunc(options.keys(), func(key string) bool { return key == "patches" || key == "version" })...)
	a.policies(converted)
	return converted
}

// findSources finds the source that has the manifests, and drafts its Source.
func (a *application) findSources() {
	spec := a.template.get("spec")
	a.main, a.references = spec.get("source"), map[string]*field{}
	var withManifests []*field
	for _, item := range spec.get("sources").items() {
		item.get("name").consumeText()
		if ref := item.get("ref").consumeText(); ref != "" {
			a.references[ref] = item
		}
		if item.get("path").isSet() || item.get("chart").isSet() {
			withManifests = append(withManifests, item)
			if a.main = withManifests[0]; item != a.main {
				item.commentOut("a Placement has one source of manifests; give this one a Placement of its own")
			}
		}
	}
	a.name = a.sourceOf(a.main)
	a.files = a.argoCheckout(a.main, fromRoot(a.main.get("path").text()))
	a.mergeSourceFiles()
}

func (a *application) isPackagedChart(source *field) bool {
	return source.get("chart").text() != "" || strings.HasPrefix(source.get("repoURL").text(), "oci://") && source.get("helm").isSet()
}

var (
	commitHash   = regexp.MustCompile(`^[0-9a-f]{40}$`)
	versionRange = regexp.MustCompile(`[*^~<>=]|^v?\d+(\.\d+)?\.x`)
	versionTag   = regexp.MustCompile(`^v?\d+\.\d+`)
)

// sourceOf drafts a Source, and returns its name. Argo CD finds out what kind of name a revision is, and here its form decides.
func (a *application) sourceOf(source *field) string {
	url, revision := repositoryURL(source.get("repoURL"), a.constant(source.get("repoURL"))), a.constant(source.get("targetRevision"))
	name, spec := strings.TrimSuffix(path.Base(url), ".git"), allowPlainHTTP(tree{}, url)
	ref, isArtifact := tree{"branch": revision}, strings.HasPrefix(url, "oci://")
	switch {
	case revision == "HEAD" || revision == "":
		ref, revision = nil, ""
	case gitRefOf(revision) != nil:
		ref = gitRefOf(revision)
	case commitHash.MatchString(revision):
		ref = tree{"commit": revision}
	case strings.HasPrefix(revision, "sha256:"):
		ref = tree{"digest": revision}
	case versionRange.MatchString(revision):
		ref = tree{"semver": revision}
	case versionTag.MatchString(revision) || isArtifact:
		ref = tree{"tag": revision}
	}
	repository := tree{"url": url}
	if ref != nil {
		repository["ref"] = ref
	}
	switch chart := a.constant(source.get("chart")); {
	case chart != "":
		if name = path.Base(chart); !strings.Contains(url, "://") { // That is how Argo CD names a registry.
			url = "oci://" + url
		}
		spec["helm"] = withText(tree{"url": url, "chart": chart}, "version", revision)
	case a.isPackagedChart(source):
		spec["helm"] = registryChart(url, revision)
	case isArtifact:
		spec["oci"] = repository
	default:
		spec["git"] = repository
	}
	return a.shareSource(source.source, name, strings.Join([]string{strings.TrimSuffix(url, ".git"), name, revision}, " "), spec)
}

func (a *application) tool() tool {
	switch {
	case a.main.get("helm").isSet() || a.isPackagedChart(a.main):
		return helm
	case a.main.get("kustomize").isSet():
		return kustomize
	case a.main.get("directory").isSet() || a.main.get("plugin").isSet():
		return plainFiles
	}
	return detectTool(a.main.get("path"), a.files, fromRoot(a.groups[0].text(a.main.get("path"))), true)
}

// folder returns the path of a group's kustomization or plain files.
func (a *application) folder(ctx context.Context, group clusterGroup, with tool) string {
	at, options := a.main.get("path"), a.main.get("directory")
	folder := fromRoot(group.text(at))
	if a.main.get("plugin").isSet() {
		return folder
	} else if a.files != nil && with == plainFiles {
		if found, _ := fs.Glob(a.files, path.Join(folder, "*.jsonnet")); len(found) > 0 { // A bad pattern matches nothing.
			at.commentOut("Slipway does not evaluate Jsonnet; commit what it generates")
			return folder
		}
	}
	found := a.explore(ctx, at, a.files, with, folder, "", a.main.get("kustomize", "patches"))
	if len(options.get("jsonnet").keys()) == 0 {
		options.get("jsonnet").drop()
	}
	requireIn(options, "a Placement reads every YAML and JSON file of its folder; list the files in a kustomization", "include", "exclude", "jsonnet")
	if with != plainFiles || options.get("recurse").dropIf(true) {
		return folder
	}
	if options.get("recurse").dropIf(false); a.files == nil {
		at.note("Slipway also reads the folders below %s", folder)
	}
	for _, document := range found.Documents {
		if path.Dir(document.File) != folder {
			at.commentOut("Slipway would also read %s, which is in a folder below; list the files in a kustomization", document.File)
			break
		}
	}
	return folder
}

// chart adds the chart's place and options, and names the Placement after the Helm release.
func (a *application) chart(ctx context.Context, chart tree) {
	s, options := a.template.source, a.main.get("helm")
	if at := a.main.get("path"); a.isPackagedChart(a.main) {
		at.dropIf(".", "")
	} else {
		folder := fromRoot(a.constant(at))
		chart["path"] = folder
		a.explore(ctx, at, a.files, helm, folder, "", nil)
	}
	if options.get("skipCrds").dropIf(true) {
		chart["skipCRDs"] = true
	}
	options.get("version").dropIf("v3")
	options.get("skipTests").dropIf(true, false)
	for _, key := range []string{"skipCrds", "ignoreMissingValueFiles", "passCredentials"} {
		options.get(key).dropIf(false)
	}
	name := cmp.Or(a.constant(options.get("releaseName")), a.template.get("metadata", "name").text())
	if parameter.MatchString(name) {
		name = s.name
		options.get("releaseName").report("each Application was a Helm release of its own name, and now all are named %s, so their objects may be renamed", name)
	}
	a.namePlacement(s, name, true)
}

// chartValues converts the values of one group. It sets the valuesSource in from.
func (a *application) chartValues(group clusterGroup, from tree) tree {
	options, values := a.main.get("helm"), tree{}
	for _, file := range options.get("valueFiles").items() {
		add(values, "valuesFiles", a.valuesPath(file, group.text(file), from))
	}
	if object, text := options.get("valuesObject"), options.get("values"); object.isSet() {
		values["values"] = group.values(object, object.value)
		object.drop()
		text.consumeText() // Argo CD ignores it.
	} else if text.consumeText() != "" {
		decode := func(text string) any {
			decoded, _ := decodeYAML(text)
			return decoded
		}
		converted := group.withVariables(text, text.text())
		if decoded, isMapping := decode(converted).(map[string]any); isMapping {
			values["values"] = decoded
			group.reportTypedLabels(text, converted, "quote it", decode)
		} else {
			text.commentOut("it is not a YAML mapping")
		}
	}
	for _, assignment := range options.get("parameters").items() {
		at := assignment.get("value")
		value, flag := group.withVariables(at, at.consumeText()), "set"
		if assignment.get("forceString").dropIf(true) {
			flag = "setString"
		}
		assignment.get("forceString").dropIf(false)
		if strings.Contains(value, "ARGOCD_") {
			at.commentOut("Slipway does not have Argo CD's environment variables")
		}
		if !strings.HasPrefix(value, "{") { // Argo CD escapes commas, except in a list.
			value = strings.ReplaceAll(strings.ReplaceAll(value, `\,`, ","), ",", `\,`)
		}
		if flag == "set" {
			group.reportTypedLabels(at, value, "set forceString", func(text string) any {
				decoded, _ := strvals.Parse("key=" + text) // What cannot be read has no type.
				return decoded
			})
		}
		add(values, flag, group.text(assignment.get("name"))+"="+value)
	}
	for _, assignment := range options.get("fileParameters").items() {
		file := assignment.get("path")
		add(values, "setFile", group.text(assignment.get("name"))+"="+a.valuesPath(file, group.text(file), from))
	}
	return values
}

// valuesPath converts the path of a file of values, which is relative to the chart, or starts with $REF or a slash.
func (a *application) valuesPath(at *field, name string, from tree) string {
	sourceName := a.name
	ref, rest, _ := strings.Cut(name, "/")
	switch ref, hasRef := strings.CutPrefix(ref, "$"); {
	case hasRef && a.references[ref] != nil:
		sourceName, name = a.sourceOf(a.references[ref]), rest
	case hasRef || strings.Contains(name, "://") || strings.ContainsAny(name, "*?$"):
		at.commentOut("a file of values is one path in a Source")
		return "."
	case !path.IsAbs(name):
		name = path.Join(a.constant(a.main.get("path")), name)
	}
	if a.valuesSource = cmp.Or(a.valuesSource, sourceName); a.valuesSource != sourceName {
		at.commentOut("all files of values must be in one Source")
	} else if sourceName != a.name {
		inner(from, string(helm))["valuesSource"] = sourceName
	}
	return fromRoot(name)
}

// policies converts how the Application is synced and deleted.
func (a *application) policies(converted tree) {
	spec := a.template.get("spec")
	if project := spec.get("project"); !project.dropIf("default") {
		project.dropAndReport("a Tenant takes the place of a project; write one, and import with --tenant")
	}
	for _, finalizer := range a.template.get("metadata", "finalizers").items() {
		if strings.HasPrefix(finalizer.text(), "resources-finalizer.argocd."+argoGroup) {
			finalizer.drop()
			converted["deletionPolicy"] = string(v1alpha1.DeletionDelete)
		}
	}
	automated := spec.get("syncPolicy", "automated")
	automated.get("enabled").dropIf(true)
	// An ApplicationSet's RollingSync syncs its Applications, whatever their policy is.
	isRolling := spec.source.get("spec", "strategy", "type").text() == "RollingSync"
	if (!automated.isSet() || automated.get("enabled").dropIf(false)) && !isRolling {
		spec.note("it is synced by hand, so each release waits for `slipway approve`")
		add(inner(converted, "strategy"), "stages", tree{"name": "all", "approval": string(v1alpha1.ApprovalRequired)})
	}
	if prune := automated.get("prune"); !prune.dropIf(true) {
		prune.dropIf(false)
		spec.note(alwaysPrunes)
	}
	if heals := automated.get("selfHeal"); !heals.dropIf(true) {
		heals.dropIf(false)
		inner(converted, "apply")["whenToApply"] = string(v1alpha1.ApplyIfNotDrifted)
	}
	automated.get("allowEmpty").dropIf(false)
	for _, option := range spec.get("syncPolicy", "syncOptions").items() {
		option.dropIf("CreateNamespace=true", "ServerSideApply=true", "PruneLast=true", "ApplyOutOfSyncOnly=true", "RespectIgnoreDifferences=true", "SkipDryRunOnMissingResource=true")
	}
	spec.get("syncPolicy", "retry").dropAndReport(neverRetries)
	spec.get("revisionHistoryLimit").dropIf(int64(10))
	for _, rule := range spec.get("ignoreDifferences").items() {
		if paths := rule.get("jsonPointers"); paths.isSet() {
			target := tree{"group": rule.get("group").consumeText()}
			for _, key := range []string{"kind", "namespace", "name"} {
				withText(target, key, rule.get(key).consumeText())
			}
			maps.DeleteFunc(target, func(_ string, value any) bool { return value == "*" })
			add(inner(converted, "apply"), "ignoreFields", tree{"target": target, "paths": paths})
		} else {
			rule.dropAndReport("spec.apply.ignoreFields takes only JSON pointers")
		}
	}
}
