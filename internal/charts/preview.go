package charts

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/content/render"
	"github.com/slipway/slipway/internal/phrase"
)

// maxRemembered bounds the renders that a Previewer keeps, since every cluster may have values of its own.
const maxRemembered = 8

// Previewer renders charts without a cluster. Charts that differ only in their Recipe are rendered once. It is safe for concurrent use.
type Previewer struct {
	// Assumed has the version of Kubernetes, and API versions to add to the built-in ones. Both are optional.
	Assumed content.Capabilities
	// FindsUnknown renders each chart twice, to fill in Preview.Again.
	FindsUnknown bool
	// MaxSize, if set, bounds memory. A render of more bytes is a Fault, and only two renders are kept.
	MaxSize int

	mutex      sync.Mutex
	remembered map[[sha256.Size]byte]func() (renders, error)
}

// Preview is what a chart gives, as nearly as can be known without a cluster. Every lookup finds nothing.
// The time, and what a chart generates, are made up, and are the same in every preview.
type Preview struct {
	Content content.Content
	// Again has, for each object, the same one with another time, revision and random values. Where the two differ, only a cluster knows the field.
	Again    map[*unstructured.Unstructured]*unstructured.Unstructured
	Lookups  []content.Query
	Warnings []string
	// Idle has a warning for each rule of the Recipe that matches no object, by the rule's path.
	Idle map[string]string
}

// Occasion is what a chart is previewed for.
type Occasion struct {
	// Cluster is for messages.
	Cluster   string
	IsUpgrade bool
	// MayBeOther is set if a cluster may take an upgrade for an install, or the reverse. The other is tried if this one fails.
	MayBeOther bool
}

// Fault is why a chart has no preview.
type Fault struct {
	error
	// IsCertain is set if the chart would fail in every cluster.
	IsCertain bool
}

func (f *Fault) Unwrap() error { return f.error }

// Preview renders a chart, and applies its Recipe. An error of the chart or the recipe is a *Fault.
func (p *Previewer) Preview(ctx context.Context, chart content.Content, occasion Occasion) (Preview, error) {
	found, err := p.render(ctx, chart, occasion.IsUpgrade)
	var warnings []string
	if fault, ok := errors.AsType[*Fault](err); ok && occasion.MayBeOther && found.first.MayDependOnOperation {
		if found, err = p.render(ctx, chart, !occasion.IsUpgrade); err == nil {
			names := map[bool]string{false: "an install", true: "an upgrade"}
			warnings = append(warnings, fmt.Sprintf("Without a cluster the chart fails as %s, so it was previewed as %s. A cluster may not have this error: %s",
				names[occasion.IsUpgrade], names[!occasion.IsUpgrade], phrase.Shorten(strings.Join(strings.Fields(fault.Error()), " "), 200)))
		} else if other, ok := errors.AsType[*Fault](err); ok {
			other.IsCertain = other.IsCertain && (fault.IsCertain || !found.first.MayDependOnOperation)
		}
	}
	if err != nil {
		return Preview{}, err
	}
	preview := Preview{Lookups: found.lookups, Warnings: append(warnings, found.first.Warnings...)}
	preview.Content, preview.Idle, err = applyRecipe(chart.Chart.Recipe, found.first.Content, occasion.Cluster)
	if err != nil {
		failed, ok := errors.AsType[*render.Error](err)
		if ok && failed.IsOfCanary {
			return Preview{}, &Fault{err, !found.first.MayDependOnCluster}
		}
		return Preview{}, &Fault{err, !ok || !slices.Contains(found.first.Uncertain, failed.Object.Kind+"/"+failed.Object.Name)}
	}
	if again, _, err := applyRecipe(chart.Chart.Recipe, found.second, occasion.Cluster); err == nil {
		preview.Again = pair(preview.Content.Objects, again.Objects)
	}
	return preview, nil
}

