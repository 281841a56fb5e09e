package editor

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/token"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/index"
)

// checkUnseenText refuses over the places where the name may stand without the resolver having seen it.
func (r *renaming) checkUnseenText(ctx context.Context, namesakes []*mention) error {
	texts := r.hosts
	if !r.isLocal() {
		texts = r.state.Files
	}
	texts, err := gather(ctx, r.state, texts, r.ifSpelledIn)
	if err != nil {
		return err
	}
	seen := map[index.Place]bool{}
	for _, m := range namesakes {
		if place, spelled := r.nameIn(m.At); spelled {
			seen[place] = true
		}
	}
	for _, host := range r.hosts {
		r.checkDamage(host)
	}
	for _, f := range texts {
		for _, place := range r.spellingsIn(f) {
			if !seen[place] && r.edits[place] == "" && r.covers(f, place.Span) {
				r.refuse("the name stands where it cannot be resolved, as in a macro, a directive or inactive code", place)
			}
		}
		if !r.isLocal() && f.Outline != nil {
			r.followStrings(f, namesakes)
		}
	}
	return ctx.Err()
}

// ifSpelledIn returns a file if it is of the language and has the name anywhere in its text.
func (r *renaming) ifSpelledIn(f *index.File) ([]*index.File, error) {
	if f.Language != r.language {
		return nil, nil
	}
	if strings.Contains(r.folded(f.Text()), r.folded(r.name)) || r.language == tree.Python && strings.Contains(f.Text(), "getattr") {
		return []*index.File{f}, f.Check()
	}
	return nil, f.Check()
}

// folded returns text in the form in which the language compares names.
func (r *renaming) folded(text string) string {
	if r.language == tree.Delphi {
		return strings.ToLower(text)
	}
	return text
}

func (r *renaming) checkDamage(host *index.File) {
	if !slices.ContainsFunc(r.keys, host.Outline.MayMention) {
		return
	}
	for _, problem := range host.Outline.Problems {
		if problem.Code.IsDamage() && r.covers(host, problem.Span) {
			r.refuse("a file that has the name could not be parsed", host.Locate(problem.Span))
			return
		}
	}
}

// disguises match a name, as their first group, where it is no token of its own.
var disguises = map[tree.Language][]string{
	tree.Delphi: {`(?i)(?:\{|\(\*)\$(?:if|elseif)\b[^}]*?\b(NAME)\b`},
	tree.Python: {`\b_(NAME)__\w`, `\b_[A-Z]\w*?[^\W_](__PRIVATE)\b`, `["'][\w. =]+:(NAME)["']`},
	tree.Rust: {
		`"(?:[^"\n]*?[^"{\n])?\{(NAME)[}:]`,
		`\b(?:default|with|if|\w+_(?:with|if|fn)|from|try_from|into|remote|function|custom)\s*=\s*"(?:\w+::)*(NAME)(?:::[\w:]+)?"`,
	},
}

// spellingsIn returns the places in a file that spell the old name, outside comments and plain strings.
func (r *renaming) spellingsIn(f *index.File) (places []index.Place) {
	for _, lexeme := range frontend.Scan(r.language, f.Text()) {
		if place, spelled := r.nameIn(index.Place{File: f, Span: lexeme.Span}); spelled && !lexeme.Literal {
			places = append(places, place)
		}
	}
	for _, disguise := range r.disguises() {
		for _, match := range disguise.FindAllStringSubmatchIndex(f.Text(), -1) {
			place := index.Place{File: f, Span: tree.Span{Start: uint32(match[2]), End: uint32(match[3])}}
			if isComment := strings.HasPrefix(strings.TrimSpace(f.Lines().Line(place.Line())), "//"); !isComment && r.folded(place.Text()) == r.folded(r.name) {
				places = append(places, place)
			}
		}
	}
	return places
}

func (r *renaming) disguises() (patterns []*regexp.Regexp) {
	name := regexp.QuoteMeta(r.name)
	for _, pattern := range disguises[r.language] {
		patterns = append(patterns, regexp.MustCompile(strings.NewReplacer("NAME", name, "PRIVATE", strings.TrimPrefix(name, "__")).Replace(pattern)))
	}
	return patterns
}

