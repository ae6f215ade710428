package web_test

import (
	"cmp"
	"context"
	"errors"
	"net"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/change"
	"github.com/slipway/slipway/internal/placement/diff"
	"github.com/slipway/slipway/internal/placement/explain"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/verify"
	"github.com/slipway/slipway/internal/web"
	"github.com/slipway/slipway/internal/web/webtest"
)

// hub is a tenant in memory, which records commands and carries none out.
type hub struct {
	url string
	// clusters and others, such as Sources, are published with the apps.
	clusters []v1alpha1.MemberCluster
	others   []client.Object

	mu       sync.Mutex
	objects  []client.Object
	changed  chan struct{}
	diff     diff.Diff
	commands []placement.Command
	freezes  []v1alpha1.FreezeSpec
	ended    []string
	down     error
	// slow, unless nil, holds back the answer to a command until it is closed.
	slow chan struct{}
}

var errDown = &net.OpError{Op: "dial", Err: errors.New("connection refused")}

// serve starts a dashboard of a cluster named staging, and of production clusters named prod-0001 and so on.
func serve(t *testing.T, production int) *hub {
	t.Helper()
	h := &hub{changed: make(chan struct{}), diff: diff.Diff{Groups: []change.Group{{Unchanged: 4, Objects: []change.Object{}}}}}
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
	h.publish()
	server := web.NewLocal(&web.User{Name: "alice", Objects: h, In: func(string) web.Commands { return h }}, web.Options{
		Accepted: func(_, _, _ string) {}, Hub: "https://hub.example.com", Tenant: v1alpha1.DefaultTenant, Invocation: explain.Invocation{Program: "slipway"},
	})
	h.url = server.URL(listener)
	ended := make(chan error)
	go func() { ended <- server.Serve(t.Context(), listener) }()
	t.Cleanup(func() { verify.NoError(t, <-ended) })
	return h
}

// open loads the address that the dashboard prints, and then goes to a fragment.
func (h *hub) open(b webtest.Tab, fragment string) {
	b.Do(chromedp.Navigate(h.url))
	b.Shows("#link", "Live")
	b.Go(fragment)
}

// publish puts apps in place of all that the hub had.
func (h *hub) publish(apps ...app) {
	objects := append(slices.Clone(h.others), &v1alpha1.Tenant{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.DefaultTenant}})
	for _, cluster := range h.clusters {
		objects = append(objects, &cluster)
	}
	for _, a := range apps {
		objects = append(objects, a.objects()...)
	}
	h.edit(func() { h.objects = objects })
}

func (h *hub) edit(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
	close(h.changed)
	h.changed = make(chan struct{})
}

func (h *hub) given() (commands []placement.Command) {
	h.edit(func() { commands = slices.Clone(h.commands) })
	return commands
}

func (h *hub) Changed() <-chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.changed
}

func (h *hub) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, object := range h.objects {
		if reflect.TypeOf(object) == reflect.TypeOf(into) && client.ObjectKeyFromObject(object) == key {
			reflect.ValueOf(into).Elem().Set(reflect.ValueOf(object).Elem())
			return h.down
		}
	}
	return cmp.Or[error](h.down, apierrors.NewNotFound(schema.GroupResource{}, key.Name))
}

func (h *hub) List(_ context.Context, list client.ObjectList, options ...client.ListOption) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	asked, kind := new(client.ListOptions).ApplyOptions(options), reflect.ValueOf(list).Elem().FieldByName("Items").Type().Elem()
	var found []runtime.Object
	for _, object := range h.objects {
		if reflect.TypeOf(object).Elem() == kind && (asked.Namespace == "" || asked.Namespace == object.GetNamespace()) &&
			(asked.LabelSelector == nil || asked.LabelSelector.Matches(labels.Set(object.GetLabels()))) {
			found = append(found, object)
		}
	}
	return cmp.Or(h.down, meta.SetList(list, found))
}

func (h *hub) Diff(context.Context, placement.DiffQuery) (diff.Diff, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.diff, h.down
}

func (h *hub) Do(_ context.Context, _ string, command placement.Command) (err error) {
	var slow chan struct{}
	if h.edit(func() { slow = h.slow }); slow != nil {
		<-slow
	}
	h.edit(func() {
		if err = cmp.Or(command.Validate(), h.down); err == nil {
			h.commands = append(h.commands, command)
		}
	})
	return err
}

func (h *hub) Freeze(_ context.Context, _ string, spec v1alpha1.FreezeSpec, _ time.Time) (placement.Frozen, error) {
	h.edit(func() { h.freezes = append(h.freezes, spec) })
	return placement.Frozen{}, nil
}

func (h *hub) EndFreeze(_ context.Context, seen report.Freeze) error {
	h.edit(func() { h.ended = append(h.ended, seen.Name) })
	return nil
}
