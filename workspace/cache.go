package workspace

import (
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/layout"
)

// CacheDir returns the cache folder, or "" when the cache is off.
func CacheDir() string { return "" }

// CleanCache removes the cache's files from CacheDir.
func CleanCache() error { return nil }

type outlineCache struct{}

func openCache(string, *layout.Layout) *outlineCache { return nil }
func (c *outlineCache) load() *index.Pack            { return nil }
func (c *outlineCache) save(*index.State)            {}
