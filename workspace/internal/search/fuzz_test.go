package search

import "testing"

func FuzzQuestion(f *testing.F) {
	f.Add(`cannot open "a.db": 7`, `log("cannot open \"{name}\": %d")`)
	f.Add("Größe ändern ui", "größeÄndern\r\nUI")
	f.Fuzz(func(t *testing.T, written, text string) {
		q := parseQuestion(written)
		occurrences := q.scan(text)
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
