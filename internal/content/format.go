// Package content stores sets of manifests on the hub: normalised, cut into
// chunks by a hash of object identity, compressed, and named by digest under
// one index. docs/internals/formats.md describes the format.
package content

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/klauspost/compress/zstd"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
)

const (
	// FormatPlain is the version of content that has only ordinary objects. Helm's and Argo CD's annotations mean nothing in it.
	FormatPlain = 1
	// FormatHooks is the version of content that has a chart, waves, or Helm's or Argo CD's hooks. An
	// agent that knows only FormatPlain refuses it, and so cannot apply a delete hook as an ordinary object.
	FormatHooks = 2
	// FormatCanaries is the version of an index whose content was rendered with canaries. An older agent refuses
	// it, and so cannot update a workload without its steps. The objects have one of the formats above.
	FormatCanaries = 3

	// RoleLabel marks a content Secret as RoleIndex, RoleChunk or RolePins.
	RoleLabel = "slipway.dev/content"
	// RoleIndex is the RoleLabel of an index.
	RoleIndex = "index"
	// RoleChunk is the RoleLabel of a chunk.
	RoleChunk = "chunk"
	// RolePins is the RoleLabel of a release's Pins.
	RolePins = "pins"

	secretType   = "slipway.dev/content"
	secretKey    = "zstd"
	secretPrefix = "slipway-content-"
	digestPrefix = "sha256:"

	// maxBlobSize bounds what one Secret may expand to. An API server takes no
	// larger object than this.
	maxBlobSize = 3 << 20
)

// ErrInvalid marks content that was read, and is not what its digest promised.
var ErrInvalid = errors.New("invalid content")

// Index lists the chunks of one content.
type Index struct {
	Format int `json:"format"`
	// Namespace is where objects that name none go.
	Namespace string `json:"namespace"`
	// Objects is how many the chunks hold together.
	Objects int               `json:"objects"`
	Chunks  []v1alpha1.Digest `json:"chunks"`
	// Chart is true if some of those objects store a Chart.
	Chart bool `json:"chart,omitempty"`
	// Base is the format of the objects, if Format is FormatCanaries.
	Base int `json:"base,omitempty"`
}

// ObjectFormat is FormatPlain or FormatHooks.
func (i Index) ObjectFormat() int { return cmp.Or(i.Base, i.Format) }

// SecretName is the name of the Secret that holds an index or a chunk.
func SecretName(digest v1alpha1.Digest) string {
	return secretPrefix + strings.TrimPrefix(string(digest), digestPrefix)
}

// DigestOfSecret is the inverse of SecretName.
func DigestOfSecret(name string) (v1alpha1.Digest, bool) {
	sum, ok := strings.CutPrefix(name, secretPrefix)
	return v1alpha1.Digest(digestPrefix + sum), ok
}

// digestOf is taken before compression, so that no compressor's version changes a name.
func digestOf(blob []byte) v1alpha1.Digest {
	sum := sha256.Sum256(blob)
	return v1alpha1.Digest(digestPrefix + hex.EncodeToString(sum[:]))
}

func seal(encoder *zstd.Encoder, role string, blob []byte) *corev1.Secret {
	return secretFor(SecretName(digestOf(blob)), role, encoder.EncodeAll(blob, nil))
}

func secretFor(name, role string, sealed []byte) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{RoleLabel: role}},
		Type:       secretType,
		Immutable:  new(true),
		Data:       map[string][]byte{secretKey: sealed},
	}
}

// Verify returns ErrInvalid unless a Secret has the digest that its name claims.
func Verify(secret *corev1.Secret) error {
	_, err := open(secret)
	return err
}

// Sealed is all that has to be kept of a Secret of content to make it again.
func Sealed(secret *corev1.Secret) []byte { return secret.Data[secretKey] }

// SecretOf is the inverse of Sealed.
func SecretOf(namespace, name string, sealed []byte) *corev1.Secret {
	return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Data: map[string][]byte{secretKey: sealed}}
}

// open returns a Secret's blob if it has the digest that its name claims.
func open(secret *corev1.Secret) ([]byte, error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(4*maxBlobSize))
	if err != nil {
		return nil, fmt.Errorf("making a decompressor: %w", err)
	}
	defer decoder.Close()
	blob, err := decoder.DecodeAll(secret.Data[secretKey], nil)
	if err != nil || SecretName(digestOf(blob)) != secret.Name {
		return nil, fmt.Errorf("%w: Secret %s/%s does not match its digest", ErrInvalid, secret.Namespace, secret.Name)
	}
	return blob, nil
}

// OpenIndex verifies and decodes an index.
func OpenIndex(secret *corev1.Secret) (Index, error) {
	blob, err := open(secret)
	if err != nil {
		return Index{}, err
	}
	return decodeIndex(secret, blob)
}

func decodeIndex(secret *corev1.Secret, blob []byte) (index Index, _ error) {
	// A later format may give the other fields other types, and is still to be named as such.
	if err := json.Unmarshal(blob, &index); index.Format == 0 || err != nil && index.Format <= FormatCanaries {
		return Index{}, fmt.Errorf("%w: Secret %s/%s is not an index", ErrInvalid, secret.Namespace, secret.Name)
	}
	if index.Format < FormatPlain || index.Format > FormatCanaries {
		return Index{}, fmt.Errorf("%w: it has format %d, and this version of Slipway reads up to format %d; upgrade it", ErrInvalid, index.Format, FormatCanaries)
	}
	if format := index.ObjectFormat(); format != FormatPlain && format != FormatHooks {
		return Index{}, fmt.Errorf("%w: its objects have format %d", ErrInvalid, format)
	}
	if index.Objects <= 0 {
		return Index{}, fmt.Errorf("%w: it holds no objects", ErrInvalid)
	}
	return index, nil
}
