package cli

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/slipway/slipway/internal/verify"
)

func TestAKubeconfigWithTheOIDCProviderSendsItsIDToken(t *testing.T) {
	var sent atomic.Pointer[string]
	hub := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sent.Store(new(r.Header.Get("Authorization")))
		w.WriteHeader(http.StatusForbidden)
	}))
	defer hub.Close()
	token, kubeconfig := "e30."+base64.RawURLEncoding.EncodeToString([]byte(`{"exp": 99999999999}`))+".e30", filepath.Join(t.TempDir(), "kubeconfig")
	verify.NoError(t, os.WriteFile(kubeconfig, fmt.Appendf(nil, `
current-context: hub
contexts: [{name: hub, context: {cluster: hub, user: me}}]
clusters: [{name: hub, cluster: {server: %q, insecure-skip-tls-verify: true}}]
users: [{name: me, user: {auth-provider: {name: oidc, config: {idp-issuer-url: %[1]q, client-id: slipway, id-token: %q}}}}]`, hub.URL, token), 0o600))
	Main(t.Context(), []string{"clusters", "--kubeconfig", kubeconfig}, genericiooptions.NewTestIOStreamsDiscard())
	verify.Equal(t, "the header", sent.Load(), new("Bearer "+token))
}
