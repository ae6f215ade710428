package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/uuid"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/controller/conditions"
	"github.com/slipway/slipway/internal/gateway/plugin"
	"github.com/slipway/slipway/internal/gateway/table"
	"github.com/slipway/slipway/internal/phrase"
)

// OwnerTag is on every entity that is programmed for a KonnectControlPlane. Entities without it are never changed.
func OwnerTag(owner types.UID) string { return "slipway-owner:" + string(owner) }

// Desired is all that a control plane should hold. The zero Desired is nothing.
type Desired struct {
	Entities []*Entity
	// Refused has the reason for each object that Kong cannot serve as written.
	Refused map[Source]string
}

// Digest changes when any entity does.
func (d Desired) Digest() string {
	var all []string
	for _, entity := range d.Entities {
		all = append(all, strings.Join(entity.Path(), "/"), string(entity.Fields["tags"]))
	}
	return digest(all)
}

type translator struct {
	Desired
	owner types.UID
	table *table.Table
	// namespaces are the namespaces whose consumers are programmed.
	namespaces []string
	added      sets.Set[Ref]
	// bound has the instances for each scope without its caller, in a fixed order.
	bound map[plugin.Scope][]*plugin.Instance
}

// Translate returns the entities for one plane of a table. Their IDs derive from
// the owner and from what they are for, so writing one again is harmless.
func Translate(routing *table.Table, plane *table.Plane, owner types.UID) Desired {
	t := &translator{
		Desired: Desired{Refused: map[Source]string{}}, owner: owner, table: routing, namespaces: sets.List(plane.ConsumerNamespaces),
		added: sets.New[Ref](), bound: map[plugin.Scope][]*plugin.Instance{},
	}
	for scope, set := range routing.Plugins {
		t.bound[scope.WithoutCaller()] = slices.AppendSeq(t.bound[scope.WithoutCaller()], maps.Values(set.Instances))
	}
	for _, instances := range t.bound {
		slices.SortFunc(instances, func(a, b *plugin.Instance) int { return cmp.Compare(describe(a), describe(b)) })
	}
	t.addCallers(plane)
	for _, instance := range t.bound[plugin.Scope{}] {
		if instance.Scope.ForCaller() {
			t.addInstance(instance, pluginBody{})
		}
	}
	t.addRoutes(plane)
	for _, listener := range plane.Listeners {
		if listener.IsTLS() {
			t.addCertificate(listener)
		}
	}
	return t.Desired
}

// describe identifies an instance, ignoring its route and service.
func describe(instance *plugin.Instance) string {
	return fmt.Sprint(instance.Source.Spec.Plugin, " ", table.KeyOf(instance.Source), instance.Scope.Consumer, instance.Scope.Group)
}

func (t *translator) ref(kind Kind, identity ...string) Ref {
	return Ref{Kind: kind, ID: uuid.NewSHA1(uuid.NameSpaceURL, encode(append([]string{string(t.owner), string(kind)}, identity...))).String()}
}

// entity makes an entity. Secrets are not hashed, so version represents them in the digest.
func (t *translator) entity(ref Ref, source Source, fields Fields, version string) *Entity {
	tags := []string{"k8s-kind:" + source.Kind, "k8s-name:" + source.Key.Name, "k8s-namespace:" + source.Key.Namespace, "slipway-digest:" + digest(fields) + version, OwnerTag(t.owner)}
	for i, tag := range tags {
		const longestTag = 128
		tags[i] = tag[:min(len(tag), longestTag)]
	}
	fields["tags"] = encode(tags)
	return &Entity{Ref: ref, Source: source, Fields: fields}
}

// add keeps the first entity with each Ref.
func (t *translator) add(entity *Entity, needs ...Ref) Ref {
	if !t.added.Has(entity.Ref) {
		entity.Needs = needs
		t.added.Insert(entity.Ref)
		t.Entities = append(t.Entities, entity)
	}
	return entity.Ref
}

func (t *translator) refuse(source Source, why string) {
	t.Refused[source] = cmp.Or(t.Refused[source], phrase.Shorten(why, conditions.MaxMessageLength/2))
}

func (t *translator) addCallers(plane *table.Plane) {
	for _, group := range t.table.Groups {
		if key := table.KeyOf(group); plane.ConsumerNamespaces.Has(key.Namespace) {
			ref := t.ref(Groups, key.String())
			t.add(t.entity(ref, Source{"ConsumerGroup", key}, fieldsOf(namedBody{Name: nameOf(key, ref)}), ""))
		}
	}
	refused := t.addOutsiders(plane)
	for _, namespace := range t.namespaces {
		for _, consumer := range t.table.Directories[namespace].Consumers {
			if !t.isClosed(consumer) {
				t.addConsumer(consumer, refused)
			}
		}
	}
}

// nameOf is a readable name that no other cluster's entity can have.
func nameOf(key types.NamespacedName, ref Ref) string {
	const longestPrefix = 100
	prefix := key.Namespace + "." + key.Name
	return prefix[:min(len(prefix), longestPrefix)] + "." + ref.ID[:8]
}

// isClosed reports whether one of the consumer's plugins cannot run. Such a consumer is left out, and cannot authenticate.
func (t *translator) isClosed(consumer *plugin.Consumer) bool {
	scopes := []plugin.Scope{{Consumer: consumer.Key}}
	for _, group := range consumer.Groups {
		scopes = append(scopes, plugin.Scope{Group: group})
	}
	return slices.ContainsFunc(scopes, func(scope plugin.Scope) bool {
		return t.table.Plugins[scope] != nil && t.table.Plugins[scope].Closed != ""
	})
}

