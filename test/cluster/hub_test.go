//go:build cluster

package cluster_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const tokenPath = "/var/run/secrets/kubernetes.io/serviceaccount"

func isApart() bool { return *hubContext != "" }

// hubPods is the member cluster's namespace in which the hub's pods run.
func hubPods() string {
	if isApart() {
		return "hub"
	}
	return system
}

// hubKubectl is kubectl for the hub.
func hubKubectl(t *testing.T, args ...string) string {
	t.Helper()
	return kubectl(t, append([]string{"--context=" + *hubContext}, args...)...)
}

// helmOnHub installs or upgrades the hub's chart, and waits for its pods.
func (s *site) helmOnHub(t *testing.T, verb, chart string, args ...string) {
	t.Helper()
	helm(t, verb, chart, append(args, "--kube-context="+*hubContext, fmt.Sprint("--wait=", !isApart()))...).exits(0)
	if isApart() {
		s.lendNode(t)
	}
}

// lendNode runs the Deployments of a hub that has no node on the member's. Their pods differ only in where their token
// comes from, and in the API server's address. So they act on the hub, with the accounts and roles that the chart gave them.
func (s *site) lendNode(t *testing.T) {
	t.Helper()
	var deployments appsv1.DeploymentList
	var services corev1.ServiceList
	var secrets corev1.SecretList
	for _, list := range []client.ObjectList{&deployments, &services, &secrets} {
		must(t, s.hub.List(t.Context(), list, client.InNamespace(system)))
	}
	named := func(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: hubPods(), Name: name} }
	write := func(object client.Object) {
		if err := s.Create(t.Context(), object); client.IgnoreAlreadyExists(err) != nil {
			t.Fatal(err)
		} else if _, isDeployment := object.(*appsv1.Deployment); err != nil && isDeployment {
			must(t, s.Update(t.Context(), object))
		}
	}
	write(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: hubPods(), Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}}})
	for _, secret := range secrets.Items {
		if secret.Type == corev1.SecretTypeOpaque {
			write(&corev1.Secret{ObjectMeta: named(secret.Name), Data: secret.Data})
		}
	}
	for _, service := range services.Items {
		write(&corev1.Service{ObjectMeta: named(service.Name), Spec: corev1.ServiceSpec{Selector: service.Spec.Selector, Ports: service.Spec.Ports}})
	}
	server, err := url.Parse(s.hubConfig.Host)
	must(t, err)
	for _, deployment := range deployments.Items {
		pod := &deployment.Spec.Template.Spec
		token := strings.TrimSpace(hubKubectl(t, "create", "token", pod.ServiceAccountName, "--namespace", system, "--duration=2h"))
		write(&corev1.Secret{ObjectMeta: named(deployment.Name), StringData: map[string]string{"token": token, "ca.crt": string(s.hubConfig.CAData), "namespace": system}})
		pod.ServiceAccountName, pod.DeprecatedServiceAccount, pod.AutomountServiceAccountToken = "", "", new(false)
		pod.Volumes = append(slices.DeleteFunc(pod.Volumes, func(v corev1.Volume) bool { return v.Name == "token" }),
			corev1.Volume{Name: "token", VolumeSource: corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: deployment.Name}}})
		first := &pod.Containers[0]
		if !slices.ContainsFunc(first.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == tokenPath }) {
			first.VolumeMounts = append(first.VolumeMounts, corev1.VolumeMount{Name: "token", MountPath: tokenPath})
		}
		first.Env = append(first.Env, corev1.EnvVar{Name: "KUBERNETES_SERVICE_HOST", Value: server.Hostname()}, corev1.EnvVar{Name: "KUBERNETES_SERVICE_PORT", Value: server.Port()})
		write(&appsv1.Deployment{ObjectMeta: named(deployment.Name), Spec: deployment.Spec})
	}
	kubectl(t, "rollout", "status", "deployments", "--namespace", hubPods())
}
