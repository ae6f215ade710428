package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/objects/readings"
	"github.com/slipway/slipway/internal/phrase"
)

const (
	// runHistory is how many finished runs of a Work are kept, beside the current one.
	runHistory = 5
	// maxAnalysisMessage is the limit of the Work's schema.
	maxAnalysisMessage = 1024
)

// Metrics knows the metrics of an analysis, which the agent does not read itself. Its methods are pure.
type Metrics interface {
	// Compose makes the spec of a run, or else says why there can be none. A terminal Cause lasts as long as the templates do.
	Compose(v1alpha1.StageAnalysis, []v1alpha1.AnalysisTemplate, []v1alpha1.ClusterAnalysisTemplate) (v1alpha1.AnalysisRunSpec, v1alpha1.Cause)
	// MayConclude reports whether only metrics without an end are still running.
	MayConclude(*v1alpha1.AnalysisRun) bool
}

// Analysis is what is known of the analysis that a Work's stage asks for.
type Analysis struct {
	// Work has the status of the last pass.
	Work *v1alpha1.Work
	// Namespace is the release's default. It is empty while the content cannot be read.
	Namespace string
	// IsServing is this pass's finding. A run starts only on a cluster that is healthy.
	IsServing bool
	// Runs are all that have the Work's RunLabels, in any namespace.
	Runs []v1alpha1.AnalysisRun
}

// RunLabels are on every AnalysisRun of a Work.
func RunLabels(work string) map[string]string {
	tenant, placement := v1alpha1.SplitWorkName(work)
	return map[string]string{v1alpha1.TenantLabel: tenant, v1alpha1.PlacementLabel: placement}
}

// wanted is nil unless the Work asks for an analysis.
func (a Analysis) wanted() *v1alpha1.WorkAnalysis {
	if a.Work.Spec.Mode != v1alpha1.ModeForward {
		return nil
	}
	return a.Work.Spec.Analysis
}

// RunMetadata is that of the run that the Work asks for.
func (a Analysis) RunMetadata() metav1.ObjectMeta {
	labels := RunLabels(a.Work.Name)
	labels[v1alpha1.SequenceLabel] = strconv.FormatInt(a.Work.Spec.Sequence, 10)
	return metav1.ObjectMeta{Namespace: cmp.Or(a.wanted().Namespace, a.Namespace, a.reported().Namespace), Name: a.wanted().Run, Labels: labels}
}

// reported is what the Work's status says of the wanted run, or of a run that has failed at this sequence. It may be empty.
func (a Analysis) reported() v1alpha1.AnalysisProgress {
	status := a.Work.Status
	if last := status.Analysis; last != nil && status.Sequence == a.Work.Spec.Sequence && (last.Run == a.wanted().Run || last.Phase.Rejects()) {
		return *last
	}
	return v1alpha1.AnalysisProgress{}
}

// run is the one whose state is to be reported, or nil. A run that has failed at this sequence comes
// first: the soak may have started again before the hub could be told, and that must not hide the failure.
func (a Analysis) run() (current *v1alpha1.AnalysisRun) {
	if a.wanted() == nil {
		return nil
	}
	wanted := a.RunMetadata()
	for _, run := range a.newestFirst() {
		switch {
		case run.Namespace != wanted.Namespace:
		case run.Status.Phase.Rejects() && run.Labels[v1alpha1.SequenceLabel] == wanted.Labels[v1alpha1.SequenceLabel]:
			return run
		case run.Name == wanted.Name:
			current = run
		}
	}
	return current
}

func (a Analysis) newestFirst() (runs []*v1alpha1.AnalysisRun) {
	for i := range a.Runs {
		if run := &a.Runs[i]; run.DeletionTimestamp == nil {
			runs = append(runs, run)
		}
	}
	slices.SortFunc(runs, func(a, b *v1alpha1.AnalysisRun) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Namespace, b.Namespace))
	})
	return runs
}

// LacksRun reports whether a run is to be created. A result in the Work's status is final, even if its run has been deleted.
func (a Analysis) LacksRun() bool {
	return a.wanted() != nil && a.IsServing && a.run() == nil && !a.reported().Phase.Ended()
}

