package check

import (
	"fmt"
	"slices"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
)

type connectionOutline struct {
	From   string `json:"from"`
	Signal string `json:"signal"`
	To     string `json:"to"`
	Method string `json:"method"`
	Added  int    `json:"added"` // the arguments that it binds, less those that it unbinds
}

// connection is one that a scene makes to a node.
type connection struct {
	connectionOutline
	place
	passes []int // the numbers of arguments that the signal may pass
	wasMet bool  // the node had the method in that scene
}

func (b *sceneBuilder) connect(outline connectionOutline, line int) {
	c := connection{connectionOutline: outline, place: place{b.path, line}}
	if source := b.findEnd(c, outline.From, "comes from"); source != nil {
		sender := b.classOfNode(source.last())
		c.passes = b.argumentsOf(sender, c.Signal)
		if sender.lacks(c.Signal) && !sender.inLineage(func(each *class) bool { return b.mentionedBy(each.file, "add_user_signal") }) {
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
			n.report(target.scriptAt, certain, "%s connects the signal %q to the method %q, which %s does not have", c.file, c.Signal, c.Method, describeNode(target))
		case !n.checks(c.file):
		case receiver.lacks(c.Method) && !c.wasMet:
			n.reportOnce(c, "the signal %q is connected to the method %q, which %s does not have", c.Signal, c.Method, describeNode(target)).
				about(c.Method, receiver.namesOf(gdscript.Function))
		case handler != nil && handler.Kind == gdscript.Function && n.areChecked:
			n.checkHandler(c.place, c.Signal, c.passes, c.Added, fmt.Sprintf("the method %q", c.Method), handler.Arity)
		}
	}
}

// reportOnce names only the first of the nodes that a connection has come to.
func (n *names) reportOnce(c connection, format string, values ...any) *finding {
	key := fmt.Sprint(c.place, c.connectionOutline)
	if n.deadConnections[key] {
		return &finding{}
	}
	n.deadConnections[key] = true
	return n.report(c.place, certain, format, values...)
}

// argumentsOf gives the numbers of arguments that a signal may pass. Where its owner is not known, any of that name may be meant.
// A script may emit its own with more or fewer than it has declared.
func (n *names) argumentsOf(owner object, signal string) []int {
	var counts []int
	isScripts := false
	owner.inLineage(func(c *class) bool {
		if d := c.members[signal]; d != nil && d.Kind == gdscript.Signal {
			counts, isScripts = append(counts, d.Arity.Max), isScripts || c.file != ""
		}
		return false
	})
	if counts == nil {
		counts, isScripts = slices.Clone(n.declaredCounts[signal]), n.isDeclared(signal)
	}
	if counts != nil && isScripts {
		counts = append(counts, n.emitted[signal]...)
	}
	return counts
}

// addCount keeps each number once.
func addCount(counts map[string][]int, signal string, count int) {
	if !slices.Contains(counts[signal], count) {
		counts[signal] = append(counts[signal], count)
	}
}

func (n *names) checkHandler(at place, signal string, passes []int, added int, handler string, takes gdscript.Arity) {
	if len(passes) == 0 || slices.ContainsFunc(passes, func(count int) bool { return takes.Min <= count+added && count+added <= takes.Max }) {
		return
	}
	limit := fmt.Sprint("takes ", takes.Max)
	if passes[0]+added < takes.Min {
		limit = fmt.Sprint("needs ", takes.Min)
	}
	n.report(at, certain, "the signal %q passes %s, but %s %s", signal, phrase.Count(passes[0]+added, "argument"), handler, limit)
}

// checkConnect looks at a.signal.connect(handler), and at a.connect("signal", handler).
func (n *names) checkConnect(e *gdscript.Expr) {
	if e.Text != "connect" || !e.IsCall || n.mentionedBy(n.fileOf(e), "CONNECT_APPEND_SOURCE_OBJECT") {
		return
	}
	signal, isByName := n.textOf(e.Arg(0))
	owner, handler := n.receiverOf(e), e.Arg(1)
	if !isByName {
		if e.Of == nil || e.Of.Kind != gdscript.Name || e.Of.IsCall {
			return
		}
		if d := n.declarationOf(e.Of); d != nil && d.Kind != gdscript.Signal {
			return
		}
		signal, owner, handler = e.Of.Text, n.receiverOf(e.Of), e.Arg(0)
	}
	added := 0
	for ; handler.IsCall && handler.Of != nil && (handler.Text == "bind" || handler.Text == "unbind"); handler = handler.Of {
		count := len(handler.Args)
		if handler.Text == "unbind" {
			if _, err := fmt.Sscan("-"+handler.Arg(0).Text, &count); err != nil {
				return
			}
		}
		added += count
	}
	name, d := handler.Text, n.declarationOf(handler)
	if handler.IsName("Callable") {
		name, _ = n.textOf(handler.Arg(1))
		d = n.objectOf(handler.Arg(0)).member(name)
	}
	switch passes := n.argumentsOf(owner.object, signal); {
	case owner.object.member(signal) == nil && owner.object.inLineage(func(c *class) bool { return c.isOpaque }) && len(n.foreignScripts) > 0:
	case handler.Kind == gdscript.Lambda:
		n.checkHandler(n.placeOf(e), signal, passes, added, "the function", handler.Arity)
	case d != nil && d.Kind == gdscript.Function && (!handler.IsCall || handler.IsName("Callable")):
		n.checkHandler(n.placeOf(e), signal, passes, added, fmt.Sprintf("the method %q", name), d.Arity)
	}
}

func describeNode(n *node) string {
	if n.script == "" {
		return fmt.Sprintf("the node %q (a %s with no script)", n.name, n.class)
	}
	return fmt.Sprintf("the node %q (%s)", n.name, n.script)
}
