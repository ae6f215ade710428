package charts

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/content/render"
	"github.com/slipway/slipway/internal/limited"
	"github.com/slipway/slipway/internal/source/manifest"
)

// child is one render, in the child process.
type child struct {
	job
	ending
	parent limited.Pipe
	chart  content.Chart
	// lines has the number of lines of each of the chart's templates, and current is the one that is being rendered.
	lines   map[string]int
	current string

	hasReadSecret bool
	// lookupFailure is set if a lookup has failed.
	lookupFailure metav1.StatusReason
	previewState
}

func serve(parent limited.Pipe) error {
	c := child{parent: parent, lines: map[string]int{}}
	if err := parent.Decode(&c.job); err != nil {
		return err
	}
	var logged strings.Builder
	log.SetFlags(0)
	log.SetOutput(&logged)

	var texts [][]byte
	objects, err := c.render()
	if err == nil {
		texts, err = encode(objects)
	}
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	if c.MaxSize > 0 && size > c.MaxSize {
		err = fmt.Errorf("its objects are over %d MiB", c.MaxSize>>20)
	}
	if err = cmp.Or(err, content.CheckLimits(len(texts), size)); err != nil {
		c.Failure, c.MayDependOnOperation, texts = err.Error(), c.current != "", nil
	}
	for _, text := range texts {
		if err := parent.Encode(message{Object: text}); err != nil {
			return err
		}
	}
	if c.chart.Sensitive { // Helm's warnings quote values.
		logged.Reset()
	}
	for warning := range strings.Lines(abridge(strings.TrimSpace(logged.String()))) {
		c.Warnings = append(c.Warnings, "Helm says: "+strings.TrimSpace(warning))
	}
	if c.Seed == 0 { // Only a preview shows them, and a cluster's may quote a Secret.
		c.Warnings = nil
	}
	return parent.Encode(message{End: &c.ending})
}

func (c *child) render() (_ []*unstructured.Unstructured, err error) {
	defer func() { // The parent would take a crash for a lack of memory.
		if failure := recover(); failure != nil {
			err = c.conceal(fmt.Errorf("the chart cannot be processed: %v", failure), c.current)
		}
	}()
	loaded, scope, err := c.load()
	if err != nil {
		return nil, err
	}
	definitions, err := c.parseCRDs(loaded)
	if err != nil {
		return nil, err
	}
	texts, err := c.execute(loaded, scope)
	if err != nil {
		return nil, c.conceal(err, c.current)
	}
	set, err := c.parseOutput(definitions, texts)
	if err != nil {
		return nil, err
	}
	var own manifest.Set
	for _, text := range c.Objects {
		object, err := decode(text)
		if err != nil {
			return nil, err
		}
		own.Objects = append(own.Objects, object)
	}
	rendered := content.Content{Namespace: c.Namespace, Objects: own.Over(set, c.Namespace), Format: content.FormatHooks}
	c.MayDependOnCluster = len(c.askedCluster) > 0
	if len(rendered.Objects) == 0 {
		return nil, errors.New("the chart gives no Kubernetes objects")
	}
	rendered, err = render.Apply(c.chart.Recipe, rendered, c.Cluster)
	return rendered.Objects, err
}

// load does what `helm install` does before it renders. It returns the enabled charts, and what their templates see.
func (c *child) load() (*helmchart.Chart, common.Values, error) {
	if err := json.Unmarshal(c.Chart, &c.chart); err != nil {
		return nil, nil, fmt.Errorf("decoding the chart: %w", err)
	}
	files := make([]*archive.BufferedFile, len(c.Files))
	for i, file := range c.Files {
		if strings.HasPrefix(file.Name, "charts/") && path.Ext(file.Name) == ".tgz" && path.Base(path.Dir(file.Name)) == "charts" {
			continue // Dependencies are folders. Helm would unpack this without a limit on the total.
		}
		files[i] = &archive.BufferedFile{Name: file.Name, Data: file.Data}
	}
	loaded, err := loader.LoadFiles(slices.DeleteFunc(files, func(file *archive.BufferedFile) bool { return file == nil }))
	if err != nil {
		return nil, nil, err
	}
	values, err := content.DecodeValues(c.chart.Values)
	if err = cmp.Or(err, checkInstallable(loaded)); err == nil {
		err = chartutil.ProcessDependencies(loaded, values)
	}
	if err != nil {
		return nil, nil, err
	}
	release := common.ReleaseOptions{Name: c.chart.ReleaseName, Namespace: c.Namespace, Revision: c.Revision, IsInstall: !c.IsUpgrade, IsUpgrade: c.IsUpgrade}
	scope, err := commonutil.ToRenderValuesWithSchemaValidation(loaded, values, release, nil, true)
	if err != nil {
		return nil, nil, err
	}
	merged, _ := scope["Values"].(common.Values)
	return loaded, scope, c.validate(loaded, merged)
}

func checkInstallable(loaded *helmchart.Chart) error {
	if kind := loaded.Metadata.Type; kind != "" && kind != "application" {
		return fmt.Errorf("a %s chart cannot be installed", kind)
	}
	if manifest.IsSOPS(loaded.Values) {
		return errors.New("its values.yaml " + manifest.SOPSRefusal)
	}
	for _, wanted := range loaded.Metadata.Dependencies {
		if !slices.ContainsFunc(loaded.Dependencies(), func(present *helmchart.Chart) bool { return present.Name() == wanted.Name }) {
			return fmt.Errorf("its dependency %s is not in charts/", wanted.Name)
		}
	}
	return nil
}

// execute runs the templates, and returns the text of each file that holds manifests.
func (c *child) execute(loaded *helmchart.Chart, scope common.Values) (map[string]string, error) {
	capabilities, err := c.capabilities()
	if err != nil {
		return nil, err
	}
	if wanted := loaded.Metadata.KubeVersion; wanted != "" && !chartutil.IsCompatibleRange(wanted, capabilities.KubeVersion.String()) {
		err := fmt.Errorf("the chart needs Kubernetes %s, and is rendered for %s", wanted, capabilities.KubeVersion.Version)
		if c.Seed == 0 {
			return nil, err
		}
		c.Warnings = append(c.Warnings, err.Error()+"; a cluster of such a version will fail")
	}
	scope["Capabilities"] = capabilities
	functions := c.functions()
	if c.Seed != 0 {
		scope["Capabilities"] = c.watch(capabilities)
		maps.Copy(functions, c.previewFunctions())
	}
	c.announceTemplates(loaded)
	texts, err := engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(context.Background(), loaded, scope)
	c.MayDependOnCluster = err != nil && c.askedCluster[c.current]
	maps.DeleteFunc(texts, func(name, _ string) bool { return strings.HasSuffix(name, "NOTES.txt") })
	return texts, err
}

func (c *child) capabilities() (*common.Capabilities, error) {
	capabilities := common.DefaultCapabilities.Copy()
	served := c.APIVersions
	if len(served) == 0 || c.Seed != 0 {
		served = slices.Concat(builtInKinds(), served)
	}
	capabilities.APIVersions = slices.Concat(served, c.OwnKinds)
	if c.KubeVersion != "" {
		version, err := common.ParseKubeVersion(c.KubeVersion)
		if err != nil {
			return nil, fmt.Errorf("the version of Kubernetes: %w", err)
		}
		capabilities.KubeVersion = *version
	}
	return capabilities, nil
}
