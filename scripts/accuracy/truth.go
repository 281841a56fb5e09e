package main

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"strconv"
	"strings"

	pins "github.com/codinglanguage-mapper/mapper/corpus"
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

func readTable(set, table string) (rows []row, err error) {
	file, err := pins.Files.Open("truth/" + set + "/" + table + ".tsv.gz")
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
		r := row{cells: map[string]string{}}
		for i, cell := range strings.Split(lines.Text(), "\t") {
			r.cells[header[i]] = cell
		}
		r.path = r.cells["path"]
		if r.line, err = strconv.Atoi(r.cells["line"]); err == nil {
			r.column, err = strconv.Atoi(r.cells["column"])
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", table, err)
		}
		rows = append(rows, r)
	}
	return rows, lines.Err()
}
