package helmrepo

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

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
	// Created is a time in the format of RFC 3339.
	Created string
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
	if listed == nil { // The layout is not Helm's, or the section refers to an anchor in another.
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

// helmLayout matches the start of the charts in an index that Helm wrote.
var helmLayout = regexp.MustCompile(`(?m)^entries:\n  \w`)

// sectionOf cuts an index down to one chart, since parsing a large one takes many times its size in memory.
// It returns nil unless the index is laid out as Helm writes it.
func sectionOf(index []byte, name string) []byte {
	start := helmLayout.FindIndex(index)
	if start == nil {
		return nil
	}
	section := []byte("entries:\n")
	isInside := false
	for line := range bytes.Lines(index[start[0]+len(section):]) {
		text := bytes.TrimSpace(line)
		if isKey := len(text) > 0 && !bytes.HasPrefix(line, []byte("   ")) && text[0] != '-' && text[0] != '#'; isKey {
			if isInside || line[0] != ' ' {
				break
			}
			key, _, _ := bytes.Cut(text, []byte(":"))
			isInside = string(bytes.Trim(key, `"' `)) == name
		}
		if isInside {
			section = append(section, line...)
		}
	}
	if !isInside {
		return []byte("entries: {}")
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
	// Versions that differ only in build metadata are equal. As in Flux, the one that was created last counts.
	chosen := entries[slices.Index(listed, newest)]
	for _, entry := range entries {
		if withoutBuild(entry.Version) == withoutBuild(newest) && entry.createdAt().After(chosen.createdAt()) {
			chosen = entry
		}
	}
	return chosen, nil
}

func withoutBuild(version string) string {
	version, _, _ = strings.Cut(version, "+")
	return version
}

func (e Entry) createdAt() time.Time {
	created, _ := time.Parse(time.RFC3339, e.Created) // Without one, it is the oldest.
	return created
}
