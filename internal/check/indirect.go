package check

import (
	"cmp"
	"slices"
	"strings"

	"boundrun/internal/gdscript"
)

// spellOut adds the plain form of what a script does by a string or through a Callable, so that every rule holds for both:
// a.b = 1 for a.set("b", 1), and a.b(1) for a.call("b", 1) or a.b.call_deferred(1).
func (n *names) spellOut(e *gdscript.Expr) {
	if !e.IsCall || (n.isDeclared(e.Text) && n.receiverOf(e).object.member(e.Text) != nil && !n.isEngines(e)) { // a script may have its own rpc
		return
	}
	owner := cmp.Or(e.Of, &gdscript.Expr{Kind: gdscript.Name, Text: "self", Scope: e.Scope})
	switch e.Text {
	case "Callable":
		if method := n.quotedMember(e.Arg(0), e.Arg(1)); method != nil {
			n.addPlain(called(*method, nil))
			*e, e.IsQuoted = *method, false // so that a connect finds its handler
		}
	case "tween_property":
		n.addPlain(n.quotedMember(e.Arg(0), e.Arg(1)))
	case "set", "set_deferred":
		if property := n.quotedMember(owner, e.Arg(0)); property != nil && len(e.Args) == 2 { // with one, it is a setter's head
			property.Assigned = e.Arg(1)
			n.addPlain(property)
		}
	case "connect", "disconnect", "is_connected", "emit_signal":
		if signal := n.quotedMember(owner, e.Arg(0)); signal != nil {
			signal.User = called(gdscript.Expr{Kind: gdscript.Name, Text: strings.TrimSuffix(e.Text, "_signal"), Line: e.Line, Scope: e.Scope, Of: signal}, e.Args[1:])
			n.addPlain(signal, signal.User)
		}
	case "call", "call_deferred", "callv", "rpc", "rpc_id", "bind":
		args := e.Args
		if e.Text == "rpc_id" && len(args) > 0 { // the peer comes first
			args = args[1:]
		}
		if n.isFunction(owner) {
			n.addPlain(called(*owner, args))
		} else if method := n.quotedMember(owner, itemAt(args, 0)); method != nil && e.Text != "bind" {
			n.addPlain(called(*method, args[1:]))
		}
	}
}

// quotedMember gives nil unless the name is known. Of a path such as "position:x", the first part counts.
func (n *names) quotedMember(owner, name *gdscript.Expr) *gdscript.Expr {
	if name == nil {
		return nil
	}
	text, _ := n.textOf(name)
	if text, _, _ = strings.Cut(text, ":"); text == "" || mayBeMadeUp(text) {
		return nil
	}
	return &gdscript.Expr{Kind: gdscript.Name, Text: text, Line: name.Line, Scope: name.Scope, Of: owner, IsQuoted: true}
}

func called(function gdscript.Expr, args []*gdscript.Expr) *gdscript.Expr {
	function.IsCall, function.Args = true, args
	return &function
}

// isFunction goes by the name where the owner is not known.
func (n *names) isFunction(e *gdscript.Expr) bool {
	if d := n.declarationOf(e); d != nil {
		return d.Kind == gdscript.Function && !e.IsCall
	}
	isMethod := slices.ContainsFunc(n.definers[e.Text], func(c *class) bool { return c.members[e.Text].Kind == gdscript.Function })
	return e.Kind == gdscript.Name && !e.IsCall && (isMethod || e.Text == "emit")
}

func (n *names) addPlain(exprs ...*gdscript.Expr) {
	for _, e := range exprs {
		if e != nil {
			script := n.scriptText[n.fileOf(e)]
			script.Exprs = append(script.Exprs, e)
			n.addToIndex(e)
			n.spellOut(e)
		}
	}
}
