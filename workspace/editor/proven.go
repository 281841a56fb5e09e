package editor

import (
	"errors"

	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// ProvenUse is a name whose resolution is complete.
type ProvenUse struct {
	Range    workspace.SourceRange
	Use      workspace.Use
	EntityID string
	Target   Location // with no EntityID: the name of a local, or the empty start of a file that is a module
}

// ProvenUses answers Definition for the whole document in one pass. A file on which the resolver fails has none.
func (d *Document) ProvenUses() (proven []ProvenUse, _ error) {
	uses, err := d.file.WrittenUses(nil, nil)
	if errors.Is(err, workspace.ErrOutdated) {
		return nil, err
	}
	for _, use := range uses {
		if use.Resolution != sema.Complete {
			continue
		}
		p := ProvenUse{Range: locationOf(use.At).Range, Use: workspace.Use(use.Use.String())}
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
