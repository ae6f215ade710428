package server_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/builder/server"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/verify"
)

type files = map[string]string

var (
	must       = verify.NoError
	eventually = verify.Within(time.Minute)
)

func configMap(name string) string {
	return "{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}"
}

func serve(t *testing.T, socket string) builder.Builder {
	t.Helper()
	ended := make(chan error, 1)
	go func() {
		ended <- server.New(server.Options{Jobs: 4, MaxSize: 8 << 20}).Serve(t.Context(), socket, logr.Discard())
	}()
	t.Cleanup(func() { must(t, <-ended) })
	eventually(t, func() error {
		connection, err := net.Dial("unix", socket)
		if err != nil {
			return err
		}
		return connection.Close()
	})
	return builder.NewClient(socket)
}

func start(t *testing.T) builder.Builder {
	t.Helper()
	return serve(t, filepath.Join(fetchtest.SocketFolder(t), "socket"))
}

func sourceOf(t *testing.T, name string, at *fetchtest.Server, spec string) builder.Source {
	t.Helper()
	return builder.Source{Tenant: "payments", Name: name, AllowPrivate: true, Spec: verify.YAML[v1alpha1.SourceSpec](t, spec), Certificates: map[string][]byte{"ca.crt": at.CA}}
}

func gitSource(t *testing.T, name string, at fetchtest.GitServer) builder.Source {
	t.Helper()
	return sourceOf(t, name, at.Server, "git: {url: "+at.RepositoryURL+"}")
}

// requestFor resolves a Source, and asks for the Placements that have those values of spec.source.
func requestFor(t *testing.T, client builder.Builder, source builder.Source, targets ...string) builder.Request {
	t.Helper()
	revision, err := client.Resolve(t.Context(), source)
	must(t, err)
	request := builder.Request{Input: builder.Input{Source: source, Revision: revision}}
	for _, target := range targets {
		request.Targets = append(request.Targets, builder.Target{Placement: "shop", Source: verify.YAML[v1alpha1.PlacementSource](t, "{name: "+source.Name+", "+target+"}")})
	}
	return request
}

func build(t *testing.T, client builder.Builder, request builder.Request) builder.Response {
	t.Helper()
	response, err := client.Build(t.Context(), request)
	must(t, err)
	verify.Equal(t, "results", len(response.Targets), len(request.Targets))
	return response
}

func contentOf(t *testing.T, result builder.Result) content.Content {
	t.Helper()
	if result.Failure != nil {
		t.Fatal(result.Failure)
	}
	read, err := content.Fetch(t.Context(), result.Packages[0], "payments", result.Content.Digest)
	must(t, err)
	return read
}

func holds(t *testing.T, result builder.Result, name string) {
	t.Helper()
	verify.Equal(t, "the object", contentOf(t, result).Objects[0].GetName(), name)
}

func isFailure(t *testing.T, err error, reason v1alpha1.Reason, text string) {
	t.Helper()
	if failure, _ := errors.AsType[*builder.Failure](err); failure == nil || failure.Reason != reason || !strings.Contains(failure.Message, text) {
		t.Errorf("got %#v, want %s with %q", failure, reason, text)
	}
}

