package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"boundrun/internal/check/scenefile"
	"boundrun/internal/phrase"
)

// sceneOutline is the entries of a scene as the engine has read them, in the order of the file.
type sceneOutline struct {
	Nodes        []nodeOutline       `json:"nodes"`
	Connections  []connectionOutline `json:"connections"`
	PathsWithIDs []string            `json:"paths_with_ids"` // of nodes that the engine also finds once they are renamed
}

type nodeOutline struct {
	Name        string   `json:"name"`
	Parent      string   `json:"parent"`
	Type        string   `json:"type"`
	Instance    string   `json:"instance"`
	Placeholder string   `json:"placeholder"`
	Script      *string  `json:"script"`       // nil leaves the script that the node comes with, and "" takes it off
	FalseScript bool     `json:"false_script"` // it is set to something else, such as a path
	Unique      bool     `json:"unique"`
	Animations  []string `json:"animations"`
}

// sceneBuilder puts one scene together, and notes what does not fit.
type sceneBuilder struct {
	*names
	path    string
	outline sceneOutline
	root    *node
}

// build gives the scene's root, or nil if the scene is unknown or instances itself.
func (n *names) build(path string) *node {
	if root, begun := n.roots[path]; begun {
		return root
	}
	n.roots[path] = nil
	b := sceneBuilder{names: n, path: path, outline: n.answer.Scenes[path]}
	for index, outline := range b.outline.Nodes {
		n.nodes.defined[outline.Name] = true
		maps.Copy(n.animations.defined, setOf(outline.Animations))
		b.add(outline, entryAt(n.scene(path).Nodes, index))
	}
	for index, outline := range b.outline.Connections {
		b.connect(outline, entryAt(n.scene(path).Connections, index).Line)
	}
	n.roots[path] = b.root
	return b.root
}

// entryAt gives an empty entry where there is none, as in a binary scene.
func entryAt(entries []*scenefile.Entry, index int) *scenefile.Entry {
	return cmp.Or(itemAt(entries, index), &scenefile.Entry{})
}

// note reports a finding, unless it lies in a scene that is only used, such as an addon's.
func (b *sceneBuilder) note(line int, how severity, format string, values ...any) *finding {
	if !b.checks(b.path) {
		return &finding{}
	}
	return b.report(place{b.path, line}, how, format, values...)
}

func (b *sceneBuilder) add(outline nodeOutline, entry *scenefile.Entry) {
	const noType = "the node %q has no type, and is no instance of a scene that loads"
	onlyChanges := outline.Type == "" && outline.Instance == "" && outline.Placeholder == ""
	if b.root == nil {
		if outline.Parent != "" && b.version.Major != 3 {
			b.note(entry.Line, certain, "the first node, %q, is the scene's root and cannot have a parent", outline.Name)
		}
		if onlyChanges {
			b.note(entry.Line, certain, noType, outline.Name)
		}
		b.root = b.create(outline, entry.Line)
		inherited := b.root.unique
		b.root.unique = map[string][]string{}
		maps.Copy(b.root.unique, inherited)
		b.configure(trail{b.root}, outline, entry)
		return
	}
	parents := b.findParent(outline, entry.Line, onlyChanges)
	if parents == nil {
		return
	}
	switch parent := parents.last(); {
	case !onlyChanges && parent.children[outline.Name] != nil: // engines differ in which of the two a path leads to
		parent.children[outline.Name] = newNode(outline.Name, "", b.path)
	case !onlyChanges:
		parent.children[outline.Name] = b.create(outline, entry.Line)
	case parent.children[outline.Name] != nil || parent.class == "":
	case slices.ContainsFunc(parents, b.isInstance): // the game runs without the change
		b.note(entry.Line, doubtful, "the node %q has no type, and the scene that it should come from has no such node", outline.Name)
		return
	default:
		b.note(entry.Line, certain, noType, outline.Name)
	}
	b.configure(b.root.own(append(parents.names(), outline.Name)), outline, entry)
}

func (b *sceneBuilder) isInstance(n *node) bool {
	return n.unique != nil && (n != b.root || b.outline.Nodes[0].Instance != "")
}

// findParent gives nil for a node that is left out. A parent that is missing is reported once, and then made up.
func (b *sceneBuilder) findParent(outline nodeOutline, line int, onlyChanges bool) trail {
	if outline.Parent == "" {
		b.note(line, certain, "the node %q has no parent; only the scene's root has none", outline.Name)
		return nil
	}
	path := strings.TrimPrefix(outline.Parent, "./")
	end, missing := trail{b.root}.follow(path)
	if missing != "" || phrase.HasAnyPrefix(path, "/", "..") {
		how := certainIf(!onlyChanges && !b.mayAppear(path, end))
		b.note(line, how, "the parent %q of the node %q does not exist", path, outline.Name).about(path, pathsBelow(b.root))
		if onlyChanges {
			return nil
		}
	} else if end != nil {
		return b.root.own(end.names())
	}
	return b.root.own(splitNodePath(path))
}

