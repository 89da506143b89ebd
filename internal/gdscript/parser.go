package gdscript

import (
	"slices"
	"strconv"
	"strings"
)

// maxDepth bounds the brackets that are followed into each other.
const maxDepth = 200

// parser finds the declarations and the chains such as a.b(c).d in a statement, and passes over the rest.
type parser struct {
	Statement
	script *Script
	scope  *Scope
	next   int // the index of a token
	depth  int

	isMember          bool // the next declaration is the class's, and no local one
	onReady, exported bool // as the annotations before it say
}

func (p *parser) begin(s Statement, class *Class) {
	p.Statement, p.next = s, 0
	p.isMember = s.Indent <= class.indent
	if p.isMember {
		p.scope = &Scope{Class: class, Locals: map[string]*Declaration{}}
	}
}

func (p *parser) innerClass(outer *Class) *Class {
	class := &Class{Outer: outer, Members: map[string]*Declaration{}, indent: -1, headIndent: p.Indent}
	class.read(p.Statement)
	outer.Members[class.Name] = &Declaration{Kind: Constant, Type: class.Name}
	p.script.Classes = append(p.script.Classes, class)
	p.scope = &Scope{Class: class, Locals: map[string]*Declaration{}}
	return class
}

func (p *parser) more() bool {
	return p.next < len(p.Tokens)
}

func (p *parser) peek() Token {
	return p.At(p.next)
}

func (p *parser) take() Token {
	p.next++
	return p.At(p.next - 1)
}

// skip takes the next token if it is one of these.
func (p *parser) skip(texts ...string) bool {
	found := p.peek().Is(texts...)
	if found {
		p.next++
	}
	return found
}

// step takes at least one token.
func (p *parser) step() {
	switch t := p.peek(); {
	case t.Is("var", "const", "for"):
		p.take()
		p.variable(t.Text)
	case t.Is("func", "signal"):
		p.function()
	case t.Is(";"):
		p.take()
		p.isMember = p.depth == 0 && p.Indent <= p.scope.Class.indent
	case t.Is("enum"):
		for _, word := range p.Tokens[p.next+1:] {
			if word.Kind == Word {
				p.scope.Class.Members[word.Text] = &Declaration{Kind: Constant}
			}
		}
		p.next = len(p.Tokens)
	default:
		p.onReady = p.onReady || (p.isMember && t.Is("onready"))
		p.exported = p.exported || (p.isMember && t.Kind == Word && strings.HasPrefix(t.Text, "export"))
		if target := p.chain(); p.skip("=") {
			target.Assigned = p.value()
		} else if p.skip("+=", "-=", "*=", "/=", "%=") {
			target.Assigned = &Expr{Scope: p.scope}
		}
	}
}

func (p *parser) declare(name string, d *Declaration) {
	if p.isMember {
		p.scope.Class.Members[name], p.scope.Name = d, name
		p.isMember, p.onReady, p.exported = false, false, false
		return
	}
	if earlier := p.scope.Locals[name]; earlier != nil || p.scope.Class.Members[name] != nil {
		d = &Declaration{Varies: true, IsUntyped: true} // which of them a name means depends on the block
	}
	p.scope.Locals[name] = d
}

// variable reads what follows its keyword. A parameter has none.
func (p *parser) variable(keyword string) *Declaration {
	d := &Declaration{Varies: keyword == "" || keyword == "for" || p.exported}
	if keyword == "const" {
		d = &Declaration{Kind: Constant}
	}
	if p.onReady {
		p.scope.OnReady = !slices.ContainsFunc(p.Tokens, func(t Token) bool { return t.Is("if", "func") })
	}
	p.declare(p.take().Text, d)
	d.IsUntyped = !p.peek().Is(":", ":=") && d.Kind != Constant
	if p.skip(":") {
		d.Type = p.typeName()
	}
	if p.skip("=", ":=") {
		d.Value = p.value()
	}
	hasAccessors := p.peek().Is(":", "setget") || p.At(p.next-1).Is(":")
	d.Varies = d.Varies || (hasAccessors && (d.Value == nil || d.Value.Kind != Lambda))
	return d
}

func (p *parser) typeName() (name string) {
	for p.peek().Kind == Word && !p.peek().Is("get", "set") {
		if name = p.take().Text; !p.skip(".") {
			break
		}
	}
	if p.skip("[") {
		p.list(p.value)
	}
	return name
}

// function reads the head of a function, a signal or a lambda.
func (p *parser) function() *Expr {
	d := &Declaration{Kind: Function}
	if p.take().Is("signal") {
		d.Kind = Signal
	}
	if p.peek().Kind == Word {
		p.declare(p.take().Text, d)
	}
	if p.skip("(") {
		p.list(func() *Expr { return p.parameter(&d.Parameters) })
	}
	if d.IsUntyped = !p.skip("->"); !d.IsUntyped {
		d.Type = p.typeName()
	}
	return &Expr{Kind: Lambda, Scope: p.scope, Declared: d}
}

