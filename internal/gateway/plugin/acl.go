package plugin

import (
	"errors"
	"net/http"
	"slices"
	"strings"
)

// acl admits consumers by the groups in their acl credentials.
type acl struct {
	requestOnly
	Allow            []string `json:"allow"`
	Deny             []string `json:"deny"`
	HideGroupsHeader bool     `json:"hide_groups_header"`
}

func parseACL(config []byte) (Plugin, error) {
	p := &acl{}
	if err := decode(config, p); err != nil {
		return nil, err
	}
	if (len(p.Allow) == 0) == (len(p.Deny) == 0) {
		return nil, errors.New("set exactly one of allow and deny")
	}
	return p, nil
}

func (p *acl) Request(e *Exchange) *Reply {
	if e.caller.consumer == nil {
		return e.Reject(http.StatusUnauthorized, "Unauthorized")
	}
	groups := e.caller.consumer.aclGroups()
	inAny := func(list []string) bool {
		return slices.ContainsFunc(groups, func(group string) bool { return slices.Contains(list, group) })
	}
	switch {
	case e.caller.anonymous && len(groups) == 0 && len(p.Allow) > 0:
		return e.Reject(http.StatusUnauthorized, "Unauthorized")
	case inAny(p.Deny), len(p.Allow) > 0 && !inAny(p.Allow):
		return e.Reject(http.StatusForbidden, "You cannot consume this service")
	case !p.HideGroupsHeader && len(groups) > 0:
		e.Request.Header.Set(groupsHeader, strings.Join(groups, ", "))
	}
	return nil
}
