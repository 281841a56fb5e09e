package format

import (
	"cmp"

	"github.com/codinglanguage-mapper/mapper/format/internal/settings"
	"github.com/codinglanguage-mapper/mapper/frontend"
)

func (p *pass) profile(f *file) GuidelineProfile {
	rules := f.rules
	r := p.repository
	profile := GuidelineProfile{
		Path: f.Path, Language: f.Language, Encoding: f.Encoding, LeftAlone: f.leftAlone,
		Formatter: cmp.Or(p.toolbox.Name(f.language, rules), BuiltIn), Sources: []string{},

		IndentStyle: setting(r, rules.IndentStyle), IndentSize: setting(r, rules.IndentSize),
		TabWidth: setting(r, rules.TabWidth), MaxLineLength: setting(r, rules.MaxLineLength),
		EndOfLine: setting(r, rules.EndOfLine), TrimTrailingWhitespace: setting(r, rules.TrimTrailing),
		InsertFinalNewline: setting(r, rules.FinalNewline),
	}
	for _, source := range rules.Files {
		profile.Sources = append(profile.Sources, r.fromRoot(source))
	}
	if rules.Charset.Configured() {
		profile.Charset = setting(r, rules.Charset)
	}
	if f.leftAlone != "" {
		profile.Formatter = "none"
		return profile
	}
	source := p.read(f).original
	if own := source.EndOfLine(rules); own != rules.EndOfLine.Value {
		profile.EndOfLine = Setting[string]{own, SourceObserved}
	}
	reader := frontend.NewReader(f.language, frontend.Config{Version: f.version})
	habits := source.Habits(reader.Outline(f.Path, source.Text()))
	profile.Observed = Observed{
		IndentStyle: unless(rules.IndentStyle, habits.IndentStyle), IndentSize: unless(rules.IndentSize, habits.IndentSize),
		EndOfLine: unless(rules.EndOfLine, habits.EndOfLine), TypeNames: habits.TypeNames,
		FunctionNames: habits.FunctionNames,
	}
	return profile
}

func setting[T any](r repository, rule settings.Value[T]) Setting[T] {
	if !rule.Configured() {
		return Setting[T]{rule.Value, SourceDefault}
	}
	return Setting[T]{rule.Value, r.cite(rule.From)}
}

// unless drops a habit that configuration overrules.
func unless[T any](rule settings.Value[T], habit T) (kept T) {
	if !rule.Configured() {
		kept = habit
	}
	return kept
}
