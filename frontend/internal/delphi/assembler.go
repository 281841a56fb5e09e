package delphi

import (
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

var (
	labelBytes = func() *syntax.ByteSet {
		set := *syntax.WordBytes
		set['@'] = true
		return &set
	}()
	doubleQuotedEnd = syntax.Bytes("\"\r\n")

	// assemblerWords holds the registers and operators of x86 and x64, less the numbered registers.
	assemblerWords = sync.OnceValue(func() map[tree.Name]bool {
		words := map[tree.Name]bool{}
		for word := range strings.FieldsSeq(`al ah ax eax rax bl bh bx ebx rbx cl ch cx ecx rcx dl dh dx edx rdx
			sil si esi rsi dil di edi rdi bpl bp ebp rbp spl sp esp rsp ip eip rip cs ds es fs gs ss st
			byte word dword qword tbyte oword dqword xmmword ymmword zmmword ptr offset vmtoffset dmtindex
			short near far high low small large rel dup ret movsb movsw movsd movsq stosb stosw stosd stosq
			scasb scasw scasd cmpsb cmpsw cmpsd lodsb lodsw lodsd`) {
			words[tree.NameOf(word)] = true
		}
		return words
	})
)

// assemblerToken keeps the operands that may name something in Pascal, and makes all else asmText.
func (l *lexer) assemblerToken() {
	start := l.Pos
	switch c := l.Text[start]; {
	case syntax.Letters[c]:
		l.assemblerName()
	case c == '\'', c == '"':
		l.assemblerString(c)
	case c == '.' && l.last().Kind == token.Ident && syntax.Letters[l.Byte(1)]:
		l.Pos++
		l.Emit(token.Dot, start)
	case c == ';':
		l.Pos++
		l.Emit(token.Semicolon, start)
	case c == '@', c == '.', c == '$', c == '%', syntax.Digits[c]:
		l.Pos++
		l.SkipWhile(labelBytes)
		l.Emit(asmText, start)
	default:
		for l.Pos++; l.Byte(0)&0xC0 == 0x80; {
			l.Pos++
		}
		l.Emit(asmText, start)
	}
}

func (l *lexer) assemblerName() {
	start := l.Pos
	l.SkipWord()
	switch text := l.Text[start:l.Pos]; {
	case strings.EqualFold(text, "end"):
		l.inAssembler = false
		l.EmitWord(start)
	case l.last().Kind == token.Dot || !l.startsInstruction(start) && !isAssemblerWord(text):
		name := l.WordToken(text, l.SpanFrom(start))
		name.Flags |= syntax.Doubtful
		if name.Kind != token.Ident || name.Soft == softSelf || name.Soft == softResult {
			name.Kind = asmText
		}
		l.Tokens = append(l.Tokens, name)
	default:
		l.Emit(asmText, start)
	}
}

func isAssemblerWord(text string) bool {
	digit := strings.IndexAny(text, "0123456789")
	if digit < 0 {
		return assemblerWords()[syntax.FoldedName(text)]
	}
	for _, family := range []string{"r", "xmm", "ymm", "zmm", "mm", "st", "cr", "dr", "k"} {
		if strings.EqualFold(text[:digit], family) {
			return len(text) <= digit+len("15d")
		}
	}
	return false
}

// startsInstruction reports whether the word at start is a mnemonic: the first of its line, or the first after a label.
func (l *lexer) startsInstruction(start int) bool {
	before := strings.TrimRight(l.Text[:start], " \t")
	return before == "" || strings.IndexByte("\r\n:;}", before[len(before)-1]) >= 0 || l.last().Kind == kwAsm
}

func (l *lexer) assemblerString(delimiter byte) {
	start := l.Pos
	l.Pos++
	if delimiter == '"' {
		l.SkipUntil(doubleQuotedEnd)
	} else {
		l.SkipUntil(quotedTextEnd)
	}
	if l.Byte(0) == delimiter {
		l.Pos++
	}
	l.Emit(token.String, start)
}

// AsmStmt = "asm" { Instruction } "end" .
func (p *parser) asmStmt() {
	start := p.Mark()
	word := p.TakeWord()
	for !p.At(kwEnd) && !p.At(token.EOF) {
		if p.At(token.Ident) {
			p.qualifiedName()
		} else {
			p.Next()
		}
	}
	p.Expect(kwEnd)
	p.maybeClobberedRegisters()
	p.Finish(start, tree.Statement).Word(word)
}
