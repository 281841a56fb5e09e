// Package cache keeps a workspace's outlines between runs. It stores what it is given and detects damage;
// whether an outline is still true is for its caller to judge. No failure of it is an error: it only costs time.
package cache

import (
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
)

// Pack is what one run leaves for the next.
type Pack struct {
	Layout   []byte
	Sources  []Source
	Outlines []*Outline
	Units    []Unit
}

// Source is a file as it was last seen.
type Source struct {
	Path  string
	Stamp disk.Stamp
	Content
}

// Content is what is known about a file's text without having it.
type Content struct {
	Digest    uint64
	LineCount int
	Encoding  string
	Legacy    string // the configured encoding, if IsLegacy
	IsLegacy  bool   // the bytes did not show their encoding
	IsGuessed bool   // and no setting names it
	Words     string // of a file that is not parsed, those that can name code

	HasMacros  bool // it has its language's MacroWord
	HasExports bool // and also its ExportWord
}

// Outline is the outline of a file, and what it was made from.
type Outline struct {
	Path      string
	Unit      uint64 // the key of the unit that parsed it
	Text      uint64 // the digest of the file
	Fragments uint64 // and of those spliced into it
	Tree      *tree.File
	Letters   []uint64 // for each Decl, a digest of its name that rules out most searches

	isInBase bool
	head     blob // which starts with the blob of its bulk
}

// Unit is what the parses under one configuration learnt about other files.
type Unit struct {
	Key uint64
	Inputs
}

// Inputs are digests of what includes led to.
type Inputs struct {
	Names map[string]uint64 // for each name that was looked for, of the files that have it
	Texts map[string]uint64 // of each file that was read
}

// blob says where some bytes are stored.
type blob struct {
	Offset, Length int64
	Checksum       uint64
}

// layout stores the Layout first in a table, where a length of eight bytes leaves it aligned for Decode.
func (c *codec) layout(p *Pack) {
	plain(c, new(uint32))
	flat(c, &p.Layout)
}

// pack stores all but the Layout and the trees.
func (c *codec) pack(p *Pack) {
	c.pointee(&p.Sources)
	c.pointee(&p.Units)
	list(c, &p.Outlines, func(o **Outline) {
		if *o == nil {
			*o = new(Outline)
		}
		c.strings(&(*o).Path)
		plain(c, &(*o).Unit, &(*o).Text, &(*o).Fragments)
		plain(c, &(*o).isInBase)
		plain(c, &(*o).head)
	})
}

// head stores what every run reads of an outline, and the lengths of the rest. That goes to the codec of the bulk,
// where it lies untouched until a question needs it.
func (c *codec) head(o *Outline, bulk *codec) {
	t := o.Tree
	flat(c, &o.Letters)
	plain(c, &t.Language)
	plain(c, &t.Size)
	plain(c, &t.Directives)
	isForm := t.Form != nil
	plain(c, &isForm)
	if isForm && t.Form == nil {
		t.Form = new(tree.Form)
	}
	c.pointee(&t.Includes)
	c.pointee(&t.Fragments)
	c.pointee(&t.Problems)
	apart(c, bulk, &t.Nodes)
	apart(c, bulk, &t.Decls)
	apart(c, bulk, &t.Names)
	apart(c, bulk, &t.WordEnds)
	c.textApart(bulk, &t.Spellings)
	apart(c, bulk, &t.Mentions)
	apart(c, bulk, &t.Quoted)
}
