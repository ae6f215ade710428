package plan_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/commitstatus/plan"
	"github.com/slipway/slipway/internal/verify"
)

// shop is a Placement whose Source has commit statuses.
type shop struct {
	t *testing.T
	plan.Observed
	uid types.UID
	now time.Time
}

func newShop(t *testing.T) *shop {
	return &shop{t: t, uid: "first", now: time.Unix(1_800_000_000, 0), Observed: plan.Observed{
		Key: types.NamespacedName{Namespace: "payments", Name: "repo"}, Placement: "shop",
		Source: &v1alpha1.Source{Spec: v1alpha1.SourceSpec{CommitStatus: &v1alpha1.CommitStatus{}}},
	}}
}

func (s *shop) release(number int64, sha string, phase v1alpha1.Phase) {
	s.Releases = append(s.Releases, v1alpha1.Release{
		ObjectMeta: metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{{UID: s.uid, Controller: new(true)}}},
		Spec:       v1alpha1.ReleaseSpec{Number: number, Content: v1alpha1.Content{Commit: &v1alpha1.Commit{Source: "repo", SHA: sha, Subject: "private"}}},
		Status:     v1alpha1.ReleaseStatus{Phase: phase, Attempt: 1},
	})
}

// posts requires these posts, records them, and requires that no more follow.
func (s *shop) posts(want ...string) {
	s.t.Helper()
	var got []string
	posts, _ := plan.Plan(s.Observed, s.now)
	for _, post := range posts {
		got = append(got, fmt.Sprintf("%s %s: %s", post.SHA, post.State, post.Description))
		s.Record = plan.Record(s.Observed, post, 7).Object.(*corev1.ConfigMap)
		verify.Equal(s.t, "whether the pipeline is remembered", plan.RunningIn(s.Observed, post.SHA) == 7, post.State == plan.Pending)
	}
	verify.Equal(s.t, "the posts", got, want)
	again, _ := plan.Plan(s.Observed, s.now)
	verify.Equal(s.t, "the posts that follow", again, nil)
}

func (s *shop) isObsolete() bool {
	_, isObsolete := plan.Plan(s.Observed, s.now)
	return isObsolete
}

func TestAFolderOfPlacementsGetsAStatusOnlyOnceItIsRefused(t *testing.T) {
	s := newShop(t)
	s.Placement, s.Source.Status.Revision = plan.Folder, &v1alpha1.SourceRevision{Commit: &v1alpha1.Commit{SHA: "a"}}
	says := func(reason v1alpha1.Reason) {
		s.Source.Status.Observation = conditions.Observe(s.Source.Status.Observation, 1, v1alpha1.Cause{Reason: reason, Message: "private"}, s.now)
	}
	says(v1alpha1.ReasonFetched)
	s.posts()
	says(v1alpha1.ReasonPlacementsRefused)
	s.posts("a Failure: Not all Placements were applied: PlacementsRefused")
	says(v1alpha1.ReasonSourceUnreachable)
	s.posts()
	says(v1alpha1.ReasonFetched)
	s.posts("a Success: The Placements were applied")
}

func TestARollbackGoesFromPendingToFailureOnce(t *testing.T) {
	s := newShop(t)
	s.release(1, "a", "")
	status := &s.Releases[0].Status
	status.Attempt = 0
	s.posts("a Pending: Release 1 is in progress")
	status.Phase, status.Attempt = v1alpha1.PhaseProgressing, 1
	s.posts()
	status.Phase, status.Rejection = v1alpha1.PhaseRollingBack, &v1alpha1.Rejection{Cluster: "prod-eu", Message: "private"}
	s.posts("a Failure: Release 1 was rejected because it failed on prod-eu")
	for _, status.Phase = range []v1alpha1.Phase{v1alpha1.PhaseHalted, v1alpha1.PhaseRolledBack} {
		s.posts()
	}
	*status = v1alpha1.ReleaseStatus{Phase: v1alpha1.PhaseProgressing, Attempt: 2}
	s.posts("a Pending: Release 1, attempt 2, is in progress")
	status.Phase = v1alpha1.PhaseSucceeded
	s.posts("a Success: Release 1, attempt 2, succeeded")
	status.Phase, status.Rejection = v1alpha1.PhaseRollingBack, &v1alpha1.Rejection{}
	s.posts("a Failure: Release 1, attempt 2, was aborted or rolled back")
}

func TestTheLongestDescriptionIsNotCut(t *testing.T) {
	s, cluster := newShop(t), strings.Repeat("c", v1alpha1.MaxClusterNameLength)
	s.release(math.MaxInt64, "a", v1alpha1.PhaseRolledBack)
	s.Releases[0].Status.Attempt, s.Releases[0].Status.Rejection = math.MaxInt32, &v1alpha1.Rejection{Cluster: cluster}
	posts, _ := plan.Plan(s.Observed, s.now)
	if got := posts[0].Description; len(got) > 140 || !strings.HasSuffix(got, "was rejected because it failed on "+cluster) {
		t.Errorf("got %d characters: %s", len(got), got)
	}
}

func TestEachReleaseInFlightHasItsOwnStatus(t *testing.T) {
	s := newShop(t)
	for i, sha := range []string{"a", "b", "c"} {
		s.release(int64(i+1), sha, v1alpha1.PhaseProgressing)
	}
	s.posts("c Pending: Release 3 is in progress", "b Pending: Release 2 is in progress", "a Pending: Release 1 is in progress")
	s.Releases[0].Status.Phase, s.Releases[1].Status.Phase = v1alpha1.PhaseSucceeded, v1alpha1.PhaseSuperseded
	s.posts("b Canceled: Release 2 was superseded by a later release", "a Success: Release 1 succeeded")
	s.Releases[2].Status.Phase, s.Releases[2].Status.Rejection = v1alpha1.PhaseBlocked, &v1alpha1.Rejection{BlockedBy: 1}
	s.posts("c Failure: Release 3 is blocked because release 1 was rejected")
}

