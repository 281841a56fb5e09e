package editor

import (
	"errors"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// ProvenUse is a name whose resolution is complete.
type ProvenUse struct {
	Span     tree.Span
	Use      sema.Use
	EntityID string
	Target   Location // with no EntityID: the name of a local, or the empty start of a file that is a module
}

// ProvenUses answers Definition for the whole document in one pass. A file on which the resolver fails has none.
func (d *Document) ProvenUses() (proven []ProvenUse, _ error) {
	written, err := d.file.WrittenUses(nil, nil)
	if errors.Is(err, index.ErrOutdated) {
		return nil, err
	}
	for _, use := range written {
		if use.Resolution != sema.Complete {
			continue
		}
		p := ProvenUse{Span: use.At.Span, Use: use.Use}
		if use.IsLocal {
			p.Target = locationOf(use.LocalPlace())
		} else if target := d.state.DeclOf(use.Target); target.Exists() && target.Raw().Word != 0 {
			p.EntityID = target.EntityID().With(index.EntityPrefix)
		} else {
			p.Target.Path = d.state.PlaceOf(use.Target).File.Path
		}
		proven = append(proven, p)
	}
	return proven, nil
}
