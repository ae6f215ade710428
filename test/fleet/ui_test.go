package fleet_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/content"
	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/report"
)

// dashboard asks a running `slipway ui` what its page would.
type dashboard struct {
	*app
	origin, token string
}

func (a *app) dashboard(flags ...string) dashboard {
	a.t.Helper()
	path := filepath.Join(a.t.TempDir(), "url")
	ui := slipway(a.t, append([]string{"ui", "--tenant", a.tenant, "--url-file", path}, flags...)...)
	ui.says(path)
	address, err := os.ReadFile(path)
	must(a.t, err)
	origin, token, _ := strings.Cut(strings.TrimSpace(string(address)), "/#token=")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || strings.Contains(ui.said(), token) {
		a.t.Errorf("the token is not kept to a private file: %v, %v\n%s", info, err, ui.said())
	}
	return dashboard{a, origin, token}
}

func (d dashboard) ask(method, path string, body []byte) (int, string) {
	d.t.Helper()
	request, err := http.NewRequestWithContext(d.t.Context(), method, d.origin+"/api/tenants/"+d.tenant+"/"+path, bytes.NewReader(body))
	must(d.t, err)
	request.Header = http.Header{"Origin": {d.origin}, "Authorization": {"Bearer " + d.token}}
	response, err := http.DefaultClient.Do(request)
	must(d.t, err)
	text, err := io.ReadAll(response.Body)
	must(d.t, cmp.Or(err, response.Body.Close()))
	return response.StatusCode, string(text)
}

// shows waits until an answer has those words, in that order.
func (d dashboard) shows(path string, words ...string) (text string) {
	d.t.Helper()
	eventually(d.t, func() error {
		_, text = d.ask(http.MethodGet, path, nil)
		return inOrder(text, words...)
	})
	return text
}

// offers waits until the page would have a button with those words in its confirmation, and returns its command.
func (d dashboard) offers(words string) (command placement.Command) {
	d.t.Helper()
	type offer struct {
		Command  placement.Command
		Question string
		Effects  []string
	}
	eventually(d.t, func() error {
		var frame struct{ Page struct{ Offers []offer } }
		must(d.t, json.Unmarshal([]byte(d.shows("placements/"+d.name)), &frame))
		i := slices.IndexFunc(frame.Page.Offers, func(o offer) bool { return strings.Contains(o.Question+strings.Join(o.Effects, ""), words) })
		if i < 0 {
			return fmt.Errorf("nothing offers %q in %+v", words, frame.Page.Offers)
		}
		command = frame.Page.Offers[i].Command
		return nil
	})
	return command
}

// sends expects a command to be refused with those words, or if there are none, to be taken.
func (d dashboard) sends(command placement.Command, refusal string) {
	d.t.Helper()
	body, err := json.Marshal(command)
	must(d.t, err)
	if status, text := d.ask(http.MethodPost, "placements/"+d.name+"/commands", body); (status == http.StatusNoContent) != (refusal == "") || !strings.Contains(text, refusal) {
		d.t.Fatalf("%s was answered with %d %s, want the refusal %q", body, status, text, refusal)
	}
}

func TestTheDashboardActsOnlyOnWhatWasSeen(t *testing.T) {
	t.Parallel()
	const steps = `[{pause: {}}, {pause: {}}]`
	a := newApp(t, `{overrides: [{target: {name: settings}, mergePatch: {data: {site: "${cluster.name}"}}}], strategy: {stages: [{name: all, approval: Required}]}}`)
	a.tenant = newTenant(t, map[string]string{"env": "staging"})
	d := a.dashboard()
	release := func(version string) {
		a.release(plain(version)+passwordSecret("password-"+version)+canaryOf(version, "", steps), "--wait=false").exits(cli.ExitDone)
	}

	release("v1")
	first := d.offers("Approve stage all of release 1")
	d.sends(first, "")
	d.shows("clusters", `"phase":"Succeeded"`, `"name":"staging"`, `"cells":[{"state":"Healthy","release":1}]`)

	release("v2")
	approval, abort := d.offers("Approve stage all of release 2"), d.offers("Abort release 2")
	d.sends(first, "release 1 was superseded by release 2")
	d.sends(abort, "")
	a.reaches(v1alpha1.ReasonRolledBack, "it was aborted")
	d.sends(abort, "has changed since the question was asked")
	d.sends(approval, "has changed since the question was asked")
	d.sends(d.offers("Retry release 2"), "")
	d.sends(approval, "has meanwhile been retried")
	d.sends(abort, "has meanwhile been retried")
	d.shows("placements/"+a.name, `"attempt":2`)

	// One who may not approve with the command may not here.
	approval = d.offers("Approve stage all of release 2")
	releaser := a.dashboard(asReleaser(t, a.tenant))
	releaser.sends(releaser.offers("Approve stage all of release 2"), "needs an approver's rights")
	d.sends(approval, "")
	promotion := d.offers("goes past step 1 of 2 on staging")
	d.sends(promotion, "")
	next := d.offers("goes past step 2 of 2 on staging")
	d.sends(promotion, "has changed since the question was asked")
	d.sends(next, "")
	a.reaches(v1alpha1.ReasonSucceeded, "Release 2")

	diff := d.shows("placements/"+a.name+"/diff?from=1&to=2", `"clusters":["staging"]`, `site: staging\n-  version: v1\n+  version: v2`, "(hidden, changed)")
	keepsSecrets(t, diff, "password-v1", "password-v2")
	back := d.offers("from release 2 to release 1")
	d.sends(back, "")
	a.reaches(v1alpha1.ReasonHeld, "back on release 1")
	a.runs("v1", nothing, nothing)
	d.sends(d.offers("Resume "+a.name), "")
	d.sends(back, "has changed since the question was asked")
}

