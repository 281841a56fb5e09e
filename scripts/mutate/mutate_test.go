//go:build linux

package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

const module = `-- go.mod --
module example
go 1.26
-- sums/sums.go --
package sums
func Sign(n int) int {
	switch {
	case n < 0, n > 99: return -1
	case n == 7: return 1
	}
	if n == 0 { return 0 }
	return min(n, 1)
}
func Spin(n int) {
	for { if n > 0 { return } }
}
func Hoard(n int) (all [][]byte) {
	for { if len(all) == n { return }; all = append(all, make([]byte, 1<<28)) }
}
-- sums/sums_test.go --
package sums
import "testing"
func TestSign(t *testing.T) {
	t.Run("zero", func(t *testing.T) { if Sign(0) != 0 { t.Fail() } })
	t.Run("large", func(t *testing.T) { if Sign(100) != -1 { t.Fail() } })
	t.Run("broken", func(t *testing.T) { if Sign(7) != 7 { t.Fail() } })
}
func TestLoops(t *testing.T) { Spin(1); Hoard(0) }
`

func TestEachFate(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	s := &suite{root: t.TempDir(), scratch: t.TempDir(), folders: []string{"sums"}}
	check(txtar.Write(txtar.Parse([]byte(module)), s.root))
	conditions, overlay, err := instrument(s.root, s.scratch, s.folders)
	check(err)
	s.overlay = overlay
	check(s.record(t.Context(), conditions))
	got := s.failing
	for _, c := range conditions {
		v := s.judge(t.Context(), c)
		check(v.err)
		got = append(got, v.String())
	}
	want := []string{
		"TestSign/broken",
		"sums/sums.go:4: killed by TestSign/large: n < 0, n > 99",
		"sums/sums.go:5: never true: n == 7",
		"sums/sums.go:7: unnoticed in TestSign/zero: n == 0",
		"sums/sums.go:11: killed by a crash or a limit: n > 0",
		"sums/sums.go:14: killed by a crash or a limit: len(all) == n",
	}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("(-want +got)\n%s", difference)
	}
	if again := survivorsIn(strings.Join(got, "\n"), conditions); !slices.Equal(again, conditions[1:3]) {
		t.Errorf("a retry takes %v", again)
	}
}
