package server

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch"
	"github.com/slipway/slipway/internal/verify"
)

// line drives a queue. A job is TENANT/SOURCE, and may end in a suffix that tells it from another of the same Source.
type line struct {
	*queue
	t       *testing.T
	tickets map[string]*ticket
}

func newLine(t *testing.T, size int) line { return line{newQueue(size), t, map[string]*ticket{}} }

func (l line) add(jobs string) {
	for job := range strings.FieldsSeq(jobs) {
		tenant, name, _ := strings.Cut(strings.TrimRight(job, "'"), "/")
		l.tickets[job] = l.enter(sourceKey{tenant, name})
	}
}

func (l line) finish(jobs string, took time.Duration) {
	for job := range strings.FieldsSeq(jobs) {
		l.leave(l.tickets[job], took)
		delete(l.tickets, job)
	}
}

func (l line) runs(want string) {
	l.t.Helper()
	var started []string
	for _, job := range slices.Sorted(maps.Keys(l.tickets)) {
		select {
		case <-l.tickets[job].started:
			started = append(started, job)
		default:
		}
	}
	verify.Equal(l.t, "running", strings.Join(started, " "), want)
}

func TestATenantAndASourceGetOnlyTheirShare(t *testing.T) {
	l := newLine(t, 4)
	l.add("a/1 a/1' a/2 a/3 a/4")
	l.runs("a/1 a/2 a/3")
	l.add("b/1 b/2 c/1")
	l.runs("a/1 a/2 a/3 b/1")
	l.finish("a/1", time.Second)
	l.runs("a/2 a/3 b/1 c/1")
	l.finish("c/1", time.Second)
	l.runs("a/2 a/3 b/1 b/2")
	l.finish("b/1", time.Second)
	l.runs("a/1' a/2 a/3 b/2")
}

func TestTenantsTakeTurns(t *testing.T) {
	l := newLine(t, 2)
	l.add("a/1 a/2 a/3 b/1 b/2 c/1")
	l.finish("a/1", time.Second)
	l.runs("b/1 c/1")
	l.finish("b/1", time.Second)
	l.runs("a/2 c/1")
}

func TestSlowSourcesLeaveHalfUntilTheyAreQuickAgain(t *testing.T) {
	l := newLine(t, 4)
	l.add("a/1 a/2 a/3")
	l.finish("a/1 a/2 a/3", slowJob)
	l.add("a/1 a/2 a/3 a/quick")
	l.runs("a/1 a/2 a/quick")
	l.finish("a/1 a/quick", time.Second)
	l.add("a/1")
	l.runs("a/1 a/2 a/3")
}

func TestTheCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	c := newCache(10)
	input := func(name, ref string) builder.Input {
		return builder.Input{Source: builder.Source{Name: name}, Revision: builder.Revision{Ref: ref}}
	}
	has := func(name, ref, want string) {
		t.Helper()
		verify.Equal(t, name+"@"+ref, string(c.get(input(name, ref), fetch.SlotSnapshot)), want)
	}
	c.put(input("a", "1"), fetch.SlotSnapshot, []byte("old a"))
	c.put(input("b", "1"), fetch.SlotSnapshot, []byte("the b"))
	c.put(input("a", "2"), fetch.SlotSnapshot, []byte("new a"))
	has("a", "1", "")
	has("b", "1", "the b")
	c.put(input("c", "1"), fetch.SlotSnapshot, []byte("the c"))
	has("a", "2", "")
	has("b", "1", "the b")
	has("c", "1", "the c")
}
