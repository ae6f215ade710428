package sources_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/fstest"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/verify"
)

func TestARepositorysChartTakesValuesFromGit(t *testing.T) {
	t.Parallel()
	var files atomic.Pointer[fstest.MapFS]
	publish := func(version string) {
		archive := fetchtest.Archive(t, map[string]string{
			"shop/Chart.yaml":              "{apiVersion: v2, name: shop, version: " + version + "}",
			"shop/templates/settings.yaml": configMap("{{ .Chart.Version }} {{ .Values.colour }} {{ .Values.where }}"),
		})
		index := fmt.Appendf(nil, "apiVersion: v1\nentries:\n  shop:\n  - {name: shop, version: %s, digest: %x, urls: [shop.tgz]}\n", version, sha256.Sum256(archive))
		files.Store(&fstest.MapFS{"index.yaml": {Data: index}, "shop.tgz": {Data: archive}})
	}
	publish("1.0.0")
	server := fetchtest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.FileServerFS(*files.Load()).ServeHTTP(w, r) }))

	values := newSource(t, v1alpha1.DefaultTenant, map[string]string{"values.yaml": "colour: red"})
	chart, a := &source{t: t, tenant: values.tenant, name: unique("chart")}, values.newApp()
	chart.secret(chart.name, "ca.crt", string(server.CA))
	create(t, `{apiVersion: slipway.dev/v1alpha1, kind: Source, metadata: {namespace: %s, name: %s},
		spec: {helm: {url: %q, chart: shop, version: 1.x}, certSecretRef: {name: %[2]s}, interval: 1h}}`, chart.tenant, chart.name, server.URL)
	create(t, `{apiVersion: slipway.dev/v1alpha1, kind: Placement, metadata: {namespace: %s, name: %s}, spec: {source: {name: %s, namespace: %[2]s,
		chart: {valuesSource: %[4]s, valuesFiles: [values.yaml], values: {where: "${cluster.name}"}}}}}`, a.tenant, a.name, chart.name, values.name)
	a.reaches(v1alpha1.ConditionReady, v1alpha1.ReasonWaitingForSource, "which has the chart's values")
	values.create("")
	a.succeeds(1, "1.0.0 red prod")

	commit := values.push("Make it blue", map[string]string{"values.yaml": "colour: blue"})
	a.succeeds(2, "1.0.0 blue prod")
	verify.Equal(t, "the commit", a.release(2).Spec.Content.Commit, &v1alpha1.Commit{Source: values.name, SHA: commit, Author: fetchtest.Author, Subject: "Make it blue"})

	publish("1.1.0")
	chart.poll()
	a.succeeds(3, "1.1.0 blue prod")
	verify.Equal(t, "the commit of a release that no commit made", a.release(3).Spec.Content.Commit, nil)
}
