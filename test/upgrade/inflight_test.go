package upgrade_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
)

// Strategies, without their braces.
const (
	gated   = `stages: [{name: staging, labelSelector: {matchLabels: {env: staging}}}, {name: production, approval: Required}]`
	soaked  = `stages: [{name: staging, labelSelector: {matchLabels: {env: staging}}, soak: 30s}, {name: production}]`
	ungated = `stages: [{name: staging, labelSelector: {matchLabels: {env: staging}}}, {name: production}]`
)

func TestReleasesThatTheReleasedBuildLeftInFlightFinish(t *testing.T) {
	f := newFleet(t)
	f.runReleased(0, "slipway-sandbox", "up", "--dir", f.Dir, "--member", staging+":env=staging", "--member", prod+":env=prod")
	for _, name := range []string{"waiting", "soaking", "aborted"} {
		f.old(cli.ExitDone, f.releaseOf(name, "v1", ungated)...)
	}
	for _, name := range []string{"waiting", "aborted"} {
		f.old(cli.ExitDone, f.releaseOf(name, "v2", gated, "--wait=false")...)
		f.awaitRelease(name, 2, v1alpha1.ReasonWaitingForApproval)
	}
	f.pause("aborted", `"true"`) // The rollback then cannot end.
	f.old(cli.ExitDone, "abort", "aborted", "--wait=false")
	f.awaitRelease("aborted", 2, v1alpha1.ReasonRollingBack)
	f.old(cli.ExitDone, f.releaseOf("soaking", "v2", soaked, "--wait=false")...)
	f.awaitRelease("soaking", 2, v1alpha1.ReasonSoaking)
	f.runReleased(0, "slipway-sandbox", "down", "--dir", f.Dir)

	upgraded := time.Now().Truncate(time.Second)
	must(t, f.Up(t.Context()))
	f.same("the versions before the approval", f.versions("waiting"), "v2 v1")
	f.run(cli.ExitDone, "approve", "waiting", "production", "--release=2")
	f.pause("aborted", "null")
	f.awaitRelease("waiting", 2, v1alpha1.ReasonSucceeded)
	f.awaitRelease("aborted", 2, v1alpha1.ReasonRolledBack)
	if passed := f.awaitRelease("soaking", 2, v1alpha1.ReasonSucceeded).Status.Stages[0].CompletionTime; passed.Time.Before(upgraded) {
		t.Errorf("the soak ended at %s, before the upgrade", passed)
	}
	f.same("the versions", []string{f.versions("waiting"), f.versions("soaking"), f.versions("aborted")}, []string{"v2 v2", "v2 v2", "v1 v1"})

	f.switchesToQueue("aborted")
	f.oldCommandsWorkBesideNames("soaking")
	f.addsAMemberThatStays("waiting")
}

// switchesToQueue has release 3 reach production after release 4 has replaced it in staging.
func (f fleet) switchesToQueue(name string) {
	f.t.Helper()
	for _, number := range []int64{3, 4} {
		f.run(cli.ExitDone, f.releaseOf(name, fmt.Sprint("v", number), "onNewRelease: Queue, "+gated, "--wait=false")...)
		f.awaitRelease(name, number, v1alpha1.ReasonWaitingForApproval)
	}
	f.run(cli.ExitDone, "approve", name, "production", "--release=3")
	f.awaitRelease(name, 3, v1alpha1.ReasonSucceeded)
	f.same("the versions in a queue", f.versions(name), "v4 v3")
	f.run(cli.ExitDone, "abort", name)
	f.same("the versions after an abort", f.versions(name), "v3 v3")
}

