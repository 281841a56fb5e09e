package workspace

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// packedSymbols are the symbols of one file in a fraction of the room of their records. What the file's own
// record says is left out, and each string is stored as its difference from the same field of the symbol before.
type packedSymbols []byte

func stringFields(s *Symbol) [6]*string {
	return [...]*string{&s.Name, &s.QualifiedName, (*string)(&s.Kind), (*string)(&s.Role), &s.Signature, &s.Visibility}
}

func numberFields(s *Symbol) [8]*int {
	r, n := &s.Range, &s.NameRange
	return [...]*int{
		&r.Start.Line, &r.Start.Character, &r.End.Line, &r.End.Character,
		&n.Start.Line, &n.Start.Character, &n.End.Line, &n.End.Character,
	}
}

func flagFields(s *Symbol) [3]*bool { return [...]*bool{&s.Inactive, &s.Test, &s.Truncated} }

func idFields(s *Symbol) [3]*string { return [...]*string{&s.ID, &s.EntityID, &s.OwnerID} }

var idPrefixes = [...]string{index.SymbolPrefix, index.EntityPrefix, index.SymbolPrefix}

type packer struct {
	data []byte
	last Symbol
}

func (p *packer) add(s Symbol) {
	var flags byte
	for i, flag := range flagFields(&s) {
		if *flag {
			flags |= 1 << i
		}
	}
	p.data = append(p.data, flags)
	for i, field := range idFields(&s) {
		id, _ := index.ParseID(*field, idPrefixes[i])
		p.data = binary.LittleEndian.AppendUint64(p.data, uint64(id))
	}
	for i, field := range numberFields(&s) {
		p.data = binary.AppendVarint(p.data, int64(*field-*numberFields(&p.last)[i]))
	}
	for i, field := range stringFields(&s) {
		value, before, shared := *field, *stringFields(&p.last)[i], 0
		for shared < min(len(value), len(before)) && value[shared] == before[shared] {
			shared++
		}
		p.data = binary.AppendVarint(binary.AppendVarint(p.data, int64(shared)), int64(len(value)-shared))
		p.data = append(p.data, value[shared:]...)
	}
	p.last = s
}

func (p *packer) finish() packedSymbols { return slices.Clone(p.data) }

// unpack yields the symbols, and reports whether yield wants more.
func (data packedSymbols) unpack(file SourceFile, yield func(Symbol) bool) bool {
	number := func() int {
		value, size := binary.Varint(data)
		data = data[size:]
		return int(value)
	}
	s := Symbol{Language: file.Language, Path: file.Path, FileID: file.ID, ProjectID: file.ProjectID}
	for len(data) > 0 {
		for i, flag := range flagFields(&s) {
			*flag = data[0]&(1<<i) != 0
		}
		data = data[1:]
		for i, field := range idFields(&s) {
			*field = ""
			if binary.LittleEndian.Uint64(data) != 0 {
				*field = index.ID(binary.LittleEndian.Uint64(data)).With(idPrefixes[i])
			}
			data = data[8:]
		}
		for _, field := range numberFields(&s) {
			*field += number()
		}
		for _, field := range stringFields(&s) {
			shared, length := number(), number()
			*field, data = (*field)[:shared]+string(data[:length]), data[length:]
		}
		s.Citation = s.Path + ":" + strconv.Itoa(s.NameRange.Start.Line+1)
		if !yield(s) {
			return false
		}
	}
	return true
}
