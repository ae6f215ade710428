// Package planted_test shows that the simulator catches bugs. Each is planted in
// a copy of one product file, which a build overlay puts in the original's place.
package planted_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/slipway/slipway/internal/verify"
)

var (
	plant  = flag.Bool("plant", false, "build and run each bug; without it, only check that each can still be planted")
	sample = flag.Bool("sample", false, "take only the first bug of each part of the product, which an early seed should catch")
)

// seeds is the number of seeds within which a bug must be caught.
const seeds = 300

type bug struct {
	suite suite
	name  string
	// file is under the module's root. In it, correct is replaced with faulty.
	file, correct, faulty string
	// caught is text that the simulator's failure must contain. It is empty for a bug that breaks many rules.
	caught string
}

func TestPlantedBugsAreCaught(t *testing.T) {
	root, err := filepath.Abs("../../..")
	verify.NoError(t, err)
	for _, bugs := range [][]bug{bugsOfHub(), bugsOfSchedule(), bugsOfPromotion(), bugsOfAnalysis(), bugsOfAgent(), bugsOfRollout(), bugsOfEvidence(), bugsOfGateway(), bugsOfSources()} {
		if *sample {
			bugs = bugs[:1]
		}
		for _, bug := range bugs {
			t.Run(bug.name, func(t *testing.T) {
				if overlay := bug.overlay(t, root); *plant {
					bug.suite.catch(t, root, overlay, bug)
				}
			})
		}
	}
}

// A suite is one of the simulator's seeded tests.
type suite string

const (
	releases   suite = "TestSeeds"
	placements suite = "TestSeedsOfPlacements"
	promotions suite = "TestSeedsOfPromotions"
	analyses   suite = "TestSeedsOfAnalyses"
	rollbacks  suite = "TestSeedsOfRollbacks"
	evidence   suite = "TestSeedsOfEvidence"
	charts     suite = "TestSeedsOfCharts"
	sources    suite = "TestSeedsOfSources"
	bindings   suite = "TestSeedsOfBindings"
	rollouts   suite = "TestSeedsOfRollouts"
	workloads  suite = "TestSeedsOfWorkloads"
)

// divisor is what the test divides its -seeds by.
func (s suite) divisor() int {
	switch s {
	case releases, bindings:
		return 1
	case evidence:
		return 25
	case promotions, analyses:
		return 10
	default:
		return 5
	}
}

// catch runs seeds and no scenarios, because a changed trace does not count as catching a bug. It stops at the first seed that fails.
func (s suite) catch(t *testing.T, root, overlay string, bug bug) {
	t.Helper()
	command := exec.CommandContext(t.Context(), "go", "test", "-overlay", overlay, "-vet=off", "-failfast", "-timeout=0",
		"-run", "^"+string(s)+"$", "./internal/sim", fmt.Sprint("-seeds=", seeds*s.divisor()))
	command.Dir = root
	output, _ := command.CombinedOutput() // It fails if the bug is caught.
	failures := regexp.MustCompile(`(?m)^\s+seed \d+: .*`).FindAllString(string(output), -1)
	for _, failure := range failures {
		if strings.Contains(failure, bug.caught) {
			t.Log(strings.TrimSpace(failure))
			return
		}
	}
	t.Errorf("no seed says %q; the failures were %q, and the output ends:\n%s", bug.caught, failures, output[max(0, len(output)-1000):])
}

// overlay returns the path of a file for `go test -overlay`.
func (b bug) overlay(t *testing.T, root string) string {
	t.Helper()
	original, dir := filepath.Join(root, b.file), t.TempDir()
	source, err := os.ReadFile(original)
	verify.NoError(t, err)
	if count := strings.Count(string(source), b.correct); count != 1 {
		t.Fatalf("%s has %q %d times; update the planted bug", b.file, b.correct, count)
	}
	copied, overlay := filepath.Join(dir, "faulty.go"), filepath.Join(dir, "overlay.json")
	replacements, err := json.Marshal(struct{ Replace map[string]string }{map[string]string{original: copied}})
	verify.NoError(t, err)
	faulty := strings.Replace(string(source), b.correct, b.faulty, 1)
	if strings.Contains(b.faulty, "rand.") {
		faulty = strings.Replace(faulty, "import (", `import ("k8s.io/apimachinery/pkg/util/rand";`, 1)
	}
	for path, text := range map[string]string{copied: faulty, overlay: string(replacements)} {
		verify.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return overlay
}
