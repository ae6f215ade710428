package plugin

import (
	"fmt"
	"regexp"
	"strings"
)

// placeholder is $(source.name), $(source["name"]), $(source['name']) or $(source[1]).
var placeholder = regexp.MustCompile(`\$\((headers|query_params|uri_captures)(?:\.([\w-]+)|\["([^"]+)"\]|\['([^']+)'\]|\[(\d+)\])\)`)

// checkTemplate refuses any other expression, which Kong would run as Lua.
func checkTemplate(key, template string) error {
	if strings.Contains(placeholder.ReplaceAllString(template, " "), "$(") {
		return fmt.Errorf("%s has an expression other than $(headers.NAME), $(query_params.NAME) or $(uri_captures.NAME)", key)
	}
	return nil
}

// expand fills in a template from the request. What it puts in is never read as
// a template. escape is for text that is not already part of a path.
func (e *Exchange) expand(template string, escape func(string) string) string {
	return placeholder.ReplaceAllStringFunc(template, func(found string) string {
		parts := placeholder.FindStringSubmatch(found)
		name := strings.Join(parts[2:], "")
		var from fields = headerFields(e.Request.Header)
		switch parts[1] {
		case "uri_captures":
			return e.Captures[name]
		case "query_params":
			from = params{&e.Request.URL.RawQuery}
		default:
			if strings.EqualFold(name, "host") {
				return escape(e.Request.Host)
			}
			for _, spelling := range spellings(name) {
				if name = spelling; len(from.values(name)) > 0 {
					break
				}
			}
		}
		if values := from.values(name); len(values) > 0 {
			return escape(values[0])
		}
		return ""
	})
}
