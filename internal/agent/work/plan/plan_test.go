package plan_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/inventory"
	"github.com/slipway/slipway/internal/agent/object"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/content/pruning"
	"github.com/slipway/slipway/internal/controller/conditions"
)

const work, other, deadline = "slipway.shop", "slipway.other", 10 * time.Minute

// world is a Work at rest on release 2, with one fresh object of each of four tiers.
type world struct {
	*plan.State
	now                        time.Time
	space, settings, web, hook *plan.Item
}

func newWorld() *world {
	w := &world{now: time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)}
	w.State = &plan.State{
		Work: &v1alpha1.Work{ObjectMeta: metav1.ObjectMeta{Name: work, Generation: 1}, Spec: v1alpha1.WorkSpec{
			Release: v1alpha1.ReleaseReference{Number: 2}, Sequence: 2, Mode: v1alpha1.ModeForward, ProgressDeadline: metav1.Duration{Duration: deadline},
		}},
		Record:           inventory.Record{Sequence: 2, Entries: map[v1alpha1.ObjectReference]v1alpha1.InventoryEntry{}},
		Bundle:           &object.Bundle{Namespace: "shop"},
		NamespaceEnsured: true, StartedAt: w.now, ContactSince: w.now.Add(-time.Hour),
	}
	w.space, w.settings = w.place("Namespace", "", "shop"), w.place("ConfigMap", "shop", "settings")
	w.web, w.hook = w.place("Deployment.apps", "shop", "web"), w.place("ValidatingWebhookConfiguration.admissionregistration.k8s.io", "", "hook")
	return w
}

func (w *world) place(kind, namespace, name string) *plan.Item {
	parsed := schema.ParseGroupKind(kind)
	reference := v1alpha1.ObjectReference{Group: parsed.Group, Kind: parsed.Kind, Namespace: namespace, Name: name}
	item := &plan.Item{
		ObjectReference: reference, Fresh: true, Manifest: &object.Manifest{Reference: reference, Hash: "placed"},
		Live: &object.Live{UID: types.UID(name), ResourceVersion: "5", Owner: work, Fields: map[string]string{work: "intact"}},
	}
	if object.IsWorkload(parsed) {
		item.Live.Workload = &object.Workload{Wanted: 1, Made: 1, Ready: 1}
	}
	w.Items = append(w.Items, item)
	slices.SortFunc(w.Items, func(a, b *plan.Item) int { return a.Compare(b.ObjectReference) })
	w.Record.Entries[reference] = v1alpha1.InventoryEntry{ObjectReference: reference, UID: item.Live.UID, ResourceVersion: "5", Manifest: "placed", Fields: "intact"}
	return item
}

func (w *world) plan() plan.Step {
	w.Stored(w.Record)
	return plan.Plan(w.State, w.now)
}

func (w *world) editEntry(item *plan.Item, edit func(*v1alpha1.InventoryEntry)) {
	entry := w.Record.Entries[item.ObjectReference]
	edit(&entry)
	w.Record.Entries[item.ObjectReference] = entry
}

// estrange makes an object new to the release, and somebody else's on the cluster.
func (w *world) estrange(item *plan.Item) {
	delete(w.Record.Entries, item.ObjectReference)
	item.Live.Owner, item.Live.Fields = "", nil
}

// fleetingJob is one that has removed itself, after an outcome recorded at a sequence.
func (w *world) fleetingJob(outcome v1alpha1.JobOutcome, at int64) {
	job := w.place("Job.batch", "shop", "migrate")
	job.Manifest.RemovesItself, job.Live = true, nil
	w.editEntry(job, func(entry *v1alpha1.InventoryEntry) { entry.Outcome, entry.OutcomeAt = outcome, at })
}

func (w *world) stall(since time.Duration) {
	w.web.Live.Health = conditions.Causef(v1alpha1.ReasonNotReady, "starting")
	w.Record.ProgressingSince = new(metav1.NewMicroTime(w.now.Add(-since)))
}

