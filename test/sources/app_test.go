package sources_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/fetch/fetchtest"
	"github.com/slipway/slipway/internal/verify"
)

// source is a Source, with the repository that it follows.
type source struct {
	t            *testing.T
	tenant, name string
	repository   *fetchtest.Repository
	server       fetchtest.GitServer
}

// newSource serves a repository with these files. It does not create the Source.
func newSource(t *testing.T, tenant string, files map[string]string) *source {
	s := &source{t: t, tenant: tenant, name: unique("source"), repository: fetchtest.NewRepository(t)}
	s.repository.Commit("Start", files)
	s.server = s.repository.ServeHTTPS()
	return s
}

// create creates the Source, with more fields of its spec. Unless they set an interval, it polls only when asked.
func (s *source) create(spec string) *source {
	s.t.Helper()
	s.secret(s.name+"-ca", "ca.crt", string(s.server.CA))
	if !strings.Contains(spec, "interval") {
		spec = "interval: 1h, " + spec
	}
	create(s.t, `{apiVersion: slipway.dev/v1alpha1, kind: Source, metadata: {namespace: %s, name: %s},
		spec: {git: {url: %q, ref: {branch: main}}, certSecretRef: {name: %[2]s-ca}, %[4]s}}`, s.tenant, s.name, s.server.RepositoryURL, spec)
	return s
}

// secret creates a Secret with keys and values in turn, once the hub has made the namespace for it.
func (s *source) secret(name string, data ...string) {
	s.t.Helper()
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.SecretsNamespace(s.tenant), Name: name}, StringData: map[string]string{}}
	for i := 0; i < len(data); i += 2 {
		secret.StringData[data[i]] = data[i+1]
	}
	eventually(s.t, func() error { return hub.Create(s.t.Context(), secret) })
}

func (s *source) get() *v1alpha1.Source {
	s.t.Helper()
	var read v1alpha1.Source
	must(s.t, hub.Get(s.t.Context(), client.ObjectKey{Namespace: s.tenant, Name: s.name}, &read))
	return &read
}

// notify asks for a poll, and returns the value that the status has once that is done.
func (s *source) notify() string {
	s.t.Helper()
	request := unique("poll")
	must(s.t, hub.Patch(s.t.Context(), s.get(), mergePatch(`{"metadata": {"annotations": {%q: %q}}}`, v1alpha1.PollAnnotation, request)))
	return request
}

// poll asks for a poll, and waits for it.
func (s *source) poll() {
	s.t.Helper()
	request := s.notify()
	eventually(s.t, func() error {
		if status := s.get().Status; status.LastHandledPoll != request || status.Ready().Reason == string(v1alpha1.ReasonApplyingPlacements) {
			return fmt.Errorf("%s has not been polled: %s", s.name, status.Ready().Message)
		}
		return nil
	})
}

// push commits files, waits for a poll, and returns the commit's hash.
func (s *source) push(message string, files map[string]string) string {
	s.t.Helper()
	commit := s.repository.Commit(message, files)
	s.poll()
	return commit
}

// reaches waits until the Source gives that reason, in a message with those words.
func (s *source) reaches(reason v1alpha1.Reason, words string) {
	s.t.Helper()
	eventually(s.t, func() error { return says(s.get().Status.Conditions, v1alpha1.ConditionReady, reason, words) })
}

func says(conditions []metav1.Condition, kind string, reason v1alpha1.Reason, words string) error {
	if got := meta.FindStatusCondition(conditions, kind); got == nil || got.Reason != string(reason) || !strings.Contains(got.Message, words) {
		return fmt.Errorf("%s is %+v; want %s: %s", kind, got, reason, words)
	}
	return nil
}

// app is a Placement, and the namespace of the same name on the member cluster.
type app struct {
	t            *testing.T
	tenant, name string
}

// settings is a version of an app's files.
func settings(version string) map[string]string {
	return map[string]string{"deploy/settings.yaml": configMap(version)}
}

func configMap(version string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {version: %q}}\n", version)
}

func (s *source) newApp() *app { return &app{s.t, s.tenant, unique("app")} }

