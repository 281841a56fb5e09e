package refactor

import (
	"cmp"
	"context"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/sema/via"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/uses"
)

// fixedWays returns the ways to some symbols that hang on their name, and are no written use of it.
// It also counts the strings that can follow a rename.
func fixedWays(
	ctx context.Context, state *index.State, symbols []sema.Symbol,
) (fixed []uses.Way, strings int, _ error) {
	var targets []*uses.Target
	for _, symbol := range symbols {
		d := state.DeclOf(symbol)
		// A type has the ways to its constructors.
		if d != d.Definition() || symbols[0].Kind().IsType() && isSpecial(symbol) {
			continue
		}
		target, err := uses.TargetOf(state, d)
		if err != nil {
			return nil, 0, err
		}
		targets = append(targets, target)
	}
	if len(targets) == 0 {
		return nil, 0, nil
	}
	ways, err := uses.WaysTo(ctx, targets...)
	for _, target := range targets {
		// The surest way of a place comes first, and is the one that a trace lists.
		listed := map[index.Place]bool{}
		for _, way := range ways[target] {
			isRepeat := listed[way.At] && !way.Via.IsOpen() && !way.IsDeclared
			if way.IsLead() && !isRepeat || goesByName(way, target.Symbol) {
				fixed = append(fixed, way)
			} else if isEditableString(way) {
				strings++
			}
			listed[way.At] = true
		}
	}
	return fixed, strings, err
}

// isEditableString reports whether a way is a string that is proven to be looked up, and to be nothing else.
func isEditableString(way uses.Way) bool { return way.Via == via.String && way.IgnoresName }

func isSpecial(s sema.Symbol) bool {
	return s.Kind() == tree.Constructor || s.Kind() == tree.Destructor
}

// goesByName reports whether a way finds a symbol by a name that is not written there as code.
func goesByName(way uses.Way, symbol sema.Symbol) bool {
	isMember := !symbol.Kind().IsType() && !isSpecial(symbol)
	if way.InDocTest {
		return false
	}
	if way.IsDeclared || way.To.Name() != symbol.Name() {
		// A serializer, for one, gets to the members of a type by their names.
		return !way.IsDeclared && way.Via.IsOpen() && way.To.Kind().IsType() && isMember
	}
	if way.NeedsName || way.IgnoresName {
		return way.NeedsName
	}
	switch way.Via {
	case via.String, via.Markup, via.FFI:
		return true
	case via.Implicit:
		// The language gets to fields and enumerators by their position.
		return isMember && (!way.Unnamed || symbol.Kind().HasCode())
	case via.Framework, via.Outside:
		// Whoever gets hold of a type does not need its name, but needs those of its members.
		return isMember
	}
	return false
}

var obstacles = map[via.Kind]string{
	via.Implicit:  "the language uses it by its name",
	via.String:    "a string stands for it",
	via.Markup:    "a form, page or template binds it",
	via.Framework: "a framework finds it by its name",
	via.Outside:   "code outside the workspace may use it by its name",
	via.FFI:       "a native library is linked by this name",
}

func obstacleIn(way uses.Way) string {
	switch {
	case way.IsGap():
		return cmp.Or(way.Note, way.Reason.Meaning())
	case way.IsLead():
		return cmp.Or(way.Reason.Meaning(), way.Note)
	case way.NeedsName, way.Via == via.Implicit && !way.Unnamed:
		return cmp.Or(way.Note, obstacles[way.Via])
	}
	return cmp.Or(obstacles[way.Via], obstacles[via.Outside])
}
