package editor

import (
	"context"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

// placeholder stands for the name that is yet to be typed.
const placeholder = "nameAtCursor"

// wordAround returns the name, which may be empty, that a cursor touches.
func (d *Document) wordAround(offset uint32) tree.Span {
	content := d.file.Text()
	before := strings.TrimRightFunc(content[:offset], text.IsNamePart)
	after := strings.TrimLeftFunc(content[offset:], text.IsNamePart)
	return tree.Span{Start: uint32(len(before)), End: uint32(len(content) - len(after))}
}

// draft returns the document as it would be with one of fillers in place of a span, and the line finished
// in the way that parses best. The text before the span keeps its offsets.
func (d *Document) draft(ctx context.Context, span tree.Span, fillers ...string) (*Document, error) {
	best := d.leastDamaged(d.repairs(span, fillers))
	if best == d.file.Text() {
		return d, nil
	}
	state, err := d.state.Scratch(ctx, map[string]string{d.file.Path: best})
	if err != nil {
		return nil, err
	}
	if state.File(d.file.Path) == nil {
		return d, nil
	}
	return New(state.File(d.file.Path)), nil
}

// repair is a text in three parts, which are joined only if it is tried.
type repair struct{ before, line, after string }

func (r repair) String() string { return r.before + r.line + r.after }

func (d *Document) repairs(span tree.Span, fillers []string) (repairs []repair) {
	content, lexemes := d.file.Text(), frontend.Scan(d.file.Language, d.file.Text())
	codeEnd, lineEnd := span.End, uint32(d.Lines().End(d.Lines().LineOf(int(span.End))))
	for _, lexeme := range lexemes {
		if lexeme.End <= lineEnd {
			codeEnd = max(codeEnd, lexeme.End)
		}
	}
	rest, closers := content[span.End:codeEnd], missingClosers(content, lexemes, codeEnd)
	closed := rest + closers
	if code, ends := strings.CutSuffix(rest, ";"); ends {
		closed = code + closers + ";"
	}
	endings := d.file.Language.Syntax().LineEndings
	if strings.HasSuffix(closed, ";") {
		endings = []string{""}
	}
	for _, ending := range endings {
		for _, filler := range fillers {
			repairs = append(repairs, repair{content[:span.Start], filler + closed + ending, content[codeEnd:]})
		}
	}
	return repairs
}

// missingClosers closes the parentheses and square brackets that are open at an offset and that nothing closes later.
func missingClosers(content string, lexemes []frontend.Lexeme, offset uint32) string {
	var open []byte
	unclosed := 0
	for _, lexeme := range lexemes {
		switch spelling := content[lexeme.Start:lexeme.End]; spelling {
		case "(", "[":
			unclosed++
			if lexeme.End <= offset {
				open = append(open, ")]"[strings.Index("([", spelling)])
			}
		case ")", "]":
			unclosed--
			if lexeme.End <= offset && len(open) > 0 {
				open = open[:len(open)-1]
			}
		}
	}
	slices.Reverse(open)
	return string(open[:min(max(unclosed, 0), len(open))])
}

func (d *Document) leastDamaged(repairs []repair) (best string) {
	if d.file.Outline == nil {
		return repairs[0].String()
	}
	least := -1
	for _, r := range repairs {
		repaired := r.String()
		if count := syntaxErrors(d.file.Trial(repaired)); least < 0 || count < least {
			best, least = repaired, count
		}
		if least == 0 {
			break
		}
	}
	return best
}

func syntaxErrors(outline *tree.File) (count int) {
	for _, problem := range outline.Problems {
		if problem.Code == tree.SyntaxError {
			count++
		}
	}
	return count
}

// host returns the first file whose tree holds the document's text, or nil.
func (d *Document) host() *index.File {
	if hosts := d.file.Trees(); len(hosts) > 0 {
		return hosts[0]
	}
	return nil
}
