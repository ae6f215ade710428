package steering

import (
	"encoding/json"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// A Rollout keeps a copy of its annotations, so that an object which is deleted can be made again as it was steered.

// Keep returns the copy of a Rollout's annotation on an object, which is empty if there is none.
// It leaves out since when a Service selects its revision: that starts again with the Service.
func Keep(object *unstructured.Unstructured, rollout string) string {
	state := read(object, rollout)
	if state.Selection != nil {
		state.Selection.Since = metav1.MicroTime{}
	}
	return state.encode()
}

// ToStable changes a copy so that it gives all traffic to one revision.
func ToStable(kept, revision string) string {
	state := decode(kept)
	if state.Selection != nil {
		state.Selection.Revision = revision
	}
	if state.Split != nil {
		state.Split.Weight, state.Split.Rules, state.Split.Experiment = 0, Rules{}, nil
	}
	return state.encode()
}

// Resume steers a manifest by the copies of its Rollouts.
func Resume(manifest *unstructured.Unstructured, kept map[string]string) {
	if len(kept) == 0 {
		return
	}
	former := manifest.DeepCopy()
	var earlier []string
	for rollout, text := range kept {
		state := decode(text)
		write(former, rollout, state)
		earlier = slices.AppendSeq(earlier, maps.Keys(state.Earlier))
	}
	Overlay(manifest, former, earlier)
}

func decode(text string) steering {
	var found steering
	if json.Unmarshal([]byte(text), &found) != nil || found.Format != format {
		return steering{}
	}
	return found
}

func (s steering) encode() string {
	if s.Selection == nil && s.Split == nil {
		return ""
	}
	s.Format = format
	text, _ := json.Marshal(s) // It has only strings, numbers and times.
	return string(text)
}
