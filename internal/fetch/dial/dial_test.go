package dial_test

import (
	"errors"
	"net/netip"
	"strings"
	"testing"

	"github.com/slipway/slipway/internal/fetch/dial"
)

// This test only asks the function that decides. It connects to nothing.
func TestWhichAddressesATenantMayReach(t *testing.T) {
	for _, c := range []struct {
		addresses         string
		always, ifAllowed bool
	}{
		{"140.82.112.3 2606:50c0:8000::154 ::ffff:140.82.112.3 64:ff9b::8c52:7003", true, true},
		{"127.0.0.1 127.9.9.9 ::1 10.96.0.1 172.16.0.1 192.168.1.1 100.64.0.1 198.18.0.1 240.0.0.1 fd12::1 fec0::1", false, true},
		{"::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::a00:1 2002:7f00:1:: ::7f00:1", false, true},
		{"169.254.169.254 ::ffff:169.254.169.254 64:ff9b::a9fe:a9fe 2002:a9fe:a9fe:: fe80::1 fe80::1%eth0", false, false},
		{"0.0.0.0 0.1.2.3 :: 224.0.0.1 ff02::1 255.255.255.255 100.100.100.200 168.63.129.16 fd00:ec2::254 fd00:ec2::254%eth0", false, false},
	} {
		for address := range strings.FieldsSeq(c.addresses) {
			for allowPrivate, want := range map[bool]bool{false: c.always, true: c.ifAllowed} {
				err := dial.Check(netip.MustParseAddr(address), allowPrivate)
				if refused, _ := errors.AsType[*dial.RefusedError](err); (err == nil) != want || err != nil && refused.IsPrivate != c.ifAllowed {
					t.Errorf("%s with allowPrivate %t: got %v", address, allowPrivate, err)
				}
			}
		}
	}
}
