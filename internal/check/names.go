package check

import (
	"slices"
	"strings"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
)

// names holds the names that a project uses against those that it and the engine define.
// One is certain to be wrong only if nothing in the project could supply it.
type names struct {
	*inspection
	*classes
	areChecked bool // all of them, which is so only for a whole project on Godot 4

	roots     map[string]*node // by scene
	instanced set              // the scenes that another inherits or instances
	rootNames set
	autoloads map[string]string // their files, by name

	deadConnections  set
	shaderParameters map[string]set
	namesByClass     bool // a script has the engine name a new node after its class

	mentions     map[string]set              // for each word, the scripts that have it
	strings      map[string][]*gdscript.Expr // by their text
	assigned     set                         // members that some script sets on another object
	emitted      map[string][]int            // for each signal, the numbers of arguments that scripts emit it with
	onlyUses     map[*gdscript.Expr]bool     // strings that only ask for a name, and so cannot supply it
	lookups      map[*gdscript.Expr]*lookup
	heirsHave    map[memberOf]bool
	depth        int    // of the values that are being worked out
	dataText     string // see isInData
	hasUnreadOne bool   // a binary scene or a model has not been described

	members, nodes, actions, animations, paths supply
}

func (in *inspection) checkNames() {
	n := &names{
		inspection: in, classes: newClasses(in), areChecked: in.version.Major != 3 && in.export == nil && !in.areExcerpts,
		roots: map[string]*node{}, instanced: set{}, rootNames: set{}, mentions: map[string]set{}, strings: map[string][]*gdscript.Expr{},
		assigned: set{}, emitted: map[string][]int{}, onlyUses: map[*gdscript.Expr]bool{}, lookups: map[*gdscript.Expr]*lookup{},
		autoloads: map[string]string{}, deadConnections: set{}, heirsHave: map[memberOf]bool{}, shaderParameters: map[string]set{},
		members: newSupply(), nodes: newSupply(), actions: newSupply(), animations: newSupply(), paths: newSupply(),
	}
	for key := range in.Settings {
		if name, isAutoload := strings.CutPrefix(key, "autoload/"); isAutoload {
			n.autoloads[name] = in.resolve(strings.TrimPrefix(in.Settings.Text(key), "*"), projectFile)
		}
	}
	n.forEachExpr(n.index)
	n.buildScenes()
	n.findSupplies()

	broken := setOf(in.answer.Unloadable, in.answer.Broken)
	scripts := slices.DeleteFunc(sortedKeys(in.scriptText), func(script string) bool { return !in.checks(script) || broken[script] })
	switch {
	case in.export != nil:
		in.findings = slices.DeleteFunc(in.findings, func(f *finding) bool { return f.severity != certain })
		n.checkOpenedFiles(scripts)
	case !in.areExcerpts:
		n.checkPaths(scripts)
		for _, script := range scripts {
			n.checkScript(script)
		}
		n.checkUnresolved()
	}
}

func (n *names) checkScript(script string) {
	if n.areChecked {
		n.checkNulls(script)
	}
	for _, e := range n.scriptText[script].Exprs {
		if n.areChecked || e.Scope.OnReady {
			n.checkNodePath(e)
		}
		if n.areChecked && e.Kind == gdscript.Name {
			n.checkMember(e)
			n.checkConnect(e)
			n.checkActions(e)
			n.checkAnimation(e)
		}
	}
}

func (n *names) forEachExpr(visit func(*gdscript.Expr)) {
	for _, script := range n.scriptText {
		for _, e := range script.Exprs {
			visit(e)
		}
	}
}

func (n *names) index(e *gdscript.Expr) {
	if e.Kind == gdscript.Text {
		n.strings[e.Text] = append(n.strings[e.Text], e)
	}
	if e.IsSought {
		addTo(n.members.tested, e.Text, n.fileOf(e))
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
		addCount(n.emitted, e.Of.Text, len(e.Args))
	case e.Text == "emit_signal":
		addCount(n.emitted, e.Arg(0).Text, len(e.Args)-1)
	case e.Text == "add_child":
		own := n.ofText[e.Scope.Class]
		own.addsChildrenEarly = own.addsChildrenEarly || e.Scope.Name == "_init"
		n.namesByClass = n.namesByClass || (e.Arg(1).IsName("true") && !n.leavesOut(own.file))
	}
}

func (n *names) buildScenes() {
	for _, file := range n.files {
		if root := n.build(file); root != nil {
			n.rootNames[root.name] = true
		} else if slices.Contains([]string{".scn", ".glb", ".gltf", ".fbx", ".blend", ".dae", ".escn"}, extension(file)) {
			n.hasUnreadOne = true
		}
		for _, entry := range n.scene(file).Nodes { // also of scenes that were not loaded
			n.nodes.defined[entry.Fields["name"]] = true
		}
		n.rootNames[entryAt(n.scene(file).Nodes, 0).Fields["name"]] = true
		for _, resource := range n.scene(file).Resources {
			n.checkResource(file, resource)
		}
	}
	n.placeScripts()
}

func addTo(sets map[string]set, key, item string) {
	if sets[key] == nil {
		sets[key] = set{}
	}
	sets[key][item] = true
}

func (n *names) fileOf(e *gdscript.Expr) string {
	return n.ofText[e.Scope.Class].file
}

func (n *names) placeOf(e *gdscript.Expr) place {
	return place{n.fileOf(e), e.Line}
}

// anyMentions reports whether any script has one of the words.
func (n *names) anyMentions(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return len(n.mentions[word]) > 0 })
}

// mentionedBy reports whether a script has one of the words.
func (n *names) mentionedBy(script string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return n.mentions[word][script] })
}

// reportAsked reports what a script asks for in vain. A test may ask for a wrong one on purpose.
func (n *names) reportAsked(e *gdscript.Expr, isCertain bool, format string, values ...any) *finding {
	isTest := phrase.ContainsAny(strings.ToLower(n.fileOf(e)), "/test/", "/tests/", "/test_", "_test.", ".test.")
	if isTest && !isCertain {
		return &finding{}
	}
	return n.report(n.placeOf(e), certainIf(isCertain && n.areChecked && !isTest), format, values...)
}
