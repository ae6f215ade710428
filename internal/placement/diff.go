package placement

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/diff"
)

// DiffQuery is what to compare. Without a Release it means the latest.
type DiffQuery struct {
	v1alpha1.DiffRequestSpec
	// AllStages is for a query with neither Stage nor From, which otherwise means the stage that the release would start next.
	AllStages bool
}

// Diff says what a stored release changes. For a user who may not read the content, it asks the hub.
func (c *Client) Diff(ctx context.Context, query DiffQuery) (diff.Diff, error) {
	spec := query.DiffRequestSpec
	snapshot, err := c.Get(ctx, spec.Placement)
	switch {
	case err != nil:
		return diff.Diff{}, err
	case snapshot.Latest() == nil:
		return diff.Diff{}, errkind.BadInput.Errorf("%s has no release yet", spec.Placement)
	case spec.Release == 0:
		spec.Release = snapshot.Latest().Spec.Number
	}
	release := snapshot.Release(spec.Release)
	if release != nil && spec.Stage == "" && spec.From == nil && !query.AllStages {
		spec.Stage = diff.NextStage(release)
	}
	result, err := diff.Compare(ctx, change.NewStored(c.Hub, c.Tenant), snapshot, spec)
	if apierrors.IsForbidden(err) {
		return c.askForDiff(ctx, release, spec)
	}
	return result, err
}

func (c *Client) askForDiff(ctx context.Context, release *v1alpha1.Release, spec v1alpha1.DiffRequestSpec) (diff.Diff, error) {
	request := &v1alpha1.DiffRequest{Spec: spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: c.Tenant, GenerateName: release.Name + "-",
		OwnerReferences: []metav1.OwnerReference{{APIVersion: v1alpha1.GroupVersion.String(), Kind: "Release", Name: release.Name, UID: release.UID}},
	}}
	if err := c.Hub.Create(ctx, request); apierrors.IsForbidden(err) {
		return diff.Diff{}, fmt.Errorf("this needs an approver's or a releaser's rights: %w", err)
	} else if err != nil {
		return diff.Diff{}, fmt.Errorf("asking the hub for the diff: %w", err)
	}
	// It polls, since the right to watch would let a user list the requests of others. The hub may be busy with one of those.
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 2*diff.Timeout, false, func(ctx context.Context) (bool, error) {
		err := c.Hub.Get(ctx, client.ObjectKeyFromObject(request), request)
		return request.Status.Format != 0, err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		return diff.Diff{}, fmt.Errorf("the hub controller has not answered DiffRequest %s; it may be down or busy", request.Name)
	} else if err != nil {
		return diff.Diff{}, fmt.Errorf("waiting for the hub's diff: %w", err)
	}
	return diff.Open(request.Status)
}
