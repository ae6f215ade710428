package apply

import (
	"encoding/base64"
	"errors"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/sandbox/folder"
)

func TestRefusalNamesClusterObjectAndTheServersWords(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ manifest, object, words string }{
		"unknown field":     {deployment("web", "replica: 2"), "Deployment $NS/web", ".spec.replica: field not declared in schema"},
		"wrong type":        {deployment("web", "replicas: two"), "Deployment $NS/web", "expected numeric"},
		"invalid value":     {deployment("web", "replicas: -1"), "Deployment $NS/web", "must be greater than or equal to 0"},
		"invalid quantity":  {change(claim("data"), "1Gi", "lots"), "PersistentVolumeClaim $NS/data", "quantities must match"},
		"repeated key":      {change(deployment("web"), container, container+", "+container), "Deployment $NS/web", "uplicate"},
		"unknown kind":      {widget("one", ""), "Widget one", "no matches for kind"},
		"unknown version":   {change(deployment("web"), "apps/v1", "apps/v9"), "Deployment web", "no matches for kind"},
		"missing namespace": {withMetadata(configMap("lost", ""), "namespace: $NS-missing"), "ConfigMap $NS-missing/lost", `namespaces "$NS-missing" not found`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := newApp(t)
			a.says(a.releaseFails(c.manifest), cluster, c.object, c.words)
			a.awaitReason(1, v1alpha1.ReasonApplyRefused)
		})
	}
}

func TestAdmissionDenialFailsTheRelease(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.release()
	a.forbid("CREATE", "services", "{expression: 'false', message: ask the network team}", func() error {
		return member.Create(t.Context(), a.parse(service("probe")), client.DryRunAll)
	})
	a.says(a.releaseFails(service("web")), cluster, "Service $NS/web", "ask the network team", "back on release 1")
}

// heard notes whether the server has sent a warning.
type heard bool

func (h *heard) HandleWarningHeader(int, string, string) { *h = true }

func TestSecretValuesReachNoStatusOrLog(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	values := []string{"warned-of-" + a.name, "refused-" + a.name, "frozen-" + a.name}
	const echo = `messageExpression: "'weak password ' + string(object.data.password)"`
	a.installPolicy("Warn", "CREATE", "secrets", "{expression: 'false', "+echo+"}")
	config, err := sandbox.Config(cluster)
	a.must(err)
	var warned heard
	config.WarningHandler = &warned
	listener, err := client.New(config, client.Options{Mapper: member.RESTMapper()})
	a.must(err)
	probe := func(name string) error {
		return listener.Create(t.Context(), a.parse(secret(name, "password: probe")), client.DryRunAll)
	}
	a.eventually(func() error {
		if err := probe("probe"); err != nil || bool(warned) {
			return err
		}
		return errors.New("the policy does not warn yet")
	})
	a.forbid("CREATE", "secrets", `{expression: "object.metadata.name != 'denied'", `+echo+"}", func() error { return probe("denied") })

	login := func(value string) string { return secret("login", "password: "+value) + "\nimmutable: true" }
	said := a.release(login(values[0]))
	said += a.releaseFails(login(values[0]), secret("denied", "password: "+values[1]))
	a.says(said, "Secret $NS/denied", "weak password ***")
	said += a.releaseFails(login(values[2]))
	said += a.release(annotate(login(values[2]), recreate))
	a.awaitLogged("Deleted and created again", "Secret $NS/login")

	said += a.slipway(cli.ExitDone, "status", "-o", "yaml") + a.slipway(cli.ExitDone, "history", "-o", "yaml")
	inventory, err := a.get(a.inventory()).MarshalJSON()
	a.must(err)
	agentLog, err := sandbox.Log(cluster, folder.SlipwayAgent)
	a.must(err)
	hubLog, err := sandbox.Log("hub", folder.SlipwayHub)
	a.must(err)
	for line := range strings.Lines(said + string(inventory) + agentLog + hubLog) {
		for _, value := range values {
			if strings.Contains(line, value) || strings.Contains(line, base64.StdEncoding.EncodeToString([]byte(value))) {
				t.Errorf("a Secret's value is in: %s", line)
			}
		}
	}
}
