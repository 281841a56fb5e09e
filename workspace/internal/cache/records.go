package cache

import (
	"io"
	"os"

	"github.com/zeebo/xxh3"
)

// A third file has the records of the graph: their long lists, and then a table with all the rest.
const graphSuffix = ".graph"

// LoadGraph reads what SaveGraph was given, or nothing if the file is damaged. It may overlap with Load and Save.
func LoadGraph[Record any](s *Store, summary any) []Record {
	if s == nil {
		return nil
	}
	file := s.openSealed(graphSuffix)
	defer file.Close()
	table, intact := file.table()
	if !intact {
		return nil
	}
	var place blob
	c := codec{data: table, reading: true}
	plain(&c, &place)
	lists, intact := file.readBulk(place)
	if !intact {
		return nil
	}
	file.seal()
	c.lists = &codec{data: lists, reading: true}
	records := make([]Record, c.length(0))
	c.pointee(summary)
	for i := range records {
		c.pointee(&records[i])
	}
	return records
}

// SaveGraph stores the plain data of a summary and some records.
func SaveGraph[Record any](s *Store, summary any, records []Record) {
	if s == nil || len(records) == 0 || os.MkdirAll(s.folder, 0o700) != nil {
		return
	}
	defer s.trim()
	_ = write(s.stem+graphSuffix, func(out io.Writer) error {
		var place blob
		c, checksum := codec{lists: new(codec)}, xxh3.New()
		plain(&c, &place)
		c.length(len(records))
		c.pointee(summary)
		for i := range records {
			c.pointee(&records[i])
			c.lists.align()
			if _, err := io.MultiWriter(out, checksum).Write(c.lists.data); err != nil {
				return err
			}
			place.Length += int64(len(c.lists.data))
			c.lists.data = c.lists.data[:0]
		}
		place.Checksum = checksum.Sum64()
		copy(c.data, bytesOf(&place, 1))
		return writeTable(out, c.data)
	})
}
