package search

import (
	"strings"
	"testing"
)

func FuzzQuestion(f *testing.F) {
	f.Add(`cannot open "a.db": 7`, `log("cannot open \"{name}\": %d")`)
	f.Add("Größe ändern ui", "größeÄndern\r\nUI")
	f.Add("ui get close", "........ ui ......... get .......... close ..... ui get close")
	f.Fuzz(func(t *testing.T, written, text string) {
		q := parseQuestion(written)
		occurrences := q.scan(text)
		for _, term := range q.terms {
			at := strings.Index(text, term.stem)
			if at >= 0 && at+3 <= len(text) && q.sieve.next(text, max(0, at-len(written)%8)) > at {
				t.Fatalf("the sieve passes over %q at %d", term.stem, at)
			}
		}
		if at := strings.Index(text, written); written != "" && at >= 0 && indexAll(text, written)[0] != uint32(at) {
			t.Fatalf("the phrase is first at %d", at)
		}
		for i, o := range occurrences {
			if int(o.End) > len(text) || i > 0 && o.Start < occurrences[i-1].Start {
				t.Fatalf("%v is out of place", o)
			}
		}
		for _, p := range q.printers(text, occurrences) {
			if p.own > p.spelled || p.spelled > len(written) {
				t.Fatalf("%+v spells too much of %q", p, written)
			}
		}
	})
}
