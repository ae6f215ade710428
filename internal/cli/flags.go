package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/errkind"
	"github.com/slipway/slipway/internal/hub/link"
)

// checkedFlag is a flag whose text a function checks and stores.
type checkedFlag struct {
	typeName, text string
	set            func(text string) error
}

func (f *checkedFlag) Type() string   { return f.typeName }
func (f *checkedFlag) String() string { return f.text }

func (f *checkedFlag) Set(text string) error {
	f.text = text
	return f.set(text)
}

// oneOf takes only the given values.
func oneOf[T ~string](into *T, typeName string, values ...string) *checkedFlag {
	return &checkedFlag{typeName, string(*into), func(text string) error {
		if *into = T(text); !slices.Contains(values, text) {
			return errors.New("must be " + strings.Join(values, " or "))
		}
		return nil
	}}
}

// serialNumber takes the number of a release or a Schedule, which is 0 only if the flag is absent.
func serialNumber(into *int64) *checkedFlag {
	return &checkedFlag{typeName: "N", set: func(text string) (err error) {
		if *into, err = strconv.ParseInt(text, 10, 64); err != nil || *into < 1 {
			return errors.New("must be a number, which counts from 1")
		}
		return nil
	}}
}

// onlyOnce refuses a second value, which would otherwise replace the first, and so prune what that names.
func onlyOnce(into *string, typeName string) *checkedFlag {
	given := false
	return &checkedFlag{typeName: typeName, set: func(text string) error {
		if given {
			return errors.New("it can be given only once")
		}
		*into, given = text, true
		return nil
	}}
}

// listenAddress takes an IPv6 address without brackets too, as $(POD_IP):9464 gives it.
func listenAddress(into *netip.AddrPort) *checkedFlag {
	initial, _ := into.MarshalText() // It does not fail.
	return &checkedFlag{"IP:PORT", string(initial), func(text string) error {
		colon := strings.LastIndex(text, ":")
		host, hostErr := netip.ParseAddr(strings.Trim(text[:max(colon, 0)], "[]"))
		port, portErr := strconv.ParseUint(text[colon+1:], 10, 16)
		if hostErr != nil || portErr != nil {
			return errors.New("must be an IP address and a port, such as 127.0.0.1:9464")
		}
		*into = netip.AddrPortFrom(host, uint16(port))
		return nil
	}}
}

// dashboardURL takes the address of the shared dashboard.
func dashboardURL(into *link.Dashboard) *checkedFlag {
	return &checkedFlag{typeName: "URL", set: func(text string) (err error) {
		*into, err = link.Parse(text)
		return err
	}}
}

// refuseEmpty keeps an unset shell variable from silently dropping what a flag was to name.
func refuseEmpty(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		if flag := cmd.Flag(name); flag.Changed && flag.Value.String() == "" {
			return errkind.BadInput.Errorf("--%s is empty", name)
		}
	}
	return nil
}

// placementArgument accepts exactly one argument, the name of a Placement.
func placementArgument(_ *cobra.Command, args []string) error {
	return cmp.Or(oneArgument("NAME", args), checkName("placement", cmp.Or(args...), v1alpha1.MaxPlacementNameLength))
}

func clusterArgument(_ *cobra.Command, args []string) error {
	return cmp.Or(oneArgument("CLUSTER", args), checkName("cluster", cmp.Or(args...), v1alpha1.MaxClusterNameLength))
}

func oneArgument(word string, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("expected one %s, and got %d arguments", word, len(args))
	}
	return nil
}

func checkName(what, name string, longest int) error {
	if len(name) > longest || len(validation.IsDNS1123Label(name)) > 0 {
		return errkind.BadInput.Errorf("%q cannot be the name of a %s: use at most %d lower-case letters, digits and inner dashes", name, what, longest)
	}
	return nil
}
