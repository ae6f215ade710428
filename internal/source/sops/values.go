package sops

import (
	"cmp"
	"crypto/cipher"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"hash"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

const commentType = "comment"

// walker decrypts the values of a group in place, and hashes them as SOPS does for the MAC.
type walker struct {
	name     string
	metadata metadata
	masks    bool
	// block is nil if there is no key. noKey then says so, and every value is masked.
	block cipher.Block
	noKey error
	hash  hash.Hash
}

func newWalker(name string, metadata metadata, masks bool) *walker {
	w := &walker{name: name, metadata: metadata, masks: masks, hash: sha512.New()}
	if metadata.MACOnlyEncrypted {
		prefix := sha256.Sum256([]byte("sops"))
		w.hash.Write(prefix[:])
	}
	return w
}

// walk is given the keys that lead to the node. Lists add nothing to them.
func (w *walker) walk(node *yaml.Node, path []string) error {
	switch node.Kind {
	case yaml.ScalarNode:
		return w.scalar(node, path)
	case yaml.AliasNode:
		return fmt.Errorf("%s: SOPS writes no YAML alias, so the file was changed after it was encrypted", position(w.name, node))
	case yaml.SequenceNode:
		w.liftComments(node, path)
	default:
	}
	for i, inner := range node.Content {
		w.comments(inner, path)
		var err error
		if node.Kind != yaml.MappingNode {
			err = w.walk(inner, path)
		} else if i%2 == 1 {
			err = w.walk(inner, append(path, node.Content[i-1].Value))
		}
		if err != nil {
			return err
		}
	}
	if node.Kind == yaml.DocumentNode {
		w.comments(node, path)
	}
	return nil
}

// liftComments undoes how SOPS encrypts a comment in a list, which is as an item.
func (w *walker) liftComments(list *yaml.Node, path []string) {
	var pending []string
	list.Content = slices.DeleteFunc(list.Content, func(item *yaml.Node) bool {
		if match := ciphertext.FindStringSubmatch(item.Value); match != nil && match[4] == commentType {
			if _, err := w.open(match, contextOf(path)); err == nil || w.block == nil {
				pending = append(pending, "#"+item.Value)
				return true
			}
		}
		if len(pending) > 0 {
			item.HeadComment, pending = strings.Join(pending, "\n"), nil
		}
		return false
	})
	if last := len(list.Content) - 1; last >= 0 && len(pending) > 0 {
		list.Content[last].FootComment = strings.Join(pending, "\n")
	}
}

// comments decrypts those of a node. They are not in the MAC. One that cannot be decrypted is emptied,
// since its ciphertext would change whenever the file is encrypted again.
func (w *walker) comments(node *yaml.Node, path []string) {
	for _, comment := range []*string{&node.HeadComment, &node.LineComment, &node.FootComment} {
		*comment = anyCiphertext.ReplaceAllStringFunc(*comment, func(encrypted string) string {
			// YAML may attach a comment to a node that is deeper than the mapping that it was written in.
			for depth := len(path); depth >= 0 && !w.masks; depth-- {
				if text, err := w.open(ciphertext.FindStringSubmatch(encrypted), contextOf(path[:depth])); err == nil {
					return text
				}
			}
			return ""
		})
	}
}

func contextOf(path []string) string { return strings.Join(path, ":") + ":" }

func (w *walker) scalar(node *yaml.Node, path []string) error {
	match := ciphertext.FindStringSubmatch(node.Value)
	if match == nil {
		if !w.metadata.MACOnlyEncrypted {
			w.hash.Write([]byte(hashed(node)))
		}
		return nil
	}
	identifies := slices.Contains([]string{"apiVersion:", "kind:", "metadata:name:", "metadata:namespace:"}, contextOf(path))
	if w.block == nil && identifies {
		return w.noKey
	} else if w.block != nil {
		text, err := w.open(match, contextOf(path))
		if err == nil {
			err = setValue(node, text, match[4])
		}
		if err != nil {
			return fmt.Errorf("%s: the value of %q cannot be decrypted; it was changed, moved or renamed after SOPS encrypted the file", position(w.name, node), strings.Join(path, "."))
		}
		w.hash.Write([]byte(text))
	}
	if w.block == nil || w.masks && !identifies {
		node.SetString(Placeholder)
	}
	return nil
}

// open decrypts a match of ciphertext.
func (w *walker) open(match []string, context string) (string, error) {
	data, errData := base64.StdEncoding.DecodeString(match[1])
	nonce, errNonce := base64.StdEncoding.DecodeString(match[2])
	tag, errTag := base64.StdEncoding.DecodeString(match[3])
	if err := cmp.Or(w.noKey, errData, errNonce, errTag); err != nil {
		return "", err
	}
	gcm, err := cipher.NewGCMWithNonceSize(w.block, len(nonce))
	if err != nil {
		return "", err
	}
	plain, err := gcm.Open(nil, nonce, append(data, tag...), []byte(context))
	return string(plain), err
}

// setValue gives a node the text that SOPS encrypted, as the type that it had.
func setValue(node *yaml.Node, text, kind string) (err error) {
	var value any
	switch kind {
	case "str", "bytes":
		node.Tag, node.Value, node.Style, node.Column = stringTag, text, 0, 0
		return nil
	case "int":
		value, err = strconv.ParseInt(text, 10, 64)
	case "float":
		value, err = strconv.ParseFloat(text, 64)
	case "bool":
		value, err = strconv.ParseBool(text)
	case "time":
		value, err = time.Parse(time.RFC3339, text)
	default:
		err = errors.ErrUnsupported
	}
	var typed yaml.Node
	err = cmp.Or(err, typed.Encode(value))
	node.Tag, node.Value, node.Style = typed.Tag, typed.Value, 0
	return err
}

// hashed is the text that SOPS hashes for a value that it leaves unencrypted.
func hashed(node *yaml.Node) string {
	var value any
	if node.ShortTag() == stringTag || node.Decode(&value) != nil {
		return node.Value
	}
	switch value := value.(type) {
	case nil:
		return ""
	case bool:
		return map[bool]string{true: "True", false: "False"}[value]
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case time.Time:
		return value.Format(time.RFC3339Nano)
	}
	return fmt.Sprint(value)
}

func (w *walker) checkMAC() error {
	if w.block == nil {
		return nil
	}
	var mac string
	modified, err := time.Parse(time.RFC3339, w.metadata.LastModified)
	if match := ciphertext.FindStringSubmatch(w.metadata.MAC); err == nil && match != nil {
		mac, _ = w.open(match, modified.Format(time.RFC3339)) // It is empty on an error.
	}
	switch mac {
	case fmt.Sprintf("%X", w.hash.Sum(nil)):
		return nil
	case "":
		return fmt.Errorf("%s: its MAC cannot be decrypted, so its mac or lastmodified was changed after SOPS wrote them", w.name)
	}
	return fmt.Errorf("%s: its MAC does not match, so a value was changed, added, removed or reordered after SOPS encrypted the file; "+
		"if that was intended, run `sops edit --ignore-mac` on it", w.name)
}
