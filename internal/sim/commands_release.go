package sim

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/sim/world"
)

// releaseCommands write what the slipway command writes, but without its checks, as anyone with kubectl can.
func (f *fleet) releaseCommands() map[string]command {
	return map[string]command{
		"strategy": {usage: "PLACEMENT [STAGE|SETTING...]", run: f.setStrategy},
		"release":  {usage: "PLACEMENT PART...", run: f.submit},
		"abort": {usage: "RELEASE", run: f.onRelease(func(release *v1alpha1.Release, _ []string) {
			release.Spec.Abort = &v1alpha1.AbortCommand{Attempt: release.Spec.Attempt, By: f.did(v1alpha1.RecordAbort)}
		})},
		"retry": {usage: "RELEASE", run: f.onRelease(func(release *v1alpha1.Release, _ []string) {
			release.Spec.Attempt, release.Spec.AttemptBy = release.Status.Attempt+1, f.did(v1alpha1.RecordRetry)
		})},
		"rollback": {usage: "RELEASE [TO]", run: f.onRelease(f.rollBack)},
		"resume": {usage: "RELEASE", run: f.onRelease(func(release *v1alpha1.Release, _ []string) {
			release.Spec.Hold, release.Spec.HoldBy = false, f.did(v1alpha1.RecordResume)
		})},
		"remove": {usage: "RELEASE", run: f.onRelease(func(release *v1alpha1.Release, _ []string) { release.Spec.Remove = v1alpha1.DeletionDelete })},
		"orphan": {usage: "RELEASE", run: f.onRelease(func(release *v1alpha1.Release, _ []string) { release.Spec.Remove = v1alpha1.DeletionOrphan })},
	}
}

// patchAsPerson changes an object as a person would, or declines if it is nil.
func patchAsPerson[T any, P object[T]](f *fleet, s *site, before P, edit func(P)) error {
	if before == nil {
		return declined("there is no such object")
	}
	edited := before.DeepCopyObject().(P)
	edit(edited)
	return s.person.Patch(f.ctx, edited, client.MergeFrom(before))
}

// createOrEdit edits the object that has this one's name, or else edits and creates this one.
func (f *fleet) createOrEdit(s *site, object client.Object, edit func()) error {
	_, err := controllerutil.CreateOrUpdate(f.ctx, s.person, object, func() error { edit(); return nil })
	return err
}

func (f *fleet) writePlacement(name string, edit func(*v1alpha1.Placement)) error {
	placement := &v1alpha1.Placement{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: name}}
	return f.createOrEdit(f.hub, placement, func() { edit(placement) })
}

// submit releases the parts. A part like "prod:web=2" is for the variant of that env. The word "adopt" sets --adopt, and
// "ask" withholds consent to prune. With "chart=2" the parts come with a chart of that version. "requires=base:2" sets --requires.
func (f *fleet) submit(args []string) error {
	submitted := v1alpha1.Content{AllowPruneUpTo: math.MaxInt32, By: f.did(v1alpha1.RecordRelease)}
	var variants []v1alpha1.Variant
	var chart *content.Chart
	parts := map[string][]world.Part{}
	for _, arg := range args[1:] {
		switch env, part, err := parseScoped(arg); {
		case arg == "adopt":
			submitted.Adopt = true
		case arg == "ask":
			submitted.AllowPruneUpTo = 0
		case strings.HasPrefix(arg, "chart="):
			chart = &content.Chart{ReleaseName: strings.TrimPrefix(arg, "chart=")}
		case strings.HasPrefix(arg, "requires="):
			name, number, _ := strings.Cut(strings.TrimPrefix(arg, "requires="), ":")
			submitted.Requires = append(submitted.Requires, v1alpha1.Requirement{Dependency: v1alpha1.Dependency{Placement: name}, MinRelease: int64(f.number(number))})
		case err != nil:
			return err
		default:
			parts[env] = append(parts[env], part)
		}
	}
	for _, env := range slices.Sorted(maps.Keys(parts)) {
		common := slices.DeleteFunc(slices.Clone(parts[""]), func(part world.Part) bool { return indexOf(parts[env], part.Name) >= 0 })
		digest := f.upload(append(common, parts[env]...), chart)
		if name := v1alpha1.VariantName(env); env == "" {
			submitted.Digest = digest
		} else {
			submitted.Variants = append(submitted.Variants, v1alpha1.VariantContent{Name: name, Digest: digest})
			variants = append(variants, v1alpha1.Variant{Name: name, ClusterSelector: *withEnv(env)})
		}
	}
	return f.writePlacement(args[0], func(placement *v1alpha1.Placement) {
		placement.Spec.Content, placement.Spec.Variants, placement.Spec.ResourceSelectors = &submitted, variants, nil
	})
}

