package parallel_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

func TestStreamKeepsOrderAndStaysALittleAhead(t *testing.T) {
	for _, count := range []int{0, 1, 5, 1000} {
		items := make([]int, count)
		for i := range items {
			items[i] = i
		}
		var started atomic.Int64
		var taken []int
		err := parallel.Stream(t.Context(), 3, items, func(i int) int { started.Add(1); return i }, func(i int) bool {
			taken = append(taken, i)
			return len(taken) < 200
		})
		if err != nil || !slices.Equal(taken, items[:min(count, 200)]) || started.Load() > 250 {
			t.Errorf("of %d items, %d were started and these taken: %v, %v", count, started.Load(), taken, err)
		}
	}
}

func TestPanicsReachTheCaller(t *testing.T) {
	inverse := func(n int) int { return 1 / n }
	for name, run := range map[string]func() error{
		"Map": func() error { _, err := parallel.Map(t.Context(), 2, []int{1, 0, 1}, inverse); return err },
		"Stream": func() error {
			return parallel.Stream(t.Context(), 2, []int{1, 0, 1}, inverse, func(int) bool { return true })
		},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if cause := fmt.Sprint(recover()); !strings.Contains(cause, "divide by zero") {
					t.Errorf("recovered %s", cause)
				}
			}()
			t.Errorf("it returned %v", run())
		})
	}
}
