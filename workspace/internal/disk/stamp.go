package disk

import "time"

// distrust covers the coarsest clock of a file system: a file written this shortly before it was
// read can be written again without getting a new time.
const distrust = 2 * time.Second

// Stamp is what the file system says about a path without its being read. It is zero for a missing path.
type Stamp struct {
	Size     int64
	Modified int64  // in nanoseconds
	Changed  int64  // the time of any change, which programs cannot set; zero where the system has none
	Inode    uint64 // zero likewise
	Recent   bool   // it was taken too soon after a change to prove anything
}

// Stamp returns the stamp of a path, or of what it links to. Take it before reading the path.
func (r Root) Stamp(path string) Stamp { return StampNative(r.native(path)) }

// StampNative is Stamp for a path of the system's own.
func StampNative(native string) Stamp {
	stamp := stat(native)
	latest := stamp.Changed
	if latest == 0 {
		latest = stamp.Modified
	}
	stamp.Recent = latest > time.Now().Add(-distrust).UnixNano()
	return stamp
}

// Proves reports whether a path that had stamp s, and now has another, is surely unchanged.
func (s Stamp) Proves(now Stamp) bool { return s == now && !s.Recent }
