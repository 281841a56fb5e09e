package csharp

import (
	"regexp"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// The words that tell nodes apart, and the names that the language gives a meaning.
var (
	wordAllows    = tree.NameOf("allows")
	wordAnd       = tree.NameOf("and")
	wordArgs      = tree.NameOf("args")
	wordAssembly  = tree.NameOf("assembly")
	wordAwait     = tree.NameOf("await")
	wordBase      = tree.NameOf("base")
	wordClass     = tree.NameOf("class")
	wordDefault   = tree.NameOf("default")
	wordDynamic   = tree.NameOf("dynamic")
	wordFalse     = tree.NameOf("false")
	wordField     = tree.NameOf("field")
	wordGroup     = tree.NameOf("group")
	wordIn        = tree.NameOf("in")
	wordInto      = tree.NameOf("into")
	wordJoin      = tree.NameOf("join")
	wordLet       = tree.NameOf("let")
	wordNameof    = tree.NameOf("nameof")
	wordNew       = tree.NameOf("new")
	wordNull      = tree.NameOf("null")
	wordOut       = tree.NameOf("out")
	wordRef       = tree.NameOf("ref")
	wordSizeof    = tree.NameOf("sizeof")
	wordStruct    = tree.NameOf("struct")
	wordThis      = tree.NameOf("this")
	wordTrue      = tree.NameOf("true")
	wordTypeof    = tree.NameOf("typeof")
	wordUnmanaged = tree.NameOf("unmanaged")
	wordVar       = tree.NameOf("var")
	wordYield     = tree.NameOf("yield")
	wordDiscard   = tree.NameOf("_")
	wordTruth     = tree.NameOf("operator true")
	wordFalsity   = tree.NameOf("operator false")
	wordExplicit  = tree.NameOf("explicit operator")
	wordChecked   = tree.NameOf("explicit operator checked")
	wordAs        = tree.NameOf("as")
	wordFixed     = tree.NameOf("fixed")
	wordImplicit  = tree.NameOf("implicit operator")

	nameAdd                = tree.NameOf("Add")
	nameCount              = tree.NameOf("Count")
	nameDispose            = tree.NameOf("Dispose")
	nameDisposeAsync       = tree.NameOf("DisposeAsync")
	nameGetPinnable        = tree.NameOf("GetPinnableReference")
	nameGetType            = tree.NameOf("GetType")
	nameGetTypeInfo        = tree.NameOf("GetTypeInfo")
	nameIsCompleted        = tree.NameOf("IsCompleted")
	nameLength             = tree.NameOf("Length")
	nameMoveNext           = tree.NameOf("MoveNext")
	nameMoveNextAsync      = tree.NameOf("MoveNextAsync")
	nameNonPublic          = tree.NameOf("NonPublic")
	nameOnCompleted        = tree.NameOf("OnCompleted")
	nameUnsafeOnCompleted  = tree.NameOf("UnsafeOnCompleted")
	nameCurrent            = tree.NameOf("Current")
	nameDeconstruct        = tree.NameOf("Deconstruct")
	nameGetAsyncEnumerator = tree.NameOf("GetAsyncEnumerator")
	nameGetAwaiter         = tree.NameOf("GetAwaiter")
	nameGetEnumerator      = tree.NameOf("GetEnumerator")
	nameGetResult          = tree.NameOf("GetResult")
	nameInvoke             = tree.NameOf("Invoke")
	nameProgram            = tree.NameOf("Program")
	nameValueTuple         = tree.NameOf("ValueTuple")
	nameSelect             = tree.NameOf("Select")
	nameSlice              = tree.NameOf("Slice")
)

// namesOf returns the names of the words in a text.
var namesOf = tree.CSharp.NamesOf

// match is a word that is tried against a pattern.
type match struct {
	pattern *regexp.Regexp
	word    string
}

// fits is pattern.MatchString for words that come up again and again.
func (r *rules) fits(pattern *regexp.Regexp, word string) bool {
	return r.matches.Get(r.Resolver, match{pattern, word}, func() bool { return pattern.MatchString(word) })
}
