package sim

import (
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/sim/store"
)

func sourceRules() []rule {
	return []rule{
		{"a status says why", sourceRole, (*fleet).checkConditions},
		{"the Source controller writes only what is its own", sourceRole, (*fleet).checkSourceWriter},
		{"content is stored before a Source names it", sourceRole, (*fleet).checkStoredFirst},
		{"a build names the commit that changed it", sourceRole, (*fleet).checkBuilds},
		{"a Source only follows its branch forward", sourceRole, (*fleet).checkRevisionOrder},
		{"Placements are written only as the recorded folder says", sourceRole, (*fleet).checkFolderWrite},
		{"a release has what its Source has built now", hubRole, (*fleet).checkReleaseOfSource},
	}
}

// sourceStatus returns a Source before and after a write of its status, or nils.
func (c commit) sourceStatus() (before, after *v1alpha1.Source) {
	if c.Subresource != "status" {
		return nil, nil
	}
	return store.As[v1alpha1.Source](c.Before), store.As[v1alpha1.Source](c.After)
}

func (f *fleet) checkSourceWriter(c commit) error {
	switch kind := c.Kind.Kind; {
	case kind == "Source" && c.Subresource == "status", kind == "Placement" && c.Subresource == "", kind == "Secret" && c.After != nil:
	case kind == "Namespace" && c.Key.Name == v1alpha1.SecretsNamespace(tenant):
	default:
		return errors.New("it did " + describeCall(c.Call))
	}
	return nil
}

// isStored reports whether the hub has an index and all its chunks.
func (f *fleet) isStored(digest v1alpha1.Digest) bool {
	find := func(digest v1alpha1.Digest) *corev1.Secret {
		return stored[corev1.Secret](f.hub, tenant, content.SecretName(digest))
	}
	if find(digest) == nil {
		return false
	}
	index, err := content.OpenIndex(find(digest))
	return err == nil && !slices.ContainsFunc(index.Chunks, func(chunk v1alpha1.Digest) bool { return find(chunk) == nil })
}

func (f *fleet) checkStoredFirst(c commit) error {
	before, after := c.sourceStatus()
	if after == nil || f.history.restored && c.isFromSecondWriter() {
		return nil
	}
	for _, digest := range after.Status.Digests() {
		if !slices.Contains(before.Status.Digests(), digest) && !f.isStored(digest) {
			return fmt.Errorf("%v is not stored", f.contents[digest])
		}
	}
	return nil
}

// checkBuilds also requires that a build stays while its Placement does, whatever becomes of the server.
func (f *fleet) checkBuilds(c commit) error {
	before, after := c.sourceStatus()
	if after == nil {
		return nil
	}
	for _, placement := range everySeen[v1alpha1.Placement](c) {
		if placement.Spec.Source == nil || string(placement.Spec.Source.Name) != after.Name || placement.DeletionTimestamp != nil {
			continue
		}
		switch old, build := before.BuildOf(placement), after.BuildOf(placement); {
		case build == nil && old != nil:
			return fmt.Errorf("the build of %s was dropped", placement.Name)
		case build == nil || build.Content == nil:
		case !slices.Equal(f.contents[build.Content.Digest], f.repositories[after.Name].commits[numberOf(build.Content.Commit.SHA)].folders[placement.Name]):
			return fmt.Errorf("%s has %v, which is not in commit %s", placement.Name, f.contents[build.Content.Digest], build.Content.Commit.SHA)
		case old != nil && old.Content != nil && old.Content.Digest == build.Content.Digest && *old.Content.Commit != *build.Content.Commit:
			return fmt.Errorf("%s names commit %s, which did not change it", placement.Name, build.Content.Commit.SHA)
		}
	}
	return nil
}

func (f *fleet) checkRevisionOrder(c commit) error {
	before, after := c.sourceStatus()
	if after == nil || after.Status.Revision == nil {
		return nil
	}
	r, number := f.repositories[after.Name], numberOf(after.Status.Revision.Digest)
	if before.Status.Revision == nil || f.history.restored {
		r.recorded = 0
	}
	later := slices.Index(r.tips[r.recorded:], number)
	if later < 0 {
		return fmt.Errorf("it went back to commit %d", number)
	}
	r.recorded += later
	return nil
}

// checkFolderWrite goes by the status in the store, so that a crash cannot undo what was applied.
func (f *fleet) checkFolderWrite(c commit) error {
	placement := store.As[v1alpha1.Placement](c.Latest())
	source := stored[v1alpha1.Source](f.hub, tenant, c.For.Name)
	if placement == nil || source == nil || f.hadSecondWriter(c) {
		return nil
	} else if source.Status.Revision == nil {
		return errors.New("no revision is recorded")
	}
	number := numberOf(source.Status.Revision.Digest)
	folder, before := f.repositories[source.Name].commits[number], store.As[v1alpha1.Placement](c.Before)
	isApplied := placement.Annotations[v1alpha1.AppliedByAnnotation] == source.Name
	switch deletes := c.Verb == "delete"; {
	case folder.isRefused():
		return fmt.Errorf("it wrote %s, and the folder of commit %d must be refused", placement.Name, number)
	case deletes && (!isApplied || before.Annotations[v1alpha1.PruneAnnotation] == "false"):
		return fmt.Errorf("it deleted %s, which is not its to prune", placement.Name)
	case deletes && slices.ContainsFunc(folder.fleet, func(entry string) bool { return hasOption(entry, "invalid") }) && !c.sawTerminatingPlacement():
		return fmt.Errorf("it deleted %s although commit %d cannot be applied", placement.Name, number)
	case folder.declares(placement.Name) != (isApplied && !deletes):
		return fmt.Errorf("it did %s, and commit %d has %v", describeCall(c.Call), number, folder.fleet)
	}
	return nil
}

