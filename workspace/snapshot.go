package workspace

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/disk"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

const snapshotFormat = 1

// Snapshot is the complete outline of a workspace.
// It holds no source text, never changes, and is safe for concurrent use.
type Snapshot struct {
	revision string
	projects []Project
	files    []SourceFile
	symbols  []packedSymbols // of each file
	problems []Problem
}

// Index reads root as Open does, and keeps only its Snapshot.
func Index(ctx context.Context, root string, options Options) (*Snapshot, error) {
	w, err := Open(ctx, root, options)
	if err != nil {
		return nil, err
	}
	return w.Latest().Snapshot(ctx)
}

// Snapshot returns the complete outline of the View.
func (v *View) Snapshot(ctx context.Context) (*Snapshot, error) {
	s := &Snapshot{revision: v.Revision(), projects: v.Projects(), files: listOf(v.state.Files, fileRecord).Collect()}
	var err error
	s.symbols, err = parallel.Map(ctx, v.state.Layout.Threads(), v.state.Files, func(f *index.File) packedSymbols {
		var p packer
		for d := range f.Symbols() {
			p.add(symbolRecord(d))
		}
		return p.finish()
	})
	if err != nil {
		return nil, err
	}
	problems, err := v.Problems(ctx, Filter{})
	if err != nil {
		return nil, err
	}
	s.problems = problems.Collect()
	s.detach()
	return s, nil
}

// detach copies the strings that may be slices of cached outlines, all of which they would keep alive.
func (s *Snapshot) detach() {
	for i, f := range s.files {
		s.files[i].Path, s.files[i].Encoding = strings.Clone(f.Path), strings.Clone(f.Encoding)
	}
	for i, p := range s.problems {
		s.problems[i].Path, s.problems[i].Message = strings.Clone(p.Path), strings.Clone(p.Message)
	}
}

// Revision is that of the View from which the Snapshot was made.
func (s *Snapshot) Revision() string { return s.revision }

// Projects yields the projects.
func (s *Snapshot) Projects() iter.Seq[Project] { return slices.Values(s.projects) }

// Files yields the files, by path.
func (s *Snapshot) Files() iter.Seq[SourceFile] { return slices.Values(s.files) }

// Problems yields the problems.
func (s *Snapshot) Problems() iter.Seq[Problem] { return slices.Values(s.problems) }

// Symbols yields the symbols, by path and then in written order.
func (s *Snapshot) Symbols() iter.Seq[Symbol] {
	return func(yield func(Symbol) bool) {
		for i := 0; i < len(s.files) && s.symbols[i].unpack(s.files[i], yield); i++ {
		}
	}
}

// Write writes the Snapshot as one JSON object, with a record on each line.
func (s *Snapshot) Write(w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<16)
	fmt.Fprintf(out, `{"format":%d,"workspace_revision":%q`, snapshotFormat, s.revision)
	err := errors.Join(
		writeArray(out, "projects", s.Projects()), writeArray(out, "files", s.Files()),
		writeArray(out, "symbols", s.Symbols()), writeArray(out, "problems", s.Problems()))
	fmt.Fprintln(out, "}")
	return cmp.Or(out.Flush(), err)
}

func writeArray[T any](out *bufio.Writer, name string, records iter.Seq[T]) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	fmt.Fprintf(out, ",%q:[\n", name)
	separator := ""
	for record := range records {
		fmt.Fprint(out, separator)
		if err := encoder.Encode(record); err != nil {
			return err
		}
		separator = ","
	}
	return out.WriteByte(']')
}

// WriteFile writes the Snapshot to a file atomically, and makes the folders that are missing.
func (s *Snapshot) WriteFile(path string) error {
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if err == nil {
		err = disk.Replace(path, disk.Content{Write: s.Write})
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}

// ReadSnapshot reads a file that WriteFile wrote.
func ReadSnapshot(path string) (*Snapshot, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s, err := decodeSnapshot(file)
	if err != nil {
		return nil, fmt.Errorf("%s is not a usable index: %w", path, err)
	}
	return s, nil
}

func decodeSnapshot(r io.Reader) (*Snapshot, error) {
	var stored struct {
		Format   int           `json:"format"`
		Revision string        `json:"workspace_revision"`
		Projects []Project     `json:"projects"`
		Files    []SourceFile  `json:"files"`
		Symbols  storedSymbols `json:"symbols"`
		Problems []Problem     `json:"problems"`
	}
	if err := json.NewDecoder(r).Decode(&stored); err != nil {
		return nil, err
	}
	if stored.Format != snapshotFormat {
		return nil, fmt.Errorf("it has format %d, and this version reads format %d", stored.Format, snapshotFormat)
	}
	s := &Snapshot{revision: stored.Revision, projects: stored.Projects, files: stored.Files, problems: stored.Problems}
	for _, file := range s.files {
		s.symbols = append(s.symbols, cmp.Or(stored.Symbols[file.Path], new(packer)).finish())
		delete(stored.Symbols, file.Path)
	}
	if len(stored.Symbols) > 0 {
		return nil, errors.New("it has symbols in files that it does not list")
	}
	return s, nil
}

// storedSymbols packs symbols, by path, as they are decoded.
type storedSymbols map[string]*packer

func (s *storedSymbols) UnmarshalJSON(data []byte) error {
	*s = storedSymbols{}
	decoder := json.NewDecoder(bytes.NewReader(data))
	if opening, err := decoder.Token(); err != nil || opening != json.Delim('[') {
		return errors.New("its symbols are not a list")
	}
	for decoder.More() {
		var symbol Symbol
		if err := decoder.Decode(&symbol); err != nil {
			return err
		}
		if (*s)[symbol.Path] == nil {
			(*s)[symbol.Path] = new(packer)
		}
		(*s)[symbol.Path].add(symbol)
	}
	return nil
}
