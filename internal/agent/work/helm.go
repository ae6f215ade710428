package work

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/apply"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// This file takes over a release that Helm installed, and continues it as an upgrade.

var errUnreadableRecord = errors.New("its newest record is not in a format that this agent reads")

// helmRelease is what Helm's newest record says. The zero helmRelease is none.
type helmRelease struct {
	// records has the namespace and the name of the release.
	records  v1alpha1.ObjectReference
	revision int32
	// objects are those of its manifest that exist, and that Helm has marked as this release's.
	objects []v1alpha1.InventoryEntry
}

// continued is a lifecycle that goes on from the Helm release, if there is one.
func (h helmRelease) continued(lifecycle v1alpha1.Lifecycle) v1alpha1.Lifecycle {
	if h.records.Name != "" {
		lifecycle.Installed, lifecycle.Revision, lifecycle.HelmRelease = true, max(lifecycle.Revision, h.revision), h.records
	}
	return lifecycle
}

func helmRecordsOf(name string) client.MatchingLabels {
	return client.MatchingLabels{"owner": "helm", "name": name}
}

// findHelmRelease lists Helm's records as the agent, so that it notices them whatever the tenant may do. It reads one as the tenant.
func (p *pass) findHelmRelease(ctx context.Context, namespace, name string) (helmRelease, error) {
	records := &metav1.PartialObjectMetadataList{}
	records.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("SecretList"))
	if err := p.Member.Live.List(ctx, records, client.InNamespace(namespace), helmRecordsOf(name)); err != nil {
		return helmRelease{}, unreadable(v1alpha1.ReasonRetrying, "Cannot look for a Helm release named %s: %v", name, err)
	}
	var newest metav1.PartialObjectMetadata
	found := helmRelease{records: v1alpha1.ObjectReference{Kind: "Secret", Namespace: namespace, Name: name}}
	for _, record := range records.Items {
		if revision, _ := strconv.ParseInt(record.Labels["version"], 10, 32); int32(revision) > found.revision { // Helm ignores a record without one too.
			newest, found.revision = record, int32(revision)
		}
	}
	spec, status := p.state.Work.Spec, newest.Labels["status"]
	switch {
	case found.revision == 0 || status == "uninstalled":
		return helmRelease{}, nil
	case spec.Apply.ReportsOnly():
	case !plan.Adopts(spec):
		return helmRelease{}, unreadable(v1alpha1.ReasonNotOurs, "Helm has a release named %s in namespace %s, so nothing was changed; to take it over, release with --adopt or spec.source.adopt", name, namespace)
	case strings.HasPrefix(status, "pending-") || status == "uninstalling":
		return helmRelease{}, unreadable(v1alpha1.ReasonNotOurs, "Helm's release %s in namespace %s is %s, so nothing was changed; let Helm finish, or roll it back with Helm", name, namespace, status)
	}
	var err error
	if found.objects, err = p.readHelmObjects(ctx, client.ObjectKeyFromObject(&newest), name); err != nil {
		reason := v1alpha1.ReasonNotOurs
		if !errors.Is(err, errUnreadableRecord) && apply.Classify(err) == apply.Transient {
			reason = v1alpha1.ReasonRetrying
		}
		return helmRelease{}, unreadable(reason, "Helm's release %s cannot be taken over: %v", name, err)
	}
	return found, nil
}

