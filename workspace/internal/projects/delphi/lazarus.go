package delphi

import (
	"strings"

	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// fromLazarusProgram reads the .lpi beside a program, into the properties that Delphi has for the same.
func (d *reader) fromLazarusProgram(file string) draft {
	e := d.Start(file)
	e.Set("Platform", lazarusWindows)
	info := d.FindIn([]string{e.Folder}, []string{repo.Stem(file) + ".lpi"})
	for _, settings := range info {
		if root := d.Document(settings); root != nil {
			readProjectInfo(e, root)
		}
	}
	p := d.declare(e, d.mainSource(file))
	d.BaseOn(p.Project, info...)
	return p
}

// readProjectInfo takes the compiler options at the top of the file, which are those of the default build mode.
func readProjectInfo(e *msbuild.Evaluation, root *msbuild.Element) {
	for _, required := range root.Descendants("PackageName") {
		if required.Attribute("Value") == "LCL" {
			e.Append(required.Place, "DCC_Define", "LCL")
		}
	}
	for _, options := range root.Children {
		if options.Name != "CompilerOptions" {
			continue
		}
		appendFolders(e, "DCC_UnitSearchPath", options.Descendants("OtherUnitFiles"))
		appendFolders(e, "DCC_IncludePath", options.Descendants("IncludeFiles"))
		for _, custom := range options.Descendants("CustomOptions") {
			for option := range strings.FieldsSeq(custom.Attribute("Value")) {
				if symbol, defines := strings.CutPrefix(option, "-d"); defines {
					name, _, _ := strings.Cut(symbol, ":=")
					e.Append(custom.Place, "DCC_Define", name)
				}
			}
		}
	}
}

// appendFolders passes over those with a macro of the IDE, which lead to its own folders and to the build's output.
func appendFolders(e *msbuild.Evaluation, property string, lists []*msbuild.Element) {
	for _, list := range lists {
		for folder := range strings.SplitSeq(list.Attribute("Value"), ";") {
			folder = strings.ReplaceAll(folder, "$(ProjPath)", ".")
			if !strings.Contains(folder, "$") {
				e.Append(list.Place, property, folder)
			}
		}
	}
}
