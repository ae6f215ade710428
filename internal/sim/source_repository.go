package sim

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/sim/engine"
	"github.com/slipway/slipway/internal/sim/world"
)

const (
	// fleetFolder is the folder of Placements. Every other folder has the parts of the Placement of its name.
	fleetFolder = "fleet"
	// repositoryURL is followed by the name of the Source.
	repositoryURL = "https://git.test/"
	retryAfter    = 3 * time.Minute
	slowServer    = 20 * time.Second
)

// serverState is how a Git server answers.
type serverState string

const (
	serverUp         serverState = "up"
	serverDown       serverState = "down"
	serverBusy       serverState = "busy"
	serverSlow       serverState = "slow"
	serverBranchless serverState = "branchless"
)

// repository is the Git repository of the Source of the same name.
type repository struct {
	// commits are numbered from 1. Commit 0 is empty.
	commits []gitCommit
	// tips has each commit that the branch has pointed to, in order.
	tips  []int
	state serverState
	// wasTroubled is set once the server has failed, so that polls may be backing off.
	wasTroubled bool
	// toldToWait is when each process was last told to wait, by the Source's UID and generation.
	toldToWait map[poller]time.Time
	// recorded is the index in tips of the revision that the Source's status last named.
	recorded int
	// statuses is nil unless its Source posts commit statuses.
	statuses map[statusKey]postedStatus
}

type poller struct {
	process *engine.Process
	source  string
}

type gitCommit struct {
	folders map[string][]world.Part
	// fleet has entries like "shop" and "blog,delete".
	fleet []string
}

func (r *repository) tip() int { return r.tips[len(r.tips)-1] }

func (r *repository) commit(edit func(*gitCommit)) {
	next := r.commits[r.tip()]
	next.folders = maps.Clone(next.folders)
	edit(&next)
	r.commits, r.tips = append(r.commits, next), append(r.tips, len(r.commits))
}

func revisionOf(number int) builder.Revision {
	return builder.Revision{Ref: "main", Digest: fmt.Sprint("c", number)}
}

// numberOf is the inverse of revisionOf, for a digest or a commit's hash.
func numberOf(digest string) int {
	number, _ := strconv.Atoi(strings.TrimPrefix(digest, "c")) // The simulator wrote it.
	return number
}

// entryName is the name of the object that an entry of the fleet folder stands for.
func entryName(entry string) string {
	name, _, _ := strings.Cut(entry, ",")
	return name
}

func hasOption(entry, option string) bool {
	return slices.Contains(strings.Split(entry, ",")[1:], option)
}

// isRefused reports whether the whole fleet folder must be refused.
func (c gitCommit) isRefused() bool {
	return len(c.fleet) == 0 || slices.ContainsFunc(c.fleet, func(entry string) bool {
		return hasOption(entry, "approval") || hasOption(entry, "tenant") || hasOption(entry, "foreign")
	})
}

func (c gitCommit) declares(placement string) bool {
	return slices.ContainsFunc(c.fleet, func(entry string) bool { return entryName(entry) == placement })
}

// manifestOf makes a Placement that follows the Source, or what the entry's options ask for instead.
func manifestOf(source, entry string) *unstructured.Unstructured {
	name := entryName(entry)
	spec := map[string]any{
		"source":   map[string]any{"name": source, "namespace": world.Namespace, "files": map[string]any{"path": name}},
		"strategy": map[string]any{"progressDeadline": "1m"},
	}
	manifest := &unstructured.Unstructured{Object: map[string]any{"apiVersion": v1alpha1.GroupVersion.String(), "kind": "Placement", "spec": spec}}
	manifest.SetName(name)
	for _, option := range strings.Split(entry, ",")[1:] {
		switch option {
		case "delete":
			spec["deletionPolicy"] = string(v1alpha1.DeletionDelete)
		case "invalid":
			spec["deletionPolicy"] = "Shred"
		case "take-over":
			spec["apply"] = map[string]any{"whenToTakeOver": string(v1alpha1.TakeOverAlways)}
		case "keep":
			manifest.SetAnnotations(map[string]string{v1alpha1.PruneAnnotation: "false"})
		case "foreign":
			manifest.SetNamespace("payments")
		case "approval":
			manifest.SetKind("Approval")
		case "tenant":
			manifest.SetKind("Tenant")
		}
	}
	return manifest
}

