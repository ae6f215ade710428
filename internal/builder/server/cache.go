package server

import (
	"crypto/sha256"
	"encoding/json"
	"sync"

	"github.com/slipway/slipway/internal/builder"
	"github.com/slipway/slipway/internal/fetch"
)

const maxCacheSize = 128 << 20

// cache holds one value for each slot of each Source, and drops what was used longest ago. A value is
// returned only for the spec, Secrets, permission and revision with which it was fetched.
type cache struct {
	limit int

	mutex   sync.Mutex
	entries map[cacheKey]*cached
	size    int
	uses    uint64
}

type cacheKey struct {
	source sourceKey
	slot   fetch.Slot
}

type cached struct {
	fingerprint [sha256.Size]byte
	value       []byte
	lastUse     uint64
}

func newCache(limit int) *cache { return &cache{limit: limit, entries: map[cacheKey]*cached{}} }

func keyOf(source builder.Source) sourceKey { return sourceKey{source.Tenant, source.Name} }

func identify(input builder.Input, slot fetch.Slot) (cacheKey, [sha256.Size]byte) {
	if input.Source.DecryptionKeys = nil; slot == fetch.SlotIndex { // Resolve need not be given these.
		input.Revision, input.Source.VerificationKeys = builder.Revision{}, nil
	}
	text, _ := json.Marshal(input) // It was decoded from JSON.
	return cacheKey{keyOf(input.Source), slot}, sha256.Sum256(text)
}

func (c *cache) get(input builder.Input, slot fetch.Slot) []byte {
	key, fingerprint := identify(input, slot)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	found := c.entries[key]
	if found == nil || found.fingerprint != fingerprint {
		return nil
	}
	c.uses++
	found.lastUse = c.uses
	return found.value
}

func (c *cache) put(input builder.Input, slot fetch.Slot, value []byte) {
	key, fingerprint := identify(input, slot)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.drop(key)
	c.uses++
	c.entries[key], c.size = &cached{fingerprint, value, c.uses}, c.size+len(value)
	for c.size > c.limit {
		oldest := key
		for key, entry := range c.entries {
			if entry.lastUse < c.entries[oldest].lastUse {
				oldest = key
			}
		}
		c.drop(oldest)
	}
}

func (c *cache) drop(key cacheKey) {
	if found := c.entries[key]; found != nil {
		c.size -= len(found.value)
		delete(c.entries, key)
	}
}
