package plugin

import (
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/slipway/slipway/api/v1alpha1"
)

// Consumer is a caller, with its credentials.
type Consumer struct {
	Key                    types.NamespacedName
	ID, Username, CustomID string
	// Groups are its ConsumerGroups, sorted.
	Groups      []types.NamespacedName
	Credentials []Credential
}

// Credential is the content of one Secret.
type Credential struct {
	Type v1alpha1.CredentialType
	// Name, ID and Version are the Secret's name, UID and resourceVersion.
	Name, ID, Version string
	// Subject is the username of basic-auth, or the group of acl.
	Subject string
	// Secret is the key or the password.
	Secret []byte
}

func (c *Consumer) aclGroups() []string {
	var groups []string
	for _, credential := range c.Credentials {
		if credential.Type == v1alpha1.CredentialACL {
			groups = append(groups, credential.Subject)
		}
	}
	slices.Sort(groups)
	return slices.Compact(groups)
}

// Directory finds the consumers of one namespace. The zero Directory is empty.
type Directory struct {
	// Consumers are in the order in which they were added.
	Consumers []*Consumer

	claims map[claim]account
}

// claim is something that only one consumer may have. Keys enter it as digests,
// so the time that a lookup takes says nothing about them.
type claim struct{ what, value string }

type account struct {
	caller
	secret [sha256.Size]byte
}

func keyClaim(key []byte) claim {
	digest := sha256.Sum256(key)
	return claim{"key", string(digest[:])}
}

func loginClaim(username string) claim { return claim{"basic-auth username", username} }

// Add adds a consumer, unless it has a name or credential of an earlier one.
func (d *Directory) Add(consumer *Consumer) error {
	var claims []claim
	accounts := map[claim]account{}
	add := func(c claim, credential string, secret []byte) {
		if c.value != "" {
			claims = append(claims, c)
			accounts[c] = account{caller{consumer: consumer, credential: credential}, sha256.Sum256(secret)}
		}
	}
	add(claim{"ID", consumer.ID}, "", nil)
	add(claim{"username", consumer.Username}, "", nil)
	add(claim{"custom_id", consumer.CustomID}, "", nil)
	for _, credential := range consumer.Credentials {
		if credential.Type == v1alpha1.CredentialKeyAuth {
			add(keyClaim(credential.Secret), credential.ID, credential.Secret)
		}
		if credential.Type == v1alpha1.CredentialBasicAuth {
			add(loginClaim(credential.Subject), credential.Subject, credential.Secret)
		}
	}
	for i, c := range claims {
		if holder, taken := d.claims[c]; taken {
			return fmt.Errorf("it has the same %s as the Consumer %s", c.what, holder.consumer.Key.Name)
		}
		if slices.Contains(claims[:i], c) {
			return fmt.Errorf("two of its credentials have the same %s", c.what)
		}
	}
	if d.claims == nil {
		d.claims = map[claim]account{}
	}
	for _, c := range claims {
		d.claims[c] = accounts[c]
	}
	d.Consumers = append(d.Consumers, consumer)
	return nil
}

// verify returns nobody for a wrong secret. It does the same work whether or not the claim is known.
func (d *Directory) verify(c claim, secret string) caller {
	found := d.claims[c]
	digest := sha256.Sum256([]byte(secret))
	if subtle.ConstantTimeCompare(digest[:], found.secret[:]) != 1 {
		return caller{}
	}
	return found.caller
}

// caller is who a request is from, as far as authentication has found.
type caller struct {
	consumer   *Consumer
	credential string
	anonymous  bool
}

const (
	consumerIDHeader = "X-Consumer-Id"
	usernameHeader   = "X-Consumer-Username"
	customIDHeader   = "X-Consumer-Custom-Id"
	credentialHeader = "X-Credential-Identifier"
	anonymousHeader  = "X-Anonymous-Consumer"
	groupsHeader     = "X-Consumer-Groups"
)

// DropIdentity removes the headers in which the gateway vouches for a caller.
// Some backends read an underscore as a dash, so those spellings go too.
func DropIdentity(header http.Header) {
	for name := range header {
		switch http.CanonicalHeaderKey(strings.ReplaceAll(name, "_", "-")) {
		case consumerIDHeader, usernameHeader, customIDHeader, credentialHeader, anonymousHeader, groupsHeader:
			delete(header, name)
		}
	}
}

func (e *Exchange) identify(who caller) {
	e.caller = who
	header := e.Request.Header
	DropIdentity(header)
	set := func(name, value string) {
		if value != "" {
			header.Set(name, value)
		}
	}
	set(consumerIDHeader, who.consumer.ID)
	set(usernameHeader, who.consumer.Username)
	set(customIDHeader, who.consumer.CustomID)
	set(credentialHeader, who.credential)
	if who.anonymous {
		set(anonymousHeader, "true")
	}
}

// authenticate acts on whom a plugin recognised, who may be nobody. With an
// anonymous consumer to fall back on, an earlier plugin's success is enough.
func (e *Exchange) authenticate(anonymous string, who caller, refuse func() *Reply) *Reply {
	switch {
	case anonymous != "" && e.caller.credential != "":
	case who.consumer != nil:
		e.identify(who)
	case anonymous == "":
		return refuse()
	default:
		claims := e.running.Consumers.claims
		found, ok := claims[claim{"ID", anonymous}]
		if !ok {
			found, ok = claims[claim{"username", anonymous}]
		}
		if !ok {
			return e.Unexpected()
		}
		e.identify(caller{consumer: found.consumer, anonymous: true})
	}
	return nil
}

func (e *Exchange) unauthorized(message, scheme, realm string) *Reply {
	reply := e.Reject(http.StatusUnauthorized, message)
	if realm != "" {
		scheme += ` realm="` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(realm) + `"`
	}
	reply.Header.Set("WWW-Authenticate", scheme)
	return reply
}
