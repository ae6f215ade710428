package plan

import (
	"cmp"
	"maps"
	"slices"
)

// Existing is what a control plane holds under the owner's tag.
type Existing map[Ref]Fields

// Call is one write.
type Call struct {
	Ref
	// Entity is nil to delete.
	Entity *Entity
	// Unless lists entities whose refusal skips the call. With OnlyIfRefused, the call is made only if one of them was refused.
	Unless        []Ref
	OnlyIfRefused bool
}

// Calls returns the writes that turn existing into desired. Kong may serve any intermediate
// state, so the order never admits a request that both the old and the new state would refuse.
func Calls(desired Desired, existing Existing) []Call {
	d := difference{existing: existing, wanted: map[Kind][]*Entity{}, obsolete: maps.Clone(existing)}
	for _, entity := range desired.Entities {
		d.wanted[entity.Kind] = append(d.wanted[entity.Kind], entity)
		delete(d.obsolete, entity.Ref)
	}
	// An obsolete group keeps its members until it is deleted, since an obsolete route may still refuse them.
	for ref := range existing {
		if _, isObsolete := d.obsolete[Ref{Kind: Groups, ID: ref.Parent}]; isObsolete {
			delete(d.obsolete, ref)
		}
	}
	// Credentials are revoked first. That also frees their keys and names for reuse.
	d.remove(KeyAuths, BasicAuths, Consumers)
	d.write(Certificates, SNIs, Upstreams, Services, Groups, Consumers)
	// A plugin needs its route to exist, and the route must not serve without it.
	for _, route := range d.wanted[Routes] {
		if _, exists := existing[route.Ref]; !exists {
			d.calls = append(d.calls, Call{Ref: route.Ref, Entity: route.Placeholder})
		}
	}
	d.write(Plugins, Memberships, ACLs)
	d.remove(Memberships, ACLs)
	d.write(KeyAuths, BasicAuths, Targets, Routes)
	for _, route := range d.wanted[Routes] {
		if !route.Blocked.matches(existing[route.Ref]) {
			d.calls = append(d.calls, Call{Ref: route.Ref, Entity: route.Blocked, Unless: route.Needs, OnlyIfRefused: true})
		}
	}
	d.remove(Routes, Targets, Plugins, Services, Upstreams, Groups, SNIs, Certificates)
	return d.calls
}

type difference struct {
	existing, obsolete Existing
	wanted             map[Kind][]*Entity
	calls              []Call
}

func (d *difference) write(kinds ...Kind) {
	for _, kind := range kinds {
		for _, entity := range d.wanted[kind] {
			if fields, exists := d.existing[entity.Ref]; !exists || kind != Memberships && !entity.matches(fields) {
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
