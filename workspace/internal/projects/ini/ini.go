// Package ini reads files of sections and keys, such as setup.cfg and Delphi 7's .dof.
package ini

import (
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// File holds values by section and key, both in lower case. The lines of a value are joined with "\n".
type File struct {
	repo.Document
	Sections map[string]map[string]string
}

// Get returns a value, or "".
func (f File) Get(section, key string) string { return f.Sections[section][key] }

type line struct {
	Section string `parser:"  @Section Rest?"`
	Key     string `parser:"| @Key"`
	Value   string `parser:"  @Rest?"`
}

var lineParser = sync.OnceValue(func() *participle.Parser[line] {
	return participle.MustBuild[line](participle.Lexer(lexer.MustStateful(lexer.Rules{
		"Root": {
			{Name: "Section", Pattern: `\[[^\]]+\]`, Action: lexer.Push("Value")},
			{Name: "Key", Pattern: `[^=:\[][^=]*?[=:]`, Action: lexer.Push("Value")},
		},
		"Value": {{Name: "Rest", Pattern: `.+`}},
	})))
})

// Read parses a file line by line. It reports the first line that it cannot take, and goes on.
func Read(r *repo.Repo, path string) File {
	text, _ := r.Read(path)
	f := File{repo.Document{Path: path, Text: text}, map[string]map[string]string{}}
	section, key, keyIndent, reported := map[string]string{}, "", 0, false
	var value strings.Builder
	for i, written := range strings.Split(text, "\n") {
		content := strings.TrimSpace(written)
		if content == "" || content[0] == '#' || content[0] == ';' {
			continue
		}
		indent := strings.Index(written, content)
		if key != "" && indent > keyIndent {
			value.WriteString("\n" + content)
			section[key] = value.String()
			continue
		}
		parsed, err := lineParser().ParseString("", content)
		switch {
		case err != nil && !reported:
			r.ReportInvalid(repo.Place{Path: path, Line: i + 1}, "the line is neither a [section] nor a key with a value")
			reported = true
		case err != nil:
		case parsed.Section != "":
			section, key = map[string]string{}, ""
			f.Sections[strings.ToLower(strings.Trim(parsed.Section, "[] "))] = section
		default:
			key, keyIndent = strings.ToLower(strings.TrimRight(parsed.Key, "=: \t")), indent
			value.Reset()
			value.WriteString(strings.TrimSpace(parsed.Value))
			section[key] = value.String()
		}
	}
	return f
}
