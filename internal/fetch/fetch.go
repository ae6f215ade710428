// Package fetch reads one revision of a Source into memory: a Git repository, an OCI artifact or a Helm chart. It takes
// no credentials, proxies or settings from the environment or from files. Its input is untrusted, so run it in a limited process.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"net"
	"strings"
	"sync/atomic"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch/download"
)

// MaxCachedSize is the most bytes that are put in a Cache at once.
const MaxCachedSize = 16 << 20

// Slot is one of the things that a Cache holds for a Source.
type Slot uint8

// The slots.
const (
	// SlotSnapshot has the revision that is being fetched.
	SlotSnapshot Slot = iota
	// SlotIndex has what a Helm repository's index says of the chart.
	SlotIndex
)

// Cache keeps bytes for a later Fetcher that has the same Source, Secrets and revision. It may forget them.
type Cache interface {
	// Get returns nil if the slot is empty.
	Get(Slot) []byte
	Put(Slot, []byte)
}

// Fetcher reads one Source, once. Every error is a *builder.Failure.
type Fetcher struct {
	source builder.Source
	limits Limits
	dialer *net.Dialer
	cache  Cache

	downloaded atomic.Int64
}

// New returns a Fetcher that makes every connection with the dialer.
func New(source builder.Source, limits Limits, dialer *net.Dialer, cache Cache) *Fetcher {
	return &Fetcher{source: source, limits: limits, dialer: dialer, cache: cache}
}

// remote is a kind of Source.
type remote interface {
	resolve(context.Context) (builder.Revision, error)
	fetch(context.Context, builder.Revision) (*Snapshot, error)
}

func (f *Fetcher) remote() remote {
	switch spec := f.source.Spec; {
	case spec.Git != nil:
		return gitRemote{f, *spec.Git}
	case spec.OCI != nil:
		return artifactRemote{f, *spec.OCI}
	case spec.Helm != nil && strings.HasPrefix(spec.Helm.URL, "oci:"):
		return registryChartRemote{f, *spec.Helm}
	default: // The API requires one of the three. Without any, the empty URL is refused.
		return helmRemote{f, *cmp.Or(spec.Helm, &v1alpha1.HelmSource{})}
	}
}

// Resolve returns the revision that the Source's ref names now. It fetches no files.
func (f *Fetcher) Resolve(ctx context.Context) (builder.Revision, error) {
	revision, err := f.remote().resolve(ctx)
	return revision, f.failureOf(ctx, err)
}

// Fetch downloads exactly that revision, and verifies it if the Source says so.
func (f *Fetcher) Fetch(ctx context.Context, revision builder.Revision) (*Snapshot, error) {
	if saved := f.cache.Get(SlotSnapshot); saved != nil {
		snapshot, err := f.restore(saved)
		return snapshot, f.failureOf(ctx, err)
	}
	snapshot, err := f.remote().fetch(ctx, revision)
	if err != nil {
		return nil, f.failureOf(ctx, err)
	}
	if saved := snapshot.save(); saved != nil {
		f.cache.Put(SlotSnapshot, saved)
	}
	return snapshot, nil
}

// failureOf returns nil for nil. A library may hide why its reader failed, so the limits are asked first.
func (f *Fetcher) failureOf(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	failure := download.Failure(cmp.Or(f.checkDownload(), context.Cause(ctx), err))
	for _, key := range []string{"password", "bearerToken"} { // A server may repeat them.
		if secret := strings.TrimSpace(string(f.source.Credentials[key])); secret != "" {
			failure.Message = strings.ReplaceAll(failure.Message, secret, "***")
		}
	}
	return failure
}

func invalidSecret(format string, args ...any) error {
	return builder.Failf(v1alpha1.ReasonSecretInvalid, format, args...)
}

func notFound(format string, args ...any) error {
	return builder.Failf(v1alpha1.ReasonRevisionNotFound, format, args...)
}

// hasReason reports whether an error is a Failure with that reason.
func hasReason(err error, reason v1alpha1.Reason) bool {
	failure, ok := errors.AsType[*builder.Failure](err)
	return ok && failure.Reason == reason
}
