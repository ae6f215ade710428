package plugin

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
)

// MaxEditedBody is the largest body that a plugin will hold in memory to read or change.
const MaxEditedBody = 8 << 20

func mediaType(header http.Header) string {
	media, _, _ := strings.Cut(header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(media))
}

func isCompressed(header http.Header) bool {
	encoding := header.Get("Content-Encoding")
	return encoding != "" && !strings.EqualFold(encoding, "identity")
}

// editBody lets edit see the fields of a form or JSON body, and keeps its changes
// if it reports any. A body of another type has no fields.
func (e *Exchange) editBody(edit func(fields) (changed bool)) *Reply {
	request := e.Request
	media := mediaType(request.Header)
	if media != "application/json" && media != "application/x-www-form-urlencoded" {
		return nil
	}
	if isCompressed(request.Header) {
		return e.Reject(http.StatusUnsupportedMediaType, "A compressed body is not supported here")
	}
	body, err := io.ReadAll(http.MaxBytesReader(nil, request.Body, MaxEditedBody))
	if err != nil {
		return e.unreadable(err)
	}
	switch {
	case media != "application/json":
		if form := string(body); edit(params{&form}) {
			body = []byte(form)
		}
	case len(body) > 0 && !json.Valid(body):
		return e.Reject(http.StatusBadRequest, "The request body is not valid JSON")
	default:
		if object, ok := parseObject(body); ok && edit(jsonStrings{object}) {
			body = encodeJSON(object)
		}
	}
	request.Body, request.ContentLength, request.TransferEncoding = io.NopCloser(bytes.NewReader(body)), int64(len(body)), nil
	return nil
}

// parseObject takes an empty body for an empty object.
func parseObject(body []byte) (jsonFields, bool) {
	object := jsonFields{}
	if len(body) == 0 {
		return object, true
	}
	err := json.Unmarshal(body, &object)
	return object, err == nil && object != nil
}

func (e *Exchange) unreadable(err error) *Reply {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return e.TooLarge()
	}
	return e.Reject(http.StatusBadRequest, "Cannot read the request body")
}
