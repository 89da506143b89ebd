package check

import (
	"slices"
	"strconv"
	"strings"

	"boundrun/internal/gdscript"
)

// maxDepth bounds the names that are followed to a value, since they may lead in a circle.
const maxDepth = 8

// declarationOf gives what a name stands for, if that is known.
func (n *names) declarationOf(e *gdscript.Expr) *gdscript.Declaration {
	switch {
	case e.Kind != gdscript.Name:
		return nil
	case e.Of != nil:
		return n.objectOf(e.Of).member(e.Text)
	case e.Scope.Locals[e.Text] != nil:
		return e.Scope.Locals[e.Text]
	}
	for text := e.Scope.Class; text != nil; text = text.Outer {
		if d := (object{n.ofText[text]}).member(e.Text); d != nil {
			return d
		}
	}
	return nil
}

// valueOf follows constants and their items, and variables that keep their first value.
func (n *names) valueOf(e *gdscript.Expr) *gdscript.Expr {
	for range maxDepth {
		d := n.declarationOf(e)
		switch item := n.itemOf(e); {
		case item != nil:
			e = item
		case d == nil || d.Value == nil || e.IsCall || (d.Kind != gdscript.Constant && (d.Varies || n.assigned[e.Text])):
			return e
		default:
			e = d.Value
		}
	}
	return e
}

// itemOf gives nil unless the key is written out, as in NAMES.run, NAMES["run"], NAMES[0] or NAMES[State.RUN].
func (n *names) itemOf(e *gdscript.Expr) *gdscript.Expr {
	key := e
	if e.Kind == gdscript.Item {
		key = e.Arg(0)
	}
	isWritten := key == e || key.Kind == gdscript.Text || key.Text == strings.ToUpper(key.Text)
	if e.Of == nil || e.IsCall || !isWritten || key.Text == "" {
		return nil
	}
	if d := n.declarationOf(e.Of); d != nil && d.Kind == gdscript.Constant && d.Value != nil {
		return d.Value.Items[key.Text]
	}
	return nil
}

// namesAskedBy gives the names that are known of the arguments, with both sides of each `a if c else b`.
func (n *names) namesAskedBy(args []*gdscript.Expr) []askedName {
	const maxChoices = 100 // a variable may be a side of its own value
	var asked []askedName
	pending := slices.Clone(args)
	for i := 0; i < len(pending) && i < maxChoices; i++ {
		value := n.valueOf(pending[i])
		text, isWhole := n.textOf(value)
		if value.Kind == gdscript.Sum && !isWhole {
			text, _ = n.textOf(value.Arg(0))
		}
		if value.Kind == gdscript.Either {
			pending = append(pending, value.Args...)
		} else if text != "" {
			asked = append(asked, askedName{pending[i], text, isWhole})
		}
	}
	return asked
}

// textOf gives the string that an expression always is.
func (n *names) textOf(e *gdscript.Expr) (text string, isKnown bool) {
	if n.depth++; n.depth <= maxDepth {
		text, isKnown = n.join(n.valueOf(e))
	}
	n.depth--
	return text, isKnown
}

// askedName is the name that a script asks for, or the start of one that it works out, as in "walk_" + direction.
type askedName struct {
	at      *gdscript.Expr
	text    string
	isWhole bool
}

func (a askedName) isIn(names set) bool {
	return names[a.text] || (!a.isWhole && slices.ContainsFunc(sortedKeys(names), func(name string) bool { return strings.HasPrefix(name, a.text) }))
}

func (a askedName) String() string {
	if a.isWhole {
		return strconv.Quote(a.text)
	}
	return "that begins with " + strconv.Quote(a.text)
}