// soakEnd is when a run will have measured for the whole soak time, however late it started. It is zero while that is not known.
func (a Analysis) soakEnd(run *v1alpha1.AnalysisRun) time.Time {
	switch soak := a.wanted().Soak.Duration; {
	case run.Status.StartedAt == nil:
		return time.Time{}
	case soak == 0:
		return run.Status.StartedAt.Time
	default: // A status holds whole seconds, and the soak must not be cut short.
		return run.Status.StartedAt.Add(soak + time.Second)
	}
}

// Writes concludes the current run once the soak is over. It deletes the other runs, except the last few that have finished.
// If the Work has no spec, or takes the placement off the cluster, it deletes all.
func (a Analysis) Writes(metrics Metrics, now time.Time) (writes []planning.Action) {
	current, room := a.run(), runHistory
	if mode := a.Work.Spec.Mode; mode == "" || mode.Removes() {
		room = 0
	}
	for _, run := range a.newestFirst() {
		switch hasEnded := run.Status.Phase.Ended(); {
		case run == current:
			if end := a.soakEnd(run); !end.IsZero() && !now.Before(end) && !hasEnded && !run.Spec.Conclude && metrics.MayConclude(run) {
				concluded := run.DeepCopy()
				concluded.Spec.Conclude = true
				writes = append(writes, planning.Action{Verb: planning.Patch, Object: concluded, Before: run, Reason: "The stage's soak is over"})
			}
		case hasEnded && room > 0:
			room--
		default:
			writes = append(writes, planning.Action{Verb: planning.Delete, Object: run, Reason: "The stage's analysis no longer needs it"})
		}
	}
	return writes
}

// Progress is what the Work's status is to say, and when to look again, if at all. problem is why the run could not be created in this pass, or is zero.
// A run that cannot be created within the progress deadline is an Error, so that it does not hold its stage for ever.
func (a Analysis) Progress(problem v1alpha1.Cause, now time.Time) (_ *v1alpha1.AnalysisProgress, wake time.Time) {
	if a.wanted() == nil {
		return nil, wake
	}
	last, run := a.reported(), a.run()
	switch {
	case last.Phase.Rejects(), last.Phase.Ended() && (run == nil || !run.Status.Phase.Ended()):
		return &last, wake
	case run != nil:
		if end := a.soakEnd(run); !run.Status.Phase.Ended() && !run.Spec.Conclude && now.Before(end) {
			wake = end
		}
		return progressOf(run), wake
	}
	wanted := a.RunMetadata()
	progress := &v1alpha1.AnalysisProgress{Run: wanted.Name, Namespace: wanted.Namespace, Phase: v1alpha1.AnalysisPending}
	if problem.IsZero() {
		return progress, wake
	}
	progress.Message, progress.NotStartedSince = problem.Message, cmp.Or(last.NotStartedSince, new(v1alpha1.Timestamp(now)))
	switch waited, deadline := now.Sub(progress.NotStartedSince.Time), a.Work.Spec.ProgressDeadline.Duration; {
	case problem.Reason.IsTerminal():
		progress.Phase = v1alpha1.AnalysisError
	case waited >= deadline:
		progress.Phase, progress.Message = v1alpha1.AnalysisError, fmt.Sprintf("%s, even after %s", problem.Message, deadline)
	default:
		wake = now.Add(min(max(waited, minRetry), maxRetry, deadline-waited))
		if sameError(last.Message, phrase.Shorten(problem.Message, maxAnalysisMessage)) {
			progress.Message = last.Message
		}
	}
	progress.Message = phrase.Shorten(progress.Message, maxAnalysisMessage)
	return progress, wake
}

func progressOf(run *v1alpha1.AnalysisRun) *v1alpha1.AnalysisProgress {
	progress := &v1alpha1.AnalysisProgress{Run: run.Name, Namespace: run.Namespace, Phase: v1alpha1.AnalysisRunning, Message: phrase.Shorten(run.Status.Message, maxAnalysisMessage)}
	if run.Status.Phase.Ended() {
		progress.Phase = run.Status.Phase
	}
	progress.Measurement, progress.Readings = readings.Add(nil, nil, run)
	return progress
}
