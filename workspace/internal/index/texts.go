package index

import (
	"cmp"
	"context"
	"encoding/binary"
	"iter"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/scan"
	"github.com/codinglanguage-mapper/mapper/workspace/parallel"
)

// maxSettingsSize is the size in bytes above which a file of settings is taken for data.
const maxSettingsSize = 1 << 20

// storedIndex matches our own output, which names everything and runs nothing.
var storedIndex = regexp.MustCompile(`\A\{\s*"(format|schema)": ?\d+,\s*"workspace_revision"`)

// readTexts lists the files that are not parsed and can name the code at hand.
func (a *assembler) readTexts(ctx context.Context) (err error) {
	var present [tree.LanguageCount]bool
	for _, f := range a.Files {
		present[f.Language] = true
	}
	paths := slices.Concat(a.Layout.Others, a.Layout.ProjectFiles())
	paths = slices.DeleteFunc(paths, func(path string) bool {
		kind := scan.TextKindOf(path)
		isPresent := func(l tree.Language) bool { return present[l] }
		return kind == nil || a.Knows(path) || !slices.ContainsFunc(kind.Languages, isPresent)
	})
	slices.Sort(paths)
	a.Texts, err = parallel.Map(ctx, a.Layout.Threads(), paths, func(path string) *File {
		source := a.store.get(path)
		if a.before.sparesTexts {
			source.release()
		}
		return &File{Source: source, Test: scan.IsTestPath(path), state: a.State}
	})
	if err != nil {
		return err
	}
	for i, f := range a.Texts {
		f.Number = len(a.Files) + i
	}
	return nil
}

// wordKey is the same for a name in any letter case.
func wordKey(word string) uint32 { return uint32(xxh3.HashString(strings.ToLower(word))) }

// indexWords returns the sorted wordKeys of a text that is not parsed, four bytes to each.
func indexWords(path, content string) string {
	kind := scan.TextKindOf(path)
	if kind == nil || kind.Role == scan.Settings && (len(content) > maxSettingsSize || storedIndex.MatchString(content)) {
		return ""
	}
	words := map[string]bool{}
	for _, word := range kind.Words(content) {
		words[word] = true
	}
	keys := make([]uint32, 0, len(words))
	for word := range words {
		keys = append(keys, wordKey(word))
	}
	slices.Sort(keys)
	var packed []byte
	for _, key := range slices.Compact(keys) {
		packed = binary.BigEndian.AppendUint32(packed, key)
	}
	return string(packed)
}

// TextsNaming returns the Texts that may have a word, in any letter case. It reads none of them.
func (s *State) TextsNaming(word string) (texts []*File) {
	key := wordKey(word)
	s.wordsOnce.Do(s.gatherWords)
	if at := key % wordBits; s.words[at/64]&(1<<(at%64)) == 0 {
		return nil
	}
	for _, f := range s.Texts {
		if f.hasKey(key) {
			texts = append(texts, f)
		}
	}
	return texts
}

// wordBits is the size of the set that rules out most words for all the Texts at once.
const wordBits = 1 << 22

func (s *State) gatherWords() {
	s.words = make([]uint64, wordBits/64)
	for _, f := range s.Texts {
		for i := range len(f.Words) / 4 {
			at := f.keyAt(i) % wordBits
			s.words[at/64] |= 1 << (at % 64)
		}
	}
}

// MayName is TextsNaming for one of the Texts.
func (f *File) MayName(word string) bool { return f.hasKey(wordKey(word)) }

func (s *Source) keyAt(i int) uint32 { return binary.BigEndian.Uint32([]byte(s.Words[4*i : 4*i+4])) }

func (s *Source) hasKey(key uint32) bool {
	_, found := sort.Find(len(s.Words)/4, func(i int) int { return cmp.Compare(key, s.keyAt(i)) })
	return found
}

// Occurrences yields where one of the Texts can name code by a word, in any letter case, and how it is spelled there.
func (f *File) Occurrences(word string) iter.Seq2[uint32, string] {
	f.occurrencesOnce.Do(func() {
		f.occurrences = map[uint32][]uint32{}
		for offset, found := range scan.TextKindOf(f.Path).Words(f.Text()) {
			key := wordKey(found)
			f.occurrences[key] = append(f.occurrences[key], uint32(offset))
		}
	})
	return func(yield func(uint32, string) bool) {
		for _, offset := range f.occurrences[wordKey(word)] {
			found := f.Slice(tree.Span{Start: offset, End: offset + uint32(len(word))})
			if strings.EqualFold(found, word) && !yield(offset, found) {
				return
			}
		}
	}
}
