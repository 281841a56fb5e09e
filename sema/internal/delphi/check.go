package delphi

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

// systemNames are those that System and TObject have in Delphi or Free Pascal, and that the model leaves out.
//
//go:embed system_names.txt
var systemNames string

var unmodelledNames = sync.OnceValue(func() []tree.Name { return namesOf(systemNames) })

func mayBeInSystem(name tree.Node) bool {
	text := strings.ToLower(name.Text())
	isCompilers := strings.HasPrefix(text, "_") || strings.HasPrefix(text, "vmt") || strings.HasPrefix(text, "fpc_")
	return isCompilers || slices.Contains(unmodelledNames(), name.Name())
}

// isChecked leaves out text with no heading, which is a part of other files, what macros may change,
// and code that may be written for an outside namesake of a unit.
func (r *rules) isChecked(file *core.File) bool {
	return moduleOf(file).Exists() && !usesMacros(file) && !r.units.usesNamesake(file)
}

func usesMacros(file *core.File) bool { return file.Outline.MayMention(nameMacros) }

// CheckUse finds names that nothing declares or that are out of reach, and calls that fit nothing.
func (r *rules) CheckUse(name tree.Node, answer core.Answer) core.Finding {
	switch {
	case name.Is(tree.Doubtful), name.Name() == nameInherited, name.Role() == role.Path:
		return core.Finding{}
	case !r.isChecked(r.FileOf(name)), isAttribute(name):
		// An unknown attribute is only a warning.
		return core.Finding{}
	case answer.Exists():
		return r.checkCall(name)
	case answer.Use == core.NoUse, answer.Doubt == core.UnknownReceiver, mayBeInSystem(name):
		return core.Finding{}
	}
	return r.checkMissing(name)
}

func (r *rules) checkMissing(name tree.Node) core.Finding {
	if name.Role() == role.Label || r.allocatedBy(name).Exists() || r.layoutOf(name).mayLackCode() {
		return core.Finding{}
	}
	l := r.search(name, name.Name())
	if l.exists() || len(l.helped) > 0 || l.doubt != core.NoDoubt || r.Assumed() == core.OtherBuild {
		return core.Finding{}
	}
	searched := r.typesSearched(&l)
	seesTypes := !slices.ContainsFunc(searched, func(t *typ) bool { return !r.isSeenInFull(l.site.file, t) })
	mayBeHelped := seesTypes && slices.ContainsFunc(searched, func(t *typ) bool { return r.mayBeHelped(&l, t) })
	isMember := name.Role() == role.Member
	isSure := seesTypes && !mayBeHelped && (isMember && len(searched) > 0 || r.seesAllUnits(&l))
	var finding core.Finding
	switch {
	case l.hidden != nil && isSure:
		return r.inaccessible(name, (*l.hidden)[0])
	case l.hidden != nil:
	case isMember && len(searched) > 0 && seesTypes:
		finding = core.Findingf(core.UnknownMember, name, "%s has no member %s", searched[0].Symbol.Text(), name.Text())
	case isMember && isSure:
		unit := name.Parent().First().LastName().Text()
		finding = core.Findingf(core.UnknownMember, name, "the unit %s does not declare %s", unit, name.Text())
	case !isMember:
		return r.undeclared(&l, isSure)
	}
	finding.IsUnsure = !isSure
	return finding
}

// undeclared words a name that is not in scope. If an unseen unit may have it, it must be one that only the
// workspace is known to declare, in a unit that is not used.
func (r *rules) undeclared(l *lookup, isSure bool) core.Finding {
	fix := r.importFor(l)
	if !isSure && (fix.Title == "" || r.isModelled(l.name)) {
		return core.Finding{}
	}
	finding := core.Findingf(core.UnknownName, l.at, "%s is not declared", l.at.Text())
	finding.Import, finding.IsUnsure = fix, !isSure
	return finding
}

func (r *rules) isModelled(name tree.Name) bool {
	return slices.ContainsFunc(r.Named(tree.Delphi, name), symbol.IsOutside)
}

func (r *rules) inaccessible(name tree.Node, hidden symbol) core.Finding {
	access := "protected"
	switch {
	case hidden.Has(mod.Public), isHelper(r.Owner(r.methodAround(name))):
		// It is only declared too late, or is named by a helper, which older compilers let see everything.
		return core.Finding{}
	case hidden.Has(mod.Private):
		access = "private"
	}
	return core.Findingf(core.Inaccessible, name, "%s is %s", titleOf(hidden), access).Against(hidden)
}

// typesSearched returns the types among whose members a name is sought: its receiver's,
// or else those of the classes and subjects of "with" around it.
func (r *rules) typesSearched(l *lookup) (types []*typ) {
	if l.at.Role() == role.Member {
		receiver := l.at.Parent().Child(role.Receiver)
		if t := r.typeOf(receiver); !t.Is(unitForm) {
			types = append(types, r.instanceOf(t))
		}
		return types
	}
	for around := range r.typesAround(l) {
		types = append(types, r.selfType(around))
	}
	for scope := l.site.scopeAround(l.at); scope.Exists(); scope = l.site.scopeAround(scope) {
		for subject := range scope.All(role.Value) {
			types = append(types, r.instanceOf(r.typeOf(subject)))
		}
	}
	return types
}

