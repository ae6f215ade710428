// Package program says which images run as local processes, and as which.
package program

import (
	_ "crypto/sha256" // for digests in image names
	"errors"
	"fmt"
	"strings"

	"github.com/distribution/reference"
)

// Program is what runs in place of an image's entry point.
type Program struct {
	// Path is absolute.
	Path string
	// Args come before the container's.
	Args []string
	// Name is what an exec probe or hook calls the program.
	Name string
	// Sealed is for an image that the user did not map, and so did not choose to
	// trust: its manifests can make nothing but the program run.
	Sealed bool
}

// Table maps images, as Canonical gives them, to programs.
type Table map[string]Program

// Canonical returns the one spelling of an image: nginx for docker.io/library/nginx.
func Canonical(image string) (string, error) {
	named, err := reference.ParseNormalizedNamed(image)
	if err != nil {
		return "", fmt.Errorf("%q is not the name of an image: %w", image, err)
	}
	return reference.FamiliarString(named), nil
}

// Lookup returns the program for a container's image. The closest entry wins:
// one with its digest, one with its tag, and last one with neither.
func (t Table) Lookup(image string) (Program, bool) {
	named, err := reference.ParseNormalizedNamed(image)
	if err != nil {
		return Program{}, false
	}
	name := reference.FamiliarName(named)
	var keys []string
	if digested, ok := named.(reference.Digested); ok {
		keys = append(keys, reference.FamiliarString(named), name+"@"+digested.Digest().String())
	}
	if tagged, ok := reference.TagNameOnly(named).(reference.Tagged); ok {
		keys = append(keys, name+":"+tagged.Tag())
	}
	for _, key := range append(keys, name) {
		if program, ok := t[key]; ok {
			return program, true
		}
	}
	return Program{}, false
}

// ParseMapping reads IMAGE=PATH. The path may be empty.
func ParseMapping(text string) (image, path string, err error) {
	image, path, ok := strings.Cut(text, "=")
	if !ok {
		return "", "", errors.New("it is not IMAGE=PATH")
	}
	image, err = Canonical(image)
	return image, path, err
}
