package plan_test

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/controller/planning"
	"github.com/slipway/slipway/internal/hub/sources/plan"
	"github.com/slipway/slipway/internal/verify"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func observe(t *testing.T, spec string, placements ...string) plan.Observed {
	t.Helper()
	observed := plan.Observed{
		Source: verify.YAML[*v1alpha1.Source](t, "{metadata: {name: repo, namespace: team, uid: one}, spec: {"+spec+"}}"),
		Tenant: verify.YAML[*v1alpha1.Tenant](t, "{metadata: {name: team}}"),
	}
	for _, text := range placements {
		observed.Placements = append(observed.Placements, verify.YAML[v1alpha1.Placement](t, text))
	}
	return observed
}

func TestTheWaitAfterFailures(t *testing.T) {
	outage := &builder.Failure{Reason: v1alpha1.ReasonSourceUnreachable}
	for name, c := range map[string]struct {
		interval string
		failure  *builder.Failure
		times    int
		want     time.Duration
	}{
		"no failure":                  {"1m", nil, 3, time.Minute},
		"one outage":                  {"1h", outage, 1, 2 * time.Second},
		"a longer outage":             {"1m", outage, 4, 16 * time.Second},
		"an endless outage":           {"1m", outage, 200, 5 * time.Minute},
		"the same, with few polls":    {"1h", outage, 200, time.Hour},
		"a missing branch":            {"1m", &builder.Failure{Reason: v1alpha1.ReasonRevisionNotFound}, 9, time.Minute},
		"a missing Secret":            {"1h", &builder.Failure{Reason: v1alpha1.ReasonSecretInvalid}, 9, 5 * time.Second},
		"a Retry-After":               {"1m", &builder.Failure{Reason: v1alpha1.ReasonRateLimited, RetryAfter: 20 * time.Minute}, 1, 20 * time.Minute},
		"a Retry-After of many years": {"1m", &builder.Failure{Reason: v1alpha1.ReasonRateLimited, RetryAfter: 1 << 62}, 1, time.Hour},
	} {
		observed, waits := observe(t, "git: {}, interval: "+c.interval), sets.New[time.Duration]()
		for i := range 10 {
			observed.Source.Name = fmt.Sprint("repo-", i)
			memory := plan.Memory{}.For(observed, start)
			for range c.times {
				memory = memory.AfterPoll(observed, plan.Poll{Failure: c.failure}, start)
			}
			wait := plan.NextPass(observed, memory, start).Sub(start)
			if waits.Insert(wait); wait < c.want || wait > c.want+c.want/10 {
				t.Errorf("%s: the wait is %s, want %s and up to a tenth more", name, wait, c.want)
			}
		}
		verify.Equal(t, name+": the different waits of ten Sources", len(waits), 10)
	}
}

func TestWhichFailedFetchesAreRepeated(t *testing.T) {
	for _, c := range []struct {
		spec     string
		reason   v1alpha1.Reason
		repeated bool
	}{
		{"git: {}", v1alpha1.ReasonSourceTooLarge, false},
		{"git: {}", v1alpha1.ReasonVerificationFailed, false},
		{"oci: {}", v1alpha1.ReasonVerificationFailed, true},
		{"git: {}", v1alpha1.ReasonAuthenticationFailed, true},
	} {
		observed := observe(t, c.spec+", verify: {secretRef: {name: keys}}")
		resolved := plan.Resolved{Input: builder.Input{Source: builder.Source{Spec: observed.Source.Spec}}, Secrets: plan.Secrets{"keys": {}}}
		job, _ := plan.NextJob(observed, plan.Memory{}, resolved)
		memory := plan.Memory{}.AfterPoll(observed, plan.Poll{Failure: &builder.Failure{Reason: c.reason}, Job: job.ID}, start)
		job, poll := plan.NextJob(observed, memory, resolved)
		verify.Equal(t, fmt.Sprint("whether it is fetched again, and still failed, after ", c), []bool{job != nil, poll.Failure != nil}, []bool{c.repeated, !c.repeated})

		resolved.Secrets["keys"].ResourceVersion = "2"
		job, _ = plan.NextJob(observed, memory, resolved)
		verify.Equal(t, fmt.Sprint("whether it is fetched with a new key after ", c), job != nil, true)
	}
}

func TestANewPlacementOverTheLimitDisplacesNone(t *testing.T) {
	placements := []string{`{metadata: {name: a-new-one, creationTimestamp: "2026-01-01T00:00:00Z"}, spec: {source: {name: repo}}}`}
	for i := range v1alpha1.MaxSourceBuilds {
		placements = append(placements, fmt.Sprintf("{metadata: {name: old-%d}, spec: {source: {name: repo}}}", i))
	}
	observed := observe(t, "git: {}", placements...)
	job, _ := plan.NextJob(observed, plan.Memory{}, plan.Resolved{})
	built, _ := job.Finish(observed, builder.Response{Targets: make([]builder.Result, len(job.Targets))}, start)
	status := plan.Record(observed, plan.Memory{}.AfterPoll(observed, plan.Poll{Built: built}, start), start).Status
	verify.Equal(t, "the builds", len(status.Builds), v1alpha1.MaxSourceBuilds)
	verify.Equal(t, "the cause", []string{string(status.Cause.Reason), status.Cause.Object.Name}, []string{"SourceTooLarge", "a-new-one"})
}

