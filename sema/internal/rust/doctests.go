package rust

import (
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/rusttree"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
	"github.com/codinglanguage-mapper/mapper/sema/project"
)

// docTest is an example in a doc comment. rustdoc compiles each as a crate of its own, inside a function.
type docTest struct {
	start uint32 // the offset of its code in the file
	code  string // with spaces for all else in its lines
	file  *core.File
}

const docTestHead = "fn main() -> _ {"

var docTestReader = sync.OnceValue(func() *frontend.Reader { return frontend.NewReader(tree.Rust, frontend.Config{}) })

// docTestsOf returns the doc tests of a file that follow a fence, and are meant to compile.
func (r *rules) docTestsOf(file *core.File) []*docTest {
	detail := r.Detail(file)
	tests, isKnown := r.docTests[file]
	if isKnown {
		return tests
	}
	lines := core.Keep(detail.Embedded, func(line tree.Span) bool { return line.End <= detail.Size })
	for end := uint32(0); len(lines) > 0; {
		count := 1
		for count < len(lines) && fenceIn(detail.Text[lines[count-1].End:lines[count].Start]) == "" {
			count++
		}
		if fence := fenceIn(detail.Text[end:lines[0].Start]); fence != "" && !strings.Contains(fence, "compile_fail") {
			tests = append(tests, &docTest{start: lines[0].Start, code: codeOf(detail.Text, lines[:count])})
		}
		end, lines = lines[count-1].End, lines[count:]
	}
	r.docTests[file] = tests
	return tests
}

// fenceIn returns a text from its last fence on, or "".
func fenceIn(text string) string {
	if at := max(strings.LastIndex(text, "```"), strings.LastIndex(text, "~~~")); at >= 0 {
		return text[at:]
	}
	return ""
}

// codeOf keeps the offsets in some lines, and drops the "#" that hides one from readers.
func codeOf(text string, lines []tree.Span) string {
	var code strings.Builder
	for _, line := range lines {
		written := strings.TrimLeft(text[line.Start:line.End], " \t")
		if !strings.HasPrefix(written, "#[") && !strings.HasPrefix(written, "#![") {
			written = strings.TrimPrefix(written, "#")
		}
		if gap := int(line.End-lines[0].Start) - len(written) - code.Len(); gap > 0 {
			code.WriteString("\n" + strings.Repeat(" ", gap-1))
		}
		code.WriteString(written)
	}
	return code.String()
}

func (t *docTest) mentions(wanted func(tree.Name) bool) bool {
	for _, word := range tree.Words(t.code) {
		if wanted(nameOf(word)) {
			return true
		}
	}
	return false
}

// host parses a doc test of a file, and gives it the dependencies of a test there.
func (r *rules) host(test *docTest, file *core.File) {
	if test.file == nil {
		test.file = &core.File{Path: file.Path, Projects: file.Projects}
		test.file.Outline = docTestReader().Detail(file.Path, docTestHead+test.code+"\n}")
		target := project.Crate{Name: "rust_out", Kind: project.Test}
		r.guests[test.file] = &placement{crate: &crate{target, test.file, r.placeOf(file).crate.project, true}}
	}
	r.Host(test.file)
}

// ResolveEmbedded reports the wanted names in a file's doc tests whose meaning is sure. The answer for one that means
// something of the test itself is empty.
func (r *rules) ResolveEmbedded(
	file *core.File, wanted func(tree.Name) bool, report func(tree.Span, tree.Node, core.Answer),
) {
	for _, test := range r.docTestsOf(file) {
		if !test.mentions(wanted) {
			continue
		}
		r.host(test, file)
		if test.file.Outline.Damaged() {
			continue
		}
		for n := range test.file.Outline.Root().Subtree() {
			isWritten := n.Kind() == tree.Ident && !n.Is(tree.Synthetic) && int(n.Span().Start) >= len(docTestHead)
			if !isWritten || !wanted(n.Name()) {
				continue
			}
			if answer, isSure := r.resolveInDocTest(n, test.file); isSure {
				start := test.start + n.Span().Start - uint32(len(docTestHead))
				report(tree.Span{Start: start, End: start + n.Span().End - n.Span().Start}, n, answer)
			}
		}
	}
}

func (r *rules) resolveInDocTest(name tree.Node, test *core.File) (_ core.Answer, isSure bool) {
	label := name.Ancestor(tree.Labeled).First()
	switch {
	case label.Is(rusttree.Shorthand):
		return core.Answer{}, false
	case name.Role() == role.Name:
		return core.Answer{}, !isTraitImpl(r.SymbolOf(name.Parent()).Parent())
	}
	answer := r.Ask(tree.Rust).Resolve(name)
	isOwn := func(s core.Symbol) bool { return s.File == test }
	// The impls of a doc test are in no catalog.
	mayMiss := func(s core.Symbol) bool {
		return s.Kind() == tree.Impl && (len(s.Declared(name.Name())) > 0 || !answer.Exists() && name.Role() == role.Member)
	}
	switch {
	case r.Assumed() != core.NoDoubt, len(answer.Targets) > 1, slices.ContainsFunc(answer.Others, isOwn),
		answer.Doubt != core.NoDoubt && answer.Doubt != core.External && answer.Doubt != core.InactiveCode:
		return core.Answer{}, false
	case answer.Local.Exists(), isOwn(answer.First()):
		return core.Answer{}, true
	}
	return answer, !slices.ContainsFunc(slices.Collect(test.Symbols()), mayMiss)
}

// refuseInDocTests refuses a new name that a doc test has beside the old, since a rename does not verify doc tests.
func (r *rules) refuseInDocTests(rename *core.Rename) {
	old, next := nameOf(rename.Old), nameOf(rename.New)
	isOld := func(name tree.Name) bool { return name == old }
	isNew := func(name tree.Name) bool { return name == next }
	for _, file := range r.Files(tree.Rust) {
		if len(rename.Symbols) == 0 || !file.Outline.MayQuote(old) || !file.Outline.MayQuote(next) {
			continue
		}
		for _, test := range r.docTestsOf(file) {
			if test.mentions(isOld) && test.mentions(isNew) {
				rename.Refuse(file.Outline.Root(), "a doc test in this file has both names")
			}
		}
	}
}
