package search

import (
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// maxTerms bounds the words of a question that are looked for, so that a set of them is one machine word.
const maxTerms = 64

// termSet has a bit for each term.
type termSet uint64

// term is a word of a question, or a name in it that has several words.
type term struct {
	stem    string // in lower case
	isName  bool
	follows termSet // the terms that stand just before it
	weight  float64
}

// question is what people search for: a sentence, a message or a few names.
type question struct {
	written string
	phrases []string // what stands between double quotes
	isExact bool     // it is one phrase, and nothing else
	words   int
	terms   []term
	sieve   sieve
}

var (
	quoted = regexp.MustCompile(`"([^"]+)"`)

	// stopWords hold a sentence together, and taskWords say what to do with the code rather than which code.
	stopWords = setOf(`a an and are as at be been but by can could do does for from has have how if in into is it its
		of on or should so than that the their then there these this to was we were what when where which while why
		will with would`)
	taskWords = setOf(`add allow also avoid better bug chang chore correct don enhanc ensur feat fix implement improv
		instead issu make more new no not now only prevent properl refactor remov som support updat use using`)

	endings = setOf(`e s y ed er es ly or ers ied ies ing ion ors ings ions`)
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func parseQuestion(written string) *question {
	q := &question{written: strings.TrimSpace(written)}
	for _, parts := range quoted.FindAllStringSubmatch(q.written, -1) {
		q.phrases = append(q.phrases, parts[1])
	}
	if inner, isQuoted := unquote(q.written); isQuoted {
		q.written, q.phrases, q.isExact = inner, nil, true
	}
	q.words = len(strings.Fields(q.written))
	q.addTerms(stopWords)
	if len(q.terms) == 0 {
		q.addTerms(nil)
	}
	return q
}

// unquote takes `"a "b" c"` for one phrase, and `"a" "b"` for two.
func unquote(written string) (inner string, isQuoted bool) {
	if len(written) < 3 || written[0] != '"' || written[len(written)-1] != '"' {
		return "", false
	}
	inner = written[1 : len(written)-1]
	first := strings.IndexByte(inner, '"')
	closes := first > 0 && tree.IsInWord(inner, first-1) && strings.HasPrefix(inner[first+1:], " ")
	return inner, !closes
}

func (q *question) addTerms(ignored map[string]bool) {
	var previous termSet
	for _, name := range strings.FieldsFunc(q.written, func(r rune) bool { return r != '_' && !isWordPart(r) }) {
		parts := splitWords(name)
		if len(parts) > 1 {
			q.add(term{stem: strings.ToLower(strings.Trim(name, "_")), isName: true, weight: 1})
		}
		for _, part := range parts {
			word := strings.ToLower(part)
			if len(word) < 2 || ignored[word] {
				continue
			}
			t := term{stem: stemOf(word), follows: previous, weight: 1}
			if len(parts) == 1 && taskWords[t.stem] {
				t.weight = taskWordWeight
			}
			previous = q.add(t)
		}
	}
}

func (q *question) add(t term) termSet {
	if i := slices.IndexFunc(q.terms, func(known term) bool { return known.stem == t.stem }); i >= 0 {
		q.terms[i].follows |= t.follows
		return 1 << i
	}
	if len(q.terms) == maxTerms || len(t.stem) < 2 {
		return 0
	}
	q.terms = append(q.terms, t)
	for _, spelled := range []string{t.stem, strings.ToUpper(t.stem), capitalized(t.stem)} {
		q.sieve.add(spelled)
	}
	return 1 << (len(q.terms) - 1)
}

func capitalized(word string) string {
	letters := []rune(word)
	return strings.ToUpper(string(letters[0])) + string(letters[1:])
}

// stemOf takes the endings of English off a word, so that "validates" finds "validation".
func stemOf(word string) string {
	without := func(suffixes ...string) string {
		for _, suffix := range suffixes {
			stem, found := strings.CutSuffix(word, suffix)
			if found && len(stem) > 3 && strings.ContainsAny(stem, "aeiouy") {
				return stem
			}
		}
		return word
	}
	if len(word) > 3 && !strings.HasSuffix(word, "ss") {
		word = strings.TrimSuffix(word, "s")
	}
	return without("ing", "ion", "ied", "ed", "ie", "e", "y")
}

// occurrence is a term in a text.
type occurrence struct {
	tree.Span
	term   uint8
	paired bool // it comes just after the term that it follows in the question
}

// scan returns the occurrences of all terms in a text, in order. It is the one pass over the whole workspace.
func (q *question) scan(text string) (found []occurrence) {
	for at := q.sieve.next(text, 0); at >= 0; at = q.sieve.next(text, at+1) {
		if startsWord(text, at) {
			found = q.appendAt(found, text, at)
		}
	}
	return found
}

func (q *question) appendAt(found []occurrence, text string, at int) []occurrence {
	const longestGap = len(" the ")
	before := len(found) - 1
	for i := range q.terms {
		t := &q.terms[i]
		if !hasPrefixFold(text[at:], t.stem) {
			continue
		}
		end := wordEnd(text, at+len(t.stem))
		if ending := text[at+len(t.stem) : end]; ending != "" && !endings[strings.ToLower(ending)] {
			continue
		}
		o := occurrence{Span: tree.Span{Start: uint32(at), End: uint32(end)}, term: uint8(i)}
		o.paired = before >= 0 && t.follows&(1<<found[before].term) != 0 && at-int(found[before].End) <= longestGap
		found = append(found, o)
	}
	return found
}

// wordEnd looks only a little further than the longest ending.
func wordEnd(text string, from int) int {
	const longest = len("ings") + 1
	end := from
	for end < from+longest && tree.IsInWord(text, end) && text[end] != '_' && !startsWord(text, end) {
		end++
	}
	return end
}
