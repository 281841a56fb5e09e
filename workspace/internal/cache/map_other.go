//go:build !unix

package cache

import "os"

// mapFile maps nothing, as Windows would let no other process replace the file meanwhile.
func mapFile(*os.File, int64) []byte { return nil }
