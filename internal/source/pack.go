package source

import (
	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/content/render"
)

// Pack returns the package of each variant, and the Content that refers to them. That has no revision and no options.
func Pack(variants []Variant) (reference v1alpha1.Content, packages []content.Package, _ error) {
	for _, variant := range variants {
		packed, err := content.Pack(variant.Content)
		if err != nil {
			return v1alpha1.Content{}, nil, err
		}
		packages = append(packages, packed)
		reference.UsesVariables = reference.UsesVariables || render.UsesVariables(variant.Content.Chart)
		if variant.Name == "" {
			reference.Digest = packed.Digest
		} else {
			reference.Variants = append(reference.Variants, v1alpha1.VariantContent{Name: variant.Name, Digest: packed.Digest})
		}
	}
	return reference, packages, nil
}
