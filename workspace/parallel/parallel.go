// Package parallel runs numbered jobs on several goroutines.
//
// It is engine, not library: nothing here is promised to other modules.
package parallel

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
)

// Threads is the number of goroutines that share a piece of work. Zero means one for each processor.
type Threads int

// Count returns the number of goroutines.
func (t Threads) Count() int {
	if t <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return int(t)
}

// For calls job with every number below count, starting them in order. It stops early only when ctx ends.
// A panic in a job is raised again in the caller, where it can be recovered.
func (t Threads) For(ctx context.Context, count int, job func(i int)) error {
	var next atomic.Int64
	share := func() (finished struct{}) {
		for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
			job(i)
		}
		return finished
	}
	var workers sync.WaitGroup
	outcomes := make([]func() struct{}, min(t.Count(), count))
	for worker := range outcomes {
		workers.Go(func() { outcomes[worker] = attempt(share) })
	}
	workers.Wait()
	for _, outcome := range outcomes {
		outcome()
	}
	return ctx.Err()
}

// Map returns the result of job for each of items.
func Map[T, R any](ctx context.Context, t Threads, items []T, job func(T) R) ([]R, error) {
	results := make([]R, len(items))
	err := t.For(ctx, len(items), func(i int) { results[i] = job(items[i]) })
	return results, err
}

// Stream is Map for results that are too many to keep: it hands them to take in order,
// while it works a little ahead, until take returns false.
func Stream[T, R any](ctx context.Context, t Threads, items []T, job func(T) R, take func(R) bool) error {
	type task struct {
		item T
		done chan func() R // gives the result, or raises the job's panic
	}
	ahead := min(16*t.Count(), len(items))
	queue, pending := make(chan task, ahead), make([]chan func() R, ahead)
	var workers sync.WaitGroup
	for range min(t.Count(), ahead) {
		workers.Go(func() {
			for next := range queue {
				next.done <- attempt(func() R { return job(next.item) })
			}
		})
	}
	defer func() {
		close(queue)
		for range queue {
		}
		workers.Wait()
	}()
	for i := 0; i < len(items)+ahead && ctx.Err() == nil; i++ {
		slot := &pending[i%ahead]
		if i >= ahead && !take((<-*slot)()) {
			return nil
		}
		if i < len(items) {
			*slot = make(chan func() R, 1)
			queue <- task{items[i], *slot}
		}
	}
	return ctx.Err()
}

// attempt does some work now, and returns a function that gives its result or raises its panic on another goroutine.
func attempt[R any](work func() R) (outcome func() R) {
	defer func() {
		if cause := recover(); cause != nil {
			failure := fmt.Sprintf("%v\n%s", cause, debug.Stack())
			outcome = func() R { panic(failure) }
		}
	}()
	result := work()
	return func() R { return result }
}

// Gather joins what a job finds for each of items, in their order. It stops at no error, and returns the first.
func Gather[T, R any](ctx context.Context, threads Threads, items []T, job func(T) ([]R, error)) ([]R, error) {
	errs := make([]error, len(items))
	found := make([][]R, len(items))
	err := threads.For(ctx, len(items), func(i int) { found[i], errs[i] = job(items[i]) })
	return slices.Concat(found...), cmp.Or(err, cmp.Or(errs...))
}
