// Package sops decrypts files that SOPS has encrypted for age keys, and checks their MAC. Its errors quote no value.
package sops

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"filippo.io/age"
	"go.yaml.in/yaml/v3"

	"github.com/slipway/slipway/internal/source/manifest"
)

// Placeholder replaces each value that is masked. It is valid base64, so that it fits a Secret's data.
const Placeholder = "slipwayEncrypted"

// Error is why an encrypted file cannot be used.
type Error struct{ error }

// Unwrap returns the cause.
func (e Error) Unwrap() error { return e.error }

// ErrNoKey is the cause if none of the keys is one that a file is encrypted for.
var ErrNoKey = errors.New("no age key decrypts it")

// Decrypter decrypts the files of one build. The zero value has no keys, and so refuses every encrypted file.
type Decrypter struct {
	// Keys is optional. It is called only for an encrypted file.
	Keys func() ([]age.Identity, error)
	// Advice is optional. It says where a missing key must be put.
	Advice string
	// MaskWithoutKey replaces the encrypted values of a file for which there is no key by Placeholder, instead of
	// failing. The result is only for a preview.
	MaskWithoutKey bool

	// Encrypted lists the encrypted files that it has been given, and Masked those of them that had no key.
	Encrypted, Masked []string
}

// ParseKeys reads the text of an age key file. name is for messages.
func ParseKeys(name string, data []byte) ([]age.Identity, error) {
	text, err := manifest.DecodeText(name, data)
	if err != nil {
		return nil, Error{err}
	}
	keys, err := age.ParseIdentities(bytes.NewReader(text))
	if err != nil { // It may quote a part of a key.
		return nil, Error{fmt.Errorf("%s: expected age keys, each on a line that starts with AGE-SECRET-KEY-", name)}
	}
	return keys, nil
}

// HasKeys is also true of keys that cannot be read, which Decrypt then reports.
func (d *Decrypter) HasKeys() bool {
	if d.Keys == nil {
		return false
	}
	keys, err := d.Keys()
	return len(keys) > 0 || err != nil
}

// Decrypt returns a file as `sops decrypt` prints it. It returns a file that is not encrypted as it is, and
// also a SopsSecret, which an operator on the cluster decrypts.
func (d *Decrypter) Decrypt(name string, data []byte) ([]byte, error) {
	return d.open(name, data, false)
}

// Mask is like Decrypt, but replaces the encrypted values by Placeholder, except for those that identify an object.
func (d *Decrypter) Mask(name string, data []byte) ([]byte, error) { return d.open(name, data, true) }

// IsEncrypted reports whether Decrypt would need a key for a file, or would refuse it as damaged.
func IsEncrypted(name string, data []byte) bool {
	_, err := new(Decrypter).Decrypt(name, data)
	return err != nil
}

const ciphertextPattern = `ENC\[AES256_GCM,data:([^,\s]*),iv:([^,\s]+),tag:([^,\s]+),type:(\w+)\]`

var (
	ciphertext    = regexp.MustCompile(`^` + ciphertextPattern + `$`)
	anyCiphertext = regexp.MustCompile(ciphertextPattern)
)

func (d *Decrypter) open(name string, data []byte, masks bool) ([]byte, error) {
	// The second is the same word in UTF-16, in either byte order.
	if !bytes.Contains(data, []byte("AES256_GCM")) && !bytes.Contains(data, []byte("G\x00C\x00M")) {
		return data, nil
	}
	text, err := manifest.DecodeText(name, data)
	switch {
	case err != nil && anyCiphertext.Match(data):
		return nil, Error{err}
	case !anyCiphertext.Match(text):
		return data, nil
	}
	file, err := parse(name, text)
	if err != nil {
		return nil, Error{err}
	}
	groups, err := groupsOf(name, file.documents)
	if err != nil {
		return nil, Error{err}
	} else if len(groups) == 0 {
		return data, nil
	}
	if !slices.Contains(d.Encrypted, name) {
		d.Encrypted = append(d.Encrypted, name)
	}
	for _, group := range groups {
		if err := d.decrypt(name, group, masks); err != nil {
			return nil, Error{err}
		}
	}
	if text, err = file.write(); err != nil { // It may quote a value.
		return nil, Error{fmt.Errorf("%s: cannot be written as text once it is decrypted", name)}
	}
	return text, nil
}

