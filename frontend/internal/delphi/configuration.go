package delphi

import (
	"strconv"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// configuration is what all files of a project are read under.
type configuration struct {
	includer syntax.Includer
	version  syntax.Version

	// symbols holds true for what is defined, and false for what is known not to be, whatever an include says.
	symbols map[tree.Name]bool
}

// otherTargets are the symbols that compilers predefine, and that no include file would.
const otherTargets = `FPC CLR CIL LINUX LINUX32 LINUX64 POSIX UNIX MACOS MACOS32 MACOS64 OSX IOS ANDROID NEXTGEN
	AUTOREFCOUNT WIN32 WIN64 CPU386 CPUX86 CPUX64 CPU32BITS CPU64BITS CPUARM CPUARM32 CPUARM64 EXTERNALLINKER`

func configure(config *syntax.Config) *configuration {
	c := &configuration{includer: config.Includer, version: d13, symbols: map[tree.Name]bool{}}
	if version, declared := (&syntax.Language{Versions: versionNames}).FindVersion(config.Version); declared {
		c.version = version
	}
	c.set(strings.Fields(otherTargets), false)
	c.set(predefined(c.version), true)
	for _, define := range config.Defines {
		c.symbols[tree.Delphi.NameOf(define.Name)] = true
	}
	c.set(config.Undefines, false)
	return c
}

func (c *configuration) set(symbols []string, defined bool) {
	for _, symbol := range symbols {
		c.symbols[tree.Delphi.NameOf(symbol)] = defined
	}
}

// predefined lists the symbols of a version's compiler for Win64, or for Win32 before there was one.
func predefined(version syntax.Version) []string {
	symbols := "MSWINDOWS CONDITIONALEXPRESSIONS VER" + strconv.Itoa(int(10*compilerVersion(version)))
	if version == d2007 {
		symbols += " VER180"
	}
	if version >= d2009 {
		symbols += " UNICODE"
	}
	if version >= xe2 {
		symbols += " DCC NATIVECODE ASSEMBLER WIN64 CPUX64 CPU64BITS"
	} else {
		symbols += " WIN32 CPU386"
	}
	if version >= d103 {
		symbols += " WEAKREF WEAKINTFREF"
	}
	return strings.Fields(symbols)
}
