package work

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/health"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/content"
)

// memory is what the agent keeps of one Work from one pass to the next. A restart may lose
// all of it. A Work has one pass at a time, so it needs no lock.
type memory struct {
	// source is the content on the hub that was last read. If isChart, the bundle is a render of it.
	source  v1alpha1.Digest
	isChart bool
	render  newRender

	// bundle is the verified content of the digest loaded, so that repairs need no hub.
	loaded v1alpha1.Digest
	chunks []v1alpha1.Digest
	bundle *object.Bundle
	// deleteHooks are the bundle's, as they are stored on the member cluster.
	deleteHooks content.Package
	// fetched saves the next release from fetching the chunks that it shares with this one.
	fetched content.Fetched[*object.Manifest]

	// columns are by CRD and version. CRDs are large, and so are not watched: each is read once for every generation.
	generation int64
	columns    map[string]map[string][]health.Column

	// repairs are those at this sequence. A new release never waits for their back-off.
	sequence int64
	repairs  map[v1alpha1.ObjectReference]plan.Repairs
	// interruptions are those at this sequence, whether or not the hub could be told.
	interruptions int32
	// unreported are repairs that have not been written to the Work's status. They are forgotten once
	// written, so a hub whose CRD drops the field causes no further writes.
	unreported []v1alpha1.Repair

	// recheckHooksAt is set when a request about a hook's object fails, and at first, since an earlier process may have sent one.
	recheckHooksAt time.Time
}

// load replaces the bundle.
func (m *memory) load(ctx context.Context, from content.Getter, namespace string, digest v1alpha1.Digest, index content.Index) error {
	fetched, err := content.FetchAs(ctx, from, namespace, index, m.fetched, object.NewManifest)
	if err != nil {
		return err
	}
	bundle := object.NewBundle(index.Namespace, index.ObjectFormat(), fetched.Objects)
	var deleteHooks content.Package
	if hooks := bundle.DeleteHooks(); len(hooks) > 0 {
		if deleteHooks, err = content.Pack(content.Content{Namespace: index.Namespace, Objects: hooks}); err != nil {
			return err
		}
	}
	m.loaded, m.chunks, m.fetched, m.bundle, m.deleteHooks = digest, slices.Clip(index.Chunks), fetched, bundle, deleteHooks
	return nil
}

// memories has a *memory for each Work's name.
type memories struct{ sync.Map }

// of returns a Work's memory, without what was only true of an earlier spec.
func (m *memories) of(work *v1alpha1.Work, now time.Time) *memory {
	stored, _ := m.LoadOrStore(work.Name, &memory{recheckHooksAt: now.Add(plan.MaxRequestAge)})
	kept := stored.(*memory)
	if kept.columns == nil || kept.generation != work.Generation {
		kept.generation, kept.columns = work.Generation, map[string]map[string][]health.Column{}
	}
	if kept.sequence != work.Spec.Sequence {
		kept.sequence, kept.repairs, kept.interruptions = work.Spec.Sequence, nil, 0
	}
	return kept
}
