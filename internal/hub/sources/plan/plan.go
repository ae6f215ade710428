// Package plan decides everything that the hub does for one Source: when to poll it, what to build, its
// status, and the Placements that it applies. It is pure.
//
// A pass has up to four steps, and each has a file:
//
//   - poll.go: if a poll is due, the controller asks the builder which revision the ref names.
//   - build.go: if anything is outdated, the builder builds it from that revision, and the controller stores the content.
//   - status.go: the result goes in the Source's status, from which the release controller makes Releases.
//   - folder.go: the Placements that the status names are applied.
package plan

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
)

// Observed is the hub's view of one Source. No function changes it.
type Observed struct {
	// Source was read from the API server. The rest comes from caches, and may be stale.
	Source *v1alpha1.Source
	// Tenant is nil if there is none.
	Tenant *v1alpha1.Tenant
	// Placements and Sources are all those of the namespace, in no order.
	Placements []v1alpha1.Placement
	Sources    []v1alpha1.Source
}

// isActive reports whether the Source may fetch and apply.
func (o Observed) isActive() bool {
	return o.Tenant != nil && !o.Source.Spec.Suspend && o.Source.DeletionTimestamp == nil
}

// users returns the Placements to build for, sorted by name, and those that are over the limit. The oldest come first, so
// that a new Placement displaces none.
func (o Observed) users() (users, excess []*v1alpha1.Placement) {
	for i := range o.Placements {
		if p := &o.Placements[i]; p.Spec.Source != nil && string(p.Spec.Source.Name) == o.Source.Name && p.DeletionTimestamp == nil {
			users = append(users, p)
		}
	}
	byName := func(a, b *v1alpha1.Placement) int { return cmp.Compare(a.Name, b.Name) }
	slices.SortFunc(users, func(a, b *v1alpha1.Placement) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), byName(a, b))
	})
	limit := min(len(users), v1alpha1.MaxSourceBuilds)
	slices.SortFunc(users[:limit], byName)
	return users[:limit], users[limit:]
}

// source is nil if the namespace has no Source of that name.
func (o Observed) source(name string) *v1alpha1.Source {
	if i := slices.IndexFunc(o.Sources, func(source v1alpha1.Source) bool { return source.Name == name }); i >= 0 {
		return &o.Sources[i]
	}
	return nil
}

// Memory is what the hub keeps about a Source between passes. It is not in the status, so that a poll which finds nothing
// new writes nothing. A restart loses it, which costs one early poll.
type Memory struct {
	scope scope
	// request is the value that the poll annotation had at the last poll.
	request string
	// nextPoll is when the timer calls for a poll. Before notBefore nothing does, because the server has asked for that.
	nextPoll, notBefore time.Time

	// failure is why the last poll failed, and failures is how many in a row have had a temporary failure.
	failure  *builder.Failure
	failures int
	// failedJob, if set, is the ID of a job that would only fail in the same way again.
	failedJob string
	// raced is set if the ref moved during the last poll.
	raced bool

	// unrecorded is stored content that the status does not name yet.
	unrecorded *Built
	// applied says what is wrong with applying the folder of Placements, if anything.
	applied v1alpha1.Cause
}

// scope is what a Memory is valid for.
type scope struct {
	source       types.UID
	generation   int64
	hasTenant    bool
	allowPrivate bool
}

// For returns what still holds of the memory.
func (m Memory) For(observed Observed, now time.Time) Memory {
	source, tenant := observed.Source, observed.Tenant
	if current := (scope{source.UID, source.Generation, tenant != nil, tenant != nil && tenant.Spec.AllowPrivateSources}); m.scope != current {
		return Memory{scope: current}
	}
	if built := m.unrecorded; built != nil && (source.Status.Inputs != built.basis || now.After(built.expires)) {
		// The status may have a newer revision, or the collector may soon delete the content.
		m.unrecorded, m.nextPoll = nil, now
	}
	return m
}
