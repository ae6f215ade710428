package apply

import (
	"encoding/base64"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/content"
)

// TerminatingError says that the old object must go before the wanted one can be made.
type TerminatingError struct {
	Live *unstructured.Unstructured
	// Refusal is why it could not be updated, if that is known.
	Refusal error
	// JustDeleted is set if this very apply deleted it.
	JustDeleted bool
}

func (e *TerminatingError) Error() string { return "it is being deleted" }

// SharedFieldError says that another Work gives a field of a shared Namespace another value.
type SharedFieldError struct {
	Work  string
	Cause error
}

func (e *SharedFieldError) Error() string { return e.Cause.Error() }

// Failure is what an error says about trying again.
type Failure int

// The kinds of failure.
const (
	// Transient may pass by itself.
	Transient Failure = iota
	// Refused is a definite answer, which trying again will not change.
	Refused
	// Invalid is a refusal that comes from the kind's schema or validation.
	Invalid
	// NoNamespace is a refusal because the object's namespace does not exist.
	NoNamespace
	// NoKind says that the cluster does not serve the kind in that version.
	NoKind
)

// Classify tells a refusal from a temporary error.
func Classify(err error) Failure {
	if meta.IsNoMatchError(err) {
		return NoKind
	}
	var answer apierrors.APIStatus
	if !errors.As(err, &answer) {
		return Transient
	}
	status := answer.Status()
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(status.Message, phrase) })
	}
	switch code := int(status.Code); {
	case says("denied the request", "denied request"): // A webhook or an admission policy may deny with any code.
		return Refused
	// Server-side apply reports a manifest that does not fit the schema as an internal error.
	case code == http.StatusUnprocessableEntity, says("failed to create typed patch object", "failed to convert new object"):
		return Invalid
	case code == http.StatusNotFound && status.Details != nil && status.Details.Kind == "namespaces":
		return NoNamespace
	case code == http.StatusNotFound:
		return NoKind
	// These last only until a controller has caught up.
	case apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause),
		says("status unknown for quota", "error looking up service account", "custom resource definition is terminating"):
		return Transient
	case code >= http.StatusInternalServerError,
		slices.Contains([]int{http.StatusUnauthorized, http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests}, code):
		return Transient
	}
	return Refused
}

// failsValidation is false for a denial by admission. That is someone's decision, and the agent must not work around it.
func failsValidation(err error) bool { return apierrors.IsInvalid(err) && Classify(err) == Invalid }

// Redact takes the values of a Secret or a sensitive object out of a message about it, which may echo them.
func Redact(message string, objects ...*unstructured.Unstructured) string {
	const shortest = 3 // A shorter value is found in any sentence.
	var values []string
	for _, secret := range objects {
		if secret == nil {
			continue
		} else if content.IsSensitive(secret.Object) {
			values = append(values, quotedValues(secret)...)
		}
		if secret.GetKind() != "Secret" {
			continue
		}
		data, _, _ := unstructured.NestedStringMap(secret.Object, "data")
		for _, key := range slices.Sorted(maps.Keys(data)) {
			if decoded, err := base64.StdEncoding.DecodeString(data[key]); err == nil && len(decoded) >= shortest {
				quoted := strconv.Quote(string(decoded))
				values = append(values, data[key], string(decoded), quoted[1:len(quoted)-1])
			}
		}
	}
	slices.SortStableFunc(values, func(a, b string) int { return len(b) - len(a) })
	for _, value := range values {
		message = strings.ReplaceAll(message, value, "***")
	}
	return message
}

// quotedValues has the strings of an object as the API server quotes them, except those that say which object it is.
func quotedValues(object *unstructured.Unstructured) (values []string) {
	pending := slices.Collect(maps.Values(object.Object))
	for i := 0; i < len(pending); i++ {
		switch value := pending[i].(type) {
		case map[string]any:
			pending = slices.AppendSeq(pending, maps.Values(value))
		case []any:
			pending = append(pending, value...)
		case string:
			if !slices.Contains([]string{"", object.GetKind(), object.GetName(), object.GetNamespace()}, value) {
				values = append(values, strconv.Quote(value))
			}
		}
	}
	slices.Sort(values)
	return values
}

func causesOf(err error) []metav1.StatusCause {
	var answer apierrors.APIStatus
	if !errors.As(err, &answer) || answer.Status().Details == nil {
		return nil
	}
	return answer.Status().Details.Causes
}

// isStaleUID recognises a failed UID precondition, which apply reports as an immutable field.
func isStaleUID(err error) bool {
	return slices.ContainsFunc(causesOf(err), func(cause metav1.StatusCause) bool { return cause.Field == "metadata.uid" })
}

func conflictingSharer(err error, sharers []string) string {
	for _, cause := range causesOf(err) {
		for _, sharer := range sharers {
			if cause.Type == metav1.CauseTypeFieldManagerConflict && strings.Contains(cause.Message, strconv.Quote(object.Manager(sharer))) {
				return sharer
			}
		}
	}
	return ""
}
