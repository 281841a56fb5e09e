package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/corpus"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

const (
	searchTable = "search"

	commitsBack    = 600
	subjects       = 150
	seededLiterals = 100
	seededFormats  = 50
)

var (
	issueNumber = regexp.MustCompile(`\(?#\d+\)?`)
	literalForm = regexp.MustCompile(`^[a-zA-Z$@]{0,2}(?:"([^"\\\n]+)"|'([^'\\\n]+)')$`)
	placeholder = regexp.MustCompile(`\{[^{}]*\}|%(\(\w+\))?[\d.]*[sdfu]`)
	plainWord   = regexp.MustCompile(`(^| )[A-Za-z]{2,}\b`)
	fillings    = []string{"42", "/var/lib/data/report.txt", "alice", "connection refused", "0x80070005"}
)

// scoreSearch looks for seeded messages in the pinned tree, and for the subjects of commits in an older one.
func scoreSearch(ctx context.Context, _ corpus.Pin, root string) ([]figure, error) {
	figures, err := scoreSubjects(ctx, root)
	if err != nil {
		return nil, err
	}
	view, _, err := open(ctx, root)
	if err != nil {
		return nil, err
	}
	literals, formats, err := messagesIn(view)
	if err != nil {
		return nil, err
	}
	for _, kind := range []struct {
		name     string
		messages []string
	}{{"Literals", sample(literals, seededLiterals)}, {"Formats", sample(formats, seededFormats)}} {
		share, err := shareFoundFirst(ctx, view, kind.messages)
		if err != nil {
			return nil, err
		}
		figures = append(figures, atLeast(kind.name, share, 95))
	}
	return figures, nil
}

// messagesIn returns the product's literals of five words or more, and those of three that have placeholders.
func messagesIn(view *workspace.View) (literals, formats []string, _ error) {
	files, err := view.Files(workspace.Filter{Tests: workspace.ExcludeTests})
	if err != nil {
		return nil, nil, err
	}
	for file := range files.All() {
		text, err := view.Text(file.Path)
		if err != nil {
			return nil, nil, err
		}
		for _, lexeme := range frontend.Scan(tree.LanguageNamed(string(file.Language)), text) {
			parts := literalForm.FindStringSubmatch(text[lexeme.Start:lexeme.End])
			if parts == nil {
				continue
			}
			message := strings.TrimSpace(parts[1] + parts[2])
			words := len(plainWord.FindAllString(placeholder.ReplaceAllString(message, ""), -1))
			if isFormat := placeholder.MatchString(message); isFormat && words >= 3 {
				formats = append(formats, message)
			} else if words >= 5 {
				literals = append(literals, message)
			}
		}
	}
	slices.Sort(literals)
	slices.Sort(formats)
	return slices.Compact(literals), slices.Compact(formats), nil
}

// shareFoundFirst fills messages in, and counts those whose first hit is a line that has them.
func shareFoundFirst(ctx context.Context, view *workspace.View, messages []string) (float64, error) {
	found, filled := 0, 0
	for _, message := range messages {
		query := placeholder.ReplaceAllStringFunc(message, func(string) string {
			filled++
			return fillings[filled%len(fillings)]
		})
		hits, err := view.Search(ctx, query, workspace.Filter{})
		if err != nil {
			return 0, err
		}
		if hits.Len() > 0 && hasMessage(hits.At(0), message) {
			found++
		} else if *show == "missed" {
			fmt.Printf("%s\t%s\n", message, query)
		}
	}
	return script.Percent(found, len(messages)), nil
}

// hasMessage takes two formats that differ only in their placeholders for the same, since they print the same.
func hasMessage(hit workspace.Hit, message string) bool {
	var number int
	_, _ = fmt.Sscan(strings.TrimPrefix(hit.Citation, hit.Path+":"), &number)
	line := strings.Split(hit.Source, "\n")[number-hit.StartLine]
	return strings.Contains(line, message) ||
		strings.Contains(placeholder.ReplaceAllString(line, "{}"), placeholder.ReplaceAllString(message, "{}"))
}

// scoreSubjects asks whether a file that a commit changed is among the first that its subject finds.
func scoreSubjects(ctx context.Context, root string) ([]figure, error) {
	folder, err := os.MkdirTemp("", "search")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	log, err := checkOutEarlier(ctx, root, folder)
	if err != nil {
		return nil, err
	}
	view, _, err := open(ctx, folder)
	if err != nil {
		return nil, err
	}
	count := tally{}
	for _, entry := range strings.Split(log, "\x00")[1:] {
		lines := strings.Split(strings.TrimSpace(entry), "\n")
		subject := strings.TrimSpace(issueNumber.ReplaceAllString(lines[0], ""))
		changed := slices.DeleteFunc(lines[1:], func(path string) bool {
			_, err := view.File(path)
			return err != nil || strings.Contains(strings.ToLower(path), "test")
		})
		if len(changed) < 1 || len(changed) > 3 || len(strings.Fields(subject)) < 4 || count["asked"] == subjects {
			continue
		}
		rank, err := rankOf(ctx, view, subject, changed)
		if err != nil {
			return nil, err
		}
		count.note("asked", true)
		count.note("first", rank == 1)
		count.note("five", rank >= 1 && rank <= 5)
	}
	return []figure{
		{Name: "First", Value: script.Percent(count["first"], count["asked"])},
		{Name: "In five", Value: script.Percent(count["five"], count["asked"])},
	}, nil
}

// rankOf returns the place, from one, of the first of some files among those that a query finds, or 0.
func rankOf(ctx context.Context, view *workspace.View, query string, wanted []string) (int, error) {
	hits, err := view.Search(ctx, query, workspace.Filter{Tests: workspace.ExcludeTests})
	seen := map[string]bool{}
	for hit := range hits.All() {
		seen[hit.Path] = true
		if slices.Contains(wanted, hit.Path) {
			return len(seen), nil
		}
	}
	return 0, err
}

// checkOutEarlier puts an older tree in a folder, and returns the subjects and files of the commits since.
func checkOutEarlier(ctx context.Context, root, folder string) (log string, failure error) {
	git := func(folder string, arguments ...string) string {
		output, err := exec.CommandContext(ctx, "git", append([]string{"-C", folder}, arguments...)...).Output()
		if err != nil && failure == nil {
			failure = fmt.Errorf("git %s: %w (this table needs a clone with its history)", arguments[0], err)
		}
		return strings.TrimSpace(string(output))
	}
	base := git(root, "rev-parse", "--verify", fmt.Sprintf("HEAD~%d", commitsBack-1))
	log = git(root, "log", "--reverse", "--no-merges", "--no-renames", "--name-only", "--format=%x00%s", base+"..HEAD")
	git(root, "clone", "--shared", "--no-checkout", ".", folder)
	git(folder, "read-tree", "--reset", base)
	// A clone may lack its largest files, which are no sources.
	_ = exec.CommandContext(ctx, "git", "-C", folder, "checkout-index", "--all").Run()
	return log, failure
}
