package change

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/charts"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/objects/hook"
	"github.com/slipway/slipway/internal/phrase"
)

// The limits of a comparison on the hub.
const (
	// maxComparisons counts the different pairs of contents. A pair with a chart counts as chartCost.
	maxComparisons = 500
	chartCost      = 20
	maxListed      = 20_000
	maxDiffBytes   = 16 << 20
	maxRenderBytes = 8 << 20
	maxKeptSecrets = 64
)

// Stored compares stored releases, with their charts' values and files. It does not compare the chunks that both sides share.
type Stored struct {
	*Fleet

	isOnHub bool
	// shared has what is kept of the chunks that both sides have.
	shared map[v1alpha1.Digest]sharedChunk
	cost   int
	// skipped are the clusters that were over a limit.
	skipped                 []string
	hasRepeats, isShortened bool
}

// sharedChunk has the objects that matter even if they are unchanged, and counts the others.
type sharedChunk struct {
	kept   []*unstructured.Unstructured
	others int
}

// NewStored is for a user who may read the content. It hides the values of Secrets and of charts.
func NewStored(hub client.Client, tenant string) *Stored {
	return &Stored{Fleet: NewFleet(hub, tenant), shared: map[v1alpha1.Digest]sharedChunk{}}
}

// NewStoredOnHub is for the hub to answer a user who may not. It also hides what may derive from those values, and limits its time and memory.
func NewStoredOnHub(hub client.Reader, tenant string) *Stored {
	// The hub's own mapper would ask the API server about every unknown kind, while other controllers wait for it.
	fleet := newFleet(hub, meta.NewDefaultRESTMapper(nil), tenant)
	fleet.Previewer, fleet.isSerial = &charts.Previewer{MaxSize: maxRenderBytes}, true
	return &Stored{Fleet: fleet, isOnHub: true, shared: map[v1alpha1.Digest]sharedChunk{}}
}

// AddCluster notes that a cluster goes from one content, which may be empty, to another. The name "" stands for every cluster.
func (s *Stored) AddCluster(ctx context.Context, cluster string, before, after v1alpha1.Digest) {
	m := move{before, after}
	if _, isKnown := s.moves[m]; !isKnown && s.isOnHub {
		listed := 0
		for _, group := range s.groups {
			listed += len(group.Objects)
		}
		if s.cost >= maxComparisons || listed >= maxListed {
			s.skipped = append(s.skipped, cluster)
			return
		}
		if len(s.store.secrets) > maxKeptSecrets {
			clear(s.store.secrets)
		}
		defer s.Shorten(maxDiffBytes)
	}
	s.add(s.moves, cluster, m, func() (Group, bool) { return s.compareMove(ctx, cluster, m) })
}

func (s *Stored) compareMove(ctx context.Context, cluster string, m move) (Group, bool) {
	if s.err = cmp.Or(s.err, ctx.Err()); s.err != nil {
		return Group{}, false
	}
	before, after, unchanged, err := s.fetchBoth(ctx, m)
	if s.err = err; err != nil {
		return Group{}, false
	}
	if before.Chart != nil || after.Chart != nil {
		s.cost += chartCost
	} else {
		s.cost++
	}
	was, will, isPreviewed := s.preview(ctx, cluster, before, after)
	var strict *redactor
	if s.isOnHub {
		strict = newRedactor(before, after, was.Content, will.Content)
	}
	group := Group{Objects: []Object{}}
	if isPreviewed {
		group, s.err = compare(was, will, s.operation(m, false), s.scopes, true, strict)
	}
	if strict != nil {
		strict.list(group.Objects)
	}
	group.Chart = compareCharts(before.Chart, after.Chart, strict)
	group.Unchanged += unchanged
	s.hasRepeats = s.hasRepeats || group.hasRepeats
	return group, s.err == nil
}