// sawTerminatingPlacement reports whether the reconcile saw one. Such a Placement is not written, so nothing shows that its file is invalid.
func (c commit) sawTerminatingPlacement() bool {
	return slices.ContainsFunc(everySeen[v1alpha1.Placement](c), func(placement *v1alpha1.Placement) bool { return placement.DeletionTimestamp != nil })
}

func (f *fleet) checkReleaseOfSource(c commit) error {
	release := store.As[v1alpha1.Release](c.After)
	if release == nil || c.Before != nil {
		return nil
	}
	placement := seen[v1alpha1.Placement](c.Call, f.hub, tenant, placementOf(release))
	if placement == nil || placement.Spec.Source == nil {
		return nil
	}
	name := string(placement.Spec.Source.Name)
	source := seen[v1alpha1.Source](c.Call, f.hub, tenant, name) // A confirmation is a read too, so this is not from a stale cache.
	if source == nil {
		return fmt.Errorf("%s was made without a Source", release.Name)
	}
	replacedAt := f.history.replacedAt[c.seen(f.hub.address("Source", tenant, name))]
	switch build := source.BuildOf(placement); {
	case build == nil || !equality.Semantic.DeepEqual(build.Content, &release.Spec.Content):
		return fmt.Errorf("%s has %v, which the Source does not name", release.Name, f.contents[release.Spec.Content.Digest])
	case replacedAt != 0 && replacedAt < c.Began:
		return fmt.Errorf("%s was made from an outdated status", release.Name)
	case reasonOf(source.Status.Observation) == v1alpha1.ReasonApplyingPlacements && placement.Annotations[v1alpha1.AppliedByAnnotation] == name:
		return fmt.Errorf("%s was made before its commit's Placements were applied", release.Name)
	}
	return nil
}

func (b standInBuilder) pollerOf(name string) poller {
	key := poller{process: b.process}
	if source := stored[v1alpha1.Source](b.hub, tenant, name); source != nil {
		key.source = fmt.Sprint(source.UID, "/", source.Generation)
	}
	return key
}

// checkRetryAfter lets a restart, a changed Source and a clock that was set forward end the wait.
func (b standInBuilder) checkRetryAfter(name string) error {
	p, told := b.program(string(sourceRole)), b.repositories[name].toldToWait[b.pollerOf(name)]
	if source := stored[v1alpha1.Source](b.hub, tenant, name); source == nil || source.Status.ObservedGeneration != source.Generation {
		return nil
	} else if time.Since(told) < retryAfter && b.history.of(p).clockAdvancedAt.Before(told) {
		return fmt.Errorf("%s broke the rule that a server's Retry-After is honoured: it waited for %s", p.Name, time.Since(told))
	}
	return nil
}

// checkFetchIsNeeded requires that a fetch has something new to record.
func (b standInBuilder) checkFetchIsNeeded(request builder.Request) error {
	p, source := b.program(string(sourceRole)), stored[v1alpha1.Source](b.hub, tenant, request.Source.Name)
	if source == nil || p.deposed != nil || b.history.of(p).secondWriterAt > 0 || source.Status.Revision == nil ||
		source.Status.Revision.Digest != request.Revision.Digest || request.Placements && source.Status.Placements == nil {
		return nil
	}
	isNew := slices.ContainsFunc(request.Targets, func(target builder.Target) bool {
		return !slices.ContainsFunc(source.Status.Builds, func(build v1alpha1.SourceBuild) bool {
			return build.Spec == target.Source.Hash() && build.Inputs == source.Status.Inputs
		})
	})
	if !isNew && !slices.ContainsFunc(source.Status.Digests(), func(digest v1alpha1.Digest) bool { return !b.isStored(digest) }) {
		return fmt.Errorf("%s broke the rule that a commit is fetched once: it fetched %s again", p.Name, request.Revision.Name())
	}
	return nil
}

// deletesWorkloads reports whether the reconcile behind a commit saw a Work's Placement being deleted with deletionPolicy Delete.
func (f *fleet) deletesWorkloads(c commit, work *v1alpha1.Work) bool {
	placement := seen[v1alpha1.Placement](c.Call, f.hub, tenant, placementOf(work))
	return placement != nil && placement.DeletionTimestamp != nil && placement.Spec.DeletionPolicy == v1alpha1.DeletionDelete
}
