package sim

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

// history is what the rules remember of the past.
type history struct {
	// changedAt is when something other than a Lease last changed, a command was given or a process crashed.
	changedAt time.Time
	// acceptedWrites counts Slipway's accepted write requests, except for Leases.
	acceptedWrites int
	restored       bool
	// clockSetBack is how far clocks have been set back, which prolongs every wait.
	clockSetBack time.Duration
	// clockSetForward is how far they have been set forward.
	clockSetForward time.Duration

	// storedAt and replacedAt are the steps at which each version of an object was stored and replaced.
	storedAt, replacedAt map[*store.Version]int
	// numbers is the highest release number of each Placement.
	numbers map[types.UID]int64
	// attempts has the step at which each began.
	attempts map[v1alpha1.ReleaseReference]int
	// healthySince has, for each version of a Work, when it first became healthy after its objects were last found unhealthy.
	healthySince map[*store.Version]time.Time
	// unreachableAt is when each cluster was last known to be unreachable.
	unreachableAt map[string]time.Time
	assignedAt    map[workSequence]time.Time
	// pauses has the step at which each paused Inventory was paused.
	pauses map[onCluster]int
	// placementsOfPart are, by part, the placements that have released it.
	placementsOfPart map[string]sets.Set[string]
	// neededSince has the step since which a binding has been wanted, or a plugin has had a user.
	neededSince map[onCluster]int
	approved    sets.Set[v1alpha1.ApprovalSpec]
	// given is the content that each cluster was given, by the UID of the release.
	given map[onCluster]v1alpha1.Digest
	// begun is the sequence under which each Inventory got its first entries.
	begun map[onCluster]int64
	// replaced is the attempt that a cluster had before each sequence.
	replaced map[workSequence]v1alpha1.ReleaseReference
	// updating has the sequences that started a cluster and have not been Healthy, and settled those that have been Healthy, Failed or refused.
	updating, settled sets.Set[workSequence]
	// refused has the attempts that a cluster has refused after a restore of the hub, because it has seen a later sequence.
	refused sets.Set[v1alpha1.ReleaseReference]
	// blocked has the attempts that another's rejection must block.
	blocked sets.Set[v1alpha1.ReleaseReference]
	deeds   sets.Set[deed]

	parts    map[onCluster]*partHistory
	runs     map[clusterRun]*runHistory
	programs map[*program]*programHistory
}

type onCluster struct{ cluster, name string }

// workSequence is one sequence of one Work.
type workSequence struct {
	onCluster
	sequence int64
}

func sequenceOf(work *v1alpha1.Work) workSequence {
	return workSequence{onCluster{clusterOf(work), work.Name}, work.Spec.Sequence}
}

type partHistory struct {
	// isRecordedComplete is set while an Inventory says that the Job of this name has completed.
	isRecordedComplete bool
	// wasReady are the versions that have been ready since the agent last changed the version.
	wasReady sets.Set[string]
	// failed and refused are the versions that have ever failed or been refused.
	failed, refused sets.Set[string]
	// completed is the version of a Job whose run the Inventory has had the chance to record.
	completed string
	// original is the version that an agent last took over, unless a person has changed the part since.
	original string
}

type clusterRun struct {
	cluster string
	world.Run
}

type runHistory struct {
	// completed and failed are set once the run has done so.
	completed, failed bool
}

type programHistory struct {
	// secondWriterAt is the last step at which a write arrived late, or came from a replaced leader.
	secondWriterAt int
	// clockSetAt is when its clock was last set, and clockAdvancedAt when it was last set forward.
	clockSetAt, clockAdvancedAt time.Time
}

func newHistory() history {
	return history{
		replacedAt: map[*store.Version]int{}, numbers: map[types.UID]int64{}, attempts: map[v1alpha1.ReleaseReference]int{},
		healthySince: map[*store.Version]time.Time{}, unreachableAt: map[string]time.Time{}, assignedAt: map[workSequence]time.Time{},
		pauses: map[onCluster]int{}, placementsOfPart: map[string]sets.Set[string]{}, neededSince: map[onCluster]int{},
		approved: sets.New[v1alpha1.ApprovalSpec](), given: map[onCluster]v1alpha1.Digest{}, begun: map[onCluster]int64{},
		storedAt: map[*store.Version]int{}, replaced: map[workSequence]v1alpha1.ReleaseReference{}, deeds: sets.New[deed](),
		updating: sets.New[workSequence](), settled: sets.New[workSequence](), refused: sets.New[v1alpha1.ReleaseReference](),
		blocked: sets.New[v1alpha1.ReleaseReference](),
		parts:   map[onCluster]*partHistory{}, runs: map[clusterRun]*runHistory{}, programs: map[*program]*programHistory{},
	}
}

