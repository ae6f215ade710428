package plugin

import (
	"iter"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// fields are named values that plugins read and change: headers, a query, a form or a JSON object.
type fields interface {
	// values may return only the first two values.
	values(name string) []string
	remove(name string)
	add(name, value string)
	rename(from, to string)
}

type headerFields http.Header

func (h headerFields) values(name string) []string { return http.Header(h).Values(name) }
func (h headerFields) remove(name string)          { http.Header(h).Del(name) }
func (h headerFields) add(name, value string)      { http.Header(h).Add(name, value) }

func (h headerFields) rename(from, to string) {
	values := h.values(from)
	h.remove(from)
	h[http.CanonicalHeaderKey(to)] = values
}

// spellings are the names under which Kong finds a header: as given, and with dashes for its underscores.
func spellings(header string) []string {
	return slices.Compact([]string{header, strings.ReplaceAll(header, "_", "-")})
}

// params is a query or form. Unlike url.Values it keeps the order and the
// spelling of the pairs that it is not asked to change.
type params struct{ encoded *string }

// pairs is an iterator, because a form may have millions of pairs.
func (p params) pairs() iter.Seq[string] {
	return strings.FieldsFuncSeq(*p.encoded, func(r rune) bool { return r == '&' })
}

// rewrite replaces each pair. An empty replacement drops the pair.
func (p params) rewrite(replace func(pair string) string) {
	var text strings.Builder
	text.Grow(len(*p.encoded))
	for pair := range p.pairs() {
		if pair = replace(pair); pair != "" && text.Len() > 0 {
			text.WriteByte('&')
		}
		text.WriteString(pair)
	}
	*p.encoded = text.String()
}

func unescape(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}

func nameOf(pair string) string {
	name, _, _ := strings.Cut(pair, "=")
	return unescape(name)
}

func (p params) values(name string) []string {
	var values []string
	for pair := range p.pairs() {
		if _, value, _ := strings.Cut(pair, "="); len(values) < 2 && nameOf(pair) == name {
			values = append(values, unescape(value))
		}
	}
	return values
}

func (p params) remove(name string) {
	p.rewrite(func(pair string) string {
		if nameOf(pair) == name {
			return ""
		}
		return pair
	})
}

func (p params) add(name, value string) {
	*p.encoded = strings.TrimPrefix(strings.TrimRight(*p.encoded, "&")+"&"+url.QueryEscape(name)+"="+url.QueryEscape(value), "&")
}

// addAll appends another's pairs. It escapes them anew, since a form may have characters that a query cannot.
func (p params) addAll(other params) {
	pairs := slices.Collect(p.pairs())
	for pair := range other.pairs() {
		_, value, _ := strings.Cut(pair, "=")
		pairs = append(pairs, url.QueryEscape(nameOf(pair))+"="+url.QueryEscape(unescape(value)))
	}
	*p.encoded = strings.Join(pairs, "&")
}

// maxEditedForm limits a form's size after editing. Renaming millions of short names to a long name could exceed it.
const maxEditedForm = 2 * MaxEditedBody

// rename drops pairs only when the form already exceeds maxEditedForm, and so will be refused.
func (p params) rename(from, to string) {
	remaining, escaped := maxEditedForm, url.QueryEscape(to)
	p.rewrite(func(pair string) string {
		switch name := nameOf(pair); {
		case name == from && remaining > 0:
			_, value, _ := strings.Cut(pair, "=")
			remaining -= len(escaped) + 1
			return escaped + "=" + value
		case name == from, name == to:
			return ""
		}
		return pair
	})
}
