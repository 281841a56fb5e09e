package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

func codes[T ~string](values []T) string {
	spans := make([]string, len(values))
	for i, value := range values {
		spans[i] = plain.Code(string(value))
	}
	return strings.Join(spans, ", ")
}

var languageTable = table[workspace.LanguageSummary]{
	[]string{"Language", "Files", "Lines", "Symbols", "Problems"},
	func(l workspace.LanguageSummary) []string {
		return strings.Fields(fmt.Sprintln(l.Language, l.Files, l.Lines, l.Symbols, l.Problems))
	},
}

func projectTable(view *workspace.View) table[workspace.Project] {
	names := map[string]string{}
	for _, project := range view.Projects() {
		names[project.ID] = project.Name
	}
	return table[workspace.Project]{
		[]string{"Project", "Kind", "Path", "Languages", "References"},
		func(p workspace.Project) []string {
			var references []string
			for _, id := range p.References {
				references = append(references, names[id])
			}
			languages := strings.Join(plain.Strings(p.Languages), ", ")
			return []string{plain.Code(p.Name), p.Kind, plain.Code(p.Path), languages, codes(references)}
		},
	}
}

var fileTable = table[workspace.SourceFile]{
	[]string{"File", "Language", "Lines", "Encoding"},
	func(f workspace.SourceFile) []string {
		return []string{plain.Code(f.Path), string(f.Language), fmt.Sprint(f.Lines), f.Encoding}
	},
}

var symbolTable = table[workspace.Symbol]{
	[]string{"Citation", "Kind", "Role", "Name", "Signature"},
	func(s workspace.Symbol) []string {
		role := string(s.Role)
		if s.Inactive {
			role += ", inactive"
		}
		name := plain.Code(s.QualifiedName)
		return []string{plain.Code(s.Citation), string(s.Kind), role, name, plain.Code(s.Signature)}
	},
}

var relationTable = table[workspace.Relation]{
	[]string{"Citation", "Use", "Resolution", "In", "Source"},
	func(r workspace.Relation) []string {
		resolution := string(r.Resolution)
		if r.Reason != "" {
			resolution += " (" + r.Reason + ")"
		}
		return []string{plain.Code(r.Citation), string(r.Use), resolution, plain.Code(r.SourceName), plain.Code(r.Text)}
	},
}

var problemTable = table[workspace.Problem]{
	[]string{"Place", "Severity", "Code", "Message"},
	func(p workspace.Problem) []string {
		message := plain.Prose(p.Message)
		if len(p.Candidates) > 0 {
			message += " (" + codes(p.Candidates) + ")"
		}
		return []string{plain.Code(cmp.Or(p.Citation, p.Path)), string(p.Severity), p.Code, message}
	},
}
