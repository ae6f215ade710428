package demoservice

import (
	"cmp"
	"fmt"
	"net/netip"
	"strconv"
	"time"
)

// Config is how the service behaves.
type Config struct {
	Address      netip.AddrPort
	Version, Pod string
	// ErrorRate is the share of requests that fail, from 0 to 1.
	ErrorRate float64
	Drain     time.Duration
}

// FromEnvironment reads POD_IP, PORT, VERSION, HOSTNAME, ERROR_RATE and DRAIN.
func FromEnvironment(getenv func(string) string) (Config, error) {
	config := Config{Version: cmp.Or(getenv("VERSION"), "v1"), Pod: getenv("HOSTNAME")}
	refuse := func(name, want string) (Config, error) {
		return Config{}, fmt.Errorf("%s is %q, and must be %s", name, getenv(name), want)
	}
	ip, err := netip.ParseAddr(cmp.Or(getenv("POD_IP"), "127.0.0.1"))
	if err != nil || !ip.IsLoopback() {
		return refuse("POD_IP", "a loopback address")
	}
	port, err := strconv.ParseUint(cmp.Or(getenv("PORT"), "8080"), 10, 16)
	if err != nil {
		return refuse("PORT", "a port number")
	}
	config.Address = netip.AddrPortFrom(ip, uint16(port))
	config.ErrorRate, err = strconv.ParseFloat(cmp.Or(getenv("ERROR_RATE"), "0"), 64)
	if inRange := config.ErrorRate >= 0 && config.ErrorRate <= 1; err != nil || !inRange {
		return refuse("ERROR_RATE", "a number from 0 to 1")
	}
	if config.Drain, err = time.ParseDuration(cmp.Or(getenv("DRAIN"), "1s")); err != nil || config.Drain < 0 {
		return refuse("DRAIN", "a duration such as 5s")
	}
	return config, nil
}
