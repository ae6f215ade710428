package main

import (
	"bytes"
	"io"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// nonRoot is numeric, so that a kubelet can tell that it is not root.
const nonRoot = "65532:65532"

// writeImage makes an image whose only files are static programs, in the format of `docker save`. It runs the first.
func writeImage(output, reference, arch string, programs ...string) {
	tag, err := name.NewTag(reference)
	check(err, "reading the image's name")
	files := tarOf(programs...)
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files)), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithCompressedCaching)
	check(err, "making the layer")
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{User: nonRoot, Entrypoint: []string{"/" + filepath.Base(programs[0])}},
	})
	check(err, "configuring the image")
	image, err = mutate.AppendLayers(image, layer)
	check(err, "adding the layer")
	check(tarball.WriteToFile(output, tag, image), "writing "+output)
}
