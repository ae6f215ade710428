package kube

import (
	"context"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/controller-manager/pkg/clientbuilder"
	"k8s.io/kubernetes/cmd/kube-controller-manager/app"
	"k8s.io/kubernetes/cmd/kube-controller-manager/app/options"
	"k8s.io/kubernetes/cmd/kube-controller-manager/names"
	"k8s.io/kubernetes/pkg/controller/volume/persistentvolume"

	"github.com/slipway/slipway/internal/sandbox/folder"
)

// ControllerManager runs a cluster's controllers; on the hub, none that makes pods.
func (ControlPlane) ControllerManager(ctx context.Context, dir folder.ClusterDir, cluster folder.Cluster) error {
	opts, err := options.NewKubeControllerManagerOptions()
	if err != nil {
		return fmt.Errorf("making the controller manager's options: %w", err)
	}
	known, disabled, aliases := app.KnownControllers(), app.ControllersDisabledByDefault(), app.ControllerAliases()
	err = configure(opts.Flags(known, disabled, aliases), opts.ComponentGlobalsRegistry, []string{
		"--kubeconfig=" + dir.Kubeconfig(folder.ControllerManager),
		"--controllers=" + strings.Join(controllers(cluster), ","),
		"--secure-port=0",
		"--leader-elect=false",
		"--use-service-account-credentials=true",
		"--service-account-private-key-file=" + dir.ServiceAccountKey(),
		"--root-ca-file=" + dir.CACert(),
		"--kube-api-qps=500", // At the default of 20, a thousand pods take minutes.
		"--kube-api-burst=1000",
	})
	if err != nil {
		return err
	}
	config, err := opts.Config(ctx, known, disabled, aliases)
	if err != nil {
		return fmt.Errorf("configuring the controller manager: %w", err)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return app.Run(ctx, config.Complete()) })
	if !cluster.IsHub() {
		group.Go(func() error { return bindVolumes(ctx, config.Kubeconfig, config.Client) })
	}
	return group.Wait()
}

func controllers(cluster folder.Cluster) []string {
	if cluster.IsHub() {
		return []string{
			names.GarbageCollectorController,
			names.NamespaceController,
			names.ServiceAccountController,
			names.ServiceAccountTokenController,
			names.RootCACertificatePublisherController,
			names.ClusterRoleAggregationController,
			names.ResourceQuotaController,
			names.ValidatingAdmissionPolicyStatusController,
			// Admission gives claims and volumes finalizers that only these remove.
			names.PersistentVolumeClaimProtectionController,
			names.PersistentVolumeProtectionController,
		}
	}
	// These three load volume plugins, which act on the machine that they run on.
	return []string{
		"*",
		"-" + names.PersistentVolumeBinderController,
		"-" + names.PersistentVolumeAttachDetachController,
		"-" + names.PersistentVolumeExpanderController,
	}
}

// bindVolumes runs Kubernetes' volume binder without its plugins. With them,
// releasing a hostPath volume would delete a real folder of this machine.
func bindVolumes(ctx context.Context, config *rest.Config, manager kubernetes.Interface) error {
	accounts := clientbuilder.NewDynamicClientBuilder(rest.AnonymousClientConfig(config), manager.CoreV1(), "kube-system")
	client, err := accounts.Client("persistent-volume-binder")
	if err != nil {
		return fmt.Errorf("making the volume binder's client: %w", err)
	}
	caches := informers.NewSharedInformerFactory(manager, 0)
	binder, err := persistentvolume.NewController(ctx, persistentvolume.ControllerParameters{
		KubeClient:                client,
		SyncPeriod:                5 * time.Second,
		EnableDynamicProvisioning: true,
		ClaimInformer:             caches.Core().V1().PersistentVolumeClaims(),
		ClassInformer:             caches.Storage().V1().StorageClasses(),
		NodeInformer:              caches.Core().V1().Nodes(),
		PodInformer:               caches.Core().V1().Pods(),
		VolumeInformer:            caches.Core().V1().PersistentVolumes(),
	})
	if err != nil {
		return fmt.Errorf("making the volume binder: %w", err)
	}
	caches.Start(ctx.Done())
	binder.Run(ctx)
	return nil
}