// wholeClasses are the ones whose members the model lists in full.
var wholeClasses = namesOf("TObject IInterface TInterfacedObject TNoRefCountObject TCustomAttribute Exception")

// isSeenInFull reports whether all the members of a type and of its ancestors are known to a file.
func (r *rules) isSeenInFull(from *core.File, t *typ) bool {
	var last *typ
	for last = range r.ancestors(t) {
		if last.Is(core.Pointer) || last.Is(classReference) {
			continue
		}
		if !last.Is(core.Named) {
			return false
		}
		s := last.Symbol
		isListed := isWholeFor(s.File, from) || s.IsBuiltIn() && slices.Contains(wholeClasses, s.Name())
		if !isListed || s.Has(mod.Forward) || r.units.of(s.File).mayLackCode() {
			return false
		}
	}
	return last.Is(core.Named)
}

// mayLackCode reports whether the unit may declare more than its outline has.
func (u *unit) mayLackCode() bool {
	return u.lacksInclude() || u.file.Outline.Damaged() || usesMacros(u.file)
}

// seesAllUnits reports whether all that the units of a search declare is known. Free Pascal's differ by platform.
func (r *rules) seesAllUnits(l *lookup) bool {
	uses := r.units.used(l.site.unit)
	if l.at.Role() == role.Member {
		uses = uses[:r.typeOf(l.at.Parent().First()).Name]
		uses = uses[max(0, len(uses)-1):]
	}
	return !slices.ContainsFunc(uses, func(used usedUnit) bool {
		if len(used.units) != 1 {
			return l.sees(&used)
		}
		u := used.units[0]
		return l.sees(&used) && u.file != r.units.system && (u.file.Partial || isFreePascals(u.file) || u.mayLackCode())
	})
}

// platformScopes begin the names of the units that come with the compiler.
var platformScopes = []string{"system", "winapi", "vcl", "fmx", "data", "posix", "xml"}

// mayBeHelped reports whether a third party's unit is in use, which may have a helper for TObject.
func (r *rules) mayBeHelped(l *lookup, t *typ) bool {
	return t.Symbol.Kind() == tree.Class && slices.ContainsFunc(r.units.used(l.site.unit), func(used usedUnit) bool {
		scope, _, _ := strings.Cut(used.name, ".")
		return l.sees(&used) && len(used.files) == 0 && !slices.Contains(platformScopes, scope)
	})
}

// importFor returns the entry of a uses clause that supplies a name, if just one unit declares it.
// It comes first in the clause, where it hides nothing.
func (r *rules) importFor(l *lookup) core.Fix {
	var supplier symbol
	for _, s := range r.Named(tree.Delphi, l.name) {
		u := r.units.of(s.File)
		isOffered := isExported(s) && l.accepts(s) && slices.Contains(u.declared(u.module, l.name), s)
		if s.File == l.site.file || u.module.IsFile() || !isOffered {
			continue
		}
		if supplier.Exists() && supplier.Name() != u.module.Name() {
			return core.Fix{}
		}
		supplier = u.module
	}
	// One that is used too late, or only in other builds, cannot be added again.
	isUsed := func(used usedUnit) bool { return slices.Contains(used.files, supplier.File) }
	if !supplier.Exists() || slices.ContainsFunc(r.units.used(l.site.unit), isUsed) {
		return core.Fix{}
	}
	fix := core.Fix{Title: "uses " + supplier.Text()}
	members := l.site.nodeOf(l.site.module).Child(role.Members)
	for clause := range members.Children() {
		if clause.Kind() == tree.Import && clause.Index() < l.at.Index() {
			fix.Span.Start = clause.Span().Start + uint32(len("uses"))
			fix.Text = " " + supplier.Text() + ","
		}
	}
	if fix.Text == "" {
		fix.Span.Start = placeOfUses(members)
		fix.Text = "\n\n" + fix.Title + ";"
	}
	fix.Span.End = fix.Span.Start
	return fix
}

// placeOfUses returns the offset after a program's heading, or after a unit's "interface".
func placeOfUses(members tree.Node) uint32 {
	start := members.Span().Start
	if members.Parent().Child(role.Modifier).Name() != nameUnit {
		return start
	}
	for _, lexeme := range frontend.Scan(tree.Delphi, members.File().Text) {
		if lexeme.Start >= start && strings.EqualFold(members.File().Text[lexeme.Start:lexeme.End], "interface") {
			return lexeme.End
		}
	}
	return start
}

// titleOf returns the name of a declaration as a message gives it: "TCart.Add".
func titleOf(s symbol) string {
	if owner := s.Parent(); owner.Kind().IsType() && owner.Name() != 0 {
		return owner.Text() + "." + s.Text()
	}
	if qualifier := s.Node().Child(role.Qualifier); qualifier.Exists() {
		return qualifier.LastName().Text() + "." + s.Text()
	}
	return s.Text()
}
