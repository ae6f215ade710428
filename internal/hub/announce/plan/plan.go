// Package plan decides what is reported about a release, a Freeze or repaired drift. It is pure.
//
// Reports are made from Releases, Works and Freezes. An Event only records that one was made, so
// whoever may write an Event cannot have the hub sign their own text.
package plan

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/hub/link"
	"github.com/slipway/slipway/internal/phrase"
)

// maxEventMessage is the most that an Event takes.
const maxEventMessage = 1024

// The kinds of object that Moments are made from. Each Moment's Event has that object as its related one.
const (
	ReleaseKind = "Release"
	FreezeKind  = "Freeze"
)

// Observed is a Release or a Freeze, and its Events. Both are nil if it is gone.
type Observed struct {
	Release *v1alpha1.Release
	Freeze  *v1alpha1.Freeze
	Events  []corev1.Event
	// Paused are those of the Release's Works for which NeedsPerson is true.
	Paused []v1alpha1.Work
	// Dashboard is what Moments link to.
	Dashboard link.Dashboard
}

// Delivery is a moment for the webhook, and the write that records it once it is delivered.
type Delivery struct {
	Moment Moment
	Record planning.Action
}

// Plan returns the Events to make, and, once there are none, the pending deliveries, in order.
func Plan(observed Observed, now time.Time) (events []planning.Action, deliveries []Delivery) {
	var moments []Moment
	var involved, related corev1.ObjectReference
	if release := observed.Release; release != nil {
		moments, related = momentsOfRelease(observed, now), referenceTo(ReleaseKind, release.Namespace, release.Name, release.UID)
		involved = placementOf(release)
	} else if freeze := observed.Freeze; freeze != nil {
		moments, related = momentsOfFreeze(freeze, now), referenceTo(FreezeKind, freeze.Namespace, freeze.Name, freeze.UID)
		involved = related
	}
	recorded := map[string]*corev1.Event{}
	for i := range observed.Events {
		recorded[observed.Events[i].Name] = &observed.Events[i]
	}
	for _, moment := range moments {
		moment.URL = observed.Dashboard.To(link.Page{Tenant: moment.Tenant, Placement: moment.Placement, Release: moment.Release, Stage: moment.Stage, Cluster: moment.Cluster})
		wanted := newEvent(related.Name+"."+moment.ID, involved, moment)
		wanted.Related = new(related)
		switch event := recorded[wanted.Name]; {
		case event == nil:
			events = append(events, planning.Action{Verb: planning.Create, Object: wanted})
		case !metav1.HasAnnotation(event.ObjectMeta, v1alpha1.DeliveredAnnotation):
			deliveries = append(deliveries, Delivery{moment, planning.EditMetadata(event, "", func(event *corev1.Event) {
				metav1.SetMetaDataAnnotation(&event.ObjectMeta, v1alpha1.DeliveredAnnotation, now.UTC().Format(time.RFC3339))
			})})
		}
	}
	if len(events) > 0 {
		return events, nil
	}
	return nil, deliveries
}

// placementOf is what a release's Events are about, so that `kubectl describe` shows all its releases together.
func placementOf(release *v1alpha1.Release) corev1.ObjectReference {
	name, _ := release.PlacementName()
	return referenceTo("Placement", release.Namespace, name, cmp.Or(metav1.GetControllerOf(release), &metav1.OwnerReference{}).UID)
}

func referenceTo(kind, namespace, name string, uid types.UID) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: v1alpha1.GroupVersion.String(), Kind: kind, Namespace: namespace, Name: name, UID: uid}
}

func newEvent(name string, involved corev1.ObjectReference, moment Moment) *corev1.Event {
	event := &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{Namespace: involved.Namespace, Name: name, Labels: map[string]string{v1alpha1.AnnouncementLabel: "true"}},
		InvolvedObject: involved,
		Type:           corev1.EventTypeNormal,
		Reason:         string(moment.Type),
		Message:        phrase.Shorten(moment.Message, maxEventMessage),
		Source:         corev1.EventSource{Component: "slipway-hub"},
		FirstTimestamp: metav1.NewTime(moment.Time), LastTimestamp: metav1.NewTime(moment.Time), Count: 1,
	}
	if moment.URL != "" {
		event.Message = phrase.Shorten(moment.Message, maxEventMessage-len(moment.URL)-1) + " " + moment.URL
		metav1.SetMetaDataAnnotation(&event.ObjectMeta, v1alpha1.URLAnnotation, moment.URL)
	}
	if slices.Contains([]Type{RolledBack, Halted, Blocked, DriftRepaired}, moment.Type) {
		event.Type = corev1.EventTypeWarning
	}
	return event
}
