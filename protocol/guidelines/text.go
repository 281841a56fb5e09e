// Package guidelines presents the reports of the format package as text, JSON and SARIF.
// It is engine, not library: nothing here is promised to other modules.
package guidelines

import (
	"fmt"
	"strings"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
)

// LeftAlone is the reason of an answer that passes over files. Their profiles say why.
const LeftAlone = "left-alone"

// Profiles lists each distinct profile once, with the files that have it.
func Profiles(profiles []format.GuidelineProfile) string {
	var order []string
	paths := map[string][]string{}
	for _, profile := range profiles {
		description := describe(profile)
		if paths[description] == nil {
			order = append(order, description)
		}
		paths[description] = append(paths[description], plain.Line(profile.Path))
	}
	var text strings.Builder
	for _, description := range order {
		fmt.Fprintf(&text, "%s\n%s\n", strings.Join(paths[description], "\n"), description)
	}
	return text.String()
}

func describe(p format.GuidelineProfile) string {
	if p.LeftAlone != "" {
		return "  left alone: " + plain.Line(p.LeftAlone) + "\n"
	}
	return fmt.Sprintf("  %s, %s, formatter %s\n", p.Language, p.Encoding, p.Formatter) +
		row("indent_style", p.IndentStyle) + row("indent_size", p.IndentSize) + row("tab_width", p.TabWidth) +
		row("max_line_length", p.MaxLineLength) + row("end_of_line", p.EndOfLine) +
		row("trim_trailing_whitespace", p.TrimTrailingWhitespace) + row("insert_final_newline", p.InsertFinalNewline) +
		row("charset", p.Charset) + observed(p.Observed)
}

func row[T any](name string, setting format.Setting[T]) string {
	if setting.Source == "" {
		return ""
	}
	return fmt.Sprintf("  %-26s%-7v %s\n", name, setting.Value, plain.Line(setting.Source))
}

func observed(o format.Observed) string {
	var habits []string
	for _, habit := range []struct {
		name  string
		value any
	}{
		{"indent_style", o.IndentStyle}, {"indent_size", o.IndentSize}, {"end_of_line", o.EndOfLine},
		{"type_names", o.TypeNames}, {"function_names", o.FunctionNames},
	} {
		if habit.value != "" && habit.value != 0 {
			habits = append(habits, fmt.Sprint(habit.name, " ", habit.value))
		}
	}
	if len(habits) == 0 {
		return ""
	}
	return "  observed: " + strings.Join(habits, ", ") + "\n"
}

// Findings gives each finding a line in the form that compilers use.
func Findings(findings []format.GuidelineFinding) string {
	var text strings.Builder
	for _, finding := range findings {
		fmt.Fprintf(&text, "%s:%d: %s: %s", plain.Line(finding.Citation), finding.Range.Start.Character+1, finding.Rule, plain.Line(finding.Message))
		if finding.Fixable {
			text.WriteString(" (fixable)")
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// AuditSummary is the last line of an audit.
func AuditSummary(audit *format.GuidelineReport) string {
	fixable := 0
	for _, finding := range audit.Findings {
		if finding.Fixable {
			fixable++
		}
	}
	files := count(audit.Files-audit.LeftAlone, "file")
	findings := count(len(audit.Findings), "finding")
	return fmt.Sprintf("Audited %s: %s, %d fixable.%s\n", files, findings, fixable, leftAlone(audit))
}

func leftAlone(report *format.GuidelineReport) string {
	if report.LeftAlone == 0 {
		return ""
	}
	return fmt.Sprintf(" Left alone: %s; `guidelines detect` says why.", count(report.LeftAlone, "file"))
}

// Applied lists the files that were written.
func Applied(report *format.GuidelineReport) string {
	var text strings.Builder
	for _, path := range report.Applied {
		fmt.Fprintln(&text, "formatted", plain.Line(path))
	}
	return text.String()
}

// PlanSummary says what a plan would do or, once applied, did.
func PlanSummary(plan *format.GuidelineReport) string {
	files := count(plan.Files, "file")
	if plan.Applied != nil {
		return fmt.Sprintf("Changed %d of %s.%s\n", len(plan.Applied), files, leftAlone(plan))
	}
	return fmt.Sprintf("%s would change %d of %s.%s\n", plan.PlanID, len(plan.Changes), files, leftAlone(plan))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
