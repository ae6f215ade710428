package konnecttest

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// TakeWrites returns the writes that succeeded since it was last called, each such as "PUT targets".
func (s *Server) TakeWrites() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	writes := s.writes
	s.writes = nil
	return writes
}

// Edit changes the entities of a kind, by ID, as someone at Konnect's console might.
func (s *Server) Edit(kind string, edit func(map[string]Entity)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit(s.entities[kind])
}

// Values returns one field of every entity of a kind, sorted.
func (s *Server) Values(kind, field string) []string {
	var values []string
	s.Edit(kind, func(entities map[string]Entity) {
		for _, entity := range entities {
			values = append(values, entity.Text(field))
		}
	})
	slices.Sort(values)
	return values
}

// Count is how many entities and memberships there are.
func (s *Server) Count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := len(s.members)
	for _, entities := range s.entities {
		count += len(entities)
	}
	return count
}

// Handling is what a Kong would do with a request.
type Handling struct {
	// Route is nil if none matches.
	Route Entity
	// Targets are such as "a.shop.svc:80=100", sorted, and joined by spaces.
	Targets string
	// Plugins are the instance of each plugin that would run, by name.
	Plugins map[string]Entity
}

// Handle follows Kong's documented rules for a request from the consumer with that username, if any.
func (s *Server) Handle(request *http.Request, username string) Handling {
	s.mu.Lock()
	defer s.mu.Unlock()
	var h Handling
	for _, id := range slices.Sorted(maps.Keys(s.entities["routes"])) {
		route := s.entities["routes"][id]
		parsed, err := parseExpression(route.Text("expression"))
		if err == nil && parsed.matches(request) && (h.Route == nil || route["priority"].(float64) > h.Route["priority"].(float64)) {
			h.Route = route
		}
	}
	if h.Route == nil {
		return h
	}
	var targets []string
	for _, target := range s.entities["targets"] {
		if s.entities["upstreams"][target.Text("upstream")].Text("name") == s.entities["services"][h.Route.Text("service")].Text("host") {
			targets = append(targets, fmt.Sprint(target["target"], "=", target["weight"]))
		}
	}
	slices.Sort(targets)
	h.Targets, h.Plugins = strings.Join(targets, " "), s.pluginsFor(h.Route, username)
	return h
}

func (s *Server) pluginsFor(route Entity, username string) map[string]Entity {
	var consumer string
	for id, entity := range s.entities["consumers"] {
		if username != "" && entity.Text("username") == username {
			consumer = id
		}
	}
	chosen := map[string]Entity{}
	for _, level := range []string{"crs", "grs", "cr", "cs", "gr", "gs", "rs", "c", "g", "r", "s", ""} {
		for _, plugin := range s.entities["plugins"] {
			applies := true
			for letter, test := range map[string]struct {
				id      string
				matches bool
			}{
				"c": {plugin.Text("consumer"), plugin.Text("consumer") == consumer},
				"g": {plugin.Text("consumer_group"), s.members[[2]string{plugin.Text("consumer_group"), consumer}]},
				"r": {plugin.Text("route"), plugin.Text("route") == route.Text("id")},
				"s": {plugin.Text("service"), plugin.Text("service") == route.Text("service")},
			} {
				applies = applies && strings.Contains(level, letter) == (test.id != "") && (test.id == "" || test.matches)
			}
			if name := plugin.Text("name"); applies && chosen[name] == nil {
				chosen[name] = plugin
			}
		}
	}
	return chosen
}