func (w *world) autoscale(scaling object.Scaling, replicas int64) {
	w.web.Manifest.Replicas, w.web.Live.Replicas = new(int64(2)), &replicas
	w.Autoscalers = []object.Autoscaler{{Target: w.web.ObjectReference, Scaling: scaling}}
}

func (w *world) remove(mode v1alpha1.Mode) {
	w.Work.Spec.Mode = mode
	drop(w.Items...)
}

func change(items ...*plan.Item) {
	for _, item := range items {
		item.Manifest.Hash = "changed"
	}
}

func drop(items ...*plan.Item) {
	for _, item := range items {
		item.Manifest = nil
	}
}

func drift(item *plan.Item) { item.Live.Fields[work] = "edited" }

func fail(item *plan.Item, reason v1alpha1.Reason) { item.Problem = conditions.Causef(reason, "no") }

// next is the step's actions, or else its reason and leftovers.
func (w *world) next() string {
	step := w.plan()
	var parts []string
	for _, action := range step.Actions {
		parts = append(parts, fmt.Sprint(action.Verb, " ", action.Item.Name))
	}
	if step.Conclusion != nil {
		parts = append(parts, step.Conclusion.Status.Ready().Reason)
		for _, leftover := range step.Conclusion.Status.Leftovers {
			parts = append(parts, "left "+leftover.Name)
		}
	}
	return strings.Join(parts, ", ")
}

