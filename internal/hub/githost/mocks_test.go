package githost_test

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// The mocks know one repository, with one commit, and one token. They were written from public descriptions
// of the two APIs and of their errors, and have never been compared with the real services.
const (
	commit = "0123456789012345678901234567890123456789"
	token  = "only-a-test-token"
)

type status struct {
	State, Context, Name, Description, Ref string
	TargetURL                              string `json:"target_url"`
	Pipeline                               int64  `json:"pipeline_id"`
}

type mock struct {
	http.ServeMux
	mu       sync.Mutex
	statuses []status
	// pipelines are those of the commit in GitLab, oldest first.
	pipelines []int64
}

// handle stores each status for which refuse returns no HTTP status.
func (m *mock) handle(pattern string, refuse func(*http.Request, status) int) *mock {
	m.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		m.mu.Lock()
		defer m.mu.Unlock()
		var posted status
		if r.Header.Get("Content-Type") != "application/json" || json.NewDecoder(r.Body).Decode(&posted) != nil {
			w.WriteHeader(http.StatusBadRequest)
		} else if code := refuse(r, posted); code != 0 {
			http.Error(w, "a private explanation", code)
		} else {
			if len(m.pipelines) > 0 {
				posted.Pipeline = cmp.Or(posted.Pipeline, m.pipelines[len(m.pipelines)-1])
			}
			m.statuses = append(m.statuses, posted)
			w.WriteHeader(http.StatusCreated)
			_ = json.NewEncoder(w).Encode(posted)
		}
	})
	return m
}

func (m *mock) posted() []status {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.statuses)
}

func newGitHub() *mock {
	m := &mock{}
	return m.handle("POST /api/v3/repos/acme/shop/statuses/{sha}", func(r *http.Request, posted status) int {
		switch {
		case r.UserAgent() == "":
			return http.StatusForbidden
		case r.Header.Get("Authorization") != "Bearer "+token:
			return http.StatusUnauthorized
		case r.PathValue("sha") != commit,
			!slices.Contains([]string{"error", "failure", "pending", "success"}, posted.State),
			utf8.RuneCountInString(posted.Description) > 140,
			strings.ContainsFunc(posted.Description, func(r rune) bool { return utf8.RuneLen(r) == 4 }),
			len(m.statuses) == 1000:
			return http.StatusUnprocessableEntity
		}
		return 0
	})
}

func newGitLab() *mock {
	m := &mock{}
	return m.handle("POST /api/v4/projects/{id}/statuses/{sha}", func(r *http.Request, posted status) int {
		var last string
		for _, earlier := range m.statuses {
			if cmp.Or(earlier.Name, earlier.Context) == cmp.Or(posted.Name, posted.Context) {
				last = earlier.State
			}
		}
		switch {
		case r.Header.Get("Private-Token") != token:
			return http.StatusUnauthorized
		case r.PathValue("id") != "acme/shop", r.PathValue("sha") != commit, posted.Pipeline != 0 && !slices.Contains(m.pipelines, posted.Pipeline):
			return http.StatusNotFound
		case !slices.Contains([]string{"pending", "running", "success", "failed", "canceled"}, posted.State),
			len(posted.Description) > 255,
			posted.State == "pending" && (last == "pending" || last == "running"),
			posted.State == "running" && last == "running":
			return http.StatusBadRequest
		}
		return 0
	})
}