// fetchBoth leaves out most objects of the chunks that both sides have, and counts them as unchanged.
func (s *Stored) fetchBoth(ctx context.Context, m move) (before, after content.Content, unchanged int, err error) {
	var was content.Index
	will, err := content.FetchIndex(ctx, s.store, s.tenant, m.after)
	if err == nil && m.before != "" {
		was, err = content.FetchIndex(ctx, s.store, s.tenant, m.before)
	}
	if err != nil {
		return before, after, 0, err
	}
	if was.Chart || will.Chart || was.Namespace != will.Namespace || was.Format != will.Format {
		before, after = s.fetch(ctx, m.before), s.fetch(ctx, m.after)
		return before, after, 0, s.err
	}

	before = content.Content{Namespace: will.Namespace, Format: will.Format}
	after = before
	var common []*unstructured.Unstructured
	for _, digest := range will.Chunks {
		if slices.Contains(was.Chunks, digest) {
			chunk, err := s.readShared(ctx, digest)
			if err != nil {
				return before, after, 0, err
			}
			common, unchanged = append(common, chunk.kept...), unchanged+chunk.others
		}
	}
	var errBefore, errAfter error
	before.Objects, errBefore = s.readOwn(ctx, was, will, common)
	after.Objects, errAfter = s.readOwn(ctx, will, was, common)
	return before, after, unchanged, cmp.Or(errBefore, errAfter)
}

func (s *Stored) readShared(ctx context.Context, digest v1alpha1.Digest) (sharedChunk, error) {
	if chunk, isKnown := s.shared[digest]; isKnown {
		return chunk, nil
	}
	objects, err := content.FetchChunk(ctx, s.store, s.tenant, digest)
	if err != nil {
		return sharedChunk{}, err
	}
	var chunk sharedChunk
	for _, object := range objects {
		matters := object.GetKind() == "CustomResourceDefinition" || hook.Of(object) != nil || object.GetAnnotations()[v1alpha1.HookAnnotation] != ""
		eachSecret(object.Object, func(map[string]any) { matters = true })
		if matters {
			chunk.kept = append(chunk.kept, object)
		} else {
			chunk.others++
		}
	}
	s.shared[digest] = chunk
	return chunk, nil
}

// readOwn returns common, and the objects of the chunks that other lacks.
func (s *Stored) readOwn(ctx context.Context, index, other content.Index, common []*unstructured.Unstructured) ([]*unstructured.Unstructured, error) {
	own := slices.DeleteFunc(slices.Clone(index.Chunks), func(digest v1alpha1.Digest) bool { return slices.Contains(other.Chunks, digest) })
	objects, err := content.FetchChunks(ctx, s.store, s.tenant, own)
	return slices.Concat(common, objects), err
}

// Shorten drops the largest diffs until the others have at most size bytes. Their objects stay listed.
func (s *Stored) Shorten(size int) {
	var all []*Object
	for _, group := range s.groups {
		for _, objects := range [][]Object{group.Chart, group.Objects} {
			for i := range objects {
				all = append(all, &objects[i])
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Object) int { return len(a.Diff) - len(b.Diff) })
	for _, object := range all {
		if size -= len(object.Diff); size < 0 {
			object.Diff, object.Message, s.isShortened = "", cmp.Or(object.Message, "its diff is too large to show"), true
		}
	}
}

// Gaps says, in sentences, which changes the groups may lack.
func (s *Stored) Gaps() (gaps []string) {
	switch {
	case s.Charts.Unpreviewed != nil && s.isOnHub:
		gaps = append(gaps, fmt.Sprintf("The chart's objects are not shown for some clusters, since it cannot be rendered without a cluster, or gives over %d MiB. "+
			"The error may quote a value, so only a releaser's `slipway diff` shows it", maxRenderBytes>>20))
	case s.Charts.Unpreviewed != nil:
		gaps = append(gaps, "The chart's objects are not shown for some clusters, since "+s.Charts.Unpreviewed.Error())
	}
	if len(s.skipped) > 0 {
		gaps = append(gaps, "Too many clusters get different manifests, so the hub did not compare "+phrase.Names(s.skipped))
	}
	if s.isShortened {
		gaps = append(gaps, "The largest diffs are left out, since the hub's answer has a limited size")
	}
	if s.hasRepeats {
		gaps = append(gaps, "Some objects seem to have the same kind, namespace and name, and only one of them is shown")
	}
	return gaps
}
