package main

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"testing"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func TestGeneratedCodeIsCleanAndRefersToItself(t *testing.T) {
	root := t.TempDir()
	for language, name := range generatedNames {
		text, err := generate(language, 600)
		if err != nil {
			t.Fatal(err)
		}
		if err := script.WriteFile(filepath.Join(root, language.String(), name), text); err != nil {
			t.Fatal(err)
		}
	}
	view, err := openView(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	problems, err := view.Problems(t.Context(), workspace.Filter{})
	if err != nil || problems.Len() > 0 {
		t.Fatal(problems.Collect(), err)
	}
	for language := range generatedNames {
		base, err := view.Lookup(t.Context(), "Ledger0", workspace.Filter{Languages: []workspace.Language{workspace.Language(language.String())}})
		if err != nil {
			t.Fatal(err)
		}
		if trace, err := view.Trace(t.Context(), base.ID, workspace.References, workspace.Filter{}); err != nil || trace.Items.Len() == 0 {
			t.Errorf("nothing refers to Ledger0 in %s: %v", language, err)
		}
	}
}

// BenchmarkFrontend parses a generated file of each language into its outline, and into its detail.
func BenchmarkFrontend(b *testing.B) {
	for language := tree.Python; language < tree.LanguageCount; language++ {
		data, err := generate(language, 2000)
		if err != nil {
			b.Fatal(err)
		}
		text, reader := string(data), frontend.NewReader(language, frontend.Config{})
		for _, read := range []struct {
			name  string
			parse func(path, text string) *tree.File
		}{{"outline", reader.Outline}, {"detail", reader.Detail}} {
			b.Run(language.String()+"/"+read.name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					read.parse(generatedNames[language], text)
				}
			})
		}
	}
}

// BenchmarkGoParser is the peer: go/parser on a file of its own source.
func BenchmarkGoParser(b *testing.B) {
	source, err := goSource(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	text, err := os.ReadFile(filepath.Join(source, "go", "parser", "parser.go"))
	if err != nil {
		b.Skip("Go's source is not installed")
	}
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := parser.ParseFile(token.NewFileSet(), "parser.go", text, parser.SkipObjectResolution); err != nil {
			b.Fatal(err)
		}
	}
}
