// Package corpus holds the pins of outside corpora and the compilers' truth tables, for the programs in scripts.
// It holds none of their source. It is engine, not library: nothing here is promised to other modules.
package corpus

import "embed"

// Files holds pins.toml, and a folder under truth for each truth set.
//
//go:embed pins.toml truth
var Files embed.FS
