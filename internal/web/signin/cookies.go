package signin

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
)

// A browser drops a cookie of over 4,096 bytes, and a token that lists many groups is longer. So a value is stored in parts.
const partLength, maxParts = 3800, 4

// cookies stores values that only the dashboard can read or change.
type cookies struct{ cipher.AEAD }

// newCookies derives the key from the client's secret, which all replicas have. A new format gets a new key, and so signs everyone in again.
func newCookies(secret string) (cookies, error) {
	key, err := hkdf.Key(sha256.New, []byte(secret), nil, "slipway dashboard cookies, format 1", 32)
	if err != nil {
		return cookies{}, fmt.Errorf("deriving the key of cookies: %w", err)
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return cookies{}, fmt.Errorf("using the key of cookies: %w", err)
	}
	sealer, err := cipher.NewGCMWithRandomNonce(block)
	return cookies{sealer}, err
}

func partName(name string, part int) string { return fmt.Sprint(name, ".", part) }

func (c cookies) write(w http.ResponseWriter, r *http.Request, name string, value any, lasts time.Duration) error {
	plain, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("encoding a cookie: %w", err)
	}
	parts := slices.Collect(slices.Chunk(base64.RawURLEncoding.AppendEncode(nil, c.Seal(nil, nil, plain, []byte(name))), partLength))
	if len(parts) > maxParts {
		return fmt.Errorf("the ID token has %d bytes, which is too long for a browser's cookies; have the identity provider list fewer groups", len(plain))
	}
	for i, part := range parts {
		set(w, partName(name, i), string(part), max(1, int(lasts.Seconds())))
	}
	deleteFrom(w, r, name, len(parts))
	return nil
}

// read reports whether the request has the cookie, unchanged.
func (c cookies) read(r *http.Request, name string, into any) bool {
	var text string
	for i := range maxParts {
		if part, err := r.Cookie(partName(name, i)); err == nil {
			text += part.Value
		}
	}
	sealed, err := base64.RawURLEncoding.DecodeString(text)
	if err != nil {
		return false
	}
	plain, err := c.Open(nil, nil, sealed, []byte(name))
	return err == nil && json.Unmarshal(plain, into) == nil
}

func (c cookies) delete(w http.ResponseWriter, r *http.Request, name string) {
	deleteFrom(w, r, name, 0)
}

func deleteFrom(w http.ResponseWriter, r *http.Request, name string, first int) {
	for i := first; i < maxParts; i++ {
		if _, err := r.Cookie(partName(name, i)); err == nil {
			set(w, partName(name, i), "", -1)
		}
	}
}

func set(w http.ResponseWriter, name, value string, maxAge int) {
	http.SetCookie(w, &http.Cookie{Name: name, Value: value, Path: "/", MaxAge: maxAge, HttpOnly: true, Secure: true, SameSite: http.SameSiteLaxMode})
}
