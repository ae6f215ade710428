package chart

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/source/sops"
)

var (
	defaultValues = regexp.MustCompile(`^(charts/[^/]+/)*values\.yaml$`)
	rendered      = regexp.MustCompile(`^(charts/[^/]+/)*(templates|crds)/`)
)

// add adds the files. It decrypts values.yaml, and sets aside the other encrypted files. Those are usually the values of one environment,
// which other clusters must not get, and whose ciphertext changes when they do not. Rendering refuses an encrypted template.
func (l *Loaded) add(f files, decrypt manifest.Filter) error {
	names := slices.Sorted(maps.Keys(f))
	readsFiles := slices.ContainsFunc(names, func(name string) bool { return rendered.MatchString(name) && bytes.Contains(f[name], []byte(".Files")) })
	for _, name := range names {
		switch file := (content.File{Name: name, Data: f[name]}); {
		case defaultValues.MatchString(name):
			text, err := decrypt.Apply(name, file.Data)
			if err != nil {
				return err
			}
			l.Files, l.Sensitive = append(l.Files, content.File{Name: name, Data: text}), l.Sensitive || !bytes.Equal(text, file.Data)
		case rendered.MatchString(name) || !sops.IsEncrypted(name, file.Data):
			l.Files = append(l.Files, file)
		case readsFiles:
			return fmt.Errorf("%s is encrypted with SOPS, and the templates could read its ciphertext with .Files; list it in .helmignore, and use it as a file of values", name)
		default:
			l.encrypted = append(l.encrypted, file)
		}
	}
	return nil
}
