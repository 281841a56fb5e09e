package visualstudio

import (
	"path"
	"strings"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// projectLine is the only line of a .sln that we need.
type projectLine struct {
	Path string `parser:"'Project' '(' String ')' '=' String ',' @String ',' String"`
}

var projectLineParser = sync.OnceValue(func() *participle.Parser[projectLine] {
	return participle.MustBuild[projectLine](participle.Lexer(lexer.MustSimple([]lexer.SimpleRule{
		{Name: "String", Pattern: `"[^"]*"`},
		{Name: "Mark", Pattern: `Project|[(),=]`},
		{Name: "space", Pattern: `\s+`},
	})))
})

func (v reader) solution(file string) draft {
	d := draft{Project: &project.Project{Name: repo.Stem(file), Kind: project.Solution, Path: file}}
	if repo.HasExtension(file, ".slnx") {
		if root := v.Document(file); root != nil {
			for _, element := range root.Descendants("Project") {
				v.gather(&d, element.Place, element.Attribute("Path"))
			}
		}
		return d
	}
	text, _ := v.Read(file)
	for i, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); !strings.HasPrefix(line, "Project(") {
			continue
		}
		at := repo.Place{Path: file, Line: i + 1}
		if parsed, err := projectLineParser().ParseString("", line); err != nil {
			v.ReportSyntax(at, err)
		} else {
			v.gather(&d, at, strings.Trim(parsed.Path, `"`))
		}
	}
	return d
}

// gather passes over solution folders, web sites and projects in other languages.
func (v reader) gather(solution *draft, at repo.Place, written string) {
	if !repo.HasExtension(written, ".csproj", ".vcxproj") {
		return
	}
	if file, found := v.Require(at, repo.ProjectFile, path.Dir(solution.Path), written); found {
		solution.links = append(solution.links, link{project.Reference{Scope: project.Ordering}, file, at})
	}
}
