package sandbox

import (
	"testing"

	"github.com/slipway/slipway/internal/sandbox/folder"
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
