package view

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement/placementtest"
)

func TestStatusShowsTheWholeQueueAndPrintsNamesAsText(t *testing.T) {
	q := placementtest.NewQueue().At(3, 2, 1).Runs("prod-eu", 3, v1alpha1.VerdictProgressing).Frozen("move", "a new\nregion", time.Hour, nil)
	q.Is(3, v1alpha1.PhaseProgressing, v1alpha1.Cause{Reason: v1alpha1.ReasonWaitingForCluster, Message: "Stage production waits for prod-eu"})
	q.Is(4, v1alpha1.PhaseProgressing, v1alpha1.Cause{Reason: v1alpha1.ReasonQueued, Message: "Stage production has release 3 first"})
	q.Latest().Spec.Content.By, q.Latest().Status.Records[0].By = "a\x1b[2J", "a\x1b[2J"
	var out strings.Builder
	Placement(&out, q.Describe())
	// The time of a Freeze is in the local zone.
	same(t, regexp.MustCompile(`UNTIL +|\w+ 2027-\S+ \S+ \S+ +`).ReplaceAllString(out.String(), ""), `shop: release 6 (1.6), Progressing
Stage staging has release 5 first

STAGE       RELEASE  WAITING
staging     5        6
production  3        4

RELEASE  PHASE        STAGE              BY     REVISION  MESSAGE
6        Progressing  before staging     a [2J  1.6       Stage staging has release 5 first
5        Progressing  staging            ci     1.5       Stage staging soaks for 1h0m0s
4        Progressing  before production  ci     1.4       Stage production has release 3 first
3        Progressing  production         ci     1.3       Stage production waits for prod-eu

STAGE       CLUSTER  RELEASE  STATE     MESSAGE
staging     staging  5        Healthy   5 objects in place and healthy
production  prod-eu  3        Updating  Available: 0/2
production  prod-us  2        Waiting

FREEZE  FROM      CLUSTERS  BY   REASON
move    in force  all       ops  a new region

RELEASE  TIME                 BY     ACTION
6        2027-01-01 12:00:00  a [2J  Released
`)
}

func TestAPipeFollowsOnlyItsOwnReleaseOfAQueue(t *testing.T) {
	var out strings.Builder
	progress, q := NewProgress(&out), placementtest.NewQueue().At(3, 2, 1).Runs("prod-eu", 3, v1alpha1.VerdictProgressing)
	progress(q.DescribeRelease(5))
	progress(q.Is(5, v1alpha1.PhaseRolledBack, v1alpha1.Cause{Reason: v1alpha1.ReasonRolledBack}).Runs("staging", 4, v1alpha1.VerdictHealthy).DescribeRelease(5))
	same(t, out.String(), `shop: release 5 (1.5), Progressing: Stage staging soaks for 1h0m0s
  staging/staging: Healthy (release 5)
  staging/staging: Healthy (release 4)
`)
}
