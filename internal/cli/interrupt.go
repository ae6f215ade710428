package cli

import (
	"context"
	"errors"
)

var errInterrupted = errors.New("interrupted, and nothing was changed")

// interruptibly lets Ctrl-C end a call that takes no context, such as reading
// standard input. The call is abandoned, so it must change nothing.
func interruptibly[T any](ctx context.Context, call func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	results := make(chan result, 1)
	go func() {
		value, err := call()
		results <- result{value, err}
	}()
	select {
	case r := <-results:
		return r.value, r.err
	case <-ctx.Done():
		var none T
		return none, errInterrupted
	}
}
