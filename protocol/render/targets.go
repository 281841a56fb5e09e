package render

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/protocol"
	"github.com/codinglanguage-mapper/mapper/protocol/plain"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// targetsOf returns what show is asked for: a stack trace, or else targets, which may also stand on lines of one text.
func targetsOf(args Arguments) (frames []frame, targets []string) {
	text := strings.Join(append([]string{args.Target}, args.Targets...), "\n")
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			targets = append(targets, line)
		}
	}
	if len(targets) == 0 {
		return nil, []string{""}
	}
	if !strings.ContainsAny(text, " !") {
		return nil, targets
	}
	return parseStack(text), targets
}

func (a Arguments) about(target string) Arguments {
	a.Target, a.Targets = target, nil
	return a
}

// show answers for each target in turn, with an equal share of what is left of the budget.
// A miss among several is worded in its place, and the others are still shown.
func (r *renderer) show(ctx context.Context, args Arguments) (text string, miss error) {
	const leastRoom, footerChars = 400, 80
	frames, targets := targetsOf(args)
	switch {
	case len(frames) > 0:
		return r.stack(ctx, frames, budgetOf(args))
	case len(targets) == 1:
		return r.showOne(ctx, args.about(targets[0]))
	case args.FromLine != 0:
		return "", refusal(protocol.CodeInvalidRequest, "from_line takes one target")
	}
	room := int(budgetOf(args)) - footerChars
	shown := max(1, min(len(targets), room/leastRoom))
	for i, target := range targets[:shown] {
		one := args.about(target)
		one.MaxChars = max(protocol.MinChars, (room-len(text))/(shown-i)-1)
		part, err := r.showOne(ctx, one)
		if failure, ok := errors.AsType[*protocol.Error](err); ok && missText(failure, budgetOf(one)) != "" {
			part, miss = missText(failure, budgetOf(one)), fmt.Errorf("%w: %s", ErrNoMatch, plain.Quote(target))
		} else if err != nil {
			return "", err
		}
		text += part + "\n"
	}
	return budgetOf(args).force(strings.TrimSuffix(text, "\n"), more(len(targets)-shown, "ask for those apart")), miss
}

// showOne takes a few overloads together, rather than ask which is meant.
func (r *renderer) showOne(ctx context.Context, args Arguments) (string, error) {
	const fewOverloads = 4
	if source, isRange, err := r.linesAt(args.Target); isRange {
		return r.showLines(source, budgetOf(args)), err
	}
	text, err := r.showSymbol(ctx, args)
	several, ok := errors.AsType[*workspace.TargetError](err)
	if !ok || !areOverloads(several) || several.Total > fewOverloads || args.FromLine != 0 {
		return text, err
	}
	args.Target = ""
	for _, overload := range several.Candidates {
		args.Targets = append(args.Targets, overload.ID)
	}
	return r.show(ctx, args)
}

func areOverloads(several *workspace.TargetError) bool {
	return errors.Is(several, workspace.ErrAmbiguousTarget) &&
		!slices.ContainsFunc(several.Candidates, func(s workspace.Symbol) bool {
			return !isRoutine(s.Kind) || s.QualifiedName != several.Candidates[0].QualifiedName
		})
}

// linesAt reads a target of the form path:first-last.
func (r *renderer) linesAt(target string) (_ workspace.Excerpt, isRange bool, _ error) {
	parts := regexp.MustCompile(`^(.+):(\d{1,9})-(\d{1,9})$`).FindStringSubmatch(target)
	if parts == nil {
		return workspace.Excerpt{}, false, nil
	}
	first, _ := strconv.Atoi(parts[2])
	last, _ := strconv.Atoi(parts[3])
	source, err := r.view.Lines(r.here.Path(parts[1]), first, last)
	if file, found := r.file(parts[1]); err != nil && found {
		source, err = r.view.Lines(file.Path, first, last)
	}
	switch {
	case errors.Is(err, workspace.ErrFileNotFound):
		err = r.noSuchFile(parts[1])
	case err == nil && (first > last || source.Range.Start.Line+1 != first):
		err = refusal(protocol.CodeTargetNotFound, "%s has no lines %d to %d.", plain.Quote(parts[1]), first, last)
	}
	return source, true, err
}

func (r *renderer) showLines(source workspace.Excerpt, room budget) string {
	body, path := linesOf(source.Text, source.Range.Start.Line+1), plain.Line(source.Symbol.Path)
	last := source.Range.End.Line + 1
	heading := fmt.Sprintf("%s:%d-%d", path, body.first, last)
	if source.Symbol.ID != "" {
		heading += " from " + oneLine(ownName(source.Symbol), lineChars)
	}
	rest := func(n int) string {
		return more(len(body.lines)-n, fmt.Sprintf("show %s:%d-%d", path, body.first+n, last))
	}
	shown := room.most(len(body.lines), func(n int) string { return heading + "\n" + body.numbered(n) + rest(n) })
	shown = max(shown, 1)
	return room.force(heading+"\n"+body.numbered(shown), rest(shown))
}

// showJSON gives a stack's frames, the answer for one target, or a list of those for several.
func (r *renderer) showJSON(ctx context.Context, args Arguments) (any, error) {
	frames, targets := targetsOf(args)
	if len(frames) > 0 {
		sites, count := r.sites(ctx, frames)
		if count == 0 {
			return nil, noFrames(frames)
		}
		return map[string]any{"frames": sites}, nil
	}
	var answers []any
	for _, target := range targets {
		var answer any
		source, isRange, err := r.linesAt(target)
		if isRange {
			first := source.Range.Start.Line + 1
			answer = map[string]any{"path": source.Symbol.Path, "start_line": first, "text": source.Text}
		} else {
			answer, err = r.symbolJSON(ctx, args.about(target))
		}
		if err != nil || len(targets) == 1 {
			return answer, err
		}
		answers = append(answers, answer)
	}
	return answers, nil
}
