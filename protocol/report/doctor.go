package report

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/format"
	"github.com/codinglanguage-mapper/mapper/workspace"
)

// DoctorOptions shape a diagnosis.
type DoctorOptions struct {
	Format  string
	Resolve bool // resolve every reference, and count the outcomes
}

// Markdown is for reading, so it shows only the beginning of a long list. JSON has everything.
const (
	shownProjects = 50
	shownProblems = 50
	shownPaths    = 5
)

// Doctor writes what was found, what was skipped and why, and what is wrong.
// A workspace is healthy if it has no problem that is an error or a warning.
func Doctor(
	ctx context.Context, out io.Writer, ws *workspace.Workspace, options DoctorOptions,
) (healthy bool, err error) {
	view := ws.Latest()
	var counts []workspace.ResolutionCounts
	if options.Resolve {
		counts, err = view.ResolutionCounts(ctx)
	}
	if err != nil {
		return false, err
	}
	// These come second, so that they include any failure of the resolver.
	problems, err := view.Problems(ctx, workspace.Filter{})
	if err != nil {
		return false, err
	}
	libraries, unreadable := view.Libraries()
	gravestFirst := append(problems.Collect(), unreadable...)
	slices.SortStableFunc(gravestFirst, func(a, b workspace.Problem) int { return gravity(b) - gravity(a) })
	healthy = len(gravestFirst) == 0 || gravity(gravestFirst[0]) == 0

	p := newPage(out, options.Format)
	p.markdown("# Doctor\n")
	p.field("workspace_revision", view.Revision())
	p.field("healthy", healthy)
	p.field("overview", view.Overview())
	if !p.isJSON {
		summarize(p, view.Overview())
	}
	section(p, "Projects", projectTable(view), view.Projects(), shownProjects)
	if len(libraries) > 0 {
		section(p, "Libraries", libraryTable, libraries, 0)
	}
	section(p, "Skipped", skippedTable, view.Skipped(), 0)
	section(p, "Problems", problemTable, gravestFirst, shownProblems)
	if len(gravestFirst) > shownProblems {
		p.markdown("\nBy code: %s.\n", tally(countCodes(gravestFirst)))
	}
	section(p, "Formatters", formatterTable, format.New(ws, format.Options{}).NativeFormatters(), 0)
	if options.Resolve {
		section(p, "Resolution", resolutionTable, counts, 0)
	}
	return healthy, p.end()
}

func gravity(problem workspace.Problem) int {
	rising := []workspace.Severity{workspace.SeverityInfo, workspace.SeverityWarning, workspace.SeverityError}
	return slices.Index(rising, problem.Severity)
}

func section[T any](p *page, title string, layout table[T], records []T, shown int) {
	if p.isJSON {
		shown = 0
	}
	p.markdown("\n## %s\n", title)
	list(p, strings.ToLower(title), layout, head(slices.Values(records), shown))
	if shown > 0 && len(records) > shown {
		p.markdown("\n%d more: `view --layer %s` lists them all.\n", len(records)-shown, strings.ToLower(title))
	}
}

func countCodes(problems []workspace.Problem) map[string]int {
	counts := map[string]int{}
	for _, problem := range problems {
		counts[problem.Code]++
	}
	return counts
}

// tally words counts, the largest first.
func tally(counts map[string]int) string {
	names := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(names, func(a, b string) int { return counts[b] - counts[a] })
	for i, name := range names {
		names[i] = fmt.Sprint(name, " ", counts[name])
	}
	return strings.Join(names, ", ")
}

var skippedTable = table[workspace.Skipped]{
	[]string{"Reason", "Count", "Paths"},
	func(s workspace.Skipped) []string {
		paths := codes(s.Paths[:min(len(s.Paths), shownPaths)])
		if len(s.Paths) > shownPaths {
			paths += ", …"
		}
		return []string{s.Reason, fmt.Sprint(len(s.Paths)), paths}
	},
}

var libraryTable = table[workspace.LibraryReport]{
	[]string{"Language", "Found", "Missing", "To install"},
	func(r workspace.LibraryReport) []string {
		byFolder := map[string][]string{}
		for _, found := range r.Found {
			byFolder[found.Folder] = append(byFolder[found.Folder], strings.TrimSpace(found.Name+" "+found.Version))
		}
		var found []string
		for _, folder := range slices.Sorted(maps.Keys(byFolder)) {
			found = append(found, someCodes(byFolder[folder])+" in "+codes([]string{folder}))
		}
		install := slices.DeleteFunc([]string{r.Install}, func(command string) bool { return command == "" })
		return []string{string(r.Language), strings.Join(found, "; "), someCodes(r.Missing), codes(install)}
	},
}

func someCodes(names []string) string {
	const shown = 10
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", codes(names[:shown]), len(names)-shown)
	}
	return codes(names)
}

var formatterTable = table[format.NativeFormatter]{
	[]string{"Native formatter", "Language", "At hand"},
	func(f format.NativeFormatter) []string {
		if f.Available {
			return []string{f.Name, string(f.Language), "yes"}
		}
		return []string{f.Name, string(f.Language), "no"}
	},
}

var resolutionTable = table[workspace.ResolutionCounts]{
	[]string{"Language", "References", "Complete", "Sound partial", "Ambiguous", "Unresolved", "Reasons"},
	func(c workspace.ResolutionCounts) []string {
		cells := []string{string(c.Language), fmt.Sprint(c.References)}
		for _, resolution := range []workspace.Resolution{
			workspace.Complete, workspace.SoundPartial, workspace.Ambiguous, workspace.Unresolved,
		} {
			count := c.Resolutions[resolution]
			percent := 100 * float64(count) / float64(max(1, c.References))
			cells = append(cells, fmt.Sprintf("%d (%.1f%%)", count, percent))
		}
		return append(cells, tally(c.Reasons))
	},
}
