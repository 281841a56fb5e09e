package render

import (
	"strings"
	"testing"
)

func FuzzStack(f *testing.F) {
	f.Add("  File \"a.py\", line 2, in f\n   at A.<B>d__1.MoveNext() in C:\\a.cs:line 3\n#1 0x1 in f(int) a.cpp:4:1")
	f.Fuzz(func(t *testing.T, text string) {
		for _, found := range parseStack(text) {
			if !strings.Contains(text, found.path) || found.line < 0 {
				t.Fatalf("%+v is not in the text", found)
			}
		}
	})
}
