package web_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/verify"
	"github.com/slipway/slipway/internal/web"
)

// hub is a tenant in memory, which records commands and carries none out.
type hub struct {
	server *web.Server
	url    string

	mu        sync.Mutex
	clusters  []v1alpha1.MemberCluster
	snapshots []*report.Snapshot
	sources   []report.Source
	groups    []change.Group
	commands  []placement.Command
	down      bool
	// slow, unless nil, holds back the answer to a command until it is closed.
	slow chan struct{}
}

// serve starts a dashboard of a cluster named staging, and of production clusters named prod-0001 and so on.
func serve(t *testing.T, production int) *hub {
	t.Helper()
	h := &hub{}
	for i := range production + 1 {
		cluster := v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Name: prod(i), Labels: map[string]string{"env": "prod", "region": []string{"eu", "us", "ap"}[i%3]}}}
		if i == 0 {
			cluster.Name, cluster.Labels["env"], cluster.Labels[v1alpha1.OrderLabel] = "staging", "staging", "1"
		}
		cluster.Status.Observation = saying(v1alpha1.ReasonLeaseHeld, "The agent holds its Lease")
		h.clusters = append(h.clusters, cluster)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	verify.NoError(t, err)
	h.server = web.NewServer(h, web.Options{Accepted: func(string, placement.Command) {}, Hub: "https://hub.example.com", Tenant: v1alpha1.DefaultTenant, Invocation: explain.Invocation{Program: "slipway"}})
	h.url = h.server.URL(listener)
	ended := make(chan error)
	go func() { ended <- h.server.Serve(t.Context(), listener) }()
	t.Cleanup(func() { verify.NoError(t, <-ended) })
	return h
}

func prod(i int) string { return fmt.Sprintf("prod-%04d", i) }

func saying(reason v1alpha1.Reason, message string) v1alpha1.Observation {
	return conditions.Observe(v1alpha1.Observation{}, 0, v1alpha1.Cause{Reason: reason, Message: message}, time.Unix(0, 0))
}

// app is a Placement whose third release has passed staging, and waits for an approval. It is edited before it is published.
type app struct{ *report.Snapshot }

func (h *hub) newApp(name string) app {
	a := app{&report.Snapshot{Key: types.NamespacedName{Namespace: v1alpha1.DefaultTenant, Name: name}}}
	a.Placement = &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.DefaultTenant, Name: name}}
	a.Fleet = &report.Fleet{Tenant: &v1alpha1.Tenant{}, Clusters: h.clusters, Schedule: &v1alpha1.Schedule{}, Works: map[string]*v1alpha1.Work{}}
	began := new(metav1.Unix(1_800_000_000, 0))
	for number := int64(1); number <= 3; number++ {
		a.Releases = append(a.Releases, v1alpha1.Release{
			ObjectMeta: metav1.ObjectMeta{UID: types.UID(v1alpha1.ReleaseName(name, number))},
			Spec:       v1alpha1.ReleaseSpec{Number: number, Attempt: 1, Content: v1alpha1.Content{Revision: fmt.Sprintf("1.%d", number)}},
			Status: v1alpha1.ReleaseStatus{
				Observation: saying(v1alpha1.ReasonSucceeded, fmt.Sprintf("Release %d succeeded on %d clusters", number, len(h.clusters))),
				Phase:       v1alpha1.PhaseSucceeded, Attempt: 1, Sequence: number, Stable: number - 1, StartTime: began,
				Strategy: v1alpha1.Strategy{Stages: []v1alpha1.Stage{
					{Name: "staging", LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"env": "staging"}}, Soak: &metav1.Duration{Duration: 10 * time.Minute}},
					{Name: "production", Approval: v1alpha1.ApprovalRequired},
				}},
				Stages: []v1alpha1.StageStatus{{Clusters: 1, Healthy: 1, StartTime: began, CompletionTime: began}, {Clusters: int32(len(h.clusters) - 1)}},
			},
		})
	}
	for _, cluster := range h.clusters {
		a.Fleet.Schedule.Status.Clusters = append(a.Fleet.Schedule.Status.Clusters, cluster.Name)
		a.puts(cluster.Name, 2, v1alpha1.ReasonHealthy, "5 objects in place and healthy")
	}
	slices.Sort(a.Fleet.Schedule.Status.Clusters)
	a.puts("staging", 3, v1alpha1.ReasonHealthy, "5 objects in place and healthy")
	return a.is(v1alpha1.PhaseProgressing, v1alpha1.ReasonWaitingForApproval, "Stage production needs an approval. You can run `slipway approve "+name+" production --release 3` to let it continue")
}

