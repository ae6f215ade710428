package placement

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/source"
	"github.com/slipway/slipway/internal/source/sops"
)

// SourceInputs is a spec.source with the specs of the Sources that it names. It lacks those that do not exist.
type SourceInputs struct {
	Spec    *v1alpha1.PlacementSource
	Sources map[v1alpha1.SourceName]v1alpha1.SourceSpec
}

// SourceInputs reads the spec.source of a file, or without one that of the hub's Placement. Its Spec is nil if there is none.
func (c *Client) SourceInputs(ctx context.Context, name string, file *File) (inputs SourceInputs, err error) {
	var placement *v1alpha1.Placement
	if file != nil {
		placement = &file.placement
	} else if placement, err = wiring.Find[v1alpha1.Placement](ctx, c.Hub, c.key(name)); placement == nil {
		return inputs, err
	}
	if inputs = (SourceInputs{placement.Spec.Source, map[v1alpha1.SourceName]v1alpha1.SourceSpec{}}); inputs.Spec == nil {
		return inputs, nil
	}
	for _, name := range []v1alpha1.SourceName{inputs.Spec.Name, inputs.Spec.ValuesSource()} {
		if name == "" {
			continue
		}
		if found, err := wiring.Find[v1alpha1.Source](ctx, c.Hub, c.key(string(name))); err != nil {
			return inputs, err
		} else if found != nil {
			inputs.Sources[name] = found.Spec
		}
	}
	return inputs, nil
}

// FillMasked replaces each value that could not be decrypted by the one that the latest release has in its place, if it has one.
// A plan then shows the other changes alone.
func (c *Client) FillMasked(ctx context.Context, name string, variants []source.Variant) error {
	snapshot, err := report.Read(ctx, c.Hub, c.key(name), false)
	if err != nil || snapshot.Latest() == nil {
		return err
	}
	released := snapshot.Latest().Spec.Content
	for _, variant := range variants {
		digest := released.Digest
		if i := slices.IndexFunc(released.Variants, func(v v1alpha1.VariantContent) bool { return v.Name == variant.Name }); i >= 0 {
			digest = released.Variants[i].Digest
		}
		if digest == "" {
			continue
		}
		before, err := content.Fetch(ctx, c.Hub, c.Tenant, digest)
		if err == nil {
			err = fillContent(variant.Content, before)
		}
		if err != nil && !apierrors.IsNotFound(err) && !errors.Is(err, content.ErrInvalid) { // The plan reports those.
			return err
		}
	}
	return nil
}

func fillContent(masked, before content.Content) error {
	objects := map[v1alpha1.ObjectReference]*unstructured.Unstructured{}
	for _, object := range before.Objects {
		objects[v1alpha1.ReferenceTo(object)] = object
	}
	for i, object := range masked.Objects {
		if known := objects[v1alpha1.ReferenceTo(object)]; known != nil {
			masked.Objects[i] = object.DeepCopy() // Variants share objects.
			fill(masked.Objects[i].Object, known.Object)
		}
	}
	if masked.Chart == nil || before.Chart == nil {
		return nil
	}
	values, err := content.DecodeValues(masked.Chart.Values)
	known, errKnown := content.DecodeValues(before.Chart.Values)
	if err = cmp.Or(err, errKnown); err == nil {
		fill(values, known)
		masked.Chart.Values, err = content.EncodeValues(values)
	}
	return err
}

// fill changes mappings and lists in place.
func fill(masked, known any) any {
	switch masked := masked.(type) {
	case map[string]any:
		others, _ := known.(map[string]any)
		for key, value := range masked {
			masked[key] = fill(value, others[key])
		}
	case []any:
		others, _ := known.([]any)
		for i := range min(len(masked), len(others)) {
			masked[i] = fill(masked[i], others[i])
		}
	case string:
		decoded, _ := base64.StdEncoding.DecodeString(masked) // It may be a Secret's data.
		if known != nil && strings.Contains(masked+string(decoded), sops.Placeholder) {
			return known
		}
	}
	return masked
}
