package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/handlers/fieldmanager"
	apirequest "k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
)

// maxBodySize is the API server's limit.
const maxBodySize = 3 << 20

// Serve answers a request, atomically.
func (s *Store) Serve(request Request) Answer {
	stored := s.objects[request.Kind][request.Key]
	switch {
	case len(request.body) > maxBodySize:
		return Answer{Err: apierrors.NewRequestEntityTooLargeError(fmt.Sprintf("limit is %d", maxBodySize))}
	case request.Verb == "list":
		return s.list(request)
	case stored == nil && request.Verb != "create" && (request.Verb != "apply" || request.Subresource != ""):
		return Answer{Err: apierrors.NewNotFound(request.Kind.Resource, request.Key.Name)}
	case request.Verb == "get":
		return Answer{code: http.StatusOK, body: stored}
	case request.Verb == "delete":
		return s.delete(request, stored)
	}

	base := stored
	if request.Verb == "create" {
		base = nil
	}
	object, err := request.result(base)
	if err == nil && s.Admit != nil && request.Subresource == "" {
		err = s.Admit(object)
	}
	if err != nil {
		return Answer{Err: err}
	}
	ctx := apirequest.WithNamespace(context.Background(), request.Key.Namespace)
	if base == nil {
		return s.create(ctx, request, object, stored != nil)
	}
	return s.update(ctx, request, object, stored)
}

// result is the object that a write asks for, with its managed fields.
func (r Request) result(stored *Version) (*unstructured.Unstructured, error) {
	old, body := r.Kind.empty(), r.body
	if stored != nil {
		old = stored.Object
	}
	if r.Verb == "patch" {
		var err error
		if body, err = jsonpatch.MergePatch(stored.text(), body); err != nil {
			return nil, apierrors.NewBadRequest(err.Error())
		}
	}
	object := &unstructured.Unstructured{}
	if err := kubejson.Unmarshal(body, &object.Object); err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	object.SetGroupVersionKind(r.Kind.GroupVersionKind)

	manager := r.Kind.endpoints[r.Subresource].fields
	if r.Verb != "apply" {
		if r.Kind.complete(object); r.Kind.untracked {
			object.SetManagedFields(nil)
			return object, nil
		}
		return manager.UpdateNoErrors(old.DeepCopy(), object, r.manager).(*unstructured.Unstructured), nil
	}
	applied, err := manager.Apply(old.DeepCopy(), object, r.manager, r.query.Get("force") == "true")
	if err != nil {
		return nil, err
	}
	return applied.(*unstructured.Unstructured), nil
}

func (s *Store) create(ctx context.Context, request Request, object *unstructured.Unstructured, exists bool) Answer {
	kind, key := request.Kind, request.Key
	if request.Verb == "apply" && object.GetUID() != "" {
		return conflict(request, "uid mismatch: the provided object specified a UID, and no existing object was found")
	}
	if kind.Namespaced {
		switch namespace := s.Get("Namespace", "", key.Namespace); {
		case namespace == nil:
			return Answer{Err: apierrors.NewNotFound(schema.GroupResource{Resource: "namespaces"}, key.Namespace)}
		case namespace.Object.GetDeletionTimestamp() != nil:
			refusal := apierrors.NewForbidden(kind.Resource, key.Name, fmt.Errorf("namespace %s is being terminated", key.Namespace))
			refusal.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: corev1.NamespaceTerminatingCause}}
			return Answer{Err: refusal}
		}
	}
	rest.WipeObjectMetaSystemFields(object)
	s.uids++
	object.SetUID(types.UID(fmt.Sprintf("%s-%d", s.name, s.uids)))
	object.SetCreationTimestamp(metav1.Now())
	if err := rest.BeforeCreate(kind.create, ctx, object); err != nil {
		return Answer{Err: err}
	}
	if exists {
		return Answer{Err: apierrors.NewAlreadyExists(kind.Resource, key.Name)}
	}
	hadStatus := object.Object["status"] != nil
	tidy(kind, object)
	answer := Answer{code: http.StatusCreated, body: object.Object}
	if !request.dryRun() {
		answer.Change = s.commit(kind, nil, object)
		answer.Change.After.defaultedOnRead = !hadStatus && object.Object["status"] != nil
	}
	return answer
}

