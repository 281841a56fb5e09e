package python

import (
	"slices"
	"strings"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
	"github.com/codinglanguage-mapper/mapper/sema/internal/core"
)

var (
	// plainModules are those of the standard library whose values hold no objects of their callers.
	plainModules = setOf(`base64 binascii bz2 calendar codecs csv datetime decimal difflib fnmatch fractions ftplib glob
		gzip hashlib hmac html imaplib io ipaddress json locale lzma math mimetypes os pathlib platform poplib re secrets
		shlex shutil smtplib socket ssl stat statistics string struct subprocess tarfile tempfile textwrap time tomllib
		traceback unicodedata urllib uuid zipfile zlib zoneinfo`)
	// passiveModules neither scan for subclasses, nor call more by name than the duckTypes have.
	passiveModules = setOf(`abc argparse asyncio atexit bisect collections concurrent contextvars copy ctypes dataclasses
		enum functools heapq inspect itertools logging mock multiprocessing operator pickle pprint pytest queue random
		signal threading types typing typing_extensions unittest warnings weakref`)
)

// libraryOf returns the top-level module from which the binders of a name import it, or "".
func libraryOf(binders []tree.Node) string {
	if len(binders) != 1 || binders[0].Kind() != tree.ImportItem {
		return ""
	}
	written := binders[0].Parent().Child(role.Path)
	if !written.Exists() {
		written = binders[0].Child(role.Path)
	}
	return rootOf(written).Text()
}

// rootOf returns what a chain of attributes, calls and subscripts starts with.
func rootOf(n tree.Node) tree.Node {
	for range maxLinks {
		if n.Kind() != tree.Member && n.Kind() != tree.Call && n.Kind() != tree.Index {
			break
		}
		n = n.First()
	}
	return n
}

// libraryAt returns the top-level module from which an expression's first name is imported, or "".
func (r *rules) libraryAt(n tree.Node) string {
	if root := rootOf(n); root.Kind() == tree.Ident {
		return libraryOf(r.lookUp(root).binders)
	}
	return ""
}

// isPassive reports whether an expression is taken from a module that is known to reach into nothing by name.
func (r *rules) isPassive(n tree.Node) bool {
	library := r.libraryAt(n)
	return plainModules[library] || passiveModules[library]
}

// outsideResult returns what the call of an outside name gives. By convention a capital marks a class,
// and its instance is as much outside as it is, unless it stands for another object.
func outsideResult(call tree.Node) *core.Type {
	name := call.First().LastName().Text()
	if name == "" || strings.ToUpper(name[:1]) != name[:1] || isProxyName(name) {
		return nil
	}
	return outsideObject
}

func isProxyName(class string) bool {
	return strings.Contains(class, "Proxy") || strings.Contains(class, "Lazy")
}

// takesHook reports whether a call passes something that makes its result, as json.loads can.
func takesHook(call tree.Node) bool {
	return slices.ContainsFunc(slices.Collect(call.All(role.Argument)), func(argument tree.Node) bool {
		label := argument.Child(role.Label).Text()
		return label == "cls" || strings.HasSuffix(label, "hook") || strings.HasPrefix(label, "parse_")
	})
}
