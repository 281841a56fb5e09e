package report_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"github.com/scip-code/scip/bindings/go/scip"
	"google.golang.org/protobuf/proto"

	"github.com/codinglanguage-mapper/mapper/protocol/report"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

var roots = flag.String("roots", "../../testdata/sample", "the `FOLDERS` to export and read back, joined by commas")

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exported(t *testing.T, root string) (*workspace.View, []byte) {
	ws, err := workspace.Open(t.Context(), root, workspace.Options{Cache: "off"})
	check(t, err)
	var index bytes.Buffer
	check(t, report.SCIP(t.Context(), &index, ws.Latest(), "1.0"))
	return ws.Latest(), index.Bytes()
}

func placeOf(path string, o *scip.Occurrence) string {
	r, _ := o.SourceRange()
	return fmt.Sprintf("%s:%d:%d", path, r.Start.Line+1, r.Start.Character)
}

const defines = int32(scip.SymbolRole_Definition | scip.SymbolRole_ForwardDefinition)

// readBack holds an index to the rules of SCIP and to the workspace's own references.
func readBack(t *testing.T, view *workspace.View, data []byte) *scip.Index {
	var index scip.Index
	check(t, proto.Unmarshal(data, &index))
	streamed := 0
	visitor := scip.IndexVisitor{VisitDocument: func(context.Context, *scip.Document) error { streamed++; return nil }}
	check(t, visitor.ParseStreaming(t.Context(), bytes.NewReader(data)))
	if streamed != view.Overview().Files || index.Metadata.ToolInfo.Version != "1.0" {
		t.Errorf("%d documents under %v", streamed, index.Metadata)
	}

	described, defined, used := map[string]int{}, map[string][]string{}, map[string][]string{}
	for _, d := range index.Documents {
		key := func(symbol string) string {
			if _, err := scip.ParseSymbol(symbol); err != nil {
				t.Error(err)
			} else if scip.IsLocalSymbol(symbol) {
				return d.RelativePath + " " + symbol
			}
			return symbol
		}
		for _, information := range d.Symbols {
			described[key(information.Symbol)]++
		}
		for _, o := range d.Occurrences {
			place := placeOf(d.RelativePath, o)
			if o.SymbolRoles&defines != 0 {
				defined[key(o.Symbol)] = append(defined[key(o.Symbol)], place[:strings.LastIndex(place, ":")])
			} else {
				used[place] = append(used[place], key(o.Symbol))
			}
		}
	}
	for symbol := range defined {
		if described[symbol] != 1 {
			t.Errorf("%s is described %d times", symbol, described[symbol])
		}
	}
	compareReferences(t, view, defined, used)
	return &index
}

func compareReferences(t *testing.T, view *workspace.View, defined, used map[string][]string) {
	proven, kept := map[string]bool{}, 0
	for r, err := range view.References(t.Context(), workspace.Filter{}) {
		check(t, err)
		if r.Resolution != workspace.Complete {
			continue
		}
		place := fmt.Sprintf("%s:%d", r.Citation, r.Range.Start.Character)
		proven[place] = true
		if slices.ContainsFunc(used[place], func(symbol string) bool { return slices.Contains(defined[symbol], r.Target) }) {
			kept++
		} else if r.EntityID != "" || len(used[place]) > 0 || strings.HasPrefix(r.Target, r.Path+":") {
			t.Errorf("%s at %s leads to %v, not to %s", r.Name, place, used[place], r.Target)
		}
	}
	for place := range used {
		if !proven[place] {
			t.Errorf("the reference at %s is not proven", place)
		}
	}
	t.Logf("%d symbols; %d of %d proven references", len(defined), kept, len(proven))
}

func TestSCIPIsReadBack(t *testing.T) {
	for root := range strings.SplitSeq(*roots, ",") {
		t.Run(filepath.Base(root), func(t *testing.T) {
			view, data := exported(t, root)
			readBack(t, view, data)
			if _, again := exported(t, root); !bytes.Equal(data, again) {
				t.Error("a second export differs")
			}
		})
	}
}

func TestSCIPOccurrences(t *testing.T) {
	root := t.TempDir()
	archive := txtar.Parse([]byte(`
-- a b.cpp --
struct Base { virtual int get(); };
struct Box : Base { int get() override; bool operator<(Box); };
int Box::get() { return 1; }
void put(int); void put(char);
-- app.py --
import 店
from vendor import Mixin
class Cached(Mixin, 店.Store): ...
"𠮷", 店.Store().save(), Cached().save(), other.save()
lambda x: x, lambda x: x
-- 店.py --
class Store:
    def save(self): ...
`))
	check(t, txtar.Write(archive, root))
	view, data := exported(t, root)
	var got strings.Builder
	for _, d := range readBack(t, view, data).Documents {
		for _, o := range d.Occurrences {
			fmt.Fprintln(&got, placeOf(d.RelativePath, o), scip.SymbolRole(o.SymbolRoles), o.Symbol)
		}
		for _, information := range d.Symbols {
			for _, link := range information.Relationships {
				fmt.Fprintln(&got, information.Symbol, "implements", link.Symbol)
			}
		}
	}
	brief := strings.NewReplacer("codinglanguage-mapper workspace workspace "+view.Revision()+" ", "", "UnspecifiedSymbolRole", "-", "`", "'")
	masked := regexp.MustCompile(`[0-9a-f]{16}`).ReplaceAllString(brief.Replace(got.String()), "ID")
	if diff := cmp.Diff(wantedOccurrences, masked); diff != "" {
		t.Error(diff)
	}
}

// The doubtful Cached().save() and the unresolved other.save() are not here.
const wantedOccurrences = `a b.cpp:1:0 Definition 'a b.cpp':
a b.cpp:1:7 Definition Base#
a b.cpp:1:26 Definition Base#get().
a b.cpp:2:7 Definition Box#
a b.cpp:2:13 - Base#
a b.cpp:2:24 ForwardDefinition Box#get().
a b.cpp:2:45 Definition Box#'operator<'().
a b.cpp:2:55 - Box#
a b.cpp:3:4 - Box#
a b.cpp:3:9 Definition Box#get().
a b.cpp:4:5 Definition put(ID).
a b.cpp:4:20 Definition put(ID).
Box# implements Base#
Box#get(). implements Base#get().
app.py:1:0 Definition 'app.py':
app.py:1:7 Import '店.py':
app.py:3:6 Definition app/Cached#
app.py:3:20 ReadAccess '店.py':
app.py:3:22 - '店'/Store#
app.py:4:5 ReadAccess '店.py':
app.py:4:7 - '店'/Store#
app.py:4:15 - '店'/Store#save().
app.py:4:23 - app/Cached#
app.py:5:7 Definition local 0
app.py:5:10 ReadAccess local 0
app.py:5:20 Definition local 1
app.py:5:23 ReadAccess local 1
app/Cached# implements '店'/Store#
店.py:1:0 Definition '店.py':
店.py:1:6 Definition '店'/Store#
店.py:2:8 Definition '店'/Store#save().
`
