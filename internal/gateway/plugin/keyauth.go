package plugin

import (
	"cmp"
	"errors"
	"net/http"
)

// keyAuth recognises consumers by an API key.
type keyAuth struct {
	requestOnly
	KeyNames        []string `json:"key_names"`
	KeyInHeader     bool     `json:"key_in_header"`
	KeyInQuery      bool     `json:"key_in_query"`
	KeyInBody       bool     `json:"key_in_body"`
	RunOnPreflight  bool     `json:"run_on_preflight"`
	HideCredentials bool     `json:"hide_credentials"`
	Anonymous       string   `json:"anonymous"`
	Realm           string   `json:"realm"`
}

func parseKeyAuth(config []byte) (Plugin, error) {
	p := &keyAuth{KeyNames: []string{"apikey"}, KeyInHeader: true, KeyInQuery: true, RunOnPreflight: true, HideCredentials: true}
	if err := decode(config, p); err != nil {
		return nil, err
	}
	if len(p.KeyNames) == 0 || !p.KeyInHeader && !p.KeyInQuery && !p.KeyInBody {
		return nil, errors.New("no key could be found: set key_names, and one of key_in_header, key_in_query and key_in_body")
	}
	return p, cmp.Or(checkHeaderNames("key_names", p.KeyNames...), checkHeaderValue("realm", p.Realm))
}

func (p *keyAuth) Request(e *Exchange) *Reply {
	if !p.RunOnPreflight && e.Request.Method == http.MethodOptions {
		return nil
	}
	var keys []string
	for _, name := range p.KeyNames {
		take := func(from fields, name string) bool {
			found := from.values(name)
			if len(keys) == 0 {
				keys = found
			}
			return p.HideCredentials && edit{operation: opRemove, name: name}.apply(from)
		}
		if p.KeyInHeader {
			for _, spelling := range spellings(name) {
				take(headerFields(e.Request.Header), spelling)
			}
		}
		if p.KeyInQuery {
			take(params{&e.Request.URL.RawQuery}, name)
		}
		if p.KeyInBody && (len(keys) == 0 || p.HideCredentials) {
			if rejection := e.editBody(func(body fields) bool { return take(body, name) }); rejection != nil {
				return rejection
			}
		}
	}
	who, problem := p.recognise(e.running.Consumers, keys)
	return e.authenticate(p.Anonymous, who, func() *Reply { return e.unauthorized(problem, "Key", p.Realm) })
}

func (*keyAuth) recognise(consumers *Directory, keys []string) (who caller, problem string) {
	switch {
	case len(keys) > 1:
		return caller{}, "Duplicate API key found"
	case len(keys) == 0 || keys[0] == "":
		return caller{}, "No API key found in request"
	}
	return consumers.verify(keyIdentifier([]byte(keys[0])), keys[0]), "Unauthorized"
}
