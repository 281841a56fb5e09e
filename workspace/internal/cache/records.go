package cache

import (
	"encoding/binary"
	"io"
	"os"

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
