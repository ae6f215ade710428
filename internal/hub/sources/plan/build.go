package plan

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/phrase"
)

// The most bytes that the API server takes in these parts of a status.
const (
	maxText    = 256
	maxRef     = 1024
	maxFailure = 1024
)

// Resolved is what a poll has found.
type Resolved struct {
	builder.Input
	Secrets Secrets
	// Lost has the digests in the Source's status whose content is no longer complete.
	Lost sets.Set[v1alpha1.Digest]
}

// inputs identifies all that decides which files are read. It has the versions of the keys and never their data, since viewers can read it.
func (r Resolved) inputs() string {
	spec, names := r.Source.Spec, secretsOf(r.Source.Spec)
	var keys []string
	for _, name := range names[2:] {
		if secret := r.Secrets[name]; secret != nil {
			keys = append(keys, string(secret.UID)+"/"+secret.ResourceVersion)
		}
	}
	return hashOf(r.Revision, spec.Git, spec.OCI, spec.Helm, spec.Ignore, spec.Verify, spec.Decryption, spec.Placements, keys)
}

func hashOf(values ...any) string {
	text, _ := json.Marshal(values) // They are all plain data.
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}

// inputsOf adds to a Source's inputs those of the Source that has the Placement's values.
func inputsOf(observed Observed, inputs string, placement *v1alpha1.Placement) string {
	if values := observed.source(string(placement.Spec.Source.ValuesSource())); values != nil {
		return inputs + values.Status.Inputs
	}
	return inputs
}

// outdated returns the Placements that have no build of these inputs, or one that must be repeated. mustRepeat may be nil.
func outdated(observed Observed, inputs string, mustRepeat func(*v1alpha1.SourceBuild) bool) []*v1alpha1.Placement {
	users, _ := observed.users()
	return slices.DeleteFunc(users, func(placement *v1alpha1.Placement) bool {
		build := observed.Source.BuildOf(placement)
		return build != nil && build.Inputs == inputsOf(observed, inputs, placement) && (mustRepeat == nil || !mustRepeat(build))
	})
}

// Job is one call of the builder.
type Job struct {
	builder.Request
	// ID is the same for jobs that ask for the same.
	ID string
	// inputs goes in the Source's status.
	inputs string
	// placements has the Placement of each of the request's targets.
	placements []*v1alpha1.Placement
	// blocked are the builds that have failed without the builder.
	blocked []blockedBuild
	// needsFetch is false if there are only those.
	needsFetch bool
}

type blockedBuild struct {
	placement *v1alpha1.Placement
	failure   *builder.Failure
}

// NeedsFetch reports whether the builder must be called. If not, the job's response is empty.
func (j *Job) NeedsFetch() bool { return j.needsFetch }

// NextJob returns all that must be built from a revision, in one job. It returns nil if everything is up to date, or
// with a failure that is known without fetching.
func NextJob(observed Observed, m Memory, resolved Resolved) (*Job, Poll) {
	source, inputs := observed.Source, resolved.inputs()
	if max(len(resolved.Revision.Ref), len(resolved.Revision.Digest)) > maxRef {
		return nil, Poll{Failure: builder.Failf(v1alpha1.ReasonSourceTooLarge, "the name of the revision is longer than %d bytes", maxRef)}
	}
	job := &Job{Request: builder.Request{Input: resolved.Input}, inputs: inputs}
	for _, placement := range outdated(observed, inputs, func(build *v1alpha1.SourceBuild) bool {
		return build.Failure != nil && !isRepeatable(build.Failure.Reason) || build.Content != nil && resolved.Lost.HasAny(build.Content.Digests()...)
	}) {
		if failure := job.addValuesSource(observed, placement, resolved.Secrets); failure != nil {
			job.blocked = append(job.blocked, blockedBuild{placement, failure})
		} else {
			job.Targets, job.placements = append(job.Targets, builder.Target{Placement: placement.Name, Source: *placement.Spec.Source}), append(job.placements, placement)
		}
	}
	folder := source.Status.Placements
	job.Placements = source.Spec.Placements != nil && (folder == nil || folder.Inputs != inputs || resolved.Lost.Has(folder.Digest) ||
		folder.Failure != nil && folder.Failure.Reason.IsInProgress())
	if job.needsFetch = source.Status.Inputs != inputs || len(job.Targets) > 0 || job.Placements; !job.needsFetch && len(job.blocked) == 0 {
		return nil, Poll{}
	}
	if job.ID = hashOf(inputs, job.Targets); job.ID == m.failedJob && requestOf(source) == m.request {
		return nil, Poll{Failure: m.failure, Job: job.ID}
	}
	return job, Poll{}
}

