package evidence

import (
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
)

// doubtAt is the score from which a cluster does not lean on its stage's pass.
const doubtAt = 3

// Cluster is what one cluster knows when it judges its own canary. It needs no hub for that.
type Cluster struct {
	Own *v1alpha1.Evidence
	v1alpha1.RunContext
	// Stage is the stage's verdict on the metric, as last heard.
	Stage v1alpha1.EvidenceVerdict
}

// Bar is what it takes for a cluster to fail a canary by itself: a score, counted with these bursts.
type Bar struct{ Score, ErrorBurst, SlowBurst float64 }

// Bar returns the bar for a measurement that has some earlier ones.
func (c Cluster) Bar(earlierMeasurements int32) Bar {
	own := c.pool()
	return Bar{c.failAt() * repeated(earlierMeasurements), own.errors.burst, own.slow.burst}
}

func (c Cluster) pool() *Pool {
	return newPool([]Report{{Steps: []*v1alpha1.Evidence{c.Own}}}, 1, c.Stage)
}

// failAt shares the false alarms among the stage's clusters. With the scope Stage, it is the score at which this cluster alone would fail the Pool.
func (c Cluster) failAt() float64 {
	share := float64(max(c.Clusters, 1))
	if c.Own.Rules.Scope == v1alpha1.ScopeStage && c.Clusters > 1 {
		share *= 2
	}
	return failAt(c.Own.Rules) * share * repeated(c.EarlierSteps)
}

// repeated raises the bar of a test that starts afresh, so that a long good past cannot hide a canary that breaks.
// The inverses for 1, 2, ... add up to 1/20, so all repeats together add a twentieth to the false alarms.
func repeated(earlier int32) float64 {
	return max(1, 20*float64(earlier)*float64(earlier+1))
}

// Outcome is where a metric with the field evidence stands in one cluster.
type Outcome int

// The outcomes.
const (
	// AwaitsVerdict means that the requests show nothing yet, or that the hub has not said so.
	AwaitsVerdict Outcome = iota
	// AwaitsMinDuration and AwaitsOwnRequests come after a pass. The second means that this cluster's canary looks worse.
	AwaitsMinDuration
	AwaitsOwnRequests
	Passed
	PassedWithoutEvidence
	// PassedInDoubt ends AwaitsOwnRequests at maxDuration.
	PassedInDoubt
	Inconclusive
	Failed
	FailedWithoutEvidence
)

// IsPooled reports whether the verdict is the hub's to give.
func (c Cluster) IsPooled() bool { return c.Pooled && c.Own.Rules.Scope == v1alpha1.ScopeStage }

// Judge decides whether the cluster's canary fails, goes on or waits.
func (c Cluster) Judge(minDuration time.Duration) Outcome {
	own, verdict := c.pool(), c.Stage
	if !c.IsPooled() {
		verdict = own.Verdict(verdict)
	}
	switch score, _ := own.worse(); {
	case score >= c.failAt():
		return Failed
	case verdict.Phase == v1alpha1.AnalysisFailed && !c.IsPooled():
		return FailedWithoutEvidence
	case verdict.Phase == v1alpha1.AnalysisInconclusive && c.Own.Expired:
		return Inconclusive
	case verdict.Phase != v1alpha1.AnalysisSuccessful:
		return AwaitsVerdict
	case time.Duration(c.Own.Seconds)*time.Second < minDuration:
		return AwaitsMinDuration
	case score >= doubtAt && c.Own.Expired:
		return PassedInDoubt
	case score >= doubtAt:
		return AwaitsOwnRequests
	case verdict.WithoutEvidence:
		return PassedWithoutEvidence
	}
	return Passed
}

// Summary has the figures of the cluster's own requests.
func (c Cluster) Summary() v1alpha1.EvidenceSummary { return c.pool().Summary() }
