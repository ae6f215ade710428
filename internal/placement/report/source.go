package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/hub/receiver"
)

// SourceState says whether a Source delivers new revisions.
type SourceState struct {
	Name    string          `json:"name"`
	Ready   bool            `json:"ready"`
	Reason  v1alpha1.Reason `json:"reason,omitempty"`
	Message string          `json:"message,omitempty"`
}

// sourceStateOf is nil for a Placement without a Source. It is ready unless the hub reports a problem.
func sourceStateOf(placement *v1alpha1.Placement) *SourceState {
	if placement.Spec.Source == nil {
		return nil
	}
	state, status := &SourceState{Name: string(placement.Spec.Source.Name), Ready: true}, placement.Status.Source
	if status != nil && status.Cause != nil && !status.Cause.Reason.IsSettled() {
		state.Ready, state.Reason, state.Message = false, status.Cause.Reason, conditions.Message(*status.Cause)
	}
	return state
}

// SourceProblem is what keeps new revisions from a Placement. It is empty if nothing does, or if Message says so already.
func (s Summary) SourceProblem() string {
	if s.Source == nil || s.Source.Message == s.Message {
		return ""
	}
	return s.Source.Message
}

// Source is a Source's state, and what it has built.
type Source struct {
	SourceState
	Tenant    string           `json:"tenant"`
	URL       string           `json:"url"`
	Revision  string           `json:"revision,omitempty"`
	Commit    *v1alpha1.Commit `json:"commit,omitempty"`
	Suspended bool             `json:"suspended,omitempty"`
	// PlacementsPath is the folder of Placements that it applies, if any.
	PlacementsPath string `json:"placementsPath,omitempty"`
	// WebhookPath is where the hub's receiver takes its push webhooks, if it has them.
	WebhookPath string  `json:"webhookPath,omitempty"`
	Builds      []Build `json:"builds"`
}

// Build is what a Source has built for one Placement.
type Build struct {
	Placement string `json:"placement"`
	// Revision is the first one that gave the current content. It is absent if the build failed.
	Revision string           `json:"revision,omitempty"`
	Commit   *v1alpha1.Commit `json:"commit,omitempty"`
	// Reason and Message say why the build failed.
	Reason  v1alpha1.Reason `json:"reason,omitempty"`
	Message string          `json:"message,omitempty"`
}

// DescribeSource needs only the Source.
func DescribeSource(source *v1alpha1.Source) Source {
	spec, status := source.Spec, source.Status
	cause := conditions.CauseOf(status.Observation)
	if status.ObservedGeneration < source.Generation {
		cause = v1alpha1.Cause{Message: "Waiting for the hub to see the last change"}
	}
	described := Source{
		SourceState: SourceState{Name: source.Name, Ready: cause.Reason.IsSettled(), Reason: cause.Reason, Message: conditions.Message(cause)},
		Tenant:      source.Namespace, URL: spec.URL(), Suspended: spec.Suspend, Builds: []Build{},
	}
	if status.Revision != nil {
		described.Revision, described.Commit = status.Revision.Name, status.Revision.Commit
	}
	if spec.Placements != nil {
		described.PlacementsPath = string(spec.Placements.Path)
	}
	if spec.Webhook != nil {
		described.WebhookPath = receiver.Path(source.Namespace, source.Name)
	}
	for _, built := range status.Builds {
		build := Build{Placement: built.Placement}
		if built.Content != nil {
			build.Revision, build.Commit = built.Content.Revision, built.Content.Commit
		}
		if built.Failure != nil {
			build.Reason, build.Message = built.Failure.Reason, built.Failure.Message
		}
		described.Builds = append(described.Builds, build)
	}
	return described
}

// ReadSources describes a tenant's Sources, in order of name.
func ReadSources(ctx context.Context, hub client.Reader, tenant string) ([]Source, error) {
	var list v1alpha1.SourceList
	if err := hub.List(ctx, &list, client.InNamespace(tenant)); err != nil {
		return nil, fmt.Errorf("listing Sources: %w", err)
	}
	sources := make([]Source, len(list.Items))
	for i := range list.Items {
		sources[i] = DescribeSource(&list.Items[i])
	}
	slices.SortFunc(sources, func(a, b Source) int { return cmp.Compare(a.Name, b.Name) })
	return sources, nil
}
