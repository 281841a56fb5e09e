package editor

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema"
	"github.com/codinglanguage-mapper/mapper/workspace"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// Hover describes a name.
type Hover struct {
	Range    workspace.SourceRange
	Language workspace.Language
	Meanings []Meaning // several when it is ambiguous, and none when it is unresolved
	Doubt    string    // the resolution and its reason, unless that is complete
}

// Meaning is one thing that a name may stand for.
type Meaning struct {
	Signature string
	Summary   string // its kind, and its qualified name or its type
	Doc       string
}

// Hover describes the name at a position. It is nil where there is none.
func (d *Document) Hover(p workspace.Position) (*Hover, error) {
	return aboutName(d, p, func(m *mention) (hover *Hover, err error) {
		hover = &Hover{Range: locationOf(m.At).Range, Language: workspace.Language(d.file.Language.String())}
		if m.Resolution != sema.Complete {
			hover.Doubt = fmt.Sprintf("%s: %s", m.Resolution, m.Reason)
		}
		switch {
		case m.IsLocal:
			hover.Meanings, err = d.describeLocal(m)
		case m.Target.IsFile():
			hover.Meanings = []Meaning{{Summary: "module " + m.Target.File.Path}}
		default:
			hover.Meanings, err = d.describe(d.declsOf(m))
		}
		return hover, err
	})
}

func (d *Document) describe(decls []index.Decl) (meanings []Meaning, _ error) {
	for _, decl := range decls {
		doc, err := d.view.Doc(decl.ID().With(index.SymbolPrefix))
		if err != nil {
			return nil, err
		}
		signature, _ := decl.Signature()
		meanings = append(meanings, Meaning{signature, fmt.Sprintf("%s %s", decl.Kind(), decl.QualifiedName()), withoutTags(doc, decl.File.Language)})
	}
	return meanings, nil
}

func (d *Document) describeLocal(m *mention) ([]Meaning, error) {
	const longest = 200
	host, name := bindingOf(d.state, m)
	declared := m.targets[0]
	meaning := Meaning{Signature: declared.File.Lines().Line(declared.Line()), Summary: "local"}
	if binding := name.Parent(); name.Role() == role.Name && (binding.Kind() == tree.Param || binding.Kind() == tree.TypeParam) {
		meaning = Meaning{Signature: host.Locate(binding.Span()).Text(), Summary: "parameter"}
	}
	if meaning.Signature = oneLine(meaning.Signature); len(meaning.Signature) > longest {
		meaning.Signature = declared.Text()
	}
	types, err := d.typeOf(m)
	for _, declaredType := range types {
		meaning.Summary += " of type " + declaredType.QualifiedName()
	}
	return []Meaning{meaning}, err
}

var (
	namingTag  = regexp.MustCompile(`<(?:see|seealso|paramref|typeparamref)\s+\w+="([^"]*)"\s*/>`)
	leadingTag = regexp.MustCompile(`<(?:param|typeparam|exception)\s+\w+="([^"]*)"\s*>`)
	plainTag   = regexp.MustCompile(`</?(?:summary|remarks|para|param|typeparam|exception|returns|value|example|code|c)>`)
)

// withoutTags gives the XML of a C# or Delphi doc comment as people would read it.
func withoutTags(doc string, language tree.Language) string {
	if language != tree.CSharp && language != tree.Delphi {
		return doc
	}
	doc = leadingTag.ReplaceAllString(namingTag.ReplaceAllString(doc, "$1"), "$1: ")
	return strings.TrimSpace(plainTag.ReplaceAllString(strings.ReplaceAll(doc, "<returns>", "Returns: "), ""))
}

func oneLine(source string) string { return strings.Join(strings.Fields(source), " ") }
