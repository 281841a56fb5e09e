package workspace_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

const shop = `
-- Shop/Payments.cs --
using System;
namespace Shop;

/// <summary>Takes money.</summary>
[Serializable]
public class PaymentService
{
    public PaymentService() {}

    /**
     * Charges once.
     */
    [Obsolete("old")] public bool Charge(int cents, // whole cents
        string note = "")
    {
        return true;
    }
    public bool Charge(decimal amount) => true;
    protected internal int first = 1, second = 2;
    public int Total { get; set; }
}
class Payment {}
class Repayment {}
class LatePayment : Payment
#if DEBUG
    , IDisposable
#endif
{}
-- tests/test_payment.py --
class Payment: pass
-- shop/orders.py --
import os
from shop import (a,
    b)

class Order:
    @staticmethod
    async def pay(amount: int,
                  ) -> bool:
        """Pays.

        At once.
        """
        return True

# The limit.
LIMIT = 10
-- src/lib.rs --
/// A till.
#[derive(Debug)]
pub struct Till<T> where T: Copy { cash: T }
-- geo.h --
// A point.
typedef struct point { int x, y; } point_t;
/* Twice n. */
#define TWICE(n) \
    ((n) * 2)
template <class T>
[[nodiscard]] T scale(T by /* factor */) noexcept { return by; }
-- Desk.pas --
unit Desk; {$IFDEF FPC} {$MODE DELPHI} {$ELSE} {$H+} {$ENDIF}
interface
type
  { A desk. }
  TDesk = class(TObject)
    FLeft, FTop: Integer;
    function Open(const Name: string; A, B: Integer): Boolean; virtual;
  end;
implementation
function TDesk.Open(const Name: string; A, B: Integer): Boolean;
var I: Integer;
begin
end;
end.
`

func TestFindRanks(t *testing.T) {
	v := view(t, shop)
	find := func(query string, filter workspace.Filter) []string {
		return describe(must(v.Find(ctx, query, filter)), cited)
	}
	expect(t, find("payment", everything), "Payment Shop/Payments.cs:22", "Payment tests/test_payment.py:1",
		"PaymentService Shop/Payments.cs:6", "PaymentService Shop/Payments.cs:8", "LatePayment Shop/Payments.cs:24", "Repayment Shop/Payments.cs:23")
	expect(t, find("pay serv", workspace.Filter{Kinds: []workspace.Kind{workspace.KindClass}}), "PaymentService Shop/Payments.cs:6")
	expect(t, find("order::PAY", everything), "pay shop/orders.py:7")
	expect(t, find("PaymentService.To", everything), "Total Shop/Payments.cs:20")
	expect(t, find("payment", workspace.Filter{Tests: workspace.OnlyTests}), "Payment tests/test_payment.py:1")
	expect(t, find("pay", workspace.Filter{Paths: []string{"!tests/", "!*.cs"}}), "pay shop/orders.py:7")
	expect(t, find("", workspace.Filter{Languages: []workspace.Language{workspace.Rust}}), "Till src/lib.rs:3", "cash src/lib.rs:3")
}

func TestBadFilters(t *testing.T) {
	v := view(t, shop)
	for _, c := range []struct {
		filter workspace.Filter
		want   error
	}{
		{workspace.Filter{ProjectID: "project:0"}, workspace.ErrProjectNotFound},
		{workspace.Filter{File: "../x.py"}, workspace.ErrFileNotFound},
		{workspace.Filter{Kinds: []workspace.Kind{"klass"}}, workspace.ErrInvalidFilter},
		{workspace.Filter{Tests: "some"}, workspace.ErrInvalidFilter},
	} {
		if _, err := v.Symbols(c.filter); !errors.Is(err, c.want) {
			t.Errorf("%+v gives %v", c.filter, err)
		}
	}
}

func TestLookup(t *testing.T) {
	v := view(t, shop)
	for target, want := range map[string]string{
		"PaymentService":                       "PaymentService Shop/Payments.cs:6",
		"paymentservice::total":                "Total Shop/Payments.cs:20",
		"PaymentService.Charge(int, string)":   "Charge Shop/Payments.cs:13",
		"Charge(decimal amount)":               "Charge Shop/Payments.cs:18",
		"Order.pay()":                          "pay shop/orders.py:7",
		"Till<T>":                              "Till src/lib.rs:3",
		"Shop/Payments.cs:16":                  "Charge Shop/Payments.cs:13",
		"Shop/Payments.cs:19:40":               "second Shop/Payments.cs:19",
		`C:\agent\work\shop\orders.py:13`:      "pay shop/orders.py:7",
		"TDesk.Open(string, Integer, Integer)": "Open Desk.pas:10",
		"lib.rs:3":                             "Till src/lib.rs:3",
		"Charge":                               "ambiguous target: Charge Shop/Payments.cs:13, Charge Shop/Payments.cs:18",
		"PaymentSrevice":                       "target not found: PaymentService Shop/Payments.cs:6, PaymentService Shop/Payments.cs:8",
		"Desk.pas:99":                          "target not found: ",
		"symbol:0000000000000000":              "target not found: ",
	} {
		symbol, err := v.Lookup(ctx, target, everything)
		got := cited(symbol)
		if refusal, is := errors.AsType[*workspace.TargetError](err); is {
			var candidates []string
			for _, candidate := range refusal.Candidates {
				candidates = append(candidates, cited(candidate))
			}
			got = refusal.Err.Error() + ": " + strings.Join(candidates, ", ")
		}
		if got != want {
			t.Errorf("%s is %q, want %q", target, got, want)
		}
	}
}

