package convert

import (
	"cmp"
	"context"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
)

// isBootstrap is true for the Kustomization that `flux bootstrap` makes.
func isBootstrap(s *source) bool { return s.name == "flux-system" && s.namespace == s.name }

// prepareFlux reads the folders of the Kustomizations, and then names and orders all Placements. Charts choose first, since their names matter.
func (in *input) prepareFlux(ctx context.Context) {
	for s := in.nextKustomization(); s != nil; s = in.nextKustomization() {
		at := s.get("spec", "path")
		reference, root := in.throughGenerator(s.get("spec", "sourceRef"))
		folder := fromRoot(root, at.consumeText())
		files := in.fluxCheckout(at, reference, folder)
		with := detectTool(at, files, folder, false)
		s.content = tree{string(with): tree{"path": folder}}
		found := in.explore(ctx, at, files, with, folder, s.get("spec", "targetNamespace").text(), s.get("spec", "patches"))
		reportFluxOptions(s, found.Documents)
	}
	for _, s := range in.ofKind(fluxHelmGroup, "HelmRelease") {
		byDefault := strings.TrimPrefix(s.get("spec", "targetNamespace").text()+"-"+s.name, "-")
		in.namePlacement(s, cmp.Or(s.get("spec", "releaseName").consumeText(), byDefault), true)
	}
	for _, s := range in.ofKind(fluxKustomizeGroup, "Kustomization") {
		if !isBootstrap(s) && !s.isOnlyFolder() {
			in.namePlacement(s, s.name, false)
		}
	}
	in.orderPlacements()
}

// nextKustomization returns one whose folder has not been read, or nil. One whose repository
// is unknown comes last, since that may be in another's folder.
func (in *input) nextKustomization() (next *source) {
	for _, s := range in.ofKind(fluxKustomizeGroup, "Kustomization") {
		if s.content != nil || isBootstrap(s) {
			continue
		}
		if reference, _ := in.throughGenerator(s.get("spec", "sourceRef")); in.referredBy(reference, fluxSourceGroup, reference.get("kind").text()) != nil {
			return s
		}
		next = cmp.Or(next, s)
	}
	return next
}

func (in *input) fluxKustomization(s *source) {
	if isBootstrap(s) {
		s.dropAndReport("it installs Flux and its objects; a Source's spec.placements applies Placements from Git")
		return
	}
	spec, from := s.get("spec"), s.content
	reference, _ := in.throughGenerator(spec.get("sourceRef"))
	name, repository := in.fluxSourceOf(reference)
	from["name"] = name
	if namespace := spec.get("targetNamespace"); namespace.isSet() && !s.isOnlyFolder() {
		from["namespace"] = namespace
		namespace.note("it becomes spec.source.namespace, which is only for the objects that name no namespace")
	}
	if decryption := spec.get("decryption"); decryption.isSet() && !s.isOnlyFolder() {
		in.fluxDecryption(decryption, repository)
	}
	converted := in.fluxRelease(s, from)
	addPatches(converted, spec.get("patches"))
	requireInKustomization(spec, intoKustomize, "images", "components", "namePrefix", "nameSuffix", "patchesStrategicMerge", "patchesJson6902")
	requireInKustomization(spec, "Slipway replaces no variables in manifests; use overrides or variants", "postBuild")
	spec.get("retryInterval").consumeText()
	spec.get("wait").dropIf(true, false)
	spec.get("force").dropIf(false)
	spec.get("force").dropAndReport("annotate each object that may be recreated with %s", v1alpha1.RecreateAnnotation)
	spec.get("healthCheckExprs").dropAndReport("rewrite the expressions as spec.apply.healthRules, in which the object is `self`")
	for _, check := range spec.get("healthChecks").items() { // Slipway checks every object.
		for _, key := range []string{"apiVersion", "kind", "name", "namespace"} {
			check.get(key).consumeText()
		}
	}
	if prune := spec.get("prune"); !prune.dropIf(true) {
		prune.dropAndReport(alwaysPrunes)
	}
	if policy := spec.get("deletionPolicy"); policy.dropIf("Delete", "WaitForTermination") {
		converted["deletionPolicy"] = string(v1alpha1.DeletionDelete)
	} else {
		policy.dropIf("Orphan", "MirrorPrune")
	}
	in.convertToPlacement(s, converted)
}

// fluxDecryption gives the keys to the Source, whose draft is made by now. repository is nil if the input lacks it.
func (in *input) fluxDecryption(decryption *field, repository *source) {
	name := decryption.get("secretRef", "name").consumeText()
	if decryption.get("provider").dropIf("sops"); name == "" || repository == nil {
		decryption.dropAndReport("put age keys in a Secret, and name that in the Source's spec.decryption")
		return
	}
	reference := inner(inner(inner(repository.drafts[0], "spec"), "decryption"), "secretRef")
	if reference["name"] != nil && reference["name"] != name {
		decryption.report("a Source has one Secret of keys; add these to %s", reference["name"])
		return
	}
	reference["name"] = name
	decryption.note("copy the Secret %s to the hub's namespace %s; only its age keys are used", name, v1alpha1.SecretsNamespace(in.tenant))
}

// fluxRelease converts what a Kustomization and a HelmRelease have in common.
func (in *input) fluxRelease(s *source, from tree) tree {
	spec := s.get("spec")
	converted := tree{"source": from, "suspend": spec.get("suspend")}
	spec.get("interval").consumeText() // Agents repair drift when it happens.
	if timeout := spec.get("timeout"); timeout.isSet() {
		converted["strategy"] = tree{"progressDeadline": timeout}
	}
	if metadata := spec.get("commonMetadata"); metadata.isSet() {
		add(converted, "overrides", tree{"target": tree{}, "mergePatch": tree{"metadata": metadata}})
	}
	for _, name := range s.dependsOn {
		add(converted, "dependsOn", tree{"placement": name})
	}
	requireIn(spec, "join that cluster, and choose it in spec.policy", "kubeConfig")
	spec.get("serviceAccountName").dropAndReport("an agent applies with its own account, or with that of the Tenant")
	if !s.isOnlyFolder() {
		spec.note(allClusters)
	}
	return converted
}

