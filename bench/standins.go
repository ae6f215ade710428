package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	authenticationv1 "k8s.io/api/authentication/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sandbox/folder"
)

// standIns simulate the agents of many clusters on a real hub.
type standIns struct {
	*fleet
	count int
	lease time.Duration
	// joined counts those that have renewed their Lease, and lapses the renewals that failed after that.
	joined, lapses atomic.Int64
	// failures counts their other requests that failed, and were repeated.
	failures atomic.Int64
	// rollbacks counts the Works that told one of them to roll back.
	rollbacks atomic.Int64
}

func standInName(i int) string { return fmt.Sprintf("cluster-%04d", i) }

// withStandIns replaces the fleet's member with stand-ins, and calls use once they are ready.
func withStandIns(ctx context.Context, f *fleet, count int, lease time.Duration, use func(context.Context, *standIns)) {
	unused := f.members[0].name
	f.members = nil
	mustDo(errors.Join(f.Stop(ctx, unused), f.hub.Delete(ctx, &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: unused}})), "taking the member away")
	s := &standIns{fleet: f, count: count, lease: lease}
	alongside(ctx, s.run, func(ctx context.Context) {
		f.timedAtOnce(fmt.Sprintf("Joining %d clusters", count), func() {
			pollUntil(ctx, "the stand-ins to be ready", func() bool { return s.joined.Load() == int64(count) && s.reachable(ctx) == count })
		})
		use(ctx, s)
	})
}

func (s *standIns) reachable(ctx context.Context) (count int) {
	var clusters v1alpha1.MemberClusterList
	must(s.hub.List(ctx, &clusters))
	for i := range clusters.Items {
		if clusters.Items[i].Reachable() {
			count++
		}
	}
	return count
}

// run joins the clusters, and simulates their agents until ctx ends or one of them fails.
func (s *standIns) run(ctx context.Context) {
	agents, ctx := errgroup.WithContext(ctx)
	joining := attempt(func() {
		forEach(ctx, s.count, func(joinCtx context.Context, i int) {
			member := metav1.ObjectMeta{Name: standInName(i), Labels: map[string]string{"region": fmt.Sprint(i % 10)}}
			mustDo(s.hub.Create(joinCtx, &v1alpha1.MemberCluster{ObjectMeta: member}), "joining the stand-ins")
			agent := &standIn{standIns: s, name: member.Name, own: s.connectAs(joinCtx, member.Name)}
			agents.Go(func() error { return agent.run(ctx) })
		})
	})
	agents.Go(func() error { return joining })
	must(agents.Wait())
}

// connectAs returns a client with a cluster's token, and a connection of its own. It waits for the hub to prepare the cluster.
func (s *standIns) connectAs(ctx context.Context, cluster string) client.WithWatch {
	namespace := v1alpha1.MemberNamespace(cluster)
	mustDo(wait.PollUntilContextCancel(ctx, 250*time.Millisecond, false, func(ctx context.Context) (bool, error) {
		err := s.hub.Get(ctx, client.ObjectKey{Namespace: namespace, Name: v1alpha1.LeaseName}, &coordinationv1.Lease{})
		return err == nil, client.IgnoreNotFound(err)
	}), "waiting for the Lease of %s", cluster)
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: v1alpha1.MemberServiceAccount}}
	token := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(2 * benchmarkTimeout / time.Second))}}
	mustDo(s.hub.SubResource("token").Create(ctx, account, token), "making a token for %s", cluster)

	config := rest.AnonymousClientConfig(s.hub.config)
	// Clients share their connections unless each has its own dialer.
	config.BearerToken, config.Dial = token.Status.Token, (&net.Dialer{}).DialContext
	kinds := meta.NewDefaultRESTMapper(nil)
	kinds.Add(v1alpha1.GroupVersion.WithKind("Work"), meta.RESTScopeNamespace)
	kinds.Add(coordinationv1.SchemeGroupVersion.WithKind("Lease"), meta.RESTScopeNamespace)
	kinds.Add(corev1.SchemeGroupVersion.WithKind("Secret"), meta.RESTScopeNamespace)
	return mustGet(client.NewWithWatch(config, client.Options{Scheme: s.hub.Scheme(), Mapper: kinds}))
}

// atRest measures the cores that the hub and its API server use once every Lease is extended. It measures for ten minutes, in which
// the API server checks each of its caches against etcd once or twice.
func (s *standIns) atRest(ctx context.Context) (hub, server float64) {
	const length = 10 * time.Minute
	must(sleep(ctx, s.lease*2))
	before := []usage{s.usage(folder.SlipwayHub, s.hub), s.usage(folder.APIServer, s.hub)}
	must(sleep(ctx, length))
	return (s.usage(folder.SlipwayHub, s.hub).cpu - before[0].cpu) / length.Seconds(), (s.usage(folder.APIServer, s.hub).cpu - before[1].cpu) / length.Seconds()
}
