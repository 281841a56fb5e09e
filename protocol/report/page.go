// Package report writes whole reports: views and the doctor's as Markdown or JSON, the guidelines', and exports.
// It is engine, not library.
package report

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
)

// The formats.
const (
	Markdown = "markdown"
	JSON     = "json"
)

// page writes a report as it is made, since one may list a million symbols. Each part is given in both forms,
// and the page takes the one for its format.
type page struct {
	out    io.Writer
	isJSON bool
	fields int
	err    error
}

func newPage(out io.Writer, format string) *page { return &page{out: out, isJSON: format == JSON} }

func (p *page) write(text string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.out, text)
	}
}

func (p *page) markdown(format string, args ...any) {
	if !p.isJSON {
		p.write(fmt.Sprintf(format, args...))
	}
}

func (p *page) field(name string, value any) {
	if p.isJSON {
		p.name(name)
		p.value(value)
	}
}

func (p *page) name(name string) {
	separator := ",\n"
	p.fields++
	if p.fields == 1 {
		separator = "{\n"
	}
	p.write(separator + `  "` + name + `": `)
}

func (p *page) value(value any) { p.write(string(plain.JSON(value))) }

func (p *page) end() error {
	if p.isJSON {
		p.write("\n}\n")
	}
	return p.err
}

// table says how records of one type look in Markdown.
type table[T any] struct {
	columns []string
	row     func(T) []string
}

// list writes records as a table, or as a JSON array with one record to a line.
func list[T any](p *page, name string, layout table[T], records iter.Seq[T]) {
	if p.isJSON {
		p.name(name)
		p.write("[")
	}
	count := 0
	for record := range records {
		if p.err != nil {
			return
		}
		count++
		if p.isJSON {
			p.element(record, count)
		} else {
			p.row(layout.columns, layout.row(record), count)
		}
	}
	switch {
	case !p.isJSON && count == 0:
		p.write("\nNone.\n")
	case p.isJSON && count == 0:
		p.write("]")
	case p.isJSON:
		p.write("\n  ]")
	}
}

func (p *page) element(record any, number int) {
	if number > 1 {
		p.write(",")
	}
	p.write("\n    ")
	p.value(record)
}

func (p *page) row(columns, cells []string, number int) {
	if number == 1 {
		p.write("\n| " + strings.Join(columns, " | ") + " |\n" + strings.Repeat("|---", len(columns)) + "|\n")
	}
	for _, cell := range cells {
		p.write("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	p.write("|\n")
}

// head yields the first limit records, or all when limit is zero.
func head[T any](records iter.Seq[T], limit int) iter.Seq[T] {
	return func(yield func(T) bool) {
		count := 0
		for record := range records {
			count++
			if !yield(record) || count == limit {
				return
			}
		}
	}
}
