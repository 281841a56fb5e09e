package uses

import "github.com/codinglanguage-mapper/mapper/sema"

// inMacros returns the ways that expansions make once more, at the places where their macros have the name.
func (t *Target) inMacros(ways []Way) (written []Way) {
	type word struct {
		macro sema.Symbol
		name  string
	}
	seen := map[word]bool{}
	for _, way := range ways {
		key := word{way.Macro, way.Name}
		if !way.Macro.Exists() || way.IsLead() || seen[key] {
			continue
		}
		seen[key] = true
		f := t.state.FileOf(way.Macro.File)
		detail := f.Detail()
		if int(way.Macro.Index) >= len(detail.Decls) {
			continue
		}
		way.Note = "stands in the body of a macro"
		for n := range detail.Node(int(detail.Decls[way.Macro.Index].Node)).Subtree() {
			if sema.IsUse(n) && n.Text() == way.Name {
				way.At = f.Locate(n.Span())
				written = append(written, way)
			}
		}
	}
	return written
}
