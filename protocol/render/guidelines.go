package render

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
)

// guidelines carries out args.Operation.
func (r *renderer) guidelines(ctx context.Context, args Arguments) (string, error) {
	const items = 50
	switch args.Operation {
	case protocol.OperationDetect:
		return list(ctx, r, args, items, func(g protocol.Listing[format.GuidelineProfile]) string {
			return cmp.Or(Profiles(g.Items), "No files.\n") + obstacles(g.Result)
		})
	case protocol.OperationAudit:
		return list(ctx, r, args, items, func(g protocol.Listing[format.GuidelineFinding]) string {
			return cmp.Or(Findings(g.Items), "No findings.\n") + obstacles(g.Result)
		})
	}
	// A patch must not be clipped, nor an apply repeated, so each is one page that is small enough as it is.
	args.MaxItems, args.MaxChars = protocol.MaxItemsLimit, 8000
	response, err := r.session.Request(ctx, args.AgentRequest)
	if err != nil {
		return "", err
	} else if args.Operation == protocol.OperationApply {
		return applied(response)
	}
	return r.patch(response)
}

func obstacles(result protocol.Result) (text string) {
	rules := slices.DeleteFunc(slices.Clone(result.Reasons), func(r string) bool { return r == "left-alone" })
	if len(rules) > 0 {
		text = "The audit explains: " + strings.Join(rules, ", ") + "\n"
	}
	if len(rules) < len(result.Reasons) {
		text += "Some files are left alone; detect says why.\n"
	}
	return text
}

func (r *renderer) patch(response protocol.AgentResponse) (string, error) {
	chunks, err := protocol.Items[protocol.PatchChunk](response)
	if len(chunks) == 0 {
		return "Nothing to change.\n" + obstacles(response.Result), err
	}
	var diff strings.Builder
	for _, chunk := range chunks {
		diff.WriteString(chunk.Text)
	}
	page := response.Page
	return r.option("plan_id", response.Result.PlanID) + "\n" +
		obstacles(response.Result) +
		plain.Fenced("diff", diff.String()) +
		more(page.Total-page.Offset-page.Returned, "repeat with "+r.option("cursor", page.NextCursor)), err
}

func applied(response protocol.AgentResponse) (string, error) {
	changes, err := protocol.Items[format.GuidelineChange](response)
	text := fmt.Sprintf("Files formatted: %d\n", response.Page.Total)
	for _, change := range changes {
		text += plain.Line(change.Path) + "\n"
	}
	return text + more(response.Page.Total-len(changes), "the patch named them") + obstacles(response.Result), err
}

// Profiles lists each distinct profile once, with the files that have it.
func Profiles(profiles []format.GuidelineProfile) string {
	var text strings.Builder
	for _, same := range grouped(profiles, describe) {
		for _, profile := range same {
			fmt.Fprintln(&text, plain.Line(profile.Path))
		}
		fmt.Fprintln(&text, describe(same[0]))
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
		column := finding.Range.Start.Character + 1
		fmt.Fprintf(&text, "%s:%d: %s: %s",
			plain.Line(finding.Citation), column, finding.Rule, plain.Line(finding.Message))
		if finding.Fixable {
			text.WriteString(" (fixable)")
		}
		text.WriteByte('\n')
	}
	return text.String()
}
