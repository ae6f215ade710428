package sim_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/sync/errgroup"

	"github.com/slipway/slipway/internal/sim"
	"github.com/slipway/slipway/internal/verify"
)

const defaultSeeds = 100

var (
	update = flag.Bool("update", false, "write each scenario's trace into its file")
	seeds  = flag.Uint64("seeds", defaultSeeds, "how many seeds to run")
	from   = flag.Uint64("from", 1, "the first seed")
	stride = flag.Int("stride", 16, "sweep at most every nth write; 1 sweeps them all")
	shrink = flag.Bool("shrink", false, "cut the script of a failing seed down to what it needs")

	loadKinds = sync.OnceValues(sim.NewKinds)
	// cleanRuns has, by path, the result of each scenario without a fault. Scenarios and sweeps share it.
	cleanRuns sync.Map
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // Simulations are short, and keep little.
	m.Run()
}

func run(t *testing.T, script sim.Script, injection sim.Injection) (result sim.Result) {
	t.Helper()
	kinds, err := loadKinds()
	verify.NoError(t, err)
	synctest.Test(t, func(t *testing.T) { result = sim.Run(t.Context(), kinds, script, injection) })
	return result
}

func eachScenario(t *testing.T, test func(t *testing.T, path, golden string)) {
	t.Helper()
	paths, err := filepath.Glob("testdata/*/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("finding scenarios: %v", err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			t.Parallel()
			golden, err := os.ReadFile(path)
			verify.NoError(t, err)
			test(t, path, string(golden))
		})
	}
}

func TestScenarios(t *testing.T) {
	eachScenario(t, func(t *testing.T, path, golden string) {
		result := run(t, sim.ParseScript(golden), sim.Injection{})
		cleanRuns.Store(path, result)
		switch brief := result.Trace.Brief(); {
		case result.Err != nil:
			t.Errorf("%s\n%v", result.Trace.Full(), result.Err)
		case *update:
			verify.NoError(t, os.WriteFile(path, []byte(brief), 0o600))
		case brief != golden:
			t.Errorf("the trace differs from %s (-want +got); if it is right, run `make golden`:\n%s", path, cmp.Diff(golden, brief))
		}
	})
}

// A scenario that races on purpose has several correct outcomes, and says so with this line.
const outcomesVary = "# Outcomes vary."

// strideOver thins the sample of a long scenario, since a sweep costs the square of its writes.
func strideOver(writes int) int {
	if *stride == 1 {
		return 1
	}
	return max(*stride, min(writes, *stride*writes*writes/600))
}

func TestSweeps(t *testing.T) {
	eachScenario(t, func(t *testing.T, path, golden string) {
		script := sim.ParseScript(golden)
		shared, found := cleanRuns.Load(path)
		if !found {
			shared = run(t, script, sim.Injection{})
		}
		clean := shared.(sim.Result)
		step := strideOver(clean.Writes)
		for i, fault := range []sim.Fault{sim.CrashBefore, sim.CrashAfter, sim.LostReply} {
			for write := 1 + step*(i+1)/4; write <= clean.Writes; write += step {
				t.Run(fmt.Sprintf("%s-%d", fault, write), func(t *testing.T) {
					result := run(t, script, sim.Injection{Write: write, Fault: fault})
					if result.Err == nil && result.Outcome != clean.Outcome && !slices.Contains(script, outcomesVary) {
						result.Err = fmt.Errorf("undisturbed, it ends as:\n%s", clean.Outcome)
					}
					if result.Err != nil {
						t.Errorf("%s\n%v\nreplay: make sweep ONLY=%s", result.Trace.Full(), result.Err, strings.TrimPrefix(t.Name(), "TestSweeps/"))
					}
				})
			}
		}
	})
}

// v1 is stable, v2 is a paused canary, and v3 arrives with pods that are not ready. The Rollout is scaled after each
// possible number of steps, until v2 has no pods left.
func TestSweepsOfAScaleEvent(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"routed delay=5", "services"} {
		script := func(order string, moves ...string) sim.Script {
			opening := sim.Script{"given rollouts c", "given rollout c steps=20,pause " + mode, "given deploy c 1", "given deploy c 2", "pods c 3 stuck &"}
			return append(append(append(opening, strings.Split(order, ";")...), "deploy c 3 &"), moves...)
		}
		// The stride samples the plain order too; `make sweep` takes every point.
		for _, order := range []string{"# plain", "seed 1;chaos lag"} {
			for steps, past := 0, false; !past; steps += min(*stride**stride, 64) {
				result := run(t, script(order, fmt.Sprint("steps ", steps), "show", "resize c 3 &", "expect c pods v1 3/3, v2 0/0, v3 0/1"), sim.Injection{})
				if result.Err != nil {
					t.Fatalf("%s\n%s, %s, after %d steps: %v", result.Trace.Full(), mode, order, steps, result.Err)
				}
				past = strings.Contains(result.Trace.Brief(), "v2 0/0, v3 0/1; traffic")
			}
		}
	}
}

