package apply

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/cli"
)

func TestARepairShowsInTheStatusAndLeavesAnEventWithoutValues(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	settings, login := configMap("settings", "colour: red"), secret("login", "password: swordfish")
	if said := a.release(settings, login) + a.status(); strings.Contains(said, "Repaired") {
		t.Errorf("a release counts as a repair:\n%s", said)
	}
	a.edit(login, "stringData: {password: marlin}")
	a.delete(settings)

	drifts := []string{"Secret $NS/login: someone-else changed /data/password", "ConfigMap $NS/settings: it was deleted"}
	a.eventually(func() error { return a.lacks(a.status(), append(drifts, "Repaired drift:", "("+cluster+", 20")) })
	var event corev1.Event
	a.eventually(func() error {
		if err := hub.Get(t.Context(), client.ObjectKey{Namespace: a.tenant, Name: a.name + "." + cluster + ".repaired"}, &event); err != nil {
			return err
		}
		return a.lacks(event.InvolvedObject.Name+" "+event.Reason+" "+event.Message, append(drifts, a.name+" DriftRepaired Repaired drift on "+cluster))
	})
	said := a.slipway(cli.ExitDone, "status", "-o", "json") + event.Message
	for _, value := range []string{"swordfish", "c3dvcmRmaXNo", "marlin", "bWFybGlu"} {
		if strings.Contains(said, value) {
			t.Errorf("the value %s is in:\n%s", value, said)
		}
	}
}
