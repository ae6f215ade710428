// Package builder is the hub's side of the builder, the process that fetches and builds Sources without the hub's account.
// It has the requests, the responses and the client. The process itself is in the package server.
package builder

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
)

// Builder fetches and builds Sources. Its calls may wait for a free job, and then take as long as the Source's timeout.
// Every error is a *Failure, unless the context has ended.
type Builder interface {
	// Resolve returns the revision that the Source's ref names now. It fetches no files, and verifies no signature.
	Resolve(ctx context.Context, source Source) (Revision, error)
	// Build fetches a revision once, verifies it, and builds all that the request asks for. An error means that the
	// revision could not be fetched or verified. After that, each build succeeds or fails alone.
	Build(ctx context.Context, request Request) (Response, error)
}

// Source is all that is needed to read one Source.
type Source struct {
	// Tenant and Name separate what is cached, and share the builder's time fairly.
	Tenant, Name string
	Spec         v1alpha1.SourceSpec
	// AllowPrivate is the Tenant's allowPrivateSources.
	AllowPrivate bool
	// These are the data of the Secrets of spec.secretRef, certSecretRef, verify and decryption. Resolve reads only the first two.
	Credentials, Certificates, VerificationKeys, DecryptionKeys map[string][]byte
}

// Revision is one state of a Source. Equal revisions have the same files.
type Revision struct {
	// Ref is the branch, tag or chart version. It is empty if the Source names a commit or a digest.
	Ref string
	// Digest is sha1:HASH for a commit, and sha256:HASH for an artifact or a chart. It is empty if a Helm repository's index gives none.
	Digest string
}

// Name is the revision for people, such as main@sha1:HASH. It fits the status of a Source.
func (r Revision) Name() string {
	const maxRef = 180
	return strings.Trim(strings.ToValidUTF8(r.Ref[:min(len(r.Ref), maxRef)], "")+"@"+r.Digest, "@")
}

// Input is a Source at a revision that Resolve has returned.
type Input struct {
	Source   Source
	Revision Revision
}

// Request says what to build from one revision. With nothing to build, the revision is still fetched and verified.
type Request struct {
	Input
	// Targets are the Placements to build.
	Targets []Target
	// ValuesSources has every Source that a target names in chart.valuesSource.
	ValuesSources []Input
	// Placements asks for the folder of the Source's spec.placements.
	Placements bool
}

// Target is one Placement's spec.source.
type Target struct {
	// Placement is its name, which a chart sees as the name of its release.
	Placement string
	Source    v1alpha1.PlacementSource
}

// Response is what was built.
type Response struct {
	// Commit is nil unless the revision is a commit, or an artifact that names one.
	Commit *v1alpha1.Commit
	// Targets has a result for each of the request's targets, in the same order.
	Targets []Result
	// Placements is set if the request asked for it. Its content is the folder's objects, as one package.
	Placements *Result
}

// Result is the outcome of one build. It has either a failure, or content and packages.
type Result struct {
	// Content has the digests, adopt and usesVariables. The caller adds the revision and the commit.
	Content v1alpha1.Content
	// Packages are what the digests name, ready for content.Upload.
	Packages []content.Package
	// ValuesCommit is the commit of the target's valuesSource, if it has one.
	ValuesCommit *v1alpha1.Commit
	// Failure may go away without any change if its Reason.IsInProgress, as when a valuesSource cannot be reached,
	// or the Source's timeout passed before this build's turn. Ask again for only those builds.
	Failure *Failure
}

// MaxMessageLength is the most bytes that the builder puts in a Failure's message.
const MaxMessageLength = 1024

// Failure says why a Source could not be read or built. Its message holds no secret.
type Failure struct {
	Reason  v1alpha1.Reason
	Message string
	// RetryAfter is how long the server has asked its clients to wait, or 0.
	RetryAfter time.Duration
	// IsStale means that the ref has moved since Resolve, and that the server no longer offers the revision. Resolve again.
	IsStale bool
}

func (f *Failure) Error() string { return f.Message }

// Failf makes a Failure.
func Failf(reason v1alpha1.Reason, format string, args ...any) *Failure {
	return &Failure{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// FailureOf has the whole message of an error. The rest comes from the Failure that it wraps, if there is one.
func FailureOf(err error, otherwise v1alpha1.Reason) *Failure {
	failure := Failure{Reason: otherwise}
	if wrapped, ok := errors.AsType[*Failure](err); ok {
		failure = *wrapped
	}
	failure.Message = err.Error()
	return &failure
}
