package demo

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/internal/control/wiring"
	"github.com/slipway/slipway/internal/manifest"
	"github.com/slipway/slipway/internal/sandbox"
	"github.com/slipway/slipway/internal/sandbox/folder"
)

// member is a cluster as its administrator reaches it, without Slipway.
type member struct {
	folder.Cluster
	client client.Client
}

func connect(running sandbox.Running) (hub client.Client, members []member, err error) {
	log.SetLogger(logr.Discard())
	kubeconfig, err := clientcmd.LoadFromFile(running.Kubeconfig)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the sandbox's kubeconfig: %w", err)
	}
	for _, cluster := range running.Clusters {
		config, err := clientcmd.NewNonInteractiveClientConfig(*kubeconfig, cluster.Name, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
		if err != nil {
			return nil, nil, fmt.Errorf("configuring a client for %s: %w", cluster.Name, err)
		}
		config.QPS = -1
		admin, err := client.New(config, client.Options{Scheme: wiring.NewScheme()})
		switch {
		case err != nil:
			return nil, nil, fmt.Errorf("connecting to %s: %w", cluster.Name, err)
		case cluster.IsHub():
			hub = admin
		default:
			members = append(members, member{cluster, admin})
		}
	}
	return hub, members, nil
}

// enforce creates an admission policy, and returns once it refuses one of the
// offending manifests: an API server takes a moment to load a new policy.
func (m member) enforce(ctx context.Context, policyPath, offendingPath string) error {
	policy, err := manifest.Load([]string{policyPath}, manifest.Options{})
	if err != nil {
		return err
	}
	offending, err := manifest.Load([]string{offendingPath}, manifest.Options{})
	if err != nil {
		return err
	}
	for _, object := range policy.Objects {
		if err := m.client.Create(ctx, object); err != nil {
			return fmt.Errorf("creating %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	return await(ctx, func(ctx context.Context) error {
		for _, object := range offending.Objects {
			trial := object.DeepCopy()
			trial.SetNamespace(shop)
			if err := m.client.Create(ctx, trial, client.DryRunAll); apierrors.IsInvalid(err) {
				return nil
			} else if client.IgnoreAlreadyExists(err) != nil {
				return fmt.Errorf("trying the policy: %w", err)
			}
		}
		return errors.New("the policy refuses nothing")
	})
}

// await waits until check has no complaint, and otherwise returns its last.
func await(ctx context.Context, check func(context.Context) error) error {
	var complaint error
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		complaint = check(ctx) // Not the poll's context, whose end would become the complaint.
		return complaint == nil, nil
	})
	if err != nil {
		return errors.Join(complaint, err)
	}
	return nil
}
