//go:build cluster

package cluster_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func (s *site) holder(t *testing.T, part string) string {
	var lease coordinationv1.Lease
	must(t, map[string]client.Client{"hub": s.hub, "agent": s.Client}[part].Get(t.Context(), client.ObjectKey{Namespace: system, Name: "slipway-" + part}, &lease))
	return ptr.Deref(lease.Spec.HolderIdentity, "")
}

// killLeaders gives neither leader the chance to hand over.
func (s *site) killLeaders(t *testing.T, _ string) {
	killed := map[string]string{}
	for _, part := range []string{"hub", "agent"} {
		killed[part] = s.holder(t, part)
		name, _, _ := strings.Cut(killed[part], "_")
		pods := s.pods(t, part)
		s.kill(t, &pods[slices.IndexFunc(pods, func(pod corev1.Pod) bool { return pod.Name == name })])
	}
	slipway(t, "status", "shop").exits(0, "Progressing")
	for part, leader := range killed {
		eventually(t, func() error {
			if s.holder(t, part) == leader {
				return fmt.Errorf("%s still leads", leader)
			}
			return nil
		})
	}
}

// kill sends SIGKILL to one of the pods that this test installed. If its node is
// another machine, the most that can be done is to delete the pod with no grace.
func (s *site) kill(t *testing.T, pod *corev1.Pod) {
	processes, err := filepath.Glob("/proc/[0-9]*")
	must(t, err)
	for _, process := range processes {
		commandLine, _ := os.ReadFile(filepath.Join(process, "cmdline"))
		if !bytes.HasPrefix(commandLine, []byte("/slipway\x00"+pod.Spec.Containers[0].Name+"\x00")) { // The hub's pod also runs the builder.
			continue
		}
		if mounts, _ := os.ReadFile(filepath.Join(process, "mountinfo")); bytes.Contains(mounts, []byte("/pods/"+pod.UID+"/")) {
			pid, err := strconv.Atoi(filepath.Base(process))
			must(t, err)
			must(t, syscall.Kill(pid, syscall.SIGKILL))
			t.Logf("Sent SIGKILL to %s", pod.Name)
			return
		}
	}
	must(t, s.Delete(t.Context(), pod, client.GracePeriodSeconds(0)))
	t.Logf("Deleted %s", pod.Name)
}

// loseHub also replaces every agent, so that what goes on cannot come from memory.
func (s *site) loseHub(t *testing.T, version string) {
	s.relay.cut()
	defer s.relay.restore()
	kubectl(t, "delete", "pods", "--namespace", system, "--selector=app.kubernetes.io/component=agent")
	kubectl(t, "delete", "configmap", "notes", "--namespace", shop.Namespace)
	eventually(t, func() error {
		return s.Get(t.Context(), client.ObjectKey{Namespace: shop.Namespace, Name: "notes"}, &corev1.ConfigMap{})
	})
	s.settlesOn(t, version)
	slipway(t, "status", "shop").exits(0, "Progressing")
}
