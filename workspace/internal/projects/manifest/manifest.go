// Package manifest reads TOML project files. A value of the wrong type counts as absent,
// because tools add new forms faster than we could list them.
package manifest

import (
	"errors"
	"maps"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// File is a parsed manifest. Its Table is nil if it is broken.
type File struct {
	repo.Document
	Table
}

// Read parses a manifest, or reports why it cannot.
func Read(r *repo.Repo, path string) File {
	text, ok := r.Read(path)
	file := File{Document: repo.Document{Path: path, Text: text}}
	if !ok {
		return file
	}
	table := map[string]any{}
	if err := toml.Unmarshal([]byte(text), &table); err != nil {
		at := repo.Start(path)
		if located := new(toml.DecodeError); errors.As(err, &located) {
			at.Line, _ = located.Position()
		}
		r.ReportInvalid(at, err.Error())
		return file
	}
	file.Table = table
	return file
}

// Table is a TOML table. Its methods take the keys that lead to a value.
type Table map[string]any

// Value returns a value, or nil.
func (t Table) Value(keys ...string) any {
	var value any = map[string]any(t)
	for _, key := range keys {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// Sub returns a table, or nil.
func (t Table) Sub(keys ...string) Table {
	table, _ := t.Value(keys...).(map[string]any)
	return table
}

// String returns a string, or "".
func (t Table) String(keys ...string) string {
	text, _ := t.Value(keys...).(string)
	return text
}

// Strings returns the strings of an array, or a lone string.
func (t Table) Strings(keys ...string) []string { return elements[string](t.Value(keys...)) }

// Subs returns the tables of an array, or a lone table.
func (t Table) Subs(keys ...string) []Table {
	var tables []Table
	for _, table := range elements[map[string]any](t.Value(keys...)) {
		tables = append(tables, table)
	}
	return tables
}

// Keys returns the table's keys, sorted.
func (t Table) Keys() []string { return slices.Sorted(maps.Keys(t)) }

func elements[T any](value any) []T {
	array, isArray := value.([]any)
	if !isArray {
		array = []any{value}
	}
	var wanted []T
	for _, element := range array {
		if typed, ok := element.(T); ok {
			wanted = append(wanted, typed)
		}
	}
	return wanted
}
