package workspace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

const site = ".venv/lib/python3.12/site-packages/"

const shelfUser = `
-- .venv/pyvenv.cfg --
-- ` + site + `shelf-1.4.dist-info/RECORD --
-- app.py --
import shelf
class Book(shelf.Thing):
    def close(self): ...
shelf.take()
`

const shelfModule = "class Thing:\n    def close(self): ...\ndef take(): ...\n"

func libraryUses(v *workspace.View) (lines []string) {
	for _, r := range referencesOf(v, everything) {
		if r.Library != nil {
			lines = append(lines, fmt.Sprint(r.Citation, " ", r.Resolution, " ", r.Reason, " ", *r.Library))
		}
	}
	return lines
}

func TestARunningWorkspaceNoticesAnInstalledLibrary(t *testing.T) {
	root := folder(t, shelfUser)
	w := must(workspace.Open(ctx, root, uncached))
	before := w.Latest()
	expect(t, libraryUses(before))

	write(root, site+"shelf.py", shelfModule)
	after := must(w.View(ctx))
	expect(t, libraryUses(after),
		"app.py:1 unresolved external {shelf 1.4 shelf}",
		"app.py:2 unresolved external {shelf 1.4 shelf}",
		"app.py:2 unresolved external {shelf 1.4 shelf.Thing}",
		"app.py:4 unresolved external {shelf 1.4 shelf}",
		"app.py:4 unresolved external {shelf 1.4 shelf.take}")
	write(root, ".venv/notes.txt", "")
	if after.Revision() == before.Revision() || must(w.View(ctx)) != after {
		t.Error("the revision must change with the library, and only then")
	}
}

func TestAnOverrideNamesTheLibrarysMember(t *testing.T) {
	v := view(t, shelfUser+"-- "+site+"shelf.py --\n"+shelfModule)
	ways := must(v.Trace(ctx, idOf(v, "Book.close"), workspace.Callers, everything)).Items
	expect(t, describe(ways, func(r workspace.Relation) string { return r.Via + ": " + r.Note }),
		"outside: overrides shelf.Thing.close")
}

func TestTheIDOfAnOutsideSymbolOutlivesItsView(t *testing.T) {
	root := folder(t, shelfUser+"-- "+site+"shelf.py --\n"+shelfModule)
	found := must(viewOf(root).LookupOutside(ctx, "app.py:4:7"))
	expect(t, []string{must(viewOf(root).Symbol(found.ID)).Signature}, "def take()")
}

func TestAHugeModuleCostsOneProblem(t *testing.T) {
	root := folder(t, shelfUser+"import huge\nhuge.anything()\n-- "+site+"shelf.py --\n"+shelfModule)
	write(root, site+"huge.py", "")
	check(os.Truncate(filepath.Join(root, site, "huge.py"), 33<<20))
	v := viewOf(root)
	uses := strings.Join(libraryUses(v), "\n")
	found := must(v.Check(ctx, workspace.CheckScope{All: true}, everything))
	_, problems := v.Libraries()
	if !strings.Contains(uses, "shelf.take") || found.Errors > 0 || len(problems) != 1 {
		t.Errorf("got %d errors, the problems %v, and the uses\n%s", found.Errors, problems, uses)
	}
}

// A view reads a header once, so it knows what was written after the search only if that did not open it.
func TestFindingACppFunctionOpensNoHeader(t *testing.T) {
	root := folder(t, `
-- .library/text.h --
-- page.h --
#include <text.h>
struct Page { void add(Text); void add(Image); void clear(Range); };
void print(Text);
-- page.cpp --
#include "page.h"
void Page::add(Text text) {}
void Page::add(Image image) {}
void Page::clear(const Range range) {}
void print(Text text) {}
`)
	options := uncached
	options.LibraryFolders = []string{filepath.Join(root, ".library")}
	v := must(workspace.Open(ctx, root, options)).Latest()
	for _, name := range []string{"add", "clear", "print"} {
		must(v.Find(ctx, name, everything))
	}
	write(root, ".library/text.h", "class Text {};\n")
	if len(libraryUses(v)) == 0 {
		t.Error("the header was read before a use reached it")
	}
}