func (p *parser) parameter(all *Parameters) *Expr {
	isRest := p.peek().Is(".")
	for p.peek().Is(".", "var") { // Godot 3 allows the keyword
		p.take()
	}
	d := p.variable("")
	all.Max++
	all.Each = append(all.Each, d)
	switch {
	case isRest:
		all.Max = AnyNumber
	case d.Value == nil:
		all.Min++
	}
	return nil
}

// list reads up to a closing bracket, and gives what item makes of the start of each part between commas.
func (p *parser) list(item func() *Expr) []*Expr {
	if p.depth++; p.depth > maxDepth {
		p.next = len(p.Tokens)
	}
	var items []*Expr
	for p.more() && !p.skip(")", "]", "}") {
		items = append(items, item())
		for p.more() && !p.skip(",") && !p.peek().Is(")", "]", "}") {
			p.step()
		}
	}
	p.depth--
	return items
}

// value reads a lambda's head, a chain, a sum of chains, or a choice between those. Anything else is Other, and its rest is left.
func (p *parser) value() *Expr {
	if p.peek().Is("func") {
		return p.function()
	}
	e := p.chain()
	if p.peek().Is("+") {
		e = p.add(&Expr{Kind: Sum, Line: e.Line, Args: []*Expr{e}})
		for p.skip("+") {
			e.Args = append(e.Args, p.chain())
		}
	}
	if p.skip("as") {
		p.typeName()
	}
	next := p.peek()
	if next.Is("if") && next.Line == p.At(p.next-1).Line {
		return p.either(e)
	}
	beginsStatement := next.Line > p.At(p.next-1).Line && next.Kind != Sign && !next.Is("if", "and", "or", "in", "is")
	if p.more() && !next.Is(",", ")", "]", "}", ":", ";", "setget") && !beginsStatement {
		return &Expr{Scope: p.scope}
	}
	return e
}

// either reads from the if that follows a value.
func (p *parser) either(first *Expr) *Expr {
	if p.depth++; p.depth > maxDepth {
		p.next = len(p.Tokens)
	}
	defer func() { p.depth-- }()
	for p.take(); p.more() && !p.peek().Is(",", ")", "]", "}"); p.step() {
		if p.skip("else") {
			return &Expr{Kind: Either, Scope: p.scope, Args: []*Expr{first, p.value()}}
		}
	}
	return &Expr{Scope: p.scope}
}

func (p *parser) chain() *Expr {
	if p.peek().Kind == Sign && !p.peek().Is("(", "[", "{") {
		p.take()
		return &Expr{Scope: p.scope}
	}
	e := p.operand()
	for {
		switch {
		case p.peek().Is(".") && p.At(p.next+1).Kind == Word:
			p.take()
			name := p.take()
			e.User = p.add(&Expr{Kind: Name, Text: name.Text, Line: name.Line, Of: e})
			e = e.User
		case e.Kind == Name && !e.IsCall && p.skip("("):
			e.IsCall = true
			e.Args = p.list(p.value)
			for _, arg := range e.Args {
				arg.User = e
			}
		case p.skip("["):
			e = &Expr{Kind: Item, Line: e.Line, Scope: p.scope, Of: e, Args: p.list(p.value)}
		default:
			return e
		}
	}
}

func (p *parser) operand() *Expr {
	before := p.At(p.next - 1)
	switch t := p.take(); {
	case t.Kind == String:
		isPiece := before.Is("+", "+=") || p.peek().Is("+", "%", ".")
		return p.add(&Expr{Kind: Text, Text: t.Text, Line: t.Line, IsPiece: isPiece, IsSought: p.peek().Is("in", "not")})
	case t.Kind == NodePath:
		return p.add(&Expr{Kind: Node, Text: t.Text, Line: t.Line})
	case t.Kind == Word && before.Is("@"):
		return p.add(&Expr{Kind: Name, Text: "@" + t.Text, Line: t.Line})
	case t.Kind == Word:
		return p.add(&Expr{Kind: Name, Text: t.Text, Line: t.Line})
	case t.Is("("):
		if items := p.list(p.value); len(items) == 1 {
			return items[0]
		}
	default:
		return p.collection(t.Is("{"))
	}
	return &Expr{Scope: p.scope}
}

// collection reads an array or a dictionary, from after its bracket.
func (p *parser) collection(hasKeys bool) *Expr {
	e := &Expr{Scope: p.scope, Items: map[string]*Expr{}}
	p.list(func() *Expr {
		key := strconv.Itoa(len(e.Items))
		if hasKeys {
			if key = p.chain().Text; !p.skip(":", "=") {
				return nil
			}
		}
		e.Items[key] = p.value()
		e.Items[key].IsListed = true
		return nil
	})
	return e
}

func (p *parser) add(e *Expr) *Expr {
	e.Scope = p.scope
	p.script.Exprs = append(p.script.Exprs, e)
	return e
}