func TestNextStep(t *testing.T) {
	const refused, rollback = v1alpha1.ReasonApplyRefused, v1alpha1.ModeRollback
	claimed := []plan.Claim{{Work: other}}
	adoptedAt2 := func(entry *v1alpha1.InventoryEntry) { entry.AdoptedAt = 2 }
	for _, c := range []struct {
		rule  string
		given func(*world)
		want  string
	}{
		{"a cache may say that all is well", func(w *world) { w.web.Fresh = false }, "Healthy"},
		{"but not that something is wrong", func(w *world) { w.web.Fresh, w.web.Live = false, nil }, "read web"},
		{"nor speak from before the apply", func(w *world) { w.web.Fresh, w.web.Live.ResourceVersion = false, "4" }, "read web"},
		{"an object whose creation was not recorded may exist, and be in the way", func(w *world) {
			change(w.web)
			drop(w.settings)
			w.settings.Fresh, w.settings.Live = false, nil
			w.editEntry(w.settings, func(entry *v1alpha1.InventoryEntry) { entry.UID, entry.Pending = "", true })
		}, "read settings"},
		{"an older sequence is not followed", func(w *world) { w.Record.Sequence = 3; change(w.web) }, "StaleSequence"},
		{"a pause stops repairs", func(w *world) { w.PausedBy = work; drift(w.web) }, "Paused"},
		{"unreadable content prunes nothing", func(w *world) {
			w.Unreadable = conditions.Causef(v1alpha1.ReasonContentInvalid, "no")
			drop(w.Items...)
		}, "ContentInvalid"},

		{"the lowest tier goes first", func(w *world) { change(w.hook, w.web, w.settings) }, "apply settings"},
		{"a refusal holds back higher tiers", func(w *world) { change(w.settings, w.web); fail(w.settings, refused) }, "ApplyRefused"},
		{"but not repairs", func(w *world) { fail(w.settings, refused); drift(w.web) }, "apply web"},
		{"nor a rollback", func(w *world) { w.Work.Spec.Mode = rollback; change(w.web); fail(w.settings, refused) }, "apply web"},
		{"replicas are enforced", func(w *world) { w.web.Manifest.Replicas = new(int64(2)) }, "apply web"},
		{"unless autoscaled", func(w *world) { w.autoscale(object.Scaled, 5) }, "Healthy"},
		{"an autoscaler does nothing for a workload at 0", func(w *world) { w.autoscale(object.Scaled, 0); w.web.Searched = true }, "apply web"},
		{"but KEDA may be holding it there", func(w *world) { w.autoscale(object.Scaled, 0) }, "find the ScaledObjects of web"},
		{"and is left to", func(w *world) { w.autoscale(object.ScaledToZero, 0) }, "Healthy"},

		{"a stranger's object is compared first", func(w *world) { change(w.settings); w.estrange(w.web) }, "compare web"},
		{"unless it may be adopted", func(w *world) { w.Work.Spec.Adopt = true; w.estrange(w.web) }, "save web"},
		{"once there is a copy", func(w *world) { w.Work.Spec.Adopt = true; w.estrange(w.web); w.web.Saved = true }, "apply web"},
		{"a conflict holds back every tier", func(w *world) { w.Work.Spec.Adopt = true; change(w.settings); w.estrange(w.web); w.web.Holder = other }, "Conflict"},
		{"an edited owner is drift", func(w *world) { drift(w.web); w.web.Live.Owner = other }, "apply web"},
		{"but not one that has applied it", func(w *world) { w.web.Live.Owner, w.web.Live.Fields = other, map[string]string{other: "theirs"} }, "compare web"},

		{"the highest tier is pruned first", func(w *world) { drop(w.settings, w.hook) }, "prune hook"},
		{"a prune waits for health", func(w *world) { drop(w.settings); w.stall(0) }, "NotReady"},
		{"a handover does not", func(w *world) { drop(w.settings); w.stall(0); w.settings.Claims = claimed }, "hand over settings"},
		{"what is another's by now is not pruned", func(w *world) { drop(w.web); w.web.Live.Owner = other }, "Healthy"},
		{"nor what is wanted under another group", func(w *world) { drop(w.place("Deployment.extensions", "shop", "web")) }, "Healthy"},
		{"a rollback leaves what was adopted since", func(w *world) {
			w.Work.Spec.Mode, w.Work.Spec.Release.Number = rollback, 1
			w.editEntry(w.web, adoptedAt2)
			drop(w.web)
		}, "Healthy, left web"},
		{"a release prunes it", func(w *world) { w.editEntry(w.web, adoptedAt2); drop(w.web) }, "prune web"},
		{"a rollback keeps a workload whose replacement is still being deleted", func(w *world) {
			w.Work.Spec.Mode, w.web.Live.Terminating = rollback, true
			drop(w.place("Deployment.apps", "shop", "renamed"))
		}, "WaitingForDeletion"},
		{"and a Service", func(w *world) {
			w.Work.Spec.Mode, w.place("Service", "shop", "front").Live.Terminating = rollback, true
			drop(w.place("Service", "shop", "renamed"))
		}, "WaitingForDeletion"},
		{"but not one whose pods may hold a claim", func(w *world) {
			w.Work.Spec.Mode, w.place("PersistentVolumeClaim", "shop", "data").Live.Terminating = rollback, true
			drop(w.web)
		}, "prune web"},
		{"a Namespace in use stays", func(w *world) { drop(w.space); w.space.Live.Prune = pruning.Consented }, "Healthy, left shop"},
		{"a refused prune fails no release", func(w *world) { drop(w.web); fail(w.web, v1alpha1.ReasonPruneRefused) }, "Healthy, left web"},
		{"but does fail a removal", func(w *world) {
			w.remove(v1alpha1.ModeRemove)
			w.settings.Live, w.hook.Live = nil, nil
			fail(w.web, v1alpha1.ReasonPruneRefused)
		}, "PruneRefused, left web, left shop"},
		{"orphaning deletes nothing", func(w *world) { w.remove(v1alpha1.ModeOrphan) }, "Removed"},

		{"a Job that completed is not rerun", func(w *world) { w.fleetingJob(v1alpha1.JobComplete, 1) }, "Healthy"},
		{"one that failed stays failed", func(w *world) { w.fleetingJob(v1alpha1.JobFailed, 2) }, "ObjectFailed"},
		{"until the next order", func(w *world) { w.fleetingJob(v1alpha1.JobFailed, 1) }, "apply migrate"},

		{"the deadline fails what is not ready", func(w *world) { w.stall(deadline) }, "ProgressDeadlineExceeded"},
		{"but not just after an outage", func(w *world) { w.stall(deadline); w.ContactSince = w.now }, "NotReady"},
		{"a wait hides no failure", func(w *world) { w.stall(0); w.hook.Live.Health = conditions.Causef(v1alpha1.ReasonObjectFailed, "no") }, "ObjectFailed"},
	} {
		w := newWorld()
		c.given(w)
		if got := w.next(); got != c.want {
			t.Errorf("%s: got %q, want %q", c.rule, got, c.want)
		}
	}
}