// applyRecipe is render.Apply, and also returns the rules that matched nothing.
func applyRecipe(recipe v1alpha1.Recipe, rendered content.Content, cluster string) (content.Content, map[string]string, error) {
	const digest = "rendered"
	renderer, err := render.New(recipe, v1alpha1.Content{Digest: digest}, map[v1alpha1.Digest]content.Content{digest: rendered})
	if err != nil {
		return content.Content{}, nil, err
	}
	member := &v1alpha1.MemberCluster{}
	member.Name = cluster
	applied, err := renderer.Render(member)
	return applied, renderer.Idle(), err
}

// pair finds each object's counterpart by its identity, or if its name is generated, by its place among those of its kind.
func pair(first, second []*unstructured.Unstructured) map[*unstructured.Unstructured]*unstructured.Unstructured {
	unpaired := map[v1alpha1.ObjectReference]*unstructured.Unstructured{}
	for _, object := range first {
		unpaired[v1alpha1.ReferenceTo(object)] = object
	}
	pairs := map[*unstructured.Unstructured]*unstructured.Unstructured{}
	var renamed []*unstructured.Unstructured
	for _, object := range second {
		if same := unpaired[v1alpha1.ReferenceTo(object)]; same != nil {
			pairs[same] = object
		} else {
			renamed = append(renamed, object)
		}
	}
	for _, object := range renamed {
		if i := slices.IndexFunc(first, func(other *unstructured.Unstructured) bool {
			return pairs[other] == nil && other.GetKind() == object.GetKind()
		}); i >= 0 {
			pairs[first[i]] = object
		}
	}
	return pairs
}

// renders are those of one chart, without its Recipe. second has no objects unless FindsUnknown is set.
type renders struct {
	first   result
	second  content.Content
	lookups []content.Query
}

func (p *Previewer) render(ctx context.Context, chart content.Content, isUpgrade bool) (renders, error) {
	chart.Chart = new(*chart.Chart)
	chart.Chart.Recipe = v1alpha1.Recipe{}
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode([]any{isUpgrade, p.Assumed, chart.Namespace, chart.Objects, chart.Chart}); err != nil {
		return renders{}, fmt.Errorf("preparing the chart: %w", err)
	}
	for _, file := range chart.Chart.Files {
		hash.Write(fmt.Appendf(nil, "%q%d:", file.Name, len(file.Data)))
		hash.Write(file.Data)
	}
	key := [sha256.Size]byte(hash.Sum(nil))

	p.mutex.Lock()
	once := p.remembered[key]
	if once == nil {
		if p.remembered == nil || len(p.remembered) >= maxRemembered || p.MaxSize > 0 && len(p.remembered) >= 2 {
			p.remembered = map[[sha256.Size]byte]func() (renders, error){}
		}
		once = sync.OnceValues(func() (renders, error) { return p.run(ctx, chart, isUpgrade) })
		p.remembered[key] = once
	}
	p.mutex.Unlock()
	return once()
}

func (p *Previewer) run(ctx context.Context, chart content.Content, isUpgrade bool) (found renders, err error) {
	j := job{Target: content.Target{Capabilities: p.Assumed, Revision: 1, IsUpgrade: isUpgrade}, Seed: 1, MaxSize: p.MaxSize}
	if isUpgrade {
		j.Revision++
	}
	found.first, err = run(ctx, chart, j, func(_ context.Context, query content.Query) ([]byte, error) {
		if !slices.Contains(found.lookups, query) {
			found.lookups = append(found.lookups, query)
		}
		return nil, nil
	})
	if errors.As(err, new(*content.RenderError)) {
		return found, &Fault{err, !found.first.MayDependOnCluster}
	} else if err != nil || !p.FindsUnknown {
		return found, err
	}
	// crds/ has no templates, and in a large chart takes most of the time.
	chart.Chart = new(*chart.Chart)
	chart.Chart.SkipCRDs, j.APIVersions, j.Seed = true, slices.Concat(j.APIVersions, found.first.OwnKinds), 2
	if isUpgrade {
		j.Revision++
	}
	second, err := run(ctx, chart, j, func(context.Context, content.Query) ([]byte, error) { return nil, nil })
	if found.second = second.Content; errors.As(err, new(*content.RenderError)) { // Such as that of a chart which has only crds/.
		err = nil
	}
	return found, cmp.Or(err, ctx.Err())
}
