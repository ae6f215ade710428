package cli

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestFollowingTwiceSharesOneTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		flags, began := waiting{timeout: time.Minute}, time.Now()
		_, stop := flags.bound(t.Context())
		time.Sleep(40 * time.Second)
		stop()

		second, stop := flags.bound(t.Context())
		defer stop()
		<-second.Done()
		if took := time.Since(began); took != time.Minute {
			t.Errorf("following ended after %s, want 1m0s", took)
		}
	})
}
