package helmrepo

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"net/http"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch/versions"
)

// Index is a repository's index.yaml, before it is parsed.
type Index struct {
	// Text is nil if the server has answered that the index is unchanged.
	Text []byte
	Validators
}

// Validators tell whether an index has changed.
type Validators struct {
	ETag, LastModified string
	Sum                [sha256.Size]byte
}

// Entry is one version of a chart.
type Entry struct {
	Version, Digest string
	URLs            []string
}

// Index downloads the index, unless it still has the validators that are known. Those may be zero.
func (r Repository) Index(ctx context.Context, known Validators) (Index, error) {
	header := http.Header{}
	if known.ETag != "" {
		header.Set("If-None-Match", known.ETag)
	} else if known.LastModified != "" {
		header.Set("If-Modified-Since", known.LastModified)
	}
	response, text, err := r.get(ctx, r.Origin.JoinPath("index.yaml"), header, maxIndexSize) //nolint:bodyclose // get closes it.
	if err != nil || response.StatusCode == http.StatusNotModified {
		return Index{Validators: known}, err
	}
	found := Validators{response.Header.Get("ETag"), response.Header.Get("Last-Modified"), sha256.Sum256(text)}
	if found.LastModified == response.Header.Get("Date") {
		found.LastModified = "" // The index could change again within that second.
	}
	return Index{text, found}, nil
}

// Entries returns the versions of one chart. It fails if there are none.
func (i Index) Entries(name string) ([]Entry, error) {
	parse := func(text []byte) map[string][]Entry {
		var index struct{ Entries map[string][]Entry }
		if json.Unmarshal(text, &index) != nil && yaml.Unmarshal(text, &index) != nil { // JSON has escapes that YAML lacks.
			return nil
		}
		return index.Entries
	}
	listed := parse(sectionOf(i.Text, name))
	if len(listed[name]) == 0 {
		listed = parse(i.Text)
	}
	entries := slices.DeleteFunc(listed[name], func(e Entry) bool { return len(e.URLs) == 0 })
	switch {
	case listed == nil:
		return nil, builder.Failf(v1alpha1.ReasonRevisionNotFound, "it is not a Helm repository: its index.yaml is invalid, or lists no charts")
	case len(entries) == 0:
		return nil, builder.Failf(v1alpha1.ReasonRevisionNotFound, "the repository has no chart %s", name)
	}
	return entries, nil
}

// sectionOf cuts an index down to one chart, if it is laid out as Helm writes it. Parsing all of a large index takes many times its size in memory.
func sectionOf(index []byte, name string) []byte {
	_, entries, _ := bytes.Cut(index, []byte("\nentries:\n"))
	key, section, isInside := []byte("  "+name+":\n"), []byte("entries:\n"), false
	for line := range bytes.Lines(entries) {
		text := bytes.TrimLeft(line, " ")
		isKey := len(line)-len(text) <= len("  ") && len(bytes.TrimSpace(text)) > 0 && text[0] != '-' && text[0] != '#'
		if isKey && (isInside || line[0] != ' ') {
			break
		}
		if isInside = isInside || bytes.Equal(line, key); isInside {
			section = append(section, line...)
		}
	}
	return section
}

// Choose returns exactly that version of a chart's entries, or else the newest in that range.
func Choose(entries []Entry, name, version string) (Entry, error) {
	listed := make([]string, len(entries))
	for i, entry := range entries {
		listed[i] = entry.Version
	}
	if exact := slices.Index(listed, version); exact >= 0 && version != "" {
		return entries[exact], nil
	}
	newest, err := versions.Newest(listed, version)
	if err != nil {
		return Entry{}, err
	} else if newest == "" {
		return Entry{}, builder.Failf(v1alpha1.ReasonRevisionNotFound, "no version of %s matches %s; the first that it lists is %s", name, cmp.Or(version, "*"), listed[0])
	}
	return entries[slices.Index(listed, newest)], nil
}
