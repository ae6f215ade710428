//go:build cluster

package cluster_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sandbox/demoservice"
)

var shop = client.ObjectKey{Namespace: "shop", Name: "shop"}

// disturbance happens while a canary has some of the traffic.
type disturbance func(t *testing.T, version string)

func undisturbed(*testing.T, string) {}

func (s *site) release(t *testing.T, version, errorRate string) *command {
	manifests := testdata(t, "shop.yaml", "VERSION", version, "ERROR_RATE", errorRate, "PROMETHEUS", s.prometheus)
	return start(t, manifests, filepath.Join(*programs, "slipway"), "release", "shop", "--context="+*hubContext, "-f", "-", "-n", "shop", "--revision", version, "--placement", "test/cluster/testdata/placement.yaml")
}

func (s *site) releasesFirst(t *testing.T) {
	s.release(t, "v1", "0").exits(0, "succeeded")
	s.serves(t, "v1")
}

func (s *site) promotes(t *testing.T, version string, disturb disturbance) {
	load := s.startLoad(t, "")
	release := s.release(t, version, "0")
	s.awaitSplit(t, load, version)
	disturb(t, version)
	release.exits(0, "succeeded")
	s.settlesOn(t, version)
	for answer, count := range load.stop(t) {
		if answer.status != http.StatusOK {
			t.Errorf("%d requests failed with %+v", count, answer)
		}
	}
}

func (s *site) rejects(t *testing.T, version, stable string, disturb disturbance) {
	load := s.startLoad(t, "")
	release := s.release(t, version, "0.5")
	s.awaitSplit(t, load, version)
	disturb(t, version)
	release.exits(1, "error-rate", "back on release")
	slipway(t, "status", "shop").exits(0, "RolledBack")
	s.settlesOn(t, stable)
	answers := load.stop(t)
	for answer, count := range answers {
		if answer.status != http.StatusOK && answer.version != version {
			t.Errorf("%d requests that the bad version did not answer failed with %+v", count, answer)
		}
	}
	if bad := answers[answer{version, http.StatusOK}] + answers[answer{version, http.StatusInternalServerError}]; 3*bad > answers[answer{stable, http.StatusOK}] {
		t.Errorf("the bad version had more than its share: %v", answers)
	}
}

// awaitSplit waits until Traefik sends requests to a new version while the route gives it a part of them.
func (s *site) awaitSplit(t *testing.T, load *load, version string) {
	t.Helper()
	eventually(t, func() error {
		var route gatewayv1.HTTPRoute
		must(t, s.Get(t.Context(), shop, &route))
		answers, backends := load.answers(), route.Spec.Rules[0].BackendRefs
		if weight := *backends[1].Weight; weight != 20 || answers[answer{version, http.StatusOK}] == 0 {
			return fmt.Errorf("the canary's weight is %d, and the answers are %v", weight, answers)
		}
		return nil
	})
}

// settlesOn waits until no other version has a pod, so that the load has seen those go too.
func (s *site) settlesOn(t *testing.T, version string) {
	t.Helper()
	eventually(t, func() error {
		var pods corev1.PodList
		must(t, s.List(t.Context(), &pods, client.InNamespace(shop.Namespace)))
		var versions []string
		for _, pod := range pods.Items {
			versions = append(versions, pod.Labels["version"])
		}
		if !slices.Equal(versions, []string{version, version}) {
			return fmt.Errorf("the pods are of %v, want two of %s", versions, version)
		}
		return nil
	})
	s.serves(t, version)
}

func (s *site) serves(t *testing.T, version string) {
	t.Helper()
	eventually(t, func() error {
		for range 20 {
			if got := s.ask(""); got != (answer{version, http.StatusOK}) {
				return fmt.Errorf("the shop answers %+v, want %s", got, version)
			}
		}
		return nil
	})
}

func (s *site) shopPods(t *testing.T) (uids []string) {
	var pods corev1.PodList
	must(t, s.List(t.Context(), &pods, client.InNamespace(shop.Namespace)))
	for _, pod := range pods.Items {
		if pod.DeletionTimestamp == nil {
			uids = append(uids, string(pod.UID))
		}
	}
	return uids
}

func (s *site) awaitHealthy(t *testing.T) {
	t.Helper()
	eventually(t, func() error {
		var work v1alpha1.Work
		err := s.hub.Get(t.Context(), client.ObjectKey{Namespace: v1alpha1.MemberNamespace(member), Name: "slipway.shop"}, &work)
		if err == nil && work.CurrentVerdict() != v1alpha1.VerdictHealthy {
			return errors.New("the cluster is not healthy: " + work.Status.Ready().Message)
		}
		return err
	})
}

// answer has the error in place of the version if there was no response.
type answer struct {
	version string
	status  int
}

// ask sends a request through Traefik. The shop's route takes any host that no other route names.
func (s *site) ask(host string) answer {
	request := &http.Request{URL: &url.URL{Scheme: "http", Host: s.traefik}, Host: host}
	response, err := (&http.Client{Timeout: 20 * time.Second}).Do(request)
	if err != nil {
		return answer{version: err.Error()}
	}
	defer response.Body.Close() //nolint:errcheck // It was only read.
	var body demoservice.Answer
	_ = json.NewDecoder(response.Body).Decode(&body) // Traefik's own answers name no version.
	return answer{body.Version, response.StatusCode}
}

// load is about 50 requests a second, until it is stopped or its test ends.
type load struct {
	cancel context.CancelFunc
	done   sync.WaitGroup

	mu    sync.Mutex
	tally map[answer]int
}

func (s *site) startLoad(t *testing.T, host string) *load {
	ctx, cancel := context.WithTimeout(t.Context(), 3*waitTimeout)
	l := &load{cancel: cancel, tally: map[answer]int{}}
	l.done.Go(func() {
		for tick := time.Tick(20 * time.Millisecond); ctx.Err() == nil; <-tick {
			got := s.ask(host)
			l.mu.Lock()
			l.tally[got]++
			l.mu.Unlock()
		}
	})
	return l
}

func (l *load) answers() map[answer]int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.tally)
}

func (l *load) stop(t *testing.T) map[answer]int {
	l.cancel()
	l.done.Wait()
	t.Logf("Answers by version and status: %v", l.tally)
	return l.tally
}
