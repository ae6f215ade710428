package sandbox

import (
	"net/netip"
	"testing"

	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/network"
)

func TestAssignPortsKeepsWhatIsFreeAndSharesNothing(t *testing.T) {
	record := folder.Record{
		Hub:     folder.Cluster{Name: "hub", Port: firstPort + 5},
		Members: []folder.Cluster{{Name: "new"}, {Name: "old", Port: firstPort}},
	}
	if err := assignPorts(&record, func(c folder.Cluster) bool { return c.Port < firstPort+3 }); err != nil {
		t.Fatal(err)
	}
	hub, fresh, old := record.Hub.Port-firstPort, record.Members[0].Port-firstPort, record.Members[1].Port-firstPort
	if old != 0 || min(hub, fresh) != 1 || max(hub, fresh) != 2 {
		t.Errorf("with three free ports, got %+v", record)
	}
	if err := assignPorts(&record, func(folder.Cluster) bool { return false }); err == nil {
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