func (n *names) join(e *gdscript.Expr) (text string, isKnown bool) {
	const longest = 1000
	parts, between := e.Args, ""
	switch {
	case e.Kind == gdscript.Text && !strings.Contains(e.Text, `\`):
		return e.Text, true
	case e.Text == "path_join" && e.Of != nil:
		parts, between = []*gdscript.Expr{e.Of, e.Arg(0)}, "/"
	case e.Kind != gdscript.Sum && (!e.IsCall || !e.IsName("NodePath", "StringName")):
		return "", false
	}
	for i, part := range parts {
		next, isKnown := n.textOf(part)
		if !isKnown || len(text) > longest {
			return "", false
		}
		if i > 0 {
			text = strings.TrimSuffix(text, between) + between
		}
		text += next
	}
	return text, true
}

// lookup is what an expression leads to, from each node that has its script.
type lookup struct {
	found  []placement
	failed []failure
	isOpen bool   // it may also lead to something that the scenes do not show
	object object // of all that was found, or else by its type
}

type failure struct {
	from    placement
	end     trail // as far as the path goes
	missing string
}

// isExact reports whether the value is known to be of its classes, and of no heir.
func (l *lookup) isExact() bool {
	return !l.isOpen && len(l.object) > 0
}

func (n *names) objectOf(e *gdscript.Expr) object {
	return n.lookUp(e).object
}

// receiverOf gives what a call or a member belongs to.
func (n *names) receiverOf(e *gdscript.Expr) *lookup {
	if e.Of == nil || e.Of.IsName("self") {
		own := n.ofText[e.Scope.Class]
		return &lookup{found: own.placements, isOpen: len(own.placements) == 0, object: object{own}}
	}
	return n.lookUp(e.Of)
}

func (n *names) lookUp(e *gdscript.Expr) *lookup {
	if known := n.lookups[e]; known != nil {
		return known
	}
	n.lookups[e] = &lookup{isOpen: true} // for a value that is made from itself
	l := n.lookups[e]
	if value := n.valueOf(e); value != e {
		l = n.lookUp(value)
	} else if path, isPath := n.nodePathOf(e); isPath {
		l = n.follow(n.receiverOf(e), path)
	} else if e.IsName(e.Text) && n.declarationOf(e) == nil {
		l = n.lookUpFile(n.autoloads[e.Text])
	} else if e.IsCall && e.Of != nil && (e.Text == "new" || e.Text == "instantiate") {
		l = n.lookUpTemplate(e.Of)
	}
	if !l.isExact() {
		l = &lookup{found: l.found, failed: l.failed, isOpen: true, object: n.typeOf(e)}
	}
	n.lookups[e] = l
	return l
}

// nodePathOf reads $Path, %Name and get_node("Path").
func (n *names) nodePathOf(e *gdscript.Expr) (path string, isPath bool) {
	if e.Kind == gdscript.Name && (e.Text == "get_node" || e.Text == "get_node_or_null") {
		return n.textOf(e.Arg(0))
	}
	return e.Text, e.Kind == gdscript.Node && !strings.Contains(e.Text, `\`)
}

func (n *names) follow(starts *lookup, path string) *lookup {
	if top, below, _ := strings.Cut(strings.TrimPrefix(path, "/root/"), "/"); strings.HasPrefix(path, "/root/") && n.autoloads[top] != "" {
		if starts, path = n.lookUpFile(n.autoloads[top]), below; path == "" {
			return starts
		}
	}
	l := &lookup{isOpen: starts.isOpen || len(starts.found) == 0}
	for _, from := range starts.found {
		switch end, missing := from.follow(path); {
		case missing != "":
			l.failed = append(l.failed, failure{from, end, missing})
		case end == nil:
			l.isOpen = true
		default:
			l.add(end, n.classOfNode(end.last()))
		}
	}
	return l
}

func (l *lookup) add(found trail, classes object) {
	l.found = append(l.found, placement{trail: found})
	for _, c := range classes {
		if !slices.Contains(l.object, c) {
			l.object = append(l.object, c)
		}
	}
}

func (n *names) classOfNode(at *node) object {
	return n.withScript(at.class, at.script)
}

// lookUpFile gives the object that is made from a scene or script.
func (n *names) lookUpFile(file string) *lookup {
	l := &lookup{}
	if root := n.roots[file]; root != nil {
		l.add(trail{root}, n.classOfNode(root))
	} else if script := n.ofFile[file]; script != nil {
		l.object = object{script}
	}
	return l
}

// lookUpTemplate gives the object that is made from a class, or from a file that is loaded.
func (n *names) lookUpTemplate(e *gdscript.Expr) *lookup {
	value := n.valueOf(e)
	if file, isKnown := n.textOf(value.Arg(0)); isKnown && value.IsName("preload", "load") {
		return n.lookUpFile(n.resolve(file, n.fileOf(value)))
	}
	d := n.declarationOf(value)
	isGlobal := d == nil && value.IsName(value.Text) && len(n.byName[value.Text]) > 0
	if isInner := d != nil && d.Kind == gdscript.Constant && d.Type == value.Text; isGlobal || isInner {
		return &lookup{object: object{n.named(value.Text, n.fileOf(value))}}
	}
	return &lookup{}
}

// typeOf gives the class that a value is of, or is an heir of. A class stands for itself.
func (n *names) typeOf(e *gdscript.Expr) object {
	switch d, template := n.declarationOf(e), n.lookUpTemplate(e); {
	case e.IsName("self"):
		return object{n.ofText[e.Scope.Class]}
	case d != nil && d.Type != "" && e.IsCall == (d.Kind == gdscript.Function):
		return object{n.named(d.Type, n.fileOf(e))}
	case len(template.object) > 0 && len(template.found) == 0: // a scene is a PackedScene
		return append(slices.Clip(template.object), n.engineClass("GDScript"))
	default:
		return nil
	}
}

// isEngines reports whether a member is known to be the engine's, and not a script's of the same name.
func (n *names) isEngines(e *gdscript.Expr) bool {
	if receiver := n.receiverOf(e).object; receiver.member(e.Text) != nil {
		return !receiver.inLineage(func(c *class) bool { return c.file != "" && c.members[e.Text] != nil })
	}
	return e.Of != nil && !n.isDeclared(e.Text)
}

// isDeclared reports whether any script has such a member. The engine's classes come first among the definers.
func (n *names) isDeclared(name string) bool {
	definers := n.definers[name]
	return len(definers) > 0 && definers[len(definers)-1].file != ""
}
