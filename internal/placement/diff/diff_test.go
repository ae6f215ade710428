package diff_test

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/diff"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/verify"
)

const tenant, name = "team", "shop"

// hub has one placement, with the stages "staging" and "production".
type hub struct {
	client.Client
	t         *testing.T
	placement *v1alpha1.Placement
	releases  []*v1alpha1.Release
}

// newHub puts the first cluster in staging, and the others in production.
func newHub(t *testing.T, clusters ...string) *hub {
	h := &hub{Client: fake.NewClientBuilder().WithScheme(wiring.NewScheme()).Build(), t: t}
	h.placement = &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: name, UID: "1"}}
	h.placement.Spec.Strategy = verify.YAML[v1alpha1.Strategy](t, "stages: [{name: staging, labelSelector: {matchLabels: {first: 'true'}}}, {name: production}]")
	h.create(h.placement)
	h.create(&v1alpha1.Tenant{ObjectMeta: metav1.ObjectMeta{Name: tenant}})
	for i, cluster := range clusters {
		h.create(&v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: cluster, Labels: map[string]string{"first": fmt.Sprint(i == 0)}}})
	}
	return h
}

func (h *hub) create(object client.Object) { verify.NoError(h.t, h.Create(h.t.Context(), object)) }

func (h *hub) store(c content.Content) v1alpha1.Digest {
	packed, err := content.Pack(c)
	verify.NoError(h.t, err)
	verify.NoError(h.t, content.Upload(h.t.Context(), h, tenant, packed))
	return packed.Digest
}

// release makes the next one, which has passed that many stages.
func (h *hub) release(c content.Content, passed int, edits ...func(*v1alpha1.Release)) {
	number := int64(len(h.releases) + 1)
	release := &v1alpha1.Release{ObjectMeta: metav1.ObjectMeta{
		Namespace: tenant, Name: v1alpha1.ReleaseName(name, number), Labels: map[string]string{v1alpha1.PlacementLabel: name},
		OwnerReferences: []metav1.OwnerReference{{UID: h.placement.UID, Controller: new(true)}},
	}}
	release.Spec.Number, release.Spec.Content.Digest = number, h.store(c)
	release.Status = v1alpha1.ReleaseStatus{Attempt: 1, Phase: v1alpha1.PhaseProgressing, Queue: 1, Strategy: h.placement.Spec.Strategy}
	for i, stage := range h.placement.Spec.Strategy.Stages {
		release.Status.Stages = append(release.Status.Stages, v1alpha1.StageStatus{Name: stage.Name, Clusters: 1})
		if i < passed {
			release.Status.Stages[i].StartTime, release.Status.Stages[i].CompletionTime = new(metav1.Now()), new(metav1.Now())
		}
	}
	if passed == len(release.Status.Stages) {
		release.Status.Phase = v1alpha1.PhaseSucceeded
	}
	for _, edit := range edits {
		edit(release)
	}
	h.create(release)
	h.releases = append(h.releases, release)
}

// pinned gives each cluster a content of its own.
func (h *hub) pinned(contents map[string]content.Content) func(*v1alpha1.Release) {
	pins := content.Pins{Clusters: map[string]v1alpha1.Digest{}}
	for cluster, c := range contents {
		pins.Clusters[cluster] = h.store(c)
	}
	packed, err := content.PackPins(pins)
	verify.NoError(h.t, err)
	verify.NoError(h.t, content.Upload(h.t.Context(), h, tenant, packed))
	return func(release *v1alpha1.Release) {
		release.Spec.Pins, release.Spec.Content.UsesVariables = packed.Digest, true
	}
}

func (h *hub) runs(cluster string, number int64) {
	work := &v1alpha1.Work{ObjectMeta: metav1.ObjectMeta{
		Namespace: v1alpha1.MemberNamespace(cluster), Name: v1alpha1.WorkName(tenant, name),
		Labels: map[string]string{v1alpha1.PlacementLabel: name, v1alpha1.TenantLabel: tenant},
	}}
	work.Spec.Mode, work.Spec.Release.Number, work.Spec.Content = v1alpha1.ModeForward, number, h.releases[number-1].Spec.Content.Digest
	h.create(work)
}

