package framework

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// titleOf returns the string that names a test of Catch2 or doctest, or its start if the rest is not known.
func titleOf(h head) (title string, isWhole bool) {
	at := 0
	if h.has("_METHOD") || h.has("_FIXTURE") {
		at = 1
	}
	if at >= len(h.arguments) || h.arguments[at].Op() != token.String {
		return "", false
	}
	title, err := strconv.Unquote(strings.NewReplacer(`\\`, `\\`, `\'`, `'`, `\?`, `?`).Replace(h.arguments[at].Text()))
	if err != nil {
		return "", false
	}
	if h.isKnown && h.has("SCENARIO") {
		title = "Scenario: " + title
	}
	// What is beyond ASCII depends on the encodings of the compiler and of the shell.
	if end := strings.IndexFunc(title, func(r rune) bool { return r < ' ' || r >= unicode.MaxASCII }); end >= 0 {
		return title[:end], false
	}
	return title, h.isKnown && !h.has("TEMPLATE") && !h.arguments[at].Is(tree.Doubtful)
}

// escape puts a backslash before each of some characters.
func escape(text, special string) string {
	var escaped strings.Builder
	for _, r := range text {
		if strings.ContainsRune(special, r) {
			escaped.WriteByte('\\')
		}
		escaped.WriteRune(r)
	}
	return escaped.String()
}

// selectInCatch writes a test spec ("Specifying which tests to run", in Catch2's manual).
// A wildcard counts only at either end. One at the start also keeps a title from being taken for an option.
func selectInCatch(call *Invocation, h head) {
	call.Framework, call.Separator = "catch2", ","
	title, isWhole := titleOf(h)
	pattern := escape(strings.TrimSpace(title), `\,[]"*~`)
	if pattern == "" {
		return
	}
	isOdd := func(start string) bool { return strings.HasPrefix(title, start) }
	if h.has("SCENARIO") || !h.isKnown || slices.ContainsFunc([]string{"-", "/", " ", "exclude:"}, isOdd) {
		pattern = "*" + pattern
	}
	if !isWhole || strings.HasSuffix(title, " ") {
		pattern += "*"
	}
	call.Selectors = []string{pattern}
}

// selectInDoctest lets a "?" stand for what not every version can escape.
func selectInDoctest(call *Invocation, h head) {
	call.Framework, call.Prefix, call.Separator = "doctest", "--test-case=", ","
	title, isWhole := titleOf(h)
	pattern := strings.NewReplacer(",", "?", `\`, "?").Replace(title)
	if pattern == "" {
		return
	}
	if h.has("SCENARIO") || !h.isKnown {
		pattern = "*" + pattern
	}
	if !isWhole {
		pattern += "*"
	}
	call.Selectors = []string{pattern}
}