func TestTheLatestReleaseOfACommitCounts(t *testing.T) {
	s := newShop(t)
	s.release(1, "a", v1alpha1.PhaseSucceeded)
	s.release(2, "a", v1alpha1.PhaseRolledBack)
	s.posts("a Failure: Release 2 was aborted or rolled back")
	s.Releases = s.Releases[:1] // The history keeps a stable release longer.
	s.posts()

	s.Releases, s.uid = nil, "second" // The Placement was deleted and made again.
	s.release(1, "a", v1alpha1.PhaseProgressing)
	s.posts("a Pending: Release 1 is in progress")
}

func TestNoCommitStaysPendingWhenItsReleaseIsDeleted(t *testing.T) {
	s := newShop(t)
	s.release(1, "a", v1alpha1.PhaseSucceeded)
	s.release(2, "b", v1alpha1.PhaseProgressing)
	s.posts("b Pending: Release 2 is in progress", "a Success: Release 1 succeeded")
	s.Releases = nil
	verify.Equal(t, "obsolete before the post", s.isObsolete(), false)
	s.posts("b Canceled: Release 2 was deleted before its outcome was reported")
	s.Record.CreationTimestamp = metav1.NewTime(s.now.Add(-plan.MaxAge))
	verify.Equal(t, "obsolete afterwards", s.isObsolete(), true)
}

func TestAPlacementThatIsMadeAgainRepeatsNoStatus(t *testing.T) {
	s := newShop(t)
	s.release(1, "a", v1alpha1.PhaseSucceeded)
	s.release(2, "b", v1alpha1.PhaseProgressing)
	s.posts("b Pending: Release 2 is in progress", "a Success: Release 1 succeeded")
	s.Releases, s.Record.CreationTimestamp = nil, metav1.NewTime(s.now)
	s.posts("b Canceled: Release 2 was deleted before its outcome was reported")
	verify.Equal(t, "obsolete while the Placement is gone", s.isObsolete(), false)
	s.uid = "second"
	s.release(1, "a", v1alpha1.PhaseSucceeded)
	s.posts()
}

func TestTheRecordKeepsFewCommitsThatHaveNoRelease(t *testing.T) {
	s := newShop(t)
	for number := range int64(30) {
		s.Releases = nil
		s.release(number+1, fmt.Sprint("c", number), v1alpha1.PhaseSucceeded)
		s.posts(fmt.Sprintf("c%d Success: Release %d succeeded", number, number+1))
	}
	verify.Equal(t, "commits in the record", strings.Count(s.Record.Data["posted.json"], "succeeded"), 21)
}

func TestAnOldOutcomeIsPostedOnlyInPlaceOfAnEarlierStatus(t *testing.T) {
	s := newShop(t)
	s.release(1, "a", v1alpha1.PhaseSucceeded)
	s.release(2, "b", v1alpha1.PhaseProgressing)
	s.Releases[0].Status.CompletionTime = new(metav1.NewTime(s.now.Add(-plan.MaxAge)))
	s.posts("b Pending: Release 2 is in progress")
	s.Releases[1].Status.Phase, s.Releases[1].Status.CompletionTime = v1alpha1.PhaseSucceeded, s.Releases[0].Status.CompletionTime
	s.posts("b Success: Release 2 succeeded")
}

func TestACommitThatCannotBeBuiltFailsUntilItIsReleased(t *testing.T) {
	s := newShop(t)
	s.Source.Status.Revision = &v1alpha1.SourceRevision{Commit: &v1alpha1.Commit{Source: "repo", SHA: "a"}}
	s.Source.Status.Builds = []v1alpha1.SourceBuild{{Placement: "other", Failure: &v1alpha1.BuildFailure{Reason: v1alpha1.ReasonBuildFailed}}, {Placement: "shop"}}
	s.posts()
	s.Source.Status.Builds[1].Failure = &v1alpha1.BuildFailure{Reason: v1alpha1.ReasonSourceUnreachable} // It is not the commit's fault.
	s.posts()
	s.Source.Status.Builds[1].Failure = &v1alpha1.BuildFailure{Reason: v1alpha1.ReasonDecryptionFailed, Message: "private"}
	s.posts("a Failure: Nothing was released: DecryptionFailed")
	s.release(1, "a", v1alpha1.PhaseProgressing)
	s.posts("a Pending: Release 1 is in progress")
}

func TestOnlyTheSourcesOwnCommitsGetAStatus(t *testing.T) {
	s := newShop(t)
	for i, sha := range []string{"a", "b", "c"} {
		s.release(int64(i+1), sha, v1alpha1.PhaseSucceeded)
	}
	s.Releases[0].Spec.Content.Commit, s.Releases[1].Spec.Content.Commit.Source = nil, "another"
	s.posts("c Success: Release 3 succeeded")
	verify.Equal(t, "obsolete while statuses are on", s.isObsolete(), false)
	s.Source.Spec.CommitStatus = nil
	s.release(4, "d", v1alpha1.PhaseProgressing)
	s.posts()
	verify.Equal(t, "obsolete once they are off", s.isObsolete(), true)
}
