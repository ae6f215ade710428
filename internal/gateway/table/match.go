package table

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"

	"github.com/slipway/slipway/internal/gateway/plugin"
	"github.com/slipway/slipway/internal/gateway/urlpath"
)

// Entry is one way for a request to reach a rule.
type Entry struct {
	// Hostname is as a Listener's.
	Hostname string
	Match    *Match
	Rule     *Rule
}

// Match is one of a rule's matches.
type Match struct {
	// Index is its place in the rule.
	Index    int
	PathType gatewayv1.PathMatchType
	// Path is normalised. A prefix has no slash at its end, so that of "/" is empty.
	Path           ValueMatch
	Method         string
	Headers, Query []ValueMatch
}

// ValueMatch is a condition on one named value. With a Pattern, Value is its source.
type ValueMatch struct {
	Name, Value string
	Pattern     *regexp.Regexp
}

func newValueMatch(name, value string, isPattern bool) (ValueMatch, error) {
	if !isPattern {
		return ValueMatch{Name: name, Value: value}, nil
	}
	pattern, err := plugin.CompileWhole(value)
	if err != nil {
		return ValueMatch{}, fmt.Errorf("matching %s: %w", name, err)
	}
	return ValueMatch{Name: name, Value: value, Pattern: pattern}, nil
}

func (t ValueMatch) matches(value string) bool {
	if t.Pattern != nil {
		return t.Pattern.MatchString(value)
	}
	return value == t.Value
}

func newMatch(index int, spec gatewayv1.HTTPRouteMatch) (*Match, error) {
	const regular = string(gatewayv1.PathMatchRegularExpression)
	path := cmp.Or(spec.Path, &gatewayv1.HTTPPathMatch{})
	m := &Match{Index: index, PathType: gatewayv1.PathMatchType(valueOr(path.Type, string(gatewayv1.PathMatchPathPrefix))), Method: valueOr(spec.Method, "")}
	value := valueOr(path.Value, "/")
	switch m.PathType {
	case gatewayv1.PathMatchExact:
		value = urlpath.Normalise(value)
	case gatewayv1.PathMatchPathPrefix:
		value = strings.TrimSuffix(urlpath.Normalise(value), "/")
	case gatewayv1.PathMatchRegularExpression:
	}
	var err error
	if m.Path, err = newValueMatch("the path", value, string(m.PathType) == regular); err != nil {
		return nil, err
	}
	// If a name is repeated, only its first match counts.
	add := func(tests *[]ValueMatch, name, value, kind string) {
		if err == nil && !slices.ContainsFunc(*tests, func(t ValueMatch) bool { return t.Name == name }) {
			var test ValueMatch
			test, err = newValueMatch(name, value, kind == regular)
			*tests = append(*tests, test)
		}
	}
	for _, header := range spec.Headers {
		add(&m.Headers, http.CanonicalHeaderKey(string(header.Name)), header.Value, valueOr(header.Type, ""))
	}
	for _, param := range spec.QueryParams {
		add(&m.Query, string(param.Name), param.Value, valueOr(param.Type, ""))
	}
	return m, err
}

// SpecificityBits is the size of an Entry's Specificity.
const SpecificityBits = 33

// Specificity is higher for an entry that takes precedence: by hostname; then
// exact path, regular expression, longest prefix; then method, headers and query.
func (e *Entry) Specificity() int64 {
	m := e.Match
	var pathKind, pathLength, method int
	switch m.PathType {
	case gatewayv1.PathMatchExact:
		pathKind = 2
	case gatewayv1.PathMatchRegularExpression:
		if pathKind = 1; e.Rule.IsGRPC && strings.HasPrefix(m.Path.Value, "/"+anyName) {
			pathKind, pathLength = 0, 1 // A match of the method alone comes after every match of a service.
		}
	case gatewayv1.PathMatchPathPrefix:
		pathLength = len(m.Path.Value)
	}
	if m.Method != "" {
		method = 1
	}
	var packed int64
	for _, field := range [...]struct{ value, bits int }{
		{hostRank(e.Hostname), 9}, {pathKind, 2}, {pathLength, 11}, {method, 1}, {len(m.Headers), 5}, {len(m.Query), 5},
	} {
		packed = packed<<field.bits | int64(field.value)
	}
	return packed
}

// CompareEntries puts first the entry that takes precedence.
func CompareEntries(a, b *Entry) int {
	if a.Rule.IsGRPC != b.Rule.IsGRPC && hostRank(a.Hostname) == hostRank(b.Hostname) {
		if a.Rule.IsGRPC {
			return -1
		}
		return 1
	}
	return cmp.Or(
		cmp.Compare(b.Specificity(), a.Specificity()),
		cmp.Compare(a.Rule.ageRank, b.Rule.ageRank),
		cmp.Compare(a.Rule.Index, b.Rule.Index),
		cmp.Compare(a.Match.Index, b.Match.Index),
		cmp.Compare(a.Hostname, b.Hostname))
}

func (l *Listener) sortEntries() {
	slices.SortFunc(l.Entries, CompareEntries)
	l.byHost = map[string][]*Entry{}
	for _, entry := range l.Entries {
		if entry.Hostname == "" || entry.Hostname[0] == '*' {
			l.wildcards = append(l.wildcards, entry)
		} else {
			l.byHost[entry.Hostname] = append(l.byHost[entry.Hostname], entry)
		}
	}
}

// Find returns the entry that serves a request, or nil. host is in lower case,
// without a port, and the request's path is normalised.
func (l *Listener) Find(host string, request *http.Request) *Entry {
	parsed := parsedRequest{request: request, path: request.URL.EscapedPath()}
	for _, entries := range [...][]*Entry{l.byHost[host], l.wildcards} {
		for _, entry := range entries {
			if hostCovers(entry.Hostname, host) && (!entry.Rule.IsGRPC || IsGRPC(request)) && entry.Match.accepts(&parsed) {
				return entry
			}
		}
	}
	return nil
}

// parsedRequest caches a request's path and query.
type parsedRequest struct {
	request *http.Request
	path    string
	query   url.Values
}

func (m *Match) accepts(q *parsedRequest) bool {
	if m.PathType == gatewayv1.PathMatchPathPrefix {
		if rest, ok := strings.CutPrefix(q.path, m.Path.Value); !ok || rest != "" && rest[0] != '/' {
			return false
		}
	} else if !m.Path.matches(q.path) {
		return false
	}
	for _, test := range m.Headers {
		values := q.request.Header[test.Name]
		if test.Name == "Host" {
			values = []string{q.request.Host}
		}
		if len(values) == 0 || !test.matches(strings.Join(values, ",")) {
			return false
		}
	}
	for _, test := range m.Query {
		if q.query == nil {
			q.query = q.request.URL.Query()
		}
		if !q.query.Has(test.Name) || !test.matches(q.query.Get(test.Name)) {
			return false
		}
	}
	return m.Method == "" || m.Method == q.request.Method
}

// Captures returns the groups of a regular expression that matched path, by number and by name.
func (m *Match) Captures(path string) map[string]string {
	if m.Path.Pattern == nil {
		return nil
	}
	captures := map[string]string{}
	for i, group := range m.Path.Pattern.FindStringSubmatch(path) {
		captures[strconv.Itoa(i)], captures[m.Path.Pattern.SubexpNames()[i]] = group, group
	}
	return captures
}
