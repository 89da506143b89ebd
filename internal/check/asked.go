package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
)

// This file is about the nodes, input actions and animations that scripts ask for by name.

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
			n.reportAsked(e, !n.mayMakeNode(name, e, f.end.last()), "needs the node %q, which %s does not have", path, cmp.Or(f.from.last().scriptAt.file, f.from.last().owner)).
				about(path, pathsBelow(f.from.last()))
		}
		return
	}
	for _, name := range splitNodePath(strings.TrimPrefix(path, "/root")) {
		name = strings.TrimPrefix(name, "%")
		if n.areChecked && len(l.found) == 0 && name != ".." && !n.nodes.defined[name] && n.autoloads[name] == "" && !n.nodes.made[name] && !n.isOptionalNode(name, e) {
			isInUse := len(n.ofText[e.Scope.Class].placements) > 0 || slices.Contains(slices.Collect(maps.Values(n.autoloads)), n.fileOf(e))
			n.reportAsked(e, isInUse && !n.hasUnreadOne && !n.mayMakeNode(name, e, &node{}), "needs the node %q, but no scene has a node named %q", path, name).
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
	isInstanced := n.rootNames[name] || n.rootNames[stem]
	isNamedByClass := len(n.byName[stem]) > 0 && n.namesByClass
	isMoved := (n.nodes.defined[name] || n.nodes.defined[stem]) && (n.anyMentions("reparent") || n.mentionedBy(n.fileOf(e), "remove_child", "duplicate"))
	isByOther := parent.script != "" && (n.nodes.makers[parent.script] || n.ofFile[parent.script] == nil)
	return isInstanced || isNamedByClass || isMoved || isByOther || n.nodes.made[stem] || n.maySupply(&n.nodes, name, n.fileOf(e))
}

func actionsAskedBy(e *gdscript.Expr) []*gdscript.Expr {
	count := 0
	switch {
	case !e.IsCall || e.Of == nil:
	case e.Of.IsName("Input") && e.Text == "get_vector":
		count = 4
	case e.Of.IsName("Input") && e.Text == "get_axis":
		count = 2
	case e.Of.IsName("Input", "InputMap") && strings.HasPrefix(e.Text, "action_"):
		count = 1
	case e.Text == "is_action" || phrase.HasAnyPrefix(e.Text, "is_action_pressed", "is_action_released", "is_action_just_", "get_action_strength", "get_action_raw_"):
		count = 1
	}
	return e.Args[:min(count, len(e.Args))]
}

func (n *names) checkActions(e *gdscript.Expr) {
	for _, arg := range actionsAskedBy(e) {
		s, name := &n.actions, n.nameOf(arg)
		if name.text != "" && !name.isIn(s.defined) && !name.isIn(s.made) && !s.tested[name.text][n.fileOf(e)] && n.isEngines(e) {
			n.reportAsked(arg, !n.maySupply(s, name.text, n.fileOf(e)) && (name.isWhole || len(s.makers) == 0), "the input map has no action %s", name).
				about(name.text, func() []string { return sortedKeys(s.defined) })
		}
	}
}

func animationAskedBy(e *gdscript.Expr) []*gdscript.Expr {
	switch e.Text {
	case "play", "play_backwards", "play_section", "play_with_capture", "queue", "get_animation", "set_animation", "set_current_animation":
		return e.Args[:min(1, len(e.Args))]
	case "animation", "current_animation", "assigned_animation":
		if e.Assigned != nil {
			return []*gdscript.Expr{e.Assigned}
		}
	}
	return nil
}

func (n *names) checkAnimation(e *gdscript.Expr) {
	for _, arg := range animationAskedBy(e) {
		s, name, player := &n.animations, n.nameOf(arg), n.receiverOf(e)
		bare := askedName{name.text[strings.LastIndex(name.text, "/")+1:], name.isWhole} // without its library
		isPlayer := player.object.member("animation_finished") != nil
		mayBePlayer := isPlayer || (e.IsCall && !player.isExact() && name.isWhole)
		if name.text == "" || name.text == "[stop]" || !mayBePlayer || !n.isEngines(e) || s.tested[name.text][n.fileOf(e)] || bare.isIn(s.made) {
			continue
		}
		own := set{}
		for _, at := range player.found {
			maps.Copy(own, setOf(at.last().animations))
		}
		var lack string
		var isCertain bool
		switch {
		case name.isIn(own):
			continue
		case !player.isOpen && len(player.found) > 0:
			lack = fmt.Sprintf("the node %q has no animation", player.found[0].last().name)
			isCertain = len(s.makers) == 0 || (name.isWhole && !s.defined[name.text])
		case name.isWhole && !s.defined[name.text] && !n.isInData(bare.text):
			lack, own = "no scene or resource has the animation", s.defined
			isCertain = !n.hasUnreadOne && (isPlayer || len(n.answer.LoadedExtensions)+len(n.foreignScripts) == 0)
		default:
			continue
		}
		n.reportAsked(arg, isCertain && !n.maySupply(s, bare.text, n.fileOf(e)), "%s %s", lack, name).
			about(name.text, func() []string { return sortedKeys(own) })
	}
}