func TestSeeds(t *testing.T) {
	if fired := runSeeds(t, 1, sim.Generate); *seeds >= defaultSeeds && !t.Failed() {
		requireEveryFault(t, fired)
	}
}

func TestSeedsOfBindings(t *testing.T)   { runSeeds(t, 1, sim.GenerateBindings) }
func TestSeedsOfRollouts(t *testing.T)   { runSeeds(t, 5, sim.GenerateRollouts) }
func TestSeedsOfWorkloads(t *testing.T)  { runSeeds(t, 5, sim.GenerateWorkloads) }
func TestSeedsOfPlacements(t *testing.T) { runSeeds(t, 5, sim.GeneratePlacements) }
func TestSeedsOfRollbacks(t *testing.T)  { runSeeds(t, 5, sim.GenerateRollbacks) }
func TestSeedsOfCharts(t *testing.T)     { runSeeds(t, 5, sim.GenerateCharts) }
func TestSeedsOfPromotions(t *testing.T) { runSeeds(t, 10, sim.GeneratePromotions) }
func TestSeedsOfAnalyses(t *testing.T)   { runSeeds(t, 10, sim.GenerateAnalyses) }
func TestSeedsOfSources(t *testing.T)    { runSeeds(t, 5, sim.GenerateSources) }
func TestSeedsOfEvidence(t *testing.T)   { runSeeds(t, 25, sim.GenerateEvidence) }
func TestSeedsOfOptional(t *testing.T)   { runSeeds(t, 10, sim.GenerateOptional) }

// runSeeds runs -seeds divided by divisor, which is higher for slower kinds of seed. It returns how often each fault and command occurred.
func runSeeds(t *testing.T, divisor uint64, generate func(seed uint64) sim.Script) map[string]int {
	t.Helper()
	var (
		mu      sync.Mutex
		fired   = map[string]int{}
		workers errgroup.Group
	)
	// Unlike parallel subtests these start in order, so -failfast stops at the first bad seed.
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for seed := *from; seed < *from+(*seeds+divisor-1)/divisor; seed++ {
		workers.Go(func() error {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				result := runSeed(t, seed, generate(seed))
				mu.Lock()
				defer mu.Unlock()
				for name, count := range result.Fired {
					fired[name] += count
				}
			})
			return nil
		})
	}
	_ = workers.Wait() // The subtests report their own failures.
	return fired
}

func runSeed(t *testing.T, seed uint64, script sim.Script) sim.Result {
	t.Helper()
	result := run(t, script, sim.Injection{})
	if result.Err != nil && *shrink {
		result = shrunk(t, script, result)
	}
	switch {
	case result.Err != nil:
		t.Errorf("%s\nseed %d: %v\nreplay: make sim SEEDS=1 FROM=%[2]d", result.Trace.Full(), seed, result.Err)
	case *seeds == 1:
		t.Log(result.Trace.Full())
	}
	return result
}

// requireEveryFault keeps a change to the generator from quietly dropping one.
func requireEveryFault(t *testing.T, fired map[string]int) {
	t.Helper()
	names := strings.Fields("rewind relist freeze crash depose wake partition deafen stop skew restore delete plant edit abort retry rollback label")
	for _, fault := range sim.Faults() {
		names = append(names, string(fault))
	}
	for _, name := range names {
		if fired[name] == 0 {
			t.Errorf("%s never happened", name)
		}
	}
}

// shrunk drops lines for as long as the script still fails in the same way. A
// shorter script runs in another order, so each gets a few seeds.
func shrunk(t *testing.T, script sim.Script, failure sim.Result) sim.Result {
	t.Helper()
	const setUp, orders, opening = 2, 5, 40
	summary := func(result sim.Result) string { return fmt.Sprintf("%.*v", opening, result.Err) }
	for i := len(script) - 2; i >= setUp; i-- {
		shorter := slices.Delete(slices.Clone(script), i, i+1)
		for order := range orders {
			if result := run(t, shorter, sim.Injection{}); summary(result) == summary(failure) {
				script, failure = shorter, result
				break
			}
			shorter[0] = fmt.Sprint("seed ", order)
		}
	}
	return failure
}

func TestASeedGivesOneTrace(t *testing.T) {
	t.Parallel()
	for seed := range uint64(10) {
		first, second := run(t, sim.Generate(seed), sim.Injection{}), run(t, sim.Generate(seed), sim.Injection{})
		verify.Equal(t, fmt.Sprint("the second trace of seed ", seed), second.Trace.Full(), first.Trace.Full())
	}
}
