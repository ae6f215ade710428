package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	_ "golang.org/x/crypto/x509roots/fallback" // The image has no certificates, and a child starts before package main has added these.

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/fetch"
	"github.com/slipway/slipway/internal/fetch/dial"
	"github.com/slipway/slipway/internal/limited"
	"github.com/slipway/slipway/internal/source"
)

const task = "source"

// Any program that links this package can so be its own child process, before it does anything else.
func init() { limited.Serve(task, serve) } //nolint:gochecknoinits // See above.

// assignment is what a child is given, as JSON, since gob loses pointers to zero values.
type assignment struct {
	builder.Request
	Limits fetch.Limits
	// OnlyResolve is set for a call of Resolve.
	OnlyResolve bool
	// Skip is how many builds are done already. The folder of Placements comes first, and then the targets.
	Skip int
	// ValuesTimeout is for fetching all of ValuesSources, so that one that hangs leaves time for the other builds.
	ValuesTimeout time.Duration
}

func (a assignment) inputs() []builder.Input {
	return append([]builder.Input{a.Input}, a.ValuesSources...)
}

// message is what a child sends. One field is set.
type message struct {
	Cache    *cacheAccess
	Failure  *builder.Failure
	Resolved *builder.Revision
	Fetched  *fetched
	// Built is a builder.Result as JSON.
	Built []byte
}

// cacheAccess stores Value if there is one. Otherwise the parent answers with what it has.
type cacheAccess struct {
	// Input is an index of the assignment's inputs, so a child can reach only the cache of its own job.
	Input int
	Slot  fetch.Slot
	Value []byte
}

type fetched struct{ Commit *v1alpha1.Commit }

// parentCache ignores a broken pipe, which ends the child at its next message.
type parentCache struct {
	parent limited.Pipe
	input  int
}

func (c parentCache) Get(slot fetch.Slot) (value []byte) {
	if c.parent.Encode(message{Cache: &cacheAccess{Input: c.input, Slot: slot}}) != nil || c.parent.Decode(&value) != nil || len(value) == 0 {
		return nil
	}
	return value
}

func (c parentCache) Put(slot fetch.Slot, value []byte) {
	_ = c.parent.Encode(message{Cache: &cacheAccess{c.input, slot, value}})
}

type child struct {
	assignment
	parent limited.Pipe
	// loaded has the inputs that have been fetched, or have failed to be.
	loaded map[int]loaded
}

type loaded struct {
	source.Repository
	commit *v1alpha1.Commit
	err    error
}

func serve(parent limited.Pipe) error {
	c := child{parent: parent, loaded: map[int]loaded{}}
	var text []byte
	if err := parent.Decode(&text); err != nil {
		return err
	} else if err := json.Unmarshal(text, &c.assignment); err != nil {
		return err
	}
	ctx := context.Background() // The parent ends this process when its time is up.
	if c.OnlyResolve {
		revision, err := c.fetcher(0).Resolve(ctx)
		if err != nil {
			return c.fail(err)
		}
		return parent.Encode(message{Resolved: &revision})
	}
	own := c.load(ctx, 0)
	if own.err != nil {
		return c.fail(own.err)
	}
	err := parent.Encode(message{Fetched: &fetched{own.commit}})
	for i := c.Skip; err == nil && i < buildsOf(c.Request); i++ {
		if text, err = json.Marshal(c.build(ctx, own, i)); err == nil {
			err = parent.Encode(message{Built: text})
		}
	}
	return err
}

func buildsOf(request builder.Request) int {
	if request.Placements {
		return len(request.Targets) + 1
	}
	return len(request.Targets)
}

func (c *child) fail(err error) error {
	return c.parent.Encode(message{Failure: builder.FailureOf(err, v1alpha1.ReasonSourceUnreachable)})
}

func (c *child) fetcher(input int) *fetch.Fetcher {
	from := c.inputs()[input].Source
	return fetch.New(from, c.Limits, dial.Dialer(from.AllowPrivate), parentCache{c.parent, input})
}

func (c *child) load(ctx context.Context, index int) loaded {
	result, isKnown := c.loaded[index]
	if isKnown {
		return result
	}
	input := c.inputs()[index]
	snapshot, err := c.fetcher(index).Fetch(ctx, input.Revision)
	if result.err = err; err == nil {
		result.commit = snapshot.Commit
		result.Repository = source.Repository{Files: snapshot.Files, Archive: snapshot.Archive, Decrypter: source.DecrypterOf(input.Source.DecryptionKeys)}
	}
	c.loaded[index] = result
	return result
}

func (c *child) loadValues(ctx context.Context, name v1alpha1.SourceName) loaded {
	i := slices.IndexFunc(c.ValuesSources, func(input builder.Input) bool { return input.Source.Name == string(name) })
	if i < 0 {
		return loaded{err: builder.Failf(v1alpha1.ReasonWaitingForSource, "it has not been fetched")}
	}
	started := time.Now()
	defer func() { c.ValuesTimeout -= time.Since(started) }()
	ctx, cancel := context.WithTimeoutCause(ctx, c.ValuesTimeout, errors.New("it did not answer in time"))
	defer cancel()
	return c.load(ctx, i+1)
}

func (c *child) build(ctx context.Context, own loaded, i int) builder.Result {
	if c.Placements {
		if i--; i < 0 {
			return c.readPlacements(own)
		}
	}
	target := c.Targets[i]
	var values loaded
	if name := target.Source.ValuesSource(); name != "" {
		if values = c.loadValues(ctx, name); values.err != nil {
			return failed(fmt.Errorf("the Source %s of valuesSource: %w", name, values.err), v1alpha1.ReasonSourceUnreachable)
		}
	}
	result := builder.Result{ValuesCommit: values.commit}
	variants, _, err := source.BuildPlacement(ctx, target.Placement, &target.Source, own.Repository, values.Repository)
	if err == nil {
		result.Content, result.Packages, err = source.Pack(variants)
	}
	if err != nil {
		return failed(err, source.ReasonOf(err))
	}
	result.Content.Adopt = target.Source.Adopt
	return result
}

func (c *child) readPlacements(own loaded) builder.Result {
	folder := c.Source.Spec.Placements
	if folder == nil || own.Files == nil {
		return failed(errors.New("the Source has no folder of Placements"), v1alpha1.ReasonPlacementsRefused)
	}
	var packed content.Package
	read, err := source.ReadPlacements(own.Files, *folder, c.Source.Tenant)
	if err == nil {
		packed, err = content.Pack(read)
	}
	if err != nil {
		return failed(err, v1alpha1.ReasonPlacementsRefused)
	}
	return builder.Result{Content: v1alpha1.Content{Digest: packed.Digest}, Packages: []content.Package{packed}}
}

func failed(err error, otherwise v1alpha1.Reason) builder.Result {
	return builder.Result{Failure: builder.FailureOf(err, otherwise)}
}
