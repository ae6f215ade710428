package charts

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
)

const (
	schemaFile = "values.schema.json"
	schemaURL  = "file:///" + schemaFile
)

// validate checks the values against the schema of each enabled chart. Helm's own check would load whatever a schema refers to.
func (c *child) validate(chart *helmchart.Chart, values map[string]any) error {
	var failures []error
	if chart.Schema != nil {
		failures = append(failures, c.validateOne(chart.ChartFullPath()+"/"+schemaFile, chart.Schema, values))
	}
	for _, dependency := range slices.SortedFunc(slices.Values(chart.Dependencies()), func(a, b *helmchart.Chart) int { return strings.Compare(a.Name(), b.Name()) }) {
		if own, ok := values[dependency.Name()].(map[string]any); ok {
			failures = append(failures, c.validate(dependency, own))
		}
	}
	return errors.Join(failures...)
}

func (c *child) validateOne(name string, text []byte, values map[string]any) error {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	dropFragments(document, ownIDs(document))
	compiler, loader := jsonschema.NewCompiler(), &noLoader{}
	compiler.UseLoader(loader)
	var schema *jsonschema.Schema
	if err = compiler.AddResource(schemaURL, document); err == nil {
		schema, err = compiler.Compile(schemaURL)
	}
	switch {
	case loader.file != "":
		return fmt.Errorf("%s refers to the file %s, and a schema may not read files", name, loader.file)
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	case len(loader.remote) > 0:
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s refers to %s, which is not fetched, so any value is accepted there", name, slices.Min(loader.remote)))
		dropExclusions(schema, loader.remote)
	}
	err = schema.Validate(values)
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok && c.chart.Sensitive {
		return fmt.Errorf("the values do not meet %s:\n%s", name, strings.Join(brokenRules(failure), "\n"))
	} else if err != nil {
		_, details, _ := strings.Cut(err.Error(), "\n") // The first line has only schemaURL.
		return fmt.Errorf("the values do not meet %s:\n%s", name, details)
	}
	return nil
}

// brokenRules names each value that is invalid, and the schema's keyword that it fails. Unlike the library's message, it quotes no value.
func brokenRules(failure *jsonschema.ValidationError) (lines []string) {
	if len(failure.Causes) == 0 {
		return []string{fmt.Sprintf("- at '/%s': %s", strings.Join(failure.InstanceLocation, "/"), strings.Join(failure.ErrorKind.KeywordPath(), "/"))}
	}
	for _, cause := range failure.Causes {
		lines = append(lines, brokenRules(cause)...)
	}
	slices.Sort(lines)
	return lines
}

// noLoader loads nothing. It refuses a file, and takes any other document for a schema that accepts everything.
type noLoader struct {
	file   string
	remote []string
}

func (l *noLoader) Load(address string) (any, error) {
	if strings.HasPrefix(strings.ToLower(address), "file:") {
		l.file = address
		return nil, errors.ErrUnsupported
	}
	l.remote = append(l.remote, address)
	return map[string]any{}, nil
}

// eachObject visits every JSON object of a document.
func eachObject(value any, visit func(map[string]any)) {
	elements, _ := value.([]any)
	if object, ok := value.(map[string]any); ok {
		visit(object)
		elements = slices.Collect(maps.Values(object))
	}
	for _, element := range elements {
		eachObject(element, visit)
	}
}

// ownIDs are the addresses that a schema gives to itself and to its parts.
func ownIDs(document any) (ids []string) {
	eachObject(document, func(object map[string]any) {
		for _, key := range []string{"$id", "id"} {
			if id, ok := object[key].(string); ok {
				ids = append(ids, strings.TrimSuffix(id, "#"))
			}
		}
	})
	return ids
}

// dropFragments makes each reference to a part of another document one to all of it, since what noLoader gives has no parts.
func dropFragments(document any, own []string) {
	eachObject(document, func(object map[string]any) {
		reference, _ := object["$ref"].(string)
		address, _, _ := strings.Cut(reference, "#")
		parsed, err := url.Parse(address)
		if err != nil || address == "" || parsed.Host == "json-schema.org" { // The library has the metaschemas.
			return
		}
		if !slices.ContainsFunc(append(own, schemaURL), func(id string) bool {
			return id == address || strings.HasSuffix(id, "/"+strings.TrimLeft(address, "./"))
		}) {
			object["$ref"] = address
		}
	})
}
