package cpp

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/cpptree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// skipAttributes passes over attributes that change nothing in the map, and reports whether there were any.
func (p *parser) skipAttributes() (skipped bool) {
	for ; ; skipped = true {
		switch p.Tok.Kind {
		case kwAlignas:
			p.needsKeyword()
			p.setAside(p.afterParens(1))
		case kwAttribute:
			p.Next()
			if !p.At(token.LParen) || p.Partner(0) == 0 {
				p.Expected("an attribute in parentheses")
				return true
			}
			p.skipVendorAttribute()
		case token.LBracket:
			if !p.atAttributeList(0) || p.Partner(0) != p.Partner(1)+1 {
				return skipped
			}
			p.Needs(attribute)
			if p.kind(2) == kwUsing {
				p.Needs(attributeUsing)
			}
			for at := range p.after(0) {
				p.noteAttribute(at)
			}
			p.advance(p.after(0))
		default:
			return skipped
		}
	}
}

// attributesOfWords take words that name nothing in the program.
var attributesOfWords = bySpelling(map[bool]string{true: "format mode access availability property enum_extensibility"})

// skipVendorAttribute keeps the names in an attribute such as "cleanup(release)" as uses.
func (p *parser) skipVendorAttribute() {
	end := p.Position() + p.after(0)
	for p.Position() < end && !p.At(token.EOF) {
		p.noteAttribute(0)
		if p.At(token.Ident) && p.kind(1) == token.LParen && !attributesOfWords[strings.Trim(p.text(0), "_")] {
			p.Tok.Flags |= syntax.Synthetic
			p.skipMacro()
		} else {
			p.Next()
		}
	}
}

// noteAttribute keeps what the name at ahead says of a declaration (GCC, "Common Function Attributes").
func (p *parser) noteAttribute(ahead int) {
	if p.kind(ahead) != token.Ident {
		return
	}
	switch strings.Trim(p.text(ahead), "_") {
	case "constructor", "destructor", "used", "retain", "section", "allocate", "interrupt":
		p.attributes = append(p.attributes, cpptree.Loaded)
	case "weak", "selectany":
		p.attributes = append(p.attributes, cpptree.Weak)
	case "dllexport", "externally_visible":
		p.attributes = append(p.attributes, cpptree.Visible)
	case "visibility":
		if p.TokenText(*p.Peek(ahead + 2)) == `"default"` {
			p.attributes = append(p.attributes, cpptree.Visible)
		}
	case "target", "vector_size", "ext_vector_type", "mode", "enable_if", "overloadable":
		p.attributes = append(p.attributes, cpptree.Variant)
	case "alias", "ifunc", "weakref":
		p.embedString(ahead + 2)
	}
}

// embedString notes that the string at ahead, if there is one, holds names for the assembler or the linker.
// One that a macro made stands where the macro is used, and its words are in the macro's body or arguments.
func (p *parser) embedString(ahead int) {
	if t := p.Peek(ahead); t.Kind == token.String {
		p.Embed(t.Span)
	}
}

// attributeModifiers builds the modifiers that the attributes of the declaration at hand stand for.
func (p *parser) attributeModifiers() {
	for _, modifier := range p.attributes {
		p.Implied(string(modifier)).As(role.Modifier)
	}
}
