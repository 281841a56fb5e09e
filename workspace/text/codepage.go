package text

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
)

const latin1 = "iso-8859-1"

// ownPages are the code pages that the web's index lacks or takes for another.
var ownPages = map[string]*charmap.Charmap{
	latin1: charmap.ISO8859_1, "cp437": charmap.CodePage437, "cp850": charmap.CodePage850, "cp852": charmap.CodePage852,
}

var aliases = map[string]string{
	"latin-1": latin1, "latin1": latin1, "l1": latin1, "iso8859-1": latin1, "iso-latin-1": latin1,
	"latin-2": "iso-8859-2", "latin-9": "iso-8859-15", "latin9": "iso-8859-15", "mac-roman": "macintosh",
	"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5", "cp874": "windows-874",
	"utf-8-bom": UTF8, "utf-8-sig": UTF8, "ascii": UTF8, "us-ascii": UTF8,
}

var emacsLineEnd = regexp.MustCompile(`-(unix|dos|mac)$`)

// Canonical returns the usual name of an encoding as Python, EditorConfig or a user spells it.
func Canonical(name string) (canonical string, known bool) {
	if name == "" {
		return "", false
	}
	name = emacsLineEnd.ReplaceAllString(strings.ReplaceAll(strings.ToLower(name), "_", "-"), "")
	if usual, found := aliases[name]; found {
		return usual, true
	}
	if ownPages[name] != nil {
		return name, true
	}
	found, err := htmlindex.Get(name)
	if err != nil || found == encoding.Replacement {
		return "", false
	}
	name, err = htmlindex.Name(found)
	return name, err == nil
}

// codec converts between an encoding other than UTF-8 and text.
type codec interface {
	decode(data []byte) string
	encode(text string) ([]byte, error)
}

func codePage(name string) codec {
	if page := ownPages[name]; page != nil {
		return singleByte{page}
	}
	found, err := htmlindex.Get(name)
	if err != nil {
		return singleByte{charmap.Windows1252}
	}
	if page, single := found.(*charmap.Charmap); single {
		return singleByte{page}
	}
	return multiByte{found}
}

// singleByte is a code page in which every byte has a character, so that any data can be restored.
type singleByte struct{ page *charmap.Charmap }

// unassigned is the start of the private-use characters that stand for bytes with no meaning.
const unassigned = 0xf700

func (c singleByte) decode(data []byte) string {
	var text strings.Builder
	text.Grow(len(data) + len(data)/16)
	for _, b := range data {
		if b < utf8.RuneSelf {
			text.WriteByte(b)
		} else if r := c.page.DecodeByte(b); r != utf8.RuneError {
			text.WriteRune(r)
		} else {
			text.WriteRune(unassigned + rune(b))
		}
	}
	return text.String()
}

func (c singleByte) encode(text string) ([]byte, error) {
	data := make([]byte, 0, len(text))
	for _, r := range text {
		b, known := byte(r), r < utf8.RuneSelf || r&^0xff == unassigned
		if !known {
			if b, known = c.page.EncodeRune(r); !known {
				return nil, fmt.Errorf("it has no character %q", r)
			}
		}
		data = append(data, b)
	}
	return data, nil
}

type multiByte struct{ encoding.Encoding }

func (c multiByte) decode(data []byte) string {
	// Decoders replace what they cannot read, and Decode notices the loss.
	text, _ := c.NewDecoder().Bytes(data)
	return string(text)
}

func (c multiByte) encode(text string) ([]byte, error) { return c.NewEncoder().Bytes([]byte(text)) }