// group is the documents that SOPS encrypted together. A file has several if encrypted files were joined.
type group struct {
	metadata  metadata
	documents []*yaml.Node
}

// groupsOf takes the metadata out of the encrypted documents.
func groupsOf(name string, documents []*yaml.Node) (groups []*group, _ error) {
	for _, document := range documents {
		root := document.Content[0]
		if kind := valueOf(root, "kind"); kind != nil && kind.Value == "SopsSecret" {
			continue
		}
		if valueOf(valueOf(root, metadataKey), "mac") == nil {
			if found := findCiphertext(root, root); found != nil {
				return nil, fmt.Errorf("%s: has a value that is encrypted with SOPS, but not the metadata that SOPS adds to each document", position(name, found))
			}
			continue
		}
		var found metadata
		if node := cut(root, metadataKey); node.Decode(&found) != nil {
			return nil, fmt.Errorf("%s: the metadata of SOPS is invalid", position(name, node))
		}
		// The last group is the only candidate, so that a file of many documents takes linear time.
		if len(groups) == 0 || groups[len(groups)-1].metadata.MAC != found.MAC {
			groups = append(groups, &group{metadata: found})
		}
		last := groups[len(groups)-1]
		last.documents = append(last.documents, document)
	}
	return groups, nil
}

// findCiphertext returns the first encrypted value. A file that is no mapping or list may have one anywhere.
func findCiphertext(node, root *yaml.Node) *yaml.Node {
	if node.Kind == yaml.ScalarNode && (ciphertext.MatchString(node.Value) || node == root && anyCiphertext.MatchString(node.Value)) {
		return node
	}
	for _, inner := range node.Content {
		if found := findCiphertext(inner, root); found != nil {
			return found
		}
	}
	return nil
}

func (d *Decrypter) decrypt(name string, group *group, masks bool) error {
	var keys []age.Identity
	var err error
	if d.Keys != nil {
		if keys, err = d.Keys(); err != nil {
			return fmt.Errorf("%s is encrypted with SOPS, and the keys cannot be read: %w", name, err)
		}
	}
	w := newWalker(name, group.metadata, masks)
	w.block, err = group.metadata.dataKey(keys)
	if err != nil {
		if errors.Is(err, ErrNoKey) && d.Advice != "" {
			err = fmt.Errorf("%w; %s", err, d.Advice)
		}
		w.noKey = fmt.Errorf("%s is encrypted with SOPS, and %w", name, err)
		if !d.MaskWithoutKey || !errors.Is(err, ErrNoKey) {
			return w.noKey
		} else if !slices.Contains(d.Masked, name) {
			d.Masked = append(d.Masked, name)
		}
	}
	for _, document := range group.documents {
		if err := w.walk(document, nil); err != nil {
			return err
		}
	}
	return w.checkMAC()
}

// position is "file:line", or only the file for a format whose nodes have no lines.
func position(name string, node *yaml.Node) string {
	if node.Line == 0 {
		return name
	}
	return fmt.Sprintf("%s:%d", name, node.Line)
}

func indexOf(mapping *yaml.Node, key string) int {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	if i := indexOf(mapping, key); i >= 0 {
		return mapping.Content[i+1]
	}
	return nil
}

// cut removes a key that a mapping has, and returns its value. The comment above it stays, as the mapping's last.
func cut(mapping *yaml.Node, key string) *yaml.Node {
	i := indexOf(mapping, key)
	value := mapping.Content[i+1]
	if comment := mapping.Content[i].HeadComment; comment != "" && i > 0 {
		mapping.Content[i-2].FootComment = comment
	}
	mapping.Content = slices.Delete(mapping.Content, i, i+2)
	return value
}
