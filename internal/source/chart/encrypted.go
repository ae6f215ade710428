package chart

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/source/sops"
)

var (
	defaultValues = regexp.MustCompile(`^(charts/[^/]+/)*values\.yaml$`)
	rendered      = regexp.MustCompile(`^(charts/[^/]+/)*(templates|crds)/`)
)

// decrypt decrypts values.yaml, and leaves out the other encrypted files. Those are usually the values of one environment,
// which other clusters must not get, and whose ciphertext changes when they do not. Rendering refuses an encrypted template.
func (f files) decrypt(decrypt manifest.Filter) (err error) {
	names := slices.Sorted(maps.Keys(f))
	readsFiles := slices.ContainsFunc(names, func(name string) bool { return rendered.MatchString(name) && bytes.Contains(f[name], []byte(".Files")) })
	for _, name := range names {
		switch {
		case defaultValues.MatchString(name):
			if f[name], err = decrypt.Apply(name, f[name]); err != nil {
				return err
			}
		case rendered.MatchString(name) || !sops.IsEncrypted(name, f[name]):
		case readsFiles:
			return fmt.Errorf("%s is encrypted with SOPS, and the templates could read its ciphertext with .Files; list it in .helmignore, and use it as a file of values", name)
		default:
			delete(f, name)
		}
	}
	return nil
}
