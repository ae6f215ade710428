package sops

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/slipway/slipway/internal/source/manifest"
)

const stringTag = "!!str"

// file is a file of any format, as YAML documents.
type file struct {
	documents []*yaml.Node
	// write returns the documents in the file's format.
	write func() ([]byte, error)
}

var (
	dotenvMAC  = regexp.MustCompile(`(?m)^sops_mac=`)
	iniSection = regexp.MustCompile(`(?m)^\[sops\][ \t]*$`)
)

// parse tells the format by the text, since a name need not show it.
func parse(name string, text []byte) (file, error) {
	if err := manifest.CheckSize(name, text); err != nil {
		return file{}, err
	}
	switch {
	case dotenvMAC.Match(text):
		return parseDotenv(name, text)
	case iniSection.Match(text):
		return parseINI(name, text)
	case json.Valid(text):
		return parseJSON(name, text)
	}
	return parseYAML(name, text)
}

func textNode(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: stringTag, Value: text}
}

func documentOf(root *yaml.Node) []*yaml.Node {
	return []*yaml.Node{{Kind: yaml.DocumentNode, Content: []*yaml.Node{root}}}
}

func parseYAML(name string, text []byte) (file, error) {
	var documents []*yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		document := &yaml.Node{}
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			break
		} else if err != nil { // It may quote a value.
			return file{}, cmp.Or(manifest.CheckSyntax(name, text), fmt.Errorf("%s: has values that are encrypted with SOPS, but is not in a format that SOPS writes", name))
		}
		documents = append(documents, document)
	}
	return file{documents, func() ([]byte, error) {
		var out bytes.Buffer
		encoder := yaml.NewEncoder(&out)
		for _, document := range documents {
			if err := cmp.Or(styleStrings(document), encoder.Encode(document)); err != nil {
				return nil, err
			}
		}
		err := encoder.Close()
		return out.Bytes(), err
	}}, nil
}

// misread matches the strings that the YAML library may write in a style that it reads back as another value.
var misread = regexp.MustCompile(`(?s)^(<<$|\n|[\s\x{85}\x{2028}\x{2029}].*\n)`)

// styleStrings quotes each decrypted string that needs it, such as "yes", which kubectl would take for true.
// Those are the nodes that have no column.
func styleStrings(node *yaml.Node) error {
	switch {
	case node.Kind != yaml.ScalarNode || node.Tag != stringTag || node.Column != 0:
	case misread.MatchString(node.Value) && utf8.ValidString(node.Value):
		node.Style = yaml.DoubleQuotedStyle
	default:
		var styled yaml.Node
		if err := styled.Encode(node.Value); err != nil {
			return err
		}
		node.Tag, node.Value, node.Style = styled.Tag, styled.Value, styled.Style
	}
	for _, inner := range node.Content {
		if err := styleStrings(inner); err != nil {
			return err
		}
	}
	return nil
}

// parseJSON also reads a binary file, which SOPS stores as the JSON string "data".
func parseJSON(name string, text []byte) (file, error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	root, err := readJSON(decoder)
	if err != nil {
		return file{}, fmt.Errorf("%s: is not valid JSON", name)
	}
	return file{documentOf(root), func() ([]byte, error) {
		if data := valueOf(root, "data"); len(root.Content) == 2 && data != nil && data.Tag == stringTag && !strings.EqualFold(path.Ext(name), ".json") {
			return []byte(data.Value), nil
		}
		var out bytes.Buffer
		err := json.Indent(&out, append(appendJSON(nil, root), '\n'), "", "\t")
		return out.Bytes(), err
	}}, nil
}

// readJSON keeps the order of keys, on which the MAC depends.
func readJSON(decoder *json.Decoder) (*yaml.Node, error) {
	token, err := decoder.Token()
	switch token := token.(type) {
	case string:
		return textNode(token), nil
	case json.Delim:
		node := &yaml.Node{Kind: yaml.SequenceNode}
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for decoder.More() {
			inner, err := readJSON(decoder)
			if err != nil {
				return nil, err
			}
			node.Content = append(node.Content, inner)
		}
		_, err := decoder.Token()
		return node, err
	case nil:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}, err
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(token)}, nil
}

func appendJSON(out []byte, node *yaml.Node) []byte {
	switch tag := node.ShortTag(); {
	case tag == stringTag || tag == "!!timestamp":
		quoted, _ := json.Marshal(node.Value) // A string always encodes.
		return append(out, quoted...)
	case tag == "!!float":
		number, _ := strconv.ParseFloat(node.Value, 64) // Infinity becomes 0, but JSON cannot have had one.
		text, _ := json.Marshal(number)
		return append(out, text...)
	case node.Kind == yaml.ScalarNode:
		return append(out, node.Value...)
	}
	brackets, separators := "[]", ",,"
	if node.Kind == yaml.MappingNode {
		brackets, separators = "{}", ",:"
	}
	out = append(out, brackets[0])
	for i, inner := range node.Content {
		if i > 0 {
			out = append(out, separators[i%2])
		}
		out = appendJSON(out, inner)
	}
	return append(out, brackets[1])
}
