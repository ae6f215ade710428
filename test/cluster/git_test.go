//go:build cluster

package cluster_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sandbox/gitserver"
)

// builderHasNoToken reads the pods as they run, since the API server adds a token to every container unless it is told not to.
func (s *site) builderHasNoToken(t *testing.T) {
	s.awaitPods(t, "hub", 2)
	for _, pod := range s.pods(t, "hub") {
		var mounts []string
		for _, container := range pod.Spec.Containers {
			for _, volume := range pod.Spec.Volumes {
				for _, mount := range container.VolumeMounts {
					if container.Name == "builder" && mount.Name == volume.Name {
						mounts = append(mounts, fmt.Sprintf("%s, an emptyDir: %t", mount.MountPath, volume.EmptyDir != nil))
					}
				}
			}
			if container.Name == "builder" && (len(container.Env)+len(container.EnvFrom) > 0 || container.Resources.Limits.Memory().IsZero()) {
				t.Errorf("the builder of %s has an environment, or no memory limit", pod.Name)
			}
		}
		if got, want := strings.Join(mounts, "; "), "/run/slipway, an emptyDir: true"; got != want {
			t.Errorf("the builder of %s mounts %q, want only %q", pod.Name, got, want)
		}
		if shared := pod.Spec.ShareProcessNamespace; shared != nil && *shared {
			t.Errorf("the builder of %s can see the hub's process, and so its files", pod.Name)
		}
	}
}

// releasesFromGit pushes once for each replica of the hub, and once for the Service. Only a webhook makes the Source poll.
func (s *site) releasesFromGit(t *testing.T) {
	served, checkout := t.TempDir(), t.TempDir()
	must(t, gitserver.Create(t.Context(), served, "fleet"))
	handler, err := gitserver.Handler(served, "git")
	must(t, err)
	server := &httptest.Server{Listener: listen(t, s.host), Config: &http.Server{Handler: handler}}
	server.Start()
	defer server.Close()
	url := server.URL + "/git/fleet.git"
	git := func(args ...string) {
		start(t, "", "git", append([]string{"-C", checkout, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).exits(0)
	}
	push := func(text string) {
		must(t, os.WriteFile(filepath.Join(checkout, "note.yaml"), fmt.Appendf(nil, "{apiVersion: v1, kind: ConfigMap, metadata: {name: note}, data: {text: %q}}", text), 0o600))
		git("add", ".")
		git("commit", "--message", "Say "+text)
		git("push", url, "HEAD:refs/heads/main")
	}
	arrives := func(text string) {
		eventually(t, func() error {
			var note corev1.ConfigMap
			if err := s.Get(t.Context(), client.ObjectKey{Namespace: "note", Name: "note"}, &note); err != nil || note.Data["text"] == text {
				return err
			}
			return fmt.Errorf("the note says %q, want %q", note.Data["text"], text)
		})
	}
	must(t, os.CopyFS(checkout, fstest.MapFS{"placements/note.yaml": {Data: []byte(
		"{apiVersion: slipway.dev/v1alpha1, kind: Placement, metadata: {name: note}, spec: {source: {name: fleet, namespace: note, files: {path: note.yaml}}}}")}}))
	git("init")
	push("first")
	slipway(t, "bootstrap", "--url", url, "--insecure", "--path", "placements", "--interval", "1h").exits(0)
	arrives("first")

	const secret = "only-a-test-secret"
	hubKubectl(t, "create", "secret", "generic", "webhook", "--namespace", v1alpha1.SecretsNamespace(v1alpha1.DefaultTenant), "--from-literal=token="+secret)
	hubKubectl(t, "patch", "source", "fleet", "--namespace=slipway", "--type=merge", "--patch", `{"spec": {"webhook": {"secretRef": {"name": "webhook"}}}}`)
	hubKubectl(t, "wait", "source/fleet", "--namespace=slipway", "--for=jsonpath={.status.observedGeneration}=2")
	addresses := []string{kubectl(t, "get", "service/slipway-receiver", "--namespace", hubPods(), "--output=jsonpath={.spec.clusterIP}")}
	for _, pod := range s.pods(t, "hub") {
		addresses = append(addresses, pod.Status.PodIP+":9292")
	}
	for _, address := range addresses {
		push(address)
		eventually(t, func() error {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "http://"+address+"/hooks/slipway/fleet", nil)
			must(t, err)
			request.Header.Set("X-Gitlab-Token", secret)
			response, err := new(http.Transport).RoundTrip(request) // It uses no proxy.
			if err != nil {
				return err
			}
			if must(t, response.Body.Close()); response.StatusCode != http.StatusAccepted {
				return fmt.Errorf("%s answered %s", address, response.Status)
			}
			return nil
		})
		arrives(address)
	}
	slipway(t, "history", "note").exits(0, "Say first (by test)")
	// The Source stays, for its metric. Suspending it keeps it from creating the Placement again.
	hubKubectl(t, "patch", "source", "fleet", "--namespace=slipway", "--type=merge", "--patch", `{"spec": {"suspend": true}}`)
	slipway(t, "remove", "note", "--yes").exits(0)
}