func (f *fleet) upload(parts []world.Part, chart *content.Chart) v1alpha1.Digest {
	manifests := content.Content{Namespace: world.Namespace, Chart: chart}
	for _, part := range parts {
		manifests.Objects = append(manifests.Objects, part.Manifest())
	}
	packed, err := content.Pack(manifests)
	f.Fail(err)
	if f.contents[packed.Digest] = parts; chart != nil {
		f.charts.Insert(packed.Digest)
	}
	f.Fail(content.Upload(f.ctx, f.hub.person, tenant, packed))
	return packed.Digest
}

// parseScoped reads "web=2", or "prod:web=2".
func parseScoped(word string) (env string, part world.Part, err error) {
	env, rest, scoped := strings.Cut(word, ":")
	if !scoped {
		env, rest = "", word
	}
	part, err = world.ParsePart(rest)
	return env, part, err
}

func withEnv(env string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{envLabel: env}}
}

// setStrategy reads words like "staging,soak=1m prod,max=2 deadline=2m halt".
// A stage has the clusters whose env is its name; the stage "all" has the rest.
func (f *fleet) setStrategy(args []string) error {
	var strategy v1alpha1.Strategy
	for _, word := range strings.Split(strings.Join(args[1:], ","), ",") {
		key, value, isSetting := strings.Cut(word, "=")
		duration, err := time.ParseDuration(value)
		last := len(strategy.Stages) - 1
		switch {
		case word == "":
		case word == "halt":
			strategy.OnFailure = v1alpha1.FailureHalt
		case word == "strict":
			strategy.OnUnstaged = v1alpha1.UnstagedFail
		case word == "queue":
			strategy.OnNewRelease = v1alpha1.NewReleaseQueue
		case word == "keep-newer" && last >= 0:
			strategy.Stages[last].KeepNewer = true
		case word == "approval" && last >= 0:
			strategy.Stages[last].Approval = v1alpha1.ApprovalRequired
		case word == "all":
			strategy.Stages = append(strategy.Stages, v1alpha1.Stage{Name: word})
		case !isSetting:
			strategy.Stages = append(strategy.Stages, v1alpha1.Stage{Name: word, LabelSelector: withEnv(word)})
		case key == "deadline" && err == nil:
			strategy.ProgressDeadline = &metav1.Duration{Duration: duration}
		case key == "soak" && err == nil && last >= 0:
			strategy.Stages[last].Soak = &metav1.Duration{Duration: duration}
		case key == "analysis" && last >= 0:
			strategy.Stages[last].Analysis = stageAnalysis(value)
		case key == "max" && last >= 0:
			strategy.Stages[last].MaxConcurrency = new(intstr.Parse(value))
		case key == "away" && last >= 0:
			strategy.Stages[last].MaxUnreachable = new(intstr.Parse(value))
		case last < 0 || !setWindow(&strategy.Stages[last], key, value):
			return fmt.Errorf("cannot read %q in a strategy", word)
		}
	}
	return f.writePlacement(args[0], func(placement *v1alpha1.Placement) { placement.Spec.Strategy = strategy })
}

// setWindow reads "window=09:00-16:00", which adds a window in UTC, and "day=Mon" and
// "zone=Europe/Berlin", which change the last one. It reports false for any other setting.
func setWindow(stage *v1alpha1.Stage, key, value string) bool {
	switch last := len(stage.Windows) - 1; {
	case key == "window":
		from, to, _ := strings.Cut(value, "-")
		stage.Windows = append(stage.Windows, v1alpha1.Window{From: from, To: to, TimeZone: "UTC"})
	case key == "day" && last >= 0:
		stage.Windows[last].Days = append(stage.Windows[last].Days, v1alpha1.Weekday(value))
	case key == "zone" && last >= 0:
		stage.Windows[last].TimeZone = value
	default:
		return false
	}
	return true
}

// namedRelease reads "shop" as that placement's latest Release, "shop~1" as the one before it, and "shop-5" as its name. It is nil if there is none.
func (f *fleet) namedRelease(word string) *v1alpha1.Release {
	name, back, isEarlier := strings.Cut(word, "~")
	switch latest := f.latest(name); {
	case latest == nil:
		return stored[v1alpha1.Release](f.hub, tenant, word)
	case isEarlier:
		return f.release(name, latest.Spec.Number-int64(f.number(back)))
	default:
		return latest
	}
}

func (f *fleet) onRelease(edit func(release *v1alpha1.Release, args []string)) func([]string) error {
	return func(args []string) error {
		return patchAsPerson(f, f.hub, f.namedRelease(args[0]), func(release *v1alpha1.Release) { edit(release, args[1:]) })
	}
}

func (f *fleet) rollBack(release *v1alpha1.Release, args []string) {
	command := &v1alpha1.RollbackCommand{Attempt: release.Status.Attempt, To: release.Status.Stable, By: f.did(v1alpha1.RecordRollback)}
	if len(args) > 0 {
		command.To, _ = strconv.ParseInt(args[0], 10, 64) // The server refuses the 0 that a bad number gives.
	}
	if previous := release.Spec.Rollback; previous != nil {
		command.Serial = previous.Serial + 1
	}
	release.Spec.Rollback, release.Spec.Hold, release.Spec.HoldBy = command, true, command.By
}
