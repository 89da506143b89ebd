package gdscript

import "slices"

// Script is what a script declares, and the expressions in it that name something.
type Script struct {
	Classes []*Class // its own, and then the inner ones
	Exprs   []*Expr
}

// Class is a script's own class or an inner one.
type Class struct {
	Header
	Outer   *Class
	Members map[string]*Declaration

	indent     int // of its members, or -1 before the first
	headIndent int
}

// Scope is one member of a class, with all that is written in it.
type Scope struct {
	Class   *Class
	Name    string
	Locals  map[string]*Declaration // of all its blocks and lambdas
	OnReady bool                    // it is a variable whose whole value is worked out when the node gets ready
}

// DeclarationKind is what a name is declared as.
type DeclarationKind int

// The kinds of declaration. The check's helper script gives them the same numbers.
const (
	Variable DeclarationKind = iota
	Constant
	Function
	Signal
)

// Declaration is what is written about a name.
type Declaration struct {
	Kind       DeclarationKind
	Type       string // of a variable, or of a function's result, without the classes around it
	IsUntyped  bool   // it has neither a Type nor :=
	Value      *Expr  // that it starts with, or nil
	Varies     bool   // it may hold another value: it is a parameter, is exported, has a getter, or is declared twice
	Parameters Parameters
}

// Parameters is the arguments that a function takes or a signal passes.
type Parameters struct {
	Min, Max int
	Each     []*Declaration
}

// AnyNumber is the Max of a function that takes any number of arguments.
const AnyNumber = 1 << 20

// ExprKind is the form of an expression.
type ExprKind int

// The kinds of expression.
const (
	Other  ExprKind = iota // of which nothing is known
	Text                   // a string
	Node                   // $Path or %Name
	Name                   // a variable, member or call
	Sum                    // of Args
	Either                 // of the two Args, as in `a if c else b`
	Lambda                 // only its head
	Item                   // Of[Args[0]]
)

// Expr is an expression.
type Expr struct {
	Kind  ExprKind
	Text  string
	Line  int
	Scope *Scope

	Of       *Expr // what stands before the dot
	IsCall   bool
	Args     []*Expr
	Items    map[string]*Expr // of a dictionary or array, by the last word of each key, or by index
	Declared *Declaration     // of a lambda
	Assigned *Expr            // what an = after it gives it
	User     *Expr            // the call that it is an argument of, or the member that is taken from it
	IsSought bool             // a string before the word in
	IsListed bool             // an item of a dictionary or array
	IsQuoted bool             // a member that a string names
	IsPiece  bool             // a string that is joined to another, or is filled in
}

// IsName reports whether the expression is one of these names, with nothing before it.
func (e *Expr) IsName(names ...string) bool {
	return e != nil && e.Kind == Name && e.Of == nil && slices.Contains(names, e.Text)
}

// Arg gives an argument, or an expression of which nothing is known.
func (e *Expr) Arg(index int) *Expr {
	if index < len(e.Args) {
		return e.Args[index]
	}
	return &Expr{Scope: e.Scope}
}

// Read reads a script.
func Read(source string) *Script {
	class := &Class{Members: map[string]*Declaration{}, indent: -1, headIndent: -1}
	p := parser{script: &Script{Classes: []*Class{class}}}
	for s := range Statements(source) {
		for s.Indent <= class.headIndent {
			class = class.Outer
		}
		if class.indent < 0 || s.Indent < class.indent {
			class.indent = s.Indent
		}
		p.begin(s, class)
		switch {
		case s.declaresClass():
			class = p.innerClass(class)
		case p.isMember:
			class.read(s)
		}
		for p.more() {
			p.step()
		}
	}
	return p.script
}
