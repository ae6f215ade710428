package node

import (
	"crypto/tls"
	"errors"
	"net"

	"k8s.io/client-go/util/cert"

	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/network"
)

// Caller is the user by which the API server calls the node, having authorised the request itself.
const Caller = "slipway-sandbox:apiserver"

// Listen opens the node's socket, in the working directory, to the API server alone.
func Listen(dir folder.ClusterDir) (net.Listener, error) {
	own, err := tls.LoadX509KeyPair(dir.NodeServingCert(), dir.NodeServingCert())
	if err != nil {
		return nil, err
	}
	authority, err := cert.NewPool(dir.CACert())
	if err != nil {
		return nil, err
	}
	listener, err := network.ListenSocket(network.NodeSocket)
	if err != nil {
		return nil, err
	}
	return tls.NewListener(listener, &tls.Config{
		MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{own},
		ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: authority,
		// The authority signs the credential of every other user too.
		VerifyConnection: func(state tls.ConnectionState) error {
			if state.PeerCertificates[0].Subject.CommonName != Caller {
				return errors.New("only the API server may call the node")
			}
			return nil
		},
	}), nil
}
