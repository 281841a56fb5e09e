package protocol

import (
	"encoding/base32"
	"encoding/binary"
	"hash/fnv"
	"math"
	"slices"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
)

// A cursor holds all that is needed to go on, so that any process can. It is short because models must copy it.
type cursor struct {
	revision uint32 // a hash of the workspace's revision
	question uint32 // a hash of the request, without its bounds
	item     int    // the items that came before
	offset   int    // the bytes of text that came before
}

var cursorEncoding = base32.NewEncoding("abcdefghijklmnopqrstuvwxyz234567").WithPadding(base32.NoPadding)

// String ends the fields with a check, which tells a miscopied cursor from a stale one.
func (c cursor) String() string {
	var data []byte
	data = binary.BigEndian.AppendUint32(data, c.revision)
	data = binary.BigEndian.AppendUint32(data, c.question)
	data = binary.AppendUvarint(data, uint64(c.item))
	data = binary.AppendUvarint(data, uint64(c.offset))
	return cursorEncoding.EncodeToString(binary.BigEndian.AppendUint16(data, uint16(hash(data))))
}

func parseCursor(text, revision string) (cursor, error) {
	current := hash([]byte(revision))
	if text == "" {
		return cursor{revision: current}, nil
	}
	c := decodeCursor(text)
	switch {
	case c.String() != text:
		return c, fail(CodeMalformedCursor,
			"this is no cursor: copy next_cursor exactly, or send none for the first page")
	case c.revision != current:
		return c, fail(CodeStaleCursor, "the workspace has changed since this cursor was made: ask again without it")
	}
	return c, nil
}

// decodeCursor reads what it can. The text was a cursor if the result encodes to it again.
func decodeCursor(text string) (c cursor) {
	data, err := cursorEncoding.DecodeString(text)
	if err != nil || len(data) < 8 {
		return c
	}
	c.revision = binary.BigEndian.Uint32(data)
	c.question = binary.BigEndian.Uint32(data[4:])
	item, width := binary.Uvarint(data[8:])
	offset, _ := binary.Uvarint(data[8+max(width, 0):])
	c.item, c.offset = int(item&math.MaxInt32), int(offset&math.MaxInt32)
	return c
}

// question hashes what decides the items of an answer, but not how they fall into pages.
func (r AgentRequest) question() uint32 {
	r.Cursor, r.MaxItems, r.MaxChars, r.ID = "", 0, 0, nil
	r.Languages = slices.Sorted(slices.Values(r.Languages))
	return hash(plain.JSON(r))
}

func hash(data []byte) uint32 {
	h := fnv.New32a()
	h.Write(data)
	return h.Sum32()
}
