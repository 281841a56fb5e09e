// Package runner writes the shell commands that run chosen tests. It runs nothing.
package runner

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/graph"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Command is a line for a POSIX shell that stands in the root.
type Command struct {
	Line      string
	Framework string
	Language  tree.Language
	Tests     int // of the chosen ones
}

// program is a way to run tests. Those that share one go into one command.
type program struct {
	framework string
	folder    string
	start     string // the command up to the selectors, quoted
	option    string // what the selectors follow, in the same word
	separator string // joins them into one word; if it is "", each is a word
}

// call is a program, and what picks one test in it.
type call struct {
	program
	selector string // "" if the program can only run all its tests
	file     string // a selector for all the tests of its file, if there is one
}

// selectorBudget keeps a command far below any limit of a shell, and within one page of an answer.
const selectorBudget = 1500

// Commands returns the commands that run some of a graph's tests.
func Commands(g *graph.Graph, chosen []graph.Test) (commands []Command) {
	left := map[*index.File]int{}
	for _, test := range g.Tests {
		left[test.File()]++
	}
	for _, test := range chosen {
		left[test.File()]--
	}
	w := writer{State: g.State, pytestUsers: pytestUsers(g)}
	var programs []program
	selectors, languages := map[program][]string{}, map[program]tree.Language{}
	for _, test := range chosen {
		c := w.call(test)
		if selectors[c.program] == nil {
			programs, languages[c.program] = append(programs, c.program), test.File().Language
		}
		if left[test.File()] == 0 {
			c.selector = cmp.Or(c.file, c.selector)
		}
		selectors[c.program] = append(selectors[c.program], c.selector)
	}
	for _, p := range programs {
		for pending := slices.Sorted(slices.Values(selectors[p])); len(pending) > 0; {
			count := fitting(pending)
			commands = append(commands, Command{p.line(slices.Compact(pending[:count])), p.framework, languages[p], count})
			pending = pending[count:]
		}
	}
	return commands
}

// fitting counts the first of some sorted selectors that one command can hold.
func fitting(selectors []string) int {
	size := len(selectors[0])
	for i := 1; i < len(selectors) && selectors[0] != ""; i++ {
		if selectors[i] == selectors[i-1] {
			continue
		}
		if size += 1 + len(selectors[i]); size > selectorBudget {
			return i
		}
	}
	return len(selectors)
}

func (p program) line(selectors []string) string {
	line := p.start
	switch {
	case selectors[0] == "":
	case p.separator == "":
		line += " " + words(selectors...)
	default:
		line += " " + words(p.option+strings.Join(selectors, p.separator))
	}
	if p.folder == "." {
		return line
	}
	return "(cd " + words(asPath(p.folder)) + " && " + line + ")"
}

var plainWord = regexp.MustCompile(`^[\w@%+:,./-][\w@%+=:,./-]*$`)

// words quotes each word that a shell would not take as it stands.
func words(all ...string) string {
	quoted := make([]string, len(all))
	for i, word := range all {
		if quoted[i] = word; !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// asPath keeps a path from being taken for an option, or for a file of options.
func asPath(name string) string {
	if strings.HasPrefix(name, "-") || strings.HasPrefix(name, "@") {
		return "./" + name
	}
	return name
}

// below returns a path as it is written in a folder above it.
func below(folder, name string) string { return strings.TrimPrefix(name, folder+"/") }

// folderOf returns the folder of a file's project, if the file lies in it, and else the root.
func folderOf(f *index.File) string {
	if folder := path.Dir(f.Project().Path); strings.HasPrefix(f.Path, folder+"/") {
		return folder
	}
	return "."
}
