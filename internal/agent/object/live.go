package object

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/health"
	"github.com/slipway/slipway/internal/content/pruning"
	"github.com/slipway/slipway/internal/objects/hook"
	"github.com/slipway/slipway/internal/objects/steering"
)

// Live is all that planning needs of an object on the cluster. It is immutable,
// and small enough to keep for every placed object.
type Live struct {
	UID             types.UID
	ResourceVersion string
	CreatedAt       time.Time
	// Terminating is set once it is being deleted, which began at about DeletedAt.
	Terminating bool
	DeletedAt   time.Time
	Finalizers  []string

	// Owner is the Work that its annotation names, if any.
	Owner string
	Prune pruning.Consent
	// NoRollback and Leaving are what its annotations say, and Digest is the one of a Rollout's input.
	NoRollback, Leaving bool
	Digest              string
	// Fields has, for each Work that has applied it, a hash of the fields that the
	// Work still owns, and of their values.
	Fields map[string]string
	// AppliedAt is when an apply last changed it, by its cluster's clock.
	AppliedAt time.Time

	Replicas *int64
	// Exclusives are what it holds.
	Exclusives []Exclusive
	// Data is a hash of the data of a ConfigMap or Secret.
	Data string
	// Steered is true of a Service or route that a Rollout steers.
	Steered bool
	// Selector is a Service's.
	Selector string
	// Earlier are the revisions for which a steered Service keeps an earlier selector or ports, and SteeredBy is its Rollout.
	Earlier   []string
	SteeredBy string
	// These are nil for other kinds, and Rollout also until its controller has seen this generation.
	Workload *Workload
	Rollout  *Rollout
	Binding  *Binding
	// HasCanary is true of a workload that has one from spec.canaries, and of its Rollout.
	HasCanary bool
	// InPlace is nil unless that workload is a StatefulSet or DaemonSet, and Asked is zero for all but its Rollout.
	InPlace *InPlace
	Asked   Asked
	// Revisions are a Rollout's stable and current ones.
	Revisions []string
	// SavedSteering names the Services and routes whose steering a Rollout's status has a copy of.
	SavedSteering []string

	// Health is empty if it is healthy, as far as the object itself tells.
	Health v1alpha1.Cause
	// Observed is set once its controller has written a status for this generation.
	Observed bool
	// Reported is what its status has, to compare with the columns of its CRD.
	Reported *health.Reported
	// UnusedClass is the storage class of a claim that is pending, and that no pod has asked for.
	UnusedClass string
	// Access is the widest of a claim's modes.
	Access corev1.PersistentVolumeAccessMode
	// IsHook is set if it has the hook annotation of Helm or Argo CD. HookRun and Wave are those of its annotations.
	IsHook  bool
	HookRun string
	Wave    int
	// Outcome is set only for a hook, or a Job that is to remove itself; and AwaitsTTL until that can.
	Outcome   v1alpha1.JobOutcome
	AwaitsTTL bool
}

// IsDown reports whether it is a workload or Job that should have a ready pod, and has none.
func (l *Live) IsDown() bool { return l.Workload != nil && l.Workload.Ready == 0 && !l.Health.IsZero() }

// HasForeignFinalizer reports whether a controller other than Kubernetes' or Slipway's must see it go.
func (l *Live) HasForeignFinalizer() bool {
	return slices.ContainsFunc(l.Finalizers, func(finalizer string) bool {
		domain, _, _ := strings.Cut(finalizer, "/")
		return !slices.Contains([]string{v1alpha1.Group, "kubernetes.io", metav1.FinalizerOrphanDependents, metav1.FinalizerDeleteDependents}, domain)
	})
}

// Summarise reads a Live off an object.
func Summarise(object *unstructured.Unstructured) *Live {
	annotations := object.GetAnnotations()
	live := &Live{
		UID:             object.GetUID(),
		ResourceVersion: object.GetResourceVersion(),
		CreatedAt:       object.GetCreationTimestamp().Time,
		Finalizers:      object.GetFinalizers(),
		Owner:           annotations[v1alpha1.OwnerAnnotation],
		Prune:           pruning.ConsentOf(object),
		NoRollback:      NoRollback(object),
		Leaving:         v1alpha1.IsLeaving(object),
		Digest:          annotations[v1alpha1.DigestAnnotation],
		Replicas:        replicasOf(object),
		Exclusives:      exclusivesOf(object),
		Data:            dataOf(object),
		Steered:         steering.Field(object) != "",
		Selector:        serviceSelectorOf(object),
		Access:          accessOf(object),
		Rollout:         rolloutOf(object),
		Revisions:       revisionsOf(object),
		SavedSteering:   savedSteeringOf(object),
		HasCanary:       v1alpha1.HasCanary(object),
		InPlace:         inPlaceOf(object),
		Asked:           askedBy(object),
		Binding:         bindingOf(object),
		Observed:        isObserved(object),
		UnusedClass:     health.UnusedClaim(object),
	}
	if deleted := object.GetDeletionTimestamp(); deleted != nil {
		live.Terminating, live.DeletedAt = true, deleted.Time
	}
	live.SteeredBy, live.Earlier = steering.EarlierRevisions(object)
	for _, entry := range object.GetManagedFields() {
		if work, ok := workOf(entry); ok {
			live.Fields = with(live.Fields, work, fingerprint(object, entry))
			if entry.Time != nil && entry.Time.After(live.AppliedAt) {
				live.AppliedAt = entry.Time.Time
			}
		}
	}
	applied := health.Applied{At: live.AppliedAt, Suspended: isSuspendedByManifest(object)}
	live.Health, live.Reported, live.Workload = health.Assess(object, applied), health.ReportedBy(object, applied), workloadOf(object, live.AppliedAt)
	live.IsHook, live.HookRun = hook.Of(object) != nil, annotations[v1alpha1.HookRunAnnotation]
	live.Wave, _ = hook.WaveOf(object) // What is no number counts as 0.
	if hookOf(object) != "" || live.HookRun != "" {
		live.Outcome = outcomeOf(object)
	}
	if withheld, ok := withheldTTL(object); ok {
		granted, has := ttlOf(object)
		live.Outcome, live.AwaitsTTL = health.JobOutcome(object), !live.Terminating && (!has || granted != withheld)
	}
	return live
}

// isSuspendedByManifest is also true where the manifest leaves that field to others.
func isSuspendedByManifest(object *unstructured.Unstructured) bool {
	return slices.ContainsFunc([]string{"suspend", "suspended", "paused"}, func(field string) bool {
		return fieldsAt(object.Object, "spec")[field] == true && (fieldsAt(withoutIgnored(object).Object, "spec")[field] == nil ||
			ownedBy(object, object.GetAnnotations()[v1alpha1.OwnerAnnotation]).Has(fieldpath.MakePathOrDie("spec", field)))
	})
}

// NoRollback reports whether an object asks a rollback to leave it as it is.
func NoRollback(object *unstructured.Unstructured) bool {
	return object.GetAnnotations()[v1alpha1.RollbackAnnotation] == "false"
}
