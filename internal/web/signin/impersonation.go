package signin

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"k8s.io/client-go/rest"
)

// Impersonation says as which Kubernetes user a session acts, on a hub that does not trust the issuer itself.
type Impersonation struct {
	// Prefix goes before the user's name and each group's, so that no claim can name one of the hub's own.
	Prefix                     string
	UsernameClaim, GroupsClaim string
	// Groups are the only ones that are passed on.
	Groups []string
}

// Validate refuses a prefix with which a claim could name a user or group of Kubernetes.
func (i Impersonation) Validate() error {
	if len(i.Prefix) < 2 || !strings.HasSuffix(i.Prefix, ":") || strings.HasPrefix(i.Prefix, "system:") || !isName(i.Prefix) {
		return errors.New(`the prefix must end with a colon, as "oidc:" does, and cannot begin with "system:"`)
	}
	return nil
}

// Of never returns an empty user, for which a client would act as the dashboard itself.
func (i Impersonation) Of(session Session) (as rest.ImpersonationConfig, _ error) {
	var claims map[string]any // Their names are settings.
	if err := session.Claims(&claims); err != nil {
		return as, fmt.Errorf("reading the ID token: %w", err)
	}
	name, _ := claims[i.UsernameClaim].(string)
	if !isName(name) {
		return as, fmt.Errorf("the ID token has no name in the claim %q; the dashboard may need to ask for another scope", i.UsernameClaim)
	}
	// Amazon Cognito sends a string for users of other providers.
	if isVerified, isSet := claims["email_verified"]; i.UsernameClaim == "email" && isSet && isVerified != true && isVerified != "true" {
		return as, errors.New("the identity provider has not verified your email address")
	}
	if elsewhere, _ := claims["_claim_names"].(map[string]any); elsewhere[i.GroupsClaim] != nil && len(i.Groups) > 0 {
		return as, errors.New("the identity provider has left your groups out of the ID token, as Entra ID does with over 200; have it list only those assigned to the dashboard")
	}
	groups, isList := claims[i.GroupsClaim].([]any)
	if !isList {
		groups = []any{claims[i.GroupsClaim]}
	}
	as.UserName = i.Prefix + name
	for _, claimed := range groups {
		if group, _ := claimed.(string); slices.Contains(i.Groups, group) {
			as.Groups = append(as.Groups, i.Prefix+group)
		}
	}
	return as, nil
}

// isName is false of text that an HTTP header would change.
func isName(text string) bool {
	return text != "" && text == strings.TrimSpace(text) && !strings.ContainsFunc(text, unicode.IsControl)
}
