// Package text decodes files as people save them, encodes them back, and converts between
// byte offsets and lines and columns. It reads no files.
//
// It is engine, not library: nothing here is promised to other modules.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding/unicode"
)

// ErrBinary is Decode's answer for data that is not text.
var ErrBinary = errors.New("it holds NUL bytes, so it is not text")

// The names of the encodings that need no hint.
const (
	UTF8        = "utf-8"
	UTF16LE     = "utf-16le"
	UTF16BE     = "utf-16be"
	Windows1252 = "windows-1252"
)

// sniffLength is how much of a file is searched for signs that it is not text, as in git.
const sniffLength = 8000

// Encoding is the way in which a file's text is stored.
type Encoding struct {
	Name  string
	BOM   bool
	Lossy bool // the file has bytes that the encoding does not allow, so its text cannot restore it
	// Guessed says that neither the bytes nor a setting name the encoding. See OtherReadings.
	Guessed bool
}

// String names the encoding as EditorConfig does: only UTF-8 mentions its byte order mark.
func (e Encoding) String() string {
	if e.Name == UTF8 && e.BOM {
		return "utf-8-bom"
	}
	return e.Name
}

// Hints settle the encoding of data that does not show it. The zero value falls back to Windows-1252.
type Hints struct {
	// Python makes a coding line count.
	Python bool
	// Legacy names the configured encoding. It is only called for data that is not Unicode, and may be nil.
	Legacy func() string
}

var byteOrderMarks = map[string]string{UTF8: "\xef\xbb\xbf", UTF16LE: "\xff\xfe", UTF16BE: "\xfe\xff"}

// Decode returns data as UTF-8 with its own line ends and no byte order mark. Stray bytes in a file that is
// marked or declared as UTF-8 stay as they are. The text may share data's memory, so data must not change afterwards.
func Decode(data []byte, hints Hints) (string, Encoding, error) {
	encoding := detect(data, hints)
	if encoding.BOM {
		data = data[len(byteOrderMarks[encoding.Name]):]
	}
	text := unsafe.String(unsafe.SliceData(data), len(data))
	if encoding.Name != UTF8 {
		codec := codecOf(encoding.Name)
		text = codec.decode(data)
		restored, err := codec.encode(text)
		encoding.Lossy = err != nil || !bytes.Equal(restored, data)
	}
	if strings.IndexByte(text[:min(len(text), sniffLength)], 0) >= 0 {
		return "", encoding, ErrBinary
	}
	return text, encoding, nil
}

// Encode is the inverse of Decode: unchanged text gives the file's own bytes. It refuses a Lossy encoding.
func (e Encoding) Encode(text string) ([]byte, error) {
	if e.Lossy {
		return nil, fmt.Errorf("the file has bytes that are not valid %s, which writing it would change", e.Name)
	}
	var data []byte
	if e.BOM {
		data = append(data, byteOrderMarks[e.Name]...)
	}
	if e.Name == UTF8 {
		return append(data, text...), nil
	}
	encoded, err := codecOf(e.Name).encode(text)
	if err != nil {
		return nil, fmt.Errorf("the text cannot be written as %s: %w", e.Name, err)
	}
	return append(data, encoded...), nil
}

func detect(data []byte, hints Hints) Encoding {
	for _, name := range [...]string{UTF8, UTF16LE, UTF16BE} {
		if bytes.HasPrefix(data, []byte(byteOrderMarks[name])) {
			return Encoding{Name: name, BOM: true}
		}
	}
	if name := unmarkedUTF16(data); name != "" {
		return Encoding{Name: name}
	}
	if hints.Python {
		if name, known := Canonical(codingLine(data)); known && !isUTF16(name) {
			return Encoding{Name: name}
		}
	}
	if utf8.Valid(data) {
		return Encoding{Name: UTF8}
	}
	if hints.Legacy != nil {
		if name, known := Canonical(hints.Legacy()); known && !IsUnicode(name) {
			return Encoding{Name: name}
		}
	}
	return Encoding{Name: Windows1252, Guessed: true}
}

// IsUnicode reports whether a canonical name is that of an encoding which Decode recognises with no hint.
func IsUnicode(name string) bool { return name == UTF8 || isUTF16(name) }

func isUTF16(name string) bool { return name == UTF16LE || name == UTF16BE }

// unmarkedUTF16 recognises UTF-16 with no byte order mark: much of any source is ASCII, whose high bytes are zero.
func unmarkedUTF16(data []byte) string {
	head := data[:min(len(data), sniffLength)]
	if len(data)%2 != 0 || bytes.IndexByte(head, 0) < 0 {
		return ""
	}
	var little, big int
	for i := 0; i < len(head); i += 2 {
		if head[i+1] == 0 && isPlain(head[i]) {
			little++
		} else if head[i] == 0 && isPlain(head[i+1]) {
			big++
		}
	}
	switch enough := len(head) / 6; {
	case little > enough && little > 4*big:
		return UTF16LE
	case big > enough && big > 4*little:
		return UTF16BE
	}
	return ""
}

func isPlain(b byte) bool { return b >= ' ' && b < 0x7f || b == '\t' || b == '\n' || b == '\r' }

// codingPattern is the declaration of PEP 263, on the first line or after a first line with no code.
var codingPattern = regexp.MustCompile(
	`\A(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n|\r|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)`)

func codingLine(data []byte) string {
	head := data[:min(len(data), 512)]
	if !bytes.Contains(head, []byte("coding")) {
		return ""
	}
	if match := codingPattern.FindSubmatch(head); match != nil {
		return string(match[1])
	}
	return ""
}

func codecOf(name string) codec {
	switch name {
	case UTF16LE:
		return multiByte{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	case UTF16BE:
		return multiByte{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	}
	return codePage(name)
}