func (h *hub) answer(spec v1alpha1.DiffRequestSpec) v1alpha1.DiffRequestStatus {
	spec.Placement = name
	return diff.Answer(h.t.Context(), h, &v1alpha1.DiffRequest{ObjectMeta: metav1.ObjectMeta{Namespace: tenant}, Spec: spec})
}

func (h *hub) ask(spec v1alpha1.DiffRequestSpec) diff.Diff {
	h.t.Helper()
	result, err := diff.Open(h.answer(spec))
	verify.NoError(h.t, err)
	return result
}

// both is all that an approver can read of two releases: each from nothing, and each from the other.
func (h *hub) both() (forward diff.Diff, all string) {
	var results []diff.Diff
	for _, pair := range [][2]int64{{1, 2}, {2, 1}, {0, 1}, {0, 2}} {
		results = append(results, h.ask(v1alpha1.DiffRequestSpec{From: &pair[0], Release: pair[1]}))
	}
	text, err := json.Marshal(results)
	verify.NoError(h.t, err)
	return results[0], string(text)
}

func manifests(t *testing.T, texts ...string) content.Content {
	c := content.Content{Namespace: name}
	for _, text := range texts {
		c.Objects = append(c.Objects, &unstructured.Unstructured{Object: verify.YAML[map[string]any](t, text)})
	}
	return c
}

func configMap(name, value string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {value: %q}}", name, value)
}

// changes has a line for each object, and then the lines that its diff adds and removes.
func changes(result diff.Diff) (lines []string) {
	for _, group := range result.Groups {
		for _, object := range append(group.Chart, group.Objects...) {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s %s", strings.Join(group.Clusters, ","), object.Action, object.Kind, object.Name)))
			for line := range strings.Lines(object.Diff) {
				if object.Action == change.Change && strings.ContainsAny(line[:1], "+-") {
					lines = append(lines, line[:1]+strings.TrimSpace(line[1:]))
				}
			}
		}
	}
	return lines
}

