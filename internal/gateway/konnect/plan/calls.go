package plan

import (
	"cmp"
	"maps"
	"slices"
)

// Held is what a control plane holds under the owner's tag.
type Held map[Ref]Fields

// Call is one write.
type Call struct {
	Ref
	// Entity is nil to delete.
	Entity *Entity
	// Unless are entities that, if refused, rule the call out. With OnlyThen they
	// do the opposite: it is made only if one of them was refused.
	Unless   []Ref
	OnlyThen bool
}

// Calls returns the writes that turn held into desired. Kong may serve any state
// on the way, so the order is such that none lets in a request which both the
// old and the new state would refuse.
func Calls(desired Desired, held Held) []Call {
	d := difference{held: held, wanted: map[Kind][]*Entity{}, obsolete: maps.Clone(held)}
	for _, entity := range desired.Entities {
		d.wanted[entity.Kind] = append(d.wanted[entity.Kind], entity)
		delete(d.obsolete, entity.Ref)
	}
	// Revoking comes first. It also frees keys and names for their next holders.
	d.remove(KeyAuths, BasicAuths, Consumers)
	d.write(Certificates, Upstreams, Services, Groups, Consumers)
	// A plugin needs its route to exist, and the route must not serve without it.
	for _, route := range d.wanted[Routes] {
		if _, exists := held[route.Ref]; !exists {
			d.calls = append(d.calls, Call{Ref: route.Ref, Entity: route.Parked})
		}
	}
	d.write(Plugins, Memberships, ACLs)
	d.remove(Memberships, ACLs)
	d.write(KeyAuths, BasicAuths, Targets, Routes)
	for _, route := range d.wanted[Routes] {
		if !route.Shut.isHeldAs(held[route.Ref]) {
			d.calls = append(d.calls, Call{Ref: route.Ref, Entity: route.Shut, Unless: route.Needs, OnlyThen: true})
		}
	}
	d.remove(Routes, Targets, Plugins, Services, Upstreams, Groups, Certificates)
	return d.calls
}

type difference struct {
	held, obsolete Held
	wanted         map[Kind][]*Entity
	calls          []Call
}

func (d *difference) write(kinds ...Kind) {
	for _, kind := range kinds {
		for _, entity := range d.wanted[kind] {
			if fields, exists := d.held[entity.Ref]; !exists || kind != Memberships && !entity.isHeldAs(fields) {
				d.calls = append(d.calls, Call{Ref: entity.Ref, Entity: entity, Unless: entity.Needs})
			}
		}
	}
}

func (d *difference) remove(kinds ...Kind) {
	refs := slices.SortedFunc(maps.Keys(d.obsolete), func(a, b Ref) int { return cmp.Or(cmp.Compare(a.Parent, b.Parent), cmp.Compare(a.ID, b.ID)) })
	for _, kind := range kinds {
		for _, ref := range refs {
			if ref.Kind == kind {
				d.calls = append(d.calls, Call{Ref: ref})
			}
		}
	}
}
