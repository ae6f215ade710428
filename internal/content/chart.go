package content

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/slipway/slipway/api/v1alpha1"
)

// A chart is stored in the same chunks as manifests, as lines that look like objects: one for the
// Chart, and one for each piece of a file. So editing a template or a value rewrites one chunk.
const (
	chartAPIVersion = "content.slipway.dev/v1"
	chartKind       = "Chart"
	fileKind        = "ChartFile"
	// maxPiece keeps the line of a piece within what one Secret holds, even if it does not compress.
	maxPiece = 512 << 10
)

// Chart is a Helm chart with its values, which each cluster renders for itself.
type Chart struct {
	// ReleaseName is .Release.Name.
	ReleaseName string `json:"releaseName"`
	// Files are the chart's, sorted by name. A dependency is a folder under charts/, and never an archive.
	Files []File `json:"-"`
	// Values are the user's, merged, as EncodeValues writes them. They go over the chart's own.
	Values string `json:"values,omitempty"`

	// Sensitive is set if some of the values, the user's or the chart's own, were encrypted.
	Sensitive bool `json:"sensitive,omitempty"`
	// SkipCRDs leaves out the folder crds/.
	SkipCRDs bool `json:"skipCRDs,omitempty"`
	// Wait makes post hooks wait until the release is healthy.
	Wait bool `json:"wait,omitempty"`
	// Test makes the chart's tests a part of the verdict.
	Test bool `json:"test,omitempty"`

	// Recipe is set by the hub. It has the rules that apply to one cluster, for its agent to apply after rendering.
	// Its overrides have no clusterSelector, and their variables are already replaced.
	Recipe v1alpha1.Recipe `json:"recipe,omitzero"`
}

// File is one file of a chart.
type File struct {
	// Name is its path within the chart.
	Name string
	Data []byte
}

// piece is a part of a File.
type piece struct {
	File   string `json:"file"`
	Offset int    `json:"offset"`
	Data   []byte `json:"data"`
}

// lines returns the objects that store the chart. The first has everything but the files.
func (c *Chart) lines() ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	add := func(kind, name string, spec any) error {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(spec)
		objects = append(objects, &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": chartAPIVersion, "kind": kind, "metadata": map[string]any{"name": name}, "spec": fields,
		}})
		return err
	}
	err := add(chartKind, "values", c)
	for _, file := range c.Files {
		for offset := 0; offset == 0 || offset < len(file.Data); offset += maxPiece {
			data := file.Data[offset:min(offset+maxPiece, len(file.Data))]
			err = cmp.Or(err, add(fileKind, fmt.Sprintf("%s@%d", file.Name, offset), &piece{file.Name, offset, data}))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("encoding the chart: %w", err)
	}
	return objects, nil
}

// splitChart is the inverse of lines. It also returns the other objects.
func splitChart(objects []*unstructured.Unstructured) (*Chart, []*unstructured.Unstructured, error) {
	chart := &Chart{}
	var pieces []piece
	var others []*unstructured.Unstructured
	for _, object := range objects {
		var into any = chart
		if object.GetAPIVersion() != chartAPIVersion {
			others = append(others, object)
			continue
		} else if object.GetKind() == fileKind {
			pieces = append(pieces, piece{})
			into = &pieces[len(pieces)-1]
		}
		// The decoder's error is dropped because it may quote a value.
		if spec, _ := object.Object["spec"].(map[string]any); runtime.DefaultUnstructuredConverter.FromUnstructured(spec, into) != nil {
			return nil, nil, fmt.Errorf("%w: its chart cannot be read", ErrInvalid)
		}
	}
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Offset, b.Offset)) })
	for i, piece := range pieces {
		if i == 0 || piece.File != pieces[i-1].File {
			chart.Files = append(chart.Files, File{Name: piece.File})
		}
		file := &chart.Files[len(chart.Files)-1]
		file.Data = append(file.Data, piece.Data...)
	}
	return chart, others, nil
}
