package kube

import (
	"context"
	_ "embed" // for the audit policy
	"errors"
	"fmt"
	"os"
	"strconv"

	apiextensions "k8s.io/apiextensions-apiserver/pkg/apiserver"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/tools/cache"
	basecompatibility "k8s.io/component-base/compatibility"
	aggregator "k8s.io/kube-aggregator/pkg/apiserver"
	aggregatorscheme "k8s.io/kube-aggregator/pkg/apiserver/scheme"
	"k8s.io/kubernetes/cmd/kube-apiserver/app"
	"k8s.io/kubernetes/cmd/kube-apiserver/app/options"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	"k8s.io/kubernetes/pkg/controlplane"
	"k8s.io/kubernetes/pkg/controlplane/apiserver"
	"k8s.io/kubernetes/pkg/generated/openapi"

	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/network"
	"github.com/slipway/slipway/internal/sandbox/standin"
)

//go:embed audit-policy.yaml
var auditPolicy []byte

const auditPolicyFile = "audit-policy.yaml"

// APIServer runs a cluster's etcd and API server. It does not drain when
// cancelled: a stopped cluster should disappear at once, as a lost one does.
func (p ControlPlane) APIServer(ctx context.Context, dir folder.ClusterDir, cluster folder.Cluster) error {
	if err := folder.WriteFile(dir.File(auditPolicyFile), auditPolicy); err != nil {
		return err
	}
	etcd, err := startEtcd(ctx)
	if err != nil {
		return err
	}
	defer etcd.Server.Stop()
	standIn, err := standin.New("stand-in.sock") // The path is relative, like etcdSocket.
	if err != nil {
		return fmt.Errorf("making the stand-in: %w", err)
	}

	failed := make(chan error, 2)
	go func() { failed <- fmt.Errorf("serving the stand-in: %w", standIn.Serve()) }()
	go func() {
		failed <- p.serveAPI(context.WithoutCancel(ctx), apiServerFlags(dir, cluster), &egress{standIn})
	}()
	select {
	case <-ctx.Done():
		return nil
	case err := <-failed:
		return err
	case <-etcd.Server.StopNotify():
		return errors.New("etcd has stopped")
	}
}

func apiServerFlags(dir folder.ClusterDir, cluster folder.Cluster) []string {
	flags := []string{
		"--etcd-servers=unix://" + etcdSocket,
		"--bind-address=127.0.0.1",
		"--secure-port=" + strconv.Itoa(cluster.Port),
		"--advertise-address=127.0.0.1",
		"--endpoint-reconciler-type=none", // Endpoints refuse a loopback address.
		"--service-cluster-ip-range=" + network.Services().String(),
		"--kubelet-preferred-address-types=InternalIP", // A host name would be looked up.

		"--tls-cert-file=" + dir.ServingCert(),
		"--tls-private-key-file=" + dir.ServingCert(),
		"--client-ca-file=" + dir.CACert(),
		"--anonymous-auth=false",
		"--authorization-mode=Node,RBAC",
		"--service-account-issuer=https://kubernetes.default.svc.cluster.local",
		"--service-account-key-file=" + dir.ServiceAccountKey(),
		"--service-account-signing-key-file=" + dir.ServiceAccountKey(),
		"--allow-privileged=true",
		"--profiling=false",
		// Its shares are sized for servers, and queue a laptop's few clients for nothing.
		"--enable-priority-and-fairness=false",
		"--max-requests-inflight=0",
		"--max-mutating-requests-inflight=0",

		"--audit-policy-file=" + dir.File(auditPolicyFile),
		"--audit-log-path=" + dir.AuditLog(),
		"--audit-log-mode=blocking",
		"--audit-log-maxsize=100",
		"--audit-log-maxbackup=1",
	}
	if _, err := os.Stat(dir.Authentication()); err == nil {
		flags = append(flags, "--authentication-config="+dir.Authentication())
	}
	if cluster.IsHub() {
		return flags
	}
	return append(flags,
		"--kubelet-certificate-authority="+dir.CACert(),
		"--kubelet-client-certificate="+dir.NodeClientCert(),
		"--kubelet-client-key="+dir.NodeClientCert())
}

func (p ControlPlane) serveAPI(ctx context.Context, flags []string, out *egress) error {
	opts := options.NewServerRunOptions()
	if err := configure(opts.Flags(), opts.GenericServerRunOptions.ComponentGlobalsRegistry, flags); err != nil {
		return err
	}
	out.coverAdmission(opts.Admission.GenericAdmission)
	completed, err := opts.Complete(ctx)
	if err == nil {
		err = errors.Join(completed.Validate()...)
	}
	if err != nil {
		return fmt.Errorf("checking the API server's options: %w", err)
	}
	server, err := p.assemble(completed, out)
	if err != nil {
		return fmt.Errorf("assembling the API server: %w", err)
	}
	prepared, err := server.PrepareRun()
	if err != nil {
		return fmt.Errorf("preparing the API server: %w", err)
	}
	return prepared.Run(ctx)
}

// assemble builds the three chained servers that make kube-apiserver. It takes
// the place of app.NewConfig, which leaves no moment to set the dialer and the
// version before the three copy them.
func (p ControlPlane) assemble(opts options.CompletedOptions, out *egress) (*aggregator.APIAggregator, error) {
	informerName, err := cache.NewInformerName("kube-apiserver")
	if err != nil {
		return nil, err
	}
	schemes := []*runtime.Scheme{legacyscheme.Scheme, apiextensions.Scheme, aggregatorscheme.Scheme}
	generic, informers, storage, err := apiserver.BuildGenericConfig(
		opts.CompletedOptions, schemes, controlplane.DefaultAPIResourceConfigSource(), openapi.GetOpenAPIDefinitions, informerName)
	if err != nil {
		return nil, err
	}
	generic.EgressSelector = out.selector()
	generic.EffectiveVersion = releaseVersion{generic.EffectiveVersion, p.Version()}

	core, services, initializers, err := app.CreateKubeAPIServerConfig(opts, generic, informers, storage)
	if err != nil {
		return nil, err
	}
	config := app.Config{Options: opts, KubeAPIs: core}
	config.ApiExtensions, err = apiserver.CreateAPIExtensionsConfig(
		*generic, informers, initializers, opts.CompletedOptions, opts.MasterCount, services, out.coverConversion(generic))
	if err != nil {
		return nil, err
	}
	config.Aggregator, err = apiserver.CreateAggregatorConfig(
		*generic, opts.CompletedOptions, informers, services, core.ControlPlane.ProxyTransport, nil, initializers)
	if err != nil {
		return nil, err
	}
	chain, err := config.Complete()
	if err != nil {
		return nil, err
	}
	server, err := app.CreateServerChain(chain)
	if err != nil {
		return nil, err
	}
	return server, out.coverAggregation(server)
}

// releaseVersion reports the module's version. Kubernetes expects the linker to
// supply one, and otherwise says v0.0.0-master, which kubectl and Helm reject.
type releaseVersion struct {
	basecompatibility.EffectiveVersion
	release string
}

func (v releaseVersion) Info() *version.Info {
	info := v.EffectiveVersion.Info()
	info.GitVersion, info.GitCommit = v.release, ""
	return info
}
