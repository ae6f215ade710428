package source

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"

	"github.com/slipway/slipway/internal/source/manifest"
	"github.com/slipway/slipway/internal/source/sops"
)

// decryptSecrets decrypts each value of a Secret that is itself a SOPS file, as Flux does. Without any key it
// leaves such a value as it is, since the application may be meant to decrypt it.
func decryptSecrets(set *manifest.Set, decrypter *sops.Decrypter) error {
	for _, secret := range set.Objects {
		if secret.GetAPIVersion() != "v1" || secret.GetKind() != "Secret" {
			continue
		}
		data, _ := secret.Object["data"].(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(data)) {
			encoded, _ := data[key].(string)
			value, _ := base64.StdEncoding.DecodeString(encoded) // The Secret is normalised, so this succeeds.
			name := fmt.Sprintf("Secret %s: %s", secret.GetName(), key)
			if !sops.IsEncrypted(name, value) {
				continue
			} else if !decrypter.HasKeys() && !decrypter.MaskWithoutKey {
				set.Notes = append(set.Notes, name+" is encrypted with SOPS, and stays so, since there is no age key")
				continue
			}
			value, err := decrypter.Decrypt(name, value)
			if err != nil {
				return err
			}
			data[key] = base64.StdEncoding.EncodeToString(value)
		}
	}
	return nil
}
