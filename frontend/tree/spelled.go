package tree

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// Spelled tells where the body of a macro has the Synthetic name of a declaration. In a detail, it is the word of
// that declaration's Path. It has no position in another file, since a parse outlives the edits that move a macro.
type Spelled struct {
	Offset      uint32 // from the start of the Macro's Body
	Macro, Path string // both are empty for a macro of the same file, whose start the Offset is then from
}

func (s Spelled) String() string { return fmt.Sprint(s.Offset, " ", s.Macro, " ", s.Path) }

// SpelledOf returns what a detail tells about the name of a declaration.
func SpelledOf(declaration Node) (s Spelled, found bool) {
	number, rest, _ := strings.Cut(declaration.Child(role.Path).Text(), " ")
	offset, err := strconv.ParseUint(number, 10, 32)
	s.Offset = uint32(offset)
	s.Macro, s.Path, _ = strings.Cut(rest, " ")
	return s, err == nil
}
