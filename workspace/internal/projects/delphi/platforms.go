package delphi

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/msbuild"
	"github.com/codinglanguage-mapper/mapper/workspace/internal/projects/repo"
)

// The symbols that platforms share (RAD Studio, "Conditional compilation (Delphi)").
const (
	intel32 = " CPU386 CPUX86 CPU32BITS"
	intel64 = " CPUX64 CPU64BITS"
	arm32   = " CPUARM CPUARM32 CPU32BITS"
	arm64   = " CPUARM CPUARM64 CPU64BITS"
	posix32 = " POSIX POSIX32 EXTERNALLINKER"
	posix64 = " POSIX POSIX64 EXTERNALLINKER"

	// win64 is the platform that the frontend takes unless it is told otherwise.
	win64 = "MSWINDOWS WIN64 ASSEMBLER" + intel64
)

// platforms has the symbols that each other platform's compiler predefines.
var platforms = map[string]string{
	"win32":        "MSWINDOWS WIN32 ASSEMBLER UNDERSCOREIMPORTNAME" + intel32,
	"linux64":      "LINUX LINUX64 ELF PIC" + posix64 + intel64,
	"osx32":        "MACOS MACOS32 OSX POSIX POSIX32 ASSEMBLER PIC ALIGN_STACK PC_MAPPED_EXCEPTIONS" + intel32,
	"osx64":        "MACOS MACOS64 OSX OSX64 PIC" + posix64 + intel64,
	"osxarm64":     "MACOS MACOS64 OSX OSX64 PIC" + posix64 + arm64,
	"android":      "ANDROID ANDROID32 ANDROID32ARM PIC" + posix32 + arm32,
	"android64":    "ANDROID ANDROID64 PIC" + posix64 + arm64,
	"iosdevice32":  "IOS IOS32 MACOS MACOS32 PIC" + posix32 + arm32,
	"iosdevice64":  "IOS IOS64 MACOS MACOS64 PIC" + posix64 + arm64,
	"iossimarm64":  "IOS IOS64 IOSSIMULATOR MACOS MACOS64 PIC" + posix64 + arm64,
	lazarusWindows: win64 + " FPC WINDOWS CPU64 CPUX86_64 CPUAMD64 ENDIAN_LITTLE FPC_LITTLE_ENDIAN",
}

// lazarusWindows is Free Pascal for the same machine as the frontend's own platform.
const lazarusWindows = "x86_64-win64"

// symbols returns a project's own symbols, and how those of its platform differ from the frontend's.
func symbols(e *msbuild.Evaluation) (defines []frontend.Define, undefines []string) {
	platform := strings.ToLower(e.Get("Platform"))
	names := e.Property("DCC_Define").Strings()
	if e.Is("DCC_ConsoleTarget", "true") {
		names = append(names, "CONSOLE")
	}
	predefined, differs := platforms[platform]
	if !differs {
		return repo.Symbols(names), nil
	}
	names = append(names, strings.Fields(predefined)...)
	undefines = strings.Fields(win64)
	if platform == lazarusWindows {
		undefines = append(undefines, "DCC", "UNICODE", "CONDITIONALEXPRESSIONS")
	}
	return repo.Symbols(names), slices.DeleteFunc(undefines, func(symbol string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, symbol) })
	})
}
