package object

import (
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
)

// A Job with a time to live could end and vanish unseen. So it is created
// without one, and given it once its outcome is recorded. A finalizer would do
// the same, but would block the Job's namespace for good if the agent went away.

const ttlField = "ttlSecondsAfterFinished"

// ttlOf is false also for a value that the server is to refuse.
func ttlOf(object *unstructured.Unstructured) (int64, bool) {
	seconds, found, _ := unstructured.NestedInt64(object.Object, "spec", ttlField)
	return seconds, found && seconds == int64(int32(seconds)) && seconds >= 0 && IsJob(object.GroupVersionKind().GroupKind())
}

func withholdTTL(job *unstructured.Unstructured) {
	if ttl, ok := ttlOf(job); ok {
		unstructured.RemoveNestedField(job.Object, "spec", ttlField)
		job.SetAnnotations(with(job.GetAnnotations(), v1alpha1.JobTTLAnnotation, strconv.FormatInt(ttl, 10)))
	}
}

// withheldTTL is the time to live that a Job's annotation says it is to get.
func withheldTTL(job *unstructured.Unstructured) (int64, bool) {
	seconds, err := strconv.ParseInt(job.GetAnnotations()[v1alpha1.JobTTLAnnotation], 10, 32)
	return seconds, err == nil && IsJob(job.GroupVersionKind().GroupKind())
}

// GrantTTL gives a Job the time to live that was withheld from it.
func GrantTTL(job *unstructured.Unstructured) {
	if seconds, withheld := withheldTTL(job); withheld {
		_ = unstructured.SetNestedField(job.Object, seconds, "spec", ttlField) // A stored Job's spec is a map.
	}
}
