// Package upgrade_test opens with this build what the released one has stored.
// `make test-upgrade` builds that one, and names its folder in SLIPWAY_RELEASED.
package upgrade_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/cli"
	"github.com/slipway/slipway/internal/placement/diff"
	"github.com/slipway/slipway/internal/placement/report"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
	"github.com/slipway/slipway/internal/verify"
)

const (
	staging, prod = "staging", "prod"
	waitTimeout   = 2 * time.Minute
)

var must, eventually = verify.NoError, verify.Within(waitTimeout)

// fleet is a sandbox, and the programs of the released build.
type fleet struct {
	*sandboxtest.Sandbox
	t        *testing.T
	released string
	// kubeconfig is the one that run uses.
	kubeconfig string
}

// newFleet has a sandbox that has yet to be started.
func newFleet(t *testing.T) fleet {
	t.Helper()
	log.SetLogger(logr.Discard())
	f := fleet{t: t, released: os.Getenv("SLIPWAY_RELEASED")}
	if f.released == "" {
		t.Skip("SLIPWAY_RELEASED names no released build; run `make test-upgrade`")
	}
	var err error
	f.Sandbox, err = sandboxtest.Prepare(t.Context(), sandboxtest.Options{})
	must(f.t, err)
	t.Cleanup(func() { must(f.t, f.Close()) })
	f.kubeconfig = f.Kubeconfig()
	return f
}

func TestWhatTheReleasedBuildStoredOpensWholeAndRollsBack(t *testing.T) {
	f := newFleet(t)
	f.runReleased(0, "slipway-sandbox", "up", "--dir", f.Dir, "--member", staging+":env=staging", "--member", prod+":env=prod")
	f.release("1")
	f.release("2", "--expedite", "no pauses")
	f.release("3", "--wait=false")
	f.adoptAndFail()
	f.awaitPods(staging, "shop", "db:3 db:3 logs:1 web:2 web:2 web:3 worker:1")
	f.awaitPods(prod, "shop", "db:2 db:2 logs:1 web:2 web:2 worker:1")
	f.awaitPause()
	pods, history := f.podUIDs(), f.runReleased(0, "slipway", "history", "shop", "-o", "json", "--kubeconfig", f.Kubeconfig())
	f.runReleased(0, "slipway-sandbox", "down", "--dir", f.Dir)

	upgraded := time.Now()
	must(f.t, f.Up(t.Context()))
	f.awaitPause()
	f.awaitReconciles()
	f.same("the pods", f.podUIDs(), pods)
	f.same("the history", f.decodeHistory(f.run(cli.ExitDone, "history", "shop", "-o", "json")), f.decodeHistory(history))
	f.same("the phase of the halted release", f.status("halted").Phase, v1alpha1.PhaseHalted)
	for _, cluster := range []string{staging, prod} {
		writes, err := f.Writes(cluster)
		must(f.t, err)
		for _, write := range writes {
			if write.Time.After(upgraded) && write.Impersonated != "" && !write.DryRun && write.Resource != "secrets" {
				t.Errorf("after the upgrade, the agent of %s wrote %+v", cluster, write)
			}
		}
	}

	f.checkDiff()

	// The config that the release in flight changed goes back, and so restarts the pods that use it.
	f.run(cli.ExitDone, "abort", "shop")
	f.awaitPods(staging, "shop", "db:2 db:2 logs:1 web:2 web:2 worker:1")
	for name, uid := range f.podUIDs() {
		if kept := pods[name] == uid; strings.HasPrefix(name, staging+"/shop/worker") && kept || strings.HasPrefix(name, prod) && !kept {
			t.Errorf("after the abort, the pod %s was kept: %t", name, kept)
		}
	}
	f.run(cli.ExitDone, "rollback", "shop", "--to", "1")
	for _, cluster := range []string{staging, prod} {
		f.awaitPods(cluster, "shop", "db:1 db:1 logs:1 web:1 web:1 worker:1")
		var settings corev1.ConfigMap
		must(f.t, f.client(cluster).Get(t.Context(), client.ObjectKey{Namespace: "shop", Name: "settings"}, &settings))
		f.same("the settings", settings.Data, map[string]string{"version": "v1", "cluster": cluster})
	}
}

// checkDiff asks the hub, as an approver does, what the release in flight changes in production.
func (f fleet) checkDiff() {
	f.t.Helper()
	hub := f.client("hub")
	request := &v1alpha1.DiffRequest{
		ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.DefaultTenant, Name: "shop"},
		Spec:       v1alpha1.DiffRequestSpec{Placement: "shop", Release: 3, Stage: "production"},
	}
	must(f.t, hub.Create(f.t.Context(), request))
	eventually(f.t, func() error {
		must(f.t, hub.Get(f.t.Context(), client.ObjectKeyFromObject(request), request))
		result, err := diff.Open(request.Status)
		if text := fmt.Sprint(result); err == nil && !strings.Contains(text, "   cluster: prod\n-  version: v2\n+  version: v3") {
			f.t.Errorf("the diff lacks the settings: %s", text)
		}
		return err
	})
}

func (f fleet) same(what string, got, want any) {
	f.t.Helper()
	verify.Equal(f.t, what, got, want)
}

// runReleased runs a program of the released build, and returns its standard output.
func (f fleet) runReleased(want int, program string, args ...string) string {
	f.t.Helper()
	var out, errOut bytes.Buffer
	command := exec.CommandContext(f.t.Context(), filepath.Join(f.released, program), args...)
	command.Stdout, command.Stderr = &out, &errOut
	if err := command.Run(); command.ProcessState.ExitCode() != want {
		f.t.Fatalf("%s: %v\n%s%s", command, err, &out, &errOut)
	}
	return out.String()
}

