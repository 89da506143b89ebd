package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
)

type connectionOutline struct {
	From    string `json:"from"`
	Signal  string `json:"signal"`
	To      string `json:"to"`
	Method  string `json:"method"`
	Added   int    `json:"added"` // the arguments that it binds, less those that it unbinds
	Unbinds bool   `json:"unbinds"`
}

// connection is one that a scene makes to a node.
type connection struct {
	connectionOutline
	place
	sender object
	wasMet bool // the node had the method in that scene
}

func (b *sceneBuilder) connect(outline connectionOutline, line int) {
	c := connection{connectionOutline: outline, place: place{b.path, line}}
	if source := b.findEnd(c, outline.From, "comes from"); source != nil {
		sender := b.classOfNode(source.last())
		c.sender = sender
		if sender.lacks(c.Signal) && !sender.inLineage(func(c *class) bool { return b.mentionedBy(c.file, "add_user_signal") }) {
			b.note(line, certain, "%s has no signal %q", describeNode(source.last()), c.Signal).about(c.Signal, sender.namesOf(gdscript.Signal))
		}
	}
	if end := b.findEnd(c, outline.To, "is connected to"); end != nil {
		target := b.root.own(end.names()).last()
		c.wasMet = !b.classOfNode(target).lacks(c.Method)
		target.incoming = append(slices.Clip(target.incoming), c)
	}
}

func (b *sceneBuilder) findEnd(c connection, path, relation string) trail {
	end, missing := trail{b.root}.follow(path)
	if missing == "" {
		return end
	}
	b.note(c.line, certainIf(!b.mayAppear(path, end)), "the signal %q %s the node %q, which does not exist", c.Signal, relation, path).
		about(path, pathsBelow(b.root))
	return nil
}

// checkIncoming looks at a node as the game has it, since a scene that builds on another may supply the method, or take it away.
func (n *names) checkIncoming(target *node) {
	receiver := n.classOfNode(target)
	for _, c := range target.incoming {
		switch handler := receiver.member(c.Method); {
		case receiver.lacks(c.Method) && c.wasMet && n.checks(target.scriptAt.file):
			n.report(target.scriptAt, certain, "%s connects the signal %q to the method %q, which %s does not have",
				c.file, c.Signal, c.Method, describeNode(target))
		case !n.checks(c.file):
		case receiver.lacks(c.Method) && !c.wasMet:
			n.report(c.place, certain, "the signal %q is connected to the method %q, which %s does not have", c.Signal, c.Method, describeNode(target)).
				about(c.Method, receiver.namesOf(gdscript.Function))
		case handler != nil && handler.Kind == gdscript.Function && n.areChecked:
			n.checkHandler(c, handler.Parameters)
		}
	}
}

// argumentsOf gives the numbers of arguments that a signal may pass. Where its owner is not known, any of that name may be meant.
// A script may emit its own with more or fewer than it has declared.
func (n *names) argumentsOf(owner object, signal string) []int {
	declares := func(c *class) bool { return c.members[signal] != nil && c.members[signal].Kind == gdscript.Signal }
	declarers := slices.DeleteFunc(slices.Clone(n.definers[signal]), func(c *class) bool {
		return !declares(c) || (owner.inLineage(declares) && !owner.inLineage(func(own *class) bool { return own == c }))
	})
	var counts []int
	for _, c := range declarers {
		counts = append(counts, c.members[signal].Parameters.Max)
	}
	if slices.ContainsFunc(declarers, func(c *class) bool { return c.file != "" }) {
		counts = append(counts, n.emitted[signal]...)
	}
	return counts
}

// checkHandler looks at the types only for the engine's signals, since nothing holds a script to those that it declares.
func (n *names) checkHandler(c connection, takes gdscript.Parameters) {
	handler := "the function"
	if c.Method != "" {
		handler = fmt.Sprintf("the method %q", c.Method)
	}
	counts := n.argumentsOf(c.sender, c.Signal)
	if len(counts) > 0 && !slices.ContainsFunc(counts, func(count int) bool { return takes.Min <= count+c.Added && count+c.Added <= takes.Max }) {
		limit := fmt.Sprint("takes ", takes.Max)
		if counts[0]+c.Added < takes.Min {
			limit = fmt.Sprint("needs ", takes.Min)
		}
		passed := phrase.Count(counts[0]+c.Added, "argument")
		n.report(c.place, certainIf(!n.relayed[c.Signal]), "the signal %q passes %s, but %s %s", c.Signal, passed, handler, limit)
	} else if signal := c.sender.member(c.Signal); signal != nil && !n.isDeclared(c.Signal) && !c.Unbinds {
		for i := range min(len(signal.Parameters.Each), len(takes.Each)) {
			if passed, wanted := signal.Parameters.Each[i].Type, takes.Each[i].Type; n.neverFits(passed, wanted) {
				n.report(c.place, certain, "the signal %q passes a value of type %s, but %s takes %s", c.Signal, passed, handler, wanted)
			}
		}
	}
}

// neverFits knows only of objects, strings and numbers. A type that is called like a script's class may be an enum.
func (n *names) neverFits(passed, wanted string) bool {
	family := map[string]string{"bool": "number", "int": "number", "float": "number", "String": "text"}
	from, to := n.ofEngine[passed], n.byName[wanted]
	switch {
	case family[wanted] != "":
		return from != nil || (family[passed] != "" && family[passed] != family[wanted])
	case from == nil:
		return family[passed] != "" && n.ofEngine[wanted] != nil
	default:
		return len(to) == 1 && !from.extends(to[0].engineBase()) && !to[0].engineBase().extends(from)
	}
}

// checkConnect looks at a.signal.connect(handler).
func (n *names) checkConnect(e *gdscript.Expr) {
	if e.Text != "connect" || !e.IsCall || e.Of == nil || e.Of.Kind != gdscript.Name || e.Of.IsCall {
		return
	}
	if d := n.declarationOf(e.Of); (d != nil && d.Kind != gdscript.Signal) || n.mentionedBy(n.fileOf(e), "CONNECT_APPEND_SOURCE_OBJECT") {
		return
	}
	c, handler := connection{place: n.placeOf(e), sender: n.receiverOf(e.Of).object}, n.valueOf(e.Arg(0))
	for ; handler.IsCall && handler.Of != nil && (handler.Text == "bind" || handler.Text == "unbind"); handler = handler.Of {
		if handler.Text == "bind" {
			c.Added += len(handler.Args)
		} else if count, err := strconv.Atoi(handler.Arg(0).Text); err == nil {
			c.Added, c.Unbinds = c.Added-count, true
		} else {
			return
		}
	}
	c.Signal, c.Method = e.Of.Text, handler.Text
	d := cmp.Or(handler.Declared, n.declarationOf(handler))
	isUnseen := c.sender.member(c.Signal) == nil && (len(n.foreignScripts)+len(n.unloadedExtensions) > 0 || n.mayBeForeign(e))
	if d != nil && d.Kind == gdscript.Function && !handler.IsCall && !isUnseen {
		n.checkHandler(c, d.Parameters)
	}
}

func describeNode(n *node) string {
	if n.script == "" {
		return fmt.Sprintf("the node %q (a %s with no script)", n.name, n.class)
	}
	return fmt.Sprintf("the node %q (%s)", n.name, n.script)
}