// getOrAdd returns the value of a key, after adding the initial one if there is none.
func getOrAdd[K comparable, V any](entries map[K]*V, key K, initial V) *V {
	if entries[key] == nil {
		entries[key] = &initial
	}
	return entries[key]
}

func (h *history) of(p *program) *programHistory { return getOrAdd(h.programs, p, programHistory{}) }

func (h *history) run(cluster string, run world.Run) *runHistory {
	return getOrAdd(h.runs, clusterRun{cluster, run}, runHistory{})
}

func (h *history) part(cluster, name string) *partHistory {
	return getOrAdd(h.parts, onCluster{cluster, name}, partHistory{wasReady: sets.New[string](), failed: sets.New[string](), refused: sets.New[string]()})
}

func (f *fleet) remember(c commit) {
	h := &f.history
	if h.replacedAt[c.Before], h.storedAt[c.After] = f.Steps(), f.Steps(); !isRoutineMeasurement(c) {
		h.changedAt = time.Now()
	}
	if c.Process == nil {
		c.site.disturbedAt = time.Now()
	}
	if c.site.shop != nil {
		c.site.shop.remember(c, f.Steps())
	}
	if c.by != nil && c.isFromSecondWriter() {
		h.of(c.by).secondWriterAt = f.Steps()
	}
	if c.Key.Namespace == edge {
		f.rememberNeeds(c.site)
	}
	switch object := c.Latest().Typed().(type) {
	case *v1alpha1.MemberCluster:
		if before := store.As[v1alpha1.MemberCluster](c.Before); before != nil && !before.Reachable() {
			h.unreachableAt[before.Name] = time.Now()
		}
	case *v1alpha1.Schedule:
		if c.After != nil && c.by != nil {
			c.Reads[f.hub.address("Schedule", tenant, object.Name)] = c.After // The rest of the reconcile uses what it wrote.
		}
	case *v1alpha1.Approval:
		h.approved.Insert(withoutName(object.Spec))
	case *v1alpha1.Release:
		f.rememberRelease(object)
		f.rememberBlocked(c)
	case *v1alpha1.Work:
		f.rememberProgress(c, object)
		f.rememberWork(c, object)
	case *v1alpha1.Inventory:
		f.rememberInventory(c, object)
	default:
		if part, ok := world.PartOf(c.Latest().Object); ok {
			f.rememberPart(c, part)
		} else if run, ok := world.RunOf(object.GetName()); ok {
			past, state := h.run(c.site.Name, run), world.StateOf(c.Latest())
			past.completed, past.failed = past.completed || state == world.Ready, past.failed || state == world.Failed
		}
	}
}

func (f *fleet) rememberRelease(release *v1alpha1.Release) {
	h, placement := &f.history, metav1.GetControllerOf(release).UID
	h.numbers[placement] = max(h.numbers[placement], release.Spec.Number)
	h.attempts[attemptOf(release)] = cmp.Or(h.attempts[attemptOf(release)], f.Steps())
	for _, digest := range release.Spec.Content.Digests() {
		for _, part := range f.contents[digest] {
			h.placementsOfPart[part.Name] = h.placementsOfPart[part.Name].Union(sets.New(placementOf(release)))
		}
	}
}

// rememberProgress notes what a Work's sequence replaced, and how far it has got.
func (f *fleet) rememberProgress(c commit, work *v1alpha1.Work) {
	h, sequence := &f.history, sequenceOf(work)
	if before := store.As[v1alpha1.Work](c.Before); before != nil && before.Spec.Release != work.Spec.Release {
		h.replaced[sequence] = before.Spec.Release
	}
	if started, _ := f.clusterStart(c); started != nil && c.by != nil && !f.hadSecondWriter(c) {
		h.updating.Insert(sequence)
	}
	if h.restored && work.Status.Sequence > work.Spec.Sequence {
		h.refused.Insert(work.Spec.Release)
	}
	switch verdict := verdictOn(work, work.Spec.Release); {
	case verdict == v1alpha1.VerdictHealthy:
		h.updating.Delete(sequence)
		h.settled.Insert(sequence)
	case verdict == v1alpha1.VerdictFailed, verdict != "" && reasonOf(work.Status.Observation) == v1alpha1.ReasonStaleSequence:
		h.settled.Insert(sequence)
	}
}

func (f *fleet) rememberWork(c commit, work *v1alpha1.Work) {
	h := &f.history
	h.assignedAt[sequenceOf(work)] = cmp.Or(h.assignedAt[sequenceOf(work)], time.Now())
	h.given[onCluster{clusterOf(work), string(work.Spec.Release.UID)}] = work.Spec.Content
	if !isOn(work, work.Status.Release) {
		return
	}
	switch reason := reasonOf(work.Status.Observation); {
	case work.Status.Verdict == v1alpha1.VerdictHealthy, reason == v1alpha1.ReasonScaling: // Scaling does not interrupt a soak.
		h.healthySince[c.After] = cmp.Or(h.healthySince[c.Before], time.Now())
	case reason == v1alpha1.ReasonPaused, reason == v1alpha1.ReasonRetrying, reason == v1alpha1.ReasonWaitingForContent: // The objects were not checked.
		h.healthySince[c.After] = h.healthySince[c.Before]
	}
}

