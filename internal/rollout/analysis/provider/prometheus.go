package provider

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/rollout/analysis/check"
	"github.com/slipway/slipway/internal/rollout/analysis/condition"
)

// maxQueryInURL is the longest query that proxies reliably accept in a GET.
const maxQueryInURL = 4000

func (p Providers) query(ctx context.Context, query *check.Prometheus, conditions condition.Pair) (result, error) {
	request, err := queryRequest(query, p.Clock.Now())
	if err != nil {
		return result{}, err
	}
	body, err := p.sendQuery(ctx, request, query.AcceptWarnings)
	if err != nil {
		return result{}, err
	}
	numbers, scalar, err := readSamples(body)
	if err != nil {
		return result{}, &providerError{"the answer is not a result of numbers from Prometheus", err.Error()}
	}
	found := result{list: !scalar}
	for _, number := range numbers {
		found.values = append(found.values, number)
	}
	found.phase, err = conditions.Numbers(numbers)
	return found, conditionError(err)
}

func (p Providers) sendQuery(ctx context.Context, request request, acceptWarnings bool) ([]byte, error) {
	body, err := p.send(ctx, request)
	if err != nil {
		return nil, err
	}
	var envelope struct{ Warnings []string }
	if _ = json.Unmarshal(body, &envelope); len(envelope.Warnings) > 0 && !acceptWarnings { // The caller reports invalid JSON.
		return nil, &providerError{"the answer has warnings, and may be partial; to judge it all the same, set acceptWarnings", strings.Join(envelope.Warnings, "; ")}
	}
	return body, nil
}

func conditionError(err error) error {
	if err == nil {
		return nil
	}
	return &providerError{"a condition does not fit the result", err.Error()}
}

func queryRequest(query *check.Prometheus, now time.Time) (request, error) {
	address, err := url.Parse(query.URL)
	if err != nil {
		return request{}, &providerError{"the address is not a URL", err.Error()}
	}
	endpoint, form := "api/v1/query", address.Query()
	form.Set("query", query.Query)
	if query.Counts != nil { // All four must see the same samples.
		form.Set("time", now.UTC().Format(time.RFC3339Nano))
	}
	if span := query.Range; span != nil {
		endpoint = "api/v1/query_range"
		form.Set("step", strconv.FormatFloat(span.Step.Seconds(), 'f', -1, 64))
		for _, edge := range [][2]string{{"start", span.Start}, {"end", span.End}} {
			moment, err := condition.Time(edge[1], now)
			if err != nil {
				return request{}, &providerError{summary: fmt.Sprintf("rangeQuery.%s: %v", edge[0], err)}
			}
			form.Set(edge[0], moment.UTC().Format(time.RFC3339Nano))
		}
	}
	address = address.JoinPath(endpoint)
	r := request{Server: query.Server, method: http.MethodGet, maxMiB: maxAnswerMiB}
	if encoded := form.Encode(); len(encoded) <= maxQueryInURL {
		address.RawQuery = encoded
	} else {
		r.method, r.body = http.MethodPost, encoded
		r.Headers = append(slices.Clone(r.Headers), v1alpha1.MetricHeader{Key: "Content-Type", Value: "application/x-www-form-urlencoded"})
	}
	r.URL = address.String()
	return r, nil
}

// readSamples returns every value of every series.
func readSamples(body []byte) (numbers []float64, scalar bool, err error) {
	var answer struct {
		Status, Error string
		Data          struct {
			ResultType string
			Result     json.RawMessage
		}
	}
	if err := json.Unmarshal(body, &answer); err != nil {
		return nil, false, err
	}
	if answer.Status != "success" {
		return nil, false, fmt.Errorf("its status is %q: %s", answer.Status, answer.Error)
	}
	switch answer.Data.ResultType {
	case "scalar":
		var only sample
		err := only.UnmarshalJSON(answer.Data.Result)
		return []float64{float64(only)}, true, err
	case "vector", "matrix":
		numbers, err := readSeries(answer.Data.Result)
		return numbers, false, err
	}
	return nil, false, fmt.Errorf("its type is %q", answer.Data.ResultType)
}

func readSeries(data json.RawMessage) ([]float64, error) {
	var all []struct {
		Value  *sample
		Values []sample
	}
	if err := json.Unmarshal(data, &all); err != nil {
		return nil, err
	}
	var numbers []float64
	for _, series := range all {
		if series.Value != nil {
			series.Values = append(series.Values, *series.Value)
		}
		if len(series.Values) == 0 {
			return nil, errors.New("a series has no value, as a native histogram has none")
		}
		// A NaN within a range is a gap. A series has no data only if all its values are NaN.
		known := slices.DeleteFunc(series.Values, func(value sample) bool { return math.IsNaN(float64(value)) })
		for _, value := range known {
			numbers = append(numbers, float64(value))
		}
		if len(known) == 0 {
			numbers = append(numbers, math.NaN())
		}
	}
	return numbers, nil
}

// sample is the value of a [time, "value"] pair. Prometheus's own type reads a missing value as 0, which would pass.
type sample float64

func (s *sample) UnmarshalJSON(data []byte) error {
	var (
		at   json.Number
		text string
	)
	if err := json.Unmarshal(data, &[]any{&at, &text}); err != nil {
		return err
	}
	value, err := strconv.ParseFloat(text, 64)
	*s = sample(value)
	return err
}
