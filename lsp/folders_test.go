package lsp_test

import (
	"maps"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/codinglanguage-mapper/mapper/lsp/client"
	"github.com/codinglanguage-mapper/mapper/lsp/internal/wire"
)

func (e editor) filesWithSymbol(query string) []string {
	e.Helper()
	found := ask[[]wire.SymbolInformation](e, "workspace/symbol", object{"query": query})
	return lines(found, func(symbol wire.SymbolInformation) string { return e.Path(symbol.Location.URI) })
}

func TestEveryFolderIsServedWhileItIsOpen(t *testing.T) {
	const source = "def f(): pass\nf()\n"
	root := files{"one/a.py": source, "two/a.py": source, "three/a.py": source}.save(t, t.TempDir())
	options, heard := listener("textDocument/publishDiagnostics", nil)
	options.Folders = []string{"one", "missing", "two"}
	e := start(t, root, options)
	expect(t, "in the last folder", e.definedAt("two/a.py", at(1, 0)), "two/a.py 0:4-5")
	expect(t, "symbols", e.filesWithSymbol("f"), []string{"one/a.py", "two/a.py"})

	e.open("three/a.py", "\n"+source+"x = = 1\n")
	expect(t, "outside the folders", e.definedAt("three/a.py", at(2, 0)), "")
	check(t, e.ChangeFolders(t.Context(), []string{"three"}, []string{"one"}))
	expect(t, "in a buffer that was open before", e.definedAt("three/a.py", at(2, 0)), "three/a.py 1:4-5")
	expect(t, "its problems", len(next[wire.PublishDiagnostics](t, heard).Diagnostics), 1)
	expect(t, "symbols", e.filesWithSymbol("f"), []string{"two/a.py", "three/a.py"})

	check(t, e.ChangeFolders(t.Context(), nil, []string{"missing", "two", "three"}))
	expect(t, "its problems once the folder is closed", len(next[wire.PublishDiagnostics](t, heard).Diagnostics), 0)
	expect(t, "with no folder", len(e.filesWithSymbol("f")), 0)
}

func TestFoldersWithOneRootShareIt(t *testing.T) {
	root := files{".mapper.toml": "", "one/a.py": "def f(): pass\n", "two/b.py": "from one.a import f\nf()\n"}
	var indexes atomic.Int64
	options := serverOptions()
	options.Workspace.Progress = func(done, total int) {
		if done == total {
			indexes.Add(1)
		}
	}
	e := startWith(t, root.save(t, t.TempDir()), client.Options{Folders: []string{"one", "two"}}, options)
	expect(t, "across the folders", e.definedAt("two/b.py", at(1, 0)), "one/a.py 0:4-5")
	check(t, e.ChangeFolders(t.Context(), nil, []string{"one"}))
	expect(t, "with one of them closed", e.definedAt("two/b.py", at(1, 0)), "one/a.py 0:4-5")
	expect(t, "indexes", indexes.Load(), 1)
}

func TestAFolderInsideAnotherIsUsedFromBoth(t *testing.T) {
	root := files{"inner/a.py": "def f(): pass\nf()\n", "b.py": "from inner.a import f\nf()\n"}.save(t, t.TempDir())
	e := start(t, root, client.Options{Folders: []string{".", "inner"}})
	expect(t, "symbols", e.filesWithSymbol("f"), []string{"inner/a.py"})
	uses := ask[[]client.Location](e, "textDocument/references", e.At("inner/a.py", at(0, 4)))
	paths := lines(uses, func(use client.Location) string { return e.Path(use.URI) })
	expect(t, "references", paths, []string{"inner/a.py", "b.py", "b.py"})

	renamed, err := e.Rename(t.Context(), "inner/a.py", at(0, 4), "longer")
	check(t, err)
	expect(t, "renamed", slices.Sorted(maps.Keys(renamed)), []string{"b.py", "inner/a.py"})
	expect(t, "once", renamed["inner/a.py"], "def longer(): pass\nlonger()\n")

	items := ask[[]wire.HierarchyItem](e, "textDocument/prepareCallHierarchy", e.At("b.py", at(1, 0)))
	expect(t, "callers", len(ask[[]wire.Call](e, "callHierarchy/incomingCalls", object{"item": items[0]})), 2)
}
