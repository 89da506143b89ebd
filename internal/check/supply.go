package check

import (
	"path"
	"slices"
	"strings"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
)

// supply is where the names of one kind, such as actions, may come from.
type supply struct {
	defined set            // by scenes or settings
	made    set            // by scripts that spell them out
	tested  map[string]set // for each name, the scripts that test for it
	makers  set            // the scripts that make, or test for, names that they work out as they run
	pieces  set            // the strings that they may work them out from

	scopes map[*gdscript.Scope]bool // where they do so
}

func newSupply() supply {
	return supply{defined: set{}, made: set{}, tested: map[string]set{}, makers: set{}, pieces: set{}, scopes: map[*gdscript.Scope]bool{}}
}

func (n *names) findSupplies() {
	n.actions.defined = setOf(n.answer.Actions)
	n.animations.defined["default"] = true // any new SpriteFrames has it
	n.forEachExpr(n.noteSupply)
	n.forEachExpr(n.noteWrittenByCall)
	n.forEachExpr(func(e *gdscript.Expr) {
		for _, s := range []*supply{&n.nodes, &n.actions, &n.animations, &n.paths} {
			if s.scopes[e.Scope] && (e.IsPiece || e.Kind == gdscript.Name || e.User.IsName("str")) {
				text, _ := n.textOf(e)
				s.pieces[text] = true
			}
		}
	})
}

// noteSupply looks at what a call or an assignment does with a name.
func (n *names) noteSupply(e *gdscript.Expr) {
	if e.Kind != gdscript.Name || (!e.IsCall && e.Assigned == nil) {
		return
	}
	args := e.Args
	if e.Assigned != nil {
		args = []*gdscript.Expr{e.Assigned}
	}
	for _, asked := range n.namesAskedBy(slices.Concat(actionsAskedBy(e), animationAskedBy(e))) {
		n.onlyUses[n.valueOf(asked.at)] = true
	}
	switch name := e.Text; {
	case name == "get_node":
		n.onlyUses[n.valueOf(e.Arg(0))] = true
	case name == "name" || name == "set_name":
		n.noteMade(&n.nodes, e, args)
	case name == "has_node" || name == "get_node_or_null" || name == "find_child":
		text, _ := n.textOf(e.Arg(0))
		for _, step := range splitNodePath(text) {
			addTo(n.nodes.tested, strings.TrimPrefix(step, "%"), n.fileOf(e))
		}
	case name == "has_method" || name == "has_signal" || name == "has_user_signal":
		n.noteTested(&n.members, e)
	case name == "get":
		addTo(n.members.tested, e.Arg(0).Text, n.fileOf(e))
	case name == "add_user_signal":
		n.noteMade(&n.members, e, args)
	case name == "add_action":
		n.noteMade(&n.actions, e, []*gdscript.Expr{e.Arg(0)})
	case name == "set_setting" && strings.HasPrefix(itemAt(n.namesAskedBy(args), 0).text, "input/"):
		n.actions.made[strings.TrimPrefix(n.namesAskedBy(args)[0].text, "input/")] = true
		n.noteMade(&n.actions, e, []*gdscript.Expr{e.Arg(0)})
	case name == "has_action":
		n.noteTested(&n.actions, e)
	case name == "add_animation" || name == "rename_animation" || name == "duplicate_animation":
		n.noteMade(&n.animations, e, args)
	case phrase.ContainsAny(name, "sprite_frames", "add_animation_library") && !strings.HasPrefix(name, "get_"):
		n.noteMade(&n.animations, e, nil)
	case name == "has_animation":
		n.noteTested(&n.animations, e)
	case e.IsCall && phrase.ContainsAny(name, "exists", "has_cached"):
		n.noteTested(&n.paths, e)
	case writesFile(e) && len(args) > 0:
		n.noteMade(&n.paths, e, args)
		for _, arg := range args {
			n.written[n.declarationOf(arg)] = true
		}
	}
}

