package registry

import (
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/sha512"
	"crypto/x509"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
)

const (
	simpleSigningType = "application/vnd.dev.cosign.simplesigning.v1+json"
	// referrerType is that of a simple signature which was pushed with --registry-referrers-mode=oci-1-1.
	referrerType = "application/vnd.dev.cosign.artifact.sig.v1+json"
	// bundleType is followed by the version of the format.
	bundleType       = "application/vnd.dev.sigstore.bundle"
	maxSignatureSize = 1 << 20
)

// Keys are public keys of cosign.
type Keys []crypto.PublicKey

// ParseKeys reads the keys of a Secret whose names end in .pub.
func ParseKeys(secret map[string][]byte) (keys Keys, _ error) {
	for name, text := range secret {
		if !strings.HasSuffix(name, ".pub") {
			continue
		}
		block, _ := pem.Decode(text)
		key, err := x509.ParsePKIXPublicKey(cmp.Or(block, &pem.Block{}).Bytes)
		if err != nil {
			return nil, builder.Failf(v1alpha1.ReasonSecretInvalid, "%s in the Secret of spec.verify is not a public key in PEM format", name)
		}
		keys = append(keys, key)
	}
	if len(keys) == 0 {
		return nil, builder.Failf(v1alpha1.ReasonSecretInvalid, "the Secret of spec.verify has no key whose name ends in .pub")
	}
	return keys, nil
}

// signed reports whether one of the keys has signed a message. Cosign's choice of hash depends on the key and on its own version.
func (k Keys) signed(message, signature []byte) bool {
	sum256, sum384, sum512 := sha256.Sum256(message), sha512.Sum384(message), sha512.Sum512(message)
	return slices.ContainsFunc(k, func(key crypto.PublicKey) bool {
		switch key := key.(type) {
		case *ecdsa.PublicKey:
			return ecdsa.VerifyASN1(key, sum256[:], signature) || ecdsa.VerifyASN1(key, sum384[:], signature) || ecdsa.VerifyASN1(key, sum512[:], signature)
		case *rsa.PublicKey:
			return rsa.VerifyPKCS1v15(key, crypto.SHA256, sum256[:], signature) == nil
		case ed25519.PublicKey:
			return ed25519.Verify(key, message, signature) || ed25519.VerifyWithOptions(key, sum512[:], signature, &ed25519.Options{Hash: crypto.SHA512}) == nil
		}
		return false
	})
}

// Verify fails unless one of the keys has signed that very digest, in either of cosign's layouts. It consults no transparency log.
func (r *Repository) Verify(digest string, keys Keys) error {
	manifests, err := r.signatureManifests(digest)
	errs := []error{err}
	for _, candidate := range manifests {
		manifest, err := r.Manifest(candidate)
		if errs = append(errs, err); err != nil {
			continue
		}
		for _, layer := range manifest.Layers {
			isValid, err := r.isSignatureOf(digest, layer, keys)
			if errs = append(errs, err); isValid {
				return nil
			}
		}
	}
	// The signature may be in what could not be read.
	for _, err := range errs {
		if failure, ok := errors.AsType[*builder.Failure](err); ok && (failure.Reason.IsInProgress() || failure.Reason == v1alpha1.ReasonAuthenticationFailed || failure.Reason == v1alpha1.ReasonAddressRefused) {
			return fmt.Errorf("reading the signatures: %w", err)
		}
	}
	return builder.Failf(v1alpha1.ReasonVerificationFailed, "%s@%s has no cosign signature by a key of spec.verify", r.name, digest)
}

// signatureManifests returns the digests of the manifests that may hold signatures. With an error, it returns those that it found.
func (r *Repository) signatureManifests(digest string) (found []string, _ error) {
	tagged, errTag := r.Resolve(strings.Replace(digest, ":", "-", 1) + ".sig")
	if errTag == nil {
		found = append(found, tagged)
	} else if failureOf(errTag).Reason == v1alpha1.ReasonRevisionNotFound {
		errTag = nil
	}
	var listed *v1.IndexManifest
	referrers, err := remote.Referrers(r.name.Digest(digest), r.options...)
	if err == nil {
		listed, err = referrers.IndexManifest()
	}
	if err != nil {
		return found, cmp.Or[error](errTag, failureOf(err))
	}
	for _, referrer := range listed.Manifests { // Some clients list a referrer under the type of its empty config.
		if kind := referrer.ArtifactType; kind == "" || kind == "application/vnd.oci.empty.v1+json" || kind == referrerType || strings.HasPrefix(kind, bundleType) {
			found = append(found, referrer.Digest.String())
		}
	}
	return found, errTag
}

func (r *Repository) isSignatureOf(digest string, layer v1.Descriptor, keys Keys) (bool, error) {
	isBundle := strings.HasPrefix(string(layer.MediaType), bundleType)
	if !isBundle && layer.MediaType != simpleSigningType {
		return false, nil
	}
	data, err := r.Layer(layer, maxSignatureSize)
	if err != nil {
		return false, err
	} else if isBundle {
		return isBundleOf(digest, data, keys), nil
	}
	var payload struct {
		Critical struct {
			Image struct {
				Digest string `json:"docker-manifest-digest"`
			}
		}
	}
	signature, err := base64.StdEncoding.DecodeString(layer.Annotations["dev.cosignproject.cosign/signature"])
	return err == nil && keys.signed(data, signature) && json.Unmarshal(data, &payload) == nil && payload.Critical.Image.Digest == digest, nil
}

// isBundleOf accepts only what `cosign sign` makes. An attestation by the same key, such as a scan's report, is not an approval.
func isBundleOf(digest string, data []byte, keys Keys) bool {
	type signature struct{ Sig []byte }
	var bundle struct {
		DSSEEnvelope struct {
			Payload     []byte
			PayloadType string
			Signatures  []signature
		}
	}
	type subject struct{ Digest map[string]string }
	var statement struct {
		PredicateType string
		Subject       []subject
	}
	envelope := &bundle.DSSEEnvelope
	if json.Unmarshal(data, &bundle) != nil || envelope.PayloadType != "application/vnd.in-toto+json" {
		return false
	}
	message := fmt.Appendf(nil, "DSSEv1 %d %s %d %s", len(envelope.PayloadType), envelope.PayloadType, len(envelope.Payload), envelope.Payload)
	algorithm, hash, _ := strings.Cut(digest, ":")
	return slices.ContainsFunc(envelope.Signatures, func(s signature) bool { return keys.signed(message, s.Sig) }) &&
		json.Unmarshal(envelope.Payload, &statement) == nil && statement.PredicateType == "https://sigstore.dev/cosign/sign/v1" &&
		slices.ContainsFunc(statement.Subject, func(s subject) bool { return s.Digest[algorithm] == hash })
}
