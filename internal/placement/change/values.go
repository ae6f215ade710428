package change

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/phrase"
	"github.com/slipway/slipway/internal/source/manifest"
)

const (
	// maxValuesFile is the largest values.yaml whose keys are compared. A larger one counts as any other file.
	maxValuesFile = 1 << 20
	maxPathLength = 300
)

// compareCharts says which of a chart's values, files and options differ. Any value or file may hold a secret, so it gives only their names.
// Either chart may be nil, and so may strict.
func compareCharts(before, after *content.Chart, strict *redactor) (parts []Object) {
	if after == nil {
		return nil
	}
	action := Change
	if before == nil {
		action = Create
	}
	add := func(name, was, will string) {
		if was == will {
			return
		}
		if strict != nil {
			name = strict.text(name)
		}
		parts = append(parts, Object{ObjectReference: v1alpha1.ObjectReference{Kind: "Chart", Name: name}, Action: action, Diff: hunks(was, will)})
	}
	addKeys := func(name string, was, will map[string]any) {
		add(name, listKeys(was, will, hidden, strict), listKeys(will, was, hiddenChanged, strict))
	}
	addKeys("values", flatten(givenValues(cmp.Or(before, &content.Chart{}))), flatten(givenValues(after)))
	if before == nil {
		return parts
	}
	was, will := filesOf(before), filesOf(after)
	for _, file := range after.Files {
		if earlier, existed := was[file.Name].([]byte); existed && !bytes.Equal(earlier, file.Data) {
			addKeys(file.Name, flatten(valuesIn(content.File{Name: file.Name, Data: earlier})), flatten(valuesIn(file)))
		}
	}
	addKeys("files", was, will)
	add("options", optionsOf(before), optionsOf(after))
	return parts
}

// listKeys has a line for each key whose value the other side lacks. changed stands for a value if the other side has the key too.
func listKeys(side, other map[string]any, changed string, strict *redactor) string {
	var lines []string
	for key, value := range side {
		mark := hidden
		if otherValue, has := other[key]; has && reflect.DeepEqual(value, otherValue) {
			continue
		} else if has {
			mark = changed
		}
		if strict != nil {
			key = strict.text(key)
		}
		lines = append(lines, strings.ReplaceAll(key, "\n", " ")+": "+mark+"\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func optionsOf(chart *content.Chart) string {
	return fmt.Sprintf("releaseName: %s\nskipCRDs: %t\ntest: %t\nwait: %t\n", chart.ReleaseName, chart.SkipCRDs, chart.Test, chart.Wait)
}

func filesOf(chart *content.Chart) map[string]any {
	files := make(map[string]any, len(chart.Files))
	for _, file := range chart.Files {
		files[file.Name] = file.Data
	}
	return files
}

func givenValues(chart *content.Chart) map[string]any {
	values, _ := content.DecodeValues(chart.Values) // The preview reports the error.
	return values
}

// valuesIn is nil unless the file is a values.yaml that can be read.
func valuesIn(file content.File) (values map[string]any) {
	if path.Base(file.Name) != "values.yaml" || len(file.Data) > maxValuesFile || manifest.CheckSize(file.Name, file.Data) != nil || yaml.Unmarshal(file.Data, &values) != nil {
		return nil
	}
	return values
}

// flatten has each value by its path.
func flatten(values map[string]any) map[string]any {
	flat := map[string]any{}
	eachValue("", values, func(path string, value any) { flat[path] = value })
	return flat
}

// eachValue visits values by their paths, such as "image.tag". A list is one value, since Helm replaces it as a whole.
func eachValue(prefix string, values map[string]any, visit func(path string, value any)) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		path := phrase.Shorten(prefix+key, maxPathLength)
		if inner, _ := values[key].(map[string]any); len(inner) > 0 {
			eachValue(path+".", inner, visit)
		} else {
			visit(path, values[key])
		}
	}
}
