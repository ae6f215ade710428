package receiver

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/slipway/slipway/api/v1alpha1"
)

const (
	// pollSpacing is the least time between two writes to one Source.
	pollSpacing  = time.Second
	writeTimeout = 10 * time.Second
)

// polls asks for polls. The first request for a Source is written at once. Those that follow within
// pollSpacing share one write, which is made after the last of them, so that no push is missed.
type polls struct {
	ctx    context.Context
	writer client.Writer
	log    logr.Logger

	mu sync.Mutex
	// isDue has the Sources that have a goroutine, and says whether that has to write again.
	isDue map[client.ObjectKey]bool
}

func newPolls(ctx context.Context, writer client.Writer, log logr.Logger) *polls {
	return &polls{ctx: ctx, writer: writer, log: log, isDue: map[client.ObjectKey]bool{}}
}

func (p *polls) request(source client.ObjectKey) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, isRunning := p.isDue[source]; !isRunning {
		go p.run(source)
	}
	p.isDue[source] = true
}

func (p *polls) run(source client.ObjectKey) {
	for p.take(source) {
		if err := p.write(source); err != nil {
			p.log.Error(err, "Cannot ask for a poll, so the push waits for the Source's interval", "source", source.String())
		}
		select {
		case <-p.ctx.Done():
			return
		case <-time.After(pollSpacing):
		}
	}
}

// take reports whether a write is due. If none is, the caller must end.
func (p *polls) take(source client.ObjectKey) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	isDue := p.isDue[source]
	if p.isDue[source] = false; !isDue {
		delete(p.isDue, source)
	}
	return isDue
}

func (p *polls) write(source client.ObjectKey) error {
	ctx, cancel := context.WithTimeout(p.ctx, writeTimeout)
	defer cancel()
	patch := fmt.Appendf(nil, `{"metadata":{"annotations":{%q:%q}}}`, v1alpha1.PollAnnotation, time.Now().UTC().Format(time.RFC3339Nano))
	object := &v1alpha1.Source{ObjectMeta: metav1.ObjectMeta{Namespace: source.Namespace, Name: source.Name}}
	return client.IgnoreNotFound(p.writer.Patch(ctx, object, client.RawPatch(types.MergePatchType, patch)))
}
