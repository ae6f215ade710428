package fleet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	copies "github.com/slipway/slipway/internal/agent/mirror/plan"
	"github.com/slipway/slipway/internal/cli"
)

// awaitCopies waits until each member could go on with the app's release without the hub.
func (a *app) awaitCopies() {
	a.t.Helper()
	for _, member := range members {
		work := a.work(member)
		eventually(a.t, func() error {
			var secret corev1.Secret
			err := admin[member].Get(a.t.Context(), client.ObjectKey{Namespace: v1alpha1.SystemNamespace, Name: "slipway-mirror." + work.Name}, &secret)
			if record, _ := copies.RecordIn(&secret); err == nil && record.Work.Generation != work.Generation {
				return fmt.Errorf("%s has a copy of generation %d, want %d", member, record.Work.Generation, work.Generation)
			}
			return err
		})
	}
}

func TestOnlyWhatChangedIsWritten(t *testing.T) {
	manifests := make([]string, 1000)
	for i := range manifests {
		manifests[i] = configMap(fmt.Sprintf("map-%d", i), strings.Repeat("old ", 250))
	}
	a := newApp(t, allAtOnce)
	a.release(strings.Join(manifests, "")).exits(cli.ExitDone, "1000 objects")
	a.awaitCopies()
	audit := newAuditor(t)

	// Neither the order of the objects nor the revision is content.
	a.release(strings.Join(manifests, "")).exits(cli.ExitDone, "no new release")
	slices.Reverse(manifests)
	a.release(strings.Join(manifests, ""), "--revision", "another").exits(cli.ExitDone, "no new release")
	same(t, "writes for the same files", audit.writes(), map[string][]string{})
	a.hasHistory(v1alpha1.PhaseSucceeded)

	manifests[0] = configMap("map-999", "new")
	a.release(strings.Join(manifests, "")).exits(cli.ExitDone)
	work := v1alpha1.WorkName(a.tenant, a.name)
	lastShard := v1alpha1.InventoryName(work, int32(len(manifests)/v1alpha1.MaxInventoryEntries)-1)
	a.awaitCopies()
	writes := audit.writes()
	for _, member := range members {
		same(t, "writes on "+member, slices.Sorted(slices.Values(writes[member])), []string{
			"patch configmaps map-999", "update inventories " + lastShard, "update inventories " + lastShard, "update secrets slipway-mirror." + work,
		})
		var edited corev1.ConfigMap
		must(t, admin[member].Get(t.Context(), client.ObjectKey{Namespace: a.name, Name: "map-999"}, &edited))
		same(t, "the edited ConfigMap on "+member, edited.Data["version"], "new")
	}
	uploads := slices.DeleteFunc(writes[hub], func(write string) bool { return !strings.Contains(write, " secrets ") })
	if len(uploads) != 2 {
		t.Errorf("want one chunk and one index stored, got %q", uploads)
	}
}
