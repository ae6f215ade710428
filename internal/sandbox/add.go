package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/slipway/slipway/internal/sandbox/folder"
)

// Add makes one more member in a running sandbox, and returns it when it is ready. crds are as in Options.
// If it cannot be started, it is stopped again, and stays in the sandbox's record.
func Add(ctx context.Context, dir string, member folder.Cluster, crds []string, progress io.Writer) (folder.Cluster, error) {
	manifests, err := loadManifests(crds)
	if err != nil {
		return member, err
	}
	f, err := join(ctx, dir, folder.Hub, progress)
	if err != nil {
		return member, err
	}
	if !f.wasRunning.Has(folder.Hub) {
		return member, errors.New("the hub is stopped, so no member can join it; `start hub` brings it back")
	}
	err = f.dir.Update(func(record *folder.Record) error {
		if _, exists := record.Cluster(member.Name); exists {
			return badInput("the sandbox already has a cluster %q", member.Name)
		}
		if err := pickPorts(record, portIsFree, &member.Port, &member.GatewayPort); err != nil {
			return err
		}
		record.Members = append(record.Members, member)
		return issueMember(f.dir, *record, member)
	})
	if err != nil {
		return member, err
	}
	added, err := connect(f.dir, member)
	if err == nil {
		err = f.startMember(ctx, added, manifests.member)
	}
	if err == nil {
		err = f.joinHub(ctx, added)
	}
	if err != nil {
		err = errors.Join(fmt.Errorf("%w\n%s stays in the sandbox, stopped; `up` starts it", err, member.Name), f.supervisor.Stop(context.WithoutCancel(ctx), member.Name))
	}
	return member, err
}
