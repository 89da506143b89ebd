package check

import (
	"path"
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
	*index
	areChecked bool // all of them, as they are on Godot 4, but not in an export or an article

	roots           map[string]*node // by scene
	instanced       set              // the scenes that another inherits or instances
	rootNames       set
	hasUnreadScenes bool              // the game may load some whose nodes are not known
	autoloads       map[string]string // their files, by name

	members, nodes, actions, animations, paths supply

	// What has been worked out once.
	lookups  map[*gdscript.Expr]*lookup
	dataText string // see isInData

	depth int // of the strings that are being put together
}

func (in *inspection) checkNames() {
	n := &names{
		inspection: in, classes: newClasses(in), index: newIndex(),
		areChecked: in.version.Major != 3 && in.export == nil && !in.areExcerpts,
		roots:      map[string]*node{}, instanced: set{}, rootNames: set{}, autoloads: map[string]string{},
		members: newSupply(), nodes: newSupply(), actions: newSupply(), animations: newSupply(), paths: newSupply(),
		lookups: map[*gdscript.Expr]*lookup{},
	}
	for key := range in.Settings {
		if name, isAutoload := strings.CutPrefix(key, "autoload/"); isAutoload {
			n.autoloads[name] = in.resolve(strings.TrimPrefix(in.Settings.Text(key), "*"), projectFile)
		}
	}
	n.forEachExpr(n.addToIndex)
	n.forEachExpr(n.spellOut)
	clear(n.lookups) // they were made without the scenes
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

func (n *names) buildScenes() {
	n.hasUnreadScenes = n.anyMentions("GLTFDocument", "load_resource_pack")
	for _, file := range n.files {
		if root := n.build(file); root != nil {
			n.rootNames[root.name] = true
		} else if slices.Contains([]string{".scn", ".glb", ".gltf", ".fbx", ".blend", ".dae", ".escn"}, extension(file)) {
			n.hasUnreadScenes = true
			n.rootNames[strings.TrimSuffix(path.Base(file), path.Ext(file))] = true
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

func (n *names) fileOf(e *gdscript.Expr) string {
	return n.ofText[e.Scope.Class].file
}

func (n *names) placeOf(e *gdscript.Expr) place {
	return place{n.fileOf(e), e.Line}
}

// reportAsked reports what a script asks for in vain. A test may ask for a wrong one on purpose.
func (n *names) reportAsked(e *gdscript.Expr, isCertain bool, format string, values ...any) *finding {
	isTest := phrase.ContainsAny(strings.ToLower(n.fileOf(e)), "/test/", "/tests/", "/test_", "_test.", ".test.")
	if isTest && !isCertain {
		return &finding{}
	}
	return n.report(n.placeOf(e), certainIf(isCertain && n.areChecked && !isTest), format, values...)
}
