package frontend_test

import (
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/codinglanguage-mapper/mapper/frontend/matrix"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
)

// FuzzRustMacros drives the matcher and the transcriber with a macro's rules and the tokens of a call.
func FuzzRustMacros(f *testing.F) {
	f.Add("($($v:vis $n:ident { $($f:ident: $t:ty),* $(,)? })*) => { $($v struct $n { $($f: $t),* })* }", "pub A { a: B<C<u8>>, } D {}")
	f.Add("($e:expr) => { $e }; ($e:expr, $($rest:tt)+) => { m!($($rest)+) }", "1 + 2, |x| x, [3]")
	f.Add("($(#[$a:meta])* $i:item) => { #[cfg(a)] $(#[$a])* $i }", "#[b(c = \"d\")] fn e() { m!(); }")
	f.Add("($p:pat, $l:literal, $b:block, $s:stmt; $q:path) => { $s; if let $p = $q($l) $b }", "Some(x), -1, {}, let y = 2; a::b")
	f.Add("($n:ident $l:lifetime) => { macro_rules! $n { ($x:tt) => { $crate::f::<$l>(\"{y}\") } } $n!(1); }", "inner 'a")
	f.Add("(A<$t:ty>) => { type B = $t; }", "A<Vec<u8>>")
	scripts := loadMatrix(f)
	script := scripts[slices.IndexFunc(scripts, func(s *matrix.Script) bool { return s.Language == tree.Rust })]
	f.Fuzz(func(t *testing.T, rules, tokens string) {
		call := "m!{" + tokens + "}"
		text := "macro_rules! m {" + rules + "}\n" + call + "\nfn f(" + call + ": " + call + ") {" + call + "}"
		if !utf8.ValidString(text) {
			t.Skip("text is decoded before it is parsed")
		}
		checkParse(t, script, "lib.rs", text)
	})
}
