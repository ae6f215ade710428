package sim

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sim/world"
)

const replicaHost = "gateway.invalid"

// shopTraffic is the requests to a cluster's application.
type shopTraffic struct {
	world.Traffic
	perSecond float64
	// errorRates are by the label "version".
	errorRates map[string]float64
	// servedBefore is, for each AnalysisRun, how many requests the canary Service had had when the run was made.
	servedBefore map[types.UID]float64
}

func (f *fleet) evidenceCommands() map[string]command {
	return map[string]command{
		"traffic": {usage: "CLUSTER PER-SECOND", run: f.onShop(f.setTraffic)},
		"errors":  {usage: "CLUSTER VERSION PERCENT", run: f.onShop(f.setErrors)},
		"restart-gateway": {usage: "CLUSTER", run: f.onShop(func(s *shopSite, _ []string) error {
			s.traffic.Restart(time.Now())
			return nil
		})},
	}
}

// setTraffic also starts the gateway's replica.
func (f *fleet) setTraffic(s *shopSite, args []string) (err error) {
	if s.traffic.perSecond, err = strconv.ParseFloat(args[0], 64); err != nil {
		return err
	}
	s.steerTraffic()
	f.ensureNamespace(s.site, v1alpha1.GatewayNamespace)
	return client.IgnoreAlreadyExists(s.person.Create(f.ctx, &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: v1alpha1.GatewayNamespace, Name: "replica", Labels: map[string]string{v1alpha1.ReplicaLabel: "true"},
			Annotations: map[string]string{v1alpha1.MetricsAnnotation: "http://" + replicaHost},
		},
		Spec: coordinationv1.LeaseSpec{RenewTime: new(metav1.NowMicro()), LeaseDurationSeconds: new(int32(math.MaxInt32))},
	}))
}

func (f *fleet) setErrors(s *shopSite, args []string) error {
	s.traffic.errorRates[args[0]] = float64(f.number(args[1])) / 100
	s.steerTraffic()
	return nil
}

// steerTraffic is called whenever the route, a selector or the load has changed.
func (s *shopSite) steerTraffic() {
	canary, loads := float64(weightOf(s.gateway.Served))/100, map[string]world.Load{}
	for service, share := range map[string]float64{world.Shop: 1 - canary, world.ShopCanary: canary} {
		loads[service] = world.Load{PerSecond: share * s.traffic.perSecond, ErrorRate: s.traffic.errorRates[s.versions[s.selected(service)].Image()]}
	}
	s.traffic.Follow(loads, time.Now())
}

// answer serves the gateway's metrics, and Prometheus.
func (s *shopSite) answer(request *http.Request) (*http.Response, error) {
	if request.URL.Host != replicaHost {
		return s.prometheus(request)
	}
	s.measuredGood.Insert(s.selected(world.ShopCanary)) // The rules for counts say whether it may pass.
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(s.traffic.Page(time.Now()))), Request: request}, nil
}

// verdictsOutcome has a line like "shop-2 in stage all: step 2 Successful" for each metric that a stage has counted.
func (f *fleet) verdictsOutcome() (lines []string) {
	for _, release := range every[v1alpha1.Release](f.hub) {
		for _, stage := range release.Status.Stages {
			for _, record := range stage.Evidence {
				line := fmt.Sprintf("%s in stage %s: step %d %s", release.Name, stage.Name, record.StepIndex+1, cmp.Or(record.Phase, "has no verdict"))
				if record.WithoutEvidence {
					line += " without evidence"
				}
				lines = append(lines, line)
			}
		}
	}
	return lines
}
