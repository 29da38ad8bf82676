package manpage

import (
	"os"
	"sync"
)

// What has been read is kept for the life of the process, each kind up to a number of entries.
var (
	pages    = cache[Page]{maxEntries: 64}
	heads    = cache[head]{maxEntries: 4096}
	subpages = cache[[]string]{maxEntries: 256}
)

// cache holds what was made from files or folders, for as long as they do not change.
type cache[T any] struct {
	maxEntries int

	lock    sync.Mutex
	entries map[cacheKey]cacheEntry[T]
}

type cacheKey struct{ path, detail string }

type cacheEntry[T any] struct {
	value T
	// file is where the value came from, which is not the key's path if that is a .so link.
	file             string
	ofPath, ofTarget version
}

// version tells the contents that a file has had apart.
type version struct{ modified, size int64 }

func versionOf(path string) version {
	info, err := os.Stat(path)
	if err != nil {
		return version{}
	}
	return version{modified: info.ModTime().UnixNano(), size: info.Size()}
}

// get returns the value for a path, and calls read if it has none that is current. detail tells apart several values
// for one path. The caller must not change the value.
func (c *cache[T]) get(path, detail string, read func() (value T, file string)) T {
	c.lock.Lock()
	defer c.lock.Unlock()
	key := cacheKey{path: path, detail: detail}
	current := versionOf(path)
	entry, found := c.entries[key]
	if found && entry.ofPath == current && entry.ofTarget == versionOf(entry.file) {
		return entry.value
	}
	value, file := read()
	if c.entries == nil || len(c.entries) >= c.maxEntries {
		c.entries = map[cacheKey]cacheEntry[T]{}
	}
	c.entries[key] = cacheEntry[T]{value: value, file: file, ofPath: current, ofTarget: versionOf(file)}
	return value
}
