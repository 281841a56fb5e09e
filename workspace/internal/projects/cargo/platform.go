package cargo

import (
	"slices"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

const ourTriple = "x86_64-unknown-linux-gnu"

var ourOptions = []string{
	"unix", `target_os"linux"`, `target_family"unix"`, `target_arch"x86_64"`, `target_env"gnu"`,
	`target_vendor"unknown"`, `target_endian"little"`, `target_pointer_width"64"`,
}

// predicate is the key of a [target.'cfg(...)'] table.
type predicate struct {
	Name     string      `parser:"@Ident"`
	Value    string      `parser:"( '=' @String"`
	Operands []predicate `parser:"| '(' ( @@ ','? )* ')' )?"`
}

var predicateParser = sync.OnceValue(func() *participle.Parser[predicate] { return participle.MustBuild[predicate]() })

func isOurPlatform(key string) bool {
	if !strings.HasPrefix(key, "cfg") || strings.Count(key, "(") > repo.MaxNesting {
		return key == ourTriple
	}
	p, err := predicateParser().ParseString("", key)
	return err == nil && p.holds()
}

func (p predicate) holds() bool {
	switch p.Name {
	case "cfg", "any":
		return slices.ContainsFunc(p.Operands, predicate.holds)
	case "not":
		return !slices.ContainsFunc(p.Operands, predicate.holds)
	case "all":
		return !slices.ContainsFunc(p.Operands, func(operand predicate) bool { return !operand.holds() })
	}
	return slices.Contains(ourOptions, p.Name+p.Value)
}
