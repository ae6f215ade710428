package proxy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/slipway/slipway/internal/gateway/plugin"
)

// asGRPC turns the gateway's own answer into a gRPC status, which is sent as a response that has only headers.
func asGRPC(response *http.Response, reply *plugin.Reply) {
	const unknown, deadlineExceeded, permissionDenied, resourceExhausted, unimplemented, unavailable, unauthenticated = 2, 4, 7, 8, 12, 14, 16
	code := cmp.Or(map[int]int{
		http.StatusUnauthorized: unauthenticated, http.StatusForbidden: permissionDenied, http.StatusNotFound: unimplemented,
		http.StatusRequestEntityTooLarge: resourceExhausted, http.StatusTooManyRequests: resourceExhausted, http.StatusGatewayTimeout: deadlineExceeded,
		http.StatusInternalServerError: unavailable, http.StatusBadGateway: unavailable, http.StatusServiceUnavailable: unavailable,
	}[response.StatusCode], unknown)
	var said struct{ Message string }
	_ = json.Unmarshal(reply.Body, &said) // An answer that is not in Kong's format gets the text of its status.
	response.Header.Del("Content-Length")
	response.Header.Set("Content-Type", "application/grpc")
	response.Header.Set("Grpc-Status", strconv.Itoa(code))
	response.Header.Set("Grpc-Message", strings.ReplaceAll(url.PathEscape(cmp.Or(said.Message, http.StatusText(response.StatusCode))), "%20", " "))
	response.StatusCode, response.Body = http.StatusOK, http.NoBody
}

// outcomeOf is the HTTP status that says how a backend's response ended. A gRPC call that fails still has the
// status 200, so it gets the equivalent of its gRPC status. ctx is the request's, and the body must have been read.
func outcomeOf(ctx context.Context, response *http.Response) int {
	contentType := response.Header.Get("Content-Type")
	if response.StatusCode != http.StatusOK || contentType != "application/grpc" && !strings.HasPrefix(contentType, "application/grpc+") {
		return response.StatusCode
	}
	// These are in the order of gRPC's codes, as google.rpc.Code maps them.
	equivalents := [...]int{200, statusClientGone, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401}
	switch code, err := strconv.Atoi(cmp.Or(response.Trailer.Get("Grpc-Status"), response.Header.Get("Grpc-Status"))); {
	case err == nil && code >= 0 && code < len(equivalents):
		return equivalents[code]
	case errors.Is(ctx.Err(), context.Canceled):
		return statusClientGone
	}
	return http.StatusBadGateway
}
