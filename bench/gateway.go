package main

import (
	"context"
	"fmt"
	"log"
	"net"
	"os/exec"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

const (
	apiKey        = "bench-key"
	gatewayRounds = 21
	roundLength   = 2 * time.Second
)

// routes lead to one pod of the demo service, with and without plugins. The limit is never reached.
const routes = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: api}
spec:
  selector: {matchLabels: {app: api}}
  template:
    metadata: {labels: {app: api}}
    spec:
      containers:
        - name: api
          image: sandbox.slipway.dev/demo
          ports: [{name: http, containerPort: 8080}]
          readinessProbe: {httpGet: {port: http, path: /readyz}, periodSeconds: 1, timeoutSeconds: 5}
---
{apiVersion: v1, kind: Service, metadata: {name: api}, spec: {selector: {app: api}, ports: [{port: 80, targetPort: http}]}}
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: plain}
spec:
  parentRefs: [{name: slipway, namespace: slipway-system}]
  hostnames: [plain.test]
  rules: [{backendRefs: [{name: api, port: 80}]}]
---
apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: guarded, annotations: {slipway.dev/plugins: "auth, limit"}}
spec:
  parentRefs: [{name: slipway, namespace: slipway-system}]
  hostnames: [guarded.test]
  rules: [{backendRefs: [{name: api, port: 80}]}]
---
{apiVersion: slipway.dev/v1alpha1, kind: GatewayPlugin, metadata: {name: auth}, spec: {plugin: key-auth}}
---
{apiVersion: slipway.dev/v1alpha1, kind: GatewayPlugin, metadata: {name: limit}, spec: {plugin: rate-limiting, config: {minute: 100000000}}}
---
{apiVersion: slipway.dev/v1alpha1, kind: Consumer, metadata: {name: bench}, spec: {username: bench, credentials: [key]}}
---
{apiVersion: v1, kind: Secret, metadata: {name: key, labels: {slipway.dev/credential: key-auth}}, stringData: {key: ` + apiKey + `}}`

// traefikRoutes give Traefik the same route and backend, and no metrics or log.
const traefikRoutes = `
http:
  routers:
    plain: {rule: 'Host("plain.test")', service: api}
  services:
    api: {loadBalancer: {servers: [{url: %q}]}}`

// gateway sends load to one backend: directly, through the gateway, and through Traefik.
func (b *bench) gateway(ctx context.Context) {
	_, err := exec.LookPath("wrk")
	mustDo(err, "install wrk")
	b.onFleet(ctx, sandboxtest.Options{Members: []string{"one"}}, func(f *fleet) {
		backend, gateway := serveBackend(ctx, f), mustGet(f.Gateway(f.members[0].name))
		direct := &target{name: "Backend alone", url: backend, host: "plain.test"}
		plain := &target{name: "Gateway", url: gateway, host: "plain.test"}
		guarded := &target{name: "Gateway with key-auth and rate-limiting", url: gateway, host: "guarded.test"}
		if b.traefik == "" {
			b.measureInRounds(ctx, direct, plain, guarded)
			return
		}

		address, config := freeAddress(), f.file("routes.yaml", fmt.Sprintf(traefikRoutes, backend))
		traefik := &target{name: "Traefik", url: "http://" + address, host: "plain.test"}
		f.withProcess(ctx, func(ctx context.Context, _ int) { b.measureInRounds(ctx, direct, plain, traefik, guarded) }, b.traefik,
			"--entrypoints.web.address="+address, "--providers.file.filename="+config, "--global.checknewversion=false", "--global.sendanonymoususage=false")
		b.compare("Gateway", plain, traefik, 1.3, 1)
		b.compare("With plugins", guarded, traefik, 0.9, 1.1)
	})
}

// compare takes the ratios round by round, since a machine's speed drifts.
func (t *table) compare(name string, ours, traefik *target, leastRate, longestTail float64) {
	var rates, tails []float64
	for round := range gatewayRounds {
		rates = append(rates, ours.perSecond[round]/traefik.perSecond[round])
		tails = append(tails, ours.p99[round].Seconds()/traefik.p99[round].Seconds())
	}
	t.atLeast(name+": requests a second against Traefik's", median(rates), leastRate, "%.2f ×", "")
	t.atMost(name+": p99 against Traefik's", median(tails), longestTail, "%.2f ×", "")
}

// serveBackend releases the routes, and returns their backend's URL.
func serveBackend(ctx context.Context, f *fleet) string {
	f.slipway(ctx, "release", "api", "-n", "api", "-f", f.file("api.yaml", routes))
	var pods corev1.PodList
	mustDo(f.members[0].List(ctx, &pods, client.InNamespace("api")), "finding the backend")
	if len(pods.Items) != 1 {
		must(fmt.Errorf("the backend has %d pods", len(pods.Items)))
	}
	return "http://" + net.JoinHostPort(pods.Items[0].Status.PodIP, "8080")
}

// measureInRounds warms each target up until it fails no request, and then measures them in rounds.
func (t *table) measureInRounds(ctx context.Context, targets ...*target) {
	for _, target := range targets {
		pollUntil(ctx, target.name+" to answer", func() bool {
			_, err := target.wrk(ctx, time.Second)
			return err == nil
		})
	}
	for range gatewayRounds {
		for _, target := range targets {
			measured := mustGet(target.wrk(ctx, roundLength))
			log.Printf("%s: %.0f a second, p99 %s", target.name, measured.perSecond, measured.p99)
			target.perSecond, target.p99 = append(target.perSecond, measured.perSecond), append(target.p99, measured.p99)
		}
	}
	for _, target := range targets {
		t.note(target.name, "%s", target)
	}
}

func freeAddress() string {
	socket, err := net.Listen("tcp", "127.0.0.1:0")
	mustDo(err, "finding a free port")
	must(socket.Close())
	return socket.Addr().String()
}
