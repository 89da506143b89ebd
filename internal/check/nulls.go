package check

import "boundrun/internal/gdscript"

// checkNulls finds the variables that nothing gives an object, and that a script only ever takes members of.
// One of a class may still be set by a name that is worked out.
func (n *names) checkNulls(script string) {
	firstUse := map[*gdscript.Declaration]*gdscript.Expr{}
	isLookedAt := map[*gdscript.Declaration]bool{}
	for _, e := range n.scriptText[script].Exprs {
		d := n.declarationOf(e)
		if d == nil || e.Of != nil || d.Kind != gdscript.Variable || d.Varies {
			continue
		}
		isLookedAt[d] = isLookedAt[d] || e.User == nil || e.User.Of != e
		if firstUse[d] == nil && (d.Value.IsName("null") || (d.Value == nil && len(n.byName[d.Type]) > 0)) {
			firstUse[d] = e
		}
	}
	for d, e := range firstUse {
		isLocal := e.Scope.Locals[e.Text] == d
		if !isLookedAt[d] && (isLocal || (!n.assigned[e.Text] && len(n.strings[e.Text]) == 0)) {
			n.reportAsked(e, isLocal, "the variable %q is null here, since nothing gives it a value", e.Text)
		}
	}
}
