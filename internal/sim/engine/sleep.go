package engine

import (
	"context"
	"time"
)

// Sleep lets other steps run, and holds the running task for that long, as a call of some other service does. It
// returns the context's error, which is set if the process was killed meanwhile.
func (p *Process) Sleep(ctx context.Context, duration time.Duration) error {
	p.engine.current.asleepUntil = time.Now().Add(duration)
	p.engine.yieldTurn()
	return ctx.Err()
}
