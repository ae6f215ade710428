// Package change says how what clusters get differs between two releases.
// Nothing that it returns holds a value of a Secret. Its JSON is a public contract.
package change

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/charts"
	"github.com/slipway/slipway/internal/content/pruning"
)

// Action is what becomes of an object.
type Action string

// The actions.
const (
	Create Action = "Create"
	Change Action = "Change"
	Prune  Action = "Prune"
	// Keep is for an object that leaves the release, and is protected from pruning.
	Keep Action = "Keep"
)

// Object is one object that differs.
type Object struct {
	v1alpha1.ObjectReference `json:",inline"`

	Action Action `json:"action"`
	// Message says why an object is kept, or when a hook runs.
	Message string `json:"message,omitempty"`
	// Diff is the hunks of a unified diff of its YAML.
	Diff string `json:"diff,omitempty"`
	// NoRollback is set if either manifest asks a rollback to leave the object as it is.
	NoRollback bool `json:"-"`
	// IsHook is set for a hook of Helm or Argo CD.
	IsHook bool `json:"-"`
}

// Group is clusters that have the same changes.
type Group struct {
	// Clusters is empty if the group is every cluster, or every cluster of Variant.
	Clusters  []string             `json:"clusters,omitempty"`
	Variant   v1alpha1.VariantName `json:"variant,omitempty"`
	Objects   []Object             `json:"objects"`
	Unchanged int                  `json:"unchanged"`
	// Chart has the differences in a chart's values, files and options. Only Stored finds them.
	Chart   []Object     `json:"chart,omitempty"`
	Loss    pruning.Loss `json:"-"`
	unknown []Unknown
	// hasRepeats is set if two objects of the new side were taken for one.
	hasRepeats bool
}

// Compare lists what differs, in order of identity. Either side may be empty, and neither has a Chart.
// The hooks of the operation count as changes. It is empty if the two are only being compared.
func Compare(before, after charts.Preview, operation v1alpha1.Operation, scopes *Scopes, withDiffs bool) (Group, error) {
	return compare(before, after, operation, scopes, withDiffs, nil)
}

// compare hides more in the diffs if strict is not nil.
func compare(before, after charts.Preview, operation v1alpha1.Operation, scopes *Scopes, withDiffs bool, strict *redactor) (Group, error) {
	was, will := scopes.identify(before.Content), scopes.identify(after.Content)
	all := maps.Clone(was)
	maps.Copy(all, will)
	group := Group{Objects: []Object{}, Loss: pruning.Between(before.Content, after.Content), hasRepeats: len(will) < len(after.Content.Objects)}
	// An object that has become a hook stays.
	group.Loss.Pruned = slices.DeleteFunc(group.Loss.Pruned, func(reference v1alpha1.ObjectReference) bool { return will[reference] != nil })
	for _, reference := range slices.SortedFunc(maps.Keys(all), v1alpha1.ObjectReference.Compare) {
		from, to := was[reference], will[reference]
		wasHook, willHook := hookOf(from, before.Content), hookOf(to, after.Content)
		changed := Object{ObjectReference: reference, Action: Change, Message: runsAs(to, willHook, operation), IsHook: willHook != nil}
		changed.NoRollback = from != nil && (object.NoRollback(from) || to != nil && object.NoRollback(to))
		var masks masker
		shownFrom, shownTo := masks.mask("", drawsOf(from, before), drawsOf(to, after))
		isIdle := willHook != nil && changed.Message == "" && operation != ""
		if len(masks.fields) > 0 && !isIdle {
			group.unknown = append(group.unknown, Unknown{reference, masks.fields, changed.IsHook})
		}
		switch {
		case to == nil && wasHook != nil: // Nothing prunes it.
			if changed.Message, changed.IsHook = runsAs(from, wasHook, operation), true; changed.Message != "" && operation == v1alpha1.OperationDelete {
				group.Objects = append(group.Objects, changed)
			}
			continue
		case isIdle && (operation != v1alpha1.OperationUpgrade || !mayRunLater(willHook) || same(shownFrom, shownTo)):
			continue
		case isIdle:
			changed.Message = "a hook that this release does not run"
		case from == nil:
			changed.Action = Create
		case to == nil:
			changed.Action = Prune
			if changed.Message = pruning.Protection(reference.GroupKind(), pruning.ConsentOf(from)); changed.Message != "" {
				changed.Action = Keep
			}
		case changed.Message == "" && same(shownFrom, shownTo):
			group.Unchanged++
			continue
		}
		if withDiffs && changed.Action != Keep {
			var err error
			if changed.Diff, err = diff(shownFrom, shownTo, strict); err != nil {
				return Group{}, fmt.Errorf("comparing %s: %w", reference.Describe(), err)
			}
		}
		group.Objects = append(group.Objects, changed)
	}
	return group, nil
}

func drawsOf(object *unstructured.Unstructured, in charts.Preview) draws {
	if object == nil {
		return draws{}
	}
	return draws{object.Object, cmp.Or(in.Again[object], object).Object}
}

// same takes 2 and 2.0 for one number, as stored content does.
func same(a, b any) bool {
	if reflect.DeepEqual(a, b) {
		return true
	}
	textA, errA := json.Marshal(a)
	textB, errB := json.Marshal(b)
	return errA == nil && errB == nil && bytes.Equal(textA, textB)
}

// diff is given nil for an object that is absent.
func diff(from, to any, strict *redactor) (string, error) {
	from, to = conceal(from, nil), conceal(to, from)
	if isSensitive(from) || isSensitive(to) {
		strict = strict.forSensitive()
	}
	if strict != nil {
		from, to = strict.object(from, nil), strict.object(to, from)
	}
	var before, after []byte
	var errBefore, errAfter error
	if from != nil {
		before, errBefore = yaml.Marshal(from)
	}
	if to != nil {
		after, errAfter = yaml.Marshal(to)
	}
	if err := cmp.Or(errBefore, errAfter); err != nil {
		return "", err
	}
	return hunks(string(before), string(after)), nil
}

func hunks(before, after string) string {
	unified := udiff.Unified("before", "after", before, after)
	return unified[max(0, strings.Index(unified, "@@")):]
}