func hashOf(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// keepsSecret requires that text has no secret as it is, in base64 or as a hash. Every secret starts with "planted".
func keepsSecret(t *testing.T, text string, secrets ...string) {
	t.Helper()
	for _, secret := range secrets {
		for _, form := range []string{"planted", "PLANTED", base64.StdEncoding.EncodeToString([]byte(secret)), hashOf(secret)[:8]} {
			if strings.Contains(text, form) {
				t.Fatalf("%s is shown, as %s:\n%s", secret, form, text)
			}
		}
	}
}

func TestEachClusterIsComparedWithWhatItRuns(t *testing.T) {
	h := newHub(t, "test", "eu", "new", "us")
	for number, passed := range []int{2, 1, 1} {
		h.release(manifests(t, configMap("settings", fmt.Sprint("v", number+1))), passed)
	}
	h.runs("test", 3)
	h.runs("eu", 2)
	h.runs("us", 1)
	verify.Equal(t, "the next stage", diff.NextStage(h.releases[2]), "production")
	verify.Equal(t, "the next stage once all have started", diff.NextStage(h.releases[0]), "production")

	production := h.ask(v1alpha1.DiffRequestSpec{Release: 3, Stage: "production"})
	verify.Equal(t, "the earlier releases", production.From, []int64{1, 2})
	verify.Equal(t, "production", changes(production), []string{
		"eu Change ConfigMap settings", "-value: v2", "+value: v3", "new Create ConfigMap settings", "us Change ConfigMap settings", "-value: v1", "+value: v3",
	})
	verify.Equal(t, "a stage that runs the release", changes(h.ask(v1alpha1.DiffRequestSpec{Release: 3, Stage: "staging"})), []string{"test Change ConfigMap settings", "-value: v2", "+value: v3"})
	verify.Equal(t, "a given release", changes(h.ask(v1alpha1.DiffRequestSpec{Release: 1, From: new(int64(3)), Stage: "staging"})), []string{"test Change ConfigMap settings", "-value: v3", "+value: v1"})

	// A releaser who may not see the fleet has only the Releases to go by.
	snapshot, err := report.Read(t.Context(), h, client.ObjectKeyFromObject(h.placement), false)
	verify.NoError(t, err)
	for stage, want := range map[string]int64{"staging": 2, "production": 1} {
		result, err := diff.Compare(t.Context(), change.NewStored(h, tenant), snapshot, v1alpha1.DiffRequestSpec{Release: 3, Stage: stage})
		verify.NoError(t, err)
		verify.Equal(t, stage, changes(result), []string{"Change ConfigMap settings", fmt.Sprint("-value: v", want), "+value: v3"})
	}
}

func TestWhatCannotBeComparedIsNamed(t *testing.T) {
	h := newHub(t, "test", "eu", "us")
	own := manifests(t, configMap("settings", "for eu"), strings.Replace(configMap("settings", "again"), "name:", "namespace: shop, name:", 1))
	h.release(manifests(t, configMap("settings", "v1")), 0, h.pinned(map[string]content.Content{"eu": own}))
	result := h.ask(v1alpha1.DiffRequestSpec{Release: 1, Stage: "production"})
	verify.Equal(t, "incomplete", result.Incomplete, true)
	verify.Equal(t, "warnings", result.Warnings, []string{
		"Some objects seem to have the same kind, namespace and name, and only one of them is shown", "Release 1 has not been rendered for us",
	})

	verify.NoError(t, h.DeleteAllOf(t.Context(), &corev1.Secret{}, client.InNamespace(tenant), client.MatchingLabels{content.RoleLabel: content.RoleChunk}))
	for want, spec := range map[string]v1alpha1.DiffRequestSpec{
		"the hub keeps no release 7 of shop; `slipway history shop` lists those it has": {Release: 1, From: new(int64(7))},
		"release 1 has no stage prod; its stages are: staging, production":              {Release: 1, Stage: "prod"},
		"the stored manifests of a release are missing, or cannot be read":              {Release: 1},
	} {
		verify.Equal(t, "the failure", h.answer(spec).Failure, want)
	}
	_, err := diff.Open(v1alpha1.DiffRequestStatus{Format: diff.Format + 1})
	verify.Error(t, "a later format", err, "upgrade it")
}

func TestNoSecretOfPlainManifestsIsShown(t *testing.T) {
	h := newHub(t)
	for _, version := range []string{"1", "2"} {
		password := "planted-password-" + version
		generated := "keys-" + hashOf(password)[:10]
		h.release(manifests(t,
			fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: %s, user: postgres, same: planted-same}}", password),
			fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s}, data: {key: %s}}", generated, base64.StdEncoding.EncodeToString([]byte("planted-key"))),
			fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {name: web, annotations: {checksum/db: x%s, other: x%s}}, spec: {
				volumes: [{name: keys, secret: {secretName: %s}}],
				containers: [{name: web, image: "postgres:%s", args: ["--db=u:%s@host", planted-key, level-%[4]s]}]}}`, hashOf(password)[:12], hashOf(password), generated, version, password),
		), 0)
	}
	forward, all := h.both()
	keepsSecret(t, all, "planted-password-1", "planted-password-2", "planted-same", "planted-key")
	verify.Equal(t, "the changes", changes(forward), []string{
		"Change Pod web",
		"-checksum/db: (hidden)", "-other: x(hidden)", "+checksum/db: (hidden, changed)", "+other: x(hidden, changed)",
		"-- --db=u:(hidden)@host", "+- --db=u:(hidden, changed)@host", "-- level-1", "-image: postgres:1", "+- level-2", "+image: postgres:2",
		"-secretName: keys-(hidden)", "+secretName: keys-(hidden, changed)",
		"Change Secret db", "-password: (hidden)", "+password: (hidden, changed)",
		"Create Secret keys-(hidden)", "Prune Secret keys-(hidden)",
	})
}

func chart(values string, files ...string) content.Content {
	c := &content.Chart{ReleaseName: name, Values: values, Files: []content.File{{Name: "Chart.yaml", Data: []byte("{name: shop, version: 1.0.0}")}}}
	for i := 0; i < len(files); i += 2 {
		c.Files = append(c.Files, content.File{Name: files[i], Data: []byte(files[i+1])})
	}
	return content.Content{Namespace: name, Chart: c}
}

func TestNothingRenderedFromAChartsSecretsIsShown(t *testing.T) {
	const template = `
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {copy: {{ .Values.dsn }}}
spec:
  replicas: {{ .Values.replicas }}
  template:
    metadata: {annotations: {sum: {{ sha256sum .Values.dsn }}}}
    spec:
      containers:
        - name: web
          image: web:{{ .Values.image.tag }}
          args: [{{ upper .Values.dsn }}, planted-in-a-template]
          env:
            {{- if eq .Values.image.tag "2" }}
            - {name: NEW, value: planted-new}
            {{- end }}
            - {name: OWN, value: {{ b64enc .Values.own }}}
            - {name: {{ .Values.db.password }}, value: same}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: files}, data: {name: {{ .Files.Get "key.pem" }}, pin: {{ .Values.pin }}}}
