package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/sandboxtest"
)

const (
	objects = 1000
	rounds  = 5
	tenant  = "slipway"
)

// placed is a payload on a fleet, and the floor that was measured there.
type placed struct {
	*table
	*fleet
	*payload
	floor time.Duration
}

// release measures the life of one placement of 1,000 objects.
func (b *bench) release(ctx context.Context) error {
	return b.onFleet(ctx, sandboxtest.Options{Members: threeMembers()}, func(f *fleet) error {
		p := &placed{table: &b.table, fleet: f}
		for _, measure := range []func(context.Context) error{p.firstRelease, p.footprint, p.oneChange, p.repair, p.rollback} {
			if err := measure(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// firstRelease compares each release with the floor just before it, since a machine's speed drifts.
// It leaves the last one placed.
func (p *placed) firstRelease(ctx context.Context) error {
	var floors, releases []time.Duration
	var ratios []float64
	for round := range rounds {
		if p.payload != nil {
			if err := p.slipway(ctx, "remove", p.name, "--yes"); err != nil {
				return err
			}
		}
		plain := newPayload(fmt.Sprintf("floor-%d", round), objects)
		floor, err := plain.floor(ctx, p.fleet)
		if err == nil {
			err = p.onMembers(ctx, func(ctx context.Context, member cluster) error {
				return member.DeleteAllOf(ctx, &corev1.ConfigMap{}, client.InNamespace(plain.name))
			})
		}
		if err != nil {
			return err
		}
		p.payload = newPayload(fmt.Sprintf("maps-%d", round), objects)
		took, err := p.release(ctx, p.fleet)
		if err != nil {
			return err
		}
		floors, releases, ratios = append(floors, floor), append(releases, took), append(ratios, took.Seconds()/floor.Seconds())
	}
	p.floor = median(floors)
	p.note("Floor: apply 1,000 objects to 3 members", "%s", spread(floors))
	p.atMost("Release 1,000 objects", median(ratios), 1.3, timesFloor, spread(releases))
	return nil
}

func (p *placed) footprint(ctx context.Context) error {
	if err := pause(ctx, 10*time.Second); err != nil {
		return err
	}
	agents, err := p.usage(folder.SlipwayAgent, p.members...)
	if err != nil {
		return err
	}
	p.atMost("Agent memory with 1,000 placed", agents.resident, 80, "%.0f MiB", fmt.Sprintf("%.0f of it the program's file; peak %.0f", agents.file, agents.peak))

	// All that names a member, and so grows with the fleet, is shared out among these few.
	stored := 0
	for _, list := range []client.ObjectList{&v1alpha1.WorkList{}, &v1alpha1.ScheduleList{}, &rbacv1.RoleBindingList{}} {
		if err := p.hub.List(ctx, list, client.MatchingLabels{v1alpha1.PlacementLabel: p.name}); err != nil {
			return fmt.Errorf("measuring the hub's storage: %w", err)
		}
		text, err := json.Marshal(list)
		if err != nil {
			return fmt.Errorf("measuring the hub's storage: %w", err)
		}
		stored += len(text)
	}
	p.atMost("Hub storage per member", float64(stored)/float64(len(p.members))/1000, 4, "%.1f KB", "")
	return nil
}

// oneChange reports the round with the most writes.
func (p *placed) oneChange(ctx context.Context) error {
	var whole, fromHub []time.Duration
	var onMembers, onHub []writes
	for round := range rounds {
		members, err := p.startTally(ctx, p.members...)
		if err != nil {
			return err
		}
		hub, err := p.startTally(ctx, p.hub)
		if err != nil {
			return err
		}
		began, submitted, arrived, err := p.changeOne(ctx, round*objects/rounds)
		if err == nil {
			err = quiet(ctx)
		}
		if err != nil {
			return err
		}
		membersWrites, err := members.writes(ctx)
		if err != nil {
			return err
		}
		hubWrites, err := hub.writes(ctx)
		if err != nil {
			return err
		}
		whole, fromHub = append(whole, arrived.Sub(began)), append(fromHub, arrived.Sub(submitted))
		onMembers, onHub = append(onMembers, membersWrites), append(onHub, hubWrites)
	}
	p.table.timed("Change 1: from the command to all members", whole, p.floor, 0.1)
	p.table.timed("Change 1: from its write on the hub", fromHub, p.floor, 0.1)
	byTotal := func(a, b writes) int { return a.total() - b.total() }
	members, hub := slices.MaxFunc(onMembers, byTotal), slices.MaxFunc(onHub, byTotal)
	p.atMost("Change 1: Inventory writes on members", float64(members["inventories"]), 6, "%.0f", "")
	delete(members, "inventories")
	p.atMost("Change 1: other writes on members", float64(members.total()), 3, "%.0f", members.String())
	p.atMost("Change 1: writes on the hub", float64(hub.total()), 20, "%.0f", hub.String())
	return nil
}

func (p *placed) changeOne(ctx context.Context, i int) (began, submitted, arrived time.Time, err error) {
	p.change(i)
	args, err := p.command(p.fleet, allAtOnce)
	if err != nil {
		return
	}
	arrival, err := p.arrival(ctx, i, p.members...)
	if err != nil {
		return
	}
	submission, err := expect(ctx, p.hub, &v1alpha1.PlacementList{}, func(placement *v1alpha1.Placement) bool {
		return placement.Generation > placement.Status.ObservedGeneration
	})
	if err != nil {
		return
	}
	_, err = p.fleet.timed(ctx, "Change of 1", func() error {
		began = time.Now()
		return p.slipway(ctx, args...)
	})
	if err == nil {
		submitted, err = submission()
	}
	if err == nil {
		arrived, err = arrival()
	}
	return
}

func (p *placed) repair(ctx context.Context) error {
	var times []time.Duration
	for round := range rounds {
		member, i := p.members[round%len(p.members)], round*objects/rounds
		arrival, err := p.arrival(ctx, i, member)
		if err != nil {
			return err
		}
		took, err := p.fleet.timed(ctx, "Repair", func() error {
			if err := member.Delete(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: p.name, Name: configMapName(i)}}); err != nil {
				return err
			}
			_, err := arrival()
			return err
		})
		if err != nil {
			return err
		}
		times = append(times, took)
	}
	p.table.timed("Repair a deleted object", times, p.floor, 0.05)
	return nil
}
