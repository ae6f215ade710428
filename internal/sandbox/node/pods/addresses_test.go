package pods

import (
	"net/netip"
	"testing"

	"k8s.io/apimachinery/pkg/types"
)

func TestAddressPoolGoesRoundAndSkipsWhatIsTaken(t *testing.T) {
	pool := newAddressPool(netip.MustParsePrefix("10.0.0.0/30"))
	expectNext := func(pod types.UID, want string) {
		t.Helper()
		if got, err := pool.next(pod); got != want || (err != nil) != (want == "") {
			t.Fatalf("%s got %q (%v), want %q", pod, got, err, want)
		}
	}
	if !pool.keep("old", "10.0.0.2") || pool.keep("twin", "10.0.0.2") || pool.keep("moved", "10.0.1.2") {
		t.Fatal("a pod may keep an address exactly if it is the pool's, and no other pod's")
	}
	expectNext("a", "10.0.0.1")
	pool.release("a")
	expectNext("b", "10.0.0.3")
	expectNext("c", "10.0.0.1")
	expectNext("d", "")
}
