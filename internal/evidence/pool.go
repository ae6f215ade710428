package evidence

import (
	"cmp"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Report is one cluster's evidence for one metric, from one or more steps.
type Report struct {
	Cluster string
	Steps   []*v1alpha1.Evidence
}

// Pool judges the reports of a stage's clusters together.
type Pool struct {
	reports []Report
	size    int
	// rules are the most cautious of the reports'. Each sample keeps its own margin.
	rules        v1alpha1.EvidenceRules
	expired      bool
	errors, slow signal
}

// signal is the errors, or the slow requests.
type signal struct {
	stage tally
	// suspects are the clusters in which the difference matters.
	suspects []suspect
	burst    float64
}

type suspect struct {
	cluster string
	harm    bets
}

// NewPool pools the reports of a stage that has size clusters. Those that have not reported add nothing.
func NewPool(reports []Report, size int) *Pool {
	return newPool(reports, size, v1alpha1.EvidenceVerdict{})
}

// newPool takes the bursts of known as the least.
func newPool(reports []Report, size int, known v1alpha1.EvidenceVerdict) *Pool {
	p := &Pool{reports: reports, size: max(size, len(reports), 1)}
	for _, report := range reports {
		var errors, slow tally
		for _, step := range report.Steps {
			p.rules, p.expired = cautious(p.rules, step.Rules), p.expired || step.Expired
			for i := range step.Counts {
				errors.add(step.Counts[i].Errors, fraction(step.Rules.ErrorMargin))
				slow.add(step.Counts[i].Slow, fraction(step.Rules.SlowMargin))
			}
		}
		p.errors.add(report.Cluster, &errors)
		p.slow.add(report.Cluster, &slow)
	}
	p.errors.burst, p.slow.burst = p.errors.stage.burst(max(p.rules.Burst, known.ErrorBurst)), p.slow.stage.burst(max(p.rules.Burst, known.SlowBurst))
	return p
}

// cautious combines the rules of clusters whose manifests differ. a is zero for the first.
func cautious(a, b v1alpha1.EvidenceRules) v1alpha1.EvidenceRules {
	lower := func(x, y v1alpha1.PerMillion) v1alpha1.PerMillion { return min(cmp.Or(x, y), cmp.Or(y, x)) }
	a.FalseAlarm, a.FalsePass, a.SlowMargin, a.Burst = lower(a.FalseAlarm, b.FalseAlarm), lower(a.FalsePass, b.FalsePass), max(a.SlowMargin, b.SlowMargin), max(a.Burst, b.Burst)
	if a.OnInconclusive == "" {
		a.OnInconclusive = b.OnInconclusive
	} else if b.OnInconclusive != "" && b.OnInconclusive != a.OnInconclusive {
		a.OnInconclusive = v1alpha1.InconclusiveWait
	}
	return a
}

func (s *signal) add(cluster string, counts *tally) {
	if s.stage.merge(counts); counts.matters() {
		s.suspects = append(s.suspects, suspect{cluster, counts.harm})
	}
}

// worse gives half of its weight to the whole stage, and shares the rest among the clusters, so that one bad cluster is not diluted.
func (s *signal) worse(size int) (score float64, worst string) {
	var highest float64
	for _, suspect := range s.suspects {
		own := suspect.harm.score(s.burst)
		if score += own / float64(2*size); own >= highest {
			highest, worst = own, suspect.cluster
		}
	}
	return score + s.stage.worse(s.burst)/2, worst
}

// worse is the higher score of the two signals, and the cluster that adds most to it.
func (p *Pool) worse() (score float64, worst string) {
	score, worst = p.errors.worse(p.size)
	if slow, slowest := p.slow.worse(p.size); slow > score {
		return slow, slowest
	}
	return score, worst
}

// failAt gives each of the two signals half of the false alarms.
func failAt(rules v1alpha1.EvidenceRules) float64 { return 2 / fraction(rules.FalseAlarm) }

// Fails reports whether the canary is shown to be worse than stable, and in which cluster that is clearest.
func (p *Pool) Fails() (worst string, fails bool) {
	score, worst := p.worse()
	return worst, score >= failAt(p.rules)
}

// isWithin reports whether a signal would be shown to be within its margin, with growth times its present counts.
func (p *Pool) isWithin(s *signal, growth float64) bool {
	return s.stage.within(s.burst/growth)*fraction(p.rules.FalsePass) >= 1
}

func (p *Pool) passes() bool {
	return p.isWithin(&p.errors, 1) && (p.rules.SlowMargin == 0 || p.isWithin(&p.slow, 1))
}

// Verdict returns the verdict on one step, given the one so far. It does not ask whether the pool Fails, which goes by all steps.
func (p *Pool) Verdict(verdict v1alpha1.EvidenceVerdict) v1alpha1.EvidenceVerdict {
	verdict.ErrorBurst, verdict.SlowBurst = max(verdict.ErrorBurst, p.roundedBurst(&p.errors)), max(verdict.SlowBurst, p.roundedBurst(&p.slow))
	looksWithin := p.errors.stage.excess <= p.errors.stage.allowed && p.slow.stage.excess <= p.slow.stage.allowed
	switch policy := p.rules.OnInconclusive; {
	case verdict.Phase == v1alpha1.AnalysisSuccessful, verdict.Phase == v1alpha1.AnalysisFailed:
	case p.passes():
		verdict.Phase = v1alpha1.AnalysisSuccessful
	case !p.expired:
	case policy == v1alpha1.InconclusiveFail:
		verdict.Phase, verdict.WithoutEvidence = v1alpha1.AnalysisFailed, true
	case policy == v1alpha1.InconclusivePass && looksWithin:
		verdict.Phase, verdict.WithoutEvidence = v1alpha1.AnalysisSuccessful, true
	default:
		verdict.Phase = v1alpha1.AnalysisInconclusive
	}
	return verdict
}

// roundedBurst is 0 unless a signal's burst is above the rules'. It has few values, since each change is written to every Work.
func (p *Pool) roundedBurst(s *signal) int32 {
	if s.burst <= float64(p.rules.Burst) {
		return 0
	}
	for _, rounded := range []int32{2, 5, 10, 20} {
		if s.burst <= float64(rounded) {
			return rounded
		}
	}
	return maxBurst
}
