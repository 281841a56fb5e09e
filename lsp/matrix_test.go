package lsp_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/matrix"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/lsp/client"
	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// probes are valid in every version, and call "helper" after they define it. Not every version's fixtures use a name.
var probes = [tree.LanguageCount]struct{ path, text string }{
	tree.Python: {"probe.py", "def helper(): pass\nhelper()\n"},
	tree.Rust:   {"probe.rs", "fn helper() {}\nfn user() { helper() }\n"},
	tree.CSharp: {"Probe.cs", "class Probe { void helper() { }\nvoid User() { helper(); } }\n"},
	tree.Delphi: {"Probe.dpr", "program Probe; procedure helper; begin end;\nbegin helper end.\n"},
	tree.Cpp:    {"probe.cpp", "void helper() {}\nvoid user() { helper(); }\n"},
}

// TestMatrix serves each script of the language matrix at its version.
func TestMatrix(t *testing.T) {
	scripts, err := matrix.Load(filepath.Join(testdata, "matrix"))
	if err != nil || len(scripts) == 0 {
		t.Fatalf("found %d scripts: %v", len(scripts), err)
	}
	for _, script := range scripts {
		t.Run(script.Language.String()+"/"+filepath.Base(script.Path), func(t *testing.T) {
			t.Parallel()
			options, probe := serverOptions(), probes[script.Language]
			options.Workspace.Versions = map[workspace.Language]string{workspace.Language(script.Language.String()): script.Version}
			root := files{probe.path: probe.text}.save(t, files(script.Files).save(t, t.TempDir()))
			e := startWith(t, root, client.Options{}, options)
			w, err := workspace.Open(t.Context(), root, options.Workspace)
			check(t, err)

			declared := client.PositionOf(probe.text, cursorIn(t, probe.text, "helper"))
			use := client.PositionOf(probe.text, strings.LastIndex(probe.text, "helper"))
			expect(t, "the probe", e.definedAt(probe.path, use), fmt.Sprintf("%s 0:%d-%d", probe.path, declared.Character, declared.Character+len("helper")))
			for _, fixture := range script.Fixtures {
				if fixture.Valid == script.Version || fixture.Claim == matrix.Preview {
					e.expectSymbols(script.Reader(script.Version), fixture.Name)
					e.expectDefinitions(w.Latest(), fixture.Name)
				}
			}
		})
	}
}

// expectSymbols holds the document's symbols to the parser's outline, which the script holds to a golden.
func (e editor) expectSymbols(reader *frontend.Reader, path string) {
	content := e.read(path)
	outline := reader.Outline(path, content)
	var want []client.Position
	for _, decl := range outline.Decls {
		if decl.Word != 0 && outline.FragmentAt(decl.NameSpan.Start) == nil {
			want = append(want, client.PositionOf(content, int(decl.NameSpan.Start)))
		}
	}
	var got []client.Position
	for _, symbol := range ask[[]wire.SymbolInformation](e, "textDocument/documentSymbol", e.Document(path)) {
		got = append(got, symbol.Location.Range.Start)
		if symbol.Kind == 0 {
			e.Errorf("%s in %s has no kind", symbol.Name, path)
		}
	}
	byPlace := func(a, b client.Position) int { return (a.Line-b.Line)<<16 + a.Character - b.Character }
	expect(e, "the symbols of "+path, slices.SortedFunc(slices.Values(got), byPlace), slices.SortedFunc(slices.Values(want), byPlace))
}

// expectDefinitions demands, for every use of a symbol, the target that the other interfaces give.
func (e editor) expectDefinitions(view *workspace.View, path string) {
	content := text.NewLines(e.read(path))
	for use, err := range view.References(e.Context(), workspace.Filter{File: path}) {
		check(e.T, err)
		if use.Target == "" {
			continue
		}
		cursor := client.PositionOf(content.Text(), content.Offset(use.Range.Start.Line, use.Range.Start.Character, text.CodePoints))
		found := lines(ask[[]client.Location](e, "textDocument/definition", e.At(path, cursor)), func(l client.Location) string {
			return fmt.Sprintf("%s:%d", e.Path(l.URI), l.Range.Start.Line+1)
		})
		expect(e, "the definition of "+use.Name+" at "+use.Citation, found, []string{use.Target})
	}
}