func TestObjectIsListedBeforeItIsWrittenAndOnlyIfItCanBeRead(t *testing.T) {
	w := newWorld()
	for _, item := range []*plan.Item{w.settings, w.web} {
		w.estrange(item)
		item.Live = nil
	}
	w.web.Fresh = false
	fail(w.web, v1alpha1.ReasonApplyRefused)

	step := w.plan()
	entries := cmp.Or(step.Record, &inventory.Record{}).Entries
	if len(step.Actions) != 1 || !entries[w.settings.ObjectReference].Pending {
		t.Errorf("got %+v after recording %+v, want one apply of a pending entry", step.Actions, entries)
	}
	if _, listed := entries[w.web.ObjectReference]; listed {
		t.Error("the unreadable object is listed")
	}
}

func TestJobsOutcomeIsRecordedBeforeItGetsItsTimeToLive(t *testing.T) {
	w := newWorld()
	job := w.place("Job.batch", "shop", "migrate")
	job.Manifest.RemovesItself, job.Live.AwaitsTTL, job.Live.Outcome = true, true, v1alpha1.JobComplete

	record := cmp.Or(w.plan().Record, &inventory.Record{})
	if next, outcome := w.next(), record.Entries[job.ObjectReference].Outcome; next != "set the time to live of migrate" || outcome != v1alpha1.JobComplete {
		t.Errorf("got %q after recording the outcome %q", next, outcome)
	}
}

func TestStatusNamesThePodThatIsThereNow(t *testing.T) {
	w := newWorld()
	w.stall(time.Second)
	for _, pod := range []string{"web-7c9d-x2v9q", "web-7c9d-b41zk"} {
		w.web.Live.Health = conditions.Causef(v1alpha1.ReasonNotReady, "pod %s keeps restarting", pod)
		if w.Work.Status = w.plan().Conclusion.Status; !strings.Contains(w.Work.Status.Ready().Message, pod) {
			t.Errorf("the status says %q, and not %s", w.Work.Status.Ready().Message, pod)
		}
	}
}

func TestWhatAnotherPlacementHoldsIsNotAdopted(t *testing.T) {
	w := newWorld()
	w.estrange(w.settings)
	w.settings.Live.Owner, w.settings.Live.Fields, w.settings.Holder = other, map[string]string{other: "intact"}, other
	step := w.plan()
	if step.Record == nil {
		t.Fatalf("nothing is listed: %+v", step)
	}
	if entry, listed := step.Record.Entries[w.settings.ObjectReference]; !listed || entry.AdoptedAt != 0 {
		t.Errorf("its entry is %+v", entry)
	}
}

func TestEveryWaitHasATimer(t *testing.T) {
	for name, c := range map[string]struct {
		stalled, want time.Duration
		problem       v1alpha1.Reason
	}{
		"the deadline":                {time.Minute, deadline - time.Minute, ""},
		"a retry after as long again": {time.Second, time.Second, v1alpha1.ReasonRetrying},
		"a capped retry":              {time.Hour, 30 * time.Second, v1alpha1.ReasonApplyRefused},
	} {
		w := newWorld()
		if w.stall(c.stalled); c.problem != "" {
			fail(w.settings, c.problem)
		}
		if got := w.plan().Conclusion.Wake.Sub(w.now); got != c.want {
			t.Errorf("%s: wakes after %s, want %s", name, got, c.want)
		}
	}
}
