// Command bench measures Slipway on sandboxes of its own, and prints one table.
// docs/reference/performance.md has the method. It runs on Linux.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	runtimelog "sigs.k8s.io/controller-runtime/pkg/log"
)

// benchmarkTimeout ends a benchmark that is stuck.
const benchmarkTimeout = 45 * time.Minute

// bench is one run: the programs that it measures, and its figures so far.
type bench struct {
	slipway string
	// These are the programs to compare with, and may be empty.
	traefik, argo, argoCRDs, helm string
	// helmChart is the chart that Slipway and Helm both install.
	helmChart string
	table
}

type benchmark struct {
	name string
	run  func(*bench, context.Context)
}

func benchmarks() []benchmark {
	return []benchmark{
		{"release", (*bench).release},
		{"stuck", (*bench).stuck},
		{"idle", (*bench).idle},
		{"large", (*bench).large},
		{"chart", (*bench).chart},
		{"push", (*bench).push},
		{"monorepo", (*bench).monorepo},
		{"large-repository", (*bench).largeRepository},
		{"rollouts", (*bench).rollouts},
		{"gateway", (*bench).gateway},
		{"scale", (*bench).scale},
		{"largest-fleet", (*bench).largestFleet},
		{"dashboard", (*bench).dashboard},
		{"evidence", (*bench).evidence},
	}
}

func main() {
	log.SetFlags(log.Ltime)
	runtimelog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	b := &bench{}
	flag.StringVar(&b.slipway, "slipway", "bin/slipway", "the `program` to measure")
	flag.StringVar(&b.traefik, "traefik", "", "Traefik's `program`, to run beside the gateway")
	flag.StringVar(&b.argo, "argo", "", "Argo Rollouts' controller `program`, to run beside the agent")
	flag.StringVar(&b.argoCRDs, "argo-crds", "", "the `folder` of its CRDs")
	flag.StringVar(&b.helm, "helm", "", "Helm's `program`, to install the chart beside Slipway")
	flag.StringVar(&b.helmChart, "chart", "", "the `path` of the chart kube-prometheus-stack, with its dependencies")
	only := flag.String("only", "", "comma-separated `names` of the benchmarks to run (default: all)")
	flag.Parse()
	chosen, err := choose(*only)
	if err = errors.Join(err, b.checkPrograms()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err = b.run(ctx, chosen)
	stop()
	if err = errors.Join(err, b.print(os.Stdout)); err != nil {
		log.Fatal(err)
	}
}

func choose(only string) ([]benchmark, error) {
	all := benchmarks()
	if only == "" {
		return all, nil
	}
	names := make([]string, len(all))
	for i, known := range all {
		names[i] = known.name
	}
	var chosen []benchmark
	for name := range strings.SplitSeq(only, ",") {
		i := slices.Index(names, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no benchmark %q; there are %s", name, strings.Join(names, ", "))
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

func (b *bench) checkPrograms() (err error) {
	if (b.argo == "") != (b.argoCRDs == "") {
		return errors.New("-argo and -argo-crds go together")
	}
	for _, path := range []*string{&b.slipway, &b.traefik, &b.argo, &b.argoCRDs, &b.helm, &b.helmChart} {
		if *path == "" {
			continue
		}
		if *path, err = filepath.Abs(*path); err == nil {
			_, err = os.Stat(*path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// run goes on after a benchmark fails, so that the others' figures are not lost.
func (b *bench) run(ctx context.Context, chosen []benchmark) (failures error) {
	for _, benchmark := range chosen {
		log.Printf("Running %s", benchmark.name)
		limited, cancel := context.WithTimeout(ctx, benchmarkTimeout)
		if err := attempt(func() { benchmark.run(b, limited) }); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", benchmark.name, err))
		}
		if cancel(); ctx.Err() != nil {
			break
		}
	}
	return failures
}
