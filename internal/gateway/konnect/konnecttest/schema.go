package konnecttest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Entity is an entity's JSON.
type Entity map[string]any

// Text is a field that is a string, or the ID in one that refers to an entity.
func (e Entity) Text(field string) string {
	if foreign, ok := e[field].(map[string]any); ok {
		return Entity(foreign).Text("id")
	}
	text, _ := e[field].(string)
	return text
}

// check reports whether a field may have a value.
type check func(value any) bool

// schema is the part of a kind's published schema that the stand-in knows. It refuses any other field.
type schema struct {
	fields   map[string]check
	required []string
	defaults Entity
	// unique are sets of fields that no two entities may share.
	unique [][]string
	// refers says which kind each foreign key refers to.
	refers map[string]string
	// limit is how many a control plane may have, if it is not 0.
	limit int
}

func matching(pattern string) check {
	compiled := regexp.MustCompile(pattern)
	return func(value any) bool {
		text, ok := value.(string)
		return ok && compiled.MatchString(text)
	}
}

func between(lowest, highest float64) check {
	return func(value any) bool {
		number, ok := value.(float64)
		return ok && number >= lowest && number <= highest && number == float64(int64(number))
	}
}

func listOf(item check) check {
	return func(value any) bool {
		list, ok := value.([]any)
		return ok && !slices.ContainsFunc(list, func(v any) bool { return !item(v) })
	}
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

const uuidPattern = `^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`

func schemas() map[string]schema {
	text, name, host := matching(`.`), matching(`^[\w.~-]{1,128}$`), matching(`^[a-z0-9.-]+$`)
	object, timeout := is[map[string]any], between(1, 2147483646)
	isExpression := func(value any) bool {
		text, _ := value.(string)
		_, err := parseExpression(text)
		return err == nil
	}
	ofConsumer := map[string]string{"consumer": "consumers"}
	return map[string]schema{
		"certificates": {fields: map[string]check{"cert": matching(`^-----BEGIN`), "key": matching(`^-----BEGIN`)}, required: []string{"cert", "key"}},
		"snis": {
			fields: map[string]check{"name": matching(`^(\*|(\*\.)?[a-z0-9.-]+)$`), "certificate": object}, required: []string{"name", "certificate"},
			unique: [][]string{{"name"}}, refers: map[string]string{"certificate": "certificates"}, limit: 1000,
		},
		"upstreams": {
			fields: map[string]check{"name": host}, required: []string{"name"}, unique: [][]string{{"name"}},
			defaults: Entity{"algorithm": "round-robin", "slots": 10000},
		},
		"targets": {
			fields: map[string]check{"target": matching(`^[a-z0-9.-]+:\d+$`), "weight": between(0, 65535), "upstream": object}, required: []string{"target"},
			defaults: Entity{"weight": 100}, unique: [][]string{{"upstream", "target"}}, refers: map[string]string{"upstream": "upstreams"},
		},
		"services": {
			fields:   map[string]check{"name": name, "protocol": matching(`^https?$`), "host": host, "retries": between(0, 32767), "read_timeout": timeout, "write_timeout": timeout},
			required: []string{"host"}, defaults: Entity{"port": 80, "enabled": true, "connect_timeout": 60000, "path": nil}, unique: [][]string{{"name"}},
		},
		"routes": {
			fields: map[string]check{
				"name": name, "expression": isExpression, "priority": between(0, 70368744177663), "protocols": listOf(matching(`^https?$`)), "service": object,
				"preserve_host": is[bool], "strip_path": is[bool], "request_buffering": is[bool], "response_buffering": is[bool],
			},
			required: []string{"expression"}, defaults: Entity{"https_redirect_status_code": 426, "path_handling": "v0", "strip_path": true, "service": nil},
			unique: [][]string{{"name"}}, refers: map[string]string{"service": "services"},
		},
		"plugins": {
			fields:   map[string]check{"name": name, "enabled": is[bool], "config": object, "route": object, "service": object, "consumer": object, "consumer_group": object},
			required: []string{"name"}, defaults: Entity{"protocols": []string{"grpc", "grpcs", "http", "https"}, "config": map[string]any{}},
			unique: [][]string{{"name", "route", "service", "consumer", "consumer_group"}},
			refers: map[string]string{"route": "routes", "service": "services", "consumer": "consumers", "consumer_group": "consumer_groups"},
			limit:  10000,
		},
		"consumers":       {fields: map[string]check{"username": text, "custom_id": text}, unique: [][]string{{"username"}, {"custom_id"}}},
		"consumer_groups": {fields: map[string]check{"name": name}, required: []string{"name"}, unique: [][]string{{"name"}}},
		"key-auths":       {fields: map[string]check{"key": text, "consumer": object}, required: []string{"key"}, unique: [][]string{{"key"}}, refers: ofConsumer},
		"basic-auths": {
			fields:   map[string]check{"username": text, "password": text, "consumer": object},
			required: []string{"username", "password"}, unique: [][]string{{"username"}}, refers: ofConsumer,
		},
		"acls": {fields: map[string]check{"group": text, "consumer": object}, required: []string{"group"}, unique: [][]string{{"consumer", "group"}}, refers: ofConsumer},
	}
}

// validate quotes the values of a clash, as Kong does.
func (s *Server) validate(kind, id string, entity Entity) error {
	rules := s.schemas[kind]
	for _, field := range slices.Sorted(maps.Keys(entity)) {
		valid := rules.fields[field]
		if field == "tags" {
			valid = listOf(matching(`^[^,/]{1,128}$`))
		}
		if valid == nil {
			return fmt.Errorf("%s: unknown field", field)
		} else if !valid(entity[field]) {
			return fmt.Errorf("%s: invalid value", field)
		}
		if other, isForeign := rules.refers[field]; isForeign && s.entities[other][entity.Text(field)] == nil {
			return fmt.Errorf("%s: the foreign key does not reference an existing entity", field)
		}
	}
	for _, field := range rules.required {
		if entity[field] == nil {
			return fmt.Errorf("%s: required field missing", field)
		}
	}
	for _, fields := range rules.unique {
		keyOf := func(e Entity) (key string) {
			for _, field := range fields {
				key += e.Text(field) + " "
			}
			return key
		}
		for otherID, other := range s.entities[kind] {
			if key := keyOf(entity); otherID != id && strings.TrimSpace(key) != "" && keyOf(other) == key {
				return fmt.Errorf("UNIQUE violation detected on %v: %s", fields, key)
			}
		}
	}
	return nil
}
