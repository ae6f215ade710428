package planted_test

func bugsOfRollout() []bug {
	return []bug{
		{rollouts, "a weight ahead of its pods", "internal/rollout/plan/routes.go", `min(next.Weight, s.weightFor(s.latest.available))`, `next.Weight`, "capacity comes before traffic"},
		{rollouts, "a shrink without a drain", "internal/rollout/plan/scale.go", `s.now.Before(end) {`, `s.now.IsZero() {`, "traffic is off before pods are"},
		{rollouts, "a step that takes the gateway on trust", "internal/rollout/plan/traffic.go", `unconfirmed: route.Served(object)}`, `unconfirmed: route.Served(&unstructured.Unstructured{})}`, "a step is done only"},
		{rollouts, "an experiment deleted under its traffic", "internal/rollout/plan/experiment.go", `if e.serviceOf(v) != nil {`, `if e.serviceOf(v) != nil && s.now.IsZero() {`, "deleted while it has traffic"},
		{rollouts, "a surge without a limit", "internal/rollout/plan/scale.go", `s.replicas+s.maxSurge-total,`, `s.replicas+s.maxSurge+1-total,`, "budgets hold"},
		{rollouts, "a stale promotion obeyed", "internal/rollout/plan/attempt.go", `case spec.commands.PromoteFull.Is(status.Current()):`, `case spec.commands.PromoteFull != nil:`, "a step is done only"},
		{rollouts, "a background analysis not waited for", "internal/rollout/plan/analysis.go", `case current.endsBackground && !r.wait.IsZero():`, `case current.endsBackground && a.run == nil:`, "passing needs evidence"},
		{rollouts, "surplus pods shown to the autoscaler", "internal/rollout/plan/status.go", `min(status.Replicas, s.replicas)`, `status.Replicas`, "the autoscaler owns replicas"},
		{workloads, "a new template without its partition", "internal/agent/work/plan/canaries.go", `{Partition: v1alpha1.HoldAllPods}`, `{}`, "no more pods than its step allows"},
		{workloads, "a node too many", "internal/rollout/plan/inplace.go", `isReady(pod) && needed > 0 && spare > 0`, `isReady(pod) && needed >= 0 && spare > 0`, "no more pods than its step allows"},
		{workloads, "a step without its pods", "internal/rollout/plan/inplace.go", `checkPods(wanted, count, s)`, `checkPods(wanted, count-1, s)`, "a step is done only"},
		{workloads, "a Rollout pruned before its Deployment has pods", "internal/agent/work/plan/canaries.go", `item.scalesDown() == "" || !item.Live.HasCanary`, `item.scalesDown() == "" || item.Live.HasCanary`, "a Deployment has pods only"},
	}
}