func (a app) is(phase v1alpha1.Phase, reason v1alpha1.Reason, message string) app {
	status := &a.Latest().Status
	if status.Phase, status.Observation = phase, saying(reason, message); reason != v1alpha1.ReasonWaitingForApproval {
		status.Stages[1].StartTime = status.StartTime
	}
	a.Placement.Status = v1alpha1.PlacementStatus{Observation: status.Observation, LatestRelease: 3, Phase: phase}
	return a
}

func (a app) puts(cluster string, number int64, reason v1alpha1.Reason, message string) *v1alpha1.Work {
	release := a.Release(number).Reference()
	verdict := v1alpha1.VerdictFailed
	if reason.IsSettled() {
		verdict = v1alpha1.VerdictHealthy
	} else if reason.IsInProgress() {
		verdict = v1alpha1.VerdictProgressing
	}
	a.Fleet.Works[cluster] = &v1alpha1.Work{
		ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.MemberNamespace(cluster), Name: v1alpha1.WorkName(a.Key.Namespace, a.Key.Name)},
		Spec:       v1alpha1.WorkSpec{Release: release, Sequence: number, Mode: v1alpha1.ModeForward},
		Status:     v1alpha1.WorkStatus{Observation: saying(reason, message), Release: release, Verdict: verdict},
	}
	return a.Fleet.Works[cluster]
}

// pauses has a cluster's canary wait for a promotion, after some measurements.
func (a app) pauses(cluster, metric string, weight int32, values ...float64) app {
	const paused = "At step 3 of 5: Paused until someone runs `slipway promote shop`"
	rollout := v1alpha1.RolloutProgress{
		Namespace: "shop", Name: "web", Phase: v1alpha1.RolloutPaused, Reason: v1alpha1.ReasonWaitingForPromotion, Message: paused,
		StepIndex: new(int32(2)), Step: "step 3 of 5", Weight: &weight,
	}
	for i, value := range values {
		rollout.Readings = append(rollout.Readings, v1alpha1.Reading{
			Metric: metric, Phase: v1alpha1.AnalysisSuccessful, Number: strconv.FormatFloat(value, 'g', -1, 64), At: metav1.Unix(int64(10*i), 0),
		})
	}
	a.puts(cluster, 3, v1alpha1.ReasonWaitingForPromotion, "Rollout shop/web: "+paused).Status.Rollouts = []v1alpha1.RolloutProgress{rollout}
	return a.is(v1alpha1.PhaseProgressing, v1alpha1.ReasonWaitingForCluster, "Stage production waits for "+cluster)
}

// publish puts apps in place of all that the hub had.
func (h *hub) publish(apps ...app) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.snapshots = nil
	for _, a := range apps {
		h.snapshots = append(h.snapshots, a.Snapshot)
		for _, work := range a.Fleet.Works {
			h.server.Changed(work, false)
		}
	}
	h.server.Changed(nil, false)
}

func (h *hub) edit(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
}

func (h *hub) given() (commands []placement.Command) {
	h.edit(func() { commands = slices.Clone(h.commands) })
	return commands
}

func (h *hub) All(context.Context) (*report.All, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return &report.All{Snapshots: h.snapshots, Sources: h.sources, Fleet: &report.Fleet{Tenant: &v1alpha1.Tenant{}, Clusters: h.clusters}}, nil
}

func (h *hub) Snapshot(_ context.Context, name string) (*report.Snapshot, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if i := slices.IndexFunc(h.snapshots, func(s *report.Snapshot) bool { return s.Key.Name == name }); i >= 0 {
		return h.snapshots[i], nil
	}
	return &report.Snapshot{}, nil
}

func (h *hub) Ping(context.Context) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.down {
		return errors.New("connection refused")
	}
	return nil
}

func (h *hub) Diff(context.Context, *v1alpha1.Release, *v1alpha1.Release) ([]change.Group, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.down {
		return nil, errors.New("connection refused")
	}
	return h.groups, nil
}

func (h *hub) Do(ctx context.Context, _ string, command placement.Command) error {
	var slow chan struct{}
	if h.edit(func() { slow = h.slow }); slow != nil {
		<-slow
	}
	err := cmp.Or(command.Validate(), h.Ping(ctx))
	if err == nil {
		h.edit(func() { h.commands = append(h.commands, command) })
	}
	return err
}
