// Package plan decides which statuses to post on the commits of one Source. It is pure.
//
// A status is made only from phases and names. The repository may be public, so it quotes no message.
package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/phrase"
)

// State is the outcome that a commit shows. Each Git host has its own words for these.
type State string

// The states of a commit.
const (
	Pending State = "Pending"
	Success State = "Success"
	Failure State = "Failure"
	// Canceled is for a release that ended without an outcome.
	Canceled State = "Canceled"
)

const (
	// MaxDescription is the most that GitHub accepts.
	MaxDescription = 140
	// MaxAge is how long after its end a release gets its first status. So turning statuses on does not post the whole history.
	MaxAge = 24 * time.Hour
)

// Status is what one commit shows for one Placement.
type Status struct {
	State       State  `json:"state"`
	Description string `json:"description"`
	// Release is the number of the release that it describes, and Owner the UID of its Placement. Both are absent if the commit could not be built.
	Release int64     `json:"release,omitempty"`
	Owner   types.UID `json:"owner,omitempty"`
}

// Post is a status to put on a commit.
type Post struct {
	Placement, SHA string
	Status
}

// Folder stands in for the name of a Placement, in the status of a Source's folder of Placements. No Placement has a dot in its name.
const Folder = "spec.placements"

// Context is the name under which a Placement's statuses are shown.
func Context(source *v1alpha1.Source, placement string) string {
	if placement == Folder {
		placement = source.Name + ".placements"
	}
	return "slipway/" + source.Namespace + "/" + placement
}

// Observed is what concerns one Source and one Placement.
type Observed struct {
	// Key names the Source, which is nil if there is none.
	Key    types.NamespacedName
	Source *v1alpha1.Source
	// Placement is a name. The Placement may be gone.
	Placement string
	Releases  []v1alpha1.Release
	// Record says what has been posted. It is nil if there is none.
	Record *corev1.ConfigMap
}

// Plan returns the statuses that differ from those posted, newest release first. If there is none, isObsolete says whether to delete the record.
func Plan(observed Observed, now time.Time) (posts []Post, isObsolete bool) {
	if observed.Source == nil || observed.Source.Spec.CommitStatus == nil {
		return nil, observed.Record != nil
	}
	posted, wanted := readRecord(observed.Record).Commits, wantedBy(observed)
	add := func(sha string, status Status) { posts = append(posts, Post{observed.Placement, sha, status}) }
	for sha, want := range wanted {
		switch last, isPosted := posted[sha]; {
		case !isPosted && want.ended != nil && now.Sub(want.ended.Time) >= MaxAge:
		case last.Owner == want.Owner && last.Release > want.Release && last.State != Pending:
			// A later release of this commit has left the history. Its outcome is still the latest.
		case last.State != want.State || last.Description != want.Description:
			add(sha, want.Status)
		}
	}
	for sha, last := range posted {
		if _, isWanted := wanted[sha]; !isWanted && last.State == Pending {
			last.State, last.Description = Canceled, fmt.Sprintf("Release %d was deleted before its outcome was reported", last.Release)
			add(sha, last)
		}
	}
	slices.SortFunc(posts, func(a, b Post) int { return cmp.Or(cmp.Compare(b.Release, a.Release), cmp.Compare(a.SHA, b.SHA)) })
	return posts, observed.Record != nil && len(posts) == 0 && len(wanted) == 0 && now.Sub(observed.Record.CreationTimestamp.Time) >= MaxAge
}

// outcome is a status, and when its release ended.
type outcome struct {
	Status
	ended *metav1.Time
}

