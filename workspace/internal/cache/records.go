package cache

import (
	"encoding/binary"
	"io"
	"os"
	"reflect"
	"sync"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// A third file has the records of the graph: its data, and then their checksum.
const graphSuffix = ".graph"

// LoadGraph returns the values that SaveGraph was given, for Decode, or nil. It may overlap with Load and Save.
func (s *Store) LoadGraph() []byte {
	if s == nil {
		return nil
	}
	file := s.open(graphSuffix)
	defer file.Close()
	if data, intact := file.table(); intact {
		return data
	}
	return nil
}

// SaveGraph stores the plain data that some values point to, one after the other.
func (s *Store) SaveGraph(values []any) {
	if s == nil || os.MkdirAll(s.folder, 0o700) != nil {
		return
	}
	defer s.trim()
	_ = write(s.stem+graphSuffix, func(out io.Writer) error {
		var data []byte
		length, checksum := 0, xxh3.New()
		for _, value := range values {
			data = Encode(data[:0], value, nil)
			length += len(data)
			if _, err := io.MultiWriter(out, checksum).Write(data); err != nil {
				return err
			}
		}
		return writeFooter(out, length, checksum.Sum64())
	})
}

// writeTable writes data and the footer by which part.table finds them.
func writeTable(out io.Writer, data []byte) error {
	if _, err := out.Write(data); err != nil {
		return err
	}
	return writeFooter(out, len(data), xxh3.Hash(data))
}

func writeFooter(out io.Writer, length int, checksum uint64) error {
	return binary.Write(out, binary.LittleEndian, [...]uint64{uint64(length), checksum})
}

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
// arrays and structs, and with referents also pointers and interfaces.
func Encode(data []byte, from any, referents Referents) []byte {
	c := codec{data: data}
	c.value(reflect.ValueOf(from).Elem(), referents)
	return append(c.data, make([]byte, -len(c.data)&(alignment-1))...)
}

// Decode reads the value with which data begins, and returns what follows it. What it reads points into data.
func Decode(data []byte, into any, referents Referents) (rest []byte) {
	c := codec{data: data, reading: true}
	c.value(reflect.ValueOf(into).Elem(), referents)
	return data[c.at+-c.at&(alignment-1):]
}

func (c *codec) value(v reflect.Value, referents Referents) {
	t, address := v.Type(), v.Addr().UnsafePointer()
	if isFlat(t) {
		c.memory(unsafe.Slice((*byte)(address), t.Size()))
		return
	}
	v = reflect.NewAt(t, address).Elem() // An unexported field is stored too.
	switch t.Kind() {
	case reflect.String:
		c.strings((*string)(address))
	case reflect.Struct:
		for i := range v.NumField() {
			c.value(v.Field(i), referents)
		}
	case reflect.Array:
		c.elements(v, referents)
	case reflect.Slice:
		c.slice(v, referents)
	case reflect.Pointer:
		key := referents.Key(v.Interface())
		plain(c, &key)
		if c.reading {
			v.Set(reflect.ValueOf(referents.Pointer(key)))
		}
	case reflect.Interface:
		c.held(v, referents)
	default:
		panic("a " + t.String() + " is no plain data")
	}
}

func (c *codec) elements(v reflect.Value, referents Referents) {
	for i := range v.Len() {
		c.value(v.Index(i), referents)
	}
}

func (c *codec) slice(v reflect.Value, referents Referents) {
	count, element := c.length(v.Len()), v.Type().Elem()
	switch {
	case count == 0:
	case isFlat(element):
		start := c.span(v.UnsafePointer(), count*int(element.Size()), alignment)
		if c.reading {
			v.Set(reflect.SliceAt(element, start, count))
		}
	default:
		if c.reading {
			v.Set(reflect.MakeSlice(v.Type(), count, count))
		}
		c.elements(v, referents)
	}
}

func (c *codec) held(v reflect.Value, referents Referents) {
	isNil := v.IsNil()
	plain(c, &isNil)
	if isNil {
		return
	}
	if c.reading {
		v.Set(reflect.ValueOf(referents.New()))
	}
	c.value(v.Elem().Elem(), referents)
}

var flatTypes sync.Map // reflect.Type -> bool

// isFlat reports whether a type holds no pointer.
func isFlat(t reflect.Type) bool {
	if kind := t.Kind(); kind != reflect.Struct && kind != reflect.Array {
		return kind <= reflect.Complex128
	}
	if known, isKnown := flatTypes.Load(t); isKnown {
		return known.(bool)
	}
	flat := t.Kind() == reflect.Struct || isFlat(t.Elem())
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		flat = flat && isFlat(t.Field(i).Type)
	}
	flatTypes.Store(t, flat)
	return flat
}
