package cache

import (
	"encoding/binary"
	"io"
	"os"
	"runtime/debug"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
)

// part is one of a Store's files. One that cannot be opened is empty.
type part struct {
	*os.File
	size   int64
	mapped []byte // all of it, or nil

	// These are set by openSealed.
	path     string
	stamp    disk.Stamp
	isSealed bool
}

func (s *Store) open(suffix string) part {
	file, size, _ := disk.OpenNative(s.stem + suffix)
	if s.mapped && size > 0 {
		return part{File: file, size: size, mapped: mapFile(file, size)}
	}
	return part{File: file, size: size}
}

// read returns the bytes of a blob, and whether they are those that were written.
func (p part) read(b blob) (data []byte, intact bool) {
	if b.Offset < 0 || b.Length < 0 || b.Length > p.size-b.Offset {
		return nil, false
	}
	if p.mapped == nil || b.Offset%alignment != 0 {
		data = aligned(b.Length)
		_, err := p.ReadAt(data, b.Offset)
		return data, err == nil && xxh3.Hash(data) == b.Checksum
	}
	// A page that the disk cannot give is a fault, not an error.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	data = p.mapped[b.Offset:][:b.Length:b.Length]
	return data, xxh3.Hash(data) == b.Checksum
}

// readBulk is read, but touches no page of a part that is sealed.
func (p part) readBulk(b blob) (data []byte, intact bool) {
	if p.isSealed && b.Offset+b.Length <= p.size {
		return p.mapped[b.Offset:][:b.Length:b.Length], true
	}
	return p.read(b)
}

// table returns the data that the footer describes.
func (p part) table() (data []byte, intact bool) {
	var footer [footerSize]byte
	if _, err := p.ReadAt(footer[:], p.size-footerSize); err != nil {
		return nil, false
	}
	length, checksum := int64(binary.LittleEndian.Uint64(footer[:])), binary.LittleEndian.Uint64(footer[8:])
	return p.read(blob{Offset: p.size - footerSize - length, Length: length, Checksum: checksum})
}

// writeTable writes data and the footer by which table finds them.
func writeTable(out io.Writer, data []byte) error {
	if _, err := out.Write(data); err != nil {
		return err
	}
	return binary.Write(out, binary.LittleEndian, [...]uint64{uint64(len(data)), xxh3.Hash(data)})
}
