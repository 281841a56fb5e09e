package main

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"fmt"
	"path"
	"strconv"
	"strings"

	pins "github.com/codinglanguage-mapper/mapper/corpus"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/corpus"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// place is a name token: a one-based line and a zero-based column.
type place struct {
	path         string
	line, column int
}

func placeOf(path string, r workspace.SourceRange) place {
	return place{path, r.Start.Line + 1, r.Start.Character}
}

func (p place) String() string { return fmt.Sprintf("%s:%d", p.path, p.line) }

// row is a line of a truth table: its place, and the other columns by name.
type row struct {
	place
	cells map[string]string
}

func readTable(set, table string) (rows []row, _ error) {
	records, err := readRecords(corpus.Truth, set, table)
	for _, cells := range records {
		line, badLine := strconv.Atoi(cells["line"])
		column, badColumn := strconv.Atoi(cells["column"])
		if err := cmp.Or(badLine, badColumn); err != nil {
			return nil, fmt.Errorf("%s: %w", table, err)
		}
		rows = append(rows, row{place{cells["path"], line, column}, cells})
	}
	return rows, err
}

// readRecords returns the lines of a table, each with its cells by the name of their column.
func readRecords(folder, set, table string) (records []map[string]string, _ error) {
	file, err := pins.Files.Open(path.Join(folder, set, table+".tsv.gz"))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, 1<<24)
	lines.Scan()
	header := strings.Split(lines.Text(), "\t")
	for lines.Scan() {
		cells := map[string]string{}
		for i, cell := range strings.Split(lines.Text(), "\t") {
			cells[header[i]] = cell
		}
		records = append(records, cells)
	}
	return records, lines.Err()
}
