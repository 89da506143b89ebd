package check

import (
	"slices"
	"strings"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
)

// unresolvedMember is one that the engine's compiler has not found in the type that it knows a value to have.
type unresolvedMember struct {
	place
	kind, name, owner string // the kind is "method" or "property"
}

func parseUnresolved(at place, warning string) (unresolvedMember, bool) {
	parts := strings.Split(strings.ReplaceAll(warning, "'", `"`), `"`) // Godot 4.0 has single quotes
	if len(parts) != 5 || parts[2] != " is not present on the inferred type " {
		return unresolvedMember{}, false
	}
	kind := strings.TrimSpace(strings.TrimPrefix(parts[0], "The"))
	return unresolvedMember{at, kind, strings.TrimSuffix(parts[1], "()"), parts[3]}, true
}

// checkMember looks at what the compiler cannot: the members of an object whose very class is known, and those that a string names.
func (n *names) checkMember(e *gdscript.Expr) {
	receiver := n.receiverOf(e)
	if !receiver.object.lacks(e.Text) || n.maySwap(e, receiver) {
		return
	}
	if n.hasExactOwner(e) || (e.IsQuoted && !isVague(receiver.object[0].name) && !n.anyHeirHas(receiver.object, e.Text)) {
		n.reportMember(e, receiver.object)
	}
}

// hasExactOwner reports whether a member is taken from a node or an autoload whose classes are known. Self may be of an heir.
func (n *names) hasExactOwner(e *gdscript.Expr) bool {
	return e.Of != nil && !e.Of.IsName("self") && n.receiverOf(e).isExact()
}

func kindOfUse(e *gdscript.Expr) string {
	switch {
	case e.IsCall:
		return "method"
	case e.User != nil && e.User.Of == e && slices.Contains([]string{"connect", "disconnect", "is_connected", "emit"}, e.User.Text):
		return "signal"
	default:
		return "property"
	}
}

// maySwap reports whether a script may give the node another script, or put another node in its place, that has the member.
func (n *names) maySwap(e *gdscript.Expr, receiver *lookup) bool {
	isReplaced := len(receiver.found) > 0 && n.nodes.made[receiver.found[0].last().name]
	return n.isDeclared(e.Text) && (isReplaced || n.mentionedBy(n.fileOf(e), "set_script", "script", "replace_by", "is"))
}

// anyHeirHas reports whether a value of the classes may have a member. A loaded script is a resource that has its own.
func (n *names) anyHeirHas(o object, name string) bool {
	return slices.ContainsFunc(o, func(c *class) bool {
		mayBeScript := n.engineClass("GDScript").extends(c) && n.isDeclared(name)
		return mayBeScript || slices.ContainsFunc(n.definers[name], func(definer *class) bool {
			return definer.extends(c) || n.mayBeOn(definer, c) || n.mayBeOn(c, definer)
		})
	})
}

// mayBeOn reports whether a script is on a node of an engine's class, which need not be the one that it extends.
func (n *names) mayBeOn(script, native *class) bool {
	if script.file == "" || native.file != "" || !native.extends(script.engineBase()) {
		return false
	}
	seesAllUses := len(n.choice.named) == 0 && (len(script.placements) > 0 || !n.anyMentions("set_script"))
	return !seesAllUses || slices.ContainsFunc(script.placements, func(at placement) bool { return n.engineClass(at.last().class).extends(native) })
}

// checkUnresolved looks for the members that the compiler has not found, in the heirs of their types.
func (n *names) checkUnresolved() {
	for _, u := range n.unresolved {
		owner := object(n.byName[u.owner])
		isUnknown := len(owner) == 0 || isVague(u.owner)
		isDefined := len(n.definers[u.name]) > 0
		if !n.areChecked || (isUnknown && (isDefined || u.kind != "method")) {
			continue
		}
		if !isUnknown && (!owner.lacks(u.name) || n.anyHeirHas(owner, u.name)) {
			continue
		}
		exprs := n.scriptText[u.file].Exprs
		index := slices.IndexFunc(exprs, func(e *gdscript.Expr) bool { return e.Text == u.name && e.Of != nil && e.Line >= u.line })
		switch {
		case index < 0 || n.hasExactOwner(exprs[index]): // checkMember knows more of it
		case isUnknown && (strings.HasPrefix(u.owner, "Java") || n.mayBeForeign(exprs[index])):
		case isUnknown:
			isValue := phrase.HasAnyPrefix(u.owner, "Array", "Dictionary", "String", "Packed", "Vector")
			how := certainIf(isValue && !n.isDoubted(exprs[index], u.name))
			n.report(n.placeOf(exprs[index]), how, "neither the engine nor a script has a method %q", u.name).
				about(u.name, n.declaredFunctions(u.name)).askedOf = []string{""}
		case !isDefined || n.isTyped(exprs[index].Of):
			n.reportMember(exprs[index], owner)
		}
	}
}