func TestTheDashboardLetsAStuckReleaseGoOn(t *testing.T) {
	t.Parallel()
	a := newApp(t, `{strategy: {stages: [{name: all, soak: 1h}]}}`)
	a.tenant = newTenant(t, map[string]string{"env": "staging"})
	d := a.dashboard()
	withReason := func(command placement.Command) placement.Command {
		d.sends(command, "give a reason")
		command.Reason = "a hotfix"
		return command
	}
	status, text := d.ask(http.MethodPost, "freeze", fmt.Appendf(nil, `{"reason": "an incident", "until": %q}`, time.Now().Add(time.Hour).Format(time.RFC3339)))
	same(t, "the answer "+text, status, http.StatusNoContent)
	many := plain("v1")
	for i := range 12 {
		many += configMap(fmt.Sprint("more-", i), "v1")
	}
	a.release(many, "--wait=false").exits(cli.ExitDone)
	d.sends(withReason(d.offers("pass Freeze")), "")
	d.sends(withReason(d.offers("Expedite release 1")), "")
	a.reaches(v1alpha1.ReasonSucceeded, "Release 1")

	freeze := decode[[]report.Freeze](slipway(t, "freezes", "--tenant", a.tenant, "-o", "json").exits(cli.ExitDone))[0]
	end := func(seen report.Freeze) int {
		body, err := json.Marshal(seen)
		must(t, err)
		status, _ := d.ask(http.MethodPost, "unfreeze", body)
		return status
	}
	another := freeze
	another.Reason = "another incident"
	same(t, "the answers for a Freeze that was not seen, and for the one that was", []int{end(another), end(freeze)}, []int{http.StatusConflict, http.StatusNoContent})

	packed := a.pack(plain("v2")) // The command would ask for the consent itself.
	must(t, content.Upload(t.Context(), admin[hub], a.tenant, packed))
	must(t, admin[hub].Patch(t.Context(), a.placement(), mergePatch(fmt.Sprintf(`{"spec": {"content": {"digest": %q}}}`, packed.Digest))))
	d.sends(d.offers("prune?"), "")
	a.reaches(v1alpha1.ReasonSoaking, "")
	a.runs("v2", nothing, nothing)
}

func TestTheDashboardListsWhatIsNotHealthyAndLetsClustersBeEmptied(t *testing.T) {
	t.Parallel()
	a := newApp(t, allAtOnce).on("v1")
	d := a.dashboard()
	patch(t, hub, a.placement(), `{"spec": `+fixed(staging)+`}`)
	d.sends(d.offers("would empty 2 clusters"), "")
	a.reaches(v1alpha1.ReasonSucceeded, "")
	a.runs("v1", nothing, nothing)

	gates := gated("v2")
	for i := range v1alpha1.MaxUnhealthy + 1 {
		gates += fmt.Sprintf("---\n{apiVersion: test.slipway.dev/v1, kind: Gate, metadata: {name: gate-%d}}\n", i)
	}
	a.release(gates, "--wait=false").exits(cli.ExitDone)
	d.shows("placements/"+a.name, `"unhealthy":[{`, `"kind":"Gate"`, `"unhealthyCount":12`)
	a.pass("v2", staging)
	d.shows("placements/"+a.name, `"unhealthyCount":11`)
	same(t, "the number of objects that are listed", len(a.status().Stages[0].Clusters[0].Unhealthy), v1alpha1.MaxUnhealthy)
	d.sends(d.offers("Abort release 2"), "")
	a.reaches(v1alpha1.ReasonRolledBack, "")
	same(t, "the objects that are not healthy afterwards", a.status().Stages[0].Clusters[0].Unhealthy, nil)
}
