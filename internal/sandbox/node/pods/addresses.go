package pods

import (
	"errors"
	"fmt"
	"maps"
	"net"
	"net/netip"
	"sync"
	"syscall"

	"k8s.io/apimachinery/pkg/types"
)

// addressPool hands out pod IPs in a circle, so that an address rests for as
// long as possible before another pod answers on it.
type addressPool struct {
	prefix netip.Prefix

	mu      sync.Mutex
	last    netip.Addr
	holders map[netip.Addr]types.UID
}

func newAddressPool(prefix netip.Prefix) *addressPool {
	return &addressPool{prefix: prefix, holders: map[netip.Addr]types.UID{}}
}

// keep gives a pod the address that its status shows, if that is the pool's and nobody else's.
func (p *addressPool) keep(pod types.UID, shown string) bool {
	address, err := netip.ParseAddr(shown)
	if err != nil || !p.prefix.Contains(address) {
		return false
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if holder, taken := p.holders[address]; taken {
		return holder == pod
	}
	p.holders[address] = pod
	return true
}

func (p *addressPool) next(pod types.UID) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for range 1 << (p.prefix.Addr().BitLen() - p.prefix.Bits()) {
		if p.last = p.last.Next(); !p.prefix.Contains(p.last) {
			p.last = p.prefix.Addr().Next()
		}
		if _, taken := p.holders[p.last]; !taken {
			p.holders[p.last] = pod
			return p.last.String(), nil
		}
	}
	return "", fmt.Errorf("every address in %s is taken", p.prefix)
}

func (p *addressPool) release(pod types.UID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.holders, func(_ netip.Addr, holder types.UID) bool { return holder == pod })
}

// checkLocal says what is missing for a process to listen on a loopback address.
// Linux has all of them; macOS only those that it has been given.
func checkLocal(address netip.Addr) error {
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.AddrPortFrom(address, 0)))
	if errors.Is(err, syscall.EADDRNOTAVAIL) {
		return fmt.Errorf("this machine lacks the pod's address; on macOS, add it with `sudo ifconfig lo0 alias %s`", address)
	} else if err != nil {
		return fmt.Errorf("trying the pod's address: %w", err)
	}
	return listener.Close()
}
