package change

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/charts"
	"github.com/slipway/slipway/internal/content"
)

// Fleet gathers the changes of many clusters into groups. It only reads the hub, and is not safe
// for concurrent use. After an error it adds nothing more, and Groups returns that error.
type Fleet struct {
	// SkipDiffs saves the time that the objects' diffs take.
	SkipDiffs bool
	// Releasing counts the hooks that the clusters would run as changes. Adopts is set if they may take over a Helm release.
	Releasing, Adopts bool
	// Previewer renders the charts, and Charts says what came of that.
	Previewer *charts.Previewer
	Charts    Charts

	// isSerial renders one chart at a time.
	isSerial bool

	store  store
	tenant string
	scopes *Scopes
	groups []Group
	err    error
	// indexes finds a group by a hash of its changes, and moves by the contents that were compared.
	indexes map[[sha256.Size]byte]int
	moves   map[move]int
}

type move struct{ before, after v1alpha1.Digest }

// NewFleet reads stored content from a tenant's namespace.
func NewFleet(hub client.Client, tenant string) *Fleet {
	return newFleet(hub, hub.RESTMapper(), tenant)
}

func newFleet(hub client.Reader, kinds meta.RESTMapper, tenant string) *Fleet {
	return &Fleet{
		store: store{hub, map[client.ObjectKey]*corev1.Secret{}}, tenant: tenant, scopes: NewScopes(kinds),
		groups: []Group{}, indexes: map[[sha256.Size]byte]int{}, moves: map[move]int{},
		Previewer: &charts.Previewer{FindsUnknown: true},
	}
}

// Groups are in the order in which their first clusters were added.
func (f *Fleet) Groups() ([]Group, error) { return f.groups, f.err }

// Add notes that clusters go to content that is not stored. before says what each has, if anything.
func (f *Fleet) Add(ctx context.Context, clusters []string, before func(cluster string) v1alpha1.Digest, after content.Content) {
	indexes := map[move]int{}
	for _, cluster := range clusters {
		m := move{before: before(cluster)}
		f.add(indexes, cluster, m, func() (Group, bool) { return f.compare(ctx, cluster, m, after) })
	}
}

// AddStored notes that a cluster goes from one stored content to another. Either may be empty.
func (f *Fleet) AddStored(ctx context.Context, cluster string, before, after v1alpha1.Digest) {
	m := move{before, after}
	f.add(f.moves, cluster, m, func() (Group, bool) { return f.compare(ctx, cluster, m, f.fetch(ctx, after)) })
}

// noGroup is the index for a move that could not be compared.
const noGroup = -1

// add compares only if known does not have the move's group yet. cluster is empty for clusters that are not known by name.
func (f *Fleet) add(known map[move]int, cluster string, m move, compare func() (Group, bool)) {
	if _, isKnown := known[m]; !isKnown {
		group, ok := compare()
		if !ok {
			known[m] = noGroup
			return
		}
		text, _ := json.Marshal(group) // It is strings and numbers.
		key := sha256.Sum256(text)
		if _, exists := f.indexes[key]; !exists {
			f.indexes[key], f.groups = len(f.groups), append(f.groups, group)
		}
		known[m] = f.indexes[key]
	}
	if i := known[m]; i != noGroup && cluster != "" {
		f.groups[i].Clusters = append(f.groups[i].Clusters, cluster)
	}
}

// AddVariant is Add for clusters that are not known by name. The variant "" means those in none.
func (f *Fleet) AddVariant(ctx context.Context, variant v1alpha1.VariantName, before v1alpha1.Digest, after content.Content) {
	if group, ok := f.compare(ctx, "", move{before: before}, after); ok {
		group.Variant = variant
		f.groups = append(f.groups, group)
	}
}

func (f *Fleet) compare(ctx context.Context, cluster string, m move, after content.Content) (group Group, ok bool) {
	before := f.fetch(ctx, m.before)
	if f.err != nil {
		return group, false
	}
	was, will, ok := f.preview(ctx, cluster, before, after)
	if !ok {
		return group, false
	}
	group, f.err = Compare(was, will, f.operation(m, isEmpty(after)), f.scopes, !f.SkipDiffs)
	f.Charts.noteUnknown(group.unknown)
	return group, f.err == nil
}

// operation is empty if no hook would run.
func (f *Fleet) operation(m move, isRemoval bool) v1alpha1.Operation {
	switch {
	case !f.Releasing || m.before == m.after && m.after != "":
		return ""
	case isRemoval:
		return v1alpha1.OperationDelete
	case m.before == "":
		return v1alpha1.OperationInstall
	}
	return v1alpha1.OperationUpgrade
}

func (f *Fleet) fetch(ctx context.Context, digest v1alpha1.Digest) (fetched content.Content) {
	if digest != "" && f.err == nil {
		fetched, f.err = content.Fetch(ctx, f.store, f.tenant, digest)
	}
	return fetched
}

// AddReleases compares two releases as they were rendered, for each cluster of the second. from may be nil.
func (f *Fleet) AddReleases(ctx context.Context, from, to *v1alpha1.Release) {
	was, will := f.Rendered(ctx, from), f.Rendered(ctx, to)
	for _, name := range ClustersOf(was, will) {
		f.AddStored(ctx, name, was.Of(name), will.Of(name))
	}
}

// ClustersOf names the clusters that the second was rendered for, or else the first. If both gave the same to all, the only name is "".
func ClustersOf(was, will Rendering) []string {
	switch {
	case will.byCluster != nil:
		return slices.Sorted(maps.Keys(will.byCluster))
	case was.byCluster != nil:
		return slices.Sorted(maps.Keys(was.byCluster))
	}
	return []string{""}
}

// Rendering is what a release gave to clusters: the same to all, or to each its own.
type Rendering struct {
	forAll    v1alpha1.Digest
	byCluster map[string]v1alpha1.Digest
}

// Of is empty if the release was not rendered for the cluster.
func (r Rendering) Of(cluster string) v1alpha1.Digest {
	if r.byCluster == nil {
		return r.forAll
	}
	return r.byCluster[cluster]
}

// Rendered reads what a release, which may be nil, gave to clusters.
func (f *Fleet) Rendered(ctx context.Context, release *v1alpha1.Release) Rendering {
	switch {
	case release == nil || f.err != nil:
		return Rendering{}
	case !release.Renders() || release.Pins() == "":
		return Rendering{forAll: release.Spec.Content.Digest}
	}
	var secret corev1.Secret
	if err := f.store.Get(ctx, client.ObjectKey{Namespace: f.tenant, Name: content.SecretName(release.Pins())}, &secret); err != nil {
		f.err = fmt.Errorf("reading what each cluster got of release %d: %w", release.Spec.Number, err)
		return Rendering{}
	}
	pins, err := content.OpenPins(&secret)
	f.err = err
	return Rendering{byCluster: pins.Clusters}
}

// store reads each Secret once, since renderings share most of their chunks, and content never changes.
type store struct {
	client.Reader
	secrets map[client.ObjectKey]*corev1.Secret
}

func (s store) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	secret, ok := into.(*corev1.Secret)
	if known := s.secrets[key]; ok && known != nil {
		*secret = *known
		return nil
	}
	err := s.Reader.Get(ctx, key, into, options...)
	if ok && err == nil {
		s.secrets[key] = secret
	}
	return err
}