// mayBeForeign reports whether a member may be one of an object from Java, JavaScript or an optional singleton:
// its script gets such objects, or one does that declares a link of the chain before it.
func (n *names) mayBeForeign(e *gdscript.Expr) bool {
	getsThem := func(c *class) bool {
		return n.mentionedBy(c.file, "get_singleton", "class_exists", "JavaScriptBridge", "JavaClassWrapper")
	}
	for link := e.Of; link != nil; link = link.Of {
		if slices.ContainsFunc(n.definers[n.valueOf(link).Text], getsThem) || slices.ContainsFunc(n.definers[link.Text], getsThem) {
			return true
		}
	}
	return getsThem(n.ofText[e.Scope.Class])
}

// isVague recognises the types that such objects have.
func isVague(class string) bool {
	return class == "Object" || class == "RefCounted" || strings.HasPrefix(class, "Java")
}

// isTyped is false for a variable or function without a type. The compiler then goes by its first value, which need not stay.
func (n *names) isTyped(e *gdscript.Expr) bool {
	if d := n.declarationOf(e); d != nil {
		return !d.IsUntyped || n.valueOf(e) != e
	}
	return e.Of == nil || !slices.ContainsFunc(n.definers[e.Text], func(c *class) bool { return c.members[e.Text].IsUntyped })
}

func (n *names) declaredFunctions(like string) func() []string {
	return func() []string {
		functions := slices.DeleteFunc(sortedKeys(n.definers), func(name string) bool { return !n.isDeclared(name) })
		return append(functions, nameInGodot4(like))
	}
}

// isDoubted reports whether the script tests for a member, or for what may bring it, or whether other code may have it.
func (n *names) isDoubted(e *gdscript.Expr, name string) bool {
	isTested := n.members.tested[name][n.fileOf(e)] || n.members.made[name] || n.members.makers[n.fileOf(e)]
	isForeign := len(n.unloadedExtensions) > 0 || (len(n.foreignScripts) > 0 && n.isInData(name))
	return isTested || isForeign || n.mentionedBy(n.fileOf(e), "get_version_info", "source_code")
}

func (n *names) reportMember(e *gdscript.Expr, owner object) {
	name, kind, isExact := e.Text, kindOfUse(e), n.hasExactOwner(e)
	isDynamic := kind != "method" && slices.ContainsFunc([]string{"_get", "_set"}, func(hook string) bool {
		return owner.member(hook) != nil || (!isExact && n.anyHeirHas(owner, hook))
	})
	wanted := map[string][]gdscript.DeclarationKind{
		"method": {gdscript.Function}, "signal": {gdscript.Signal}, "property": {gdscript.Variable, gdscript.Signal},
	}[kind]
	f := n.report(n.placeOf(e), certainIf(!isDynamic && !n.isDoubted(e, name)), "%s has no %s %q", owner[0].name, kind, name)
	f.about(name, func() []string {
		family := slices.Clone(owner)
		for _, heir := range n.ofFile {
			if !isExact && heir.extends(owner[0]) {
				family = append(family, &class{members: heir.members})
			}
		}
		return family.namesOf(wanted...)()
	})
	for _, c := range n.ofEngine {
		isOwner := func(each *class) bool { return c == each.engineBase() || (!isExact && c.extends(each)) }
		if kind == "property" && slices.ContainsFunc(owner, isOwner) {
			f.askedOf = append(f.askedOf, c.name)
		}
	}
}
