package text_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"github.com/codinglanguage-mapper/mapper/workspace/text"
)

func TestDecodeAndEncodeBack(t *testing.T) {
	legacy := func(name string) text.Hints { return text.Hints{Legacy: func() string { return name }} }
	for _, c := range []struct {
		data           string
		hints          text.Hints
		text, encoding string
	}{
		{"", text.Hints{}, "", "utf-8"},
		{"é\r\n", legacy("latin1"), "é\r\n", "utf-8"},
		{"\xef\xbb\xbfé\r", text.Hints{}, "é\r", "utf-8-bom"},
		{"\xff\xfea\x00\x3d\xd8\x00\xde", text.Hints{}, "a😀", "utf-16le"},
		{"\xfe\xff\x00a\x00\xe9", text.Hints{}, "aé", "utf-16be"},
		{"x\x00=\x001\x00\n\x00", text.Hints{}, "x=1\n", "utf-16le"},
		{"\x00x\x00=\x001\x00\n", text.Hints{}, "x=1\n", "utf-16be"},
		{"\x80\xe9\x81", text.Hints{}, "€é\uf781", "windows-1252"},
		{"\x80\xe9", legacy("latin1"), "\u0080é", "iso-8859-1"},
		{"\xc4\xe0", legacy("cp1251"), "Да", "windows-1251"},
		{"\x93\xfa", legacy("shift_jis"), "日", "shift_jis"},
		{"#!x\r# -*- coding: koi8_r -*-\r\xe4", text.Hints{Python: true}, "#!x\r# -*- coding: koi8_r -*-\rД", "koi8-r"},
		{"x\n# coding: koi8-r\n\xe4", text.Hints{Python: true}, "x\n# coding: koi8-r\nä", "windows-1252"},
	} {
		got, encoding, err := text.Decode([]byte(c.data), c.hints)
		if err != nil || got != c.text || encoding.String() != c.encoding {
			t.Errorf("Decode(%q) = %q, %s, %v; want %q, %s", c.data, got, encoding, err, c.text, c.encoding)
		}
		if back, err := encoding.Encode(got); err != nil || string(back) != c.data {
			t.Errorf("%q came back as %q, %v", c.data, back, err)
		}
	}
}

func TestBinaryIsRefused(t *testing.T) {
	if _, _, err := text.Decode([]byte("\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00"), text.Hints{}); !errors.Is(err, text.ErrBinary) {
		t.Errorf("got %v", err)
	}
}

func TestAnyBytesAreRestoredOrRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mark := rapid.SampledFrom([]string{"", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"}).Draw(t, "mark")
		page := rapid.SampledFrom([]string{"", "cp1250", "shift_jis", "gbk"}).Draw(t, "page")
		data := append([]byte(mark), rapid.SliceOf(rapid.ByteMin(1)).Draw(t, "data")...)
		decoded, encoding, err := text.Decode(bytes.Clone(data), text.Hints{Legacy: func() string { return page }})
		if err != nil {
			t.Fatal(err)
		}
		if back, err := encoding.Encode(decoded); (err != nil) != encoding.Lossy || err == nil && !bytes.Equal(back, data) {
			t.Fatalf("%q as %+v came back as %q, %v", data, encoding, back, err)
		}
	})
}

func TestPositionsAgreeWithCounting(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "é", "日", "😀", "\n", "\r\n", "\r", strings.Repeat("é😀", 40)})
	rapid.Check(t, func(t *rapid.T) {
		source := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		lines, line, start := text.NewLines(source), 0, 0
		for offset, r := range source + "." {
			if offset > 0 && source[offset-1] == '\r' && r == '\n' {
				line, start = line+1, offset+1
				continue
			}
			before := []rune(source[start:offset])
			for unit, want := range []int{len(before), len(utf16.Encode(before)), offset - start} {
				gotLine, column := lines.Position(offset, text.Unit(unit))
				if back := lines.Offset(line, want, text.Unit(unit)); gotLine != line || column != want || back != offset {
					t.Fatalf("offset %d in unit %d is %d:%d and back %d; want %d:%d", offset, unit, gotLine, column, back, line, want)
				}
			}
			if r == '\n' || r == '\r' && !strings.HasPrefix(source[offset:], "\r\n") {
				line, start = line+1, offset+1
			}
		}
		if start < len(source) {
			line++
		}
		if text.CountLines(source) != line {
			t.Fatalf("counted %d lines, want %d", text.CountLines(source), line)
		}
	})
}

func TestOffsetsAreClamped(t *testing.T) {
	lines := text.NewLines("a😀\r\nb")
	for _, c := range [][3]int{{0, 99, 5}, {0, 2, 5}, {9, 0, 8}, {1, -1, 7}} {
		if got := lines.Offset(c[0], c[1], text.UTF16Units); got != c[2] {
			t.Errorf("%d:%d is at %d, want %d", c[0], c[1], got, c[2])
		}
	}
}

func BenchmarkPositionOnOneLongLine(b *testing.B) {
	lines := text.NewLines(strings.Repeat("é = 1; ", 1<<20))
	for i := 0; b.Loop(); i++ {
		lines.Position(i*4099%len(lines.Text()), text.UTF16Units)
	}
}