func (p *pass) readHelmObjects(ctx context.Context, key client.ObjectKey, name string) ([]v1alpha1.InventoryEntry, error) {
	var record corev1.Secret
	if err := p.applier.Client.Get(ctx, key, &record); err != nil {
		return nil, err
	}
	listed, isReadable := helmManifestOf(record.Data["release"])
	if !isReadable {
		return nil, errUnreadableRecord
	}
	var entries []v1alpha1.InventoryEntry
	for _, object := range listed {
		kind := object.GroupVersionKind()
		mapping, err := p.Member.RESTMapper().RESTMapping(kind.GroupKind())
		if meta.IsNoMatchError(err) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("looking for its %s: %w", kind.Kind, err)
		}
		if object.Namespace = cmp.Or(object.Namespace, key.Namespace); mapping.Scope.Name() != meta.RESTScopeNameNamespace {
			object.Namespace = ""
		}
		reference := v1alpha1.ObjectReference{Group: kind.Group, Kind: kind.Kind, Namespace: object.Namespace, Name: object.Name}
		live := &metav1.PartialObjectMetadata{}
		live.SetGroupVersionKind(mapping.GroupVersionKind)
		if err := p.applier.Client.Get(ctx, client.ObjectKeyFromObject(&object), live); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		if live.Annotations[content.HelmNameAnnotation] == name && live.Annotations[content.HelmNamespaceAnnotation] == key.Namespace {
			entries = append(entries, v1alpha1.InventoryEntry{
				ObjectReference: reference, Version: mapping.GroupVersionKind.Version, UID: live.UID, Left: true, FromHelm: true,
			})
		}
	}
	return entries, nil
}

// helmManifestOf lists the objects in a record, which is JSON, compressed with gzip and then encoded in base64.
func helmManifestOf(record []byte) (objects []metav1.PartialObjectMetadata, isReadable bool) {
	var release struct {
		Manifest string `json:"manifest"`
	}
	text, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, bytes.NewReader(record)))
	if err != nil || json.NewDecoder(io.LimitReader(text, content.MaxSize)).Decode(&release) != nil {
		return nil, false
	}
	for documents := yaml.NewYAMLToJSONDecoder(strings.NewReader(release.Manifest)); ; {
		var object struct {
			metav1.TypeMeta
			Metadata struct{ Namespace, Name string }
		}
		if err := documents.Decode(&object); err != nil {
			return objects, errors.Is(err, io.EOF)
		}
		if object.Kind != "" && object.Metadata.Name != "" {
			objects = append(objects, metav1.PartialObjectMetadata{
				TypeMeta: object.TypeMeta, ObjectMeta: metav1.ObjectMeta{Namespace: object.Metadata.Namespace, Name: object.Metadata.Name},
			})
		}
	}
}

// inheritHelmFields makes the Work the manager of the fields that Helm has set, and returns the object.
// The apply that follows then removes those that the chart no longer has, as Helm's upgrade would.
func (p *pass) inheritHelmFields(ctx context.Context, live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if live == nil || p.state.Lifecycle == nil || p.state.Lifecycle.HelmRelease.Name == "" {
		return live, nil
	}
	entries, changed := object.InheritedFromHelm(live, p.state.Work.Name)
	if !changed {
		return live, nil
	}
	edited := live.DeepCopy()
	edited.SetManagedFields(entries)
	err := p.applier.Client.Patch(ctx, edited, client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{}))
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("it was deleted meanwhile: %w", wiring.ErrStale)
	}
	return edited, err
}

// returnHelmFields gives a restored object the managers that it had, if it is Helm's. The server counts
// the restored fields as the agent's, and Helm's next upgrade would fail with a conflict over them.
func (p *pass) returnHelmFields(ctx context.Context, restored, original *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	if _, isHelms := object.InheritedFromHelm(original, p.state.Work.Name); !isHelms {
		return restored, nil
	}
	// A controller may have written the status meanwhile, and nothing would try this again, so it has no precondition.
	restored = restored.DeepCopy()
	patch := client.MergeFrom(restored.DeepCopy())
	restored.SetManagedFields(original.GetManagedFields())
	return restored, p.applier.Client.Patch(ctx, restored, patch)
}

// deleteHelmRecords makes Helm forget the release, so that `helm uninstall` can no longer delete its objects.
func (p *pass) deleteHelmRecords(ctx context.Context, action plan.Action) error {
	item := action.Item
	var records corev1.SecretList
	if err := p.applier.Client.List(ctx, &records, client.InNamespace(item.Namespace), helmRecordsOf(item.Name)); err != nil {
		return err
	}
	for i := range records.Items {
		if err := client.IgnoreNotFound(p.applier.Client.Delete(ctx, &records.Items[i])); err != nil {
			return err
		}
	}
	item.Gone = true
	logChange(ctx, action.Reason, item)
	return nil
}