// reflectors take the name of a symbol as a string.
var reflectors = [tree.LanguageCount][]string{
	tree.Python: strings.Fields(`getattr setattr hasattr delattr attrgetter methodcaller __getattribute__ __setattr__
		patch object __slots__ __match_args__ __dict__ vars globals TypeVar NewType ParamSpec TypeVarTuple`),
	tree.CSharp: strings.Fields(`GetType GetNestedType GetMember GetMethod GetProperty GetField GetEvent InvokeMember CreateInstance
		GetRuntimeMethod GetRuntimeProperty GetRuntimeField GetDeclaredMethod GetDeclaredProperty GetDeclaredField Property PropertyOrField
		OnPropertyChanged RaisePropertyChanged PropertyChangedEventArgs Register`),
	tree.Delphi: strings.Fields(`methodaddress fieldaddress findcomponent findclass getclass findtype getmethod getproperty getfield
		getpropinfo getpropvalue setpropvalue ispublishedprop getenumvalue getprocaddress`),
	tree.Cpp: strings.Fields(`dlsym GetProcAddress invokeMethod alias`),
}

// followStrings renames the entries of Python's __all__, and refuses over other strings that stand for the name.
func (r *renaming) followStrings(f *index.File, namesakes []*mention) {
	for n := range f.Detail().Root().Subtree() {
		if r.language == tree.Python && n.Kind() == tree.Call {
			r.checkBuiltName(f, n)
		}
		// A Python subscript in quotes is read as a type.
		if n.Kind() != tree.Literal && n.Kind() != tree.Paren || n.Op() != token.String {
			continue
		}
		name, found := r.nameEnding(f.Locate(n.Span()))
		if !found {
			continue
		}
		switch taker := r.folded(takerOf(n)); {
		case taker == "__all__":
			r.followExport(name, namesakes)
		case slices.Contains(reflectors[r.language], taker) || r.isOwner(taker) || r.isInOthersAttribute(f, n):
			r.refuse("the name stands in a string that is looked up at run time", name)
		}
	}
}

// nameEnding returns the old name in a string that is that name, or a dotted path to it.
func (r *renaming) nameEnding(literal index.Place) (_ index.Place, found bool) {
	value := strings.TrimRight(literal.Text(), `"'`)
	before := value[:max(0, len(value)-len(r.name))]
	literal.Span = tree.Span{Start: literal.Start + uint32(len(before)), End: literal.Start + uint32(len(value))}
	return literal, r.folded(literal.Text()) == r.folded(r.name) && strings.ContainsAny(before[max(0, len(before)-1):], `"'.`)
}

// takerOf returns the name of what a string is passed to, assigned to or used as a key of.
func takerOf(literal tree.Node) string {
	holder := literal.Parent()
	for slices.Contains([]tree.Kind{tree.List, tree.Tuple, tree.Paren, tree.Binary, tree.Labeled}, holder.Kind()) {
		holder = holder.Parent()
	}
	taker := holder.First()
	switch {
	case !slices.Contains([]tree.Kind{tree.Call, tree.New, tree.Assign, tree.Index}, holder.Kind()):
		return ""
	case taker.Kind() == tree.Member && taker.First().Text() == "__all__":
		return "__all__"
	}
	return taker.LastName().Text()
}

// isOwner reports whether a name is that of the Python enumeration to which the family belongs, as in Colour["RED"].
func (r *renaming) isOwner(name string) bool {
	owner := r.symbols[0].Enclosing()
	return r.language == tree.Python && owner.Exists() && owner.Kind() == tree.Enum && owner.Name() == name
}

// isInOthersAttribute reports whether a string is given to an attribute of some declaration outside the family.
func (r *renaming) isInOthersAttribute(f *index.File, literal tree.Node) bool {
	attribute := literal.Ancestor(tree.Attribute)
	return attribute.Exists() && !slices.Contains(r.symbols, index.Decl{File: f, Index: int32(literal.File().DeclAround(attribute))})
}