func TestSignaturesAndDocs(t *testing.T) {
	v := view(t, shop)
	for target, want := range map[string][]string{
		"PaymentService":      {"public class PaymentService", "<summary>Takes money.</summary>"},
		"Shop/Payments.cs:13": {`public bool Charge(int cents, string note = "")`, "Charges once."},
		"Shop/Payments.cs:18": {"public bool Charge(decimal amount)", ""},
		"LatePayment":         {"class LatePayment : Payment, IDisposable", ""},
		"second":              {"protected internal int second = 2", ""},
		"Total":               {"public int Total", ""},
		"Order.pay":           {"async def pay(amount: int) -> bool", "Pays.\n\nAt once."},
		"LIMIT":               {"LIMIT = 10", "The limit."},
		"Till":                {"pub struct Till<T> where T: Copy", "A till."},
		"TDesk":               {"TDesk = class(TObject)", "A desk."},
		"point":               {"typedef struct point", "A point."},
		"point_t":             {"typedef struct point point_t", "A point."},
		"TWICE":               {"#define TWICE(n)", "Twice n."},
		"scale":               {"template <class T> [[nodiscard]] T scale(T by) noexcept", ""},
		"FLeft":               {"FLeft: Integer", ""},
		"Desk.pas:1":          {"unit Desk", ""},
		"Desk.pas:7":          {"function Open(const Name: string; A, B: Integer): Boolean; virtual", ""},
		"Desk.pas:10":         {"function TDesk.Open(const Name: string; A, B: Integer): Boolean", ""},
	} {
		id := idOf(v, target)
		expect(t, []string{must(v.Symbol(id)).Signature, must(v.Doc(id))}, want...)
	}
}

func TestInspect(t *testing.T) {
	v := view(t, shop)
	pay := idOf(v, "Order.pay")
	expect(t, []string{must(v.Declaration(pay)).Text}, "    @staticmethod\n    async def pay(amount: int,\n                  ) -> bool:")
	around := must(v.Surroundings(pay))
	expect(t, append(around.Imports, cited(around.Owners[0])), "import os", "from shop import (a, b)", "Order shop/orders.py:5")
	expect(t, describe(must(v.Members(idOf(v, "Till"))), cited), "cash src/lib.rs:3")

	declared := must(v.Lookup(ctx, "Desk.pas:7", everything))
	body := must(v.Body(declared.ID))
	expect(t, []string{string(declared.Role), string(body.Symbol.Role), must(v.Symbol(declared.EntityID)).Citation, body.Text}, "declaration", "implementation", "Desk.pas:10",
		"function TDesk.Open(const Name: string; A, B: Integer): Boolean;\nvar I: Integer;\nbegin\nend;")
	expect(t, describe(must(v.Implementations(ctx, declared.ID)), cited), "Open Desk.pas:10")
}

func TestIDsSurviveEditsAndMoves(t *testing.T) {
	ids := func(source string) []string {
		return slices.Sorted(slices.Values(describe(must(view(t, "-- A.cs --\n"+source).Symbols(everything)), func(s workspace.Symbol) string {
			return s.ID + " " + s.EntityID + " " + s.QualifiedName
		})))
	}
	before := ids("class A { void F(int x) {} void F(ref int x) {} void F<T>(int x) {} void F(string s) {} } class B { void F(int x) {} }")
	expect(t, ids("class B { void F(int y) { F(1); } }\n\nclass A { void F(string s) {} void F<U>(int x) {}\nvoid F(ref int x) {} void F(int x) {} }"), before...)

	distinct := slices.CompactFunc(ids("class A { int x; int x; }"), func(a, b string) bool { return a[:23] == b[:23] })
	if len(distinct) != 3 {
		t.Errorf("exact duplicates share an ID: %v", distinct)
	}
}

func TestSnapshotRoundTrip(t *testing.T) {
	root := folder(t, shop+"-- broken.py --\ndef (\n")
	path := filepath.Join(t.TempDir(), "new", "index.json")
	check(must(workspace.Index(ctx, root, uncached)).WriteFile(path))
	read, v := must(workspace.ReadSnapshot(path)), viewOf(root)
	difference := cmp.Diff(
		[]any{v.Revision(), v.Projects(), must(v.Files(everything)).Collect(), must(v.Symbols(everything)).Collect(), must(v.Problems(ctx, everything)).Collect()},
		[]any{read.Revision(), slices.Collect(read.Projects()), slices.Collect(read.Files()), slices.Collect(read.Symbols()), slices.Collect(read.Problems())})
	if difference != "" {
		t.Error(difference)
	}

	for _, content := range []string{`{"format":2}`, `{"format":1,"symbols":[{"path":"x"}]}`, `{"format":1,"sym`} {
		check(os.WriteFile(path, []byte(content), 0o666))
		if _, err := workspace.ReadSnapshot(path); err == nil || !strings.Contains(err.Error(), "not a usable index") {
			t.Errorf("%s gives %v", content, err)
		}
	}
}