func (in *input) helmRelease(ctx context.Context, s *source) {
	spec := s.get("spec")
	chart := tree{"values": spec.get("values")}
	namespace := cmp.Or(spec.get("targetNamespace").consumeText(), s.namespace)
	from := withText(tree{"name": in.helmReleaseChart(ctx, spec, chart), "chart": chart}, "namespace", namespace)
	if namespace == "" {
		s.get("metadata").note("it names no namespace, so the chart goes to default; if a kustomization sets one, import its output instead")
	}
	converted := in.fluxRelease(s, from)
	requireIn(spec, "move those values to a file in Git, which SOPS may encrypt, and name it in valuesFiles", "valuesFrom")
	for _, renderer := range spec.get("postRenderers").items() {
		addPatches(converted, renderer.get("kustomize", "patches"))
		requireIn(renderer.get("kustomize"), "write it as an override", "images", "patchesStrategicMerge", "patchesJson6902")
	}
	if mode := spec.get("driftDetection", "mode"); !mode.dropIf("enabled") && !mode.isSet() {
		in.noteOnce(spec, "Flux repairs no drift of a HelmRelease without driftDetection, and each such Placement does; to keep edits, set spec.apply.whenToApply: IfNotDrifted")
	}
	for _, rule := range spec.get("driftDetection", "ignore").items() {
		add(inner(converted, "apply"), "ignoreFields", tree{"target": patchTarget(rule.get("target")), "paths": rule.get("paths")})
	}
	spec.get("storageNamespace").dropIf(namespace)
	spec.get("maxHistory").dropIf(int64(5))
	in.helmCRDs(spec, chart)
	helmActions(spec, chart)
	in.convertToPlacement(s, converted)
}

// helmReleaseChart returns the name of the Source, and adds to chart where the chart and its values are in that.
func (in *input) helmReleaseChart(ctx context.Context, spec *field, chart tree) (name string) {
	if reference := spec.get("chartRef"); reference.isSet() {
		name, _ = in.fluxSourceOf(reference)
		return name
	}
	template := spec.get("chart", "spec")
	reference := template.get("sourceRef")
	template.get("interval").consumeText()
	template.get("reconcileStrategy").dropIf("ChartVersion", "Revision") // Any change to the chart's files makes a release.
	template.get("ignoreMissingValuesFiles").dropIf(false)
	for _, file := range append([]*field{template.get("valuesFile")}, template.get("valuesFiles").items()...) {
		if file.consumeText() != "" {
			add(chart, "valuesFiles", fromRoot(file.text()))
		}
	}
	switch kind := reference.get("kind").text(); kind {
	case "":
		template.commentOut("it names no chart; if it is a patch, import the output of its kustomization instead")
		return spec.source.placement
	case "HelmRepository":
		return in.fluxChartSource(template)
	}
	name, _ = in.fluxSourceOf(reference)
	folder := fromRoot(template.get("chart").consumeText())
	template.get("version").consumeText() // Flux ignores it for a chart in Git.
	in.explore(ctx, template.get("chart"), in.fluxCheckout(template.get("chart"), reference, folder), helm, folder, "", nil)
	chart["path"] = folder
	return name
}

// helmCRDs converts what is done with the chart's crds/. A Placement applies them with every release, or with none.
func (in *input) helmCRDs(spec *field, chart tree) {
	install, upgrade := spec.get("install"), spec.get("upgrade", "crds")
	install.get("crds").dropIf("Create", "CreateReplace")
	switch {
	case install.get("crds").dropIf("Skip") || install.get("skipCRDs").dropIf(true):
		if chart["skipCRDs"] = true; !upgrade.dropIf("Skip") {
			upgrade.dropAndReport("skipCRDs leaves the CRDs out of upgrades too; remove it to apply them with every release")
		}
	case upgrade.dropIf("CreateReplace"):
	case upgrade.dropIf("Create") || !upgrade.isSet():
		in.noteOnce(spec, "Flux updates no CRDs in the crds/ of a HelmRelease without upgrade.crds: CreateReplace, and each such Placement does; spec.source.chart.skipCRDs leaves them out")
	default:
		upgrade.dropAndReport("a Placement applies the CRDs with every release, or with none if it has spec.source.chart.skipCRDs")
	}
}

// helmActions converts the options of Helm's install, upgrade and test.
func helmActions(spec *field, chart tree) {
	install, upgrade := spec.get("install"), spec.get("upgrade")
	install.get("createNamespace").dropIf(true, false)
	if spec.get("test", "enable").dropIf(true) {
		chart["runTests"] = true
	}
	spec.get("test", "enable").dropIf(false)
	chart["waitBeforeHooks"] = true // Flux waits by default.
	for _, action := range []*field{install, upgrade} {
		if action.get("disableWait").dropIf(true) {
			delete(chart, "waitBeforeHooks")
		}
		for _, f := range []*field{action.get("remediation", "retries"), action.get("remediation", "remediateLastFailure"), action.get("strategy", "name"), action.get("strategy", "retryInterval")} {
			if f.isSet() {
				f.drop()
				spec.note(neverRetries)
			}
		}
		action.get("remediation", "strategy").dropIf("rollback")
	}
}
