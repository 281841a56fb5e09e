// Package cpptree names what the C++ frontend and its rules agree on, beyond the shapes that all languages share.
// It is engine, not library.
package cpptree

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// The flags.
const (
	// Guessed marks a reading that names can overturn: a Local from "a * b;", a Function from "T f(a);",
	// a Generic from "a < b > (c)".
	Guessed = tree.FlagA
	// Templated marks a declaration that has a template header, even an empty one.
	Templated = tree.FlagB
	// Elaborated marks an Ident after struct, class, union or enum.
	Elaborated = tree.FlagC
	// Undecided marks a declaration in a branch that another machine may not take.
	Undecided = tree.FlagC
)

// The operators that tell the shapes of an Import or an Alias apart.
const (
	UsingDeclaration = token.None       // using a::b;
	UsingDirective   = token.Star       // using namespace a;
	UsingEnum        = token.Assign     // using enum E;
	ModuleImport     = token.Dot        // import a.b;
	NamespaceAlias   = token.ColonColon // namespace a = b;
)

// OpensHeader is the operator of the first TypeParam in each "template <...>".
const OpensHeader = token.Less

// Modifier is a fact about a declaration for which mod has no bit. It is the word of a Keyword with role.Modifier.
type Modifier string

// The modifiers.
const (
	Deleted Modifier = "delete"  // = delete
	Slot    Modifier = "slot"    // Qt's meta-objects can call it
	Signal  Modifier = "signal"  // one of Qt's, whose body moc writes
	Loaded  Modifier = "loaded"  // the loader runs it, or the linker is told to keep it
	Weak    Modifier = "weak"    // a definition elsewhere takes its place
	Visible Modifier = "visible" // a shared library exports it
	Variant Modifier = "variant" // an extension, such as vector_size, tells it from what is otherwise written alike
)

// On reports whether a declaration has the modifier.
func (m Modifier) On(declaration tree.Node) bool {
	for modifier := range declaration.All(role.Modifier) {
		if modifier.Text() == string(m) {
			return true
		}
	}
	return false
}

// Mention is a word that is no name. A file mentions it so that its outline tells what its text holds.
type Mention string

// The mentions.
const (
	RangeFor          Mention = "for (:)"
	StructuredBinding Mention = "auto []"
	// UnseenInclude stands for an include that may lead back into the workspace, though it was not followed:
	// one that a macro computes, or a missing one in quotes, which the build may generate.
	UnseenInclude Mention = `#include "?"`
)

// Pasted is mentioned by a file in which "##" makes the name of a macro, which is then expanded.
func Pasted(macro string) Mention { return Mention("##" + macro) }

// Handed is mentioned by a file that may hand a type to a template: as its argument, or as the type of a temporary,
// or of a local or parameter that it passes on.
func Handed(typeName string) Mention { return Mention("<" + typeName) }

// Name returns the mention as a key.
func (m Mention) Name() tree.Name { return tree.NameOf(string(m)) }

// In reports whether a file may have the mention.
func (m Mention) In(file *tree.File) bool { return file.MayMention(m.Name()) }

var systemHeaders = strings.Fields(`assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp
	signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads time uchar
	wchar wctype cxxabi dirent dlfcn fcntl poll pthread sched strings unistd`)

// IsStandardHeader reports whether name looks like a header of the C++ or C library or of POSIX.
func IsStandardHeader(name string) bool {
	stem, isC := strings.CutSuffix(name, ".h")
	if isC {
		return slices.Contains(systemHeaders, stem) || strings.HasPrefix(stem, "sys/")
	}
	return name != "" && 'a' <= name[0] && !strings.ContainsAny(name, "./")
}
