package clip

import (
	"slices"
	"sync"
)

const (
	// cacheSamples bounds the cache at 16 MB, about three minutes of speech.
	cacheSamples = 4 << 20
	// cacheClips bounds the search.
	cacheClips = 256
	// longestCached, about five seconds, keeps speeches from pushing phrases out.
	longestCached = 120_000
)

// Cache keeps the short clips used most recently, in memory only. The zero value
// is ready, and safe for concurrent use. Nobody may change a clip that is in it.
type Cache struct {
	mu      sync.Mutex
	entries []entry // the oldest first
	samples int
}

type entry struct {
	key  string
	clip []float32
}

// Get returns the clip under key, or nil.
func (c *Cache) Get(key string) []float32 {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := c.index(key)
	if i < 0 {
		return nil
	}
	found := c.entries[i]
	c.entries = append(slices.Delete(c.entries, i, i+1), found)
	return found.clip
}

// Put keeps a clip, if it is short.
func (c *Cache) Put(key string, clip []float32) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(clip) > longestCached || c.index(key) >= 0 {
		return
	}
	c.entries, c.samples = append(c.entries, entry{key, clip}), c.samples+len(clip)
	for c.samples > cacheSamples || len(c.entries) > cacheClips {
		c.samples -= len(c.entries[0].clip)
		c.entries = slices.Delete(c.entries, 0, 1)
	}
}

func (c *Cache) index(key string) int {
	return slices.IndexFunc(c.entries, func(e entry) bool { return e.key == key })
}
