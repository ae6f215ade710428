package traffic

import (
	"maps"
	"strconv"

	"github.com/slipway/slipway/api/v1alpha1"
)

// MaxSeries is how many series one query may have. A status can hold twice as many of each, so that it remembers those that have gone.
const MaxSeries = 250

// Series has the values of Prometheus counters, by a hash of their labels: the canary's requests and errors, and then the stable version's.
type Series [4]map[string]int64

// since returns the next baselines, and what the series have gained since these.
//
// A series that has gone keeps its baseline, so that nothing is counted twice if it returns. If one has fallen, the whole
// reading is dropped, for both versions alike. A new series of errors counts from zero, since most programs create it with the first
// error. But if a series of good requests is new too, a pod has been found, whose counts may be old: new series then only get a baseline.
func (s *Series) since(baselines map[string]int64) (next map[string]int64, reading v1alpha1.GatewayTraffic) {
	key := func(query int, labels string) string { return strconv.Itoa(query) + labels }
	next = map[string]int64{}
	var gained, added [4]int64
	var hasFallen, hasNewPod bool
	for query, values := range s {
		for labels, value := range values {
			next[key(query, labels)] = value
			if before, known := baselines[key(query, labels)]; known {
				gained[query], hasFallen = gained[query]+value-before, hasFallen || value < before
			} else {
				_, countsErrors := s[query|1][labels]
				added[query], hasNewPod = added[query]+value, hasNewPod || !countsErrors
			}
		}
	}
	remembered := map[string]int64{}
	maps.Copy(remembered, baselines)
	if maps.Copy(remembered, next); len(remembered) <= 2*len(s)*MaxSeries {
		next = remembered
	}
	if len(baselines) == 0 || hasFallen {
		return next, reading
	}
	side := func(query int) v1alpha1.RequestCounts {
		requests, errors := gained[query], gained[query+1]
		if !hasNewPod {
			requests, errors = requests+added[query], errors+added[query+1]
		}
		return v1alpha1.RequestCounts{Requests: max(requests, errors), Errors: errors}
	}
	return next, v1alpha1.GatewayTraffic{Canary: side(0), Stable: side(2)}
}
