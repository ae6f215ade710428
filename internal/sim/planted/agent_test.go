package planted_test

func bugsOfAgent() []bug {
	return []bug{
		{
			releases, "a dropped precondition", "internal/controller/wiring/execute.go",
			`err = a.Status().Update(ctx, object)`,
			`if live := object.DeepCopyObject().(client.Object); a.Live.Get(ctx, client.ObjectKeyFromObject(object), live) == nil {
				object.SetResourceVersion(live.GetResourceVersion())
			}
			err = a.Status().Update(ctx, object)`,
			"",
		},
		{
			releases, "a cached read trusted", "internal/controller/wiring/confirm.go",
			`a.Live.Get(ctx, client.ObjectKeyFromObject(object), live); client.IgnoreNotFound(err) != nil {`,
			`ctx.Err(); err == nil {
				return nil
			} else if err != nil {`,
			"",
		},
		{
			releases, "a missing watch", "internal/agent/work/controller.go",
			`Keys: r.inventoryAndOverlapping}`,
			`Keys: r.inventoryAndOverlapping, Matters: func(_, _ client.Object) bool { return false }}`,
			"at rest",
		},
		{
			releases, "an in-progress reason read as failure", "api/v1alpha1/reasons.go",
			"ReasonRetrying,", "",
			"a verdict is true",
		},
		{
			releases, "a stale verdict trusted", "api/v1alpha1/work.go",
			`w.Status.ObservedGeneration != w.Generation || w.Status.Release != w.Spec.Release`, `w.Status.Verdict == ""`,
			"only current verdicts count",
		},
		{
			releases, "an Inventory written after the apply", "internal/agent/work/plan/plan.go",
			`step.Record = &record`, `_ = record`,
			"an object is listed before it is written",
		},
		{
			releases, "a prune that does not wait for health", "internal/agent/work/plan/plan.go",
			`p.prunes(cause.Reason.IsSettled())`, `p.prunes(!cause.Reason.IsTerminal())`,
			"only what left the release is deleted",
		},
		{
			releases, "an older sequence followed", "internal/agent/work/plan/plan.go",
			`p.Work.Spec.Sequence < p.Record.Sequence:`, `p.Work.Spec.Sequence < 0:`,
			"an agent never follows an older sequence",
		},
		{
			placements, "a hook in a rollback", "internal/agent/work/plan/jobhooks.go",
			`len(record.Entries) > 0`, `len(record.Entries) < 0`,
			"hooks run once",
		},
		{rollbacks, "a stuck pod left alone", "internal/agent/work/plan/stuck.go", `len(stuck) > 0`, `len(stuck) < 0`, ""},
		{rollbacks, "a ready pod replaced", "internal/agent/work/plan/stuck.go", `pod.IsReady() || pod.Terminating`, `pod.Terminating`, "only a stuck pod is deleted"},
		{rollbacks, "a controller left to back off", "internal/agent/work/plan/stuck.go", `&& !item.Retried`, `&& item.Retried`, "a good release succeeds"},
		{rollbacks, "a node port that is not freed", "internal/agent/work/plan/unblock.go", `isStuck = wanted.Problem.Reason == v1alpha1.ReasonApplyRefused`, `isStuck = false`, "a verdict is true"},
		{rollbacks, "a rollback that restarts no pod", "internal/agent/work/plan/config.go", `config.Manifest.Versioned &&`, `config.Manifest.Versioned && !p.Work.Spec.Mode.RollsBack() &&`, ""},
		{charts, "a change that does not wait for pre hooks", "internal/agent/work/plan/waves.go", `case next != nil && next.Event.IsPre():`, `case next != nil && next.Event == "":`, "a chart's hooks run once"},
		{charts, "a rollback that renders again", "internal/agent/work/plan/lifecycle.go", `return !other.Healthy || other.Release == render.Release`, `return true`, "a chart is rendered once"},
		{rollouts, "an applier without the overlay", "internal/agent/apply/apply.go", `steering.Overlay(payload, live, request.Earlier)`, `steering.Overlay(payload, payload, nil)`, "the applier undoes no steering"},
	}
}
