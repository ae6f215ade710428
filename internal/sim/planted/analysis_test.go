package planted_test

func bugsOfAnalysis() []bug {
	const hub, agent, result = "internal/hub/release/plan/analysis.go", "internal/agent/work/plan/analysis.go", "a stage passes only on the result of its analysis"
	return []bug{
		{analyses, "an analysis that passes while it runs", hub, `result.Phase == v1alpha1.AnalysisSuccessful,`, `!result.Phase.NeedsJudgement(),`, result},
		{analyses, "an old agent that passes by silence", hub, `case result == nil || result.NotStartedSince != nil:`, "case result == nil:\ncontinue\ncase result.NotStartedSince != nil:", result},
		{analyses, "a result that outlasts its soak", hub, `, progress.SoakingSince.UnixMicro())`, `)`, result},
		{analyses, "an analysis that is concluded before the soak ends", agent, `!end.IsZero() && !now.Before(end)`, `!end.IsZero()`, result},
		{analyses, "an analysis whose error is ignored", hub, `!status.Analysis.Phase.Rejects()`, `status.Analysis.Phase != v1alpha1.AnalysisFailed`, "a failed analysis rejects the release"},
		{analyses, "a count that the soak cuts short", agent, ` && metrics.MayConclude(run)`, ``, result},
		{analyses, "a failed run that the next one hides", agent, `case run.Status.Phase.Rejects() && `, `case false && `, "hides no failure"},
		{analyses, "a run that goes on after its release", agent, `case hasEnded && room > 0:`, `case room > 0:`, ""},
	}
}
