package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"

	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/keyutil"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/install"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/network"
	"github.com/slipway/slipway/internal/sandbox/node"
	"github.com/slipway/slipway/internal/sandbox/pki"
)

const (
	// AdminUser is the user of the sandbox's kubeconfig, on every cluster.
	AdminUser = "slipway-sandbox:admin"
	cloudUser = "slipway-sandbox:cloud"
)

// grant is one context of one kubeconfig file.
type grant struct {
	file    string
	cluster folder.Cluster
	user    string
	groups  []string
}

// grants lists who may call whom. The first context of a file is its current one.
func grants(at folder.Folder, record folder.Record) []grant {
	var all []grant
	add := func(file string, cluster folder.Cluster, name string, groups ...string) {
		all = append(all, grant{file, cluster, name, groups})
	}
	for _, c := range record.Clusters() {
		dir := at.ClusterDir(c.Name)
		add(at.Kubeconfig(), c, AdminUser, user.SystemPrivilegedGroup)
		add(dir.Kubeconfig(folder.ControllerManager), c, user.KubeControllerManager)
		if c.IsHub() {
			add(dir.Kubeconfig(folder.SlipwayHub), c, install.HubUser)
			continue
		}
		add(dir.Kubeconfig(folder.Scheduler), c, user.KubeScheduler)
		add(dir.Kubeconfig(folder.Node), c, "system:node:"+node.Name(c.Name), user.NodesGroup)
		add(dir.CloudKubeconfig(), c, cloudUser, user.SystemPrivilegedGroup)
		add(dir.Kubeconfig(folder.SlipwayAgent), c, install.AgentUser)
		add(dir.Kubeconfig(folder.SlipwayGateway), c, install.GatewayUser)
		add(dir.HubKubeconfig(), record.Hub, v1alpha1.MemberUser(c.Name))
	}
	return all
}

// issueCredentials writes every certificate and kubeconfig again. Authorities
// and signing keys are kept, so credentials and tokens from earlier runs stay valid.
func issueCredentials(at folder.Folder, record folder.Record) error {
	for _, c := range record.Clusters() {
		if err := issueServers(at.ClusterDir(c.Name), c); err != nil {
			return fmt.Errorf("cluster %s: %w", c.Name, err)
		}
	}
	return issueKubeconfigs(at, grants(at, record))
}

// issueMember writes the files of one member of the record, and the administrator's kubeconfig. Those that running processes use stay as they are.
func issueMember(at folder.Folder, record folder.Record, member folder.Cluster) error {
	dir := at.ClusterDir(member.Name)
	err := os.MkdirAll(string(dir), 0o700)
	if err == nil {
		err = issueServers(dir, member)
	}
	if err != nil {
		return fmt.Errorf("issuing the credentials of %s: %w", member.Name, err)
	}
	return issueKubeconfigs(at, slices.DeleteFunc(grants(at, record), func(g grant) bool {
		return g.file != at.Kubeconfig() && filepath.Dir(g.file) != string(dir)
	}))
}

func issueKubeconfigs(at folder.Folder, grants []grant) error {
	files := map[string]*clientcmdapi.Config{}
	for _, g := range grants {
		name := g.cluster.Name
		authority, err := authorityOf(at.ClusterDir(name), name)
		if err != nil {
			return err
		}
		pair, err := authority.Client(g.user, g.groups...)
		if err != nil {
			return fmt.Errorf("user %s: %w", g.user, err)
		}
		config := files[g.file]
		if config == nil {
			config = clientcmdapi.NewConfig()
			config.CurrentContext = name
			files[g.file] = config
		}
		config.Clusters[name] = &clientcmdapi.Cluster{Server: g.cluster.Server(), CertificateAuthorityData: authority.Cert()}
		config.AuthInfos[name] = &clientcmdapi.AuthInfo{ClientCertificateData: pair.Cert, ClientKeyData: pair.Key}
		config.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	}
	for path, config := range files {
		data, err := clientcmd.Write(*config)
		if err != nil {
			return fmt.Errorf("encoding %s: %w", path, err)
		}
		if err := folder.WriteFile(path, data); err != nil {
			return err
		}
	}
	return nil
}

// authorityOf returns a cluster's certificate authority, which it makes the first time.
func authorityOf(dir folder.ClusterDir, name string) (*pki.Authority, error) {
	bundle, err := readOrMake(dir.Authority(), func() ([]byte, error) { return pki.NewAuthority("slipway-sandbox " + name) })
	if err != nil {
		return nil, err
	}
	authority, err := pki.ParseAuthority(bundle)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir.Authority(), err)
	}
	return authority, nil
}

// issueServers writes what a cluster's API server needs, and a member's node.
func issueServers(dir folder.ClusterDir, c folder.Cluster) error {
	if _, err := readOrMake(dir.ServiceAccountKey(), keyutil.MakeEllipticPrivateKeyPEM); err != nil {
		return err
	}
	authority, err := authorityOf(dir, c.Name)
	if err != nil {
		return err
	}
	serving, err := authority.Server("localhost", net.IPv4(127, 0, 0, 1))
	if err != nil {
		return err
	}
	if err := errors.Join(folder.WriteFile(dir.CACert(), authority.Cert()), folder.WriteFile(dir.ServingCert(), serving.Bundle())); err != nil || c.IsHub() {
		return err
	}
	return issueNodeLink(dir, node.Name(c.Name), authority)
}

// issueNodeLink writes what a member's API server and node know each other by.
func issueNodeLink(dir folder.ClusterDir, name string, authority *pki.Authority) error {
	serving, err := authority.Server(name, net.ParseIP(network.NodeIP))
	if err != nil {
		return err
	}
	calling, err := authority.Client(node.Caller)
	if err != nil {
		return err
	}
	return errors.Join(folder.WriteFile(dir.NodeServingCert(), serving.Bundle()), folder.WriteFile(dir.NodeClientCert(), calling.Bundle()))
}

func readOrMake(path string, generate func() ([]byte, error)) ([]byte, error) {
	data, err := os.ReadFile(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return data, err
	}
	if data, err = generate(); err != nil {
		return nil, err
	}
	return data, folder.WriteFile(path, data)
}