func TestOneFetchServesManyPlacementsAndEachFailsAlone(t *testing.T) {
	t.Parallel()
	client, repository := start(t), fetchtest.NewRepository(t)
	repository.Link("linked/a.yaml", "../plain/a.yaml")
	repository.Link("leaving/a.yaml", "../../a.yaml")
	commit := repository.Commit("Add the shop", files{
		"plain/a.yaml": configMap("plain"), "empty/README.md": "-", "overlay/kustomization.yaml": "{namePrefix: the-, resources: [a.yaml]}", "overlay/a.yaml": configMap("overlay"),
		"chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}", "chart/templates/a.yaml": configMap("chart"),
		"fleet/shop.yaml": "{apiVersion: slipway.dev/v1alpha1, kind: Placement, metadata: {name: shop}, spec: {source: {name: shop, files: {path: plain}}}}",
		// It is small in Git, and needs more memory than a child has.
		"huge/text": strings.Repeat("a", 4<<20), "huge/kustomization.yaml": "configMapGenerator:\n- name: huge\n  files: [" + strings.Join(numbered("%d=text", 400), ",") + "]",
	})
	git := repository.ServeHTTPS()
	shop := gitSource(t, "shop", git)
	shop.Spec.Placements = &v1alpha1.SourcePlacements{Path: "fleet"}
	request := requestFor(t, client, shop, "files: {path: plain}, adopt: true", "files: {path: gone}", "files: {path: empty}", "files: {path: leaving}",
		"kustomize: {path: huge}", "files: {path: linked}", "kustomize: {path: overlay}", "chart: {path: chart}")
	verify.Equal(t, "fetches of a poll", git.Fetches(), 0)
	request.Placements = true
	response := build(t, client, request)

	verify.Equal(t, "commit", response.Commit, &v1alpha1.Commit{Source: "shop", SHA: commit, Author: fetchtest.Author, Subject: "Add the shop"})
	holds(t, *response.Placements, "shop")
	holds(t, response.Targets[0], "plain")
	verify.Equal(t, "adopt", response.Targets[0].Content.Adopt, true)
	isFailure(t, response.Targets[1].Failure, v1alpha1.ReasonBuildFailed, "gone")
	isFailure(t, response.Targets[2].Failure, v1alpha1.ReasonBuildFailed, "empty")
	isFailure(t, response.Targets[3].Failure, v1alpha1.ReasonBuildFailed, "the link leaving/a.yaml leads outside")
	isFailure(t, response.Targets[4].Failure, v1alpha1.ReasonSourceTooLarge, "of its 272 MiB of memory")
	holds(t, response.Targets[5], "plain")
	holds(t, response.Targets[6], "the-overlay")
	verify.Equal(t, "the chart's release", contentOf(t, response.Targets[7]).Chart.ReleaseName, "shop")

	holds(t, build(t, client, requestFor(t, client, shop, "files: {path: plain}")).Targets[0], "plain")
	verify.Equal(t, "fetches", git.Fetches(), 1)

	repository.Commit("Remove the shop", files{"fleet": "", "plain": ""})
	request = requestFor(t, client, shop, "files: {path: plain}")
	request.Placements = true
	response = build(t, client, request)
	isFailure(t, response.Placements.Failure, v1alpha1.ReasonPlacementsRefused, "fleet")
	isFailure(t, response.Targets[0].Failure, v1alpha1.ReasonBuildFailed, "plain")
}

func numbered(format string, count int) (texts []string) {
	for i := range count {
		texts = append(texts, fmt.Sprintf(format, i))
	}
	return texts
}

func TestARepositorysChartTakesValuesFromGit(t *testing.T) {
	t.Parallel()
	client, repository := start(t), fetchtest.NewRepository(t)
	commit := repository.Commit("Scale up", files{"values.yaml": "size: large"})
	git := repository.ServeHTTPS()
	charts := fetchtest.Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/index.yaml" {
			_, _ = w.Write(fetchtest.Archive(t, files{"shop/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}", "shop/templates/a.yaml": configMap("chart")}))
		} else if w.Header().Set("ETag", `"1"`); r.Header.Get("If-None-Match") == `"1"` {
			w.WriteHeader(http.StatusNotModified)
		} else {
			_, _ = w.Write([]byte("entries: {shop: [{version: 1.0.0, urls: [shop.tgz]}]}"))
		}
	}))
	values := requestFor(t, client, gitSource(t, "values", git))
	build(t, client, values)
	down := values.Input
	down.Source = sourceOf(t, "down", git.Server, "git: {url: "+git.URL+"/gone.git}")

	request := requestFor(t, client, sourceOf(t, "chart", charts, "helm: {url: "+charts.URL+", chart: shop}"),
		"chart: {valuesSource: down, valuesFiles: [values.yaml]}", "chart: {valuesSource: values, valuesFiles: [values.yaml]}", "chart: {}")
	request.ValuesSources = []builder.Input{down, values.Input}
	response := build(t, client, request)
	isFailure(t, response.Targets[0].Failure, v1alpha1.ReasonRevisionNotFound, "the Source down of valuesSource")
	verify.Equal(t, "values", contentOf(t, response.Targets[1]).Chart.Values, `{"size":"large"}`)
	verify.Equal(t, "the commit of the values", response.Targets[1].ValuesCommit.SHA, commit)
	verify.Equal(t, "values", len(contentOf(t, response.Targets[2]).Chart.Values), 0)
	verify.Equal(t, "fetches", git.Fetches(), 1)
}

