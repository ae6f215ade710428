package plan

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
)

// RecordLabel marks the ConfigMaps that record what was posted. Its value is the name of the Source.
const RecordLabel = "slipway.dev/commit-statuses"

const (
	recordVersion = 1
	recordKey     = "posted.json"
	maxKept       = 20
)

// record is stored apart from the Releases, so that writing it cannot conflict with a write of the release controller.
type record struct {
	Version int `json:"version"`
	// Commits are by hash.
	Commits map[string]Status `json:"commits"`
	// Kept are the last commits that have a status and no release, oldest first. They stay in Commits, since a branch may return to one.
	Kept []string `json:"kept,omitempty"`
	// Pipelines are GitLab's, in which the pending statuses run, by the commit's hash.
	Pipelines map[string]int64 `json:"pipelines,omitempty"`
}

// RecordKey names the record of a Source and a Placement. It is beside the Source's Secrets, where releasers cannot change it.
func RecordKey(source types.NamespacedName, placement string) types.NamespacedName {
	return types.NamespacedName{Namespace: v1alpha1.SecretsNamespace(source.Namespace), Name: "commit-statuses." + source.Name + "." + placement}
}

// SourceOf names the Source that a record belongs to.
func SourceOf(record metav1.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: record.GetLabels()[v1alpha1.TenantLabel], Name: record.GetLabels()[RecordLabel]}
}

// readRecord treats one that it cannot read as empty, which only repeats some posts.
func readRecord(stored *corev1.ConfigMap) record {
	var read record
	if stored == nil || json.Unmarshal([]byte(stored.Data[recordKey]), &read) != nil || read.Version != recordVersion || read.Commits == nil {
		return record{Version: recordVersion, Commits: map[string]Status{}}
	}
	return read
}

// RunningIn is the pipeline that has a commit's pending status, or zero.
func RunningIn(observed Observed, sha string) int64 {
	return readRecord(observed.Record).Pipelines[sha]
}

// Record is the write that follows a post. It drops the oldest commits that have no release.
func Record(observed Observed, post Post, pipeline int64) planning.Action {
	posted, wanted := readRecord(observed.Record), wantedBy(observed)
	posted.Commits[post.SHA] = post.Status
	if delete(posted.Pipelines, post.SHA); pipeline != 0 && post.State == Pending {
		running := map[string]int64{post.SHA: pipeline}
		maps.Copy(running, posted.Pipelines)
		posted.Pipelines = running
	}
	isNeeded := func(sha string) bool {
		_, isWanted := wanted[sha]
		return isWanted || posted.Commits[sha].State == Pending
	}
	posted.Kept = slices.DeleteFunc(posted.Kept, isNeeded)
	for _, sha := range slices.Sorted(maps.Keys(posted.Commits)) {
		if !isNeeded(sha) && !slices.Contains(posted.Kept, sha) {
			posted.Kept = append(posted.Kept, sha)
		}
	}
	for ; len(posted.Kept) > maxKept; posted.Kept = posted.Kept[1:] {
		delete(posted.Commits, posted.Kept[0])
	}
	text, _ := json.Marshal(posted) // It has only strings and numbers.

	key := RecordKey(observed.Key, observed.Placement)
	verb, stored := planning.Create, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	if observed.Record != nil {
		verb, stored = planning.Update, observed.Record.DeepCopy()
	}
	stored.Labels = map[string]string{RecordLabel: observed.Key.Name, v1alpha1.TenantLabel: observed.Key.Namespace, v1alpha1.PlacementLabel: observed.Placement}
	stored.Data = map[string]string{recordKey: string(text)}
	return planning.Action{Verb: verb, Object: stored}
}
