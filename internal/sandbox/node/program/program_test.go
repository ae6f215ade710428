package program_test

import (
	"strings"
	"testing"

	"github.com/slipway/slipway/internal/sandbox/node/program"
)

func TestClosestMappingWins(t *testing.T) {
	digest := "@sha256:" + strings.Repeat("ab", 32)
	table := program.Table{}
	for _, mapping := range []string{
		"docker.io/library/shop=any", "shop:2=two", "shop" + digest + "=pinned", "localhost:5000/api:latest=latest", "odd=a=b c",
	} {
		image, path, err := program.ParseMapping(mapping)
		if err != nil {
			t.Fatal(err)
		}
		table[image] = program.Program{Path: path}
	}
	for image, want := range map[string]string{
		"shop": "any", "shop:1": "any", "docker.io/shop:2": "two", "shop:2" + digest: "pinned", "localhost:5000/api": "latest", "odd": "a=b c",
		"shopping": "", "example.com/shop": "", "localhost:5000/api:1": "", "Not An Image": "",
	} {
		if got, ok := table.Lookup(image); got.Path != want || ok != (want != "") {
			t.Errorf("%s is mapped to %q, want %q", image, got.Path, want)
		}
	}
}

func TestBadMappings(t *testing.T) {
	for mapping, want := range map[string]string{"shop": "not IMAGE=PATH", "=x": "not the name of an image", "Shop=x": "lowercase"} {
		if _, _, err := program.ParseMapping(mapping); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", mapping, err, want)
		}
	}
}
