//go:build cluster

package cluster_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/credential"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source/manifest"
)

func (s *site) ownCredential(t *testing.T) (*corev1.Secret, *credential.Credential) {
	var secret corev1.Secret
	must(t, s.Get(t.Context(), credential.Key(), &secret))
	read, err := credential.Read(&secret)
	must(t, err)
	return &secret, read
}

// printedCredential joins a cluster that does not exist, and checks that the server would take its manifests.
func (s *site) printedCredential(t *testing.T, args ...string) *credential.Credential {
	printed := slipway(t, append([]string{"join", "far", "--print", "--kubeconfig", s.relay.kubeconfig}, args...)...).exits(0)
	start(t, printed, "kubectl", "apply", "--server-side", "--force-conflicts", "--dry-run=server", "--filename=-").exits(0, "secret/"+credential.SecretName)
	documents, err := manifest.Parse("printed", []byte(printed))
	must(t, err)
	var secret corev1.Secret
	must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(documents[len(documents)-1].Object.Object, &secret))
	read, err := credential.Read(&secret)
	must(t, err)
	return read
}

func (s *site) as(t *testing.T, c *credential.Credential) client.Client {
	config := rest.AnonymousClientConfig(s.hubConfig)
	config.BearerToken = c.Token
	made, err := client.New(config, client.Options{Scheme: s.Scheme(), Mapper: s.hub.RESTMapper()})
	must(t, err)
	return made
}

func (s *site) listsOwnWorks(t *testing.T, c *credential.Credential) error {
	return s.as(t, c).List(t.Context(), &v1alpha1.WorkList{}, client.InNamespace(v1alpha1.MemberNamespace(c.Cluster)))
}

func (s *site) awaitRefusal(t *testing.T, c *credential.Credential) {
	t.Helper()
	eventually(t, func() error {
		if err := s.listsOwnWorks(t, c); !apierrors.IsUnauthorized(err) {
			return errors.Join(errors.New("the token is still known"), err)
		}
		return nil
	})
}

func (s *site) renews(t *testing.T) {
	eventually(t, func() error {
		if secret, current := s.ownCredential(t); current.Issued.Sub(secret.CreationTimestamp.Time) > time.Minute {
			return s.listsOwnWorks(t, current)
		}
		return errors.New("the token is still the one that join made")
	})
}

func (s *site) confinesMembers(t *testing.T) {
	ctx := t.Context()
	first := s.printedCredential(t, "--label", "env=lab")
	eventually(t, func() error { return s.listsOwnWorks(t, first) })
	_, own := s.ownCredential(t)
	far, self := client.NewDryRunClient(s.as(t, first)), client.NewDryRunClient(s.as(t, own))

	namespace := v1alpha1.MemberNamespace(member)
	var work v1alpha1.Work
	must(t, self.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "slipway.shop"}, &work))
	fetch := func(as client.Client) error {
		_, err := content.Fetch(ctx, as, v1alpha1.DefaultTenant, work.Spec.Content)
		return err
	}
	token := func(cluster string, lifetime time.Duration) error {
		account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.MemberNamespace(cluster), Name: v1alpha1.MemberServiceAccount}}
		return s.as(t, first).SubResource("token").Create(ctx, account, &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(lifetime.Seconds()))}})
	}
	patch := func(text string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(text)) }
	lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: v1alpha1.LeaseName}}
	cluster := &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: "far"}}
	must(t, fetch(self))
	must(t, self.Status().Update(ctx, work.DeepCopy()))
	eventually(t, func() error { return token("far", credential.MaxLifetime) })

	for what, err := range map[string]error{
		"read another's Work":       far.Get(ctx, client.ObjectKeyFromObject(&work), &v1alpha1.Work{}),
		"read another's content":    fetch(far),
		"list Secrets":              self.List(ctx, &corev1.SecretList{}, client.InNamespace(v1alpha1.DefaultTenant)),
		"report for another":        far.Status().Update(ctx, work.DeepCopy()),
		"renew another's Lease":     far.Patch(ctx, lease, patch(`{"spec":{"holderIdentity":"far"}}`)),
		"get another's token":       token(member, time.Hour),
		"get a token for a year":    token("far", 365*24*time.Hour),
		"change its labels":         far.Patch(ctx, cluster, patch(`{"metadata":{"labels":{"env":"prod"}}}`)),
		"change its cluster's word": far.Status().Patch(ctx, cluster, patch(`{"status":{"namespace":"other"}}`)),
		"change its Work's spec":    self.Patch(ctx, work.DeepCopy(), patch(`{"spec":{"adopt":true}}`)),
		"delete its Work":           self.Delete(ctx, work.DeepCopy()),
	} {
		if !apierrors.IsForbidden(err) {
			t.Errorf("a member tried to %s, and got %v, want Forbidden", what, err)
		}
	}
	edited := work.DeepCopy()
	edited.Spec.Adopt, edited.Labels = true, nil
	if must(t, self.Status().Update(ctx, edited)); edited.Spec.Adopt || edited.Labels == nil {
		t.Errorf("a member changed its Work through the status: %+v", edited)
	}

	second := s.printedCredential(t, "--rotate", "--credential-only")
	s.awaitRefusal(t, first)
	must(t, s.listsOwnWorks(t, second))
	slipway(t, "leave", "far").exits(0, "revoked")
	s.awaitRefusal(t, second)
	slipway(t, "leave", "far").exits(2, "there is no cluster")
}

// recovers revokes the token, which the agent meets just as it would an expiry.
func (s *site) recovers(t *testing.T) {
	hubKubectl(t, "delete", "serviceaccount", v1alpha1.MemberServiceAccount, "--namespace", v1alpha1.MemberNamespace(member))
	_, revoked := s.ownCredential(t)
	var logs string
	eventually(t, func() error {
		leader, _, _ := strings.Cut(s.holder(t, "agent"), "_")
		if logs = kubectl(t, "logs", "--namespace", system, leader); !strings.Contains(logs, "run `slipway join self`") {
			return fmt.Errorf("the agent has not said how to recover:\n%s", logs)
		}
		return nil
	})
	if strings.Contains(logs, revoked.Token) {
		t.Error("the agent logged its token")
	}
	s.join(t).exits(0, "self has joined")
	slipway(t, "clusters").exits(0, "env=prod")
	if _, current := s.ownCredential(t); current.Lifetime != revoked.Lifetime {
		t.Errorf("joining again changed the lifetime from %s to %s", revoked.Lifetime, current.Lifetime)
	}
}
