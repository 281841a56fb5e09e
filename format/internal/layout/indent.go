package layout

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/format/internal/settings"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// statement is a line that surely starts a statement or member, so that its indentation shows nesting.
// Any other line may be a continuation, which people align as they please.
type statement struct {
	line   int
	indent string
	opener *statement // the line before, if that opens the block in which this one is first
}

func (s *Source) indent(line int) string {
	content := s.Line(line)
	return content[:len(content)-len(strings.TrimLeft(content, blanks))]
}

func (s *Source) indentation(rules *settings.Rules) []Issue {
	var issues []Issue
	report := func(line int, message string) {
		issues = append(issues,
			Issue{Rule: Indentation, Message: message, Start: s.Start(line), End: s.Start(line) + len(s.indent(line))})
	}
	for line := range s.Len() {
		if message := s.wrongCharacters(line, rules); message != "" {
			report(line, message)
		}
	}
	for at := range s.statements() {
		if message := at.wrongDepth(rules); message != "" && s.wrongCharacters(at.line, rules) == "" {
			report(at.line, message)
		}
	}
	return issues
}

// wrongCharacters finds the faults that need no knowledge of nesting.
func (s *Source) wrongCharacters(line int, rules *settings.Rules) string {
	indent := s.indent(line)
	switch {
	case !strings.Contains(indent, "\t") || indent == s.Line(line) || s.inLiteral(s.Start(line)) || s.inDoc(s.Start(line)):
	case !rules.UsesTabs():
		return "the line is indented with tabs, not spaces"
	case strings.Contains(indent, " \t"):
		return "a space comes before a tab in the indentation"
	}
	return ""
}

func (at *statement) wrongDepth(rules *settings.Rules) string {
	size, spaces := rules.IndentSize.Value, strings.Count(at.indent, " ")
	switch {
	case rules.UsesTabs():
		// Where a level is narrower than a tab, spaces make up the rest.
		if spaces >= rules.TabWidth.Value || spaces%size != 0 {
			return "the line is indented with spaces, not tabs"
		}
	case spaces%size != 0:
		return fmt.Sprintf("the line is indented by %d, which is not a multiple of %d", spaces, size)
	case at.step() > size:
		return fmt.Sprintf("the block is indented by %d, not %d", at.step(), size)
	}
	return ""
}

// step returns by how many spaces the line is deeper than its opener, or 0 if that is not known.
func (at *statement) step() int {
	if at.opener == nil || strings.Contains(at.indent+at.opener.indent, "\t") {
		return 0
	}
	return len(at.indent) - len(at.opener.indent)
}

// statements yields the lines whose indentation shows nesting.
func (s *Source) statements() iter.Seq[*statement] {
	return func(yield func(*statement) bool) {
		n := nesting{language: s.Language}
		var opener *statement
		for line, words := range s.codeLines() {
			if opener != nil && s.hasDirective(opener.line+1, line) {
				opener = nil // some styles indent what a condition guards
			}
			var at *statement
			if s.startsLine(line) && n.startsStatement(words) {
				if at = (&statement{line: line, indent: s.indent(line), opener: opener}); !yield(at) {
					return
				}
			}
			n.advance(words)
			if opener = nil; at != nil && n.opensBlock(words) {
				opener = &statement{line: line, indent: at.indent}
			}
		}
	}
}

// startsLine reports whether a lexeme follows the line's indentation, and no backslash joins it to the line before.
func (s *Source) startsLine(line int) bool {
	offset := s.Start(line) + len(s.indent(line))
	lexeme, found := s.lexemeAt(offset)
	return found && int(lexeme.Start) == offset && (line == 0 || !s.continues(s.Line(line-1)))
}

// codeLines yields the lexemes that start on each line. It leaves out "#" directives, which follow no nesting.
func (s *Source) codeLines() iter.Seq2[int, []string] {
	return func(yield func(int, []string) bool) {
		var words []string
		rest, directive := s.Lexemes, false
		for line := range s.Len() {
			for words = words[:0]; len(rest) > 0 && int(rest[0].Start) < s.Start(line+1); rest = rest[1:] {
				words = append(words, s.Spelling(rest[0]))
			}
			directive = directive || s.Language != tree.Delphi && s.hasDirective(line, line+1)
			if len(words) > 0 && !directive && !yield(line, words) {
				return
			}
			directive = directive && s.continues(s.Line(line))
		}
	}
}

// hasDirective reports whether one of a half-open range of lines begins with a directive.
func (s *Source) hasDirective(from, to int) bool {
	for line := from; line < to; line++ {
		content := strings.TrimLeft(s.Line(line), blanks)
		if s.Language == tree.Delphi && strings.HasPrefix(content, "{$") ||
			(s.Language == tree.Cpp || s.Language == tree.CSharp) && strings.HasPrefix(content, "#") {
			return true
		}
	}
	return false
}

// nesting follows brackets from line to line.
type nesting struct {
	language tree.Language
	aligned  []bool // for each open bracket, whether lines inside it may be aligned rather than nested
	previous string // the last lexeme of the line before
}

// delphiOpeners are the words after which a new line starts a statement or declaration.
var delphiOpeners = strings.Fields(`begin try except finally repeat then do else var const type
	private protected public published record interface implementation`)

func (n *nesting) mayBeAligned() bool { return len(n.aligned) > 0 && n.aligned[len(n.aligned)-1] }

func (n *nesting) startsStatement(words []string) bool {
	switch {
	case n.mayBeAligned():
		return false
	case n.language == tree.Python || n.previous == "":
		return true
	case n.language == tree.Delphi:
		return n.previous == ";" || slices.Contains(delphiOpeners, strings.ToLower(n.previous))
	case n.language == tree.Cpp && isLabel(words):
		return false
	}
	return n.previous == ";" || n.previous == "{" || n.previous == "}" || len(words) == 1 && words[0] == "{"
}

// isLabel recognises "public:" and "public slots:", which many styles indent by half a level.
func isLabel(words []string) bool { return slices.Contains(words[:min(len(words), 3)], ":") }

func (n *nesting) advance(words []string) {
	for i, word := range words {
		switch word {
		case "(", "[", "{":
			block := word == "{" && i == len(words)-1 && n.language != tree.Python && n.previous != "="
			n.aligned = append(n.aligned, !block || n.mayBeAligned())
		case ")", "]", "}":
			n.aligned = n.aligned[:max(0, len(n.aligned)-1)]
		}
		n.previous = word
	}
}

// opensBlock reports whether the next line is nested in this one, by one level at most.
func (n *nesting) opensBlock(words []string) bool {
	switch n.language {
	case tree.Python:
		return n.previous == ":"
	case tree.Delphi:
		return strings.EqualFold(n.previous, "begin")
	case tree.Cpp: // other braces may hold an initializer list, which is indented as a continuation
		return n.previous == "{" && (len(words) == 1 || words[len(words)-2] == ")")
	}
	return n.previous == "{"
}
