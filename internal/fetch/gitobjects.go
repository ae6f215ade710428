package fetch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
)

// gitObjects has objects by the hashes that were computed here, so a server cannot pass one off as another.
type gitObjects map[plumbing.Hash]gitObject

type gitObject struct {
	kind plumbing.ObjectType
	data []byte
}

// packReader checks the size of each object before it makes room for it, which go-git's own parser does not.
type packReader struct {
	limits   Limits
	size     int64
	objects  gitObjects
	byOffset map[int64]gitObject
	// waiting has the deltas whose base has not come yet.
	waiting map[deltaBase][]delta
}

// deltaBase has an offset in the pack, or a hash.
type deltaBase struct {
	offset int64
	hash   plumbing.Hash
}

type delta struct {
	offset       int64
	instructions []byte
}

func readPack(pack io.Reader, limits Limits) (gitObjects, error) {
	r := packReader{limits: limits, objects: gitObjects{}, byOffset: map[int64]gitObject{}, waiting: map[deltaBase][]delta{}}
	scanner := packfile.NewScanner(pack)
	_, count, err := scanner.Header()
	if err == nil {
		err = limits.check(int(count), 0)
	}
	for ; err == nil && count > 0; count-- {
		err = r.readObject(scanner)
	}
	if err == nil && len(r.waiting) > 0 {
		err = errors.New("the pack lacks the base of a delta")
	}
	return r.objects, err
}

func (r *packReader) reserve(size int64) error {
	if err := r.limits.check(0, size); err != nil {
		return err
	}
	r.size += size
	return r.limits.check(0, r.size)
}

func (r *packReader) readObject(scanner *packfile.Scanner) error {
	header, err := scanner.NextObjectHeader()
	if err == nil {
		err = r.reserve(header.Length)
	}
	if err != nil {
		return err
	}
	data := bytes.NewBuffer(make([]byte, 0, header.Length))
	if _, _, err := scanner.NextObject(data); err != nil {
		return err
	} else if !header.Type.IsDelta() {
		return r.add(header.Offset, gitObject{header.Type, data.Bytes()})
	}
	key := deltaBase{hash: header.Reference}
	base, isKnown := r.objects[header.Reference]
	if header.Type == plumbing.OFSDeltaObject {
		key = deltaBase{offset: header.OffsetReference}
		base, isKnown = r.byOffset[header.OffsetReference]
	}
	if !isKnown {
		r.waiting[key] = append(r.waiting[key], delta{header.Offset, data.Bytes()})
		return nil
	}
	return r.apply(base, delta{header.Offset, data.Bytes()})
}

func (r *packReader) add(offset int64, added gitObject) error {
	hash := plumbing.ComputeHash(added.kind, added.data)
	r.objects[hash], r.byOffset[offset] = added, added
	for _, key := range []deltaBase{{offset: offset}, {hash: hash}} {
		deltas := r.waiting[key]
		delete(r.waiting, key)
		for _, delta := range deltas {
			if err := r.apply(added, delta); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *packReader) apply(base gitObject, d delta) error {
	_, length := binary.Uvarint(d.instructions) // The size of the base comes first.
	size, sizeLength := binary.Uvarint(d.instructions[max(length, 0):])
	if length <= 0 || sizeLength <= 0 {
		return packfile.ErrInvalidDelta
	} else if err := r.reserve(int64(size)); err != nil {
		return err
	}
	r.size -= int64(len(d.instructions))
	data, err := packfile.PatchDelta(base.data, d.instructions)
	if err != nil {
		return err
	}
	return r.add(d.offset, gitObject{base.kind, data})
}

func invalidObject(format string, args ...any) error {
	return builder.Failf(v1alpha1.ReasonBuildFailed, format, args...)
}

// decode reads a commit, a tag or a tree.
func (o gitObjects) decode(hash plumbing.Hash, into object.Object) error {
	found, ok := o[hash]
	if !ok || found.kind != into.Type() {
		return notFound("the repository has no %s %s", into.Type(), hash)
	}
	encoded := &plumbing.MemoryObject{}
	encoded.SetType(found.kind)
	_, _ = encoded.Write(found.data) // It never fails.
	if err := into.Decode(encoded); err != nil {
		return invalidObject("the %s %s is invalid: %v", found.kind, hash, err)
	}
	return nil
}

func (o gitObjects) commit(hash plumbing.Hash) (*object.Commit, error) {
	var commit object.Commit
	return &commit, o.decode(hash, &commit)
}

// addTree adds a tree's entries under a prefix, which is empty or ends with a slash. Each counts as often as it appears.
func (o gitObjects) addTree(to *files, prefix string, hash plumbing.Hash) error {
	var tree object.Tree
	if err := o.decode(hash, &tree); err != nil {
		return err
	}
	for _, entry := range tree.Entries {
		name := prefix + entry.Name
		var err error
		switch blob := o[entry.Hash]; {
		case strings.Contains(entry.Name, "/") || to.byPath[name] != nil:
			err = invalidObject("%q appears twice, or is not a valid name", name)
		case entry.Mode == filemode.Dir:
			if err = to.add(name, folder, nil); err == nil {
				err = o.addTree(to, name+"/", entry.Hash)
			}
		case entry.Mode == filemode.Submodule:
			err = to.add(name, submodule, nil)
		case blob.kind != plumbing.BlobObject:
			err = fmt.Errorf("the server did not send the content of %q", name)
		case entry.Mode == filemode.Symlink:
			err = to.add(name, link, blob.data)
		default:
			err = to.add(name, regularFile, blob.data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
