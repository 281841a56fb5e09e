package cache

import (
	"cmp"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// Referents stand in for what is no plain data.
type Referents interface {
	// Key returns the number that is stored in place of a pointer, which may be nil.
	Key(pointer any) uint64
	// Pointer is the inverse of Key.
	Pointer(key uint64) any
	// New returns a pointer to a zero value of the type that an interface holds.
	New() any
}

// Encode appends the value that from points to, at a multiple of the alignment. It may hold numbers, strings, slices,
// arrays, structs and maps by string. Its pointers and interfaces are left out unless there are referents.
func Encode(data []byte, from any, referents Referents) []byte {
	c := codec{data: data, referents: referents}
	c.pointee(from)
	c.align()
	return c.data
}

// Decode reads the value with which data begins. What it reads points into data.
func Decode(data []byte, into any, referents Referents) {
	c := codec{data: data, reading: true, referents: referents}
	c.pointee(into)
}

// A coder stores the value of one type at an address. It is made once, as reflection on each value is slow.
type coder func(c *codec, address unsafe.Pointer)

var coders sync.Map // reflect.Type -> coder

// pointee stores the value that a pointer points to.
func (c *codec) pointee(of any) {
	pointer := reflect.ValueOf(of)
	t := pointer.Type().Elem()
	code, isKnown := coders.Load(t)
	if !isKnown {
		code, _ = coders.LoadOrStore(t, coderOf(t))
	}
	code.(coder)(c, pointer.UnsafePointer())
}

func coderOf(t reflect.Type) coder {
	// The gaps between a struct's fields hold anything, and would make equal values differ.
	if size := t.Size(); isFlat(t) && t.Kind() != reflect.Struct {
		return func(c *codec, address unsafe.Pointer) { c.memory(unsafe.Slice((*byte)(address), size)) }
	}
	switch t.Kind() {
	case reflect.String:
		return func(c *codec, address unsafe.Pointer) { c.strings((*string)(address)) }
	case reflect.Struct:
		return structCoder(t)
	case reflect.Array:
		return elementsCoder(t.Elem()).times(t.Len())
	case reflect.Slice:
		return sliceCoder(t)
	case reflect.Map:
		return func(c *codec, address unsafe.Pointer) { c.table(reflect.NewAt(t, address).Elem()) }
	case reflect.Pointer, reflect.Interface:
		return func(c *codec, address unsafe.Pointer) { c.referent(reflect.NewAt(t, address).Elem()) }
	}
	panic("a " + t.String() + " is no plain data")
}

func structCoder(t reflect.Type) coder {
	fields, offsets := make([]coder, t.NumField()), make([]uintptr, t.NumField())
	for i := range fields {
		fields[i], offsets[i] = coderOf(t.Field(i).Type), t.Field(i).Offset
	}
	return func(c *codec, address unsafe.Pointer) {
		for i, field := range fields {
			field(c, unsafe.Add(address, offsets[i]))
		}
	}
}

// elements stores values of one type that lie side by side.
type elements func(c *codec, first unsafe.Pointer, count int)

func elementsCoder(t reflect.Type) elements {
	// A type may hold a slice of itself.
	element, size := sync.OnceValue(func() coder { return coderOf(t) }), int(t.Size())
	return func(c *codec, first unsafe.Pointer, count int) {
		for i := range count {
			element()(c, unsafe.Add(first, i*size))
		}
	}
}

func (e elements) times(count int) coder {
	return func(c *codec, address unsafe.Pointer) { e(c, address, count) }
}

func sliceCoder(t reflect.Type) coder {
	const long = 256 // bytes
	type header struct {
		first           unsafe.Pointer
		count, capacity int
	}
	each, isWhole, size := elementsCoder(t.Elem()), isFlat(t.Elem()), int(t.Elem().Size())
	return func(c *codec, address unsafe.Pointer) {
		slice := (*header)(address)
		first, count := slice.first, c.length(slice.count)
		switch {
		case count == 0:
			return
		case isWhole && c.lists != nil && count*size >= long:
			first = c.lists.span(first, count*size, alignment)
		case isWhole:
			first = c.span(first, count*size, alignment)
		case c.reading:
			first = reflect.MakeSlice(t, count, count).UnsafePointer()
			fallthrough
		default:
			each(c, first, count)
		}
		if c.reading {
			*slice = header{first, count, count}
		}
	}
}

// table stores a map in the order of its keys.
func (c *codec) table(v reflect.Value) {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return cmp.Compare(a.String(), b.String()) })
	count := c.length(len(keys))
	if c.reading && count > 0 {
		v.Set(reflect.MakeMapWithSize(v.Type(), count))
	}
	for i := range count {
		key, value := reflect.New(v.Type().Key()), reflect.New(v.Type().Elem())
		if !c.reading {
			key.Elem().Set(keys[i])
			value.Elem().Set(v.MapIndex(keys[i]))
		}
		c.pointee(key.Interface())
		c.pointee(value.Interface())
		if c.reading {
			v.SetMapIndex(key.Elem(), value.Elem())
		}
	}
}

func (c *codec) referent(v reflect.Value) {
	if c.referents == nil {
		return
	}
	if v.Kind() == reflect.Pointer {
		key := c.referents.Key(v.Interface())
		plain(c, &key)
		if c.reading {
			v.Set(reflect.ValueOf(c.referents.Pointer(key)))
		}
		return
	}
	isNil := v.IsNil()
	plain(c, &isNil)
	if isNil {
		return
	}
	if c.reading {
		v.Set(reflect.ValueOf(c.referents.New()))
	}
	c.pointee(v.Interface())
}

// isFlat reports whether a type holds no pointer.
func isFlat(t reflect.Type) bool {
	if t.Kind() == reflect.Array {
		return isFlat(t.Elem())
	}
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if !isFlat(t.Field(i).Type) {
			return false
		}
	}
	return t.Kind() == reflect.Struct || t.Kind() <= reflect.Complex128
}
