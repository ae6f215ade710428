package sops

import (
	"crypto/aes"
	"crypto/cipher"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"filippo.io/age"
	"filippo.io/age/armor"

	"github.com/slipway/slipway/internal/phrase"
)

const metadataKey = "sops"

// metadata is what decrypting needs of the mapping that SOPS adds. The rules that chose the values to encrypt are not
// needed: an encrypted value shows that it is one, and the MAC shows whether one was replaced.
type metadata struct {
	Age              []ageEntry `yaml:"age"`
	KeyGroups        []struct{} `yaml:"key_groups"`
	LastModified     string     `yaml:"lastmodified"`
	MAC              string     `yaml:"mac"`
	MACOnlyEncrypted bool       `yaml:"mac_only_encrypted"`
}

// ageEntry is the data key, encrypted for one age key.
type ageEntry struct {
	Recipient string `yaml:"recipient"`
	Enc       string `yaml:"enc"`
}

// publicKey matches a recipient that is safe and short enough to show.
var publicKey = regexp.MustCompile(`^age1[a-z0-9]{58}$`)

// dataKey returns the cipher of the file's values.
func (m metadata) dataKey(keys []age.Identity) (cipher.Block, error) {
	const size = 32
	switch {
	case len(m.KeyGroups) > 0:
		return nil, errors.New("its key is split among several key groups, which is not supported; encrypt it for one group")
	case len(m.Age) == 0:
		return nil, errors.New("not for an age key, which is the only kind that is supported; add one with `sops updatekeys`")
	}
	var recipients []string
	var failure error
	for _, entry := range m.Age {
		if publicKey.MatchString(entry.Recipient) {
			recipients = append(recipients, entry.Recipient)
		}
		if len(keys) == 0 {
			continue
		}
		plain, err := age.Decrypt(armor.NewReader(strings.NewReader(entry.Enc)), keys...)
		if _, isOther := errors.AsType[*age.NoIdentityMatchError](err); isOther {
			continue
		} else if err == nil {
			if key, err := io.ReadAll(io.LimitReader(plain, size+1)); err == nil && len(key) == size {
				return aes.NewCipher(key)
			}
		}
		failure = errors.New("the data key in its metadata is damaged")
	}
	switch {
	case failure != nil:
		return nil, failure
	case len(recipients) == 0:
		return nil, ErrNoKey
	}
	return nil, fmt.Errorf("%w (it is for %s)", ErrNoKey, phrase.Names(recipients))
}
