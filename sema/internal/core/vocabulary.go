package core

import "github.com/codinglanguage-mapper/mapper/frontend/tree"

// Vocabulary is the names that some files mention, for a rule that would otherwise ask each file about every symbol.
type Vocabulary map[uint32]struct{}

// VocabularyOf gathers what files mention.
func VocabularyOf(files []*File) Vocabulary {
	v := Vocabulary{}
	for _, file := range files {
		for _, mention := range file.Outline.Mentions {
			v[mention] = struct{}{}
		}
	}
	return v
}

// MayHave is tree.File.MayMention for all the files.
func (v Vocabulary) MayHave(name tree.Name) bool {
	_, found := v[uint32(name)]
	return found
}
