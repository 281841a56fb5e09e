package workspace_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/codinglanguage-mapper/mapper/workspace"
)

// importers reach "total" in the library "metrics" from each language, each spelling its name as a platform does.
const importers = `
-- app/Native.cs --
using System.Runtime.InteropServices;
partial class Native {
    const string Library = "metrics";
    [DllImport("Metrics.dll", EntryPoint = "total")] static extern int ByDllImport();
    [LibraryImport(Library, EntryPoint = "total")] private static partial int ByLibraryImport();
}
-- app/Native.pas --
unit Native;
interface
function ByExternal: Integer; cdecl; external 'libmetrics.dylib' name 'total';
implementation
end.
-- app/native.rs --
#[link(name = "metrics")]
extern "C" {
    #[link_name = "total"]
    fn by_extern() -> i32;
}
-- app/native.py --
import cffi
import ctypes
def by_ctypes():
    return ctypes.CDLL("./lib/libmetrics.so.1").total()
def by_cffi():
    ffi = cffi.FFI()
    ffi.cdef("int total(void);")
    return ffi.dlopen("libmetrics.so").total()
`

var importerNames = []string{"ByDllImport", "ByLibraryImport", "ByExternal", "by_cffi", "by_ctypes", "by_extern"}

func cmake(target, source string) string {
	return fmt.Sprintf("-- lib/CMakeLists.txt --\n%s\n-- lib/metrics.cpp --\n%s\n", target, source)
}

func cargo(lib, source string) string {
	return fmt.Sprintf("-- crate/Cargo.toml --\n[package]\nname = 'metrics'\n[lib]\n%s\n-- crate/src/lib.rs --\n%s\n", lib, source)
}

func delphi(heading, exports string) string {
	return fmt.Sprintf("-- dll/metrics.dpr --\n%s;\nfunction Sum: Integer; cdecl; begin end;\n%s\nbegin end.\n", heading, exports)
}

func TestFFIIsProvenOnlyByTheLibrary(t *testing.T) {
	const (
		shared    = "add_library(metrics SHARED metrics.cpp)"
		exportedC = `extern "C" int total() { return 1; }`
		cdylib    = "crate-type = ['cdylib']"
		noMangle  = `#[unsafe(no_mangle)] pub extern "C" fn total() -> i32 { 1 }`
		renamed   = "exports Sum name 'total';"

		proven, unverified, none = "complete ", "sound_partial unverified-library", "unresolved external"
	)
	for name, test := range map[string]struct{ exporter, want string }{
		"a shared library":        {cmake(shared, exportedC), proven},
		"a module":                {cmake("add_library(metrics MODULE metrics.cpp)", exportedC), proven},
		"an output name":          {cmake("add_library(m SHARED metrics.cpp)\nset_target_properties(m PROPERTIES OUTPUT_NAME metrics)", exportedC), proven},
		"a C function":            {"-- CMakeLists.txt --\nadd_library(metrics SHARED m.c)\n-- m.c --\nint total(void) { return 1; }\n", proven},
		"a cdylib":                {cargo(cdylib, noMangle), proven},
		"an export name":          {cargo(cdylib, `#[export_name = "total"] pub extern "C" fn sum() -> i32 { 1 }`), proven},
		"a Delphi library":        {delphi("library metrics", renamed), proven},
		"a namesake elsewhere":    {cmake(shared, exportedC) + delphi("library other", renamed), proven},
		"a file name alone":       {"-- metrics.cpp --\n" + exportedC + "\n", unverified},
		"a static library":        {cmake("add_library(metrics STATIC metrics.cpp)", exportedC), unverified},
		"a library of no kind":    {cmake("add_library(metrics metrics.cpp)", exportedC), unverified},
		"an executable":           {cmake("add_executable(metrics metrics.cpp)", exportedC), unverified},
		"an unknown output name":  {cmake(shared+"\nset_target_properties(metrics PROPERTIES OUTPUT_NAME ${UNSET})", exportedC), unverified},
		"a Rust static library":   {cargo("crate-type = ['staticlib']", noMangle), unverified},
		"a Delphi program":        {delphi("program metrics", renamed), unverified},
		"inactive code":           {cmake(shared, "#ifdef _WIN32\n"+exportedC+"\n#endif"), "sound_partial inactive-code"},
		"two such libraries":      {cmake(shared, exportedC) + cargo(cdylib, noMangle), "ambiguous overloaded"},
		"another library":         {cmake("add_library(other SHARED metrics.cpp)", exportedC), none},
		"another output name":     {cmake(shared+"\nset_target_properties(metrics PROPERTIES OUTPUT_NAME other)", exportedC), none},
		"another crate name":      {cargo(cdylib+"\nname = 'other'", noMangle), none},
		"a mangled C++ name":      {cmake(shared, "int total() { return 1; }"), none},
		"a static function":       {cmake(shared, `extern "C" { static int total() { return 1; } }`), none},
		"a prototype alone":       {cmake(shared, `extern "C" int total();`), none},
		"a mangled Rust name":     {cargo(cdylib, `pub extern "C" fn total() -> i32 { 1 }`), none},
		"a name in another case":  {delphi("library metrics", "exports Sum name 'Total';"), none},
		"a routine not exported":  {delphi("library metrics", "function total: Integer; cdecl; begin end;"), none},
		"no exporter in the root": {"", none},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			v := view(t, importers+test.exporter)
			var exporter *workspace.Symbol
			for _, importer := range importerNames {
				links := linksOf(v, idOf(v, importer))
				if len(links) != 1 || fmt.Sprint(links[0].Resolution, " ", links[0].Reason) != test.want || !strings.Contains(links[0].TargetLibrary, "etrics") {
					t.Fatalf("%s has the links %+v, want one that is %s", importer, links, test.want)
				}
				if exporter = links[0].TargetSymbol; test.want == proven && (exporter == nil || links[0].SourceSymbol.Name != importer) {
					t.Fatalf("a proven link lacks an end: %+v", links[0])
				}
			}
			if exporter != nil {
				var sources []string
				for _, link := range linksOf(v, exporter.ID) {
					sources = append(sources, link.SourceSymbol.Name)
				}
				expect(t, slices.Sorted(slices.Values(sources)), slices.Sorted(slices.Values(importerNames))...)
			}
		})
	}
}

func TestAnImportWithNoConstantLibraryIsNotProven(t *testing.T) {
	v := view(t, delphi("library metrics", "exports Sum name 'total';")+`
-- native.rs --
extern "C" { fn total() -> i32; }
-- native.py --
import ctypes
def by_ctypes(path):
    return ctypes.CDLL(path).total()
`)
	var got []string
	for _, link := range linksOf(v, idOf(v, "Sum")) {
		got = append(got, fmt.Sprint(link.Path, " ", link.Resolution, " ", link.Reason))
	}
	expect(t, got, "native.py sound_partial unverified-library", "native.rs sound_partial unverified-library")
}

func linksOf(v *workspace.View, id string) []workspace.Relation {
	return must(v.Trace(ctx, id, workspace.FFI, everything)).Items.Collect()
}
