package sandbox

import (
	"fmt"
	"math/rand/v2"
	"net"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/internal/sandbox/folder"
)

// Ports come from below the ranges that systems hand out by themselves, so that
// no passing connection takes the port of a cluster that is starting or stopped.
const (
	firstPort = 20000
	portCount = 10000
)

// assignPorts keeps each cluster's port if it is still free, and otherwise picks
// one at random, which keeps sandboxes that start together apart.
func assignPorts(record *folder.Record, free func(folder.Cluster) bool) error {
	clusters := []*folder.Cluster{&record.Hub}
	for i := range record.Members {
		clusters = append(clusters, &record.Members[i])
	}
	used := sets.New[int]()
	for _, c := range clusters {
		used.Insert(c.Port)
	}
	candidates := rand.Perm(portCount)
	for _, c := range clusters {
		for c.Port == 0 || !free(*c) {
			if len(candidates) == 0 {
				return fmt.Errorf("no loopback port from %d to %d is free for %s", firstPort, firstPort+portCount-1, c.Name)
			}
			if port := firstPort + candidates[0]; !used.Has(port) {
				c.Port = port
			}
			candidates = candidates[1:]
		}
	}
	return nil
}

func portIsFree(c folder.Cluster) bool {
	listener, err := net.Listen("tcp", c.Address())
	return err == nil && listener.Close() == nil
}
