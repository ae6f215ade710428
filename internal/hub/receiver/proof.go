package receiver

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// proves reports whether a call shows that its sender knows the secret. It reads the whole body, and keeps none of it.
// An old call is not refused: repeating one causes only a poll.
func proves(header http.Header, body io.Reader, secret []byte) (bool, error) {
	// GitHub, Bitbucket and Gitea sign the body. With a signing token, GitLab signs as the Standard Webhooks specification says.
	ofBody, standard := hmac.New(sha256.New, secret), hmac.New(sha256.New, signingKey(secret))
	standard.Write([]byte(header.Get("Webhook-Id") + "." + header.Get("Webhook-Timestamp") + "."))
	if _, err := io.Copy(io.MultiWriter(ofBody, standard), body); err != nil {
		return false, fmt.Errorf("reading the body: %w", err)
	}
	inHex, inBase64 := hex.EncodeToString(ofBody.Sum(nil)), base64.StdEncoding.EncodeToString(standard.Sum(nil))
	return same(header.Get("X-Hub-Signature-256"), "sha256="+inHex) ||
		same(header.Get("X-Hub-Signature"), "sha256="+inHex) ||
		same(header.Get("X-Gitea-Signature"), inHex) ||
		same(header.Get("X-Gitlab-Token"), string(secret)) ||
		slices.ContainsFunc(strings.Fields(header.Get("Webhook-Signature")), func(given string) bool { return same(given, "v1,"+inBase64) }), nil
}

// signingKey decodes a signing token, which is "whsec_" and a key in base64. Any other secret is its own key.
func signingKey(secret []byte) []byte {
	if encoded, isToken := bytes.CutPrefix(secret, []byte("whsec_")); isToken {
		if key, err := base64.StdEncoding.AppendDecode(nil, encoded); err == nil && len(key) > 0 {
			return key
		}
	}
	return secret
}

// same compares in constant time. It compares hashes, which hides the length too.
func same(given, want string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(want))
	return hmac.Equal(a[:], b[:])
}
