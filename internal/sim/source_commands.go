package sim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/sources"
	"github.com/slipway/slipway/internal/sim/engine"
	"github.com/slipway/slipway/internal/sim/world"
)

// sourceRole is the Source controller. It runs as a program of its own, so that it and the release controller can fail separately.
const sourceRole role = "poller"

func (f *fleet) sourceCommands() map[string]command {
	return map[string]command{
		"source":   {usage: "SOURCE [placements|suspended]", run: f.setSource},
		"follow":   {usage: "PLACEMENT SOURCE", run: f.follow},
		"notify":   {usage: "SOURCE", run: f.notify},
		"push":     {usage: "SOURCE FOLDER [PART...]", run: f.onRepository(push)},
		"declare":  {usage: "SOURCE [ENTRY...]", run: f.onRepository(declare)},
		"reset":    {usage: "SOURCE COMMIT", run: f.onRepository(f.forcePush)},
		"statuses": {usage: "SOURCE", run: f.onRepository(f.postStatuses)},
		"server":   {usage: "SOURCE up|down|busy|slow|branchless", run: f.onRepository(setServer)},
	}
}

func (f *fleet) repository(name string) *repository {
	if f.repositories == nil {
		f.repositories = map[string]*repository{}
	}
	return getOrAdd(f.repositories, name, repository{
		commits: []gitCommit{{folders: map[string][]world.Part{}}}, tips: []int{0}, state: serverUp, toldToWait: map[poller]time.Time{},
	})
}

func (f *fleet) onRepository(run func(*repository, []string) error) func([]string) error {
	return func(args []string) error { return run(f.repository(args[0]), args[1:]) }
}

// setSource creates or changes a Source. The first starts the controller.
func (f *fleet) setSource(args []string) error {
	if f.repository(args[0]); f.program(string(sourceRole)) == nil {
		f.launch(sourceRole, f.hub, f.hub.host(string(sourceRole), func(p *engine.Process) []wiring.Controller {
			return sources.Controllers(environment(p, wiring.Hub), standInBuilder{f, p})
		}))
	}
	source := &v1alpha1.Source{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: args[0]}}
	return f.createOrEdit(f.hub, source, func() {
		source.Spec.Git, source.Spec.Suspend = &v1alpha1.GitSource{URL: repositoryURL + args[0]}, slices.Contains(args[1:], "suspended")
		if f.repository(args[0]).statuses != nil {
			source.Spec.CommitStatus = &v1alpha1.CommitStatus{Provider: v1alpha1.ProviderGitea, SecretRef: v1alpha1.SourceSecretReference{Name: "token"}}
		}
		if slices.Contains(args[1:], "placements") {
			source.Spec.Placements = &v1alpha1.SourcePlacements{Path: fleetFolder}
		}
	})
}

// follow makes a Placement take its content from the folder of its name.
func (f *fleet) follow(args []string) error {
	return f.writePlacement(args[0], func(placement *v1alpha1.Placement) {
		placement.Spec.Content, placement.Spec.Source = nil, &v1alpha1.PlacementSource{
			Name: v1alpha1.SourceName(args[1]), Namespace: world.Namespace, Files: &v1alpha1.SourceFiles{Path: v1alpha1.SourcePath(args[0])},
		}
	})
}

// notify does what a push webhook does.
func (f *fleet) notify(args []string) error {
	return patchAsPerson(f, f.hub, stored[v1alpha1.Source](f.hub, tenant, args[0]), func(source *v1alpha1.Source) {
		metav1.SetMetaDataAnnotation(&source.ObjectMeta, v1alpha1.PollAnnotation, strconv.Itoa(f.injector.fired["notify"]))
	})
}

func push(r *repository, args []string) error {
	var parts []world.Part
	for _, arg := range slices.Sorted(slices.Values(args[1:])) {
		part, err := world.ParsePart(arg)
		if err != nil {
			return err
		}
		parts = append(parts, part)
	}
	r.commit(func(commit *gitCommit) { commit.folders[args[0]] = parts })
	return nil
}

func declare(r *repository, entries []string) error {
	r.commit(func(commit *gitCommit) { commit.fleet = entries })
	return nil
}

func (f *fleet) forcePush(r *repository, args []string) error {
	number := int(f.number(args[0]))
	if number < 0 || number >= len(r.commits) {
		return declined("there is no such commit")
	}
	r.tips = append(r.tips, number)
	return nil
}

func setServer(r *repository, args []string) error {
	r.state = serverState(args[0])
	r.wasTroubled = r.wasTroubled || r.state == serverDown || r.state == serverBusy
	return nil
}

// longestPoll is the longest time between two polls of any Source.
func (f *fleet) longestPoll() (longest time.Duration) {
	for _, r := range f.repositories {
		if longest = max(longest, 2*v1alpha1.DefaultSourceInterval); r.wasTroubled {
			longest = 6 * time.Minute
		}
	}
	return longest
}

func sourceSummary(source *v1alpha1.Source) summary {
	g := summary{subject: "source " + source.Name, state: string(reasonOf(source.Status.Observation))}
	if revision := source.Status.Revision; revision != nil {
		g.state += fmt.Sprint(" at commit ", numberOf(revision.Digest))
	}
	var builds []string
	for _, build := range source.Status.Builds {
		if build.Content != nil {
			builds = append(builds, fmt.Sprintf("%s from %d", build.Placement, numberOf(build.Content.Commit.SHA)))
		}
	}
	if len(builds) > 0 {
		g.state += " (" + strings.Join(builds, ", ") + ")"
	}
	if ready := source.Status.Ready(); ready.Status == metav1.ConditionFalse {
		g.remark = ": " + ready.Message
	}
	return g
}
