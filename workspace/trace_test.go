package workspace_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

const stores = `
-- store.py --
class Store:
    def save(self): ...
    def lonely(self): ...

class Disk(Store):
    def __init__(self, path): ...
    def save(self):
        super().save()
        print(helper())

def helper(): ...
def callback(): ...
-- app.py --
from store import Disk, Store, helper as aid, callback

def run(store: Store, unknown):
    unknown.save()
    store.save()
    Disk("x").save()
    aid()
    return callback
-- tests/test_app.py --
from store import Disk
Disk("y").save()
`

// traced returns the items of a trace, then its verdict.
func traced(v *workspace.View, target string, relation workspace.RelationKind, filter workspace.Filter) []string {
	trace := must(v.Trace(ctx, idOf(v, target), relation, filter))
	return append(describe(trace.Items, func(r workspace.Relation) string {
		return strings.TrimSpace(fmt.Sprintln(r.Citation, r.Name, r.Resolution, r.Reason))
	}), fmt.Sprint(trace.Resolution, " ", trace.Undecided, trace.Reasons))
}

func TestIncomingTraces(t *testing.T) {
	v := view(t, stores)
	expect(t, traced(v, "Disk.save", workspace.Callers, everything),
		"app.py:6 save complete", "tests/test_app.py:2 save complete", "app.py:5 save sound_partial dispatch",
		"app.py:4 save unresolved unknown-receiver", "sound_partial 1 [dispatch undecided]")
	expect(t, traced(v, "Disk.save", workspace.Callers, workspace.Filter{Tests: workspace.OnlyTests}),
		"tests/test_app.py:2 save complete", "sound_partial 0 [dispatch undecided]")
	expect(t, traced(v, "Store.lonely", workspace.Callers, everything), "complete 0 []")
	expect(t, traced(v, "callback", workspace.Callers, everything), "sound_partial 0 [used-as-value]")
	expect(t, traced(v, "helper", workspace.UsedBy, everything), "app.py:7 aid complete", "store.py:9 helper complete", "complete 0 []")
	expect(t, traced(v, "callback", workspace.References, everything),
		"app.py:1 callback complete", "app.py:8 callback complete", "sound_partial 0 [used-as-value]")
	for _, target := range []string{"Disk", "Disk.__init__"} {
		expect(t, traced(v, target, workspace.Callers, everything)[:2], "app.py:6 Disk complete", "tests/test_app.py:2 Disk complete")
	}
}

func TestDamageNearAUseWithholdsProof(t *testing.T) {
	v := view(t, stores+"-- far.py --\ndef (\n-- near.py --\ndef ( helper\n")
	expect(t, must(v.Trace(ctx, idOf(v, "Store.lonely"), workspace.Callers, everything)).Reasons)
	expect(t, must(v.Trace(ctx, idOf(v, "helper"), workspace.Callers, everything)).Reasons[:1], "damaged-file")
}

func TestOutgoingTraces(t *testing.T) {
	v := view(t, stores)
	expect(t, traced(v, "run", workspace.Callees, everything),
		"app.py:5 save complete", "app.py:6 Disk complete", "app.py:6 save complete", "app.py:7 aid complete",
		"app.py:4 save unresolved unknown-receiver", "sound_partial 1 [undecided]")
	expect(t, traced(v, "Disk", workspace.Uses, everything),
		"store.py:5 Store complete", "store.py:8 save complete", "store.py:9 helper complete",
		"store.py:8 super unresolved external", "store.py:9 print unresolved external", "complete 0 []")
	expect(t, traced(v, "Disk", workspace.Inherits, everything), "store.py:5 Store complete", "complete 0 []")
	expect(t, traced(v, "Disk", workspace.Implements, everything), "complete 0 []")
	expect(t, describe(must(v.Implementations(ctx, idOf(v, "Store"))), cited), "Disk store.py:5")
	expect(t, describe(must(v.Implementations(ctx, idOf(v, "Store.save"))), cited), "save store.py:7")
}

func TestRecordsOfUses(t *testing.T) {
	v := view(t, stores)
	helper := must(v.Lookup(ctx, "app.py:7:5", everything))
	r := must(v.Trace(ctx, helper.ID, workspace.Callers, everything)).Items.At(0)
	expect(t, []string{r.SourceID, r.SourceName, r.TargetID, r.EntityID, r.TargetName, r.Target, r.Text, fmt.Sprint(r.Range)},
		idOf(v, "run"), "app.run", helper.ID, helper.EntityID, "store.helper", "store.py:11", "aid()", "{{6 4} {6 7}}")

	var withoutIDs []string
	for reference, err := range v.References(ctx, workspace.Filter{File: "app.py"}) {
		if must(reference, err).Target != "" && reference.TargetID == "" {
			withoutIDs = append(withoutIDs, reference.Name+" "+reference.Target)
		}
	}
	expect(t, withoutIDs, "store store.py:1", "unknown app.py:3", "store app.py:3")

	counts := must(v.ResolutionCounts(ctx))[0]
	expect(t, []string{fmt.Sprint(counts.Language, counts.Resolutions[workspace.Unresolved], counts.Reasons)}, "python3 map[external:2 unknown-receiver:1]")
}