// oldCommandsWorkBesideNames runs the released command on objects that have another user's name, which it cannot see.
func (f fleet) oldCommandsWorkBesideNames(name string) {
	f.t.Helper()
	config, err := clientcmd.LoadFromFile(f.Kubeconfig())
	must(f.t, err)
	config.AuthInfos["hub"].Impersonate, config.AuthInfos["hub"].ImpersonateGroups = "alice", []string{"system:masters"}
	alice := f
	alice.kubeconfig = filepath.Join(f.t.TempDir(), "kubeconfig")
	must(f.t, clientcmd.WriteToFile(*config, alice.kubeconfig))

	alice.run(cli.ExitDone, f.releaseOf(name, "v3", ungated)...)
	f.old(cli.ExitDone, f.releaseOf(name, "v3", ungated)...)
	f.old(cli.ExitDone, f.releaseOf(name, "v3", "onFailure: Halt, "+ungated)...)
	alice.run(cli.ExitDone, f.releaseOf(name, "v4", ungated)...)
	f.old(cli.ExitDone, f.releaseOf(name, "v5", ungated)...)
	for number, want := range map[int64]v1alpha1.Username{3: "alice", 4: "alice", 5: ""} {
		f.same(fmt.Sprint("who made release ", number), f.awaitRelease(name, number, v1alpha1.ReasonSucceeded).Spec.Content.By, want)
	}

	alice.run(cli.ExitDone, "rollback", name)
	f.old(cli.ExitFailed, "resume", name) // It would say that alice resumed.
	f.same("the hold", f.status(name).Held, true)
	f.run(cli.ExitDone, "resume", name)
}

func (f fleet) addsAMemberThatStays(name string) {
	f.t.Helper()
	const added = "added"
	if said, err := f.Command(f.t.Context(), "add", added+":env=prod").CombinedOutput(); err != nil {
		f.t.Fatalf("adding a member: %v\n%s", err, said)
	}
	must(f.t, f.Down(f.t.Context()))
	must(f.t, f.Up(f.t.Context()))
	eventually(f.t, func() error {
		return f.client(added).Get(f.t.Context(), client.ObjectKey{Namespace: name, Name: "settings"}, &corev1.ConfigMap{})
	})
}

// old runs the released build's command.
func (f fleet) old(want int, args ...string) {
	f.t.Helper()
	f.runReleased(want, "slipway", append(args, "--kubeconfig", f.Kubeconfig())...)
}

// releaseOf returns the arguments that release one ConfigMap, in a namespace of the placement's name.
func (f fleet) releaseOf(name, version, strategy string, flags ...string) []string {
	f.t.Helper()
	manifest, placement := filepath.Join(f.t.TempDir(), "app.yaml"), filepath.Join(f.t.TempDir(), "placement.yaml")
	must(f.t, os.WriteFile(manifest, []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {version: "+version+"}"), 0o600))
	must(f.t, os.WriteFile(placement, []byte("apiVersion: slipway.dev/v1alpha1\nkind: Placement\nspec: {strategy: {"+strategy+"}}"), 0o600))
	return append([]string{"release", name, "-n", name, "-f", manifest, "--placement", placement}, flags...)
}

func (f fleet) awaitRelease(name string, number int64, reason v1alpha1.Reason) (release v1alpha1.Release) {
	f.t.Helper()
	hub := f.client("hub")
	eventually(f.t, func() error {
		err := hub.Get(f.t.Context(), client.ObjectKey{Namespace: v1alpha1.DefaultTenant, Name: v1alpha1.ReleaseName(name, number)}, &release)
		if ready := release.Status.Ready(); err == nil && ready.Reason != string(reason) {
			return fmt.Errorf("%s is %s (%s), want %s", release.Name, ready.Reason, ready.Message, reason)
		}
		return err
	})
	return release
}

// pause sets the annotation that pauses a placement on staging to a JSON value.
func (f fleet) pause(name, value string) {
	f.t.Helper()
	inventory := &v1alpha1.Inventory{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.WorkName(v1alpha1.DefaultTenant, name)}}
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %s}}}`, v1alpha1.PausedAnnotation, value)
	must(f.t, f.client(staging).Patch(f.t.Context(), inventory, client.RawPatch(types.MergePatchType, patch)))
}

// versions are those that staging and prod run.
func (f fleet) versions(name string) string {
	f.t.Helper()
	var versions []string
	for _, cluster := range []string{staging, prod} {
		var settings corev1.ConfigMap
		must(f.t, f.client(cluster).Get(f.t.Context(), client.ObjectKey{Namespace: name, Name: "settings"}, &settings))
		versions = append(versions, settings.Data["version"])
	}
	return strings.Join(versions, " ")
}
