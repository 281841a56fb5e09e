package settings

import (
	"fmt"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
)

// globSyntax is a dialect of file patterns. In each, "**" as a whole name stands for any number of folders.
type globSyntax struct {
	anyCharacter string // what a wildcard matches
	braces       bool   // {a,b} is a choice
}

var (
	shellGlob = globSyntax{anyCharacter: `[^/]`}
	// Ruff's globset and Python's fnmatch let a wildcard cross folders.
	ruffGlob    = globSyntax{anyCharacter: `.`, braces: true}
	fnmatchGlob = globSyntax{anyCharacter: `.`}

	globPart = regexp.MustCompile(`(?s)\\.|\[!?\]?[^\]]*\]|\*\*/|\*+|.`)
)

// compile returns the expression for the paths that are a literal prefix and then match a glob.
func (s globSyntax) compile(prefix, glob string) (*regexp.Regexp, error) {
	var out strings.Builder
	depth := 0
	startsName := true
	parts := globPart.FindAllString(glob, -1)
	for i, part := range parts {
		switch {
		case part == "**/" && startsName:
			out.WriteString(`(.*/)?`)
		case part == "**" && startsName && i == len(parts)-1:
			out.WriteString(`.*`)
		case part[0] == '*':
			out.WriteString(s.anyCharacter + "*" + strings.TrimLeft(part, "*"))
		case part == "?":
			out.WriteString(s.anyCharacter)
		case strings.HasPrefix(part, "[!"):
			out.WriteString("[^" + part[2:])
		case part[0] == '[' && len(part) > 1:
			out.WriteString(part)
		case part == "{" && s.braces:
			out.WriteString("(")
			depth++
		case part == "," && depth > 0:
			out.WriteString("|")
		case part == "}" && depth > 0:
			out.WriteString(")")
			depth--
		default:
			out.WriteString(regexp.QuoteMeta(strings.TrimPrefix(part, `\`)))
		}
		startsName = strings.HasSuffix(part, "/")
	}
	return regexp.Compile(`(?s)^` + regexp.QuoteMeta(prefix) + out.String() + `$`)
}

// compileFrom is compile for a glob that starts in a folder, and may begin with "./" or "../".
func (s globSyntax) compileFrom(folder, glob string) (*regexp.Regexp, error) {
	glob = path.Clean(glob)
	for strings.HasPrefix(glob, "../") && folder != "." {
		folder = path.Dir(folder)
		glob = glob[len("../"):]
	}
	return s.compile(strings.TrimPrefix(folder+"/", "./"), glob)
}

// pythonPattern is a regular expression of Python's, which can look around and be spread over lines.
type pythonPattern struct {
	expression *regexp2.Regexp
	tooSlow    bool
}

// longestSearch bounds a pattern that backtracks without end.
const longestSearch = time.Second

func compilePython(written string) (*pythonPattern, error) {
	expression, err := regexp2.Compile(written, regexp2.RE2)
	if err != nil {
		return nil, err
	}
	expression.MatchTimeout = longestSearch
	return &pythonPattern{expression: expression}, nil
}

// mayAnswer reports whether a search in text has the outcome found. One that has once taken too long may have either.
func (p *pythonPattern) mayAnswer(text string, found bool) bool {
	if p.tooSlow {
		return true
	}
	matched, err := p.expression.MatchString(text)
	p.tooSlow = err != nil
	return p.tooSlow || matched == found
}

func badPattern(e entry, pattern string) Problem {
	return Problem{Message: fmt.Sprintf("%s has %q, which is not a valid pattern", e.key, pattern), Place: e.Place}
}
