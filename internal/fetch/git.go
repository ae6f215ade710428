package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch/versions"
)

const (
	branchPrefix = "refs/heads/"
	tagPrefix    = "refs/tags/"
	commitPrefix = "sha1:"
)

// gitRemote uses go-git's codecs, and not its clients, which read the environment and make their own connections.
type gitRemote struct {
	*Fetcher
	v1alpha1.GitSource
}

// gitSession is one conversation with git-upload-pack.
type gitSession interface {
	// advertisement returns the server's list of refs. It is called first.
	advertisement() (*packp.AdvRefs, error)
	// send sends the one request, and returns the response.
	send(request []byte) (io.Reader, error)
	close()
}

// open returns a session, which the caller closes, and the server's refs.
func (g gitRemote) open(ctx context.Context) (session gitSession, refs *packp.AdvRefs, err error) {
	if strings.HasPrefix(g.URL, "ssh://") {
		session, err = g.openSSH(ctx, g.URL)
	} else {
		session, err = g.openHTTP(ctx, g.URL)
	}
	if err != nil {
		return nil, nil, err
	}
	if refs, err = session.advertisement(); errors.Is(err, packp.ErrEmptyAdvRefs) || err == nil && refs.IsEmpty() {
		err = notFound("the repository is empty")
	}
	if err != nil {
		session.close()
		return nil, nil, err
	}
	return session, refs, nil
}

func decodeRefs(from io.Reader) (*packp.AdvRefs, error) {
	refs := packp.NewAdvRefs()
	err := refs.Decode(from)
	if refusal, ok := errors.AsType[*pktline.ErrorLine](err); ok {
		return nil, notFound("the server answered: %s", refusal.Text)
	} else if _, ok := errors.AsType[*packp.ErrUnexpectedData](err); ok {
		return nil, builder.Failf(v1alpha1.ReasonSourceUnreachable, "the server's list of refs is cut short or invalid, or the repository uses SHA-256, which is not supported")
	}
	return refs, err
}

func (g gitRemote) resolve(ctx context.Context) (builder.Revision, error) {
	if g.Ref.Commit != "" {
		return builder.Revision{Digest: commitPrefix + g.Ref.Commit}, nil
	}
	session, refs, err := g.open(ctx)
	if err != nil {
		return builder.Revision{}, err
	}
	defer session.close()
	tag := g.Ref.Tag
	if g.Ref.Semver != "" {
		var tags []string
		for name := range refs.References {
			if tag, ok := strings.CutPrefix(name, tagPrefix); ok {
				tags = append(tags, tag)
			}
		}
		if tag, err = versions.NewestTag(tags, g.Ref.Semver); err != nil {
			return builder.Revision{}, err
		}
	}
	name, missing, commit := "HEAD", "default branch; name one in ref.branch", *cmp.Or(refs.Head, &plumbing.ZeroHash)
	switch {
	case tag != "":
		name, missing, commit = tag, "tag "+tag, peeled(refs, tagPrefix+tag)
	case g.Ref.Branch != "":
		name, missing, commit = g.Ref.Branch, "branch "+g.Ref.Branch, refs.References[branchPrefix+g.Ref.Branch]
	default:
		for _, symbolic := range refs.Capabilities.Get(capability.SymRef) {
			if branch, ok := strings.CutPrefix(symbolic, "HEAD:"+branchPrefix); ok {
				name = branch
			}
		}
	}
	if commit.IsZero() {
		return builder.Revision{}, notFound("the repository has no %s", missing)
	}
	return builder.Revision{Ref: name, Digest: commitPrefix + commit.String()}, nil
}

// peeled is the commit that a ref names, also through an annotated tag. It is zero if there is no such ref.
func peeled(refs *packp.AdvRefs, name string) plumbing.Hash {
	return cmp.Or(refs.Peeled[name], refs.References[name])
}

