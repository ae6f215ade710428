package main

import (
	"context"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1apply "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	valueSize = 1024
	allAtOnce = `{apiVersion: slipway.dev/v1alpha1, kind: Placement, spec: {strategy: {stages: [{name: all, maxConcurrency: 100%}]}}}`
)

func threeMembers() []string { return []string{"one", "two", "three"} }

// payload is ConfigMaps of random text, and the name of their namespace and Placement.
type payload struct {
	name   string
	values []string
	random *rand.ChaCha8
}

func newPayload(name string, objects int) *payload {
	var seed [32]byte
	copy(seed[:], name)
	p := &payload{name: name, values: make([]string, objects), random: rand.NewChaCha8(seed)}
	for i := range p.values {
		p.change(i)
	}
	return p
}

func (p *payload) change(i int) {
	value := make([]byte, valueSize/2)
	_, _ = p.random.Read(value) // It never fails.
	p.values[i] = hex.EncodeToString(value)
}

func configMapName(i int) string { return fmt.Sprintf("map-%05d", i) }

func (p *payload) manifest(i int) string {
	return fmt.Sprintf("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: %s\ndata:\n  value: %q", configMapName(i), p.values[i])
}

// command writes the payload and more manifests to files, and returns the arguments that release them.
func (p *payload) command(f *fleet, placement string, more ...string) []string {
	for i := range p.values {
		more = append(more, p.manifest(i))
	}
	manifests := f.file(p.name+".yaml", strings.Join(more, "\n---\n"))
	return []string{"release", p.name, "-n", p.name, "-f", manifests, "--placement", f.file(p.name+"-placement.yaml", placement)}
}

// submit starts a release of the payload and more manifests, and does not wait for it.
func (p *payload) submit(ctx context.Context, f *fleet, placement string, more ...string) {
	f.slipway(ctx, append(p.command(f, placement, more...), "--wait=false")...)
}

// release times the command from its start to its end, and then checks the members.
func (p *payload) release(ctx context.Context, f *fleet) time.Duration {
	args := p.command(f, allAtOnce)
	took := f.timed(ctx, fmt.Sprintf("Release of %d", len(p.values)), func() { f.slipway(ctx, args...) })
	f.onMembers(ctx, p.check)
	return took
}

// baseline times a plain server-side apply of the payload to all members at once.
func (p *payload) baseline(ctx context.Context, f *fleet) time.Duration {
	return f.timed(ctx, fmt.Sprintf("Baseline of %d", len(p.values)), func() {
		f.onMembers(ctx, func(ctx context.Context, member cluster) {
			must(member.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: p.name}}))
			forEach(ctx, len(p.values), func(ctx context.Context, i int) {
				must(member.Apply(ctx, corev1apply.ConfigMap(configMapName(i), p.name).WithData(map[string]string{"value": p.values[i]})))
			})
		})
	})
}

func (p *payload) check(ctx context.Context, member cluster) {
	var found corev1.ConfigMapList
	mustDo(member.List(ctx, &found, client.InNamespace(p.name)), "checking %s", member.name)
	values := map[string]string{}
	for _, configMap := range found.Items {
		values[configMap.Name] = configMap.Data["value"]
	}
	for i, value := range p.values {
		if values[configMapName(i)] != value {
			must(fmt.Errorf("%s lacks the released %s", member.name, configMapName(i)))
		}
	}
}

// arrival starts to watch for one ConfigMap to get the payload's current value on all the members.
func (p *payload) arrival(ctx context.Context, i int, members ...cluster) seenAt {
	value := p.values[i]
	var watches []seenAt
	for _, member := range members {
		watches = append(watches, expect(ctx, member, &corev1.ConfigMapList{}, func(found *corev1.ConfigMap) bool { return found.Data["value"] == value },
			client.InNamespace(p.name), client.MatchingFields{"metadata.name": configMapName(i)}))
	}
	return func() time.Time {
		times := make([]time.Time, len(watches))
		for m, seen := range watches {
			times[m] = seen()
		}
		return slices.MaxFunc(times, time.Time.Compare)
	}
}
