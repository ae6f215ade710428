package node

import (
	"net/netip"
	"slices"
	"testing"
)

func TestAddressPoolGoesRoundAndSkipsWhatIsTaken(t *testing.T) {
	pool := addressPool{prefix: netip.MustParsePrefix("10.0.0.0/30")}
	var got []string
	for range 3 {
		address, err := pool.next(func(address string) (bool, error) { return address == "10.0.0.2", nil })
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, address)
	}
	if want := []string{"10.0.0.1", "10.0.0.3", "10.0.0.1"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if address, err := pool.next(func(string) (bool, error) { return true, nil }); err == nil {
		t.Errorf("a full pool gave %s", address)
	}
}
