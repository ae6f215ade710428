package planted_test

func bugsOfHub() []bug {
	return []bug{
		{
			releases, "a random name", "internal/hub/release/plan/next.go",
			`ownedBy(placement, v1alpha1.ReleaseName(placement.Name, number))`,
			`ownedBy(placement, v1alpha1.ReleaseName(placement.Name+"-"+rand.String(5), number))`,
			"a change of content makes the next release",
		},
		{
			releases, "a verdict trusted after its Lease lapsed", "internal/hub/release/plan/fleet.go",
			`work == nil || !cluster.Reachable()`, `work == nil`,
			"hub broke the rule",
		},
		{
			releases, "one cluster too many", "internal/hub/release/plan/stage.go",
			`len(busy) < concurrency`, `len(busy) <= concurrency`,
			"a stage keeps to its concurrency",
		},
		{
			releases, "a write at rest", "internal/hub/tenancy/plan/plan.go",
			`!equality.Semantic.DeepEqual(tenant.Status, observed.Tenant.Status)`, `!equality.Semantic.DeepEqual(tenant.Status, observed.Tenant)`,
			"at rest, reconciling everything",
		},
		{
			placements, "an Approval that serves any release", "internal/hub/release/plan/gates.go",
			`spec.Release == release.Reference() && spec.Stage == stage`, `spec.Stage == stage`,
			"a stage starts only when its gates are open",
		},
		{
			placements, "a drain that goes one too far", "internal/hub/release/plan/empty.go",
			`left < least`, `left < least-1`,
			"a cluster is emptied within the budgets",
		},
		{
			placements, "a move that does not wait", "internal/hub/release/plan/empty.go",
			`deselectedWait = awaitReplacements(f, stages, deselected)`, `deselectedWait = v1alpha1.Cause{}`,
			"a cluster is emptied within the budgets",
		},
		{
			placements, "an unreachable cluster too many", "internal/hub/release/plan/stage.go",
			`<= s.MaxUnreachable`, `<= s.MaxUnreachable+1`,
			"hub broke the rule",
		},
	}
}
