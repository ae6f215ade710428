package plan

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "sigs.k8s.io/json"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/phrase"
)

// CheckFolder refuses the whole folder of spec.placements if it has anything that the Source may not apply.
func CheckFolder(source *v1alpha1.Source, manifests []*unstructured.Unstructured) error {
	_, err := parseFolder(source, manifests)
	return err
}

// parseFolder returns Placements and Sources, sorted by kind and name.
func parseFolder(source *v1alpha1.Source, manifests []*unstructured.Unstructured) ([]planning.Object, error) {
	manifests = slices.SortedFunc(slices.Values(manifests), func(a, b *unstructured.Unstructured) int {
		return cmp.Or(cmp.Compare(a.GetKind(), b.GetKind()), cmp.Compare(a.GetName(), b.GetName()))
	})
	var folder []planning.Object
	for _, manifest := range manifests {
		object, err := parseObject(source, manifest)
		if err == nil && len(folder) > 0 && nameOf(folder[len(folder)-1]) == nameOf(object) {
			err = errors.New("it appears twice")
		}
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", manifest.GetKind(), manifest.GetName(), err)
		}
		folder = append(folder, object)
	}
	return folder, nil
}

func parseObject(source *v1alpha1.Source, manifest *unstructured.Unstructured) (planning.Object, error) {
	var object planning.Object
	switch kind := manifest.GroupVersionKind(); {
	case kind == v1alpha1.GroupVersion.WithKind("Placement"):
		object = &v1alpha1.Placement{}
	case kind != v1alpha1.GroupVersion.WithKind("Source"):
		return nil, fmt.Errorf("the folder may hold only Placements of %s, and with allowSources also Sources", v1alpha1.GroupVersion)
	case !source.Spec.Placements.AllowSources:
		return nil, errors.New("a Source in the folder needs spec.placements.allowSources")
	default:
		object = &v1alpha1.Source{}
	}
	if namespace := manifest.GetNamespace(); namespace != "" && namespace != source.Namespace {
		return nil, fmt.Errorf("it is in namespace %s, and this Source applies only to %s", namespace, source.Namespace)
	}
	text, err := json.Marshal(manifest.Object)
	if err != nil {
		return nil, err
	}
	unknown, err := kubejson.UnmarshalStrict(text, object, kubejson.DisallowUnknownFields)
	if err = cmp.Or(append(unknown, err)...); err != nil {
		return nil, err
	}
	if placement, ok := object.(*v1alpha1.Placement); ok && placement.Spec.Content != nil {
		return nil, errors.New("spec.content is set by `slipway release`; use spec.source instead")
	} else if inner, ok := object.(*v1alpha1.Source); ok && (inner.Spec.Placements != nil || inner.Name == source.Name) {
		return nil, errors.New("a Source of Placements cannot come from a repository; apply it directly")
	}
	object.SetNamespace(source.Namespace)
	object.SetFinalizers(nil)
	object.SetAnnotations(overlay(object.GetAnnotations(), map[string]string{v1alpha1.AppliedByAnnotation: source.Name}))
	return object, nil
}

// FolderDigest names the stored folder that is to be applied. It is empty if there is none.
func FolderDigest(observed Observed) v1alpha1.Digest {
	if source := observed.Source; observed.isActive() && source.Spec.Placements != nil && source.Status.Placements != nil {
		return source.Status.Placements.Digest
	}
	return ""
}

// Apply returns the writes that make the namespace match a folder. The prunes come last, and so follow only if all
// other writes succeed. The Cause says why some object is left as it is.
func Apply(observed Observed, manifests []*unstructured.Unstructured) (plan planning.Plan, cause v1alpha1.Cause) {
	source, existing := observed.Source, map[string]planning.Object{}
	folder, err := parseFolder(source, manifests) // The spec may allow less than when the folder was stored.
	if err != nil {
		return plan, refusal(source.Status.Revision.Name, err.Error())
	}
	for i := range observed.Placements {
		existing[nameOf(&observed.Placements[i])] = &observed.Placements[i]
	}
	for i := range observed.Sources {
		existing[nameOf(&observed.Sources[i])] = &observed.Sources[i]
	}
	var writes []planning.Action
	var conflict string
	for _, wanted := range folder {
		live := existing[nameOf(wanted)]
		delete(existing, nameOf(wanted))
		if live == nil {
			writes = append(writes, planning.Action{Verb: planning.Create, Object: wanted, Reason: "It is in the repository"})
		} else if why := conflictOf(observed, live); why != "" {
			conflict = cmp.Or(conflict, why)
		} else if updated := update(live, wanted); updated != nil && live.GetDeletionTimestamp() == nil {
			writes = append(writes, planning.Action{Verb: planning.Update, Object: updated, Reason: "It differs from the repository"})
		}
	}
	prunes, tooMany := prune(source, existing, folder)
	if why := cmp.Or(conflict, tooMany); why != "" {
		prunes, cause = nil, refusal(source.Status.Revision.Name, why)
	}
	if len(writes)+len(prunes) > 0 {
		plan.Then(planning.Action{Verb: planning.Confirm, Object: source})
		plan.Then(writes...)
		plan.Then(prunes...)
	}
	return plan, cause
}

