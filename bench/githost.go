package main

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/receiver"
	"github.com/slipway/slipway/internal/sandbox/gitserver"
)

// repository is a checkout, its Git server, and the Source of the same name, which has a webhook.
type repository struct {
	*fleet
	name, checkout, url, secret string
	// polls counts the requests for refs, and fetches the answers that carried objects.
	polls, fetches atomic.Int64
}

// withRepository serves an empty repository while use runs, and then deletes its Source. Only a webhook makes that poll.
func (f *fleet) withRepository(ctx context.Context, name string, use func(*repository)) {
	r, root := &repository{fleet: f, name: name, checkout: filepath.Join(f.scratch, name), secret: rand.Text()}, filepath.Join(f.scratch, "served")
	must(gitserver.Create(ctx, root, name))
	backend := mustGet(gitserver.Handler(root, "git"))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		answer := httptest.NewRecorder()
		backend.ServeHTTP(answer, request)
		if request.URL.Query().Get("service") == "git-upload-pack" {
			r.polls.Add(1)
		} else if bytes.Contains(answer.Body.Bytes(), []byte("PACK\x00\x00\x00\x02")) {
			r.fetches.Add(1)
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w) // The client reports a broken connection.
	}))
	defer server.Close()
	r.url = server.URL + "/git/" + name + ".git"
	must(os.Mkdir(r.checkout, 0o700))
	r.git(ctx, "init", "--initial-branch=main")

	must(f.hub.Create(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.SecretsNamespace(tenant), Name: name}, StringData: map[string]string{"token": r.secret}}))
	source := r.source()
	source.Spec = v1alpha1.SourceSpec{
		Git: &v1alpha1.GitSource{URL: r.url}, Insecure: true, Interval: &metav1.Duration{Duration: time.Hour},
		Webhook: &v1alpha1.SourceWebhook{SecretRef: v1alpha1.SourceSecretReference{Name: name}},
	}
	must(f.hub.Create(ctx, source))
	use(r)
	must(f.hub.Delete(ctx, source))
}

func (r *repository) source() *v1alpha1.Source {
	return &v1alpha1.Source{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: r.name}}
}

func (r *repository) git(ctx context.Context, args ...string) string {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"}, args...)...)
	cmd.Dir, cmd.Env = r.checkout, []string{"PATH=" + os.Getenv("PATH")}
	output, err := cmd.CombinedOutput()
	mustDo(err, "git %s: %s", args[0], output)
	return strings.TrimSpace(string(output))
}

// commit commits each payload as a folder of its name, with a file for each object. It returns the hash.
func (r *repository) commit(ctx context.Context, payloads ...*payload) string {
	for _, p := range payloads {
		must(os.MkdirAll(filepath.Join(r.checkout, p.name), 0o700))
		for i := range p.values {
			must(os.WriteFile(filepath.Join(r.checkout, p.name, configMapName(i)+".yaml"), []byte(p.manifest(i)), 0o600))
		}
	}
	r.git(ctx, "add", ".")
	r.git(ctx, "commit", "--quiet", "--message=Change a value")
	return r.git(ctx, "rev-parse", "HEAD")
}

// push pushes, and then calls the webhook as GitHub would. It returns when that call began.
func (r *repository) push(ctx context.Context) time.Time {
	r.git(ctx, "push", "--quiet", r.url, "main")
	const body = `{"ref": "refs/heads/main"}`
	request := mustGet(http.NewRequestWithContext(ctx, http.MethodPost, mustGet(r.Receiver())+receiver.Path(tenant, r.name), strings.NewReader(body)))
	signature := hmac.New(sha256.New, []byte(r.secret))
	signature.Write([]byte(body))
	request.Header.Set("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", signature.Sum(nil)))
	called := time.Now()
	response, err := http.DefaultClient.Do(request)
	mustDo(err, "calling the webhook")
	if must(response.Body.Close()); response.StatusCode != http.StatusAccepted {
		must(fmt.Errorf("the webhook answered %s", response.Status))
	}
	return called
}

// place creates a Placement of a payload's folder, which releases to all clusters at once unless it is suspended.
func (r *repository) place(ctx context.Context, p *payload, suspend bool) {
	var placement v1alpha1.Placement
	must(yaml.Unmarshal([]byte(allAtOnce), &placement))
	placement.Namespace, placement.Name, placement.Spec.Suspend = tenant, p.name, suspend
	placement.Spec.Source = &v1alpha1.PlacementSource{Name: v1alpha1.SourceName(r.name), Namespace: p.name, Files: &v1alpha1.SourceFiles{Path: v1alpha1.SourcePath(p.name)}}
	must(r.hub.Create(ctx, &placement))
}

// built starts to watch for the Source to record a commit, with that many builds. Its result fails if one of them did.
func (r *repository) built(ctx context.Context, sha string, builds int) seenAt {
	var failure atomic.Pointer[string]
	seen := expect(ctx, r.hub, &v1alpha1.SourceList{}, func(source *v1alpha1.Source) bool {
		status := source.Status
		if reason := v1alpha1.Reason(status.Ready().Reason); reason.IsTerminal() && reason != v1alpha1.ReasonRevisionNotFound {
			failure.Store(new(status.Ready().Message))
			return true
		}
		return status.Revision != nil && status.Revision.Commit.SHA == sha && len(status.Builds) == builds
	}, client.InNamespace(tenant), client.MatchingFields{"metadata.name": r.name})
	return func() time.Time {
		at := seen()
		if message := failure.Load(); message != nil {
			must(fmt.Errorf("the Source %s failed: %s", r.name, *message))
		}
		return at
	}
}

// awaitReleases waits until that release of each payload has succeeded.
func (r *repository) awaitReleases(ctx context.Context, number int64, payloads ...*payload) {
	for _, p := range payloads {
		pollUntil(ctx, "the release of "+p.name, func() bool {
			var placement v1alpha1.Placement
			must(r.hub.Get(ctx, client.ObjectKey{Namespace: tenant, Name: p.name}, &placement))
			return placement.Status.StableRelease == number
		})
	}
}
