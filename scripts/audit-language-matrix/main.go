// Audit-language-matrix prints which syntax the matrix proves for each version of each language. It is offline,
// and exits with status 1 when a version has no fixtures, a fixture has no claim or golden, or a claim is false.
//
//	go run ./scripts/audit-language-matrix [--compilers [--python PROGRAM]...]
//
// With --compilers it also puts each claim to the real compilers at hand, and lists what it could not confirm.
package main

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/matrix"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

var (
	folder    = pflag.String("matrix", "testdata/matrix", "the folder of the matrix")
	compilers = pflag.Bool("compilers", false, "confirm the fixtures with real compilers")
	pythons   = pflag.StringSlice("python", []string{"python2.7", "python3", "python3.14"}, "the CPythons to try")
)

func main() { script.Main(run) }

func run(ctx context.Context) error {
	scripts, err := matrix.Load(*folder)
	if err != nil {
		return err
	}
	faults := printTable(scripts)
	for _, s := range scripts {
		faults = append(faults, audit(s)...)
	}
	if *compilers {
		if err := confirm(ctx, scripts); err != nil {
			return err
		}
	}
	if len(faults) > 0 {
		return fmt.Errorf("%w:\n%s", script.ErrShort, strings.Join(faults, "\n"))
	}
	return nil
}

// printTable returns the versions and languages that lack fixtures.
func printTable(scripts []*matrix.Script) (faults []string) {
	fmt.Println("| Language | Version | Added | Removed | Also accepted | Preview | Rejected |")
	fmt.Println("|---|---|---|---|---|---|--:|")
	for language := tree.Python; language < tree.LanguageCount; language++ {
		rejected := 0
		for _, version := range frontend.Versions(language) {
			features := featuresOf(scripts, language, version)
			list := func(claim matrix.Claim) string { return strings.Join(features[claim], ", ") }
			fmt.Printf("| %s | %s | %s | %s | %s | %s | %d |\n", language, version,
				list(matrix.Added), list(matrix.Removed), list(matrix.Accepted), list(matrix.Preview),
				len(features[matrix.Rejected]))
			if list(matrix.Added)+list(matrix.Removed)+list(matrix.Accepted) == "" {
				faults = append(faults, fmt.Sprintf("%s %s has no fixture", language, version))
			}
			rejected += len(features[matrix.Rejected])
		}
		if rejected == 0 {
			faults = append(faults, fmt.Sprintf("%s has no fixture of invalid code", language))
		}
	}
	return faults
}

func featuresOf(scripts []*matrix.Script, language tree.Language, version string) map[matrix.Claim][]string {
	features := map[matrix.Claim][]string{}
	for _, s := range scripts {
		if s.Language == language && s.Version == version {
			for _, f := range s.Fixtures {
				features[f.Claim] = append(features[f.Claim], strings.TrimSuffix(f.Name, path.Ext(f.Name)))
			}
		}
	}
	return features
}

func audit(s *matrix.Script) (faults []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		if name != "outlines" && !slices.ContainsFunc(s.Fixtures, func(f matrix.Fixture) bool { return f.Name == name }) {
			faults = append(faults, fmt.Sprintf("%s: nothing is claimed of %s", s.Path, name))
		}
	}
	golden := strings.Split(s.Files["outlines"], "\n")
	for _, f := range s.Fixtures {
		if f.Claim != matrix.Included && (!s.HasGolden || !slices.Contains(golden, f.Name)) {
			faults = append(faults, fmt.Sprintf("%s: %s has no golden outline", s.Path, f.Name))
		}
		if err := s.Check(f); err != nil {
			faults = append(faults, fmt.Sprintf("%s: %v", s.Path, err))
		}
	}
	return faults
}