// ApplyFailure is the Cause for an error in reading a stored folder, or in following the plan of Apply.
func ApplyFailure(source *v1alpha1.Source, err error) v1alpha1.Cause {
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) {
		return refusal(source.Status.Revision.Name, err.Error())
	}
	return conditions.Causef(v1alpha1.ReasonApplyingPlacements, "Cannot apply the Placements of %s yet: %v", source.Status.Revision.Name, err)
}

// conflictOf says why an existing object may not be taken over, if it may not. One that a person created may be.
func conflictOf(observed Observed, live planning.Object) string {
	if source, ok := live.(*v1alpha1.Source); ok && source.Spec.Placements != nil {
		return nameOf(live) + " already exists as a Source of Placements"
	}
	if other := observed.source(live.GetAnnotations()[v1alpha1.AppliedByAnnotation]); other != nil && other.Name != observed.Source.Name && other.Spec.Placements != nil {
		return fmt.Sprintf("%s is already applied by Source %s", nameOf(live), other.Name)
	}
	return ""
}

// update returns the live object with the wanted spec, labels and annotations, or nil if it has them. It keeps other labels
// and annotations, and content that was released with the command line.
func update(live, wanted planning.Object) planning.Object {
	updated := copyOf(live)
	switch updated := updated.(type) {
	case *v1alpha1.Placement:
		content := updated.Spec.Content
		if updated.Spec = *wanted.(*v1alpha1.Placement).Spec.DeepCopy(); updated.Spec.Source == nil && len(updated.Spec.ResourceSelectors) == 0 {
			updated.Spec.Content = content
		}
	case *v1alpha1.Source:
		updated.Spec = *wanted.(*v1alpha1.Source).Spec.DeepCopy()
	}
	annotations := updated.GetAnnotations()
	delete(annotations, v1alpha1.PruneAnnotation)
	updated.SetAnnotations(overlay(annotations, wanted.GetAnnotations()))
	updated.SetLabels(overlay(updated.GetLabels(), wanted.GetLabels()))
	if reflect.DeepEqual(meaningOf(updated), meaningOf(live)) {
		return nil
	}
	return updated
}

// prune returns the writes for the objects that have left the folder, or why they are too many for that to be trusted.
func prune(source *v1alpha1.Source, others map[string]planning.Object, folder []planning.Object) (actions []planning.Action, tooMany string) {
	var deleted []string
	for _, name := range slices.Sorted(maps.Keys(others)) {
		switch live := others[name]; {
		case live.GetAnnotations()[v1alpha1.AppliedByAnnotation] != source.Name || live.GetDeletionTimestamp() != nil || live.GetUID() == source.UID:
		case live.GetAnnotations()[v1alpha1.PruneAnnotation] == "false":
			actions = append(actions, planning.EditMetadata(live, "It has left the repository, and is not to be pruned", func(edited planning.Object) {
				delete(edited.GetAnnotations(), v1alpha1.AppliedByAnnotation)
			}))
		default:
			actions = append(actions, planning.Action{Verb: planning.Delete, Object: copyOf(live), Reason: "It has left the repository"})
			if _, isPlacement := live.(*v1alpha1.Placement); isPlacement {
				deleted = append(deleted, live.GetName())
			}
		}
	}
	kept := len(slices.DeleteFunc(slices.Clone(folder), func(object planning.Object) bool { return kindOf(object) != "Placement" }))
	if len(deleted) > kept {
		return nil, fmt.Sprintf("more than half of them have left the folder: %s; if that is intended, run `kubectl -n %s delete placement %s`",
			phrase.Names(deleted), source.Namespace, strings.Join(deleted, " "))
	}
	return actions, ""
}

func kindOf(object planning.Object) string { return reflect.TypeOf(object).Elem().Name() }

// nameOf is text like "Placement shop".
func nameOf(object planning.Object) string { return kindOf(object) + " " + object.GetName() }

func copyOf(object planning.Object) planning.Object { return object.DeepCopyObject().(planning.Object) }

func overlay(base, top map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, base)
	maps.Copy(merged, top)
	return merged
}

// meaningOf lets patches and values be compared by what they say, and not by how their JSON is written.
func meaningOf(object metav1.Object) (decoded any) {
	text, _ := json.Marshal(object) // What was decoded from JSON encodes, and decodes again.
	_ = json.Unmarshal(text, &decoded)
	return decoded
}
