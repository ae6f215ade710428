package sandbox

import (
	"fmt"
	"io"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/slipway/slipway/internal/sandbox/demoservice"
	"github.com/slipway/slipway/internal/sandbox/folder"
	"github.com/slipway/slipway/internal/sandbox/node/program"
)

// Programs returns what the nodes of a sandbox run as processes: the demo
// service, and whatever has been mapped with `up`.
func Programs(at folder.Folder) (program.Table, error) {
	record, err := at.Read()
	if err != nil {
		return nil, fmt.Errorf("reading which images are programs: %w", err)
	}
	table := program.Table{
		demoservice.Image: {Path: at.Executable(), Args: []string{demoservice.Command}, Name: demoservice.Command, Sealed: true},
	}
	for image, path := range record.Programs {
		table[image] = program.Program{Path: path, Name: filepath.Base(path)}
	}
	return table, nil
}

// remap returns the recorded programs with mappings applied. One without a path removes its image.
func remap(recorded map[string]string, mappings []string) (map[string]string, error) {
	programs, seen := map[string]string{}, map[string]bool{}
	maps.Copy(programs, recorded)
	for _, mapping := range mappings {
		image, path, err := program.ParseMapping(mapping)
		if err == nil && path != "" {
			programs[image], err = filepath.Abs(path)
		}
		switch {
		case err != nil:
			return nil, badInput("--program %s: %w", mapping, err)
		case seen[image]:
			return nil, badInput("--program %s: the image %s is given twice", mapping, image)
		case path == "":
			delete(programs, image)
		}
		seen[image] = true
	}
	return programs, nil
}

// findSlipway makes the value of --slipway absolute.
func findSlipway(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	found, err := filepath.Abs(path)
	if err == nil {
		_, err = exec.LookPath(found)
	}
	if err != nil {
		return "", badInput("--slipway %s: %w", path, err)
	}
	return found, nil
}

// reportPrograms says what will be executed, since a folder remembers it from earlier runs.
// A missing program is no error: it may yet be built, and until then its pods say so.
func reportPrograms(w io.Writer, programs map[string]string) {
	for _, image := range slices.Sorted(maps.Keys(programs)) {
		if _, err := exec.LookPath(programs[image]); err != nil {
			report(w, "The image %s is mapped to %s, which is not an executable file; its pods wait until it is.", image, programs[image])
		} else {
			report(w, "The image %s runs as %s.", image, programs[image])
		}
	}
}
