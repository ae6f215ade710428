package fetch

import (
	"bytes"
	"compress/zlib"
	"slices"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/slipway/slipway/internal/verify"
)

// Git itself puts a base before its deltas, and names it by its offset. The format allows other servers to do neither.
func TestADeltaMayComeBeforeItsBase(t *testing.T) {
	packed := func(kind plumbing.ObjectType, base []byte, data string) []byte {
		entry := bytes.NewBuffer(append([]byte{byte(kind)<<4 | byte(len(data))}, base...)) // One byte holds a size below 16.
		compressor := zlib.NewWriter(entry)
		_, _ = compressor.Write([]byte(data))
		verify.NoError(t, compressor.Close())
		return entry.Bytes()
	}
	read := func(entries ...[]byte) (gitObjects, error) {
		header := append([]byte("PACK\x00\x00\x00\x02\x00\x00\x00"), byte(len(entries)))
		return readPack(bytes.NewBuffer(append(header, slices.Concat(entries...)...)), Limits{Unpacked: 1 << 20, Files: 10})
	}
	hashOf := func(text string) plumbing.Hash { return plumbing.ComputeHash(plumbing.BlobObject, []byte(text)) }
	baseHash := hashOf("base")
	base := packed(plumbing.BlobObject, nil, "base")
	// The sizes are 4 and 5; then it copies 4 bytes, and inserts 1.
	longer := packed(plumbing.REFDeltaObject, baseHash[:], "\x04\x05\x90\x04\x01d")

	objects, err := read(longer, base)
	verify.NoError(t, err)
	verify.Equal(t, "the object", string(objects[hashOf("based")].data), "based")
	_, err = read(longer)
	verify.Error(t, "no base", err, "lacks the base")
	_, err = read(base, packed(plumbing.REFDeltaObject, baseHash[:], "\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01"))
	verify.Error(t, "the largest size", err, "more than 1 MiB")
	_, err = read(base, longer[:len(longer)-3])
	verify.Error(t, "a pack that is cut short", err, "EOF")
}
