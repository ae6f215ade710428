package manifest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/util/workqueue"
	kubeyaml "sigs.k8s.io/yaml"

	"github.com/slipway/slipway/internal/content"
)

// Parse reads the YAML or JSON documents of one file, with List kinds
// flattened. Scalars mean what they mean to kubectl.
func Parse(file string, data []byte) ([]Document, error) {
	return (&parser{file: file}).parse(data, 0)
}

// ParseRendered reads what a template made, which starts after offset lines of
// its file. Of a key that is given twice the last counts, as it does for Helm:
// those who release a chart seldom wrote it.
func ParseRendered(file string, data []byte, offset int) ([]Document, error) {
	return (&parser{file: file, lastKeyWins: true}).parse(data, offset)
}

// parser reads one file.
type parser struct {
	file        string
	lastKeyWins bool
	aliases     aliases
	values      ValueCount
}

func (r *parser) parse(text []byte, offset int) ([]Document, error) {
	text, err := DecodeText(r.file, text)
	if err != nil {
		return nil, err
	}
	pieces, isJSON := splitJSON(text)
	if !isJSON {
		pieces = splitYAML(text)
	}
	var documents []Document
	for _, batch := range batchesOf(pieces) {
		readings := make([]reading, len(batch))
		for i, piece := range batch {
			piece.offset += offset
			readings[i] = reading{piece: piece, isJSON: isJSON, document: Document{File: r.file, offset: piece.offset}}
		}
		workqueue.ParallelizeUntil(context.Background(), runtime.GOMAXPROCS(0), len(readings), func(i int) { readings[i].err = readings[i].scan(r.lastKeyWins) })
		// Aliases are counted over the whole file, before any is expanded.
		for i := range readings {
			one := &readings[i]
			if one.err == nil {
				if alias := r.aliases.excess(one.document.node); alias != nil {
					one.err = tooManyAliases(r.file, one.offset+alias.Line)
				}
			}
			if one.err != nil {
				readings = readings[:i+1]
				break
			}
		}
		workqueue.ParallelizeUntil(context.Background(), runtime.GOMAXPROCS(0), len(readings), func(i int) {
			if one := &readings[i]; one.err == nil {
				one.found, one.err = one.decode()
			}
		})
		for _, one := range readings {
			if one.err != nil {
				return nil, one.err
			}
			if err := r.values.Add(one.found); err != nil {
				return nil, err
			}
			documents = append(documents, one.found...)
			if err := content.CheckLimits(len(documents), 0); err != nil {
				return nil, fmt.Errorf("%s: %w", r.file, err)
			}
		}
	}
	return documents, nil
}

// reading is one piece on its way to being documents.
type reading struct {
	piece
	isJSON   bool
	document Document

	found []Document
	err   error
}

// scan checks the syntax and the keys, and expands nothing.
func (r *reading) scan(lastKeyWins bool) error {
	file := r.document.File
	if err := r.checkSize(file); err != nil {
		return err
	}
	node, err := parseNode(r.text)
	if err != nil && !r.isJSON { // JSON has escapes that YAML lacks; it only loses its line numbers.
		return syntaxError(file, r.piece, err, parseNode)
	}
	r.document.node = node
	if key, problem := badKey(node, lastKeyWins); key != nil {
		return fmt.Errorf("%s:%d: %s", file, r.offset+key.Line, problem)
	}
	return nil
}

func (r *reading) decode() (_ []Document, err error) {
	text, document := r.text, r.document
	if !r.isJSON {
		document.Text = text
		if text, err = kubeyaml.YAMLToJSON(text); err != nil {
			return nil, syntaxError(document.File, r.piece, err, kubeyaml.YAMLToJSON)
		}
	}
	var value any
	if err := kubejson.Unmarshal(text, &value); err != nil {
		return nil, document.Errorf("", "a number is out of range") // Nothing else fails in valid JSON, and the error would quote it.
	}
	if value == nil {
		return nil, nil
	}
	return document.flatten(value)
}

// parseNode reads the one document in text, which is nil if there is none.
func parseNode(text []byte) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var root, rest yaml.Node
	if err := decoder.Decode(&root); err != nil {
		if errors.Is(err, io.EOF) {
			return nil, nil
		}
		return nil, err
	}
	// Text after a complete document would otherwise be dropped silently.
	switch err := decoder.Decode(&rest); {
	case err == nil:
		return nil, errors.New("a second document needs `---` on a line of its own")
	case !errors.Is(err, io.EOF):
		return nil, err
	}
	return root.Content[0], nil
}

// flatten returns the document with value as its object, or the items of a List.
func (d Document) flatten(value any) ([]Document, error) {
	fields, ok := value.(map[string]any)
	if !ok {
		return nil, d.Errorf("", "not a Kubernetes object: expected a mapping with apiVersion and kind")
	}
	d.Object = &unstructured.Unstructured{Object: fields}
	if err := d.refuseSOPS(); err != nil {
		return nil, err
	}
	listed, hasItems := fields["items"]
	if kind := d.Object.GetKind(); hasItems && kind != "" && !strings.HasSuffix(kind, "List") && fields["metadata"] == nil && fields["apiVersion"] == "v1" {
		return nil, d.Errorf("kind", "the kind of a list of objects is List, not %q", kind)
	}
	if !hasItems || !strings.HasSuffix(d.Object.GetKind(), "List") {
		return []Document{d}, nil
	}
	items, ok := listed.([]any)
	if !ok && listed != nil {
		return nil, d.Errorf("items", "the items of a %s must be a list", d.Object.GetKind())
	}
	_, itemNodes := child(d.node, "items")
	var documents []Document
	for i, item := range items {
		inner := d
		inner.Text = nil
		if _, node := child(itemNodes, strconv.Itoa(i)); node != nil {
			inner.node = node
		}
		// The API server leaves the type off the items of a typed list.
		if fields, ok := item.(map[string]any); ok && fields["kind"] == nil && fields["apiVersion"] == nil && d.Object.GetKind() != "List" {
			fields["apiVersion"], fields["kind"] = d.Object.GetAPIVersion(), strings.TrimSuffix(d.Object.GetKind(), "List")
		}
		flattened, err := inner.flatten(item)
		if err != nil {
			return nil, err
		}
		documents = append(documents, flattened...)
	}
	return documents, nil
}
