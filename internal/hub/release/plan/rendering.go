package plan

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/hub/queue"
)

// RenderRetry is when a render that could not be stored is tried again.
const RenderRetry = 10 * time.Second

// RenderJob asks for a release to be rendered and stored for some clusters.
type RenderJob struct {
	ID      RenderID
	Number  int64
	Content v1alpha1.Content
	Recipe  v1alpha1.Recipe
	// IsNew is set if the Release is yet to be made, and IsStable if clusters would roll back to it.
	IsNew, IsStable bool
	// Base is what has been rendered so far. Missing are the clusters that
	// it lacks, and Deleted those whose stored content has since been deleted.
	Base             Rendering
	Missing, Deleted []*v1alpha1.MemberCluster
}

// RenderID is the hash of all that a RenderJob's result depends on.
type RenderID [sha256.Size]byte

// Rendering is what the clusters get of one release.
type Rendering struct {
	// Digest names the stored pins.
	Digest v1alpha1.Digest
	content.Pins
	// Problems are the user's errors, by cluster, or under "" for all.
	Problems map[string]string
	// Err is why other clusters are missing for now.
	Err error
	// isPending is set while a job is still to add clusters.
	isPending bool
}

// render returns a job's result if it has finished, and the effects that ask for it.
func (job RenderJob) render(rendered map[RenderID]Rendering, now time.Time) (Rendering, effects) {
	inputs, _ := json.Marshal([]any{job.Number, job.Content, job.Recipe, job.IsNew, job.IsStable, job.Base.Digest}) // What was decoded from JSON encodes.
	for _, cluster := range slices.Concat(job.Missing, job.Deleted) {
		inputs = fmt.Appendf(inputs, "%s %q", cluster.Name, cluster.Labels)
	}
	job.ID = sha256.Sum256(inputs)
	rendering, isFinished := rendered[job.ID]
	e := effects{Jobs: Jobs{Renders: []RenderJob{job}, AwaitsJob: !isFinished}}
	if !isFinished {
		rendering = Rendering{Digest: job.Base.Digest, Pins: job.Base.Pins, isPending: true}
	} else if rendering.Err != nil {
		e.wake = []time.Time{now.Add(RenderRetry)}
	}
	return rendering, e
}

// PinsInUse lists the Pins that must be observed: those of the latest release and of the queued ones, and of any that they may roll back to.
func PinsInUse(observed Observed) (digests []v1alpha1.Digest) {
	releases := historyOf(observed)
	if latest := releases.latest; latest != nil {
		_, requested := requestedRollback(latest, releases)
		stable := releases.stableOf(latest)
		queued := slices.DeleteFunc(slices.Clone(releases.before(latest)), func(release *v1alpha1.Release) bool {
			return release.Status.Queue == 0 || release.Spec.Number <= stable
		})
		for _, release := range append([]*v1alpha1.Release{latest, releases.get(stable), requested}, queued...) {
			if release != nil && release.Pins() != "" {
				digests = append(digests, release.Pins())
			}
		}
	}
	return digests
}

// loadRenderings returns the fleet with what its clusters get of the releases in flight, and of any
// that they may roll back to. It asks for a render wherever a cluster is missing from the pins.
func loadRenderings(f fleet, releases history, stored StoredContent, now time.Time) fleet {
	if releases.latest == nil || !slices.ContainsFunc(releases.all, func(release *v1alpha1.Release) bool { return release.Renders() }) {
		return f
	}
	a, _, _ := startAttempt(f, releases, now)
	// A new cluster is rendered for once it is reachable, by when it has its labels.
	forward := reachable(a.stages.Staged())
	starting := sets.New(forward...)
	back := filter(f.active, func(cluster *v1alpha1.MemberCluster) bool { return f.hasRelease(cluster) || starting.Has(cluster) })
	needed := map[*v1alpha1.Release][]*v1alpha1.MemberCluster{a.stable: back, releases.latest: forward}
	if earlier := releases.before(a.release); a.release.Status.Phase == v1alpha1.PhaseSucceeded {
		needed[a.stable] = filter(back, func(cluster *v1alpha1.MemberCluster) bool { return whyLeaveEarlierRelease(f, earlier, cluster) != "" })
	}
	all := queuedWith(f, a, releases)
	for _, queued := range all[:len(all)-1] {
		if queued.release.Status.Phase == v1alpha1.PhaseProgressing {
			needed[queued.release] = forward
		}
		for i, s := range queued.stages.Stages {
			if queue.MayStay(queued.release, i) {
				needed[queued.release] = append(slices.Clone(needed[queued.release]), without(without(s.Clusters, without(s.Clusters, back)), needed[queued.release])...)
			}
		}
	}
	if _, to := requestedRollback(releases.latest, releases); to != nil {
		needed[to] = back
	}

	f.renderings = map[int64]Rendering{}
	for _, release := range releases.all {
		clusters, isNeeded := needed[release]
		if !isNeeded || !release.Renders() {
			continue
		}
		job := RenderJob{Number: release.Spec.Number, Content: release.Spec.Content, Recipe: release.Spec.Recipe, IsStable: release != releases.latest}
		// Pins that are lost count as empty, and are rendered again.
		if pins, isStored := stored.Pins[release.Pins()]; isStored {
			job.Base = Rendering{Digest: release.Pins(), Pins: pins}
		}
		job.Missing = filter(clusters, func(cluster *v1alpha1.MemberCluster) bool { return job.Base.Clusters[cluster.Name] == "" })
		// The pins are stored last, so a cache that lacks them is only behind.
		if !stored.Incomplete.HasAny(append(job.Content.Digests(), release.Pins())...) {
			job.Deleted = filter(clusters, func(cluster *v1alpha1.MemberCluster) bool {
				return stored.Incomplete.Has(job.Base.Clusters[cluster.Name])
			})
		}
		rendering, e := job.Base, effects{}
		if len(job.Missing)+len(job.Deleted) > 0 {
			rendering, e = job.render(stored.Rendered, now)
		}
		f.renderings[job.Number] = rendering
		f = f.after(e)
	}
	return f
}

// mustAwaitRenderings reports whether a pass must write nothing, since it does not yet know which
// clusters can get a release. A rollback does not wait: it moves the clusters that it can.
func mustAwaitRenderings(f fleet, all attempts) bool {
	rollsBack := all.latest().release.Status.Rejection != nil && !all.latest().isQueued() ||
		slices.ContainsFunc(all, func(a attempt) bool { return a.release.Status.Phase == v1alpha1.PhaseRollingBack }) ||
		slices.ContainsFunc(f.planned.works, func(change workChange) bool { return change.spec != nil && change.spec.Mode.RollsBack() })
	return !rollsBack && (f.renderings[all.latest().release.Status.Stable].isPending ||
		slices.ContainsFunc(all, func(a attempt) bool { return f.renderings[a.release.Spec.Number].isPending }))
}

// recordPins returns the release with the pins that clusters were added to, or else the release itself.
func recordPins(release *v1alpha1.Release, renderings map[int64]Rendering) *v1alpha1.Release {
	if digest := renderings[release.Spec.Number].Digest; digest != "" && digest != release.Pins() && release.Status.Attempt > 0 {
		release = new(*release)
		release.Status.Pins = digest
	}
	return release
}
