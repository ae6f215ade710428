package content

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/objects/hook"
)

// chunkSize is the size above which a chunk of several objects is split.
const chunkSize = 256 << 10

// Content is a set of manifests.
type Content struct {
	// Namespace is where objects that name none go.
	Namespace string
	Objects   []*unstructured.Unstructured
	// Chart, if set, gives more objects on each cluster. One of Objects replaces a rendered object of the same identity.
	Chart *Chart
	// Format is that of content which was fetched. If it is 0, Pack takes the lowest that the content allows.
	Format int
	// HasCanaries is set if the objects, or the Chart's Recipe, have canaries.
	HasCanaries bool
}

func (c Content) format() int {
	switch {
	case c.Format != 0:
		return c.Format
	case c.Chart != nil, slices.ContainsFunc(c.Objects, func(object *unstructured.Unstructured) bool {
		wave, _ := hook.WaveOf(object)
		return wave != 0 || hook.Of(object) != nil
	}):
		return FormatHooks
	}
	return FormatPlain
}

// Package is content as it is stored.
type Package struct {
	Digest v1alpha1.Digest
	// Secrets are the chunks and then the index, in no namespace yet.
	Secrets []*corev1.Secret
}

// Get implements Getter, so that a package can be read before it is stored.
func (p Package) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	i := slices.IndexFunc(p.Secrets, func(secret *corev1.Secret) bool { return secret.Name == key.Name })
	if i < 0 {
		return fmt.Errorf("%w: it lacks %s", ErrInvalid, key.Name)
	}
	*into.(*corev1.Secret) = *p.Secrets[i]
	return nil
}

// Check returns ErrInvalid unless each Secret is exactly a Secret of content. It is for a package that another process has made.
func (p Package) Check() error {
	for _, secret := range p.Secrets {
		if secret == nil {
			return fmt.Errorf("%w: a Secret is null", ErrInvalid)
		}
		role := secret.Labels[RoleLabel]
		if role != RoleIndex && role != RoleChunk || !equality.Semantic.DeepEqual(secret, secretFor(secret.Name, role, Sealed(secret))) {
			return fmt.Errorf("%w: Secret %s is not content", ErrInvalid, secret.Name)
		}
		if err := Verify(secret); err != nil {
			return err
		}
	}
	return nil
}

// line is one object of a chunk, as JSON with sorted keys.
type line struct {
	reference v1alpha1.ObjectReference
	identity  [sha256.Size]byte
	text      []byte
}

// Pack cuts and compresses content. The result does not depend on the order of the objects.
func Pack(content Content) (Package, error) {
	packer, err := NewPacker()
	if err != nil {
		return Package{}, err
	}
	chunks, err := packer.Cut(content.Objects)
	if err != nil {
		return Package{}, err
	}
	if content.Chart == nil {
		return packer.Index(content, chunks)
	}
	files, errFiles := packer.CutChartFiles(content.Chart)
	values, errValues := packer.CutChartValues(*content.Chart)
	if err := cmp.Or(errFiles, errValues); err != nil {
		return Package{}, err
	}
	return packer.Index(content, chunks, files, values)
}

// Packer makes packages that share some of their chunks.
type Packer struct{ encoder *zstd.Encoder }

// NewPacker makes a Packer.
func NewPacker() (Packer, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	if err != nil {
		return Packer{}, fmt.Errorf("making a compressor: %w", err)
	}
	return Packer{encoder}, nil
}

// Chunks are some of a package's objects.
type Chunks struct {
	objects int
	size    int
	secrets []*corev1.Secret
}

