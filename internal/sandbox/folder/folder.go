// Package folder is the stored format of a sandbox: which files its folder
// holds, and the record that says which clusters it is made of.
package folder

import (
	"fmt"
	"os"
	"path/filepath"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// Hub is the name of the hub cluster.
const Hub = "hub"

// Apart from the kubeconfig, no name here is a DNS label, so none can collide
// with the folder of a member.
const (
	kubeconfigName = "kubeconfig"
	recordName     = "sandbox.json"
	lockName       = "sandbox.lock"
)

// Component is one of the processes of a cluster.
type Component string

// The components. The API server's process also holds the cluster's etcd.
const (
	APIServer         Component = "apiserver"
	ControllerManager Component = "controller-manager"
	Scheduler         Component = "scheduler"
	Node              Component = "node"
	SlipwayHub        Component = "hub"
	SlipwayBuilder    Component = "builder"
	GitServer         Component = "git"
	SlipwayAgent      Component = "agent"
	SlipwayGateway    Component = "gateway"
	SlipwayUI         Component = "ui"
)

// Folder is the absolute path of a sandbox's folder, which need not exist.
type Folder string

// At returns the folder at dir.
func At(dir string) (Folder, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", fmt.Errorf("resolving %s: %w", dir, err)
	}
	return Folder(abs), nil
}

func (f Folder) file(name string) string { return filepath.Join(string(f), name) }

// Kubeconfig is the administrator's kubeconfig, with a context per cluster.
func (f Folder) Kubeconfig() string { return f.file(kubeconfigName) }

// Config returns the administrator's configuration for a cluster, without a rate limit or warnings.
func (f Folder) Config(cluster string) (*rest.Config, error) {
	return LoadConfig(f.Kubeconfig(), cluster)
}

// LoadConfig is Config for any kubeconfig. An empty context means the current one.
func LoadConfig(path, context string) (*rest.Config, error) {
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(
		&clientcmd.ClientConfigLoadingRules{ExplicitPath: path}, &clientcmd.ConfigOverrides{CurrentContext: context}).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	// On loopback, compression only costs time.
	config.QPS, config.WarningHandler, config.DisableCompression = -1, rest.NoWarnings{}, true
	return config, nil
}

// Lock is the file that is locked for as long as any process of the sandbox lives.
func (f Folder) Lock() string { return f.file(lockName) }

// Executable is the sandbox's own link to, or copy of, the program that started it.
func (f Folder) Executable() string { return f.file(filepath.Join(".bin", "slipway-sandbox")) }

// SupervisorEndpoint holds the address and token of the running supervisor.
func (f Folder) SupervisorEndpoint() string { return f.file("supervisor.json") }

// SupervisorPid is the pid file of the supervisor.
func (f Folder) SupervisorPid() string { return f.file("supervisor.pid") }

// SupervisorLog is the log of the supervisor.
func (f Folder) SupervisorLog() string { return f.file("supervisor.log") }

// ClusterDir returns the folder of the named cluster.
func (f Folder) ClusterDir(name string) ClusterDir { return ClusterDir(f.file(name)) }

// ClusterDir is the folder of one cluster, which only its owner may enter.
type ClusterDir string

// File is the path of a file in the cluster's folder.
func (d ClusterDir) File(name string) string { return filepath.Join(string(d), name) }

// Pid is the pid file of a component. It exists while the component runs.
func (d ClusterDir) Pid(c Component) string { return d.File(string(c) + ".pid") }

// Log is the file that receives a component's output.
func (d ClusterDir) Log(c Component) string { return d.File(string(c) + ".log") }

// Kubeconfig is a component's credential for its own cluster.
func (d ClusterDir) Kubeconfig(c Component) string { return d.File(string(c) + ".kubeconfig") }

// HubKubeconfig is the credential of a member's agent for the hub.
func (d ClusterDir) HubKubeconfig() string { return d.File("agent-hub.kubeconfig") }

// CloudKubeconfig is the credential with which a member provides volumes and load balancers.
func (d ClusterDir) CloudKubeconfig() string { return d.File("cloud.kubeconfig") }

// DashboardURL holds the address of the hub's dashboard, with its token.
func (d ClusterDir) DashboardURL() string { return d.File("ui.url") }

// Authentication is an AuthenticationConfiguration that a user may add, so that the API server trusts an OIDC issuer.
func (d ClusterDir) Authentication() string { return d.File("authentication.yaml") }

// Repositories holds the bare Git repositories that the hub's Git server serves. It is missing if there are none.
func (d ClusterDir) Repositories() string { return d.File("repositories") }

// AuditLog is the API server's record of writes.
func (d ClusterDir) AuditLog() string { return d.File("audit.log") }

// Authority holds the certificate and key of the cluster's certificate authority.
func (d ClusterDir) Authority() string { return d.File("authority.pem") }

// CACert holds the certificate of the cluster's authority alone.
func (d ClusterDir) CACert() string { return d.File("ca.crt") }

// ServingCert holds the API server's certificate and key.
func (d ClusterDir) ServingCert() string { return d.File("apiserver.pem") }

// NodeServingCert holds the certificate and key with which a member's node serves logs.
func (d ClusterDir) NodeServingCert() string { return d.File("node.pem") }

// NodeClientCert holds the certificate and key with which the API server calls the node.
func (d ClusterDir) NodeClientCert() string { return d.File("apiserver-node.pem") }

// Pods holds a folder for each pod with processes, named by its UID.
func (d ClusterDir) Pods() string { return d.File("pods") }

// StaticPods is where the user puts the manifests of a member's static pods.
func (d ClusterDir) StaticPods() string { return d.File("static-pods") }

// ServiceAccountKey holds the key that signs service account tokens.
func (d ClusterDir) ServiceAccountKey() string { return d.File("service-account.key") }

// WriteFile replaces a file in one step, with one that only its owner can read.
func WriteFile(path string, data []byte) error {
	next := path + nextSuffix
	if err := os.WriteFile(next, data, 0o600); err != nil {
		return err
	}
	return os.Rename(next, path)
}

const nextSuffix = ".next"