// writesOf returns the actions of a plan that change something.
func writesOf(planned planning.Plan) (writes []planning.Action) {
	for _, step := range planned.Steps {
		for _, action := range step {
			if action.Verb != planning.Confirm {
				writes = append(writes, action)
			}
		}
	}
	return writes
}

func TestApplyingToAnExistingPlacement(t *testing.T) {
	const applied = "annotations: {slipway.dev/applied-by: repo}"
	apply := func(live, spec string) ([]planning.Action, v1alpha1.Cause) {
		observed := observe(t, "git: {}, placements: {path: fleet}", live)
		observed.Source.Status.Revision = &v1alpha1.SourceRevision{}
		observed.Sources = []v1alpha1.Source{verify.YAML[v1alpha1.Source](t, "{metadata: {name: rival}, spec: {placements: {path: fleet}}}")}
		file := verify.YAML[map[string]any](t, "{apiVersion: slipway.dev/v1alpha1, kind: Placement, metadata: {name: shop}, spec: {"+spec+"}}")
		planned, cause := plan.Apply(observed, []*unstructured.Unstructured{{Object: file}})
		return writesOf(planned), cause
	}
	for name, c := range map[string]struct{ live, spec, want string }{
		"released content stays": {
			"{metadata: {name: shop, labels: {team: a}}, spec: {content: {revision: v1}}}", "suspend: true",
			"{metadata: {name: shop, labels: {team: a}, " + applied + "}, spec: {content: {revision: v1}, suspend: true}}",
		},
		"a source replaces it": {
			"{metadata: {name: shop, labels: {team: a}, annotations: {slipway.dev/applied-by: gone, slipway.dev/prune: 'false'}}, spec: {content: {revision: v1}}}", "source: {name: app}",
			"{metadata: {name: shop, labels: {team: a}, " + applied + "}, spec: {source: {name: app}}}",
		},
	} {
		writes, _ := apply(c.live, c.spec)
		verify.Equal(t, name, writes[0].Object.(*v1alpha1.Placement), verify.YAML[*v1alpha1.Placement](t, c.want))
	}

	writes, _ := apply("{metadata: {name: shop, "+applied+"}, spec: {strategy: {progressDeadline: 1m0s}}}", "strategy: {progressDeadline: 60s}")
	verify.Equal(t, "the writes for the same spec in other words", len(writes), 0)
	writes, cause := apply("{metadata: {name: shop, annotations: {slipway.dev/applied-by: rival}}}", "suspend: true")
	verify.Equal(t, "the writes to another Source's Placement", len(writes), 0)
	verify.Equal(t, "the cause", cause.Message, "Placement shop is already applied by Source rival")
}

func TestAFolderCannotHoldWhatWouldWidenItsRights(t *testing.T) {
	source := observe(t, "git: {}, placements: {path: fleet, allowSources: true}").Source
	for object, want := range map[string]string{
		"kind: Source, metadata: {name: repo}":                                "cannot come from a repository",
		"kind: Source, metadata: {name: more}, spec: {placements: {path: .}}": "cannot come from a repository",
		"kind: Placement, metadata: {name: shop}, spec: {content: {}}":        "spec.content",
		"kind: Freeze, metadata: {name: none}":                                "only Placements",
	} {
		manifest := &unstructured.Unstructured{Object: verify.YAML[map[string]any](t, "{apiVersion: slipway.dev/v1alpha1, "+object+"}")}
		verify.Error(t, object, plan.CheckFolder(source, []*unstructured.Unstructured{manifest}), want)
	}
}

func TestOnlyOwnersAreBoundInTheSecretsNamespace(t *testing.T) {
	binding := func(kind, role, subjects string) rbacv1.RoleBinding {
		return verify.YAML[rbacv1.RoleBinding](t, fmt.Sprintf("{metadata: {namespace: team}, roleRef: {apiGroup: %s, kind: %s, name: %q}, subjects: %s}", rbacv1.GroupName, kind, role, subjects))
	}
	observed := plan.Access{Name: "team", Tenant: &v1alpha1.Tenant{}, Namespace: &corev1.Namespace{}, TenantBindings: []rbacv1.RoleBinding{
		binding("ClusterRole", "slipway:owner", "[{kind: ServiceAccount, name: ci}, {kind: Group, name: admins}]"),
		binding("ClusterRole", "slipway:owner", "[{kind: Group, name: admins}]"),
		binding("ClusterRole", "slipway:releaser", "[{kind: Group, name: developers}]"),
		binding("Role", "slipway:owner", "[{kind: Group, name: namesakes}]"),
	}}
	observed.Binding = writesOf(plan.GrantAccess(observed, start))[0].Object.(*rbacv1.RoleBinding)
	verify.Equal(t, "the subjects", observed.Binding.Subjects, []rbacv1.Subject{{Kind: "Group", Name: "admins"}, {Kind: "ServiceAccount", Namespace: "team", Name: "ci"}})
	verify.Equal(t, "the writes once they are bound", len(writesOf(plan.GrantAccess(observed, start))), 0)
	observed.Tenant = nil
	verify.Equal(t, "the writes once the Tenant is gone", writesOf(plan.GrantAccess(observed, start)),
		[]planning.Action{{Verb: planning.Delete, Object: observed.Binding, Reason: "The tenant has no owners"}})
}
