package check

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
)

// checkNodePath follows a path from each node that has the script. Where it leaves the scenes, its names must at least be some node's.
func (n *names) checkNodePath(e *gdscript.Expr) {
	path, isPath := n.nodePathOf(e)
	if !isPath || (e.Kind == gdscript.Name && (e.Text == "get_node_or_null" || !n.isEngines(e))) {
		return
	}
	l := n.follow(n.receiverOf(e), path)
	lacking := l.failed
	if len(l.found) > 0 || l.isOpen { // then the line may be meant for other scenes, unless it runs in each
		lacking = slices.DeleteFunc(lacking, func(f failure) bool { return !e.Scope.OnReady || !f.from.isFinal || strings.Contains(path, "..") })
	}
	if len(lacking) > 0 {
		f := lacking[0]
		if name := strings.TrimPrefix(f.missing, "%"); !n.isOptionalNode(name, e) {
			scene := cmp.Or(f.from.last().scriptAt.file, f.from.last().owner)
			n.reportAsked(e, !n.mayMakeNode(name, e, f.end.last()), "needs the node %q, which %s does not have", path, scene).
				about(path, pathsBelow(f.from.last()))
		}
		return
	}
	for _, name := range splitNodePath(strings.TrimPrefix(path, "/root")) {
		name = strings.TrimPrefix(name, "%")
		isKnown := name == ".." || n.nodes.defined[name] || n.nodes.made[name] || n.autoloads[name] != ""
		if n.areChecked && len(l.found) == 0 && !isKnown && !n.isOptionalNode(name, e) {
			isInUse := len(n.ofText[e.Scope.Class].placements) > 0 || slices.Contains(slices.Collect(maps.Values(n.autoloads)), n.fileOf(e))
			isCertain := isInUse && !n.hasUnreadScenes && !n.mayMakeNode(name, e, &node{})
			n.reportAsked(e, isCertain, "needs the node %q, but no scene has a node named %q", path, name).
				about(name, func() []string { return sortedKeys(n.nodes.defined) })
			return
		}
	}
}

// isOptionalNode recognises one that the script tests for, and the children that the engine's nodes give themselves.
func (n *names) isOptionalNode(name string, e *gdscript.Expr) bool {
	return n.nodes.tested[name][n.fileOf(e)] || phrase.HasAnyPrefix(name, "@", "_h_scroll", "_v_scroll", "_focus", "_connection_layer")
}

// mayMakeNode reports whether a script may give a parent such a child. The engine numbers the nodes that would share a name.
func (n *names) mayMakeNode(name string, e *gdscript.Expr, parent *node) bool {
	stem := strings.TrimRight(name, "0123456789")
	isInstanced := n.rootNames[name] || n.rootNames[stem] || stem == "" // as after a peer's id
	isNamedByClass := len(n.byName[stem]) > 0 && n.namesByClass
	movesNodes := n.anyMentions("reparent") || n.mentionedBy(n.fileOf(e), "remove_child", "duplicate")
	isMoved := movesNodes && (n.nodes.defined[name] || n.nodes.defined[stem])
	isByOther := parent.script != "" && (n.nodes.makers[parent.script] || n.ofFile[parent.script] == nil)
	return isInstanced || isNamedByClass || isMoved || isByOther || n.nodes.made[stem] || n.maySupply(&n.nodes, name, n.fileOf(e))
}
