package sim

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/diffs"
	"github.com/slipway/slipway/internal/placement/diff"
	"github.com/slipway/slipway/internal/sim/engine"
)

// diffRole is the hub's controller for DiffRequests. Like the other optional controllers, it runs as a separate program.
const diffRole role = "differ"

// withDiffs starts the controller, and asks for a diff after each release of a script.
func withDiffs(script Script) (extended Script) {
	for _, line := range script {
		extended = append(extended, line)
		if words := strings.Fields(line); len(words) > 1 && words[0] == "release" {
			extended = append(extended, "diff "+words[1]+" &")
		}
	}
	return slices.Insert(extended, slices.Index(extended, "given announce"), "given differ")
}

func (f *fleet) addDiffController([]string) error {
	answer := func(ctx context.Context, hub client.Reader, request *v1alpha1.DiffRequest) v1alpha1.DiffRequestStatus {
		status := diff.Answer(ctx, hub, request)
		f.trace.say(string(diffRole), describeAnswer(status))
		return status
	}
	f.launch(diffRole, f.hub, f.hub.host(string(diffRole), func(p *engine.Process) []wiring.Controller {
		return []wiring.Controller{diffs.Controller(environment(p, wiring.Hub), answer)}
	}))
	return nil
}

func describeAnswer(status v1alpha1.DiffRequestStatus) string {
	result, err := diff.Open(status)
	if err != nil {
		return err.Error()
	}
	text := fmt.Sprintf("compares release %d with %v", result.Release, result.From)
	for _, group := range result.Groups {
		text += "; " + strings.Join(group.Clusters, ", ") + ":"
		for _, object := range group.Objects {
			text += fmt.Sprintf(" %s %s,", object.Action, object.Name)
		}
		text += fmt.Sprintf(" %d unchanged", group.Unchanged)
	}
	return text
}

// requestDiff asks, as an approver does, what a Placement's latest release changes.
func (f *fleet) requestDiff(args []string) error {
	latest := f.latest(args[0])
	if latest == nil {
		return declined("there is no release")
	}
	request := &v1alpha1.DiffRequest{Spec: v1alpha1.DiffRequestSpec{Placement: args[0], Release: latest.Spec.Number, Stage: strings.Join(args[1:], "")}}
	request.ObjectMeta = metav1.ObjectMeta{Namespace: tenant, Name: fmt.Sprint(latest.Name, "-", f.injector.fired["diff"])}
	return f.hub.person.Create(f.ctx, request)
}

// checkDiffsAnswered requires an answer in each DiffRequest that is left.
func (f *fleet) checkDiffsAnswered() error {
	for _, request := range every[v1alpha1.DiffRequest](f.hub) {
		if request.Status.Format == 0 {
			return fmt.Errorf("DiffRequest %s has no answer", request.Name)
		}
	}
	return nil
}
