package explain

import "github.com/slipway/slipway/api/v1alpha1"

// awaitsSource explains a Placement whose only problem is its Source, if it is one.
func (e *explainer) awaitsSource() bool {
	p := e.placement
	if p.Source == nil || p.Source.Ready || p.Reason == v1alpha1.ReasonInvalidSpec || !p.Ready && p.SourceProblem() != "" {
		return false
	}
	e.Done, e.Reason, e.Answer = false, p.Source.Reason, p.Name+" gets no new release from its Source"
	e.because("%s", p.Source.Message)
	if p.Ready {
		e.Notes = append(e.Notes, p.Message)
	}
	e.slipway("see the Sources", "sources")
	return true
}

// noteSource mentions a problem of the Source, while a release has a cause of its own.
func (e *explainer) noteSource() {
	if p := e.placement; !p.Ready && !p.Removing && p.SourceProblem() != "" {
		e.Notes = append(e.Notes, p.SourceProblem())
		e.slipway("see the Sources", "sources")
	}
}
