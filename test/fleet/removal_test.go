package fleet_test

import (
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
)

const claim = `---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}
`

func TestRemoveAsksAndReportsLeftovers(t *testing.T) {
	t.Parallel()
	a := newApp(t, allAtOnce)
	a.release(plain("v1") + claim).exits(cli.ExitDone)

	a.run("remove").exits(cli.ExitBadInput, "pass --yes")
	slipwayReading(t, "n\n", "remove", a.name).exits(cli.ExitFailed, "nothing was removed",
		"deleted from prod-eu, prod-us, staging:\n  ConfigMap settings\n", "will be left:\n  PersistentVolumeClaim data\n")
	a.reaches(v1alpha1.ReasonSucceeded, "healthy on 3 clusters")

	slipwayReading(t, "y\n", "remove", a.name).exits(cli.ExitDone,
		"Left in place:\n  PersistentVolumeClaim "+a.name+"/data: ", "(prod-eu, prod-us, staging)")
	a.runs(nothing, nothing, nothing)
	for _, member := range members {
		must(t, admin[member].Get(t.Context(), client.ObjectKey{Namespace: a.name, Name: "data"}, &corev1.PersistentVolumeClaim{}))
	}
	a.run("status").exits(cli.ExitBadInput, "has no placement")
}

func TestRemoveFollowsTheStages(t *testing.T) {
	t.Parallel()
	a := newApp(t, twoStages).on("v1")
	pause := func(value string) {
		eventually(t, func() error { // The agent writes it too.
			var inventories v1alpha1.InventoryList
			must(t, admin[prodEU].List(t.Context(), &inventories))
			for _, inventory := range inventories.Items {
				if inventory.Name == v1alpha1.WorkName(a.tenant, a.name) {
					metav1.SetMetaDataAnnotation(&inventory.ObjectMeta, v1alpha1.PausedAnnotation, value)
					return admin[prodEU].Update(t.Context(), &inventory)
				}
			}
			return errors.New("prod-eu has no Inventory")
		})
	}
	pause("true")
	a.reaches(v1alpha1.ReasonWaitingForCluster, "is paused")

	remove := a.run("remove", "--yes")
	a.reaches(v1alpha1.ReasonWaitingForCluster, "Removal waits for prod-eu: Inventory")
	a.runs(nothing, "v1", "v1")
	a.release(plain("v2")).exits(cli.ExitFailed, "is being removed")

	pause("false")
	remove.exits(cli.ExitDone, "Removed "+a.name)
	a.runs(nothing, nothing, nothing)
}

func TestWorkloadsOutliveTheirPlacementUnlessAskedNotTo(t *testing.T) {
	t.Parallel()
	const deleting = `{deletionPolicy: Delete}`
	kubectlDelete := func(a *app) { must(a.t, admin[hub].Delete(a.t.Context(), a.placement())) }
	for _, c := range []struct {
		name, spec string
		remove     func(*app)
		want       string
	}{
		{"kubectl delete", allAtOnce, kubectlDelete, "v1"},
		{"kubectl delete with deletionPolicy Delete", deleting, kubectlDelete, nothing},
		{"remove --orphan with deletionPolicy Delete", deleting, func(a *app) { a.run("remove", "--orphan", "--yes").exits(cli.ExitDone) }, "v1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			a := newApp(t, c.spec).on("v1")
			c.remove(a)
			gone(t, hub, a.placement())
			a.runs(c.want, c.want, c.want)
			for _, member := range members {
				if a.work(member) != nil {
					t.Errorf("%s still has a Work", member)
				}
			}
			// The name is free, and counts from 1 again.
			a.release(plain("v1")).exits(cli.ExitDone, "Release 1 succeeded")
		})
	}
}
