// Package konnecttest is a stand-in, on loopback, for the core-entities API of
// one Konnect control plane. It is written from Konnect's published OpenAPI
// document and Kong's documentation, and has not been compared with Konnect.
//
// It is strict: it refuses unknown fields, dangling references, duplicates and what exceeds a limit,
// serves short pages, and fails the test on a call that the API does not have.
package konnecttest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// What the stand-in answers to.
const (
	ControlPlaneID = "0b0e7e0c-5a52-4c1e-9d4e-2f3a6c7d8e9f"
	Token          = "kpat_stand-in"
)

// longestPage is short, so that every list of a test has several pages.
const longestPage = 2

// Server is a control plane.
type Server struct {
	URL string

	schemas map[string]schema

	mu       sync.Mutex
	entities map[string]map[string]Entity
	// members holds pairs of a group's ID and a consumer's ID.
	members   map[[2]string]bool
	writes    []string
	intercept func(http.ResponseWriter, *http.Request) bool
}

// New starts an empty control plane, which ends with the test.
func New(t testing.TB) *Server {
	s := &Server{schemas: schemas(), entities: map[string]map[string]Entity{}, members: map[[2]string]bool{}}
	mux := http.NewServeMux()
	handle := func(method, path string, serve func(*http.Request) (int, any)) {
		mux.HandleFunc(method+" /v2/control-planes/{plane}/core-entities/"+path, func(w http.ResponseWriter, r *http.Request) { s.answer(w, r, serve) })
	}
	nested := map[string]string{
		"targets": "upstreams/{upstream}/targets", "key-auths": "consumers/{consumer}/key-auth",
		"basic-auths": "consumers/{consumer}/basic-auth", "acls": "consumers/{consumer}/acls",
	}
	for kind := range s.schemas {
		s.entities[kind] = map[string]Entity{}
		path := cmp.Or(nested[kind], kind)
		handle(http.MethodGet, kind, func(r *http.Request) (int, any) { return page(r, s.entities[kind]) })
		handle(http.MethodPut, path+"/{id}", func(r *http.Request) (int, any) { return s.put(kind, r) })
		handle(http.MethodDelete, path+"/{id}", func(r *http.Request) (int, any) { return s.delete(kind, r.PathValue("id")) })
	}
	handle(http.MethodGet, "consumer_groups/{group}/consumers", s.listMembers)
	handle(http.MethodPost, "consumer_groups/{group}/consumers", s.addMember)
	handle(http.MethodDelete, "consumer_groups/{group}/consumers/{id}", func(r *http.Request) (int, any) {
		delete(s.members, [2]string{r.PathValue("group"), r.PathValue("id")})
		return http.StatusNoContent, nil
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("Konnect has no %s %s", r.Method, r.URL.Path)
		w.WriteHeader(http.StatusNotFound)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Intercept passes each later request to f first. f reports whether it answered the request. A nil f stops that.
func (s *Server) Intercept(f func(http.ResponseWriter, *http.Request) (answered bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = f
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request, serve func(*http.Request) (int, any)) {
	s.mu.Lock()
	intercept := s.intercept
	s.mu.Unlock()
	if intercept != nil && intercept(w, r) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	status, body := problem(http.StatusUnauthorized, "Unauthorized")
	switch {
	case r.Header.Get("Authorization") != "Bearer "+Token:
	case r.PathValue("plane") != ControlPlaneID:
		status, body = problem(http.StatusNotFound, "Not found")
	case r.ContentLength != 0 && r.Header.Get("Content-Type") != "application/json":
		status, body = problem(http.StatusUnsupportedMediaType, "Unsupported media type")
	default:
		status, body = serve(r)
	}
	if r.Method != http.MethodGet && status < http.StatusBadRequest {
		_, path, _ := strings.Cut(r.URL.Path, "core-entities/")
		segments := strings.Split(path, "/")
		s.writes = append(s.writes, r.Method+" "+segments[(len(segments)-1)/2*2])
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It fails for an answer without a body, or a client that has gone.
}

func problem(status int, message string) (int, any) {
	return status, Entity{"status": status, "message": message}
}

func page(r *http.Request, entities map[string]Entity) (int, any) {
	query, size := r.URL.Query(), 100
	after, err := base64.StdEncoding.DecodeString(query.Get("offset"))
	if err == nil && query.Has("size") {
		size, err = strconv.Atoi(query.Get("size"))
	}
	if err != nil || size < 1 || size > 1000 {
		return problem(http.StatusBadRequest, "invalid size or offset")
	}
	data := []Entity{}
	for _, id := range slices.Sorted(maps.Keys(entities)) {
		tags, _ := entities[id]["tags"].([]any)
		if id <= string(after) || query.Has("tags") && !slices.Contains(tags, any(query.Get("tags"))) {
			continue
		}
		if len(data) == min(size, longestPage) {
			return http.StatusOK, Entity{"data": data, "offset": base64.StdEncoding.EncodeToString([]byte(data[len(data)-1].Text("id")))}
		}
		data = append(data, entities[id])
	}
	return http.StatusOK, Entity{"data": data, "next": nil}
}

func (s *Server) put(kind string, r *http.Request) (int, any) {
	id, given := r.PathValue("id"), Entity{}
	if json.NewDecoder(r.Body).Decode(&given) != nil || !matching(uuidPattern)(id) {
		return problem(http.StatusBadRequest, "invalid body or ID")
	}
	for _, parent := range []string{"upstream", "consumer"} {
		if parentID := r.PathValue(parent); parentID != "" {
			given[parent] = map[string]any{"id": parentID}
		}
	}
	if err := s.validate(kind, id, given); err != nil {
		return problem(http.StatusBadRequest, err.Error())
	}
	// The status is a guess: the one that is hardest on a client.
	if limit := s.schemas[kind].limit; limit > 0 && len(s.entities[kind]) >= limit && s.entities[kind][id] == nil {
		return problem(http.StatusForbidden, "usage constraint error")
	}
	entity := Entity{"id": id, "created_at": 1, "updated_at": len(s.writes)}
	maps.Copy(entity, s.schemas[kind].defaults)
	maps.Copy(entity, given)
	if config, ok := entity["config"].(map[string]any); ok {
		config["a_default"] = false
	}
	if kind == "basic-auths" {
		entity["password"] = "hash of " + entity.Text("password")
	}
	s.entities[kind][id] = entity
	return http.StatusOK, entity
}

// delete also deletes the entities that belong to the entity. It refuses to delete a service that has routes, or a certificate that has SNIs.
func (s *Server) delete(kind, id string) (int, any) {
	if s.entities[kind][id] == nil {
		return problem(http.StatusNotFound, "Not found")
	}
	for other, field := range map[string]string{"routes": "service", "snis": "certificate"} {
		for _, entity := range s.entities[other] {
			if entity.Text(field) == id {
				return problem(http.StatusBadRequest, "an existing entity references this "+field)
			}
		}
	}
	delete(s.entities[kind], id)
	for other, rules := range s.schemas {
		for field := range rules.refers {
			maps.DeleteFunc(s.entities[other], func(_ string, e Entity) bool { return e.Text(field) == id })
		}
	}
	maps.DeleteFunc(s.members, func(pair [2]string, _ bool) bool { return pair[0] == id || pair[1] == id })
	return http.StatusNoContent, nil
}

func (s *Server) listMembers(r *http.Request) (int, any) {
	members := maps.Clone(s.entities["consumers"])
	maps.DeleteFunc(members, func(id string, _ Entity) bool { return !s.members[[2]string{r.PathValue("group"), id}] })
	return page(r, members)
}

func (s *Server) addMember(r *http.Request) (int, any) {
	var body Entity
	if json.NewDecoder(r.Body).Decode(&body) != nil || len(body) != 1 {
		return problem(http.StatusBadRequest, "invalid body")
	}
	pair := [2]string{r.PathValue("group"), body.Text("consumer")}
	switch {
	case s.entities["consumer_groups"][pair[0]] == nil || s.entities["consumers"][pair[1]] == nil:
		return problem(http.StatusNotFound, "Not found")
	case s.members[pair]:
		return problem(http.StatusConflict, "the consumer is in the group already")
	}
	s.members[pair] = true
	return http.StatusCreated, Entity{"consumer_group": s.entities["consumer_groups"][pair[0]]}
}
