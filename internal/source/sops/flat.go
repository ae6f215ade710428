package sops

import (
	"bytes"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	"gopkg.in/ini.v1"
)

// flatMetadata is the metadata of a dotenv or INI file, whose keys spell out paths, as in age__list_0__map_enc.
type flatMetadata map[string]string

// addTo adds the metadata to a mapping, as a YAML file would have it.
func (f flatMetadata) addTo(root *yaml.Node) error {
	found := metadata{LastModified: f["lastmodified"], MAC: f["mac"], MACOnlyEncrypted: strings.EqualFold(f["mac_only_encrypted"], "true")}
	for i := 0; f[fmt.Sprintf("age__list_%d__map_enc", i)] != ""; i++ {
		prefix := fmt.Sprintf("age__list_%d__map_", i)
		found.Age = append(found.Age, ageEntry{f[prefix+"recipient"], strings.ReplaceAll(f[prefix+"enc"], `\n`, "\n")})
	}
	for key := range f {
		if strings.HasPrefix(key, "key_groups__") {
			found.KeyGroups = []struct{}{{}}
		}
	}
	node := &yaml.Node{}
	root.Content = append(root.Content, textNode(metadataKey), node)
	return node.Encode(found)
}

func parseDotenv(name string, text []byte) (file, error) {
	root, flat := &yaml.Node{Kind: yaml.MappingNode}, flatMetadata{}
	var comments string
	for i, line := range strings.Split(string(text), "\n") {
		key, value, isPair := strings.Cut(line, "=")
		switch own, isMetadata := strings.CutPrefix(key, metadataKey+"_"); {
		case line == "":
		case line[0] == '#':
			comments += line + "\n"
		case !isPair:
			return file{}, fmt.Errorf("%s:%d: expected KEY=VALUE, as SOPS writes it", name, i+1)
		case isMetadata:
			flat[own] = value
		default:
			keyNode, valueNode := textNode(key), textNode(strings.ReplaceAll(value, `\n`, "\n"))
			keyNode.HeadComment, valueNode.Line, comments = comments, i+1, ""
			root.Content = append(root.Content, keyNode, valueNode)
		}
	}
	root.FootComment = comments
	pairs := len(root.Content)
	return file{documentOf(root), func() ([]byte, error) {
		var out bytes.Buffer
		for i := 0; i < pairs; i += 2 {
			fmt.Fprintf(&out, "%s%s=%s\n", root.Content[i].HeadComment, root.Content[i].Value, strings.ReplaceAll(root.Content[i+1].Value, "\n", `\n`))
		}
		return append(out.Bytes(), root.FootComment...), nil
	}}, flat.addTo(root)
}

func parseINI(name string, text []byte) (file, error) {
	read, err := ini.LoadSources(ini.LoadOptions{AllowNonUniqueSections: true}, text)
	if err != nil { // It quotes a line.
		return file{}, fmt.Errorf("%s: has the section of SOPS, but is not a valid INI file", name)
	}
	flat := flatMetadata(read.Section(metadataKey).KeysHash())
	read.DeleteSection(metadataKey)
	root := &yaml.Node{Kind: yaml.MappingNode}
	var updates []func()
	for _, section := range read.Sections() {
		// The section's comment is encrypted as one of its keys' is.
		heading := textNode("")
		heading.HeadComment = strings.TrimLeft(section.Comment, "#; ")
		pairs := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{heading, textNode("")}}
		updates = append(updates, func() { section.Comment = heading.HeadComment })
		for _, key := range section.Keys() {
			value := textNode(key.Value())
			value.HeadComment = strings.TrimLeft(key.Comment, "#; ")
			pairs.Content = append(pairs.Content, textNode(key.Name()), value)
			updates = append(updates, func() { key.SetValue(value.Value); key.Comment = value.HeadComment })
		}
		root.Content = append(root.Content, textNode(section.Name()), pairs)
	}
	return file{documentOf(root), func() ([]byte, error) {
		for _, update := range updates {
			update()
		}
		var out bytes.Buffer
		_, err := read.WriteTo(&out)
		return out.Bytes(), err
	}}, flat.addTo(root)
}
