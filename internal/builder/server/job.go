package server

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch"
	"github.com/slipway/slipway/internal/limited"
)

// Resolve implements builder.Builder.
func (s *Server) Resolve(ctx context.Context, source builder.Source) (builder.Revision, error) {
	source.VerificationKeys, source.DecryptionKeys = nil, nil
	j := s.newJob(builder.Request{Input: builder.Input{Source: source}})
	j.OnlyResolve = true
	err := j.run(ctx)
	return j.revision, err
}

// Build implements builder.Builder.
func (s *Server) Build(ctx context.Context, request builder.Request) (builder.Response, error) {
	j := s.newJob(request)
	if err := j.run(ctx); err != nil {
		return builder.Response{}, err
	}
	response := builder.Response{Commit: j.commit, Targets: j.results}
	if request.Placements {
		response.Placements, response.Targets = &j.results[0], j.results[1:]
	}
	return response, nil
}

// job is one call. It usually needs one child, and starts another after a build has reached a limit.
type job struct {
	assignment
	server *Server

	revision  builder.Revision
	isFetched bool
	commit    *v1alpha1.Commit
	results   []builder.Result
	// size is that of the results as JSON.
	size int
	// failure ends the job without any child having reached a limit.
	failure *builder.Failure
}

func (s *Server) newJob(request builder.Request) *job {
	return &job{server: s, assignment: assignment{Request: request, Limits: s.options.fetchLimits()}}
}

func (j *job) run(ctx context.Context) error {
	var failure *builder.Failure
	if err := j.server.queue.run(ctx, keyOf(j.Source), func() { failure = j.runChildren(ctx) }); err != nil || ctx.Err() != nil {
		return context.Cause(ctx)
	} else if failure == nil {
		return nil
	}
	if failure = tidy(failure); !j.isFetched {
		return failure
	}
	for len(j.results) < buildsOf(j.Request) {
		j.results = append(j.results, builder.Result{Failure: failure})
	}
	return nil
}

// tidy makes a failure's message fit a status. It returns nil for nil.
func tidy(failure *builder.Failure) *builder.Failure {
	if failure != nil {
		failure.Message = fetch.Printable(failure.Message, builder.MaxMessageLength)
	}
	return failure
}

// runChildren returns the failure of all that is left undone.
func (j *job) runChildren(ctx context.Context) *builder.Failure {
	timeout := j.Source.Spec.FetchTimeout()
	for deadline := time.Now().Add(timeout); ; {
		j.Skip, j.ValuesTimeout = len(j.results), time.Until(deadline)/2
		var building time.Time
		err := limited.Run(ctx, task, j.server.options.childLimits(time.Until(deadline)), func(_ context.Context, child limited.Pipe) error {
			return j.talk(child, &building)
		})
		limit, isLimit := errors.AsType[*limited.Error](err)
		switch {
		case err == nil:
			return j.failure
		case isLimit && limit.Limit == limited.WallTime, errors.Is(err, context.DeadlineExceeded):
			if j.isFetched {
				return builder.Failf(v1alpha1.ReasonSourceUnreachable, "the Source's timeout of %s passed before this was built", timeout)
			}
			return builder.Failf(v1alpha1.ReasonSourceUnreachable, "the server did not finish answering within the Source's timeout of %s", timeout)
		case !isLimit:
			return builder.FailureOf(err, v1alpha1.ReasonBuilderUnavailable)
		case building.IsZero():
			return builder.Failf(v1alpha1.ReasonSourceTooLarge, "fetching the revision: %v", limit)
		case len(j.results) == j.Skip || time.Since(building) > maxCPUTime/2 && limit.Limit == limited.CPUTime:
			j.results = append(j.results, failed(fmt.Errorf("building: %w", limit), v1alpha1.ReasonSourceTooLarge))
		default: // Earlier builds may have used up the limit, so this one gets a new child.
		}
		if len(j.results) == buildsOf(j.Request) {
			return nil
		}
	}
}

// talk follows a child until the job is done. building is when the child began its current build.
func (j *job) talk(child limited.Pipe, building *time.Time) error {
	text, err := json.Marshal(j.assignment)
	if err == nil {
		err = child.Encode(text)
	}
	for err == nil && j.failure == nil && (!j.isFetched || len(j.results) < buildsOf(j.Request)) {
		var received message
		switch err = child.Decode(&received); {
		case err != nil:
		case received.Failure != nil:
			j.failure = received.Failure
		case received.Resolved != nil && j.OnlyResolve:
			j.revision = *received.Resolved
			return nil
		case received.Cache != nil:
			err = j.accessCache(child, *received.Cache)
		case received.Fetched != nil && !j.OnlyResolve:
			j.isFetched, j.commit, *building = true, received.Fetched.Commit, time.Now()
		default:
			err, *building = j.addResult(received.Built), time.Now()
		}
	}
	return err
}

func (j *job) accessCache(child limited.Pipe, access cacheAccess) error {
	inputs := j.inputs()
	switch {
	case access.Input < 0 || access.Input >= len(inputs) || access.Slot > fetch.SlotIndex || len(access.Value) > fetch.MaxCachedSize:
		return errors.New("it made an invalid request of the cache")
	case len(access.Value) == 0:
		return child.Encode(j.server.cache.get(inputs[access.Input], access.Slot))
	}
	j.server.cache.put(inputs[access.Input], access.Slot, access.Value)
	return nil
}

func (j *job) addResult(text []byte) error {
	var result builder.Result
	if err := json.Unmarshal(text, &result); err != nil || !j.isFetched {
		return cmp.Or(err, errors.New("it sent a build too early"))
	}
	switch j.size += len(text); {
	case len(text) > maxResponseSize:
		j.size -= len(text)
		result = failed(fmt.Errorf("its content has more than %d MiB, compressed and with all variants", base64.StdEncoding.DecodedLen(maxResponseSize)>>20), v1alpha1.ReasonSourceTooLarge)
	case j.size > maxResponseSize:
		j.failure = builder.Failf(v1alpha1.ReasonBuilderUnavailable, "the Source's other Placements filled this job, so this one is built in the next")
		return nil
	}
	result.Failure = tidy(result.Failure)
	j.results = append(j.results, result)
	return nil
}
