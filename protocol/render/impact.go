package render

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// Impact lists what a change bears on, under a heading for each kind of effect.
func (d *Desk) Impact(ctx context.Context, request protocol.AgentRequest) (string, error) {
	request.Action = protocol.ActionImpact
	return List(ctx, d, request, protocol.MaxItemsLimit, func(effects Gathered[workspace.Effect]) string {
		text := "impact: " + effectCounts(effects.Result.Counts, request.Tests) + ", " + certainty(effects.Result) + "\n"
		for _, group := range grouped(effects.Items, headingOf) {
			text += headingOf(group[0]) + ":\n"
			for _, effect := range group {
				line := effectLine(effect)
				// Half a command could run the wrong tests.
				if reserve := 100; effect.Command != "" && len(effects.Items) == 1 && !budgetOf(request).holds(text+line+strings.Repeat(" ", reserve)) {
					line = "  too long: repeat with " + d.Option("max_chars", DefaultMaxChars+utf8.RuneCountInString(line)) + "\n"
				}
				if !strings.HasSuffix(text, "\n"+line) {
					text += line
				}
			}
		}
		if commands := effects.Result.Counts[workspace.EffectCommand]; commands > effects.Before+len(effects.Items) {
			text += fmt.Sprintf("These are not all of the %d commands.\n", commands)
		}
		if doubts := doubtLines(effects.Result); effects.Before == 0 && (budgetOf(request) / 3).holds(doubts) {
			text += doubts
		}
		return text
	})
}

// TestScript gives all the commands that run the tests which a change reaches, whatever the budget.
// As a script it runs every one, and fails if any does. With entersRoot it can be run from any folder.
func (d *Desk) TestScript(ctx context.Context, request protocol.AgentRequest, entersRoot bool) (string, error) {
	request.Action, request.Tests, request.Cursor = protocol.ActionImpact, workspace.OnlyTests, ""
	effects, err := gather[workspace.Effect](ctx, d, request, 1)
	if count := effects.Result.Counts[workspace.EffectCommand]; err == nil && count > 1 {
		effects, err = gather[workspace.Effect](ctx, d, request, count)
	}
	if err != nil {
		return "", err
	}
	script := "# " + effectCounts(effects.Result.Counts, request.Tests) + ", " + certainty(effects.Result) + "\n"
	for line := range strings.Lines(doubtLines(effects.Result)) {
		script += "# " + line
	}
	if entersRoot {
		script += "cd '" + strings.ReplaceAll(filepath.ToSlash(d.root), "'", `'\''`) + "' || exit 1\n"
	}
	script += "failed=0\n"
	for _, effect := range effects.Items {
		script += plain.Line(effect.Command) + " || failed=1\n"
	}
	return script + "exit $failed\n", nil
}

func effectCounts(counts map[workspace.EffectKind]int, tests workspace.Tests) string {
	if tests == workspace.OnlyTests {
		return counted(counts[workspace.EffectTest], "test")
	}
	var parts []string
	for _, kind := range []workspace.EffectKind{
		workspace.EffectChanged, workspace.EffectAdded, workspace.EffectDeleted, workspace.EffectMoved,
		workspace.EffectUnmapped, workspace.EffectDangling, workspace.EffectRebound,
	} {
		if counts[kind] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
		}
	}
	if len(parts) == 0 {
		return "no code has changed"
	}
	return strings.Join(append(parts, counted(counts[workspace.EffectDependent], "dependent")), ", ")
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func headingOf(effect workspace.Effect) string {
	switch effect.Effect {
	case workspace.EffectDependent, workspace.EffectTest:
		if effect.Resolution == workspace.Complete {
			return "proven " + string(effect.Effect) + "s"
		}
		return "possible " + string(effect.Effect) + "s"
	case workspace.EffectDangling, workspace.EffectRebound:
		return string(effect.Effect) + " uses"
	case workspace.EffectUnmapped:
		return "other files, not followed"
	case workspace.EffectCommand:
		return "run"
	}
	return string(effect.Effect)
}

func effectLine(effect workspace.Effect) string {
	line := strings.TrimSpace(plain.Line(effect.Citation) + " " + nameOf(effect.Mention))
	switch {
	case effect.Command != "":
		line = plain.Line(effect.Command)
	case effect.Effect == workspace.EffectUnmapped:
		line = plain.Line(effect.Name)
	case effect.Text != "":
		line += ": " + oneLine(effect.Text, lineChars)
	case effect.Effect == workspace.EffectTest:
		line += chainNames(effect.Chain)
	case len(effect.Chain) > 0:
		line = plain.Line(effect.Chain[0].Citation) + " " + nameOf(effect.Mention) + chainNames(effect.Chain)
	}
	return marked(line, cmp.Or(effect.Resolution, workspace.Complete), effect.Reason)
}

// nameOf names a symbol beside its citation.
func nameOf(m workspace.Mention) string {
	if m.ID == "" {
		return "(file)"
	}
	return ShortName(m.Name, m.Citation)
}

func stepName(step workspace.Step) string {
	if step.Target == step.Name+":1" {
		return plain.Line(step.Name)
	}
	return ShortName(step.Name, step.Target)
}

// chainNames leaves out the middle of a long chain, which the lines of the nearer dependents show.
func chainNames(chain []workspace.Step) string {
	const most = 4
	var names []string
	for _, step := range chain {
		names = append(names, arrow(step)+stepName(step))
	}
	if len(names) > most {
		names = slices.Replace(names, 2, len(names)-1, fmt.Sprintf(" -> (%d more)", len(names)-3))
	}
	return strings.Join(names, "")
}

// arrow names the way of a step, unless it is a written name.
func arrow(step workspace.Step) string {
	if slices.Contains([]string{"ffi", "override", "dispatch", "implicit", "fixture"}, step.Via) {
		return " -" + step.Via + "-> "
	}
	return " -> "
}

// Path lists the shortest chains of calls between request.Targets, each call on a line.
func (d *Desk) Path(ctx context.Context, request protocol.AgentRequest) (string, error) {
	const chains = 5
	request.Action = protocol.ActionPath
	var none *protocol.Error
	text, err := List(ctx, d, request, chains, func(found Gathered[workspace.CallChain]) string {
		if found.Total == 0 {
			message := fmt.Sprintf("No chain of calls leads from %s to %s: %s.", quote(request.Targets[0]), quote(request.Targets[1]), certainty(found.Result))
			if doubts := found.Result.Doubts; len(doubts) > 0 {
				message += fmt.Sprintf(" At %s, %s.", doubts[0].Citation, doubts[0].Note)
			}
			none = &protocol.Error{Code: protocol.CodeTargetNotFound, Message: message}
		}
		text := counted(found.Total, "shortest chain") + ", proven\n"
		if found.Result.Resolution != workspace.Complete {
			text = counted(found.Total, "shortest chain") + ", not proven\n"
		}
		for _, chain := range found.Items {
			text += nameOf(chain.Mention) + " (" + plain.Line(chain.Citation) + ")\n"
			for i, step := range chain.Chain {
				line := plain.Line(step.Citation) + arrow(step) + stepName(step)
				if i == len(chain.Chain)-1 {
					line += " (" + plain.Line(step.Target) + ")"
				}
				text += marked(line, step.Resolution, step.Reason)
			}
		}
		return text
	})
	if none != nil {
		return "", none
	}
	return text, err
}
