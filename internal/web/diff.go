package web

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/placement/report"
)

// diff compares the release "to" with "from", which is a release, 0 for none, or "running" for what each cluster runs. "stage" limits the clusters.
func (s *server) diff(w http.ResponseWriter, r request) error {
	snapshot, err := report.Read(r.Context(), r.user.Objects, r.key(), false)
	if err != nil {
		return err
	}
	query := placement.DiffQuery{AllStages: true}
	query.Placement, query.Stage = r.key().Name, r.FormValue("stage")
	for _, side := range []string{"from", "to"} {
		text := r.FormValue(side)
		number, _ := strconv.ParseInt(text, 10, 64) // No release has the number 0.
		switch {
		case side == "from" && text == "running":
		case snapshot.Release(number) == nil && (side != "from" || text != "0"):
			return &refusal{http.StatusNotFound, fmt.Sprintf("the hub keeps no release %q of %s", text, query.Placement)}
		case side == "from":
			query.From = &number
		default:
			query.Release = number
		}
	}
	select {
	case s.diffs <- struct{}{}:
		defer func() { <-s.diffs }()
	case <-r.Context().Done():
		return r.Context().Err()
	}
	result, err := r.user.In(r.key().Namespace).Diff(r.Context(), query)
	if err == nil {
		answer(w, http.StatusOK, result)
	}
	return err
}