func (f *fleet) rememberInventory(c commit, inventory *v1alpha1.Inventory) {
	h, key := &f.history, onCluster{c.site.Name, inventory.Name}
	if c.After == nil || !isPaused(inventory) {
		delete(h.pauses, key)
	} else if h.pauses[key] == 0 {
		h.pauses[key] = f.Steps()
	}
	if before := store.As[v1alpha1.Inventory](c.Before); before == nil || len(before.Status.Entries) == 0 || before.Spec.PlacementUID != inventory.Spec.PlacementUID {
		h.begun[key] = inventory.Status.Sequence
	}
	// A later Placement of the same name must restore what it finds, and not what this one found.
	if before := store.As[v1alpha1.Inventory](c.Before); before != nil && (c.After == nil || before.Spec.PlacementUID != inventory.Spec.PlacementUID) {
		for _, entry := range before.Status.Entries {
			if past, live := h.part(c.site.Name, entry.Name), c.site.part(entry.Name); past.original != "" && live != nil {
				past.original = partOf(live).Version
			}
		}
	}
	for _, entry := range c.droppedEntries() {
		h.part(c.site.Name, entry.Name).completed = ""
		h.part(c.site.Name, entry.Name).isRecordedComplete = false
	}
	for _, entry := range inventory.Status.Entries {
		if c.After != nil && entry.Outcome == v1alpha1.JobComplete && !entry.Left {
			h.part(c.site.Name, entry.Name).isRecordedComplete = true
		}
	}
}

func (f *fleet) rememberPart(c commit, part world.Part) {
	past := f.history.part(c.site.Name, part.Name)
	if c.by != nil && c.After != nil && part.Version != past.completed || c.Process == nil && c.Verb != "patch" {
		past.completed = ""
	}
	if c.by != nil && !f.hadSecondWriter(c) {
		past.wasReady = past.wasReady.Intersection(sets.New(part.Version))
	}
	switch {
	case c.Process == nil, c.After == nil, c.by != nil && f.hadSecondWriter(c):
		past.original = ""
	case c.by != nil && c.Before != nil && ownerOf(c.Before) == "":
		past.original = partOf(c.Before).Version
	}
	if c.After == nil {
		return
	}
	switch world.StateOf(c.After) {
	case world.Ready:
		past.wasReady.Insert(part.Version)
		if c.Kind.Kind == "Job" && c.Subresource == "status" && entryOf(stored[v1alpha1.Inventory](c.site, "", ownerOf(c.After)), part.Name) != nil {
			past.completed = part.Version
		}
	case world.Failed:
		past.failed.Insert(part.Version)
	case world.Starting:
	}
}

// learnContent reads the parts of a content that the hub has made, once its index is stored.
func (f *fleet) learnContent(change *store.Change) {
	secret := store.As[corev1.Secret](change.After)
	if secret == nil || secret.Labels[content.RoleLabel] != content.RoleIndex {
		return
	}
	digest, _ := content.DigestOfSecret(secret.Name)
	if f.contents[digest] != nil {
		return
	}
	fetched, err := content.Fetch(f.ctx, f.hub.person, tenant, digest)
	if err != nil && !f.history.restored {
		f.Fail(fmt.Errorf("an index was stored before its chunks: %w", err))
	}
	for _, manifest := range fetched.Objects {
		part, _ := world.PartOf(manifest)
		f.contents[digest] = append(f.contents[digest], part)
	}
	slices.SortFunc(f.contents[digest], func(a, b world.Part) int { return cmp.Compare(a.Name, b.Name) })
}

// noteRestore resets the hub's history to that of its backup.
func (f *fleet) noteRestore() {
	h := &f.history
	h.restored, h.numbers = true, map[types.UID]int64{}
	clear(h.given)
	clear(h.blocked)
	clear(h.updating)
	h.of(f.program(f.hub.Name)).secondWriterAt = f.Steps() // Its requests from before the restore may still arrive.
	for _, release := range every[v1alpha1.Release](f.hub) {
		f.rememberRelease(release)
	}
	works := f.Kinds.Named("Work")
	for key, version := range f.backup[works] {
		h.healthySince[f.hub.Objects(works)[key]] = h.healthySince[version]
	}
}

func isPaused(inventory *v1alpha1.Inventory) bool {
	return inventory != nil && inventory.Annotations[v1alpha1.PausedAnnotation] == "true"
}
