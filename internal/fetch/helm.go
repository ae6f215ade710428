package fetch

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch/helmrepo"
	"github.com/slipway/slipway/internal/fetch/registry"
)

// registryChartRemote is a chart in a registry.
type registryChartRemote struct {
	*Fetcher
	v1alpha1.HelmSource
}

func (r registryChartRemote) location() string { return strings.TrimSuffix(r.URL, "/") + "/" + r.Chart }

func (r registryChartRemote) resolve(ctx context.Context) (revision builder.Revision, _ error) {
	repository, err := r.openRegistry(ctx, r.location())
	if err == nil {
		revision.Ref, revision.Digest, err = repository.ResolveChart(r.Version)
	}
	return revision, err
}

func (r registryChartRemote) fetch(ctx context.Context, revision builder.Revision) (*Snapshot, error) {
	repository, err := r.openVerified(ctx, r.location(), revision.Digest)
	if err != nil {
		return nil, err
	}
	archive, err := repository.Chart(revision.Digest)
	return &Snapshot{Archive: archive}, err
}

// helmRemote is a chart in a Helm repository.
type helmRemote struct {
	*Fetcher
	v1alpha1.HelmSource
}

// listing is what an index says of one chart.
type listing struct {
	helmrepo.Validators
	Entries []helmrepo.Entry
}

// list returns the chart's versions. It downloads the index only if the server says that it has changed, and parses it only if it has.
func (h helmRemote) list(ctx context.Context) (helmrepo.Repository, []helmrepo.Entry, error) {
	client, err := h.httpClient(h.URL)
	repository := helmrepo.Repository{Client: client}
	if err != nil {
		return repository, nil, err
	}
	var known listing
	_ = json.Unmarshal(h.cache.Get(SlotIndex), &known) // It fails for an empty slot.
	index, err := repository.Index(ctx, known.Validators)
	if err != nil {
		return repository, nil, err
	}
	if index.Sum != known.Sum || len(known.Entries) == 0 {
		if known.Entries, err = index.Entries(h.Chart); err != nil {
			return repository, nil, fmt.Errorf("%s: %w", repository, err)
		}
	}
	if index.Validators != known.Validators {
		if saved, err := json.Marshal(listing{index.Validators, known.Entries}); err == nil && len(saved) <= MaxCachedSize {
			h.cache.Put(SlotIndex, saved)
		}
	}
	return repository, known.Entries, nil
}

func revisionOf(entry helmrepo.Entry) builder.Revision {
	if entry.Digest == "" {
		return builder.Revision{Ref: entry.Version}
	}
	return builder.Revision{Ref: entry.Version, Digest: Printable("sha256:"+strings.ToLower(strings.TrimPrefix(entry.Digest, "sha256:")), maxText)}
}

func (h helmRemote) resolve(ctx context.Context) (builder.Revision, error) {
	_, entries, err := h.list(ctx)
	if err != nil {
		return builder.Revision{}, err
	}
	chosen, err := helmrepo.Choose(entries, h.Chart, h.Version)
	return revisionOf(chosen), err
}

func (h helmRemote) fetch(ctx context.Context, revision builder.Revision) (*Snapshot, error) {
	if h.source.Spec.Verify != nil {
		return nil, unverified("a chart can be verified only in an oci:// registry")
	}
	repository, entries, err := h.list(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(entries, func(entry helmrepo.Entry) bool { return revisionOf(entry) == revision })
	if i < 0 {
		return nil, &builder.Failure{Reason: v1alpha1.ReasonSourceUnreachable, Message: "the repository no longer lists " + revision.Name(), IsStale: true}
	}
	address, err := repository.Locate(entries[i])
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{}
	if address.Scheme != "oci" {
		snapshot.Archive, err = repository.Archive(ctx, address, entries[i].Digest)
		return snapshot, err
	}
	// Bitnami's index lists charts in a registry. That is another server, so it gets no credentials.
	reference, err := registry.Parse(address.String())
	if err != nil {
		return nil, err
	}
	listed, err := registry.Open(ctx, reference.Repository, registry.Access{Own: repository.Others, Others: repository.Others})
	if err != nil {
		return nil, err
	}
	archive, err := listed.Pull(reference)
	if err == nil {
		snapshot.Archive, err = helmrepo.Checked(archive, address, entries[i].Digest)
	}
	return snapshot, err
}
