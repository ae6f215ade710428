package e2e_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestDeploymentRunsWhateverItRequestsAndGoesAtOnce(t *testing.T) {
	t.Parallel()
	s := inMember(t)
	deployment := s.deployment("web", 20)
	s.expect(deployment, "{.status.availableReplicas}", "20")

	var pods corev1.PodList
	must(t, s.client.List(t.Context(), &pods, client.InNamespace(s.namespace.GetName())))
	addresses := sets.New[string]()
	for _, pod := range pods.Items {
		addresses.Insert(pod.Status.PodIP)
	}
	if addresses.Len() != 20 {
		t.Errorf("20 pods have the addresses %v", sets.List(addresses))
	}

	s.delete(deployment)
	eventually(t, func() error {
		must(t, s.client.List(t.Context(), &pods, client.InNamespace(s.namespace.GetName())))
		if len(pods.Items) > 0 {
			return fmt.Errorf("%d pods are left", len(pods.Items))
		}
		return nil
	})
}

func TestPodsFollowTheirAnnotation(t *testing.T) {
	t.Parallel()
	s := inMember(t)
	slow, unready, crashing, invalid := s.pod("slow", "ready-after=1s"), s.pod("unready", "never-ready"), s.pod("crashing", "crash"), s.pod("invalid", "x")
	s.expect(slow, status("Ready")+" "+status("sandbox.slipway.dev/Simulated"), "True True")
	s.expect(unready, "{.status.phase} "+status("Ready"), "Running False")
	s.expect(invalid, "{.status.phase} {..waiting.reason}", "Pending CreateContainerConfigError")
	s.expect(crashing, "{..waiting.reason} {..lastState.terminated.exitCode}", "CrashLoopBackOff 1")
	s.delete(crashing)
	s.expectGone(crashing)
}

func TestJobsEndByTheirExitCode(t *testing.T) {
	t.Parallel()
	s := inMember(t)
	marker := filepath.Join(t.TempDir(), "executed")
	job := func(name, policy string, backoffLimit int, annotations string) *object {
		return s.create(`{apiVersion: batch/v1, kind: Job, metadata: {name: %s}, spec: {backoffLimit: %d, template: {metadata: {annotations: {%s}},
  spec: {restartPolicy: %s, containers: [{name: job, image: job, command: [touch, %q]}]}}}}`, name, backoffLimit, annotations, policy, marker)
	}
	plain := job("plain", "OnFailure", 0, "")
	failing := job("failing", "Never", 0, "sandbox.slipway.dev/simulate: exit=3")
	retrying := job("retrying", "OnFailure", 2, "sandbox.slipway.dev/simulate: crash")
	s.expect(plain, status("Complete"), "True")
	s.expect(failing, status("Failed"), "True")
	s.expect(retrying, status("Failed"), "True")
	if _, err := os.Stat(marker); err == nil {
		t.Error("a Job's command was executed")
	}
}

func TestClaimsAreBoundAndVolumesReclaimedByPolicy(t *testing.T) {
	t.Parallel()
	s := inMember(t)
	hostPath := t.TempDir()
	s.createGlobal(`{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: $NS}, provisioner: disks.example.com, reclaimPolicy: Retain}`)
	s.createGlobal(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: $NS}, spec: {storageClassName: by-hand, hostPath: {path: %q},
  capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], persistentVolumeReclaimPolicy: Delete}}`, hostPath)
	release := func(name, class string) *object {
		claim := s.create(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: %s},
  spec: {storageClassName: %s, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`, name, class)
		s.expect(claim, "{.status.phase} {.status.capacity.storage}", "Bound 1Gi")
		volume := s.parse(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %s}}`, s.get(claim, "{.spec.volumeName}"))
		s.delete(claim)
		return volume
	}
	s.expectGone(release("default", "null"))
	s.expect(release("retained", "$NS"), "{.status.phase}", "Released")
	s.expectGone(release("host", "by-hand"))
	if _, err := os.Stat(hostPath); err != nil {
		t.Errorf("reclaiming a hostPath volume touched this machine: %v", err)
	}
}

func TestLoadBalancerGetsAnAddress(t *testing.T) {
	t.Parallel()
	s := inMember(t)
	service := s.create(`{apiVersion: v1, kind: Service, metadata: {name: front}, spec: {type: LoadBalancer, clusterIP: 10.96.0.77, ports: [{port: 80}]}}`)
	s.expect(service, "{.status.loadBalancer.ingress[*].ip}", "198.18.0.77")
	s.delete(service)
}

func TestHubCollectsGarbageButRunsNoWorkloads(t *testing.T) {
	t.Parallel()
	s := newScope(t, configOf(t, shared, hub))
	deployment := s.deployment("inert", 1)
	owner := s.create(`{apiVersion: v1, kind: ConfigMap, metadata: {name: owner}}`)
	owned := s.create(`{apiVersion: v1, kind: ConfigMap, metadata: {name: owned,
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: %q}]}}`, owner.GetUID())
	s.delete(owner)
	s.expectGone(owned)
	if got := s.get(deployment, "{.status}"); got != "{}" {
		t.Errorf("a Deployment on the hub has the status %s", got)
	}
	s.delete(s.namespace)
	s.expectGone(s.namespace)
}
