package fetch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/ProtonMail/go-crypto/openpgp"
	pgperrors "github.com/ProtonMail/go-crypto/openpgp/errors"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
)

// gitVerifier checks the signatures of commits and tags. Its zero value checks nothing.
type gitVerifier struct {
	checksCommit, checksTag bool
	pgp                     openpgp.EntityList
	ssh                     []ssh.PublicKey
}

func unverified(format string, args ...any) error {
	return builder.Failf(v1alpha1.ReasonVerificationFailed, format, args...)
}

func (g gitRemote) verifier() (v gitVerifier, _ error) {
	wanted := g.source.Spec.Verify
	if wanted == nil {
		return v, nil
	}
	v.checksCommit, v.checksTag = wanted.Mode != v1alpha1.VerifyTag, wanted.Mode == v1alpha1.VerifyTag || wanted.Mode == v1alpha1.VerifyTagAndHEAD
	if v.checksTag && g.Ref.Tag == "" && g.Ref.Semver == "" {
		return v, unverified("verify.mode %s needs ref.tag or ref.semver", wanted.Mode)
	}
	for name, text := range g.source.VerificationKeys {
		if err := v.addKeys(name, text); err != nil {
			return v, err
		}
	}
	if len(v.pgp)+len(v.ssh) == 0 {
		return v, invalidSecret("the Secret of spec.verify has no key whose name ends in .asc or .sshpub")
	}
	return v, nil
}

func (v *gitVerifier) addKeys(name string, text []byte) error {
	switch {
	case strings.HasSuffix(name, ".asc"):
		const begin = "-----BEGIN PGP PUBLIC KEY BLOCK-----"
		blocks := strings.Split(string(text), begin)[1:] // The library reads only the first.
		if len(blocks) == 0 {
			return invalidSecret("%s in the Secret of spec.verify is not a public PGP key from `gpg --export --armor`", name)
		}
		for _, block := range blocks {
			keys, err := openpgp.ReadArmoredKeyRing(strings.NewReader(begin + block))
			if err != nil {
				return invalidSecret("%s in the Secret of spec.verify has an invalid PGP key: %v", name, err)
			}
			v.pgp = append(v.pgp, keys...)
		}
	case strings.HasSuffix(name, ".sshpub"):
		for line := range bytes.Lines(text) {
			if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
				continue
			}
			// Options would be limits on the key, which nothing here could honour.
			key, _, options, _, err := ssh.ParseAuthorizedKey(line)
			if err != nil || len(options) > 0 {
				return invalidSecret("%s in the Secret of spec.verify has a line that is not a public SSH key of the form TYPE KEY [COMMENT]", name)
			}
			v.ssh = append(v.ssh, key)
		}
	}
	return nil
}

func (v gitVerifier) verify(objects gitObjects, commit *object.Commit, tagHash plumbing.Hash, tagName string) error {
	if v.checksTag {
		var tag object.Tag
		if objects[tagHash].kind != plumbing.TagObject {
			return unverified("the tag %s is not signed", tagName)
		} else if err := objects.decode(tagHash, &tag); err != nil {
			return err
		} else if err := v.check(tag.EncodeWithoutSignature, tag.PGPSignature); err != nil {
			return unverified("the tag %s %v", tagName, err)
		}
		// Otherwise an old signed tag could be pushed again under a higher version.
		if tag.Name != tagName || tag.Target != commit.Hash {
			return unverified("the tag %s was signed as the tag %s of %s", tagName, tag.Name, tag.Target)
		}
	}
	if v.checksCommit {
		if err := v.check(commit.EncodeWithoutSignature, commit.PGPSignature); err != nil {
			return unverified("the commit %s %v", commit.Hash, err)
		}
	}
	return nil
}

// check returns the end of a sentence about the object. For an object that was decoded and
// not changed, withoutSignature gives the bytes that were fetched, and does not encode them again.
func (v gitVerifier) check(withoutSignature func(plumbing.EncodedObject) error, signature string) error {
	var raw plumbing.MemoryObject
	var signed io.Reader
	err := withoutSignature(&raw)
	if err == nil {
		signed, err = raw.Reader()
	}
	switch {
	case err != nil:
		return fmt.Errorf("cannot be read: %w", err)
	case signature == "":
		return errors.New("is not signed")
	case strings.HasPrefix(signature, "-----BEGIN SSH SIGNATURE-----"):
		parsed, err := sshsig.Unarmor([]byte(signature))
		if err == nil && !hasKey(v.ssh, parsed.PublicKey) {
			return fmt.Errorf("is signed by the SSH key %s, which is not in the Secret of spec.verify", ssh.FingerprintSHA256(parsed.PublicKey))
		} else if err != nil || sshsig.Verify(signed, parsed, parsed.PublicKey, parsed.HashAlgorithm, "git") != nil {
			return errors.New("has an invalid SSH signature")
		}
		return nil
	}
	if _, err = openpgp.CheckArmoredDetachedSignature(v.pgp, signed, strings.NewReader(signature), nil); errors.Is(err, pgperrors.ErrUnknownIssuer) {
		return errors.New("is signed by a PGP key that is not in the Secret of spec.verify")
	} else if err != nil {
		return fmt.Errorf("has no valid PGP signature: %w", err)
	}
	return nil
}
