package search

import "encoding/binary"

// sieve finds the places in a text at which one of some words may begin. It has marks for each trigram.
type sieve [1 << 15]uint8

const (
	atFirst  = 1 << iota // a word has the trigram at its first byte
	atSecond             // or at its second, so that every other byte of a text can be passed over
)

// trigram digests the three lowest bytes by five bits of each, which are the same for a letter in either case.
func trigram(bytes uint32) uint32 { return (bytes & 0x1f1f1f) * 0x9e3779b1 >> 17 }

func trigramOf(text string) uint32 {
	return trigram(uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16)
}

func (s *sieve) add(word string) {
	s.mark(word, atFirst)
	s.mark(word[1:], atSecond)
}

// mark lets any bytes follow a start that is too short.
func (s *sieve) mark(start string, mark uint8) {
	if len(start) >= 3 {
		s[trigramOf(start)] |= mark
		return
	}
	for next := range rune(32) {
		s.mark(start+string(next), mark)
	}
}

// next returns the first place from an offset on, or -1.
func (s *sieve) next(text string, at int) int {
	const step = 8
	for at+3 <= len(text) {
		for ; at+step+3 <= len(text); at += step {
			window := []byte(text[at : at+step+3])
			low, high := binary.LittleEndian.Uint64(window[1:]), binary.LittleEndian.Uint32(window[7:])
			if s[trigram(uint32(low))]|s[trigram(uint32(low>>16))]|s[trigram(uint32(low>>32))]|s[trigram(high)] != 0 {
				break
			}
		}
		for end := min(at+step, len(text)-2); at < end; at++ {
			if s[trigramOf(text[at:])]&atFirst != 0 {
				return at
			}
		}
	}
	return -1
}