func (s *Store) update(ctx context.Context, request Request, object *unstructured.Unstructured, stored *Version) Answer {
	kind, old := request.Kind, stored.Object
	switch uid, version := object.GetUID(), object.GetResourceVersion(); {
	case request.Verb == "update" && uid != "" && uid != old.GetUID():
		return conflict(request, "Precondition failed: UID")
	case version == "" && kind.custom:
		return Answer{Err: apierrors.NewInvalid(kind.GroupKind(), request.Key.Name,
			field.ErrorList{field.Invalid(field.NewPath("metadata", "resourceVersion"), 0, "must be specified for an update")})}
	case version != "" && version != old.GetResourceVersion():
		return conflict(request, "the object has been modified; please apply your changes to the latest version and try again")
	}
	object.SetResourceVersion(old.GetResourceVersion())
	if _, err := fieldmanager.IgnoreManagedFieldsTimestampsTransformer(ctx, object, old); err != nil {
		return Answer{Err: err}
	}
	if err := rest.BeforeUpdate(kind.endpoints[request.Subresource].update, ctx, object, old.DeepCopy()); err != nil {
		return Answer{Err: err}
	}
	tidy(kind, object)
	answer := Answer{code: http.StatusOK, body: object.Object}
	switch {
	case request.dryRun():
	case object.GetDeletionTimestamp() != nil && len(object.GetFinalizers()) == 0:
		answer.Change = s.commit(kind, stored, nil)
	case stored.defaultedOnRead || !equality.Semantic.DeepEqual(object.Object, old.Object):
		answer.Change = s.commit(kind, stored, object)
		answer.body = answer.Change.After
	}
	return answer
}

// tidy drops empty metadata and applies defaults, as storing and reading an object does.
func tidy(kind *Kind, object *unstructured.Unstructured) {
	metadata, _ := object.Object["metadata"].(map[string]any)
	for key, value := range metadata {
		if list, isList := value.([]any); withoutEmpties(value) == nil || isList && len(list) == 0 {
			delete(metadata, key)
		}
	}
	kind.complete(object)
}

func (s *Store) delete(request Request, stored *Version) Answer {
	var options metav1.DeleteOptions
	if err := json.Unmarshal(request.body, &options); err != nil {
		return Answer{Err: apierrors.NewBadRequest(err.Error())}
	}
	if policy := options.PropagationPolicy; policy != nil && *policy != metav1.DeletePropagationBackground {
		panic("the store does not model the propagation policy " + *policy)
	}
	object := stored.Object.DeepCopy()
	if p := options.Preconditions; p != nil && (p.UID != nil && *p.UID != object.GetUID() || p.ResourceVersion != nil && *p.ResourceVersion != object.GetResourceVersion()) {
		return conflict(request, "Precondition failed")
	}
	answer := Answer{code: http.StatusOK, body: object.Object}
	switch {
	case len(options.DryRun) > 0 || object.GetDeletionTimestamp() != nil:
	case len(object.GetFinalizers()) == 0:
		answer.Change = s.commit(request.Kind, stored, nil)
	default:
		object.SetDeletionTimestamp(new(metav1.Now()))
		object.SetDeletionGracePeriodSeconds(new(int64(0)))
		if generation := object.GetGeneration(); generation > 0 {
			object.SetGeneration(generation + 1)
		}
		answer.Change = s.commit(request.Kind, stored, object)
	}
	return answer
}

func (s *Store) list(request Request) Answer {
	byLabel, labelErr := labels.Parse(request.query.Get("labelSelector"))
	byField, fieldErr := fields.ParseSelector(request.query.Get("fieldSelector"))
	if err := errors.Join(labelErr, fieldErr); err != nil {
		return Answer{Err: apierrors.NewBadRequest(err.Error())}
	}
	items := []map[string]any{}
	for _, version := range s.objects[request.Kind].Sorted() {
		key := version.Key
		if (request.Key.Namespace == "" || request.Key.Namespace == key.Namespace) && byLabel.Matches(labels.Set(version.Object.GetLabels())) &&
			byField.Matches(fields.Set{"metadata.name": key.Name, "metadata.namespace": key.Namespace}) {
			items = append(items, version.Object.Object)
		}
	}
	return Answer{code: http.StatusOK, body: struct {
		metav1.TypeMeta
		Items []map[string]any `json:"items"`
	}{metav1.TypeMeta{APIVersion: request.Kind.GroupVersion().String(), Kind: request.Kind.Kind + "List"}, items}}
}

func conflict(request Request, why string) Answer {
	return Answer{Err: apierrors.NewConflict(request.Kind.Resource, request.Key.Name, errors.New(why))}
}