// standInBuilder implements builder.Builder for one process, over the simulated repositories.
type standInBuilder struct {
	*fleet
	process *engine.Process
}

// call lets other steps run, and returns the server's failure, if any.
func (b standInBuilder) call(ctx context.Context, name string) (*repository, error) {
	r, latency := b.repositories[name], time.Duration(0)
	if r.state == serverSlow {
		latency = slowServer
	}
	b.Fail(b.checkRetryAfter(name))
	if err := b.process.Sleep(ctx, latency); err != nil {
		return nil, err
	}
	switch r.state {
	case serverDown:
		b.trace.say("git", name+" refuses a connection")
		return nil, builder.Failf(v1alpha1.ReasonSourceUnreachable, "connection %d was refused", b.Steps())
	case serverBusy:
		b.trace.say("git", fmt.Sprintf("%s asks to wait for %s", name, retryAfter))
		r.toldToWait[b.pollerOf(name)] = time.Now()
		return nil, &builder.Failure{Reason: v1alpha1.ReasonRateLimited, Message: "too many requests", RetryAfter: retryAfter}
	case serverBranchless:
		return nil, builder.Failf(v1alpha1.ReasonRevisionNotFound, "there is no branch main")
	default:
		return r, nil
	}
}

// Resolve implements builder.Builder.
func (b standInBuilder) Resolve(ctx context.Context, source builder.Source) (builder.Revision, error) {
	b.trace.said = "" // Each refusal is worth a line, since their times show the back-off.
	r, err := b.call(ctx, source.Name)
	if err != nil {
		return builder.Revision{}, err
	}
	return revisionOf(r.tip()), nil
}

// Build implements builder.Builder. Like a server that offers only the tips of its branches, it refuses any other commit.
func (b standInBuilder) Build(ctx context.Context, request builder.Request) (response builder.Response, err error) {
	name, number := request.Source.Name, numberOf(request.Revision.Digest)
	b.Fail(b.checkFetchIsNeeded(request))
	r, err := b.call(ctx, name)
	if err != nil {
		return response, err
	} else if number != r.tip() {
		return response, &builder.Failure{Reason: v1alpha1.ReasonSourceUnreachable, Message: "the branch has moved", IsStale: true}
	}
	b.trace.say("git", fmt.Sprintf("%s sends commit %d", name, number))
	commit := r.commits[number]
	response.Commit = &v1alpha1.Commit{SHA: request.Revision.Digest, Author: "someone", Subject: fmt.Sprint("Commit ", number)}
	for _, target := range request.Targets {
		var manifests []*unstructured.Unstructured
		parts := commit.folders[string(target.Source.Files.Path)]
		for _, part := range parts {
			manifests = append(manifests, part.Manifest())
		}
		response.Targets = append(response.Targets, b.pack(manifests, parts))
	}
	if request.Placements {
		var manifests []*unstructured.Unstructured
		for _, entry := range commit.fleet {
			manifests = append(manifests, manifestOf(name, entry))
		}
		response.Placements = new(b.pack(manifests, []world.Part{{Name: fleetFolder, Version: strings.Join(commit.fleet, "+")}}))
	}
	return response, nil
}

func (b standInBuilder) pack(manifests []*unstructured.Unstructured, parts []world.Part) builder.Result {
	if len(manifests) == 0 {
		return builder.Result{Failure: builder.Failf(v1alpha1.ReasonBuildFailed, "the folder is missing or empty")}
	}
	packed, err := content.Pack(content.Content{Namespace: world.Namespace, Objects: manifests})
	b.Fail(err)
	b.contents[packed.Digest] = parts
	return builder.Result{Content: v1alpha1.Content{Digest: packed.Digest}, Packages: []content.Package{packed}}
}