func TestTheCacheServesOnlyWhoeverFilledIt(t *testing.T) {
	t.Parallel()
	client, repository := start(t), fetchtest.NewRepository(t)
	repository.Commit("private", files{"a.yaml": configMap("private")})
	git := repository.ServeHTTPS()
	git.RequireLogin("deploy", "hunter2")
	shop := gitSource(t, "shop", git)
	shop.Credentials = map[string][]byte{"username": []byte("deploy"), "password": []byte("hunter2")}
	request := requestFor(t, client, shop, "files: {path: .}")
	holds(t, build(t, client, request).Targets[0], "private")

	git.RequireLogin("deploy", "changed") // So only the cache could give the files now.
	for what, c := range map[string]struct {
		change func(*builder.Source)
		want   v1alpha1.Reason
	}{
		"another tenant, without the login": {func(s *builder.Source) { s.Tenant, s.Credentials = "other", nil }, v1alpha1.ReasonAuthenticationFailed},
		"another tenant":                    {func(s *builder.Source) { s.Tenant = "other" }, v1alpha1.ReasonAuthenticationFailed},
		"another Source":                    {func(s *builder.Source) { s.Name = "other" }, v1alpha1.ReasonAuthenticationFailed},
		"no login":                          {func(s *builder.Source) { s.Credentials = nil }, v1alpha1.ReasonAuthenticationFailed},
		"no permission":                     {func(s *builder.Source) { s.AllowPrivate = false }, v1alpha1.ReasonAddressRefused},
		"a signature is required":           {func(s *builder.Source) { s.Spec.Verify = &v1alpha1.SourceVerification{} }, v1alpha1.ReasonSecretInvalid},
	} {
		changed := request
		c.change(&changed.Source)
		_, err := client.Build(t.Context(), changed)
		t.Run(what, func(t *testing.T) { isFailure(t, err, c.want, "") })
	}
	holds(t, build(t, client, request).Targets[0], "private")
}

func TestAHugeOrSilentSourceHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	client, repository := start(t), fetchtest.NewRepository(t)
	git := repository.ServeHTTPS()
	silent := fetchtest.Serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	hurried := sourceOf(t, "hurried", silent, "{timeout: 1s, git: {url: "+silent.URL+"/hurried}}")
	_, err := client.Resolve(t.Context(), hurried)
	isFailure(t, err, v1alpha1.ReasonSourceUnreachable, "within the Source's timeout of 1s")

	// Another tenant asks for more jobs than there are, and none of them ends.
	waiting, giveUp := context.WithCancel(t.Context())
	ended := make(chan error)
	for _, name := range numbered("silent-%d", 5) {
		source := sourceOf(t, name, silent, "{timeout: 10m, git: {url: "+silent.URL+"/patient}}")
		source.Tenant = "other"
		go func() { _, err := client.Resolve(waiting, source); ended <- err }()
	}
	eventually(t, func() error {
		if running := len(silent.Requests("/patient")); running != 3 {
			return fmt.Errorf("%d jobs run", running)
		}
		return nil
	})
	repository.Commit("huge", files{"zeros": strings.Repeat("0", 9<<20)})
	_, err = client.Build(t.Context(), requestFor(t, client, gitSource(t, "huge", git)))
	isFailure(t, err, v1alpha1.ReasonSourceTooLarge, "more than 8 MiB")
	repository.Commit("small", files{"zeros": "", "a.yaml": configMap("small")})
	holds(t, build(t, client, requestFor(t, client, gitSource(t, "small", git), "files: {path: .}")).Targets[0], "small")

	giveUp() // The silent server can close only once these children have ended.
	for range 5 {
		verify.Error(t, "a call that was given up", <-ended, "context canceled")
	}
}

func TestTheSocket(t *testing.T) {
	t.Parallel()
	socket := filepath.Join(fetchtest.SocketFolder(t), "socket")
	left, err := net.ListenUnix("unix", &net.UnixAddr{Name: socket})
	must(t, err)
	left.SetUnlinkOnClose(false)
	must(t, left.Close())
	_, err = builder.NewClient(socket).Resolve(t.Context(), builder.Source{})
	isFailure(t, err, v1alpha1.ReasonBuilderUnavailable, "calling the builder")

	_, err = serve(t, socket).Resolve(t.Context(), builder.Source{})
	isFailure(t, err, v1alpha1.ReasonRevisionNotFound, "the URL is invalid")
	info, err := os.Stat(socket)
	must(t, err)
	verify.Equal(t, "permissions", info.Mode().Perm(), 0o600)
	verify.Error(t, "a second builder", server.New(server.Options{Jobs: 2}).Serve(t.Context(), socket, logr.Discard()), "another process listens")
}
