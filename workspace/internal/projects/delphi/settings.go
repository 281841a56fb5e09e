package delphi

import (
	"path"
	"strings"

	"github.com/codinglanguage-mapper/mapper/sema/project"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/ini"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// fromDproj evaluates the project's default configuration and platform.
func (d *reader) fromDproj(file string) draft {
	e := d.Start(file)
	e.Import(file)
	p := d.declare(e, d.mainSourceOf(e))
	if p.Test {
		// A build that is told nothing takes the project's own default platform.
		usual := d.Start(file)
		usual.Trial = true
		usual.Import(file)
		p.Testing.Program = programOf(usual, p.main)
	}
	// The IDE mostly repeats the main source's clauses here.
	for _, item := range e.Items("DCCReference") {
		if written := item.String(); !p.main.paths[written] && repo.HasExtension(written, ".pas") {
			if unit, found := e.Locate(item.Value, repo.SourceFile); found {
				p.listed = append(p.listed, unit)
			}
		}
	}
	return p
}

// mainSourceOf falls back on the source of the project file's name, and then on an empty one.
func (d *reader) mainSourceOf(e *msbuild.Evaluation) *mainSource {
	if written := e.Property("MainSource"); written.String() != "" {
		if file, found := e.Locate(written, repo.SourceFile); found {
			return d.mainSource(file)
		}
	}
	for _, file := range d.FindIn([]string{e.Folder}, []string{repo.Stem(e.Path) + ".dpr", repo.Stem(e.Path) + ".dpk"}) {
		return d.mainSource(file)
	}
	return &mainSource{Document: repo.Document{Path: e.Path}, kind: project.DelphiProgram}
}

// fromMainSource reads the .dof and .cfg of older versions, into the properties that took their place.
func (d *reader) fromMainSource(file string) draft {
	e := d.Start(file)
	version := ""
	var read []string
	if options, found := d.FindFile(path.Dir(file), repo.Stem(file)+".dof"); found {
		f := ini.Read(d.Repo, options)
		read = append(read, options)
		e.Append(f.Of("UnitAliases"), "DCC_UnitAlias", f.Get("compiler", "unitaliases"))
		e.Append(f.Of("SearchPath"), "DCC_UnitSearchPath", f.Get("directories", "searchpath"))
		e.Append(f.Of("Conditionals"), "DCC_Define", f.Get("directories", "conditionals"))
		e.Append(f.Of("UnitOutputDir"), "DCC_DcuOutput", f.Get("directories", "unitoutputdir"))
		e.Set("DCC_ExeOutput", f.Get("directories", "outputdir"))
		if f.Get("fileversion", "version") == "7.0" {
			version = "7"
		}
	}
	if switches, found := d.FindFile(path.Dir(file), repo.Stem(file)+".cfg"); found {
		readSwitches(e, switches)
		read = append(read, switches)
	}
	p := d.declare(e, d.mainSource(file))
	p.Version = version
	d.BaseOn(p.Project, read...)
	return p
}

var switchProperties = map[string]string{
	"-U": "DCC_UnitSearchPath", "-I": "DCC_IncludePath", "-D": "DCC_Define", "-NS": "DCC_Namespace", "-A": "DCC_UnitAlias",
}

// readSwitches reads a .cfg, which has a compiler switch on each line.
func readSwitches(e *msbuild.Evaluation, file string) {
	text, _ := e.Read(file)
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if folder, found := strings.CutPrefix(line, "-E"); found {
			e.Set("DCC_ExeOutput", strings.Trim(folder, `"`))
		}
		for name, property := range switchProperties {
			if len(line) > len(name) && strings.EqualFold(line[:len(name)], name) {
				e.Append(repo.Place{Path: file, Line: i + 1}, property, strings.ReplaceAll(line[len(name):], `"`, ""))
			}
		}
	}
}
