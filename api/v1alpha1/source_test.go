package v1alpha1_test

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway/slipway/api/v1alpha1"
)

func TestNoTwoTenantsShareASecretsNamespace(t *testing.T) {
	long := strings.Repeat("a", 62)
	tenants := map[string]string{}
	for _, tenant := range []string{"a", long[:46], long[:47], long + "b", long + "c", strings.TrimPrefix(v1alpha1.SecretsNamespace(long+"b"), v1alpha1.SecretsNamespacePrefix)} {
		namespace := v1alpha1.SecretsNamespace(tenant)
		if problems := validation.IsDNS1123Label(namespace); len(problems) > 0 || tenants[namespace] != "" {
			t.Errorf("%s gets %s, which has the problems %q, and belongs to %q", tenant, namespace, problems, tenants[namespace])
		}
		tenants[namespace] = tenant
	}
}