func (t *translator) addConsumer(consumer *plugin.Consumer, refused []outsiders) {
	source := Source{"Consumer", consumer.Key}
	itself := t.add(t.entity(t.ref(Consumers, consumer.Key.String()), source, fieldsOf(consumerBody{consumer.Username, consumer.CustomID}), ""))
	// A key or password comes last, so that it never works before the groups that restrict it.
	needs := []Ref{itself}
	var groups []Ref
	for _, outsiders := range refused {
		if !slices.Contains(outsiders.namespaces, consumer.Key.Namespace) {
			groups = append(groups, outsiders.group)
		}
	}
	for _, key := range consumer.Groups {
		groups = append(groups, t.ref(Groups, key.String()))
	}
	for _, group := range groups {
		needs = append(needs, t.add(&Entity{Ref: Ref{Memberships, group.ID, itself.ID}, Source: source, Fields: fieldsOf(membershipBody{itself.ID})}, itself, group))
	}
	under := func(kind Kind, identity string) Ref {
		return Ref{kind, itself.ID, t.ref(kind, consumer.Key.String(), identity).ID}
	}
	for _, credential := range consumer.Credentials {
		if credential.Type == v1alpha1.CredentialACL {
			needs = append(needs, t.add(t.entity(under(ACLs, credential.Subject), source, fieldsOf(credentialBody{Group: credential.Subject}), ""), itself))
		}
	}
	for _, credential := range consumer.Credentials {
		kind, secrets := KeyAuths, credentialBody{Key: string(credential.Secret)}
		if credential.Type == v1alpha1.CredentialBasicAuth {
			kind, secrets = BasicAuths, credentialBody{Password: string(credential.Secret)}
		}
		if credential.Type != v1alpha1.CredentialACL {
			entity := t.entity(under(kind, credential.Name), source, fieldsOf(credentialBody{Username: credential.Subject}), "-"+credential.Version)
			entity.Secrets = fieldsOf(secrets)
			t.add(entity, needs...)
		}
	}
}

func (t *translator) addCertificate(listener *table.Listener) {
	source, secret := Source{"Gateway", table.KeyOf(listener.Gateway)}, listener.Certificates[0].Secret
	if len(listener.Certificates) > 1 {
		t.refuse(source, fmt.Sprintf("the listener %s has several certificates, and only the first is sent", listener.Spec.Name))
	}
	name := cmp.Or(listener.Hostname, "*")
	entity := t.entity(t.ref(Certificates, name), source, Fields{}, "-"+secret.ResourceVersion)
	entity.Secrets = fieldsOf(certificateBody{Cert: string(secret.Data[corev1.TLSCertKey]), Key: string(secret.Data[corev1.TLSPrivateKeyKey])})
	certificate := t.add(entity)
	t.add(t.entity(t.ref(SNIs, name), source, fieldsOf(sniBody{name, foreignKey{certificate.ID}}), ""), certificate)
}

// addInstance adds a plugin at the route and service that at names. It returns
// what a route there must wait for: the plugin, unless it is only for some callers.
func (t *translator) addInstance(instance *plugin.Instance, at pluginBody) []Ref {
	at.Name, at.Config = string(instance.Source.Spec.Plugin), configOf(instance)
	if scope := instance.Scope; scope.Consumer.Name != "" {
		at.Consumer.ID = t.ref(Consumers, scope.Consumer.String()).ID
	} else if scope.Group.Name != "" {
		at.Group.ID = t.ref(Groups, scope.Group.String()).ID
	}
	source := Source{"GatewayPlugin", table.KeyOf(instance.Source)}
	if !instance.Scope.ForCaller() {
		return []Ref{t.addPlugin(source, at)}
	}
	if t.added.HasAny(Ref{Kind: Consumers, ID: at.Consumer.ID}, Ref{Kind: Groups, ID: at.Group.ID}) {
		t.addPlugin(source, at)
	}
	return nil
}

// configOf spells out the default that differs between Kong's versions.
func configOf(instance *plugin.Instance) json.RawMessage {
	spec := instance.Source.Spec
	if spec.Plugin != "key-auth" && spec.Plugin != "basic-auth" {
		return spec.Config.Raw
	}
	var config Fields
	_ = json.Unmarshal(spec.Config.Raw, &config) // It is valid, or there is none.
	if given := config["hide_credentials"]; given != nil && string(given) != "null" {
		return spec.Config.Raw
	}
	withDefault := Fields{}
	maps.Copy(withDefault, config)
	withDefault["hide_credentials"] = encode(true)
	return encode(withDefault)
}

// addPlugin derives the ID from the plugin's name and targets, a combination that
// Kong keeps unique. So replacing one GatewayPlugin with another is a single write.
func (t *translator) addPlugin(source Source, body pluginBody) Ref {
	body.Enabled = true
	needs := []Ref{{Kind: Services, ID: body.Service.ID}, {Kind: Routes, ID: body.Route.ID}, {Kind: Consumers, ID: body.Consumer.ID}, {Kind: Groups, ID: body.Group.ID}}
	ref := t.ref(Plugins, body.Name, body.Route.ID, body.Service.ID, body.Consumer.ID, body.Group.ID)
	return t.add(t.entity(ref, source, fieldsOf(body), ""), needs...)
}