// manifest is the app's Placement, which releases the folder deploy of a Source, with more fields of its spec.
func (a *app) manifest(source, spec string) string {
	return fmt.Sprintf("{apiVersion: slipway.dev/v1alpha1, kind: Placement, metadata: {namespace: %s, name: %s},\n"+
		" spec: {source: {name: %s, namespace: %[2]s, files: {path: deploy}}, %[4]s}}\n", a.tenant, a.name, source, spec)
}

// follow creates a Placement of the Source.
func (s *source) follow() *app {
	s.t.Helper()
	a := s.newApp()
	create(s.t, "%s", a.manifest(s.name, ""))
	return a
}

// started returns a new Source, and a Placement whose release 1 has succeeded with version 1.
func started(t *testing.T, spec string) (*source, *app) {
	t.Helper()
	s := newSource(t, v1alpha1.DefaultTenant, settings("1")).create(spec)
	a := s.follow()
	a.succeeds(1, "1")
	return s, a
}

func (a *app) run(status int, verb string, flags ...string) string {
	a.t.Helper()
	return slipway(a.t, status, append([]string{verb, a.name, "--tenant", a.tenant}, flags...)...)
}

// await waits until the Placement exists and passes a check.
func (a *app) await(check func(*v1alpha1.Placement) error) (placement *v1alpha1.Placement) {
	a.t.Helper()
	eventually(a.t, func() error {
		placement = &v1alpha1.Placement{}
		if err := hub.Get(a.t.Context(), client.ObjectKey{Namespace: a.tenant, Name: a.name}, placement); err != nil {
			return err
		}
		return check(placement)
	})
	return placement
}

func (a *app) get() *v1alpha1.Placement {
	a.t.Helper()
	return a.await(func(*v1alpha1.Placement) error { return nil })
}

// reaches waits until a condition of the Placement gives that reason, in a message with those words.
func (a *app) reaches(kind string, reason v1alpha1.Reason, words string) {
	a.t.Helper()
	a.await(func(placement *v1alpha1.Placement) error {
		return says(placement.Status.Conditions, kind, reason, words)
	})
}

// ends waits until this release is the latest and is in that phase, and checks what the cluster then runs.
func (a *app) ends(number int64, phase v1alpha1.Phase, version string) {
	a.t.Helper()
	a.await(func(placement *v1alpha1.Placement) error {
		if status := placement.Status; status.LatestRelease != number || status.Phase != phase {
			return fmt.Errorf("release %d of %s is %s: %v; want %d %s", status.LatestRelease, a.name, status.Phase, status.Conditions, number, phase)
		}
		return nil
	})
	verify.Equal(a.t, "the version of "+a.name, a.version(), version)
}

func (a *app) succeeds(number int64, version string) {
	a.t.Helper()
	a.ends(number, v1alpha1.PhaseSucceeded, version)
}

func (a *app) settings() *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: a.name, Name: "settings"}}
}

// version is what the member cluster runs. It is empty if that is nothing.
func (a *app) version() string {
	a.t.Helper()
	settings := a.settings()
	must(a.t, client.IgnoreNotFound(member.Get(a.t.Context(), client.ObjectKeyFromObject(settings), settings)))
	return settings.Data["version"]
}

func (a *app) release(number int64) *v1alpha1.Release {
	a.t.Helper()
	var release v1alpha1.Release
	must(a.t, hub.Get(a.t.Context(), client.ObjectKey{Namespace: a.tenant, Name: v1alpha1.ReleaseName(a.name, number)}, &release))
	return &release
}

func (a *app) isGone() {
	a.t.Helper()
	eventually(a.t, func() error {
		var placement v1alpha1.Placement
		if err := hub.Get(a.t.Context(), client.ObjectKey{Namespace: a.tenant, Name: a.name}, &placement); err != nil {
			return client.IgnoreNotFound(err)
		}
		return fmt.Errorf("%s still exists: %s", a.name, placement.Status.Ready().Message)
	})
}

// newTenant makes a hub namespace with a Tenant that has the member cluster.
func newTenant(t *testing.T, allowPrivate bool) string {
	t.Helper()
	name := unique("tenant")
	create(t, "{apiVersion: v1, kind: Namespace, metadata: {name: %s}}", name)
	create(t, `{apiVersion: slipway.dev/v1alpha1, kind: Tenant, metadata: {name: %s},
		spec: {clusterSelector: {}, serviceAccount: {namespace: slipway-system, name: slipway-applier}, allowPrivateSources: %t}}`, name, allowPrivate)
	return name
}
