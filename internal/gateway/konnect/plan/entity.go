// Package plan turns a routing table into Kong's entities, and decides the calls
// that make a Konnect control plane hold them. It is pure.
package plan

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/internal/gateway/table"
)

// Kind is a kind of Kong entity, by the path that lists all of them.
type Kind string

// The kinds. A membership is not an entity to Kong: it has no ID, tags or list of its own.
const (
	Certificates Kind = "certificates"
	SNIs         Kind = "snis"
	Upstreams    Kind = "upstreams"
	Targets      Kind = "targets"
	Services     Kind = "services"
	Routes       Kind = "routes"
	Plugins      Kind = "plugins"
	Consumers    Kind = "consumers"
	Groups       Kind = "consumer_groups"
	KeyAuths     Kind = "key-auths"
	BasicAuths   Kind = "basic-auths"
	ACLs         Kind = "acls"
	Memberships  Kind = "memberships"
)

// Listed returns the kinds that have a list.
func Listed() []Kind {
	return []Kind{Certificates, SNIs, Upstreams, Targets, Services, Routes, Plugins, Consumers, Groups, KeyAuths, BasicAuths, ACLs}
}

// Ref names an entity.
type Ref struct {
	Kind Kind
	// Parent is the upstream of a target, the consumer of a credential, or the group of a membership.
	Parent string
	// ID of a membership is that of its consumer.
	ID string
}

// MembersOf stands for all the memberships of a group.
func MembersOf(group string) Ref { return Ref{Kind: Memberships, Parent: group} }

// Path is the entity's URL path below core-entities.
func (r Ref) Path() []string {
	switch r.Kind {
	case Targets:
		return []string{string(Upstreams), r.Parent, "targets", r.ID}
	case KeyAuths, BasicAuths:
		return []string{string(Consumers), r.Parent, strings.TrimSuffix(string(r.Kind), "s"), r.ID}
	case ACLs:
		return []string{string(Consumers), r.Parent, "acls", r.ID}
	case Memberships:
		return []string{string(Groups), r.Parent, "consumers", r.ID}
	default:
		return []string{string(r.Kind), r.ID}
	}
}

// Source is the object that an entity comes from.
type Source struct {
	Kind string
	Key  types.NamespacedName
}

// Outcome is the result of the last successful programming of a control plane.
type Outcome struct {
	Versions table.Versions
	// Refused has the reason for each object that is missing from the control plane, or blocked there.
	Refused map[Source]string
}

// Fields are the members of an entity's JSON.
type Fields map[string]json.RawMessage

// Entity is an entity as it should be.
type Entity struct {
	Ref
	Source Source
	// Fields include tags, one of which is a digest of the rest.
	Fields Fields
	// Secrets are further fields, which are neither compared nor put into a digest.
	Secrets Fields
	// Needs are the entities without which it must not be written.
	Needs []Ref
	// Placeholder and Blocked are forms of a route: one that matches nothing, and one that has no service.
	Placeholder, Blocked *Entity
}

// Body is what to send.
func (e *Entity) Body() []byte {
	all := maps.Clone(e.Fields)
	maps.Copy(all, e.Secrets)
	return encode(all)
}

// matches reports whether Konnect's entity has all our fields. It may also have defaults. If we removed a field, the digest differs.
func (e *Entity) matches(remote Fields) bool {
	var ours, theirs any
	return json.Unmarshal(encode(e.Fields), &ours) == nil && json.Unmarshal(encode(remote), &theirs) == nil && isSubset(ours, theirs)
}

func isSubset(ours, theirs any) bool {
	object, isObject := ours.(map[string]any)
	if !isObject {
		list, isList := ours.([]any)
		return ours == nil || isList && len(list) == 0 && theirs == nil || reflect.DeepEqual(ours, theirs)
	}
	other, _ := theirs.(map[string]any)
	for name, value := range object {
		if !isSubset(value, other[name]) {
			return false
		}
	}
	return true
}

// encode is for values of types that always encode.
func encode[T any](value T) json.RawMessage {
	text, _ := json.Marshal(value)
	return text
}

func fieldsOf[T any](body T) Fields {
	fields := Fields{}
	_ = json.Unmarshal(encode(body), &fields) // It is a struct's own encoding.
	return fields
}

func digest[T any](value T) string {
	sum := sha256.Sum256(encode(value))
	return fmt.Sprintf("%x", sum[:12])
}
