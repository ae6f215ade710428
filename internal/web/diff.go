package web

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/slipway/slipway/internal/placement"
)

// diff compares the release "to" with "from", which is a release, 0 for none, or "running" for what each cluster runs.
func (s *Server) diff(w http.ResponseWriter, r *http.Request) {
	query := placement.DiffQuery{AllStages: true}
	query.Placement = r.PathValue("name")
	snapshot, err := s.hub.Snapshot(r.Context(), query.Placement)
	if err != nil {
		refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	for _, side := range []string{"from", "to"} {
		text := r.URL.Query().Get(side)
		number, _ := strconv.ParseInt(text, 10, 64) // No release has the number 0.
		switch {
		case side == "from" && text == "running":
		case snapshot.Release(number) == nil && (side != "from" || text != "0"):
			refuse(w, http.StatusNotFound, fmt.Sprintf("the hub keeps no release %q of %s", text, query.Placement))
			return
		case side == "from":
			query.From = &number
		default:
			query.Release = number
		}
	}
	result, err := s.hub.Diff(r.Context(), query)
	if err != nil {
		refuse(w, http.StatusBadGateway, err.Error())
		return
	}
	answer(w, http.StatusOK, result)
}
