package sources_test

import (
	"errors"
	"net/http"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/verify"
)

func TestWhatVanishesPrunesNothing(t *testing.T) {
	t.Parallel()
	s, a := started(t, "")
	s.repository.Git("branch", "--move", "main", "trunk")
	s.poll()
	s.reaches(v1alpha1.ReasonRevisionNotFound, "main")
	a.reaches(v1alpha1.ConditionReady, v1alpha1.ReasonRevisionNotFound, s.name)
	s.repository.Git("branch", "--move", "trunk", "main")

	for _, files := range []map[string]string{
		{"deploy/settings.yaml": "# Nothing\n", "README.md": "Hello"},
		{"deploy/settings.yaml": "", "deploy/notes.txt": "Nothing"},
		{"deploy": ""},
	} {
		s.push("Lose the manifests", files)
		s.reaches(v1alpha1.ReasonBuildFailed, a.name)
		a.reaches(v1alpha1.ConditionReady, v1alpha1.ReasonBuildFailed, "deploy")
		a.succeeds(1, "1")
	}
	s.push("Restore them", settings("1"))
	a.reaches(v1alpha1.ConditionReady, v1alpha1.ReasonSucceeded, "Release 1")
}

func TestRepairAndRollbackWorkWithoutTheServer(t *testing.T) {
	t.Parallel()
	s, a := started(t, "interval: 1s")
	s.push("Two", settings("2"))
	a.succeeds(2, "2")
	answer := func(status int, retryAfter string) {
		s.server.Intercept(func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("Retry-After", retryAfter)
			w.WriteHeader(status)
			return true
		})
	}
	answer(http.StatusBadGateway, "")
	a.reaches(v1alpha1.ConditionSourceReady, v1alpha1.ReasonSourceUnreachable, "502")
	a.reaches(v1alpha1.ConditionReady, v1alpha1.ReasonSucceeded, "Release 2")

	answer(http.StatusTooManyRequests, "3600")
	s.notify()
	s.reaches(v1alpha1.ReasonRateLimited, "")
	requests := len(s.server.Requests(""))
	s.notify()
	must(t, member.Delete(t.Context(), a.settings()))
	eventually(t, func() error {
		if a.version() != "2" {
			return errors.New("the ConfigMap has not been repaired")
		}
		return nil
	})
	a.run(cli.ExitDone, "rollback")
	a.ends(2, v1alpha1.PhaseRolledBack, "1")
	verify.Equal(t, "the requests since Retry-After", len(s.server.Requests(""))-requests, 0)
}

func TestDeletedContentIsBuiltAgain(t *testing.T) {
	t.Parallel()
	s, a := started(t, "")
	key := client.ObjectKey{Namespace: a.tenant, Name: content.SecretName(a.release(1).Spec.Content.Digest)}
	index := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	must(t, hub.Patch(t.Context(), index, mergePatch(`{"metadata": {"labels": null}}`)))
	must(t, hub.Delete(t.Context(), index))
	eventually(t, func() error {
		s.poll()
		return hub.Get(t.Context(), key, index)
	})
	a.reaches(v1alpha1.ConditionReady, v1alpha1.ReasonSucceeded, "Release 1")
}

// The simulator's sweeps crash the hub at every write. This kills the real one during a fetch, and again after the next.
func TestOneReleaseFollowsACrash(t *testing.T) {
	s, a := started(t, "")
	fetching, killed := make(chan struct{}), make(chan struct{})
	announce := sync.OnceFunc(func() { close(fetching) })
	s.server.Intercept(func(_ http.ResponseWriter, r *http.Request) bool {
		if strings.HasSuffix(r.URL.Path, "/git-upload-pack") {
			announce()
			select {
			case <-killed:
			case <-t.Context().Done():
			}
		}
		return false
	})
	s.repository.Commit("Two", settings("2"))
	s.notify()
	eventually(t, func() error {
		select {
		case <-fetching:
			return nil
		default:
			return errors.New("the commit is not being fetched")
		}
	})
	fleet.Kill(t, "hub", folder.SlipwayHub)
	close(killed)
	s.poll()
	fleet.Kill(t, "hub", folder.SlipwayHub)
	a.succeeds(2, "2")
	s.push("Three", settings("3"))
	a.succeeds(3, "3")
}
