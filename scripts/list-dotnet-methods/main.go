// List-dotnet-methods writes the table of the methods that .NET really gives the types of the C# library model.
// Run it after a type is added to the model. It reads the member lists that come with the SDK's reference assemblies.
//
//	go run ./scripts/list-dotnet-methods --packs "$DOTNET_ROOT/packs"
package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/codinglanguage-mapper/mapper/frontend"
	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/mod"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/scripts/internal/script"
)

var (
	packs = pflag.String("packs", filepath.Join(os.Getenv("DOTNET_ROOT"), "packs"), "the SDK's folder of reference packs")
	rules = pflag.String("rules", "sema/internal/csharp", "the folder of the C# rules")
)

// methodID matches the documentation ID of a method that is no constructor or explicit implementation: its
// type, name and parameters.
var methodID = regexp.MustCompile("<member name=\"M:([\\w.`]+)\\.(\\w+)(?:``\\d+)?(?:\\(([^\"]*)\\))?\"")

func main() { script.Main(run) }

func run(context.Context) error {
	types, err := modelTypes()
	if err != nil {
		return err
	}
	lists, _ := filepath.Glob(filepath.Join(*packs, "*.Ref", "*", "ref", "*", "*.xml"))
	if len(lists) == 0 {
		return fmt.Errorf("%s holds no reference pack with member lists: name the SDK's with --packs", *packs)
	}
	seen := map[string]bool{}
	for _, list := range lists {
		text, err := os.ReadFile(list)
		if err != nil {
			return err
		}
		for _, id := range methodID.FindAllStringSubmatch(string(text), -1) {
			if methods, name := types[id[1]], id[2]; methods != nil && !strings.HasPrefix(name, "op_") && !seen[id[0]] {
				seen[id[0]] = true
				methods[name] = append(methods[name], argumentCounts(id[3])...)
			}
		}
	}
	var table strings.Builder
	table.WriteString("# Written by scripts/list-dotnet-methods. A line is a type, then each method with " +
		"a digit for each overload: its number of arguments.\n")
	for _, name := range slices.Sorted(maps.Keys(types)) {
		table.WriteString(name)
		for _, method := range slices.Sorted(maps.Keys(types[name])) {
			counts := types[name][method]
			slices.Sort(counts)
			fmt.Fprintf(&table, " %s/%s", method, counts)
		}
		table.WriteByte('\n')
	}
	return script.WriteFile(filepath.Join(*rules, "methods.txt"), []byte(table.String()))
}

// modelTypes returns an empty set of methods for each type of the model that has instances, by its documentation ID.
func modelTypes() (map[string]map[string][]byte, error) {
	paths, _ := filepath.Glob(filepath.Join(*rules, "model", "*"))
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s holds no model", *rules)
	}
	types, reader := map[string]map[string][]byte{}, frontend.NewReader(tree.CSharp, frontend.Config{})
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for n := range reader.Detail(path, string(text)).Root().Subtree() {
			hasMethods := n.Kind() == tree.Class || n.Kind() == tree.Struct || n.Kind() == tree.Interface
			if hasMethods && !n.Modifiers().Has(mod.Static) {
				types[typeID(n)] = map[string][]byte{}
			}
		}
	}
	return types, nil
}

func typeID(n tree.Node) string {
	var id string
	if outer := n.Ancestor(tree.Namespace, tree.Class, tree.Struct); outer.Exists() {
		id = typeID(outer) + "."
	}
	for part := range n.Child(role.Qualifier).Subtree() {
		if part.Kind() == tree.Ident {
			id += part.Text() + "."
		}
	}
	if arity := n.Count(role.TypeParam); arity > 0 {
		return id + n.Text() + "`" + strconv.Itoa(arity)
	}
	return id + n.Text()
}

// argumentCounts returns a digit for each number of arguments.
// An ID does not tell what is optional, but a final token nearly always is.
func argumentCounts(params string) []byte {
	count, depth := min(len(params), 1), 0
	for _, c := range params {
		switch {
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		case c == ',' && depth == 0:
			count++
		}
	}
	digit := '0' + byte(min(count, 9))
	if strings.HasSuffix(params, ".CancellationToken") {
		return []byte{digit - 1, digit}
	}
	return []byte{digit}
}
