package plan

import (
	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/object"
)

// Verb is what to do with an object.
type Verb string

// The verbs that write nothing.
const (
	// Read sets Live, Fresh and Holder.
	Read Verb = "read"
	// Compare sets Matches, or the Problem NotOurs.
	Compare Verb = "compare"
	// Diff sets Diffed and Differences.
	Diff Verb = "diff"
	// Inspect sets Inspected, and what goes with it.
	Inspect Verb = "inspect"
	// FindScaledObjects sets Searched and ScaledObjects.
	FindScaledObjects Verb = "find the ScaledObjects of"
)

// The verbs that write.
const (
	// EnsureNamespace creates the item's namespace if it is missing, and sets NamespaceEnsured.
	EnsureNamespace Verb = "ensure namespace"
	// Save keeps a copy of an object that is about to be taken over, and sets Saved.
	Save Verb = "save"
	// Restore returns an object to that copy, and sets Live and Restored.
	Restore Verb = "restore"
	// Apply sets Live, Applied and Kept.
	Apply Verb = "apply"
	// SetJobTTL gives a Job its time to live, and sets TTLSet.
	SetJobTTL Verb = "set the time to live of"
	// Command gives a Rollout the Commands, and sets Live.
	Command Verb = "command"
	// MarkLeaving and UnmarkLeaving set Live.
	MarkLeaving   Verb = "mark"
	UnmarkLeaving Verb = "unmark"
	// MakeInternal takes a Service's node ports and load balancer, and sets Live.
	MakeInternal Verb = "make internal"
	// ReplacePods deletes the Pods, and sets Replaced.
	ReplacePods Verb = "replace the pods of"
	// Retry touches a workload, so that its controller tries again at once. It sets Live and Retried.
	Retry Verb = "retry"
	// HandOver names the Work To as the owner, and sets Gone.
	HandOver Verb = "hand over"
	// RunHook creates or updates a hook's object, and DeleteHook deletes it. Both set Live.
	RunHook    Verb = "run the hook"
	DeleteHook Verb = "delete the hook"
	// DeleteHelmRecords sets Gone.
	DeleteHelmRecords Verb = "delete Helm's records of"
	// Prune deletes, and sets Pruned. It sets Gone if the object is gone at once, and otherwise Live.
	Prune Verb = "prune"
)

// Writes reports whether the verb changes the cluster.
func (v Verb) Writes() bool {
	return v != Read && v != Compare && v != Diff && v != Inspect && v != FindScaledObjects
}

// Action is one thing to do to one object. If it fails it sets the item's Problem.
type Action struct {
	Verb   Verb
	Item   *Item
	Reason string

	// Overlay is for Compare, Diff, Apply and Restore.
	Overlay Overlay
	// Adopts has Compare pass an object that differs, unless a Secret would lose a value.
	Adopts bool
	// Repairs has Apply count a write among the item's Repairs.
	Repairs bool
	// Verify asks Apply to write only if a dry run shows a difference.
	Verify bool
	// Rerun asks it to delete the object and create it again, and Disposable allows that where an update is refused.
	Rerun, Disposable bool
	// MayKeep, unless nil, says which fields it may leave as they are if the server refuses to change them.
	MayKeep func(field string) bool
	// Expected tells it which refusals the release itself is about to end.
	Expected Expected

	// Unblocks has Prune and MakeInternal set Unblocked.
	Unblocks bool
	// HookRun is the value of the annotation that RunHook sets.
	HookRun string
	// To is the Work that HandOver is for.
	To string
	// Commands are what Command gives.
	Commands v1alpha1.RolloutCommands
	// Pods are what ReplacePods deletes.
	Pods []object.Pod
}

// Overlay is how what is applied differs from the manifest.
type Overlay struct {
	Scaling object.Scaling
	// Predecessor, if set, is a workload whose count this one is to have at least.
	Predecessor v1alpha1.ObjectReference
	// Config restarts the pods that use any of it.
	Config []object.ConfigChange
	// Earlier are the revisions for which a steered Service keeps its selector and ports.
	Earlier []string
	// Steerers are the Rollouts that may have steered a Service or route which is being made again.
	Steerers []string
	// Pods is nil for all but a StatefulSet or DaemonSet that has a canary.
	Pods *object.PodSteering
	// FormerTargets are what a PluginBinding goes on applying to.
	FormerTargets []v1alpha1.BindingTargets
}

// Expected is what a release provides for one of its objects.
type Expected struct {
	Namespace bool
	Kind      bool
	// Schema is set just after the kind's CRD has changed, when the server may
	// still be validating against the old one.
	Schema bool
}
