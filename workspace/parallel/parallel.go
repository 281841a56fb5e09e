// Package parallel runs numbered jobs on several goroutines.
//
// It is engine, not library: nothing here is promised to other modules.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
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
	var (
		next    atomic.Int64
		failure atomic.Pointer[string]
		workers sync.WaitGroup
	)
	for range min(t.Count(), count) {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.CompareAndSwap(nil, new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
				}
			}()
			for ctx.Err() == nil {
				i := int(next.Add(1)) - 1
				if i >= count {
					return
				}
				job(i)
			}
		})
	}
	workers.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
	return ctx.Err()
}

// Map returns the result of job for each of items.
func Map[T, R any](ctx context.Context, t Threads, items []T, job func(T) R) ([]R, error) {
	results := make([]R, len(items))
	err := t.For(ctx, len(items), func(i int) { results[i] = job(items[i]) })
	return results, err
}

// Stream is Map for results that are too many to keep: it hands them to take in order, working only
// a little ahead, until take returns false.
func Stream[T, R any](ctx context.Context, t Threads, items []T, job func(T) R, take func(R) bool) error {
	batch := 32 * t.Count()
	for start := 0; start < len(items); start += batch {
		results, err := Map(ctx, t, items[start:min(start+batch, len(items))], job)
		if err != nil {
			return err
		}
		for _, result := range results {
			if !take(result) {
				return nil
			}
		}
	}
	return ctx.Err()
}
