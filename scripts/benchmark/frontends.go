package main

import (
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// speed is what one parser does on one thread, from memory, with the collector's time included.
type speed struct {
	Parser      string  `json:"parser"`
	Megabytes   float64 `json:"megabytes"`
	Outline     float64 `json:"outline_mb_per_second,omitempty"`
	Tree        float64 `json:"tree_mb_per_second"`
	Allocations float64 `json:"tree_allocations_per_kb"`
}

type sourceText struct{ path, text string }

// frontends parses each file alone, as go/parser does: it follows no include.
func (b *bench) frontends(ctx context.Context, root string) error {
	byLanguage, err := textsOf(ctx, root)
	if err != nil {
		return err
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	fmt.Print("\n| Parser | Source, MB | Outline, MB/s | Whole tree, MB/s | Allocations per KB |\n|---|--:|--:|--:|--:|\n")
	for language := tree.Python; language < tree.LanguageCount; language++ {
		if texts := byLanguage[language.String()]; len(texts) > 0 {
			reader := frontend.NewReader(language, frontend.Config{})
			s := timeParser(language.String(), texts, func(path, text string) { reader.Detail(path, text) })
			s.Outline = timeParser("", texts, func(path, text string) { reader.Outline(path, text) }).Tree
			b.reportSpeed(s)
		}
	}
	texts, err := goTexts(ctx)
	if len(texts) > 0 {
		b.reportSpeed(timeParser("go/parser", texts, func(path, text string) {
			_, _ = parser.ParseFile(token.NewFileSet(), path, text, parser.SkipObjectResolution)
		}))
	}
	return err
}

func (b *bench) reportSpeed(s speed) {
	b.Frontends = append(b.Frontends, s)
	outline := ""
	if s.Outline > 0 {
		outline = rounded(s.Outline)
	}
	fmt.Printf("| %s | %s | %s | %s | %.1f |\n", s.Parser, rounded(s.Megabytes), outline, rounded(s.Tree), s.Allocations)
}

func timeParser(name string, texts []sourceText, parse func(path, text string)) speed {
	s, rounds := speed{Parser: name}, min(*samples, 3)
	for _, source := range texts {
		s.Megabytes += float64(len(source.text)) / 1e6
	}
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	seconds, _ := script.TimeEach(rounds, func(int) error {
		for _, source := range texts {
			parse(source.path, source.text)
		}
		return nil
	})
	runtime.ReadMemStats(&after)
	s.Tree = s.Megabytes / script.Percentile(seconds, 0.5)
	s.Allocations = float64(after.Mallocs-before.Mallocs) / float64(rounds) / (1e3 * s.Megabytes)
	return s
}

func textsOf(ctx context.Context, root string) (map[string][]sourceText, error) {
	view, err := openView(ctx, root)
	if err != nil {
		return nil, err
	}
	files, err := view.Files(workspace.Filter{})
	byLanguage := map[string][]sourceText{}
	for file := range files.All() {
		text, textErr := view.Text(file.Path)
		byLanguage[string(file.Language)] = append(byLanguage[string(file.Language)], sourceText{file.Path, text})
		err = errors.Join(err, textErr)
	}
	return byLanguage, err
}

func goSource(ctx context.Context) (string, error) {
	root, err := script.Run(ctx, "", "go", "env", "GOROOT")
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(filepath.Join(root, "src"))
}

// goTexts returns Go's own source, less its test data.
func goTexts(ctx context.Context) (texts []sourceText, err error) {
	source, err := goSource(ctx)
	if err != nil {
		return nil, err
	}
	err = filepath.WalkDir(source, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err == nil && entry.Name() == "testdata":
			return filepath.SkipDir
		case err != nil || entry.IsDir() || filepath.Ext(path) != ".go":
			return err
		}
		data, err := os.ReadFile(path)
		texts = append(texts, sourceText{path, string(data)})
		return err
	})
	return texts, err
}
