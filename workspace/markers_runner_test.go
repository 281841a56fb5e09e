package workspace_test

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// markedCart takes one directive in its header, and one in a comment.
const markedCart = `HEADER
-- cart.py --
class Cart:
    def __init__(self): ...
    def add(self): ...
    def drop(self, note): ...
def fill(other):
    cart = Cart(); cart.add(); other.drop("text")  #@ loc filling; COMMENT
-- test_cart.py --
from cart import fill
def test_fill(): fill(None)
`

func runCart(t *testing.T, header, comment string) string {
	archive := strings.NewReplacer("HEADER", header, "COMMENT", comment).Replace(markedCart)
	return strings.Join(runMarkers(t.TempDir(), txtar.Parse([]byte(archive))), "\n")
}

func TestRunnerPrintsTheDirectiveThatWouldHold(t *testing.T) {
	const added = "trace add callers -> .; trace add references -> ."
	for wrong, right := range map[string]string{
		"def add -> Cart.drop":          "def add -> add",
		"def add -> add sound_partial":  "def add -> add",
		"def cart#2 -> ?":               "def cart#2 -> .",
		"ref . add -> cart.py:4":        "def . add -> add",
		"noref filling add -> Cart.add": "def filling add -> add",
		"noref text -> add":             "none text",
		"unproven text":                 "none text",
		"unproven add":                  "def add -> add",
		"unresolved drop external":      "unresolved drop unknown-receiver",
		"none Cart":                     "def Cart -> Cart",
		"use add read":                  "use add call",
		"invokes Cart -> -":             "invokes Cart -> __init__",
		"typeof cart -> -":              "typeof cart -> Cart",
		"offers a^dd -> add|drop":       "offers a^dd -> add",
		"trace drop callers -> .":       "trace drop callers -> . sound_partial undecided",
		"caller add <- fill":            added,
		"nocaller add <- .":             added,
		"settled drop":                  "trace drop callers -> . sound_partial undecided",
		"proven drop":                   "trace drop callers -> . sound_partial undecided",
		"live add":                      "trace add callers -> .",
		"live add <- fill":              added,
		"implementations add -> drop":   "implementations add -> -",
		"selects add -> fill":           "selects add -> test_fill",
		"spares add -> test_fill":       "selects add -> test_fill",
		"symbol cart.py:3 drop":         "symbol cart.py:3 add",
		"nosymbol add":                  "symbol cart.py:3 add",
		"qualified add add":             "qualified add cart.Cart.add",
		"skipped cart.py":               "indexed cart.py",
	} {
		expect(t, []string{runCart(t, "", wrong)}, "8: "+wrong+"\nfound: "+right)
		expect(t, []string{runCart(t, "", right)}, "")
	}
}

func TestRunnerRefusesWhatItCannotUnderstand(t *testing.T) {
	for wrong, message := range map[string]string{
		"guess":                    "there is no such directive",
		"def filling add":          "the form is def PLACE NAME -> TARGETS [RESOLUTION [REASON]]",
		"caller add -> filling":    "the form is caller TARGET <- PLACE",
		"unproven drop":            "a directive in the header must name its place",
		"none filling txet":        "the line has no txet",
		"noref filling add -> odd": "odd is no label, and 0 symbols are called so",
		"nocaller add <- a.py:1":   "the archive has no line a.py:1",
		"live filling":             "no symbol is declared at cart.py:6",
		"skipped a.py":             "the archive has no such file",
	} {
		expect(t, []string{runCart(t, wrong, "clean")}, "1: "+wrong+": "+message)
	}
	expect(t, []string{runCart(t, "", "")}, "1: the archive asserts nothing")
}

func TestRunnerWantsProblemsClaimed(t *testing.T) {
	failures := runMarkers(t.TempDir(), txtar.Parse([]byte("-- a.py --\ndef f(): ...  #@ clean\nx = )\n")))
	if len(failures) != 2 || !strings.Contains(failures[1], "unclaimed: problem a.py:2 syntax-error") {
		t.Errorf("the failures are %q", failures)
	}
}
