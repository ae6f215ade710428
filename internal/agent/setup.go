package agent

import (
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/slipway/slipway/internal/agent/clusterinfo"
	"github.com/slipway/slipway/internal/agent/placed"
	"github.com/slipway/slipway/internal/agent/work"
	"github.com/slipway/slipway/internal/charts"
	"github.com/slipway/slipway/internal/controller/wiring"
)

// controllersOn builds the controllers over a real member, which mgr runs.
func controllersOn(mgr manager.Manager, hub wiring.API, options Options, hubRestored func()) ([]wiring.Controller, error) {
	watcher, err := dynamic.NewForConfigAndClient(options.Member, mgr.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("connecting to the cluster: %w", err)
	}
	// This client receives every change to every pod.
	binary := rest.CopyConfig(options.Member)
	binary.AcceptContentTypes = runtime.ContentTypeProtobuf + "," + runtime.ContentTypeJSON
	core, err := corev1client.NewForConfigAndClient(binary, mgr.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("connecting to the cluster: %w", err)
	}
	served, err := discovery.NewDiscoveryClientForConfigAndClient(options.Member, mgr.GetHTTPClient())
	if err != nil {
		return nil, fmt.Errorf("connecting to the cluster: %w", err)
	}
	info, err := clusterinfo.New(core.RESTClient())
	if err == nil {
		err = mgr.Add(info)
	}
	if err != nil {
		return nil, fmt.Errorf("preparing to measure the cluster: %w", err)
	}
	return Controllers(work.Environment{
		Cluster: options.Cluster,
		Hub:     hub,
		Member:  wiring.APIOf(mgr),
		As:      impersonator(mgr),
		Placed:  placed.New(watcher, mgr.GetRESTMapper()),
		Pods:    info,
		Kinds:   placeableKinds(served),
		Charts:  charts.NewRenderer(served),
		Metrics: options.AnalysisMetrics,
		Clock:   clock.RealClock{},
		Runner:  wiring.Parallel(16),
	}, options.LeaseDuration, info.Measure, hubRestored), nil
}

// placeableKinds skips an API group that does not answer, which must affect only the releases that use it.
func placeableKinds(served *discovery.DiscoveryClient) func() ([]schema.GroupVersionKind, error) {
	return func() (kinds []schema.GroupVersionKind, _ error) {
		lists, err := served.ServerPreferredResources()
		if err != nil && !discovery.IsGroupDiscoveryFailedError(err) {
			return nil, fmt.Errorf("asking which kinds the cluster has: %w", err)
		}
		for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "patch"}}, lists) {
			for _, resource := range list.APIResources {
				if resource.Kind != "Event" {
					kinds = append(kinds, schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind))
				}
			}
		}
		return kinds, nil
	}
}
