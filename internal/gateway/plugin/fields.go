package plugin

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// fields are named values that plugins read and change: headers, a query, a form or a JSON object.
type fields interface {
	values(name string) []string
	// set with no values removes.
	set(name string, values ...string)
	add(name, value string)
	rename(from, to string)
}

func moveValues(f fields, from, to string) {
	values := f.values(from)
	f.set(from)
	f.set(to, values...)
}

type headerFields http.Header

func (h headerFields) values(name string) []string { return http.Header(h).Values(name) }
func (h headerFields) add(name, value string)      { http.Header(h).Add(name, value) }
func (h headerFields) rename(from, to string)      { moveValues(h, from, to) }

func (h headerFields) set(name string, values ...string) {
	http.Header(h).Del(name)
	for _, value := range values {
		h.add(name, value)
	}
}

// params is a query or form. Unlike url.Values it keeps the order and the
// spelling of the pairs that it is not asked to change.
type params struct{ encoded *string }

func (p params) pairs() []string {
	return slices.DeleteFunc(strings.Split(*p.encoded, "&"), func(pair string) bool { return pair == "" })
}

func decodePair(pair string) (name, value string) {
	unescape := func(text string) string {
		if plain, err := url.QueryUnescape(text); err == nil {
			return plain
		}
		return text
	}
	name, value, _ = strings.Cut(pair, "=")
	return unescape(name), unescape(value)
}

func (p params) values(name string) []string {
	var values []string
	for _, pair := range p.pairs() {
		if found, value := decodePair(pair); found == name {
			values = append(values, value)
		}
	}
	return values
}

func (p params) set(name string, values ...string) {
	*p.encoded = strings.Join(slices.DeleteFunc(p.pairs(), func(pair string) bool {
		found, _ := decodePair(pair)
		return found == name
	}), "&")
	for _, value := range values {
		p.add(name, value)
	}
}

func (p params) add(name, value string) {
	*p.encoded = strings.Join(append(p.pairs(), url.QueryEscape(name)+"="+url.QueryEscape(value)), "&")
}

func (p params) rename(from, to string) { moveValues(p, from, to) }

// jsonFields are the members of a JSON object. Its values are JSON text, so
// that what it does not change keeps its precision.
type jsonFields map[string]json.RawMessage

func (j jsonFields) values(name string) []string {
	if value, ok := j[name]; ok {
		return []string{string(value)}
	}
	return nil
}

func (j jsonFields) set(name string, values ...string) {
	delete(j, name)
	for _, value := range values {
		j.add(name, value)
	}
}

// add makes a list of a member that is there already.
func (j jsonFields) add(name, value string) {
	existing, ok := j[name]
	if !ok {
		j[name] = json.RawMessage(value)
		return
	}
	var list []json.RawMessage
	if json.Unmarshal(existing, &list) != nil {
		list = []json.RawMessage{existing}
	}
	j[name] = encodeJSON(append(list, json.RawMessage(value)))
}

func (j jsonFields) rename(from, to string) { moveValues(j, from, to) }

// jsonStrings are jsonFields whose values are given and read as plain text.
type jsonStrings struct{ jsonFields }

func (j jsonStrings) values(name string) []string {
	var text string
	if json.Unmarshal(j.jsonFields[name], &text) != nil {
		return j.jsonFields.values(name)
	}
	return []string{text}
}

func (j jsonStrings) set(name string, values ...string) {
	delete(j.jsonFields, name)
	for _, value := range values {
		j.add(name, value)
	}
}

func (j jsonStrings) add(name, value string) { j.jsonFields.add(name, string(encodeJSON(value))) }
