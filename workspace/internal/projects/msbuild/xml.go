package msbuild

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// Element is an XML element.
type Element struct {
	repo.Place
	Name       string
	Text       string // trimmed
	Attributes []Attribute
	Children   []*Element
}

// Attribute is an XML attribute.
type Attribute struct{ Name, Value string }

// Attribute returns an attribute's value, or "". Names match in any letter case.
func (e *Element) Attribute(name string) string {
	for _, attribute := range e.Attributes {
		if strings.EqualFold(attribute.Name, name) {
			return attribute.Value
		}
	}
	return ""
}

// Descendants returns the elements of a name at any depth.
func (e *Element) Descendants(name string) []*Element {
	var found []*Element
	for _, child := range e.Children {
		if child.Name == name {
			found = append(found, child)
		}
		found = append(found, child.Descendants(name)...)
	}
	return found
}

// xmlParser reads the XML that build files use, which has no DTD. It stands in for encoding/xml,
// which takes several times as long, because every command reads every project file.
type xmlParser struct {
	rest    string
	counted string // what rest was when at was last brought up to date
	at      repo.Place
	failure string

	spare []Element  // allocated together, as a file has hundreds
	open  []*Element // the children of the elements that are not closed yet
}

// parseXML returns the root element, or nil after it has reported a fault.
func parseXML(r *repo.Repo, path, text string) *Element {
	p := xmlParser{rest: text, counted: text, at: repo.Start(path)}
	var document Element
	p.content(&document, 0)
	if p.rest != "" || len(document.Children) != 1 {
		p.fail("an XML file must have one root element")
	}
	if p.failure != "" {
		r.ReportInvalid(p.at, p.failure)
		return nil
	}
	return document.Children[0]
}

func (p *xmlParser) place() repo.Place {
	p.at.Line += strings.Count(p.counted[:len(p.counted)-len(p.rest)], "\n")
	p.counted = p.rest
	return p.at
}

// fail drops the rest of the text, which ends every loop.
func (p *xmlParser) fail(format string, arguments ...any) {
	if p.failure == "" {
		p.place()
		p.failure, p.rest, p.counted = fmt.Sprintf(format, arguments...), "", ""
	}
}

func (p *xmlParser) eat(text string) (found bool) {
	if found = strings.HasPrefix(p.rest, text); found {
		p.rest = p.rest[len(text):]
	}
	return found
}

func (p *xmlParser) through(end string) string {
	text, rest, found := strings.Cut(p.rest, end)
	if !found {
		p.fail("%q is missing", end)
	}
	p.rest = rest
	return text
}

func (p *xmlParser) skipSpace() {
	end := 0
	for end < len(p.rest) && p.rest[end] <= ' ' {
		end++
	}
	p.rest = p.rest[end:]
}

func (p *xmlParser) name() string {
	end := 0
	for end < len(p.rest) && p.rest[end] > ' ' && p.rest[end] != '/' && (p.rest[end] < '<' || p.rest[end] > '>') {
		end++
	}
	name := p.rest[:end]
	p.rest = p.rest[end:]
	if name == "" {
		p.fail("a tag is not well formed")
	}
	return name
}

// Content = { Text | Comment | CData | Instruction | Element } .
func (p *xmlParser) content(e *Element, depth int) {
	pieces, firstChild := make([]string, 0, 1), len(p.open)
	for p.skipSpace(); p.rest != "" && !strings.HasPrefix(p.rest, "</"); p.skipSpace() {
		switch {
		case p.rest[0] != '<':
			text, _, _ := strings.Cut(p.rest, "<")
			pieces, p.rest = append(pieces, html.UnescapeString(text)), p.rest[len(text):]
		case p.eat("<!--"):
			p.through("-->")
		case p.eat("<![CDATA["):
			pieces = append(pieces, p.through("]]>"))
		case p.eat("<?"):
			p.through("?>")
		case p.eat("<!"):
			p.fail("a project file may not have a DOCTYPE or declare entities")
		case depth == repo.MaxNesting:
			p.fail("elements nest more than %d deep", repo.MaxNesting)
		default:
			child := p.element(depth + 1)
			p.open = append(p.open, child)
		}
	}
	if len(p.open) > firstChild {
		e.Children, p.open = slices.Clone(p.open[firstChild:]), p.open[:firstChild]
	}
	e.Text = strings.TrimSpace(strings.Join(pieces, ""))
}

// Element = "<" Name { Attribute } ( "/>" | ">" Content "</" Name ">" ) .
func (p *xmlParser) element(depth int) *Element {
	p.eat("<")
	if len(p.spare) == 0 {
		p.spare = make([]Element, 32)
	}
	e := &p.spare[0]
	p.spare, e.Place = p.spare[1:], p.place()
	e.Name = p.name()
	for p.skipSpace(); !p.eat(">"); p.skipSpace() {
		if p.eat("/>") || p.failure != "" {
			return e
		}
		e.Attributes = append(e.Attributes, p.attribute())
	}
	// MSBuild does not look at an IDE's own data either, and it is most of a .dproj.
	if end := "</ProjectExtensions"; e.Name == end[2:] {
		p.rest = p.rest[max(strings.Index(p.rest, end), 0):]
	}
	p.content(e, depth)
	if !p.eat("</") || !p.eat(e.Name) || strings.TrimSpace(p.through(">")) != "" {
		p.fail("<%s> of line %d is not closed", e.Name, e.Line)
	}
	return e
}

// Attribute = Name "=" Quoted .
func (p *xmlParser) attribute() Attribute {
	name := p.name()
	p.skipSpace()
	if p.eat("=") {
		p.skipSpace()
		for _, quote := range []string{`"`, "'"} {
			if p.eat(quote) {
				return Attribute{name, html.UnescapeString(p.through(quote))}
			}
		}
	}
	p.fail("the attribute %s has no quoted value", name)
	return Attribute{}
}
