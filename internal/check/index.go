package check

import (
	"slices"

	"boundrun/internal/gdscript"
)

// index is what all the project's scripts say, wherever they say it.
type index struct {
	mentions     map[string]set                 // for each word, the scripts that have it
	strings      map[string][]*gdscript.Expr    // by their text
	onlyUses     map[*gdscript.Expr]bool        // strings that only ask for a name, and so cannot supply it
	written      map[*gdscript.Declaration]bool // variables that hold the path of a file to write
	assigned     set                            // members that a script sets on another object
	emitted      map[string][]int               // for each signal, the numbers of arguments that it is emitted with
	relayed      set                            // signals whose emit is handed on, to be called with whatever comes
	namesByClass bool                           // a script has the engine name a new node after its class
}

func newIndex() *index {
	return &index{
		mentions: map[string]set{}, strings: map[string][]*gdscript.Expr{}, onlyUses: map[*gdscript.Expr]bool{},
		written: map[*gdscript.Declaration]bool{}, assigned: set{}, relayed: set{}, emitted: map[string][]int{},
	}
}

func (n *names) addToIndex(e *gdscript.Expr) {
	if e.Kind == gdscript.Text {
		n.strings[e.Text] = append(n.strings[e.Text], e)
	}
	if e.IsSought || (e.Kind == gdscript.Text && e.User != nil && e.User.Text == "has") { // the list may be one of names
		for _, s := range []*supply{&n.members, &n.actions, &n.animations} {
			addTo(s.tested, e.Text, n.fileOf(e))
		}
	}
	if e.Kind != gdscript.Name {
		return
	}
	addTo(n.mentions, e.Text, n.fileOf(e))
	switch {
	case e.Assigned != nil && e.Of != nil:
		n.assigned[e.Text] = true
	case e.Assigned != nil && n.declarationOf(e) != nil:
		n.declarationOf(e).Varies = true
	case e.Text == "emit" && e.IsCall && e.Of != nil:
		n.emitted[e.Of.Text] = append(n.emitted[e.Of.Text], len(e.Args))
	case e.Text == "emit" && e.Of != nil && e.User != nil && e.User.Of != e:
		n.relayed[e.Of.Text] = true
	case e.Text == "add_child":
		own := n.ofText[e.Scope.Class]
		own.addsChildrenEarly = own.addsChildrenEarly || e.Scope.Name == "_init"
		n.namesByClass = n.namesByClass || (e.Arg(1).IsName("true") && !n.leavesOut(own.file))
	}
}

func addTo(sets map[string]set, key, item string) {
	if sets[key] == nil {
		sets[key] = set{}
	}
	sets[key][item] = true
}

// anyMentions reports whether any script has one of the words.
func (x *index) anyMentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(x.mentions[word]) > 0 })
}

// mentionedBy reports whether a script has one of the words.
func (x *index) mentionedBy(script string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return x.mentions[word][script] })
}