// run runs this build's command, and returns its standard output.
func (f fleet) run(want int, args ...string) string {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), waitTimeout)
	defer cancel()
	var out, errOut bytes.Buffer
	if status := cli.Main(ctx, append(args, "--kubeconfig", f.kubeconfig), genericiooptions.IOStreams{In: strings.NewReader(""), Out: &out, ErrOut: &errOut}); status != want {
		f.t.Fatalf("slipway %v exited with %d:\n%s%s", args, status, &out, &errOut)
	} else if status != cli.ExitDone {
		return errOut.String() // The progress on standard output may skip a state that is soon over.
	}
	return out.String()
}

func (f fleet) release(version string, flags ...string) {
	f.t.Helper()
	text, err := os.ReadFile("testdata/shop.yaml")
	must(f.t, err)
	path := filepath.Join(f.t.TempDir(), "shop.yaml")
	must(f.t, os.WriteFile(path, bytes.ReplaceAll(text, []byte("$VERSION"), []byte(version)), 0o600))
	f.runReleased(0, "slipway", append([]string{"release", "shop", "-n", "shop", "-f", path, "--placement", "testdata/placement.yaml", "--kubeconfig", f.Kubeconfig()}, flags...)...)
}

// adoptAndFail leaves a first release halted. The released build kept no copy to restore.
func (f fleet) adoptAndFail() {
	f.t.Helper()
	labels := map[string]string{"app": "worker"}
	for _, cluster := range []string{staging, prod} {
		must(f.t, f.client(cluster).Create(f.t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "halted"}}))
		must(f.t, f.client(cluster).Create(f.t.Context(), &appsv1.Deployment{
			ObjectMeta: metav1.ObjectMeta{Namespace: "halted", Name: "worker"},
			Spec: appsv1.DeploymentSpec{Selector: &metav1.LabelSelector{MatchLabels: labels}, Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "worker:1"}}},
			}},
		}))
	}
	f.runReleased(cli.ExitFailed, "slipway", "release", "halted", "-n", "halted", "-f", "testdata/halted.yaml", "--adopt", "--kubeconfig", f.Kubeconfig())
	f.awaitPods(prod, "halted", "worker:2")
}

func (f fleet) client(cluster string) client.Client {
	f.t.Helper()
	made, err := f.Client(cluster)
	must(f.t, err)
	return made
}

func (f fleet) status(name string) (placement report.Placement) {
	f.t.Helper()
	must(f.t, json.Unmarshal([]byte(f.run(cli.ExitDone, "status", name, "-o", "json")), &placement))
	return placement
}

func (f fleet) awaitPause() {
	f.t.Helper()
	eventually(f.t, func() error {
		if status := f.status("shop"); status.Release != 3 || len(status.Promotions()) != 1 || !strings.Contains(status.Message, "slipway promote shop") {
			return fmt.Errorf("release 3 does not wait at its canary: %+v", status)
		}
		return nil
	})
}

// awaitReconciles returns once each agent has made a whole pass: the first repair's is over when the second's begins.
func (f fleet) awaitReconciles() {
	f.t.Helper()
	for _, cluster := range []string{staging, prod, staging, prod} {
		member, password := f.client(cluster), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "password"}}
		must(f.t, member.Patch(f.t.Context(), password, client.RawPatch(types.MergePatchType, []byte(`{"stringData": {"value": "edited"}}`))))
		eventually(f.t, func() error {
			if err := member.Get(f.t.Context(), client.ObjectKeyFromObject(password), password); err != nil || string(password.Data["value"]) == "unchanged" {
				return err
			}
			return fmt.Errorf("the agent of %s has not repaired an edit", cluster)
		})
	}
}

func (f fleet) pods(cluster string, options ...client.ListOption) []corev1.Pod {
	f.t.Helper()
	var pods corev1.PodList
	must(f.t, f.client(cluster).List(f.t.Context(), &pods, options...))
	return pods.Items
}

// podUIDs are by cluster, namespace and name.
func (f fleet) podUIDs() map[string]types.UID {
	f.t.Helper()
	uids := map[string]types.UID{}
	for _, cluster := range []string{staging, prod} {
		for _, pod := range f.pods(cluster) {
			uids[cluster+"/"+pod.Namespace+"/"+pod.Name] = pod.UID
		}
	}
	return uids
}

// awaitPods waits for the pods that have not failed to be running, with these images.
func (f fleet) awaitPods(cluster, namespace, want string) {
	f.t.Helper()
	eventually(f.t, func() error {
		var images []string
		for _, pod := range f.pods(cluster, client.InNamespace(namespace)) {
			if pod.Status.Phase == corev1.PodRunning {
				images = append(images, pod.Spec.Containers[0].Image)
			} else if pod.Status.Phase != corev1.PodFailed {
				return fmt.Errorf("the pod %s on %s is %s", pod.Name, cluster, pod.Status.Phase)
			}
		}
		if slices.Sort(images); strings.Join(images, " ") != want {
			return fmt.Errorf("%s runs %v, want %s", cluster, images, want)
		}
		return nil
	})
}

// decodeHistory leaves out the message of a release in progress, which each build words for itself.
func (f fleet) decodeHistory(text string) (history []report.Release) {
	must(f.t, json.Unmarshal([]byte(text), &history))
	for i, release := range history {
		if len(release.Records) == 0 { // The released build has no such fields.
			history[i].Records, history[i].Approvals = nil, nil
		}
		if release.Phase == v1alpha1.PhaseProgressing {
			history[i].Message = ""
		}
	}
	return history
}
