package main

import (
	"testing"
	"time"
)

// A twentieth of the runs are still enough for the means and medians to meet the targets.
func TestASampleOfTheEvidenceScenariosMeetsTheTargets(t *testing.T) {
	t.Parallel()
	var figures table
	for _, release := range goodReleases() {
		figures.judgeGood(t.Context(), release, evidenceRuns/20)
	}
	for _, release := range badReleases() {
		figures.judgeBad(t.Context(), release, evidenceRuns/20)
	}
	for _, r := range figures.rows {
		if r.result == "MISSED" {
			t.Errorf("%s: %s, want %s", r.work, r.measured, r.target)
		}
	}
}

func TestByDefaultMoreMeasurementsRejectNoMoreGoodReleases(t *testing.T) {
	t.Parallel()
	rejected := func(s *scenario, rule func(*requests, time.Duration) outcome) float64 {
		return repeat(t.Context(), s, 40, func(r *requests) outcome { return rule(r, time.Minute) }).percent(outcome.isRejected)
	}
	for _, release := range goodReleases()[:3] {
		if now, earlier := rejected(&release.scenario, byDefault), rejected(&release.scenario, byEarlierRule); now > 2.5 || earlier < 40 {
			t.Errorf("%s: %.1f%% are rejected, and %.1f%% by the earlier rule", release.name, now, earlier)
		}
	}
	if bad := badReleases()[1]; rejected(&bad.scenario, byDefault) < 100 {
		t.Errorf("%s is not always rejected", bad.name)
	}
}
