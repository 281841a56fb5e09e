package index

import (
	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/sema"
)

// Setting digests what every file's meaning rests on, besides the sources.
func (s *State) Setting() uint64 {
	return mix(s.Layout.Digest(), s.Libraries.Changes(), s.Libraries.Digest())
}

// TextKey digests a file's text, with its fragments, and how it is read.
func (f *File) TextKey() uint64 {
	if f.parse == nil {
		return f.revision
	}
	key := mix(f.revision, f.parse.Fragments, f.parse.Tree.Directives)
	if f.parse.Tree.Form != nil {
		// Its parse takes imports from the files around it.
		frame, handles := sema.Shape(f.parse.Tree)
		key = mix(key, frame)
		for _, h := range handles {
			key = mix(key, h.Digest)
		}
	}
	return key
}

// Shape is the outline's, with how the file is read.
func (f *File) Shape() (frame uint64, handles []sema.Handle) {
	if f.parse == nil {
		return f.configuration(), nil
	}
	if f.Outline == nil {
		// Its hosts have its declarations.
		return mix(f.configuration(), f.parse.Tree.Directives, uint64(len(f.Hosts))), nil
	}
	frame, handles = sema.Shape(f.parse.Tree)
	return mix(f.configuration(), frame, uint64(len(f.Hosts))), handles
}

// digest is a file's share of the revision.
func (f *File) digest() uint64 { return mix(f.configuration(), f.Digest, xxh3.HashString(f.Encoding)) }

func (f *File) configuration() uint64 {
	digest := mix(uint64(f.Language), xxh3.HashString(f.Path))
	for _, p := range f.Projects {
		digest = mix(digest, xxh3.HashString(p.Path), xxh3.HashString(p.Name))
	}
	if f.parse != nil {
		digest = mix(digest, f.parse.Unit)
	}
	return digest
}
