package provider

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/rollout/analysis/check"
	"github.com/slipway/slipway/internal/rollout/analysis/plan"
	"github.com/slipway/slipway/internal/rollout/analysis/traffic"
)

// count reads the four queries of prometheus.counts. An empty result is no data, since a mistyped query must not count as no errors.
func (p Providers) count(ctx context.Context, counts *check.Prometheus, redactor redactor) plan.Answer {
	var series traffic.Series
	now := p.Clock.Now()
	for i, count := range counts.Counts {
		query := *counts
		query.Query = count.Query
		request, err := queryRequest(&query, now)
		var body []byte
		if err == nil {
			body, err = p.sendQuery(ctx, request, query.AcceptWarnings)
		}
		if err == nil {
			series[i], err = readCounters(body)
		}
		if err != nil {
			answer := redactor.answer(result{}, err)
			answer.Message = count.Field + ": " + answer.Message
			return answer
		}
		if len(series[i]) == 0 {
			return plan.Answer{Phase: v1alpha1.AnalysisNoData, Message: count.Field + " selects no series; if that means none so far, end it with `or vector(0)`"}
		}
	}
	return plan.Answer{Phase: v1alpha1.AnalysisRunning, Scrape: traffic.Scrape{Series: &series}}
}

// readCounters returns the value of each series, by a hash of its labels.
func readCounters(body []byte) (map[string]int64, error) {
	var answer struct {
		Status, Error string
		Data          struct {
			Result []struct {
				Metric map[string]string
				Value  *sample
			}
		}
	}
	const notCounters = "the answer is not a vector of counters from Prometheus"
	switch err := json.Unmarshal(body, &answer); {
	case err != nil:
		return nil, &providerError{notCounters, err.Error()}
	case answer.Status != "success":
		return nil, &providerError{notCounters, fmt.Sprintf("its status is %q: %s", answer.Status, answer.Error)}
	case len(answer.Data.Result) > traffic.MaxSeries:
		return nil, &providerError{summary: fmt.Sprintf("it selects %d series, and at most %d can be read; use `sum by (pod)`", len(answer.Data.Result), traffic.MaxSeries)}
	}
	values := map[string]int64{}
	for _, series := range answer.Data.Result {
		if value := (*float64)(series.Value); value == nil || *value < 0 || *value > 1<<53 || *value != math.Trunc(*value) {
			return nil, &providerError{summary: "a value is not a whole number of requests; select the counter itself, without rate, increase or a range"}
		}
		labels, _ := json.Marshal(series.Metric) // A map of strings always encodes, with sorted keys.
		digest := sha256.Sum256(labels)
		values[hex.EncodeToString(digest[:6])] += int64(*series.Value)
	}
	return values, nil
}
