package apply_test

import (
	"bytes"
	"context"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/slipway/slipway/internal/agent/apply"
	"github.com/slipway/slipway/internal/verify"
)

func TestABusyServerIsNoReasonToKeepARejectedField(t *testing.T) {
	job := func(image string) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: verify.YAML[map[string]any](t, "{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: "+image+"}}")}
	}
	server := interceptor.NewClient(fake.NewClientBuilder().Build(), interceptor.Funcs{
		Patch: func(_ context.Context, _ client.WithWatch, object client.Object, patch client.Patch, _ ...client.PatchOption) error {
			if sent, _ := patch.Data(object); bytes.Contains(sent, []byte("stable")) {
				return apierrors.NewInvalid(schema.GroupKind{Kind: "Job"}, "a", field.ErrorList{field.Invalid(field.NewPath("spec", "template"), "", "field is immutable")})
			}
			return nil
		},
		Create: func(context.Context, client.WithWatch, client.Object, ...client.CreateOption) error {
			return apierrors.NewTooManyRequests("slow down", 1)
		},
	})
	result, err := apply.Applier{Client: server, Work: "shop"}.Apply(t.Context(), apply.Request{Wanted: job("stable"), Live: job("rejected"), MayKeep: func(string) bool { return true }})
	if !apierrors.IsTooManyRequests(err) {
		t.Errorf("it kept %q, with the error %v; want it to try again", result.Kept, err)
	}
}
