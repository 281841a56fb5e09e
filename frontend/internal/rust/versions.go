package rust

import "github.com/codinglanguage-mapper/mapper/frontend/internal/syntax"

const (
	rust2015 syntax.Version = iota + 1
	rust2018
	rust2021
	rust2024
)

type feature = syntax.Feature

var (
	anonymousParameter = feature{Name: "a parameter without a name", Removed: rust2018}
	keywordAsName      = feature{Name: "async, await, dyn or try as a name", Removed: rust2018}
	bareTraitObject    = feature{Name: "a trait object without dyn", Removed: rust2021}
	ellipsisRange      = feature{Name: "... in a range pattern", Removed: rust2021}
	wordBeforeQuote    = feature{Name: "a name directly before a quote or #", Removed: rust2021}
	genAsName          = feature{Name: "gen as a name", Removed: rust2024}
	safeExternBlock    = feature{Name: "an extern block without unsafe", Removed: rust2024}
	bareUnsafeAttr     = feature{Name: "a linking attribute outside unsafe(...)", Removed: rust2024}
	guardedString      = feature{Name: "# directly before a string or another #", Removed: rust2024}

	asyncSyntax = feature{Name: "an async function, block or closure", Since: rust2018}
	cString     = feature{Name: "a C string literal", Since: rust2021}
	rawLifetime = feature{Name: "a raw lifetime", Since: rust2021}
	letChain    = feature{Name: "a let chain", Since: rust2024}
)