// noteWrittenByCall takes the paths that are handed to a script's function, which writes to them.
func (n *names) noteWrittenByCall(e *gdscript.Expr) {
	if len(e.Args) == 0 || !n.isDeclared(e.Text) {
		return
	}
	for _, definer := range n.definers[e.Text] {
		for i, parameter := range definer.members[e.Text].Parameters.Each {
			if n.written[parameter] {
				n.noteMade(&n.paths, e, []*gdscript.Expr{e.Arg(i)})
			}
		}
	}
}

// noteMade takes the names that are among the arguments. If there is none, the script works them out.
func (n *names) noteMade(s *supply, e *gdscript.Expr, args []*gdscript.Expr) {
	isSpelt := false
	for _, arg := range args {
		if text, isKnown := n.textOf(arg); isKnown {
			s.made[text], isSpelt = true, true
		}
	}
	if !isSpelt {
		s.makers[n.fileOf(e)], s.scopes[e.Scope] = true, true
	}
}

func (n *names) noteTested(s *supply, e *gdscript.Expr) {
	if text, isKnown := n.textOf(e.Arg(0)); isKnown {
		addTo(s.tested, text, n.fileOf(e))
	} else {
		n.noteMade(s, e, nil)
	}
}

// maySupply reports whether the name may be there when a script asks for it. Names that are worked out must come from somewhere:
// the script itself, a string that is no mere use, a word such as a dictionary's key, or a file of data.
func (n *names) maySupply(s *supply, name, script string) bool {
	if s.made[name] || len(s.tested[name]) > 0 || s.makers[script] {
		return true
	}
	if len(s.makers) == 0 && !slices.ContainsFunc(n.files, func(file string) bool { return kindOf(file) == foreignScriptFile }) {
		return false
	}
	isString := slices.ContainsFunc(n.strings[name], func(e *gdscript.Expr) bool { return !n.onlyUses[e] || e.IsListed })
	isWord := slices.ContainsFunc(sortedKeys(s.makers), func(maker string) bool { return n.mentions[name][maker] })
	isPieced := slices.ContainsFunc(sortedKeys(s.pieces), func(piece string) bool { return fitsPiece(name, piece) })
	return isString || isWord || isPieced || n.isDeclared(strings.ToUpper(name)) || n.isInData(name)
}

// fitsPiece reports whether a name may be made from a string such as "Slot" or "p%d_left".
func fitsPiece(name, piece string) bool {
	start, end := piece, piece
	if mark := strings.IndexAny(piece, "%{"); mark >= 0 {
		start, end = piece[:mark], strings.TrimLeft(piece[strings.LastIndexAny(piece, "%}")+1:], "0123456789")
		end = strings.TrimLeft(end, "sd")
	}
	return (start != "" && strings.HasPrefix(name, start)) || (end != "" && strings.HasSuffix(name, end))
}

// isInData reports whether a name is that of a file, is a value in a scene, or stands in a file that a game may read.
func (n *names) isInData(name string) bool {
	const maxBytes = 64 << 20
	if n.dataText == "" {
		var text strings.Builder
		for _, file := range n.files {
			text.WriteString("\n" + strings.TrimSuffix(path.Base(file), path.Ext(file)) + "\n" + strings.Join(sortedKeys(n.scene(file).Strings), "\n"))
			isData := slices.Contains(strings.Fields(".json .cfg .ini .csv .txt .xml .yaml .yml .toml .tmx .ldtk .cs"), extension(file))
			if isData && text.Len() < maxBytes {
				text.WriteString("\n" + strings.Join(strings.FieldsFunc(n.text(file), isPunctuation), "\n"))
			}
		}
		n.dataText = text.String() + "\n"
	}
	return strings.Contains(n.dataText, "\n"+name+"\n")
}

func isPunctuation(c rune) bool {
	return c <= ' ' || strings.ContainsRune(`"',;:=()[]{}<>`, c)
}
