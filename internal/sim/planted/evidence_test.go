package planted_test

func bugsOfEvidence() []bug {
	return []bug{
		{evidence, "a pass that needs no verdict", "internal/evidence/cluster.go", `case verdict.Phase != v1alpha1.AnalysisSuccessful:`, `case verdict.Phase == v1alpha1.AnalysisFailed:`, "a cluster goes on only with a verdict"},
		{evidence, "a baseline that does not move", "internal/rollout/analysis/traffic/count.go", `next.Baselines = slices.Clone(scrape.Counters)`, `next.Baselines = slices.Concat(ledger.Baselines, scrape.Counters)[:1]`, "each request is counted once"},
		{evidence, "counts dropped with the promotion", "internal/rollout/plan/evidence.go", `all = status.Evidence`, `all = nil`, "keeps them"},
		{evidence, "a stage that passes on too little", "internal/evidence/pool.go", `case p.passes():`, `case p.isWithin(&p.errors, 4):`, "follows from its counts"},
	}
}
