package sandbox

import (
	"net/netip"
	"slices"
	"testing"

	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/network"
)

func TestAssignPortsKeepsWhatIsFreeAndSharesNothing(t *testing.T) {
	record := folder.Record{
		Hub:     folder.Cluster{Name: "hub", Port: firstPort + 7},
		Members: []folder.Cluster{{Name: "new"}, {Name: "old", Port: firstPort, GatewayPort: firstPort + 4}},
	}
	if err := assignPorts(&record, func(port int) bool { return port < firstPort+7 }); err != nil {
		t.Fatal(err)
	}
	fresh, old := record.Members[0], record.Members[1]
	picked := slices.Sorted(slices.Values([]int{record.Hub.Port, fresh.Port, fresh.GatewayPort, record.ReceiverPort, record.Git.Port}))
	if old.Port != firstPort || old.GatewayPort != firstPort+4 || !slices.Equal(picked, []int{firstPort + 1, firstPort + 2, firstPort + 3, firstPort + 5, firstPort + 6}) {
		t.Errorf("with seven free ports, got %+v", record)
	}
	if err := assignPorts(&record, func(int) bool { return false }); err == nil {
		t.Error("with no free port, there is no error")
	}
}

func TestEveryPortHasLoopbackAddressesOfItsOwn(t *testing.T) {
	last := netip.MustParsePrefix("127.0.0.0/16") // What other programs use.
	for port := firstPort; port < firstPort+portCount; port++ {
		addresses := network.Processes(port)
		if !addresses.Addr().IsLoopback() || addresses.Overlaps(last) || addresses.Addr().Less(last.Addr()) {
			t.Fatalf("port %d has %s, after %s", port, addresses, last)
		}
		last = addresses
	}
}
