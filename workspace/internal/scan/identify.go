package scan

import (
	"regexp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// NeedsLook reports whether a file's name leaves its language open. Puppet's manifests end in .pp too.
func NeedsLook(file string) bool {
	switch extension(file) {
	case "", ".pp", ".cgi", ".fcgi", ".wsgi":
		return true
	}
	return false
}

// MayBePython reports whether a source of this name is Python's, or a script that could be.
func MayBePython(file string) bool {
	language := LanguageOf(file)
	return language == tree.Python || language == tree.NoLanguage && NeedsLook(file)
}

// Identify returns the language of a file that begins with some bytes.
func Identify(file string, start []byte) tree.Language {
	if !NeedsLook(file) {
		return LanguageOf(file)
	}
	head, _, _ := text.Decode(start, text.Hints{})
	head = strings.TrimSpace(text.WithLF(head))
	switch {
	case extension(file) == ".pp":
		if pascalStart.MatchString(head) {
			return tree.Delphi
		}
	case extension(file) == ".wsgi" || strings.HasPrefix(head, "#!") && pythonShebang.MatchString(head):
		return tree.Python
	case extension(file) == "" && looksLikeHeader(head):
		return tree.Cpp
	}
	return tree.NoLanguage
}

var (
	pythonShebang = regexp.MustCompile(`\A#![^\n]*(\b(python|pypy)[\d.]*w?|\buv\s+run)(\s|\z)`)
	pascalStart   = regexp.MustCompile(`(?i)\A(\{|\(\*|//|(unit|program|library|uses|var|const|procedure|begin)\s)`)
	modeLine      = regexp.MustCompile(`(?i)\A[ \t]*/[/*].*-\*-[ \t]*(mode:[ \t]*)?c(\+\+)?[ \t;].*-\*-` +
		`|\A[ \t]*/[/*].*-\*-c\+\+-\*-`)
	includeGuard = regexp.MustCompile(`(?s)\A(\s|//[^\n]*\n|/\*.*?\*/)*` +
		`#[ \t]*(pragma[ \t]+once|ifndef[ \t]+\w+\s+#[ \t]*define[ \t])`)
)

// looksLikeHeader reports whether the start of a file shows it to be a C++ header.
func looksLikeHeader(head string) bool {
	if !strings.HasPrefix(head, "/") && !strings.HasPrefix(head, "#") {
		return false
	}
	return strings.Contains(head, "-*-") && modeLine.MatchString(head) ||
		(strings.Contains(head, "ifndef") || strings.Contains(head, "pragma")) && includeGuard.MatchString(head)
}
