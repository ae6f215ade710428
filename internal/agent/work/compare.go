package work

import (
	"context"
	"fmt"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/apply"
	"github.com/slipway/slipway/internal/agent/work/plan"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/objects/podconfig"
	"github.com/slipway/slipway/internal/phrase"
)

// compare decides whether an object that is no placement's may be taken over.
func (p *pass) compare(ctx context.Context, action plan.Action, request apply.Request) error {
	item := action.Item
	refuse := func(format string, args ...any) error {
		item.Problem = conditions.Causef(v1alpha1.ReasonNotOurs, format, args...)
		return nil
	}
	if p.state.Work.Spec.Apply.WhenToTakeOver == v1alpha1.TakeOverNever {
		return refuse("exists, and is not this placement's; whenToTakeOver is Never, so delete it or take it out of the release")
	}
	var replaced []string
	consents := request.Wanted.GetAnnotations()[v1alpha1.ReplaceValuesAnnotation] == "true" || request.Live.GetAnnotations()[v1alpha1.ReplaceValuesAnnotation] == "true"
	if item.GroupKind().String() == podconfig.Secret && !consents {
		replaced = p.applier.ReplacedValues(request)
	}
	consent := fmt.Sprintf(`annotate it %s: "true"`, v1alpha1.ReplaceValuesAnnotation)
	if item.Matches = action.Adopts && len(replaced) == 0; item.Matches {
		return nil
	} else if action.Adopts {
		return refuse("exists, is not this placement's, and has other values for %s; put those in the release, or to replace them %s", phrase.Names(replaced), consent)
	}

	advice := "release with --adopt or spec.source.adopt"
	if len(replaced) > 0 {
		advice += ", and " + consent
	}
	differences, err := p.applier.Differences(ctx, request)
	if err != nil && apply.Classify(err) == apply.Invalid {
		return refuse("exists, differs from the manifest (%v), and is not this placement's; to take it over, %s", err, advice)
	}
	if item.Matches = err == nil && len(differences) == 0; err != nil || item.Matches {
		return err
	}
	paths := make([]string, len(differences))
	for i, difference := range differences {
		paths[i] = difference.Path
	}
	return refuse("exists, differs from the manifest in %s, and is not this placement's; to take it over, %s", phrase.Names(paths), advice)
}
