package explain

// source adds what keeps new revisions from the Placement. That is the answer only if its releases are done.
func (e *explainer) source() {
	p := e.placement
	if p.Source == nil || p.Source.Ready || p.Removing {
		return
	}
	switch problem := p.SourceProblem(); {
	case e.Done:
		e.Done, e.Reason, e.Answer = false, p.Source.Reason, p.Name+" gets no new release from its Source"
		e.because("%s", problem)
		e.Notes = append(e.Notes, p.Message)
	case problem != "":
		e.Notes = append(e.Notes, problem)
	}
	e.slipway("see the Sources", "sources")
}
