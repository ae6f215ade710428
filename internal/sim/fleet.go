// Package sim simulates a fleet. It runs the real hub and agents against in-memory API servers, driven by a script, and
// checks the release rules after every write. docs/internals/simulator.md describes it.
package sim

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent"
	"github.com/slipway/slipway/internal/agent/work"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub"
	"github.com/slipway/slipway/internal/hub/rbac"
	"github.com/slipway/slipway/internal/install"
	"github.com/slipway/slipway/internal/rollout/analysis/compose"
	"github.com/slipway/slipway/internal/sim/engine"
	"github.com/slipway/slipway/internal/sim/store"
	"github.com/slipway/slipway/internal/sim/world"
)

const (
	tenant        = v1alpha1.DefaultTenant
	leaseDuration = time.Minute
	restartDelay  = time.Second
)

// NewKinds builds the kinds that simulations serve from Slipway's CRDs. Any number of simulations may share the result.
func NewKinds() (*store.Kinds, error) {
	crds, err := install.Definitions()
	if err != nil {
		return nil, err
	}
	kinds, err := store.NewKinds(wiring.NewScheme(), crds)
	if err == nil {
		kinds.Untrack("MemberCluster", "Tenant", "Placement", "Release", "Schedule", "Approval", "Envelope", "Freeze", "Work", "Inventory", "Lease", "Role", "RoleBinding", "Secret")
		kinds.Untrack("Consumer", "ConsumerGroup", "GatewayPlugin", "PluginBinding", "Event", "DiffRequest", "Source", "ReplicaSet", "Pod", "AnalysisRun")
	}
	return kinds, err
}

// fleet is one simulation.
type fleet struct {
	*engine.Engine
	ctx     context.Context
	hub     *site
	members []*site
	// gateways are clusters outside the fleet, for the binding controller.
	gateways []*site
	// standalone are clusters without a hub, for Rollouts.
	standalone []*site
	programs   []*program
	// repositories are those of the Sources, by name.
	repositories map[string]*repository

	// contents are the parts of each content that was uploaded.
	contents map[v1alpha1.Digest][]world.Part
	// charts are those of them that have a chart.
	charts sets.Set[v1alpha1.Digest]
	// shipped are the contents that have a Rollout instead, and shopOptions the last one's options.
	shipped     map[v1alpha1.Digest]world.ShopVersion
	shopOptions []string
	// withoutCanary are those of them whose canary is turned off.
	withoutCanary sets.Set[v1alpha1.Digest]
	backup        store.Backup
	history       history
	injector      injector
	trace         *Trace
	// user is who gives the current command, if the script says.
	user v1alpha1.Username
}

// site is one simulated cluster, which is the hub or a member, and what runs on it.
type site struct {
	*engine.Cluster
	side     wiring.Side
	kinds    *store.Kinds
	person   client.Client
	defects  world.Defects
	world    *engine.Process
	programs []*program
	// shop is nil unless it runs Rollouts.
	shop     *shopSite
	analysis analysisSite
	// disturbedAt is when a person last broke or changed something there.
	disturbedAt time.Time
	// nodes is the node count that its agent reports.
	nodes  int
	charts *chartHistory
}

// role is which part of Slipway a program is.
type role string

const (
	hubRole     role = "hub"
	agentRole   role = "agent"
	gatewayRole role = "gateway"
	rolloutRole role = "rollouts"
)

// program is a part of Slipway, such as the hub or one agent. It has its host's name.
type program struct {
	*engine.Host
	role role
	site *site
	// process is the leader, and deposed an earlier one that may still be running.
	process, deposed *engine.Process
}

func newFleet(ctx context.Context, kinds *store.Kinds, trace *Trace, injection Injection) *fleet {
	f := &fleet{Engine: engine.New(kinds), ctx: ctx, charts: sets.New[v1alpha1.Digest](), contents: map[v1alpha1.Digest][]world.Part{}, history: newHistory(), trace: trace}
	f.shipped, f.withoutCanary = map[v1alpha1.Digest]world.ShopVersion{}, sets.New[v1alpha1.Digest]()
	f.injector = injector{injection: injection, fired: map[string]int{}}
	f.Intercept, f.OnWrite = f.intercept, f.onWrite
	f.hub = f.newSite("hub", wiring.Hub, func(env wiring.Environment, site *site) []wiring.Controller {
		return []wiring.Controller{world.GarbageCollector(env, kinds, site.Store, wiring.Hub,
			&corev1.Namespace{}, &rbacv1.Role{}, &rbacv1.RoleBinding{}, &v1alpha1.MemberCluster{}, &v1alpha1.Placement{}, &v1alpha1.Release{}, &v1alpha1.Schedule{})}
	})
	f.hub.Authorize = f.authorize
	f.launch(hubRole, f.hub, f.hub.host("hub", func(p *engine.Process) []wiring.Controller {
		return hub.Controllers(environment(p, wiring.Hub), hubObjects{newKindWatches(p, kinds, wiring.Hub)})
	}))
	f.ensureNamespace(f.hub, tenant)
	f.Fail(f.hub.person.Create(ctx, &v1alpha1.Tenant{
		ObjectMeta: metav1.ObjectMeta{Name: tenant},
		Spec:       v1alpha1.TenantSpec{ServiceAccount: v1alpha1.ServiceAccountReference{Namespace: "slipway-system", Name: "slipway-applier"}},
	}))
	return f
}

func environment(p *engine.Process, side wiring.Side) wiring.Environment {
	return wiring.Environment{API: p.API(side), Clock: p.Host, Runner: p}
}