// wantedBy returns the status that each commit should show. Of several releases of one commit, the latest counts.
func wantedBy(observed Observed) map[string]outcome {
	wanted := map[string]outcome{}
	if revision := observed.Source.Status.Revision; revision != nil && revision.Commit != nil {
		for _, build := range observed.Source.Status.Builds {
			if build.Placement == observed.Placement && build.Failure != nil && !build.Failure.Reason.IsInProgress() {
				wanted[revision.Commit.SHA] = outcome{Status: Status{State: Failure, Description: shorten("Nothing was released: " + string(build.Failure.Reason))}}
			}
		}
	}
	if revision := observed.Source.Status.Revision; revision != nil && revision.Commit != nil && observed.Placement == Folder {
		// A folder gets a status only if it is refused, and then another once that has changed for the same commit.
		switch last, wasRefused := readRecord(observed.Record).Commits[revision.Commit.SHA]; {
		case isRefused(observed.Source):
			wanted[revision.Commit.SHA] = outcome{Status: Status{State: Failure, Description: "Not all Placements were applied: " + string(v1alpha1.ReasonPlacementsRefused)}}
		case wasRefused && observed.Source.Status.Ready().Status == metav1.ConditionTrue:
			wanted[revision.Commit.SHA] = outcome{Status: Status{State: Success, Description: "The Placements were applied"}}
		case wasRefused:
			wanted[revision.Commit.SHA] = outcome{Status: last}
		}
	}
	for i := range observed.Releases {
		release := &observed.Releases[i]
		commit := release.Spec.Content.Commit
		if commit != nil && commit.Source == observed.Key.Name && release.Spec.Number > wanted[commit.SHA].Release {
			wanted[commit.SHA] = outcome{statusOf(release), release.Status.CompletionTime}
		}
	}
	return wanted
}

func isRefused(source *v1alpha1.Source) bool {
	return source.Status.Ready().Reason == string(v1alpha1.ReasonPlacementsRefused)
}

// statusOf changes once for each attempt: a rollback's progress is not shown, and GitLab refuses a second pending status.
func statusOf(release *v1alpha1.Release) Status {
	status := Status{Release: release.Spec.Number}
	if owner := metav1.GetControllerOfNoCopy(release); owner != nil {
		status.Owner = owner.UID
	}
	subject := fmt.Sprintf("Release %d", release.Spec.Number)
	if attempt := release.Status.Attempt; attempt > 1 {
		subject += fmt.Sprintf(", attempt %d,", attempt)
	}
	var predicate string
	switch phase, rejection := release.Status.Phase, release.Status.Rejection; {
	case phase.Rejected() && rejection != nil && rejection.BlockedBy != 0:
		status.State, predicate = Failure, fmt.Sprintf("is blocked because release %d was rejected", rejection.BlockedBy)
	case phase.Rejected() && rejection != nil && rejection.Cluster != "":
		status.State, predicate = Failure, "was rejected because it failed on "+rejection.Cluster
	case phase.Rejected():
		status.State, predicate = Failure, "was aborted or rolled back"
	case phase == v1alpha1.PhaseSucceeded:
		status.State, predicate = Success, "succeeded"
	case phase == v1alpha1.PhaseSuperseded:
		status.State, predicate = Canceled, "was superseded by a later release"
	default:
		status.State, predicate = Pending, "is in progress"
	}
	status.Description = shorten(subject + " " + predicate)
	return status
}

func shorten(description string) string { return phrase.Shorten(description, MaxDescription) }

// ByPlacement returns a view for each Placement that has a release of the Source, a failed build, or a record, in order of name.
func ByPlacement(key types.NamespacedName, source *v1alpha1.Source, releases []v1alpha1.Release, records []corev1.ConfigMap) []Observed {
	views := map[string]Observed{}
	edit := func(placement string, change func(*Observed)) {
		view := views[placement]
		view.Key, view.Source, view.Placement = key, source, placement
		change(&view)
		views[placement] = view
	}
	if source != nil {
		for _, build := range source.Status.Builds {
			if build.Failure != nil {
				edit(build.Placement, func(*Observed) {})
			}
		}
		if isRefused(source) {
			edit(Folder, func(*Observed) {})
		}
	}
	for _, release := range releases {
		edit(release.Labels[v1alpha1.PlacementLabel], func(view *Observed) { view.Releases = append(view.Releases, release) })
	}
	for _, record := range records {
		edit(record.Labels[v1alpha1.PlacementLabel], func(view *Observed) { view.Record = &record })
	}
	return slices.SortedFunc(maps.Values(views), func(a, b Observed) int { return cmp.Compare(a.Placement, b.Placement) })
}
