package manifest

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeText returns a file as UTF-8 with line feeds. It refuses what it would
// have to guess at: the JSON decoder would put U+FFFD there silently.
func DecodeText(file string, data []byte) ([]byte, error) {
	// A UTF-8 mark is cut here, since the decoder that it would choose hides invalid bytes.
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), bytes.TrimPrefix(data, []byte("\ufeff")))
	if err != nil {
		return nil, fmt.Errorf("%s: decoding text: %w", file, err)
	}
	// To YAML all three line ends are one. Files that were joined keep their byte order marks.
	for _, end := range []string{"\r\n", "\r", "\n\ufeff"} {
		if bytes.Contains(data, []byte(end)) {
			data = bytes.ReplaceAll(data, []byte(end), []byte("\n"))
		}
	}
	number := 0
	for line := range bytes.Lines(data) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, fmt.Errorf("%s:%d: the text is not UTF-8; save the file as UTF-8", file, number)
		}
	}
	return data, nil
}
