package node

import (
	"fmt"
	"net/netip"
	"sync"
)

// addressPool hands out pod IPs in a circle. The pods themselves record which
// are taken, so nothing is released and a restart loses nothing; and by the time
// an address comes round again, the cache has long shown who got it.
type addressPool struct {
	prefix netip.Prefix

	mu   sync.Mutex
	last netip.Addr
}

func (p *addressPool) next(taken func(address string) (bool, error)) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for range 1 << (p.prefix.Addr().BitLen() - p.prefix.Bits()) {
		if p.last = p.last.Next(); !p.prefix.Contains(p.last) {
			p.last = p.prefix.Addr().Next()
		}
		if inUse, err := taken(p.last.String()); err != nil || !inUse {
			return p.last.String(), err
		}
	}
	return "", fmt.Errorf("every address in %s is taken", p.prefix)
}
