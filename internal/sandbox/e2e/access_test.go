package e2e_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"
	authenticationv1 "k8s.io/api/authentication/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/install"
	"github.com/slipway/slipway/internal/sandbox"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

func clientsetFor(t *testing.T, config *rest.Config) *kubernetes.Clientset {
	t.Helper()
	clientset, err := kubernetes.NewForConfig(config)
	must(t, err)
	return clientset
}

func TestServerReportsAReleaseVersion(t *testing.T) {
	t.Parallel()
	version, err := clientsetFor(t, configOf(t, shared, member)).Discovery().ServerVersion()
	must(t, err)
	if !regexp.MustCompile(`^v1\.` + version.Minor + `\.\d+$`).MatchString(version.GitVersion) {
		t.Errorf("the server's version is %#v", version)
	}
}

func TestServerNeedsCredentials(t *testing.T) {
	t.Parallel()
	_, err := clientsetFor(t, rest.AnonymousClientConfig(configOf(t, shared, member))).Discovery().ServerVersion()
	if !apierrors.IsUnauthorized(err) {
		t.Errorf("without credentials, got %v", err)
	}
}

func TestSlipwayHasOnlyItsOwnIdentities(t *testing.T) {
	t.Parallel()
	for path, name := range map[string]string{
		shared.ClusterDir(hub).Kubeconfig(folder.SlipwayHub):        install.HubUser,
		shared.ClusterDir(member).Kubeconfig(folder.SlipwayAgent):   install.AgentUser,
		shared.ClusterDir(member).Kubeconfig(folder.SlipwayGateway): install.GatewayUser,
		shared.ClusterDir(member).HubKubeconfig():                   v1alpha1.MemberUser(member),
	} {
		config, err := clientcmd.BuildConfigFromFlags("", path)
		must(t, err)
		clientset := clientsetFor(t, config)
		self, err := clientset.AuthenticationV1().SelfSubjectReviews().Create(t.Context(), &authenticationv1.SelfSubjectReview{}, metav1.CreateOptions{})
		must(t, err)
		if got := self.Status.UserInfo; got.Username != name || !cmp.Equal(got.Groups, []string{"system:authenticated"}) {
			t.Errorf("%s is %s in %v, want %s in no group of its own", path, got.Username, got.Groups, name)
		}
		if err := clientset.CoreV1().Nodes().Delete(t.Context(), "none", metav1.DeleteOptions{}); !apierrors.IsForbidden(err) {
			t.Errorf("%s deleting a node: got %v, want Forbidden", name, err)
		}
	}
}

func TestFilesAreTheOwnersAlone(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob(filepath.Join(string(shared.ClusterDir(member)), "*.kubeconfig"))
	must(t, err)
	dir := shared.ClusterDir(member)
	want := map[string]fs.FileMode{string(dir): 0o700}
	for _, path := range append(paths, shared.Kubeconfig(), dir.Authority(), dir.ServingCert(), dir.ServiceAccountKey()) {
		want[path] = 0o600
	}
	for path, mode := range want {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm() != mode {
			t.Errorf("%s has mode %s, want %s", path, info.Mode().Perm(), mode)
		}
	}
}

func TestAuditLogHasEachWriteOnceItIsAnswered(t *testing.T) {
	t.Parallel()
	s := inMember(t)
	config := configOf(t, shared, member)
	config.Impersonate.UserName = "nobody"
	nobody, err := client.New(config, client.Options{})
	must(t, err)

	const manifest = `{apiVersion: v1, kind: Secret, metadata: {name: audited}}`
	must(t, s.client.Create(t.Context(), s.parse(manifest), client.DryRunAll))
	secret := s.create(manifest)
	s.get(secret, "")
	if err := nobody.Delete(t.Context(), secret); !apierrors.IsForbidden(err) {
		t.Fatalf("got %v, want Forbidden", err)
	}
	s.delete(secret)

	writes, err := shared.Writes(member)
	must(t, err)
	var got []sandboxtest.Write
	for _, w := range writes {
		if w.Resource == "leases" || w.Resource == "events" {
			t.Fatalf("the log holds %+v", w)
		}
		if w.Namespace == secret.GetNamespace() && w.Resource == "secrets" && w.Name == "audited" && w.User == sandbox.AdminUser {
			got = append(got, sandboxtest.Write{Verb: w.Verb, Code: w.Code, DryRun: w.DryRun, Impersonated: w.Impersonated})
		}
	}
	want := []sandboxtest.Write{
		{Verb: "create", Code: 201, DryRun: true},
		{Verb: "create", Code: 201},
		{Verb: "delete", Code: 403, Impersonated: "nobody"},
		{Verb: "delete", Code: 200},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