---
{apiVersion: batch/v1, kind: Job, metadata: {name: migrate-{{ sha256sum .Values.dsn | trunc 8 }}}}
---
{apiVersion: example.com/v1, kind: Database, metadata: {name: db}, spec: {user: {name: {{ .Values.dsn }}}}}`
	h := newHub(t)
	var secrets []string
	for _, v := range []string{"1", "2"} {
		secrets = append(secrets, "planted-dsn-"+v, "planted-own-"+v, "planted-file-"+v)
		h.release(chart(strings.ReplaceAll(`{"dsn": "planted-dsn-#", "replicas": #, "image": {"tag": "#"}, "db": {"password": "planted-name"}, "pin": 987654}`, "#", v),
			"key.pem", "planted-file-"+v, "templates/all.yaml", template, "values.yaml", "{same: planted, own: planted-own-"+v+"}"), 0)
	}
	forward, all := h.both()
	keepsSecret(t, strings.ReplaceAll(all, "987654", "planted"), secrets...)
	verify.Equal(t, "the changes", changes(forward), []string{
		"Change Chart values", "-dsn: (hidden)", "-image.tag: (hidden)", "-replicas: (hidden)", "+dsn: (hidden, changed)", "+image.tag: (hidden, changed)", "+replicas: (hidden, changed)",
		"Change Chart values.yaml", "-own: (hidden)", "+own: (hidden, changed)",
		"Change Chart files", "-key.pem: (hidden)", "-values.yaml: (hidden)", "+key.pem: (hidden, changed)", "+values.yaml: (hidden, changed)",
		"Change ConfigMap files", "-name: (hidden)", "+name: (hidden, changed)",
		"Change Deployment web", "-copy: (hidden)", "+copy: (hidden, changed)", "-replicas: 1", "+replicas: 2", "-sum: (hidden)", "+sum: (hidden, changed)",
		"-- (hidden)", "+- (hidden, changed)", "+- name: NEW", "+value: (hidden)", "-value: (hidden)", "+value: (hidden, changed)", "-image: web:1", "+image: web:2",
		"Create Job migrate-(hidden)", "Prune Job migrate-(hidden)",
		"Change Database db", "-name: (hidden)", "+name: (hidden, changed)",
	})
}

func TestNotEvenAReleaserIsShownADecryptedValue(t *testing.T) {
	h := newHub(t)
	for _, version := range []string{"1", "2"} {
		c := chart(`{"password": "planted`+version+`"}`, "templates/a.yaml", configMap("rendered", "{{ .Values.password | upper }}"))
		c.Chart.Sensitive, c.Objects = true, manifests(t, configMap("decrypted", "planted"+version), configMap("plain", version)).Objects
		content.MarkSensitive(c.Objects[0])
		h.release(c, 0)
	}
	snapshot, err := report.Read(t.Context(), h, client.ObjectKey{Namespace: tenant, Name: name}, true)
	verify.NoError(t, err)
	result, err := diff.Compare(t.Context(), change.NewStored(h, tenant), snapshot, v1alpha1.DiffRequestSpec{Placement: name, Release: 2, From: new(int64(1))})
	verify.NoError(t, err)
	verify.Equal(t, "the changes", changes(result), []string{
		"Change Chart values", "-password: (hidden)", "+password: (hidden, changed)",
		"Change ConfigMap decrypted", "-value: (hidden)", "+value: (hidden, changed)",
		"Change ConfigMap plain", `-value: "1"`, `+value: "2"`,
		"Change ConfigMap rendered", "-value: (hidden)", "+value: (hidden, changed)",
	})
}

