package konnect

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/slipway/slipway/internal/gateway/konnect/plan"
	"github.com/slipway/slipway/internal/phrase"
)

const (
	callTimeout = 30 * time.Second
	pageSize    = "1000"
	maxAnswer   = 64 << 20
)

// newHTTPClient follows no redirect, which could take the token or a credential elsewhere.
func newHTTPClient() *http.Client {
	return &http.Client{Timeout: callTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
}

// controlPlane is a client for the entities of one control plane that have one tag.
type controlPlane struct {
	http       *http.Client
	server, id string
	token, tag string
}

// answerError is an answer other than success.
type answerError struct {
	status     int
	message    string
	retryAfter string
}

func (e *answerError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("Konnect answered %d %s: %s", e.status, http.StatusText(e.status), e.message), ": ")
}

func statusOf(err error) int {
	if answer, ok := errors.AsType[*answerError](err); ok {
		return answer.status
	}
	return 0
}

// call makes one request. If confidential is set, the error omits Konnect's message, which can quote the request.
func (r controlPlane) call(ctx context.Context, method string, path []string, query url.Values, body []byte, confidential bool) ([]byte, error) {
	address := r.server + "/v2/control-planes/" + url.PathEscape(r.id) + "/core-entities"
	for _, segment := range path {
		address += "/" + url.PathEscape(segment)
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.URL.RawQuery = query.Encode()
	request.Header = http.Header{"Authorization": {"Bearer " + r.token}, "Accept": {"application/json"}, "User-Agent": {"slipway"}}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := r.http.Do(request)
	if err != nil {
		return nil, err
	}
	answer, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer))
	if err := errors.Join(err, response.Body.Close()); err != nil {
		return nil, fmt.Errorf("reading Konnect's answer: %w", err)
	}
	if response.StatusCode/100 == 2 {
		return answer, nil
	}
	failure := &answerError{status: response.StatusCode, retryAfter: response.Header.Get("Retry-After")}
	if !confidential {
		const longest = 512
		failure.message = phrase.Shorten(strings.ReplaceAll(strings.TrimSpace(string(answer)), r.token, "[token]"), longest)
	}
	return nil, failure
}

// listed is what is read of every entity.
type listed struct {
	ID                 string
	Tags               []string
	Upstream, Consumer struct{ ID string }
}

// list visits, page by page, the entities at a path that have the tag.
func (r controlPlane) list(ctx context.Context, path []string, visit func(listed, plan.Fields)) error {
	query := url.Values{"size": {pageSize}, "tags": {r.tag}}
	for {
		answer, err := r.call(ctx, http.MethodGet, path, query, nil, false)
		if err != nil {
			return err
		}
		var page struct {
			Data   []json.RawMessage
			Offset string
		}
		if json.Unmarshal(answer, &page) != nil || page.Offset != "" && page.Offset == query.Get("offset") {
			return errors.New("the answer is not the next page of a list")
		}
		for _, item := range page.Data {
			var entity listed
			var fields plan.Fields
			if json.Unmarshal(item, &entity) != nil || json.Unmarshal(item, &fields) != nil {
				return errors.New("an item of the list is not an entity")
			}
			// Listed entities may get deleted, so do not rely on the server's filter alone.
			if slices.Contains(entity.Tags, r.tag) {
				visit(entity, fields)
			}
		}
		if page.Offset == "" {
			return nil
		}
		query.Set("offset", page.Offset)
	}
}

func (r controlPlane) existing(ctx context.Context) (plan.Existing, error) {
	existing := plan.Existing{}
	var groups []string
	for _, kind := range plan.Listed() {
		err := r.list(ctx, []string{string(kind)}, func(entity listed, fields plan.Fields) {
			ref := plan.Ref{Kind: kind, ID: entity.ID}
			if kind != plan.Plugins {
				ref.Parent = entity.Upstream.ID + entity.Consumer.ID
			}
			if existing[ref] = fields; kind == plan.Groups {
				groups = append(groups, entity.ID)
			}
		})
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", kind, err)
		}
	}
	for _, group := range groups {
		err := r.list(ctx, []string{string(plan.Groups), group, "consumers"}, func(consumer listed, _ plan.Fields) {
			existing[plan.Ref{Kind: plan.Memberships, Parent: group, ID: consumer.ID}] = nil
		})
		// A 404 here means that the group was just deleted. Callers would take it to mean that the control plane is gone.
		if err != nil && statusOf(err) != http.StatusNotFound {
			return nil, fmt.Errorf("listing the members of a group: %w", err)
		}
	}
	return existing, nil
}

func (r controlPlane) write(ctx context.Context, call plan.Call) (err error) {
	switch path := call.Path(); {
	case call.Entity == nil:
		if _, err = r.call(ctx, http.MethodDelete, path, nil, nil, false); statusOf(err) == http.StatusNotFound {
			return nil
		}
	case call.Kind == plan.Memberships:
		_, err = r.call(ctx, http.MethodPost, path[:len(path)-1], nil, call.Entity.Body(), false)
	default:
		_, err = r.call(ctx, http.MethodPut, path, nil, call.Entity.Body(), call.Entity.Secrets != nil)
	}
	return err
}

// program makes the control plane hold what is desired, and returns the reason for each object that Konnect refused. A
// refused entity blocks only the entities that need it. Any other failure stops all writes, because their order matters.
func (r controlPlane) program(ctx context.Context, desired plan.Desired) (map[plan.Source]string, error) {
	existing, err := r.existing(ctx)
	if err != nil {
		return nil, err
	}
	failed, refused, excess := map[plan.Ref]string{}, map[plan.Source]string{}, plan.Excess(desired, existing)
	for _, call := range plan.Calls(desired, existing) {
		var why string
		if i := slices.IndexFunc(call.Unless, func(need plan.Ref) bool { return failed[need] != "" }); i >= 0 {
			why = failed[call.Unless[i]]
		}
		if call.OnlyIfRefused == (why != "") {
			err := r.write(ctx, call)
			switch path := strings.Join(call.Path(), "/"); {
			case err == nil:
				log.FromContext(ctx).Info("Programmed Konnect", "entity", path, "deleted", call.Entity == nil)
			// The status with which Konnect enforces a limit is not known, so this one is a guess.
			case call.Entity != nil && (isRefusal(err) || excess[call.Kind] != "" && statusOf(err) == http.StatusForbidden):
				if excess[call.Kind] != "" {
					err = fmt.Errorf("%s: %w", excess[call.Kind], err)
				}
				why = cmp.Or(why, fmt.Sprintf("writing %s for the %s %s: %v", call.Kind, call.Entity.Source.Kind, call.Entity.Source.Key, err))
				if call.Kind == plan.Memberships {
					failed[plan.MembersOf(call.Parent)] = why
				}
			default:
				return nil, fmt.Errorf("writing %s: %w", path, err)
			}
		}
		if why != "" {
			failed[call.Ref], refused[call.Entity.Source] = why, cmp.Or(refused[call.Entity.Source], why)
		}
	}
	return refused, nil
}

// isRefusal reports whether Konnect objects to the one entity, rather than to the caller.
func isRefusal(err error) bool {
	status := statusOf(err)
	return status == http.StatusBadRequest || status == http.StatusConflict || status == http.StatusUnprocessableEntity
}
