package layout

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/format/internal/settings"
	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// Rule is a kind of Issue.
type Rule string

// The rules.
const (
	LineLength         Rule = "line-length"
	Indentation        Rule = "indentation"
	LineEnding         Rule = "line-ending"
	TrailingWhitespace Rule = "trailing-whitespace"
	FinalNewline       Rule = "final-newline"
)

// Issue is a stretch of text that breaks a rule.
type Issue struct {
	Rule       Rule
	Message    string
	Start, End int
	Fixable    bool // by Fix

	replacement string
}

// ErrChangesCode is Fix's refusal of a result in which a token differs.
var ErrChangesCode = errors.New("fixing its white space would change a token")

// Check lists the issues, in the order of the text. Neighbouring lines with the same wrong line end are one issue.
func (s *Source) Check(rules *settings.Rules) []Issue {
	end := endsByName[s.EndOfLine(rules)]
	issues := slices.Concat(s.indentation(rules), s.longLines(rules), s.trailingBlanks(rules),
		s.joinRuns(s.wrongEndings(end)), s.finalNewline(rules, end))
	issues = s.outsideKeptParts(issues)
	sortIssues(issues)
	return issues
}

// Fix returns the text with the named line end, no trailing white space and the right final newline.
func (s *Source) Fix(rules *settings.Rules, endOfLine string) (*Source, error) {
	end := endsByName[endOfLine]
	issues := slices.Concat(s.finalNewline(rules, end), s.trailingBlanks(rules), s.wrongEndings(end))
	issues = slices.DeleteFunc(s.outsideKeptParts(issues), func(issue Issue) bool { return !issue.Fixable })
	if len(issues) == 0 {
		return s, nil
	}
	sortIssues(issues)
	var out strings.Builder
	from := 0
	for _, issue := range issues {
		if issue.Start >= from { // a removed final newline covers the issues inside it
			out.WriteString(s.Text()[from:issue.Start])
			out.WriteString(issue.replacement)
			from = issue.End
		}
	}
	out.WriteString(s.Text()[from:])
	fixed := Read(s.Language, out.String())
	if !s.SameLexemes(fixed) {
		return nil, ErrChangesCode
	}
	return fixed, nil
}

// SameLexemes reports whether the two texts differ only in comments and in white space that means nothing.
func (s *Source) SameLexemes(other *Source) bool {
	return slices.EqualFunc(s.Lexemes, other.Lexemes, func(a, b frontend.Lexeme) bool {
		return a.Literal == b.Literal && s.Value(a) == other.Value(b)
	})
}

func sortIssues(issues []Issue) {
	slices.SortStableFunc(issues, func(a, b Issue) int { return a.Start - b.Start })
}

func (s *Source) trailingBlanks(rules *settings.Rules) []Issue {
	var issues []Issue
	for line := range s.Len() {
		if issue, found := s.trailingBlanksOf(line, rules); found {
			issues = append(issues, issue)
		}
	}
	return issues
}

func (s *Source) trailingBlanksOf(line int, rules *settings.Rules) (Issue, bool) {
	content := strings.TrimRight(s.Line(line), blanks)
	issue := Issue{Rule: TrailingWhitespace, Start: s.Start(line) + len(content), End: s.End(line)}
	if !rules.TrimTrailing.Value || issue.Start == issue.End || s.inDoc(issue.Start) {
		return Issue{}, false
	}
	if lexeme, inside := s.lexemeAt(issue.Start); inside {
		issue.Start = int(lexeme.End)
	}
	issue.Message, issue.Fixable = "the line ends in white space", !s.followsStrayCR(line)
	if s.continues(content) {
		issue.Message, issue.Fixable = "white space follows a backslash; removing it could join two lines", false
	}
	return issue, issue.Start < issue.End
}

// EndOfLine returns the name of the line end that the text should have: the configured one, else the
// one that most of its lines have, else the default.
func (s *Source) EndOfLine(rules *settings.Rules) string {
	chosen := rules.EndOfLine.Value
	if !rules.EndOfLine.Configured() {
		counts := s.countEndings()
		for _, name := range [...]string{settings.LF, settings.CRLF, settings.CR} {
			if counts[name] > counts[chosen] {
				chosen = name
			}
		}
	}
	return chosen
}

// countEndings leaves out the line ends in literals, which may have to differ from the rest.
func (s *Source) countEndings() map[string]int {
	counts := map[string]int{}
	for line := range s.Len() - 1 {
		if !s.inLiteral(s.End(line)) {
			counts[endNames[s.ending(line)]]++
		}
	}
	return counts
}

