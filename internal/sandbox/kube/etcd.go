package kube

import (
	"context"
	"fmt"
	"net/url"

	"go.etcd.io/etcd/server/v3/embed"
)

// etcdSocket is relative to the cluster's folder, which keeps other users out,
// because an absolute path could exceed the limit on socket names.
const etcdSocket = "etcd.sock"

// startEtcd returns when a single-member etcd is ready. It opens no port.
func startEtcd(ctx context.Context) (*embed.Etcd, error) {
	socket := []url.URL{{Scheme: "unix", Host: etcdSocket}}
	config := embed.NewConfig()
	config.Dir = "etcd"
	config.ListenClientUrls, config.AdvertiseClientUrls = socket, socket
	config.ListenPeerUrls = nil
	config.EnableGRPCGateway = false
	config.LogLevel = "error"
	// Writes still reach the kernel before they are acknowledged, so they survive
	// any kill. Only a power cut can lose them.
	config.UnsafeNoFsync = true
	// Less of the log to keep in memory, and to replay at the next start.
	config.SnapshotCount, config.SnapshotCatchUpEntries = 2000, 100

	etcd, err := embed.StartEtcd(config)
	if err != nil {
		return nil, fmt.Errorf("starting etcd: %w", err)
	}
	select {
	case <-etcd.Server.ReadyNotify():
		return etcd, nil
	case err = <-etcd.Err():
	case <-ctx.Done():
		err = ctx.Err()
	}
	etcd.Server.Stop()
	return nil, fmt.Errorf("waiting for etcd: %w", err)
}