// mayAppear reports whether the engine may find a node at a path that the scenes show only up to the trail's end.
func (b *sceneBuilder) mayAppear(path string, nearest trail) bool {
	hasID := slices.ContainsFunc(b.outline.PathsWithIDs, func(other string) bool { return slices.Equal(splitNodePath(other), splitNodePath(path)) })
	return hasID || (nearest != nil && b.classOfNode(nearest.last()).inLineage(func(c *class) bool { return c.addsChildrenEarly }))
}

func (b *sceneBuilder) create(outline nodeOutline, line int) *node {
	class := b.answer.Types[outline.Type]
	switch {
	case outline.Instance != "" && b.build(outline.Instance) != nil:
		b.instanced[outline.Instance] = true
		n := b.roots[outline.Instance].ownedBy(b.path)
		n.name = outline.Name
		return n
	case outline.Placeholder != "" && !b.exists(b.resolve(outline.Placeholder, b.path)):
		b.note(line, doubtful, "the placeholder %q stands for %s, which does not exist", outline.Name, outline.Placeholder)
	case outline.Type == "":
	case class != "" && b.engineClass(class).extends(b.engineClass("Node")):
		return newNode(outline.Name, class, b.path)
	case class != "":
		b.note(line, certain, "the type %s of the node %q is no Node", outline.Type, outline.Name)
	case len(b.unloadedExtensions) == 0:
		b.note(line, certain, "the type %s of the node %q does not exist, or cannot be created", outline.Type, outline.Name).
			about(outline.Type, func() []string { return sortedKeys(b.answer.Classes) })
	}
	return newNode(outline.Name, "", b.path)
}

// configure applies what the scene says of the node at the trail's end.
func (b *sceneBuilder) configure(at trail, outline nodeOutline, entry *scenefile.Entry) {
	n := at.last()
	before := b.classOfNode(n)
	n.animations = slices.Concat(n.animations, outline.Animations)
	if outline.Unique {
		b.root.unique["%"+n.name] = at.names()
	}
	line := cmp.Or(entry.Property("script").Line, entry.Line)
	if outline.FalseScript {
		b.note(line, certain, "the script of the node %q must be the ExtResource or SubResource of a script", n.name)
		n.class = ""
	}
	if outline.Script != nil {
		n.script, n.scriptAt = *outline.Script, place{b.path, line}
	}
	if needed := b.classOfNode(n)[0].engineBase(); outline.Script != nil && n.class != "" && !b.engineClass(n.class).extends(needed) {
		b.note(line, certain, "the script %s extends %s, and cannot be on the node %q, which is a %s", n.script, needed.name, n.name, n.class)
		n.class = ""
	}
	if entry.Fields["name"] == outline.Name { // or the engine has lost a node
		b.checkProperties(b.path, entry, before, b.classOfNode(n))
		b.checkFirstAnimations(n, entry)
	}
}

// pathsBelow lists the paths that lead to the nodes near one.
func pathsBelow(start *node) func() []string {
	const maxPaths = 1000
	return func() []string {
		paths := sortedKeys(start.unique)
		for pending := []trail{{start}}; len(pending) > 0 && len(paths) < maxPaths; pending = pending[1:] {
			for _, name := range sortedKeys(pending[0].last().children) {
				t := append(slices.Clip(pending[0]), pending[0].last().children[name])
				paths, pending = append(paths, strings.Join(t.names(), "/")), append(pending, t)
			}
		}
		return paths
	}
}

// placement is a node with a script, in a scene.
type placement struct {
	trail
	isFinal bool // no other scene builds on this one, or the game starts with it
}

// placeScripts visits each node once: first as the game will have it, and then as the scenes that are only built upon have it.
func (n *names) placeScripts() {
	visited := map[*node]bool{}
	var visit func(at placement)
	visit = func(at placement) {
		if visited[at.last()] {
			return
		}
		visited[at.last()] = true
		for c := n.classOfNode(at.last())[0]; c != nil && c.file != ""; c = c.base {
			c.placements = append(c.placements, at)
		}
		if at.isFinal {
			n.checkIncoming(at.last())
		}
		for _, name := range sortedKeys(at.last().children) {
			visit(placement{append(slices.Clip(at.trail), at.last().children[name]), at.isFinal})
		}
	}
	starts := setOf(n.startFiles())
	for _, isFinal := range []bool{true, false} {
		for _, scene := range sortedKeys(n.roots) {
			if n.roots[scene] != nil && isFinal == (starts[scene] || !n.instanced[scene]) {
				visit(placement{trail{n.roots[scene]}, isFinal})
			}
		}
	}
}