func (f *fleet) newSite(name string, side wiring.Side, controllers func(wiring.Environment, *site) []wiring.Controller) *site {
	s := &site{Cluster: f.NewCluster(name), side: side, kinds: f.Kinds, defects: world.Defects{}, nodes: 1}
	s.charts = &chartHistory{passwords: map[v1alpha1.ReleaseReference]string{}, completed: sets.New[hookRun](), failed: sets.New[hookRun]()}
	s.analysis = analysisSite{metrics: map[string]metrics{}, runs: map[string]*pastRun{}}
	s.person = f.Person(s.Cluster)
	s.Admit = func(object *unstructured.Unstructured) error {
		refusal := cmp.Or(s.defects.Admit(object), world.Shrinks(object, s.Get("PersistentVolumeClaim", object.GetNamespace(), object.GetName())))
		if part, _ := world.PartOf(object); refusal != nil {
			f.history.part(name, part.Name).refused.Insert(part.Version)
		}
		// A node port that is taken is not recorded as a reason to fail, because the agent must free it.
		return cmp.Or(refusal, world.TakesNodePort(object, s.Objects(f.Kinds.Named("Service")).Sorted()))
	}
	s.world = f.Start(s.host("kubernetes", func(p *engine.Process) []wiring.Controller { return controllers(environment(p, side), s) }))
	return s
}

// host returns a host for a program that connects to this cluster only.
func (s *site) host(name string, program func(*engine.Process) []wiring.Controller) *engine.Host {
	return &engine.Host{Name: name, Sides: map[wiring.Side]*engine.Connection{s.side: {Cluster: s.Cluster}}, Program: program}
}

func (f *fleet) ensureNamespace(s *site, name string) {
	f.Fail(client.IgnoreAlreadyExists(s.person.Create(f.ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})))
}

// addMember starts a cluster and the programs on it.
func (f *fleet) addMember(name string) {
	member := f.newSite(name, wiring.Member, func(env wiring.Environment, site *site) []wiring.Controller {
		return append(world.Workloads(env, site.defects), site.statefulSets().Controller(env))
	})
	f.members = append(f.members, member)
	f.ensureNamespace(member, v1alpha1.SystemNamespace)
	f.launch(agentRole, member, &engine.Host{
		Name: name,
		Sides: map[wiring.Side]*engine.Connection{
			wiring.Hub:    {Cluster: f.hub.Cluster, Namespace: v1alpha1.MemberNamespace(name)},
			wiring.Member: {Cluster: member.Cluster},
		},
		Program: func(p *engine.Process) []wiring.Controller {
			asTenant := p.Client(wiring.Member)
			return agent.Controllers(work.Environment{
				Cluster: name, Hub: member.hubOfAgent(p), Member: p.API(wiring.Member), Clock: p.Host, Runner: p,
				As:     func(string) (client.Client, error) { return asTenant, nil },
				Placed: placed{newKindWatches(p, f.Kinds, wiring.Member)}, Kinds: world.KindsOfParts, Charts: member.charts, Metrics: compose.Stages{},
			}, leaseDuration, member.measure, func() { f.crash(f.program(name)) })
		},
	})
}

func (s *site) statefulSets() world.StatefulSets {
	return world.StatefulSets{Store: s.Store, Defects: s.defects}
}

func (s *site) measure(context.Context) (v1alpha1.Properties, error) {
	return v1alpha1.Properties{v1alpha1.NodeCount: strconv.Itoa(s.nodes)}, nil
}

func (f *fleet) launch(role role, site *site, host *engine.Host) {
	p := &program{Host: host, role: role, site: site, process: f.Start(host)}
	f.programs, site.programs = append(f.programs, p), append(site.programs, p)
}

// crash kills a program's leader. A new one starts a moment later, unless the cluster is down.
func (f *fleet) crash(p *program) {
	p.process.Kill()
	f.After(restartDelay, func() { f.revive(p) })
}

func (f *fleet) revive(p *program) {
	if p.process.Dead() && !p.site.Down {
		p.process = f.Start(p.Host)
	}
}

// programOf is nil for a person's request, and for one of Kubernetes' own controllers.
func (f *fleet) programOf(call engine.Call) *program {
	return first(f.programs, func(p *program) bool { return call.Process != nil && p.Host == call.Process.Host })
}

func (f *fleet) program(name string) *program {
	return first(f.programs, func(p *program) bool { return p.Name == name })
}

func (f *fleet) sites() []*site {
	return slices.Concat([]*site{f.hub}, f.members, f.gateways, f.standalone)
}

func (f *fleet) site(name string) *site {
	return first(f.sites(), func(s *site) bool { return s.Name == name })
}

// first is nil if no item matches.
func first[T any](items []*T, matches func(*T) bool) *T {
	if i := slices.IndexFunc(items, matches); i >= 0 {
		return items[i]
	}
	return nil
}

// authorize models the only RBAC that the hub changes during a release: which content an agent may read.
func (f *fleet) authorize(call engine.Call) error {
	if p := f.programOf(call); p == nil || p.role != agentRole || call.Kind.Kind != "Secret" || f.mayRead(p.site.Name, call.Key.Name) {
		return nil
	}
	return apierrors.NewForbidden(call.Kind.Resource, call.Key.Name, errors.New("no role allows it"))
}

func (f *fleet) mayRead(cluster, secret string) bool {
	return slices.ContainsFunc(every[rbacv1.RoleBinding](f.hub), func(binding *rbacv1.RoleBinding) bool {
		role := stored[rbacv1.Role](f.hub, tenant, binding.RoleRef.Name)
		return role != nil && slices.Contains(binding.Subjects, rbac.MemberSubject(cluster)) &&
			slices.ContainsFunc(role.Rules, func(rule rbacv1.PolicyRule) bool {
				return len(rule.ResourceNames) == 0 || slices.Contains(rule.ResourceNames, secret)
			})
	})
}
