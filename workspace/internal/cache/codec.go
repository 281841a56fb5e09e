package cache

import "unsafe"

// alignment suits every type that is stored.
const alignment = 8

// codec writes values or reads them back, so that one description of a type serves for both.
// It stores memory as it is, and what it reads points into its data. That is sound because data is only
// read by the build that wrote it, and only when its checksum has held.
type codec struct {
	data    []byte
	reading bool
	at      int

	referents Referents // or nil
	lists     *codec    // if not nil, it has the items of long flat slices
}

// align pads what has been stored, so that what follows it is aligned.
func (c *codec) align() { c.data = append(c.data, make([]byte, -len(c.data)&(alignment-1))...) }

// aligned returns length bytes that start at a multiple of the alignment.
func aligned(length int64) []byte {
	words := make([]uint64, (length+alignment-1)/alignment)
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), length)
}

func bytesOf[T any](first *T, count int) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(first)), count*int(unsafe.Sizeof(*first)))
}

// plain stores values that hold no pointers.
func plain[T any](c *codec, values ...*T) {
	for _, value := range values {
		c.memory(bytesOf(value, 1))
	}
}

func (c *codec) memory(value []byte) {
	if c.reading {
		c.at += copy(value, c.data[c.at:])
	} else {
		c.data = append(c.data, value...)
	}
}

func (c *codec) length(length int) int {
	stored := uint32(length)
	plain(c, &stored)
	return int(stored)
}

// flat stores a slice of values that hold no pointers.
func flat[T any](c *codec, values *[]T) { apart(c, c, values) }

// apart is flat with the length in one codec and the values in another.
func apart[T any](head, c *codec, values *[]T) {
	count := head.length(len(*values))
	if count == 0 {
		return
	}
	var element T
	size, boundary := count*int(unsafe.Sizeof(element)), int(unsafe.Alignof(element))
	start := c.span(unsafe.Pointer(unsafe.SliceData(*values)), size, boundary)
	if c.reading {
		*values = unsafe.Slice((*T)(start), count)
	}
}

// span stores some bytes at a multiple of a boundary. When it reads, it returns where they lie.
func (c *codec) span(start unsafe.Pointer, size, boundary int) unsafe.Pointer {
	if c.reading {
		c.at += -c.at&(boundary-1) + size
		return unsafe.Pointer(&c.data[c.at-size : c.at][0])
	}
	c.data = append(c.data, make([]byte, -len(c.data)&(boundary-1))...)
	c.data = append(c.data, unsafe.Slice((*byte)(start), size)...)
	return start
}

func (c *codec) strings(values ...*string) {
	for _, value := range values {
		c.textApart(c, value)
	}
}

func (c *codec) textApart(bulk *codec, value *string) {
	content := unsafe.Slice(unsafe.StringData(*value), len(*value))
	apart(c, bulk, &content)
	if c.reading {
		*value = unsafe.String(unsafe.SliceData(content), len(content))
	}
}

func list[T any](c *codec, values *[]T, element func(*T)) {
	if count := c.length(len(*values)); c.reading && count > 0 {
		*values = make([]T, count)
	}
	for i := range *values {
		element(&(*values)[i])
	}
}
