package format

import (
	"cmp"

	"github.com/codinglanguage-mapper/mapper/format/internal/settings"
	"github.com/codinglanguage-mapper/mapper/frontend"
)

func (p *pass) profile(f *file) GuidelineProfile {
	rules := f.rules
	profile := GuidelineProfile{
		Path: f.Path, Language: f.Language, Encoding: f.Encoding,
		Formatter: cmp.Or(p.toolbox.Name(f.language, rules), BuiltIn), Sources: append([]string{}, rules.Files...),

		IndentStyle: setting(rules.IndentStyle), IndentSize: setting(rules.IndentSize), TabWidth: setting(rules.TabWidth),
		MaxLineLength: setting(rules.MaxLineLength), EndOfLine: setting(rules.EndOfLine),
		TrimTrailingWhitespace: setting(rules.TrimTrailing), InsertFinalNewline: setting(rules.FinalNewline),
	}
	if rules.Charset.Configured() {
		profile.Charset = setting(rules.Charset)
	}
	source := p.read(f).original
	if own := source.EndOfLine(rules); own != rules.EndOfLine.Value {
		profile.EndOfLine = Setting[string]{own, SourceObserved}
	}
	habits := source.Habits(frontend.NewReader(f.language, frontend.Config{Version: f.version}).Outline(f.Path, source.Text()))
	profile.Observed = Observed{
		IndentStyle: unless(rules.IndentStyle, habits.IndentStyle), IndentSize: unless(rules.IndentSize, habits.IndentSize),
		EndOfLine: unless(rules.EndOfLine, habits.EndOfLine), TypeNames: habits.TypeNames, FunctionNames: habits.FunctionNames,
	}
	return profile
}

func setting[T any](rule settings.Value[T]) Setting[T] {
	if !rule.Configured() {
		return Setting[T]{rule.Value, SourceDefault}
	}
	return Setting[T]{rule.Value, citation(rule.From.Path, rule.From.Line)}
}

// unless drops a habit that configuration overrules.
func unless[T any](rule settings.Value[T], habit T) (kept T) {
	if !rule.Configured() {
		kept = habit
	}
	return kept
}
