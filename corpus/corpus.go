// Package corpus holds the pins of outside corpora and the tables about them, for the programs in scripts.
// It holds none of their source. It is engine, not library: nothing here is promised to other modules.
package corpus

import "embed"

// Files holds pins.toml, and a folder for each set: the compilers' answers under truth, the calls that a repository's
// tests made under runtime, and under applications those that have only a pin.
//
//go:embed pins.toml truth runtime applications
var Files embed.FS
