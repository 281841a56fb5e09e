package delphi

import (
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// A condition is unknown when it names a symbol that a missing include may define, or a declaration of another unit.
// It then counts as false, and if the file does not parse that way, it is read again with other guesses.

// maxReadings bounds how often one file is read.
const maxReadings = 8

// branchID tells a branch again when its file is read anew.
type branchID struct {
	path string
	end  int // of its directive
}

// guess is a branch that was taken although its condition is unknown.
type guess struct {
	id          branchID
	first, next int // its first token, and the one after its last
}

// omission is a branch of $IFDEF or $IFNDEF that was left out after an include went missing.
type omission struct {
	symbol string
	known  bool
	next   int // the token after it
}

// search looks for the guesses under which a file parses.
type search struct {
	*configuration
	kit  *syntax.Parser
	path string

	readings int
	refused  map[branchID]bool
	assumed  []string
	tried    []string
}

// reading is one pass over the file.
type reading struct {
	*preprocessor
	errors []int // the tokens at which syntax errors start
}

func (c *configuration) parse(kit *syntax.Parser, path string) {
	s := search{configuration: c, kit: kit, path: path}
	for last := s.read(); len(last.errors) > 0 && s.readings < maxReadings; {
		if s.refuseBrokenGuesses(last) {
			last = s.read()
		} else if symbol := s.nextAssumption(last); symbol != "" {
			last = s.assume(symbol, last)
		} else {
			return
		}
	}
}

func (s *search) read() reading {
	s.readings++
	if s.readings > 1 {
		s.kit.Reset(s.kit.Language, s.kit.Version, s.kit.Text)
	}
	d := newPreprocessor(&s.kit.Lexer, s.configuration, s.path)
	d.refused = s.refused
	for _, symbol := range s.assumed {
		d.defines[syntax.FoldedName(symbol)] = true
	}
	d.run()
	s.kit.Begin()
	parseFile(s.kit)
	if len(d.guesses)+len(d.omissions) == 0 {
		return reading{preprocessor: d}
	}
	return reading{d, errorTokens(&s.kit.Lexer)}
}

func errorTokens(l *syntax.Lexer) (tokens []int) {
	starts := map[uint32]bool{}
	for _, problem := range l.Problems() {
		if problem.Code == tree.SyntaxError {
			starts[problem.Span.Start] = true
		}
	}
	for at := 0; len(tokens) < len(starts) && at < len(l.Tokens); at++ {
		if starts[l.Tokens[at].Start] {
			tokens = append(tokens, at)
		}
	}
	return tokens
}

// refuseBrokenGuesses leaves out the innermost guess around each error. The token after a branch
// counts as part of it, because a branch that stops short fails there.
func (s *search) refuseBrokenGuesses(last reading) bool {
	if s.refused == nil {
		s.refused = map[branchID]bool{}
	}
	before := len(s.refused)
	for _, at := range last.errors {
		for _, g := range slices.Backward(last.guesses) {
			if g.first < g.next && g.first <= at && at <= g.next {
				s.refused[g.id] = true
				break
			}
		}
	}
	return len(s.refused) > before
}

// nextAssumption finds a symbol that the code before the first error may need. Branches that stand
// side by side, as in "{$IFDEF A}...{$ENDIF} {$IFDEF B}...{$ENDIF}", are often meant to cover all cases.
func (s *search) nextAssumption(last reading) string {
	omissions, firstError := last.omissions, last.errors[0]
	for i, o := range slices.Backward(omissions) {
		hasSibling := i > 0 && omissions[i-1].next == o.next || i+1 < len(omissions) && omissions[i+1].next == o.next
		if !o.known && (o.next == firstError || o.next < firstError && hasSibling) && !slices.Contains(s.tried, o.symbol) {
			return o.symbol
		}
	}
	return ""
}

// assume defines symbol, and takes that back unless the file then has fewer errors or a later first one.
func (s *search) assume(symbol string, last reading) reading {
	lastStart := s.kit.Tokens[last.errors[0]].Start
	s.tried = append(s.tried, symbol)
	s.assumed = append(s.assumed, symbol)
	next := s.read()
	if len(next.errors) < len(last.errors) || s.kit.Tokens[next.errors[0]].Start > lastStart {
		return next
	}
	s.assumed = s.assumed[:len(s.assumed)-1]
	return s.read()
}
