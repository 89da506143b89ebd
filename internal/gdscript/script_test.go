package gdscript

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestDeclarations(t *testing.T) {
	const source = `extends Node
signal hit(amount: int, by)
const A := "a"; var second; enum Kind {B, C = 2}
@export
var exported := 1
var computed: int:
	get: return 1
class Inner extends Node2D:
	func inner(...rest): pass
static func outer(a: Kind, b := [1, 2], c = f(1, 2)) -> Node:
	var local = func named(x): return x
`
	for _, text := range asSaved(source) {
		var have []string
		for _, class := range Read(text).Classes {
			for _, name := range slices.Sorted(maps.Keys(class.Members)) {
				if d := class.Members[name]; d.Kind != Constant {
					have = append(have, fmt.Sprint(class.Base, ".", name, " ", d.Varies, " ", d.Parameters.Min, "-", min(d.Parameters.Max, 9), " ", d.Type))
				}
			}
		}
		want := "Node.computed true 0-0 int, Node.exported true 0-0 , Node.hit false 2-2 , Node.outer false 1-3 Node, Node.second false 0-0 , Node2D.inner false 0-9 "
		if strings.Join(have, ", ") != want {
			t.Errorf("have %q", have)
		}
	}
}

func describe(e *Expr) string {
	text := map[ExprKind]string{Other: "?", Text: "'" + e.Text + "'", Node: "$" + e.Text, Name: e.Text, Sum: "sum", Either: "either", Lambda: "func", Item: "item"}[e.Kind]
	if e.Of != nil {
		text = describe(e.Of) + "." + text
	}
	if e.IsCall || len(e.Args) > 0 {
		var args []string
		for _, arg := range e.Args {
			args = append(args, describe(arg))
		}
		text += "(" + strings.Join(args, " ") + ")"
	}
	return text
}

func TestValues(t *testing.T) {
	for value, want := range map[string]string{
		`($A as Sprite2D).play(&"run", 2)`:        "$A.play('run' 2)",
		`load(DIR + "a.png")`:                     "load(sum(DIR 'a.png'))",
		`load("res://%d.png" % n)`:                "load(?)",
		`$A if has_node("A") else null`:           "either($A null)",
		`list[0].hide`:                            "list.item(0).hide",
		"f(func(a, b):\n\tg(a, b)\n\t%A.h(), $B)": "f(func $B)",
	} {
		if have := describe(Read("var a = " + value).Classes[0].Members["a"].Value); have != want {
			t.Errorf("%s is %s, want %s", value, have, want)
		}
	}
}

func TestOnReady(t *testing.T) {
	for source, want := range map[string]bool{
		"@onready var a = $A":                    true,
		"onready var a = $A":                     true,
		"@onready\n# why\nvar a: Label = %A":     true,
		"@onready var b = 1\nvar a = $A":         false,
		"@onready var a = $A if ready else null": false,
		"@onready var a = func(): return $A":     false,
		"var onready = 1\nfunc f():\n\t$A":       false,
	} {
		exprs := Read(source).Exprs
		if node := exprs[slices.IndexFunc(exprs, func(e *Expr) bool { return e.Kind == Node })]; node.Scope.OnReady != want {
			t.Errorf("%q is on ready: %v", source, !want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("@onready var a = [$A/%B, load(\"res://a\\")
	f.Add("\tvar a\nclass A:\n\t\tclass B: var c\n\tfunc f(a = func(b")
	f.Add("var a = " + strings.Repeat("(", 100_000))
	f.Fuzz(func(t *testing.T, text string) {
		for _, e := range Read(text).Exprs {
			if e.Scope.Class == nil || e.Line > 1+strings.Count(text, "\n") {
				t.Errorf("%+v is outside the text", e)
			}
		}
	})
}
