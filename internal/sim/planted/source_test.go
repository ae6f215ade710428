package planted_test

func bugsOfSources() []bug {
	const dir, release = "internal/hub/sources/", "internal/hub/release/plan/"
	return []bug{
		{sources, "content that is named although storing it failed", dir + "poll.go",
			`packages); err != nil {`, `packages); err != nil && false {`, "content is stored before a Source names it"},
		{sources, "a build that names an unrelated commit", dir + "plan/build.go",
			`previous.Content != nil && !built.Supersedes(*previous.Content)`, `false`, "a build names the commit that changed it"},
		{sources, "builds that are dropped in an outage", dir + "plan/status.go",
			`source.BuildOf(placement); build != nil {`, `source.BuildOf(placement); build != nil && m.failure == nil {`, "was dropped"},
		{sources, "a fetch at every poll", dir + "plan/build.go",
			`job.needsFetch = source.Status.Inputs != inputs ||`, `job.needsFetch = true ||`, "a commit is fetched once"},
		{sources, "a webhook that overrides Retry-After", dir + "plan/poll.go",
			`case !observed.isActive(), now.Before(m.notBefore):`, `case !observed.isActive():`, "Retry-After is honoured"},
		{sources, "a replaced leader that records an earlier revision", dir + "plan/plan.go",
			`source.Status.Inputs != built.basis || `, ``, "a build names the commit that changed it"},
		{sources, "a prune beside a write that is refused", dir + "plan/folder.go",
			"plan.Then(writes...)\n\t\tplan.Then(prunes...)", `plan.Then(append(writes, prunes...)...)`, "only as the recorded folder says"},
		{sources, "a Placement that is pruned despite its annotation", dir + "plan/folder.go",
			`[v1alpha1.PruneAnnotation] == "false":`, `[v1alpha1.PruneAnnotation] == "no":`, "not its to prune"},
		{sources, "a record that forgets the outcomes of other commits", "internal/hub/commitstatus/plan/record.go",
			`text, _ := json.Marshal(posted)`,
			`maps.DeleteFunc(posted.Commits, func(sha string, s Status) bool { return sha != post.SHA && s.State != Pending }); text, _ := json.Marshal(posted)`, "only changes are posted"},
		{sources, "a commit that stays pending", "internal/hub/commitstatus/controller.go",
			`return was.Phase != is.Phase || `, `return `, "and should show"},
		{sources, "a release from a stale Source", release + "next.go",
			`e = merge(e, confirm(f.from.source))`, ``, "was made from an outdated status"},
		{sources, "a release before its Placement is applied", release + "source.go",
			`case isBeingApplied(placement, source):`, `case false:`, "before its commit's Placements were applied"},
		{sources, "a collector that ignores Sources", "internal/hub/collector/controller.go",
			`return object.Status.Digests()`, `return nil`, "named content is kept"},
	}
}