func (s *Source) wrongEndings(wanted string) []Issue {
	var issues []Issue
	for line := range s.Len() - 1 {
		end := s.ending(line)
		if end == wanted || s.inLiteral(s.End(line)) && (!s.readsAsLF(end) || !s.readsAsLF(wanted)) {
			continue
		}
		fixable := !s.isStrayCR(line) && !s.followsStrayCR(line) && s.allowsEnding(wanted)
		issues = append(issues,
			Issue{Rule: LineEnding, Start: s.End(line), End: s.Start(line + 1), Fixable: fixable, replacement: wanted})
	}
	return issues
}

// allowsEnding is false for CR in Rust, where it does not end a line comment.
func (s *Source) allowsEnding(end string) bool { return s.Language != tree.Rust || end != "\r" }

// isStrayCR reports whether a line ends in a CR that Rust reads past, in a text that has real line ends too.
func (s *Source) isStrayCR(line int) bool { return !s.allowsEnding(s.ending(line)) && s.hasLF }

// followsStrayCR reports whether a fix to a blank line could join its LF to the CR before it.
func (s *Source) followsStrayCR(line int) bool {
	return line > 0 && s.isStrayCR(line-1) && strings.Trim(s.Line(line), blanks) == ""
}

// joinRuns keeps the first issue of each run of lines, and says in its message how long the run is.
func (s *Source) joinRuns(endings []Issue) []Issue {
	var runs []Issue
	for len(endings) > 0 {
		first, length := endings[0], 1
		line := s.LineOf(first.Start)
		for length < len(endings) && endings[length].Start == s.End(line+length) &&
			endings[length].Fixable == first.Fixable && s.ending(line+length) == s.ending(line) {
			length++
		}
		subject := "the line ends"
		if length > 1 {
			subject = fmt.Sprintf("%d lines from here end", length)
		}
		first.Message = fmt.Sprintf("%s in %s, not %s", subject,
			strings.ToUpper(endNames[s.ending(line)]), strings.ToUpper(endNames[first.replacement]))
		runs, endings = append(runs, first), endings[length:]
	}
	return runs
}

// endOfFileMark is the Ctrl-Z with which DOS editors closed a file.
const endOfFileMark = "\x1a"

func (s *Source) finalNewline(rules *settings.Rules, end string) []Issue {
	last := s.Len() - 1
	for last >= 0 && s.isEmptyOnceFixed(last, rules) {
		last--
	}
	if last < 0 || s.Line(last) == endOfFileMark || rules.FinalNewline.Value == (last < s.Len()-1) {
		return nil
	}
	issue := Issue{
		Rule: FinalNewline, Start: s.End(last), End: len(s.Text()), Message: "the file must not end in a newline",
	}
	issue.Fixable = !s.continues(strings.TrimRight(s.Line(last), blanks))
	if rules.FinalNewline.Value {
		issue.Message, issue.replacement = "the file does not end in a newline", end
		issue.Fixable = issue.Fixable && s.allowsEnding(issue.replacement)
	}
	return []Issue{issue}
}

func (s *Source) isEmptyOnceFixed(line int, rules *settings.Rules) bool {
	issue, _ := s.trailingBlanksOf(line, rules)
	return s.Line(line) == "" || issue.Fixable && issue.Start == s.Start(line)
}

func (s *Source) longLines(rules *settings.Rules) []Issue {
	limit := rules.MaxLineLength.Value
	if limit == 0 {
		return nil
	}
	var issues []Issue
	for line := range s.Len() {
		content := s.Line(line)
		if len(content) <= limit && !strings.Contains(content, "\t") {
			continue
		}
		if width, fitting := measure(content, rules.TabWidth.Value, limit); width > limit {
			message := fmt.Sprintf("the line is %d columns long; the limit is %d", width, limit)
			issues = append(issues, Issue{Rule: LineLength, Message: message, Start: s.Start(line) + fitting, End: s.End(line)})
		}
	}
	return issues
}

// measure returns the width of content in columns, and how many of its bytes fit in limit.
func measure(content string, tabWidth, limit int) (width, fitting int) {
	for at, r := range content {
		if width <= limit {
			fitting = at
		}
		if width++; r == '\t' {
			width += (tabWidth - width%tabWidth) % tabWidth
		}
	}
	return width, fitting
}
