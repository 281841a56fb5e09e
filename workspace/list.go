package workspace

import (
	"iter"
	"slices"
)

// List is an ordered answer whose records are made only when they are asked for,
// so that one page of a long answer is cheap. The zero List is empty.
type List[T any] struct {
	length int
	at     func(int) T
}

// listOf presents each of items as a record.
func listOf[E, T any](items []E, record func(E) T) List[T] {
	return List[T]{len(items), func(i int) T { return record(items[i]) }}
}

// Len returns the number of records.
func (l List[T]) Len() int { return l.length }

// At returns record i, which must be less than Len.
func (l List[T]) At(i int) T { return l.at(i) }

// All yields the records in order.
func (l List[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := 0; i < l.length && yield(l.at(i)); i++ {
		}
	}
}

// Collect returns all the records.
func (l List[T]) Collect() []T { return slices.AppendSeq(make([]T, 0, l.length), l.All()) }
