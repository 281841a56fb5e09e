package workspace

import "github.com/codinglanguage-mapper/mapper/workspace/internal/cache"

// CacheDir returns the folder in which outlines are kept between runs: the one that CODINGLANGUAGE_MAPPER_CACHE
// names, or else one in the user's cache folder. It is "" when the cache is off.
func CacheDir() string { return cache.Folder("") }

// CleanCache removes the mapper's own files from CacheDir.
func CleanCache() error {
	if folder := CacheDir(); folder != "" {
		return cache.Clean(folder)
	}
	return nil
}
