package sim

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/commitstatus"
	statuses "github.com/slipway/slipway/internal/hub/commitstatus/plan"
	"github.com/slipway/slipway/internal/hub/githost"
	"github.com/slipway/slipway/internal/sim/engine"
)

// reporterRole is the controller for commit statuses. It runs as a separate program, once a script has given the command `statuses`.
const reporterRole role = "reporter"

// statusKey is a commit, and the name under which one of its statuses is shown.
type statusKey struct{ sha, context string }

// postedStatus is what a Git host shows, and who posted it for which Source.
type postedStatus struct {
	state       statuses.State
	description string
	process     *engine.Process
	source      types.UID
}

// postStatuses turns commit statuses on for a repository's Source, from the next command `source` on.
func (f *fleet) postStatuses(r *repository, _ []string) error {
	if r.statuses = map[statusKey]postedStatus{}; f.program(string(reporterRole)) == nil {
		f.launch(reporterRole, f.hub, f.hub.host(string(reporterRole), func(p *engine.Process) []wiring.Controller {
			return []wiring.Controller{commitstatus.Controller(environment(p, wiring.Hub), standInHost{f, p}, "")}
		}))
	}
	return nil
}

// standInHost implements commitstatus.Host for one process. It is down when the repository's server is.
type standInHost struct {
	*fleet
	process *engine.Process
}

// Post implements commitstatus.Host.
func (h standInHost) Post(ctx context.Context, request githost.Request) (pipeline int64, _ error) {
	name := strings.TrimPrefix(request.Source.Git.URL, repositoryURL)
	posted := postedStatus{state: request.State, description: request.Description, process: h.process}
	if source := stored[v1alpha1.Source](h.hub, tenant, name); source != nil {
		posted.source = source.UID
	}
	r, key := h.repositories[name], statusKey{request.SHA, request.Context}
	if err := h.process.Sleep(ctx, 0); err != nil {
		return 0, err
	} else if r.state == serverDown {
		return 0, errors.New("the connection was refused")
	}
	if r.statuses[key] == posted && h.hasOneReporter() {
		h.Fail(fmt.Errorf("%s broke the rule that only changes are posted: commit %d shows %q already", reporterRole, numberOf(key.sha), posted.description))
	}
	r.statuses[key] = posted
	h.trace.say("git", fmt.Sprintf("%s shows %s on commit %d: %s", name, key.context, numberOf(key.sha), posted.description))
	return 0, nil
}

// hasOneReporter is false once the record of what was posted may differ from the host's statuses, through no fault of the controller.
func (f *fleet) hasOneReporter() bool {
	return !f.history.restored && f.history.of(f.program(string(reporterRole))).secondWriterAt == 0
}

// checkStatusesAtRest requires each commit to show how its latest release has ended, and a refused folder of Placements to show as a failure.
func (f *fleet) checkStatusesAtRest() error {
	var errs []error
	for _, source := range every[v1alpha1.Source](f.hub) {
		r := f.repositories[source.Name]
		if source.Spec.CommitStatus == nil || r.state == serverDown || !f.hasOneReporter() {
			continue
		}
		want := map[statusKey]statuses.State{}
		for _, placement := range every[v1alpha1.Placement](f.hub) {
			for _, release := range f.releases(placement.Name) {
				if commit := release.Spec.Content.Commit; commit != nil && commit.Source == source.Name {
					want[statusKey{commit.SHA, "slipway/" + tenant + "/" + placement.Name}] = stateOfCommit(release.Status.Phase)
				}
			}
		}
		if reasonOf(source.Status.Observation) == v1alpha1.ReasonPlacementsRefused {
			want[statusKey{source.Status.Revision.Commit.SHA, "slipway/" + tenant + "/" + source.Name + ".placements"}] = statuses.Failure
		}
		for key, state := range want {
			if shown := r.statuses[key].state; shown != state {
				errs = append(errs, fmt.Errorf("commit %d shows %q for %s, and should show %s", numberOf(key.sha), shown, key.context, state))
			}
		}
	}
	return errors.Join(errs...)
}

func stateOfCommit(phase v1alpha1.Phase) statuses.State {
	switch phase {
	case v1alpha1.PhaseSucceeded:
		return statuses.Success
	case v1alpha1.PhaseSuperseded:
		return statuses.Canceled
	case v1alpha1.PhaseProgressing, "":
		return statuses.Pending
	default:
		return statuses.Failure
	}
}
