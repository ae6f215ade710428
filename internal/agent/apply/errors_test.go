package apply_test

import (
	"encoding/base64"
	"errors"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/internal/agent/apply"
	"github.com/slipway/slipway/internal/content"
)

func TestClassify(t *testing.T) {
	answer := func(code int32, message string, causes ...metav1.StatusCause) error {
		return &apierrors.StatusError{ErrStatus: metav1.Status{Code: code, Message: message, Details: &metav1.StatusDetails{Causes: causes}}}
	}
	for name, c := range map[string]struct {
		err  error
		want apply.Failure
	}{
		"no answer":                 {errors.New("connection refused"), apply.Transient},
		"an expired token":          {answer(401, "Unauthorized"), apply.Transient},
		"a conflict":                {answer(409, "the object has been modified"), apply.Transient},
		"throttling":                {answer(429, "too many requests"), apply.Transient},
		"an unreachable webhook":    {answer(500, `failed calling webhook "a"`), apply.Transient},
		"a terminating namespace":   {answer(403, "forbidden", metav1.StatusCause{Type: corev1.NamespaceTerminatingCause}), apply.Transient},
		"a quota not yet counted":   {answer(403, "status unknown for quota: a"), apply.Transient},
		"an exceeded quota":         {answer(403, "exceeded quota: a"), apply.Refused},
		"a webhook's denial":        {answer(500, `admission webhook "a" denied the request: no`), apply.Refused},
		"a policy's denial":         {answer(422, "ValidatingAdmissionPolicy 'a' with binding 'b' denied request: no"), apply.Refused},
		"failed validation":         {answer(422, "field is immutable"), apply.Invalid},
		"a wrapped answer":          {fmt.Errorf("applying: %w", answer(422, "field is immutable")), apply.Invalid},
		"a field not in the schema": {answer(500, "failed to create typed patch object: .a: field not declared in schema"), apply.Invalid},
		"a missing namespace":       {apierrors.NewNotFound(corev1.Resource("namespaces"), "shop"), apply.NoNamespace},
		"a kind no longer served":   {answer(404, "the server could not find the requested resource"), apply.NoKind},
		"a kind not discovered":     {&meta.NoKindMatchError{}, apply.NoKind},
	} {
		if got := apply.Classify(c.err); got != c.want {
			t.Errorf("%s: got failure %d, want %d", name, got, c.want)
		}
	}
}

func TestRedact(t *testing.T) {
	holding := func(kind string, values ...string) *unstructured.Unstructured {
		data := map[string]any{}
		for i, value := range values {
			data[fmt.Sprint(i)] = base64.StdEncoding.EncodeToString([]byte(value))
		}
		return &unstructured.Unstructured{Object: map[string]any{"kind": kind, "data": data}}
	}
	sensitive := &unstructured.Unstructured{Object: map[string]any{"kind": "Database", "spec": map[string]any{"users": []any{"sword\nfish"}}}}
	sensitive.SetName("orders")
	content.MarkSensitive(sensitive)
	for name, c := range map[string]struct {
		object        *unstructured.Unstructured
		message, want string
	}{
		"plain":                 {holding("Secret", "swordfish"), "weak swordfish, swordfish", "weak ***, ***"},
		"encoded":               {holding("Secret", "swordfish"), "weak c3dvcmRmaXNo", "weak ***"},
		"quoted":                {holding("Secret", "two\nlines"), `got "two\nlines"`, `got "***"`},
		"one value in another":  {holding("Secret", "sword", "swordfish"), "weak swordfish", "weak ***"},
		"too short to be found": {holding("Secret", "a", ""), "a value", "a value"},
		"no Secret":             {holding("ConfigMap", "swordfish"), "weak swordfish", "weak swordfish"},
		"a sensitive object":    {sensitive, `Database "orders" is invalid: "sword\nfish"`, `Database "orders" is invalid: ***`},
		"no object":             {nil, "not found", "not found"},
	} {
		if got := apply.Redact(c.message, nil, c.object); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
