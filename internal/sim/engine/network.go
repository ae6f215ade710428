package engine

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/internal/sim/store"
)

// Call is a request on its way to a cluster.
type Call struct {
	store.Request
	Cluster *Cluster
	// Process is nil for a person's request, and Reconcile is then empty.
	Process *Process
	Reconcile
	// Late is set if its sender has given up on it.
	Late bool
}

// Fate is what happens to a request. The zero Fate is to be answered.
type Fate struct {
	// Hold keeps it on its way for as long as this is true, and Slow for that long.
	Hold func() bool
	Slow time.Duration
	// Refusal is the answer, in place of the store's.
	Refusal error
	// Late has it time out, and reach the store that much later.
	Late time.Duration
	// LoseReply has it time out, although it was served.
	LoseReply bool
	// Then is called right after it was served.
	Then func()
}

var (
	errNoRoute = errors.New("no route to host")
	errTimeout = errors.New("timed out awaiting the reply")
)

// Person is a client whose requests are served at once, and meet no fault.
func (e *Engine) Person(cluster *Cluster) client.Client {
	made, err := e.Kinds.NewClient("kubectl", func(in *http.Request) (*http.Response, error) {
		request, err := e.parse(in)
		if err != nil {
			return nil, err
		}
		return e.serve(Call{Request: request, Cluster: cluster}).Response(), nil
	}, nil)
	if err != nil {
		panic(fmt.Errorf("connecting to %s: %w", cluster.Name, err))
	}
	return made
}

func (e *Engine) parse(in *http.Request) (store.Request, error) {
	request, err := e.Kinds.Parse(in)
	if err != nil {
		e.Fail(err)
	}
	return request, err
}

func (p *Process) transport(connection *Connection) store.Transport {
	e := p.engine
	return func(in *http.Request) (*http.Response, error) {
		request, err := e.parse(in)
		if err != nil {
			return nil, err
		}
		e.giveWay()
		if err := in.Context().Err(); err != nil {
			return nil, err
		}
		call := Call{Request: request, Cluster: connection.Cluster, Process: p, Reconcile: e.current.cause}
		fate := e.Meddle(call)
		if fate.Hold != nil || fate.Slow > 0 {
			e.current.waits, e.current.asleepUntil = fate.Hold, time.Now().Add(fate.Slow)
			e.giveWay()
		}
		switch {
		case in.Context().Err() != nil:
			return nil, in.Context().Err()
		case connection.Severed == Cut || connection.Cluster.Down:
			return nil, errNoRoute
		case fate.Refusal != nil:
			return store.Answer{Err: fate.Refusal}.Response(), nil
		case fate.Late > 0:
			call.Late, call.Sight = true, maps.Clone(call.Sight)
			e.After(fate.Late, func() { e.serve(call) })
			return nil, errTimeout
		}
		answer := e.serve(call)
		if fate.Then != nil {
			fate.Then()
		}
		if request.Writes() {
			e.giveWay()
		}
		if p.dead || fate.LoseReply || connection.Severed == Deaf {
			return nil, errTimeout
		}
		return answer.Response(), nil
	}
}

func (e *Engine) serve(call Call) store.Answer {
	if authorize := call.Cluster.Authorize; authorize != nil && call.Process != nil {
		if err := authorize(call); err != nil {
			return store.Answer{Err: err}
		}
	}
	answer := call.Cluster.Serve(call.Request)
	switch {
	case call.Writes():
		e.Witness(call, answer)
	case call.Verb == "get" && call.Process != nil:
		call.Sight[Address{call.Cluster, call.Kind, call.Key}] = call.Cluster.Objects(call.Kind)[call.Key]
	}
	return answer
}
