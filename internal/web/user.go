package web

import (
	"context"
	"fmt"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/diff"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/web/watch"
)

// User is the hub with one person's rights. The dashboard reaches the hub in no other way, and shares nothing between users.
type User struct {
	// Name is the one that the hub knows the person by.
	Name    string
	Objects Objects
	In      func(tenant string) Commands
	// Expiry is when the person must sign in again, if ever.
	Expiry time.Time
}

// Objects is a watch.Reader.
type Objects interface {
	client.Reader
	Changed() <-chan struct{}
}

// Commands is a placement.Client.
type Commands interface {
	Diff(ctx context.Context, query placement.DiffQuery) (diff.Diff, error)
	Do(ctx context.Context, name string, command placement.Command) error
	Freeze(ctx context.Context, name string, spec v1alpha1.FreezeSpec, now time.Time) (placement.Frozen, error)
	EndFreeze(ctx context.Context, seen report.Freeze) error
}

// Connect asks the hub who a configuration's user is. That user's watches end with ctx at the latest.
func Connect(ctx context.Context, config *rest.Config) (*User, error) {
	hub, err := newClient(config)
	if err != nil {
		return nil, err
	}
	name, err := (&placement.Client{Hub: hub}).WhoAmI(ctx)
	if err != nil {
		return nil, err
	}
	return &User{Name: string(name), Objects: watch.NewReader(ctx, hub), In: func(tenant string) Commands {
		return &placement.Client{Hub: hub, Config: config, Tenant: tenant}
	}}, nil
}

func newClient(config *rest.Config) (client.WithWatch, error) {
	config = rest.CopyConfig(config)
	config.Timeout, config.WarningHandler = watch.Length+10*time.Second, rest.NoWarnings{}
	hub, err := client.NewWithWatch(config, client.Options{Scheme: wiring.NewScheme(), FieldOwner: "slipway"})
	if err != nil {
		return nil, fmt.Errorf("connecting to the hub: %w", err)
	}
	return hub, nil
}
