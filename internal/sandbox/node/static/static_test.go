package static

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// node is the API server and the node's pods at once.
type node struct {
	Folder
	t                *testing.T
	mirrors, running []*corev1.Pod
	stopping         []types.UID
	refusal          error
	problems         []string
}

func newNode(t *testing.T) *node {
	n := &node{t: t}
	n.Folder = Folder{Dir: t.TempDir(), Node: "n", API: n, Pods: n, Report: func(problem string) { n.problems = append(n.problems, problem) }}
	return n
}

func (n *node) Mirrors() []*corev1.Pod         { return slices.Clone(n.mirrors) }
func (n *node) StaticPods() []*corev1.Pod      { return slices.Clone(n.running) }
func (n *node) StartStatic(pod, _ *corev1.Pod) { n.running = append(n.running, pod) }
func (n *node) StopStatic(uid types.UID)       { n.stopping = append(n.stopping, uid) }

func (n *node) CreateMirror(_ context.Context, mirror *corev1.Pod) error {
	if n.refusal == nil {
		mirror.UID, mirror.Spec.RestartPolicy = "mirror", corev1.RestartPolicyAlways
		n.mirrors = append(n.mirrors, mirror)
	}
	return n.refusal
}

func (n *node) Delete(_ context.Context, name types.NamespacedName, _ metav1.DeleteOptions) error {
	n.mirrors = slices.DeleteFunc(n.mirrors, func(p *corev1.Pod) bool { return p.Name == name.Name })
	return nil
}

func (n *node) write(file, text string) {
	if err := os.WriteFile(filepath.Join(n.Dir, file), []byte(text), 0o600); err != nil {
		n.t.Fatal(err)
	}
}

func manifest(image string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: app, image: %s}]}}\n", image)
}

// expect runs some rounds, and compares the images that run and that are mirrored, and the new problems.
func (n *node) expect(running, mirrored string, problems ...string) {
	n.t.Helper()
	for range 4 {
		n.round(n.t.Context())
	}
	images := func(pods []*corev1.Pod) (text string) {
		for _, pod := range pods {
			if text += pod.Spec.Containers[0].Image; slices.Contains(n.stopping, pod.UID) {
				text += " stopping"
			}
		}
		return text
	}
	if images(n.running) != running || images(n.mirrors) != mirrored || !slices.EqualFunc(n.problems, problems, strings.Contains) {
		n.t.Fatalf("got %q, %q and %q; want %q, %q and %q", images(n.running), images(n.mirrors), n.problems, running, mirrored, problems)
	}
	n.problems = nil
}

func TestFileIsTheTruth(t *testing.T) {
	n := newNode(t)
	n.write("web.yaml", manifest("one"))
	n.write("web.yaml~", manifest("backup"))
	n.expect("one", "one")
	if pod := n.running[0]; pod.Namespace != "default" || pod.Name != "web-n" || pod.Spec.NodeName != "n" || pod.Spec.RestartPolicy == "" {
		t.Errorf("the pod is %+v", pod)
	}

	n.mirrors[0].DeletionTimestamp = &metav1.Time{}
	n.expect("one", "one")
	if n.mirrors[0].DeletionTimestamp != nil {
		t.Error("a deleted mirror was not replaced")
	}

	// The node restarts after somebody has edited the mirror.
	n.mirrors[0].Spec.Containers[0].Image, n.running = "edited", nil
	n.expect("one", "edited")

	n.write("web.yaml", manifest("two"))
	n.expect("one stopping", "edited")
	n.running = nil
	n.expect("two", "two")

	if err := os.RemoveAll(n.Dir); err != nil {
		t.Fatal(err)
	}
	n.expect("two stopping", "two")
	n.running = nil
	n.expect("", "")
}

func TestBadFilesAreReportedOnceAndEndNothing(t *testing.T) {
	n := newNode(t)
	n.write("web.yaml", manifest("one"))
	n.write("z.json", manifest("twin"))
	n.expect("one", "one", "z.json: an earlier file already has the pod web-n")
	for text, problem := range map[string]string{
		"":                                "web.yaml: it is not a v1 Pod",
		"{kind: Pod, specs: {}}":          `unknown field "specs"`,
		manifest("one") + manifest("two"): "more than one document",
	} {
		n.write("web.yaml", text)
		n.expect("one", "one", problem)
	}
}

func TestRefusedMirrorIsTriedAgainLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNode(t)
		n.write("web.yaml", manifest("one"))
		n.refusal = errors.New("no such namespace")
		n.expect("", "", "creating the mirror pod web-n: no such namespace")
		n.refusal = nil
		n.expect("", "")
		time.Sleep(retryInterval)
		n.expect("one", "one")
	})
}
