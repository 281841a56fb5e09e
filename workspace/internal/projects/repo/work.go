package repo

import (
	"context"
	"sync"

	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// Memo computes each of its values once. The zero Memo is ready, and safe for concurrent use.
type Memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]*memoized[V]
}

type memoized[V any] struct {
	once  sync.Once
	value V
}

// Get returns the value of a key.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.mu.Lock()
	entry := m.values[key]
	if entry == nil {
		if m.values == nil {
			m.values = map[K]*memoized[V]{}
		}
		entry = new(memoized[V])
		m.values[key] = entry
	}
	m.mu.Unlock()
	entry.once.Do(func() { entry.value = compute() })
	return entry.value
}

// Map converts items in parallel, and keeps their order.
func Map[T, R any](items []T, convert func(T) R) []R {
	results, _ := parallel.Map(context.Background(), 0, items, convert) // it fails only when its context ends
	return results
}

// Unique drops repeated items, and keeps the order of the rest.
func Unique[T comparable](items []T) []T {
	var unique []T
	seen := make(map[T]bool, len(items))
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			unique = append(unique, item)
		}
	}
	return unique
}