func (g gitRemote) fetch(ctx context.Context, revision builder.Revision) (*Snapshot, error) {
	hash, ok := strings.CutPrefix(revision.Digest, commitPrefix)
	if !ok || !plumbing.IsHash(hash) {
		return nil, notFound("%q is not a commit", revision.Digest)
	}
	verifier, err := g.verifier()
	if err != nil {
		return nil, err
	}
	objects, tag, err := g.download(ctx, revision.Ref, plumbing.NewHash(hash), verifier.checksTag)
	if err != nil {
		return nil, err
	}
	commit, err := objects.commit(plumbing.NewHash(hash))
	if err != nil {
		return nil, err
	}
	if err := verifier.verify(objects, commit, tag, revision.Ref); err != nil {
		return nil, err
	}
	all := newFiles(g.limits)
	if err := objects.addTree(all, "", commit.TreeHash); err != nil {
		return nil, err
	}
	subject, _, _ := strings.Cut(strings.TrimSpace(commit.Message), "\n")
	return g.snapshotOf(all, &v1alpha1.Commit{Source: g.source.Name, SHA: hash, Author: Printable(commit.Author.Name, maxCommitText), Subject: Printable(subject, maxCommitText)}), nil
}

// download fetches a commit without its history. tag is what the Source's tag points to, if that still leads to the commit.
func (g gitRemote) download(ctx context.Context, ref string, commit plumbing.Hash, needsTag bool) (_ gitObjects, tag plumbing.Hash, _ error) {
	session, refs, err := g.open(ctx)
	if err != nil {
		return nil, tag, err
	}
	defer session.close()
	stale := &builder.Failure{Reason: v1alpha1.ReasonSourceUnreachable, Message: fmt.Sprintf("%s no longer points to the commit %s", ref, commit), IsStale: true}
	if (g.Ref.Tag != "" || g.Ref.Semver != "") && peeled(refs, tagPrefix+ref) == commit {
		tag = refs.References[tagPrefix+ref]
	} else if needsTag {
		return nil, tag, stale
	}
	objects, err := g.request(session, refs, []plumbing.Hash{cmp.Or(tag, commit)}, true)
	isListed := !tag.IsZero() || refs.Head != nil && *refs.Head == commit || slices.Contains(slices.Collect(maps.Values(refs.References)), commit)
	if err == nil || isListed || hasReason(err, v1alpha1.ReasonSourceTooLarge) || hasReason(err, v1alpha1.ReasonRateLimited) {
		return objects, tag, err
	} else if g.Ref.Commit == "" {
		return nil, tag, stale
	}
	objects, err = g.downloadHistory(ctx)
	return objects, tag, err
}

// downloadHistory fetches all branches and tags. That is the only way to get an older commit from a server that sends none by its hash.
func (g gitRemote) downloadHistory(ctx context.Context) (gitObjects, error) {
	session, refs, err := g.open(ctx)
	if err != nil {
		return nil, err
	}
	defer session.close()
	var tips []plumbing.Hash
	for name, tip := range refs.References {
		if strings.HasPrefix(name, branchPrefix) || strings.HasPrefix(name, tagPrefix) {
			tips = append(tips, tip)
		}
	}
	objects, err := g.request(session, refs, tips, false)
	if err != nil {
		return nil, fmt.Errorf("the server does not send the commit by its hash, and fetching the whole history failed: %w", err)
	}
	return objects, nil
}

// request names nothing that it already has, so a force-push makes no difference.
func (g gitRemote) request(session gitSession, refs *packp.AdvRefs, wanted []plumbing.Hash, isShallow bool) (gitObjects, error) {
	request := packp.NewUploadPackRequestFromCapabilities(refs.Capabilities)
	request.Wants = wanted
	if isShallow && refs.Capabilities.Supports(capability.Shallow) {
		request.Depth = packp.DepthCommits(1)
	}
	var text bytes.Buffer
	var errs []error
	for _, option := range []capability.Capability{capability.Shallow, capability.NoProgress} {
		if refs.Capabilities.Supports(option) {
			errs = append(errs, request.Capabilities.Set(option))
		}
	}
	if err := errors.Join(append(errs, request.UploadRequest.Encode(&text), pktline.NewEncoder(&text).EncodeString("done\n"))...); err != nil {
		return nil, fmt.Errorf("encoding the request: %w", err)
	}
	body, err := session.send(text.Bytes())
	if err != nil {
		return nil, err
	}
	response := packp.NewUploadPackResponse(request)
	if err := response.Decode(io.NopCloser(body)); err != nil {
		return nil, fmt.Errorf("reading the server's response: %w", err)
	}
	var pack io.Reader = response
	if request.Capabilities.Supports(capability.Sideband64k) || request.Capabilities.Supports(capability.Sideband) {
		pack = sideband.NewDemuxer(sideband.Sideband64k, pack)
	}
	objects, err := readPack(pack, g.limits)
	if err != nil {
		return nil, fmt.Errorf("fetching the commit: %w", err)
	}
	return objects, nil
}