// Cut cuts and compresses objects.
func (p Packer) Cut(objects []*unstructured.Unstructured) (Chunks, error) {
	lines, err := linesOf(objects)
	if err != nil {
		return Chunks{}, err
	}
	chunks := Chunks{objects: len(lines)}
	for _, chunk := range cut(lines, 0) {
		var blob []byte
		for _, line := range chunk {
			blob = append(blob, line.text...)
		}
		chunks.size += len(blob)
		if err := CheckLimits(chunks.objects, chunks.size); err != nil {
			return Chunks{}, err
		}
		secret := seal(p.encoder, RoleChunk, blob)
		if stored := len(secret.Data[secretKey]); len(blob) > maxBlobSize || stored > corev1.MaxSecretSize {
			return Chunks{}, fmt.Errorf("%s is too large: %d bytes, and %d compressed; the limits are %d and %d",
				chunk[0].reference.Describe(), len(blob), stored, maxBlobSize, corev1.MaxSecretSize)
		}
		chunks.secrets = append(chunks.secrets, secret)
	}
	return chunks, nil
}

// CutChartFiles cuts and compresses a chart's files, which are the same for every cluster.
func (p Packer) CutChartFiles(chart *Chart) (Chunks, error) {
	lines, err := chart.lines()
	if err != nil {
		return Chunks{}, err
	}
	return p.Cut(lines[1:])
}

// CutChartValues compresses all of a chart but its files.
func (p Packer) CutChartValues(chart Chart) (Chunks, error) {
	chart.Files = nil
	lines, err := chart.lines()
	if err != nil {
		return Chunks{}, err
	}
	return p.Cut(lines)
}

// Index makes a package of parts that have no object in common. They were cut from content, which gives the namespace and the format.
func (p Packer) Index(content Content, parts ...Chunks) (Package, error) {
	var packed Package
	index := Index{Format: content.format(), Namespace: content.Namespace, Chart: content.Chart != nil}
	if content.HasCanaries {
		index.Format, index.Base = FormatCanaries, index.Format
	}
	size := 0
	for _, part := range parts {
		index.Objects, size = index.Objects+part.objects, size+part.size
		packed.Secrets = append(packed.Secrets, part.secrets...)
	}
	if err := CheckLimits(index.Objects, size); err != nil {
		return Package{}, err
	}
	if index.Objects == 0 {
		return Package{}, errors.New("there are no objects to release")
	}
	for _, secret := range packed.Secrets {
		digest, _ := DigestOfSecret(secret.Name)
		index.Chunks = append(index.Chunks, digest)
	}
	blob, err := json.Marshal(index)
	if err != nil {
		return Package{}, fmt.Errorf("encoding the index: %w", err)
	}
	packed.Digest = digestOf(blob)
	packed.Secrets = append(packed.Secrets, seal(p.encoder, RoleIndex, blob))
	return packed, nil
}

// linesOf encodes objects, sorted by the hash of their identity.
func linesOf(objects []*unstructured.Unstructured) ([]line, error) {
	lines := make([]line, len(objects))
	for i, object := range objects {
		reference := v1alpha1.ReferenceTo(object)
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		if err := encoder.Encode(object.Object); err != nil {
			return nil, fmt.Errorf("encoding %s: %w", reference.Describe(), err)
		}
		lines[i] = line{reference, sha256.Sum256([]byte(reference.Key())), text.Bytes()}
	}
	slices.SortFunc(lines, func(a, b line) int { return bytes.Compare(a.identity[:], b.identity[:]) })
	for i := 1; i < len(lines); i++ {
		if lines[i].identity == lines[i-1].identity {
			return nil, fmt.Errorf("%s appears twice", lines[i].reference.Describe())
		}
	}
	return lines, nil
}

// cut halves sorted lines by successive bits of their identity until each part
// is small. An edit therefore moves no boundary outside its own chunk.
func cut(lines []line, bit int) [][]line {
	size := 0
	for _, line := range lines {
		size += len(line.text)
	}
	switch {
	case len(lines) == 0:
		return nil
	case len(lines) == 1 || size <= chunkSize:
		return [][]line{lines}
	}
	half := slices.IndexFunc(lines, func(l line) bool { return l.identity[bit/8]&(0x80>>(bit%8)) != 0 })
	if half < 0 {
		half = len(lines)
	}
	return append(cut(lines[:half], bit+1), cut(lines[half:], bit+1)...)
}
