package planted_test

func bugsOfPromotion() []bug {
	const plan, queue = "internal/hub/release/plan/", "internal/hub/queue/queue.go"
	return []bug{
		{
			promotions, "a queue with room for one", plan + "queue.go",
			`len(waiting) > maxWaiting`, `len(waiting) > 1`,
			"a queued release is superseded only as documented",
		},
		{
			promotions, "two releases in one stage", queue,
			`HasStarted(release, stage) && !HasPassed(release, stage)`, `stage == 0 && HasStarted(release, stage) && !HasPassed(release, stage)`,
			"a stage has one release at a time",
		},
		{
			promotions, "a queue that each release starts anew", plan + "queue.go",
			`queue.CanFollow(previous, placement.Strategy)`, `queue.CanFollow(previous, placement.Strategy) && queue.HasPassed(previous, 0)`,
			"releases with the same stages share a queue",
		},
		{
			promotions, "a pass that counts for every stage", queue,
			`HasPassed(release, stage) && (release.Status.Rejection == nil || IsKept(release, stage))`, `HasStarted(release, 0) && release.Status.Rejection == nil && stage > 0 || HasPassed(release, stage) && (release.Status.Rejection == nil || IsKept(release, stage))`,
			"no cluster gets a release that an earlier stage has not passed",
		},
		{
			promotions, "a rollback that goes to the stable release", queue,
			`release.Spec.Number < before &&`, `before == math.MaxInt64 && q.Releases[len(q.Releases)-1].Status.Rejection == nil &&`,
			"clusters roll back to their stage's last good release",
		},
		{
			promotions, "a latest release that is not blocked", plan + "queue.go",
			`own.Number < upTo.Number || own == upTo`, `own.Number < upTo.Number`,
			"a Blocked release goes nowhere",
		},
		{
			promotions, "a soak that starts again while a newer release waits", plan + "stage.go",
			`in.now.Before(end)`, `(in.now.Before(end) || in.now.Sub(in.others.latest().release.CreationTimestamp.Time) < s.Soak && in.isQueued())`,
			"production advances under endless commits",
		},
		{
			promotions, "a window that every queued release skips", plan + "clustergates.go",
			`status.Expedited != ""`, `(status.Expedited != "" || status.Queue != 0)`,
			"no cluster starts outside its window",
		},
		{
			promotions, "a Freeze that is read from the cache", "internal/hub/release/reconcile.go",
			`len(freezes.Items) > 0`, `len(freezes.Items) < 0`,
			"no cluster starts in a Freeze",
		},
		{
			promotions, "a dependency that need not be healthy", plan + "dependencies.go",
			`work.CurrentVerdict() == v1alpha1.VerdictHealthy`, `work.CurrentVerdict() != v1alpha1.VerdictFailed`,
			"no cluster starts before its dependencies are healthy",
		},
		{
			promotions, "a removal that ignores dependents", plan + "dependencies.go",
			`dependent.works[cluster.Name] != nil`, `dependent.works[cluster.Name] != nil && dependent.Placement.DeletionTimestamp != nil`,
			"dependents are removed first",
		},
		{
			promotions, "late clusters that do not count", plan + "catchup.go",
			`!f.hasBeenHealthy(cluster)`, `f.verdict(cluster) == v1alpha1.VerdictFailed`,
			"clusters that come later keep to maxConcurrency",
		},
		{
			promotions, "a rollback that waits for a window", plan + "stagerollback.go",
			`!f.hasRelease(cluster)`, `!f.hasRelease(cluster) || stage >= 0 && !a.stages.Stages[stage].Windows.IsOpen(f.placement.Status.Ready().LastTransitionTime.Time)`,
			"",
		},
		{
			promotions, "a wait that counts down", plan + "clustergates.go",
			`"no window is open"`, `"the next window opens in " + soonest.Sub(g.now).String()`,
			"at rest, reconciling everything",
		},
		{
			promotions, "a record under the releaser's name", plan + "records.go",
			`abort.By`, `spec.Content.By`,
			"records are true",
		},
	}
}
