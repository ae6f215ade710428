package supervisor

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestBackoffDoublesUpToItsCap(t *testing.T) {
	for exits, want := range map[int]time.Duration{1: 100 * time.Millisecond, 3: 400 * time.Millisecond, 7: maxBackoff, 1000: maxBackoff} {
		if got := backoff(exits); got != want {
			t.Errorf("backoff(%d) = %s, want %s", exits, got, want)
		}
	}
}

func TestClosedLifelineCancelsTheComponent(t *testing.T) {
	err := Tether(t.Context(), strings.NewReader(""), func(ctx context.Context) error {
		<-ctx.Done()
		return ctx.Err()
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the component's own error", err)
	}
}

func TestTetherAbandonsAComponentThatWillNotStop(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck := make(chan error)
		defer close(stuck)
		began := time.Now()
		err := Tether(t.Context(), strings.NewReader(""), func(context.Context) error { return <-stuck })
		if err == nil || time.Since(began) != grace {
			t.Errorf("got %v after %s, want an error after %s", err, time.Since(began), grace)
		}
	})
}

func TestComponentsInheritNoProxy(t *testing.T) {
	for variable, want := range map[string]bool{
		"HTTPS_PROXY=x": true, "all_proxy=x": true, "KUBERNETES_SERVICE_HOST=x": true,
		"GOPROXY=x": false, "PATH=/my_proxy": false,
	} {
		if got := divertsTraffic(variable); got != want {
			t.Errorf("divertsTraffic(%q) = %t", variable, got)
		}
	}
}
