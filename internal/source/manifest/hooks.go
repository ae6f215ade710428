package manifest

import (
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/hook"
)

// DropIdleHooks leaves out, with a note, the hooks of Helm and Argo CD that never run. Tests are among
// those unless runsTests is set. It also names a hook that has only generateName.
func DropIdleHooks(source Source, runsTests bool) Source {
	kept := Source{Kustomizations: source.Kustomizations, Notes: source.Notes}
	for _, document := range source.Documents {
		object, found := document.Object, hook.Of(document.Object)
		if found != nil && object.GetName() == "" { // The object of an earlier run is replaced, so one name will do.
			object.SetName(strings.TrimRight(object.GetGenerateName(), "-."))
			object.SetGenerateName("")
		}
		var why string
		switch {
		case found == nil:
		case found.Unknown != "":
			why = "is a hook for the unknown event " + found.Unknown
		case len(found.Events) == 0:
			why = "is a Skip hook"
		case !runsTests && !slices.ContainsFunc(found.Events, func(event hook.Event) bool { return event != hook.Test }):
			why = "is a test"
		}
		if why == "" {
			kept.Documents = append(kept.Documents, document)
			continue
		}
		annotation := hook.HelmAnnotation
		if object.GetAnnotations()[hook.ArgoAnnotation] != "" {
			annotation = hook.ArgoAnnotation
		}
		kept.Notes = append(kept.Notes, document.Errorf("metadata.annotations."+annotation, "%s %s, and was skipped", v1alpha1.ReferenceTo(object).Describe(), why).Error())
	}
	return kept
}
