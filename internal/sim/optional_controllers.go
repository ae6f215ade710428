package sim

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/agent/mirror"
	copies "github.com/slipway/slipway/internal/agent/mirror/plan"
	"github.com/slipway/slipway/internal/controller/wiring"
	"github.com/slipway/slipway/internal/hub/announce"
	moments "github.com/slipway/slipway/internal/hub/announce/plan"
	"github.com/slipway/slipway/internal/sim/engine"
)

// These controllers play no part in a release. Each runs as a separate program, and only if a script starts it.
const (
	announcerRole role = "announcer"
	mirrorRole    role = "mirror"
	addressRole   role = "address"
)

func (f *fleet) optionalCommands() map[string]command {
	return map[string]command{
		"announce": {run: f.addAnnouncer},
		"differ":   {run: f.addDiffController},
		"diff":     {usage: "PLACEMENT [STAGE]", run: f.requestDiff},
		"mirror":   {usage: "CLUSTER", run: f.onSite(f.addMirror)},
		"address":  {usage: "CLUSTER", run: f.onSite(f.addAddressController)},
		"listen":   {usage: "CLUSTER GATEWAY PORT...", run: f.onSite(f.listen)},
	}
}

// GenerateOptional is like Generate, and also runs the announcer, a mirror and the controller for diffs.
func GenerateOptional(seed uint64) Script {
	script := Generate(seed)
	joined := slices.IndexFunc(script, func(line string) bool { return strings.HasPrefix(line, "given join") })
	return withDiffs(slices.Insert(script, joined+1, "given announce", "given mirror "+strings.Fields(script[joined])[2]))
}

// addAnnouncer starts the announcer, with a webhook that refuses the first call for each event.
func (f *fleet) addAnnouncer([]string) error {
	calls := map[string]int{}
	deliver := func(_ context.Context, moment moments.Moment) error {
		if calls[moment.ID]++; calls[moment.ID] == 1 {
			return errors.New("the webhook is busy")
		}
		f.trace.say("webhook", fmt.Sprintf("hears that %s-%d is %s", moment.Placement, moment.Release, moment.Type))
		return nil
	}
	f.launch(announcerRole, f.hub, f.hub.host(string(announcerRole), func(p *engine.Process) []wiring.Controller {
		return announce.Controllers(environment(p, wiring.Hub), deliver, "")
	}))
	return nil
}

func (f *fleet) addMirror(member *site, _ []string) error {
	f.launch(mirrorRole, member, &engine.Host{
		Name: string(mirrorRole),
		Sides: map[wiring.Side]*engine.Connection{
			wiring.Hub:    {Cluster: f.hub.Cluster, Namespace: v1alpha1.MemberNamespace(member.Name)},
			wiring.Member: {Cluster: member.Cluster, Namespace: v1alpha1.SystemNamespace},
		},
		Program: func(p *engine.Process) []wiring.Controller {
			return []wiring.Controller{mirror.Controller(environment(p, wiring.Member), p.API(wiring.Hub), member.Name)}
		},
	})
	return nil
}

// checkAnnounced requires that the start and the end of each Placement's latest release were delivered.
func (f *fleet) checkAnnounced() error {
	delivered := sets.New[string]()
	for _, event := range every[corev1.Event](f.hub) {
		if metav1.HasAnnotation(event.ObjectMeta, v1alpha1.DeliveredAnnotation) {
			delivered.Insert(event.Related.Name + " " + event.Reason)
		}
	}
	for _, placement := range every[v1alpha1.Placement](f.hub) {
		latest := f.latest(placement.Name)
		if latest == nil || latest.Status.CompletionTime == nil || latest.Status.Phase == v1alpha1.PhaseSuperseded {
			continue
		}
		if phase := string(latest.Status.Phase); !delivered.HasAll(latest.Name+" "+string(moments.Started), latest.Name+" "+phase) {
			return fmt.Errorf("%s is %s, and the webhook heard only %q", latest.Name, phase, sets.List(delivered))
		}
	}
	return nil
}

// checkMirrored requires a whole and current copy of each Work that places something, and nothing else.
func (f *fleet) checkMirrored(member *site) error {
	held, wanted := sets.New[string](), sets.New[string]()
	records := map[string]copies.Record{}
	for _, secret := range every[corev1.Secret](member) {
		if work, isCopy := copies.WorkOf(secret.Name); isCopy {
			held.Insert(secret.Name)
			if record, ok := copies.RecordIn(secret); ok {
				records[work] = record
				wanted.Insert(secret.Name).Insert(record.Parts...)
			}
		}
	}
	for _, work := range every[v1alpha1.Work](f.hub) {
		if clusterOf(work) != member.Name || !work.Spec.Mode.Applies() {
			continue
		}
		if copied := records[work.Name].Work.Spec; copied.Sequence != work.Spec.Sequence || copied.Content != work.Spec.Content {
			return fmt.Errorf("%s has no current copy of %s", member.Name, work.Name)
		}
		delete(records, work.Name)
	}
	if len(records) > 0 || !held.Equal(wanted) {
		return fmt.Errorf("%s holds the copies %q, of which %d records are of no Work, and its records name %q", member.Name, sets.List(held), len(records), sets.List(wanted))
	}
	return nil
}
