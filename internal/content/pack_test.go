package content_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/verify"
)

func TestAPackageMayHoldNothingButContent(t *testing.T) {
	for name, edit := range map[string]func(*corev1.Secret){
		"another type":  func(s *corev1.Secret) { s.Type = corev1.SecretTypeServiceAccountToken },
		"another name":  func(s *corev1.Secret) { s.Name = "login" },
		"another role":  func(s *corev1.Secret) { s.Labels[content.RoleLabel] = content.RolePins },
		"an annotation": func(s *corev1.Secret) { s.Annotations = map[string]string{content.UnusedAnnotation: "now"} },
		"another key":   func(s *corev1.Secret) { s.Data["token"] = nil },
	} {
		packed, err := content.Pack(content.Content{Chart: &content.Chart{ReleaseName: "shop"}})
		verify.NoError(t, err)
		verify.NoError(t, packed.Check())
		edit(packed.Secrets[0])
		verify.Error(t, name, packed.Check(), content.ErrInvalid.Error())
	}
}
