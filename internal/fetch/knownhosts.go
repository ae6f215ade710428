package fetch

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha1"
	"encoding/base64"
	"net"
	"path"
	"slices"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
)

// hostKeys is what known_hosts says of one server. The package knownhosts would read it only from a file.
type hostKeys struct {
	// name is the server as known_hosts writes it.
	name                          string
	trusted, authorities, revoked []ssh.PublicKey
}

func hostKeysOf(knownHosts []byte, server string) (*hostKeys, error) {
	if len(bytes.TrimSpace(knownHosts)) == 0 {
		return nil, invalidSecret("the Secret of spec.secretRef has no known_hosts, which SSH needs; make it with ssh-keyscan, and check the fingerprints")
	}
	known := &hostKeys{name: strings.ToLower(knownhosts.Normalize(server))}
	for line := range bytes.Lines(knownHosts) {
		switch marker, patterns, key, _, _, err := ssh.ParseKnownHosts(line); {
		case err != nil: // As in OpenSSH, a line that cannot be read is skipped.
		case marker == "revoked":
			known.revoked = append(known.revoked, key)
		case !known.isNamedBy(patterns):
		case marker == "cert-authority":
			known.authorities = append(known.authorities, key)
		case marker == "":
			known.trusted = append(known.trusted, key)
		}
	}
	if len(known.trusted)+len(known.authorities) == 0 {
		return nil, builder.Failf(v1alpha1.ReasonServerNotTrusted, "known_hosts has no key for %s", known.name)
	}
	return known, nil
}

func (h *hostKeys) isNamedBy(patterns []string) (isNamed bool) {
	for _, pattern := range patterns {
		pattern, isNegated := strings.CutPrefix(pattern, "!")
		// Only * and ? are special.
		matches, _ := path.Match(strings.NewReplacer("[", `\[`, "]", `\]`, `\`, `\\`).Replace(strings.ToLower(pattern)), h.name)
		if hashed, ok := strings.CutPrefix(pattern, "|1|"); ok {
			salt, sum, _ := strings.Cut(hashed, "|")
			key, _ := base64.StdEncoding.DecodeString(salt) // A wrong one does not match.
			hash := hmac.New(sha1.New, key)
			hash.Write([]byte(h.name))
			matches = base64.StdEncoding.EncodeToString(hash.Sum(nil)) == sum
		}
		if matches && isNegated {
			return false
		}
		isNamed = isNamed || matches
	}
	return isNamed
}

// algorithms has those of the known keys first, since a server with several keys shows the one that the client prefers.
func (h *hostKeys) algorithms() []string {
	var preferred, others []string
	for _, algorithm := range ssh.SupportedAlgorithms().HostKeys {
		keyType := algorithm
		if algorithm == ssh.KeyAlgoRSASHA256 || algorithm == ssh.KeyAlgoRSASHA512 {
			keyType = ssh.KeyAlgoRSA
		}
		if slices.ContainsFunc(h.trusted, func(key ssh.PublicKey) bool { return key.Type() == keyType }) || len(h.authorities) > 0 && strings.HasSuffix(algorithm, "-cert-v01@openssh.com") {
			preferred = append(preferred, algorithm)
		} else {
			others = append(others, algorithm)
		}
	}
	return append(preferred, others...)
}

func (h *hostKeys) check(server string, remote net.Addr, key ssh.PublicKey) error {
	isVouchedFor := false
	if certificate, ok := key.(*ssh.Certificate); ok {
		checker := ssh.CertChecker{IsHostAuthority: func(authority ssh.PublicKey, _ string) bool {
			return hasKey(h.authorities, authority) && !hasKey(h.revoked, authority)
		}}
		isVouchedFor, key = checker.CheckHostKey(server, remote, key) == nil, certificate.Key
	}
	if hasKey(h.revoked, key) || !isVouchedFor && !hasKey(h.trusted, key) {
		return builder.Failf(v1alpha1.ReasonServerNotTrusted, "%s has the %s key %s, which known_hosts does not trust", h.name, key.Type(), ssh.FingerprintSHA256(key))
	}
	return nil
}

func hasKey(keys []ssh.PublicKey, key ssh.PublicKey) bool {
	return slices.ContainsFunc(keys, func(known ssh.PublicKey) bool { return bytes.Equal(known.Marshal(), key.Marshal()) })
}
