package local

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	"filippo.io/age"

	"github.com/slipway/slipway/internal/source/sops"
)

// Decrypter decrypts with the age keys that the program sops would use. It reads them at the first encrypted file.
func Decrypter() *sops.Decrypter {
	return &sops.Decrypter{Keys: sync.OnceValues(ageKeys), Advice: "put the key in SOPS_AGE_KEY, or name its file in SOPS_AGE_KEY_FILE"}
}

// nextKey matches the spaces between two keys, which SOPS_AGE_KEY may have on one line.
var nextKey = regexp.MustCompile(`[ \t]+(AGE-)`)

func ageKeys() (keys []age.Identity, err error) {
	if text := os.Getenv("SOPS_AGE_KEY"); text != "" {
		if keys, err = sops.ParseKeys("SOPS_AGE_KEY", nextKey.ReplaceAll([]byte(text), []byte("\n$1"))); err != nil {
			return nil, err
		}
	}
	if name := os.Getenv("SOPS_AGE_KEY_FILE"); name != "" {
		text, err := os.ReadFile(name)
		if failure, ok := errors.AsType[*fs.PathError](err); ok { // The name is left out, since it may be the key itself.
			return nil, fmt.Errorf("the file of SOPS_AGE_KEY_FILE: %w", failure.Err)
		}
		if keys, err = appendKeys(keys, name, text); err != nil {
			return nil, err
		}
	}
	folder := os.Getenv("XDG_CONFIG_HOME") // sops uses it on macOS too.
	if folder == "" {
		if folder, err = os.UserConfigDir(); err != nil {
			return keys, nil //nolint:nilerr // Without a home folder, there is no default file.
		}
	}
	name := filepath.Join(folder, "sops", "age", "keys.txt")
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return keys, nil
	} else if err != nil {
		return nil, err
	}
	// The default file may have kinds of keys that only sops reads, which must not hide those that were named.
	all, err := appendKeys(keys, name, text)
	if err != nil && len(keys) > 0 {
		return keys, nil
	}
	return all, err
}

func appendKeys(keys []age.Identity, name string, text []byte) ([]age.Identity, error) {
	found, err := sops.ParseKeys(name, text)
	return append(keys, found...), err
}