func TestAChartsErrorIsNotShown(t *testing.T) {
	for fault, template := range map[string]string{
		"it quotes a value": "{{ fail .Values.dsn }}",
		"it is too large":   `{{ range until 10 }}{{ "\n---\n" }}{apiVersion: v1, kind: ConfigMap, metadata: {name: n{{ . }}}, data: {a: {{ repeat 900000 "x" }}}}{{ end }}`,
	} {
		h := newHub(t)
		h.release(chart(`{"dsn": "planted-dsn"}`, "templates/all.yaml", template), 0)
		result := h.ask(v1alpha1.DiffRequestSpec{Release: 1, From: new(int64(0))})
		keepsSecret(t, fmt.Sprint(result), "planted-dsn")
		verify.Equal(t, "incomplete if "+fault, result.Incomplete, true)
		verify.Equal(t, "the changes if "+fault, changes(result), []string{"Create Chart values"})
	}
}

func TestASecretInAnUnchangedChunkStaysHiddenElsewhere(t *testing.T) {
	h := newHub(t)
	texts := []string{"{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {password: planted-password}}", ""}
	for i := range 998 {
		texts = append(texts, configMap(fmt.Sprint("n", i), strings.Repeat("x", 4000)))
	}
	for _, value := range []string{"old", "planted-password"} {
		texts[1] = configMap("edited", value)
		h.release(manifests(t, texts...), 0)
	}
	result := h.ask(v1alpha1.DiffRequestSpec{Release: 2, From: new(int64(1))})
	verify.Equal(t, "the changes", changes(result), []string{"Change ConfigMap edited", "-value: old", "+value: (hidden)"})
	verify.Equal(t, "unchanged", result.Groups[0].Unchanged, 999)
}

func TestALargeAnswerLosesItsLargestDiffs(t *testing.T) {
	h := newHub(t)
	texts := []string{configMap("small", "shown")}
	for i := range 6 {
		noise := make([]byte, 200_000)
		_, _ = rand.Read(noise) // It never fails.
		texts = append(texts, configMap(fmt.Sprint("large", i), base64.StdEncoding.EncodeToString(noise)))
	}
	h.release(manifests(t, texts...), 0)
	answer := h.answer(v1alpha1.DiffRequestSpec{Release: 1, From: new(int64(0))})
	result, err := diff.Open(answer)
	verify.NoError(t, err)
	if objects := result.Groups[0].Objects; len(answer.Result) > 700<<10 || !result.Incomplete || len(objects) != 7 || !strings.Contains(objects[6].Diff, "shown") {
		t.Errorf("the answer has %d bytes and %d objects, with the warnings %q", len(answer.Result), len(objects), result.Warnings)
	}
}

// onePackage is a hub that has only one content at a time.
type onePackage struct {
	client.Reader
	packed content.Package
}

func (o *onePackage) Get(ctx context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	return o.packed.Get(ctx, key, into)
}

func TestTheHubComparesALimitedNumberOfContents(t *testing.T) {
	h := &onePackage{}
	changes := change.NewStoredOnHub(h, tenant)
	packer, err := content.NewPacker()
	verify.NoError(t, err)
	for i := range 502 {
		c := manifests(t, configMap("settings", fmt.Sprint(i)))
		chunks, err := packer.Cut(c.Objects)
		verify.NoError(t, err)
		h.packed, err = packer.Index(c, chunks)
		verify.NoError(t, err)
		changes.AddCluster(t.Context(), fmt.Sprint("c", i), "", h.packed.Digest)
	}
	verify.Equal(t, "the gaps", changes.Gaps(), []string{"Too many clusters get different manifests, so the hub did not compare c500, c501"})
}
