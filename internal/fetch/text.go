package fetch

import (
	"strings"
	"unicode"
)

// maxCommitText is the most that the API takes of a commit's author or subject.
const maxCommitText = 256

// Printable makes one line of at most limit bytes from what a server or a committer wrote.
func Printable(text string, limit int) string {
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text))
	if len(text) > limit {
		return strings.ToValidUTF8(text[:limit-len("...")], "") + "..."
	}
	return text
}
