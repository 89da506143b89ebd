package check

import (
	"maps"
	"slices"
	"strings"
)

// node is a node of a scene that has been put together. Scenes share what they inherit or instance, until they change it.
type node struct {
	name       string
	class      string // empty if it is not known, so that it may have any member or child
	script     string
	scriptAt   place
	children   map[string]*node
	unique     map[string][]string // of a scene's root: the path to each %Name
	animations []string
	incoming   []connection
	owner      string // the scene that may change it
}

// ownedBy gives the node itself, or a copy, for a scene to change.
func (n *node) ownedBy(scene string) *node {
	if n.owner == scene {
		return n
	}
	own := *n
	own.owner, own.children = scene, maps.Clone(n.children)
	return &own
}

// trail is a node, last, and its ancestors.
type trail []*node

func (t trail) last() *node {
	return t[len(t)-1]
}

// follow resolves a node path from the trail's end, as get_node would. Where a name is missing, it gives that, and the trail so far.
// It gives neither if that cannot be known: the path leaves the scene, or enters a part that could not be read.
func (t trail) follow(path string) (end trail, missing string) {
	if strings.HasPrefix(path, "/") {
		return nil, ""
	}
	for _, name := range splitNodePath(path) {
		switch child, unique := t.last().children[name], t.findUnique(name); {
		case name == ".." && t.last().unique != nil:
			return nil, ""
		case name == "..":
			t = t[:len(t)-1]
		case child != nil:
			t = append(slices.Clip(t), child)
		case unique != nil:
			t = unique
		case t.last().class == "" || (name[0] == '%' && t[0].class == ""):
			return nil, ""
		default:
			return t, name
		}
	}
	return t, ""
}

// findUnique looks for a %Name in each scene that the trail runs through, the innermost first.
func (t trail) findUnique(name string) trail {
	for length := len(t); length > 0; length-- {
		if path, found := t[length-1].unique[name]; found {
			t = slices.Clip(t[:length])
			for _, step := range path {
				if child := t.last().children[step]; child != nil { // or a later node has taken the name of its parent
					t = append(t, child)
				}
			}
			return t
		}
	}
	return nil
}

// names gives the path from the trail's start.
func (t trail) names() []string {
	var names []string
	for _, n := range t[1:] {
		names = append(names, n.name)
	}
	return names
}

// own goes down from a scene's root, and makes each node on the way one that the scene may change. It makes up any that is missing.
func (n *node) own(path []string) trail {
	t := trail{n}
	for _, name := range path {
		child := t.last().children[name]
		if child == nil {
			child = newNode(name, "", n.owner)
		}
		t.last().children[name] = child.ownedBy(n.owner)
		t = append(t, t.last().children[name])
	}
	return t
}

func newNode(name, class, scene string) *node {
	return &node{name: name, class: class, owner: scene, children: map[string]*node{}}
}

func splitNodePath(path string) []string {
	path, _, _ = strings.Cut(path, ":") // a property may follow
	return slices.DeleteFunc(strings.Split(path, "/"), func(name string) bool { return name == "" || name == "." })
}
