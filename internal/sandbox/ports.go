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

// assignPorts keeps each port if it is still free, and otherwise picks one at
// random, which keeps sandboxes that start together apart.
func assignPorts(record *folder.Record, free func(port int) bool) error {
	ports := []*int{&record.Hub.Port, &record.ReceiverPort, &record.Git.Port}
	for i := range record.Members {
		ports = append(ports, &record.Members[i].Port, &record.Members[i].GatewayPort)
	}
	used := sets.New[int]()
	for _, port := range ports {
		used.Insert(*port)
	}
	candidates := rand.Perm(portCount)
	for _, port := range ports {
		for *port == 0 || !free(*port) {
			if len(candidates) == 0 {
				return fmt.Errorf("too few loopback ports from %d to %d are free", firstPort, firstPort+portCount-1)
			}
			if candidate := firstPort + candidates[0]; !used.Has(candidate) {
				*port = candidate
			}
			candidates = candidates[1:]
		}
	}
	return nil
}

func portIsFree(port int) bool {
	listener, err := net.Listen("tcp", folder.Cluster{Port: port}.Address())
	return err == nil && listener.Close() == nil
}