// addValuesSource adds the Source that has a Placement's values, at the revision that it has fetched and verified.
func (j *Job) addValuesSource(observed Observed, placement *v1alpha1.Placement, secrets Secrets) *builder.Failure {
	name := string(placement.Spec.Source.ValuesSource())
	if name == "" || slices.ContainsFunc(j.ValuesSources, func(input builder.Input) bool { return input.Source.Name == name }) {
		return nil
	}
	values := observed.source(name)
	if values == nil || values.Status.Revision == nil {
		return builder.Failf(v1alpha1.ReasonWaitingForSource, "Source %s, which has the chart's values, does not exist or has not been fetched", name)
	}
	connected, failure := Connect(values, observed.Tenant, secrets)
	if failure == nil {
		revision := builder.Revision{Ref: values.Status.Revision.Ref, Digest: values.Status.Revision.Digest}
		j.ValuesSources = append(j.ValuesSources, builder.Input{Source: connected, Revision: revision})
	}
	return failure
}

// Built is the outcome of a job, as it goes in the status.
type Built struct {
	// basis is the status.inputs that the Source had before the poll.
	basis string
	// expires is the time until which the collector is sure to leave the content alone.
	expires time.Time

	inputs   string
	revision v1alpha1.SourceRevision
	builds   []v1alpha1.SourceBuild
	// folder is nil unless it was read.
	folder *v1alpha1.SourcePlacementsStatus
	// temporary is the failure of a single build that calls for the longest wait before it is tried again, or nil.
	temporary *builder.Failure
}

// Finish returns the outcome of a job, and the packages that must be stored, starting now, before it is recorded.
func (j *Job) Finish(observed Observed, response builder.Response, now time.Time) (*Built, []content.Package) {
	source := observed.Source
	built := &Built{
		basis: source.Status.Inputs, expires: now.Add(content.UploadTimeout), inputs: j.inputs,
		revision: v1alpha1.SourceRevision{
			Name: phrase.Shorten(j.Revision.Name(), maxText), Ref: j.Revision.Ref, Digest: j.Revision.Digest, Commit: commitOf(source.Name, response.Commit),
		},
	}
	if !j.needsFetch {
		built.revision = *source.Status.Revision
	}
	var packages []content.Package
	add := func(placement *v1alpha1.Placement, result builder.Result) {
		build := v1alpha1.SourceBuild{Placement: placement.Name, Spec: placement.Spec.Source.Hash(), Inputs: inputsOf(observed, j.inputs, placement)}
		if build.Failure = built.noteFailure(result.Failure); build.Failure == nil {
			build.Content, packages = j.contentOf(observed, placement, built.revision, result), append(packages, result.Packages...)
		}
		built.builds = append(built.builds, build)
	}
	for i, placement := range j.placements {
		add(placement, response.Targets[i])
	}
	for _, blocked := range j.blocked {
		add(blocked.placement, builder.Result{Failure: blocked.failure})
	}
	if result := response.Placements; j.Placements {
		built.folder = &v1alpha1.SourcePlacementsStatus{Inputs: j.inputs, Failure: built.noteFailure(result.Failure)}
		if result.Failure == nil {
			built.folder.Digest, packages = result.Content.Digest, append(packages, result.Packages...)
		}
	}
	return built, packages
}

// noteFailure returns a failure as it goes in the status. Both may be nil.
func (b *Built) noteFailure(failure *builder.Failure) *v1alpha1.BuildFailure {
	if failure == nil {
		return nil
	}
	// The arrival of a Source is watched, so waiting for one needs no timer.
	if failure.Reason.IsInProgress() && failure.Reason != v1alpha1.ReasonWaitingForSource && (b.temporary == nil || failure.RetryAfter > b.temporary.RetryAfter) {
		b.temporary = failure
	}
	return &v1alpha1.BuildFailure{Reason: failure.Reason, Message: phrase.Shorten(failure.Message, maxFailure)}
}

// contentOf names the revision that changed the content. So a commit that changes other folders changes nothing here.
func (j *Job) contentOf(observed Observed, placement *v1alpha1.Placement, revision v1alpha1.SourceRevision, result builder.Result) *v1alpha1.Content {
	spec, previous := placement.Spec.Source, observed.Source.BuildOf(placement)
	built := &v1alpha1.Content{
		Digest: result.Content.Digest, Variants: result.Content.Variants, UsesVariables: result.Content.UsesVariables,
		Adopt: spec.Adopt, Revision: revision.Name, Commit: revision.Commit,
	}
	if previous != nil && previous.Content != nil && !built.Supersedes(*previous.Content) {
		return previous.Content
	}
	if values := observed.source(string(spec.ValuesSource())); values != nil {
		built.Revision = phrase.Shorten(revision.Name+", values "+values.Status.Revision.Name, maxText)
		valuesCommit := commitOf(values.Name, result.ValuesCommit)
		if previous == nil {
			built.Commit = cmp.Or(built.Commit, valuesCommit)
		} else if strings.HasPrefix(previous.Inputs, j.inputs) { // Only the values have changed.
			built.Commit = valuesCommit
		}
	}
	return built
}

// commitOf fits a commit, which may be nil, into a status.
func commitOf(source string, commit *v1alpha1.Commit) *v1alpha1.Commit {
	if commit == nil {
		return nil
	}
	return &v1alpha1.Commit{Source: source, SHA: phrase.Shorten(commit.SHA, 64), Author: phrase.Shorten(commit.Author, maxText), Subject: phrase.Shorten(commit.Subject, maxText)}
}
