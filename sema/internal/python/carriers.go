package python

import (
	"cmp"
	"slices"

	"github.com/codinglanguage-mapper/mapper/frontend/tree"
	"github.com/codinglanguage-mapper/mapper/frontend/tree/role"
)

// carriers are the places, by Index, of the names that may give a value which is sought.
// To find them costs far less than to infer the type of every expression.
type carriers []int

func (c carriers) areIn(n tree.Node) bool {
	at, _ := slices.BinarySearch(c, n.Index())
	return at < len(c) && c[at] < n.End()
}

// carriersIn starts from the sources below a node, and adds the names of what gets a value or a type from one
// that passes it on.
func carriersIn(root tree.Node, isSource, passesOn func(name tree.Node) bool) (found carriers) {
	for n := range root.Subtree() {
		if n.Kind() == tree.Ident && isSource(n) {
			found = append(found, n.Index())
		}
	}
	if len(found) == 0 {
		return nil
	}
	others := map[tree.Name][]int{}
	for n := range root.Subtree() {
		if n.Kind() == tree.Ident {
			others[n.Name()] = append(others[n.Name()], n.Index())
		}
	}
	isFollowed := make([]bool, root.End()-root.Index())
	for i := 0; i < len(found); i++ {
		name := root.File().Node(found[i])
		for n := name; passesOn(name) && root.Holds(n) && !isFollowed[n.Index()-root.Index()]; n = n.Parent() {
			isFollowed[n.Index()-root.Index()] = true
			for _, filled := range filledBy(n) {
				for target := range filled.Subtree() {
					if target.Role() != role.Receiver {
						found = append(found, others[target.Name()]...)
						delete(others, target.Name())
					}
				}
			}
		}
	}
	slices.Sort(found)
	return found
}

// filledBy returns the nodes to whose names a construct with a carrier passes its value or its type on.
func filledBy(n tree.Node) (filled []tree.Node) {
	if n.Kind() == tree.Call {
		for argument := range n.All(role.Argument) {
			filled = slices.AppendSeq(filled, cmp.Or(argument.Child(role.Value), argument).All(role.Param))
		}
	}
	switch holder := n.Parent(); {
	case n.Role() == role.Value, n.Role() == role.Type:
		return append(slices.AppendSeq(filled, holder.All(role.Target)), holder.Child(role.Name))
	case isResult(n):
		return append(filled, scopeOf(n).Child(role.Name))
	case holder.Kind() == tree.Switch:
		return append(filled, holder.First(), n.Child(role.Target))
	case isClass(holder) && n.Role() != role.Members:
		for method := range holder.Child(role.Members).Children() {
			filled = append(filled, method.Child(role.Param).First())
		}
	}
	return append(filled, testedBy(n), n.Child(role.Alias))
}
