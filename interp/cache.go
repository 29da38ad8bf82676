package interp

import "sync"

// cache keeps what was compiled from text that is only known at run time, such as a pattern in a variable.
// It is safe for concurrent use, and is emptied when it is full.
type cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]V
}

const maxCacheEntries = 1024

// get returns the value for key, and calls build if there is none. No lock is held during that call.
func (c *cache[K, V]) get(key K, build func() V) V {
	c.mu.Lock()
	v, ok := c.entries[key]
	c.mu.Unlock()
	if ok {
		return v
	}
	v = build()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil || len(c.entries) >= maxCacheEntries {
		c.entries = map[K]V{}
	}
	c.entries[key] = v
	return v
}
