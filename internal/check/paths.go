package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"boundrun/internal/gdscript"
	"boundrun/internal/phrase"
)

// loadedByPath lists the kinds of file whose path a script holds in order to load them. Others it may only show.
const loadedByPath = ".tscn .scn .tres .res .gd .gdshader .json .png .svg .jpg .webp .ogg .wav .mp3 .glb .gltf"

// pathUse is a file that a script names.
type pathUse struct {
	at, written *gdscript.Expr // the two differ where it comes through a constant
	path        string
	reader      *gdscript.Expr // the engine's function that reads it, if it is known to get there
}

// readsFile recognises the functions whose first argument is a file to read.
func (n *names) readsFile(e *gdscript.Expr) bool {
	return e.IsCall && (loadsResource(e) || e.Text == "change_scene" || (readsBytes(e) && (e.Of.IsName("FileAccess") || n.isEngines(e))))
}

// loadsResource recognises those of them that take a relative path from res://.
func loadsResource(e *gdscript.Expr) bool {
	return e.IsName("load") || (e.Of.IsName("ResourceLoader") && strings.HasPrefix(e.Text, "load")) || e.Text == "change_scene_to_file"
}

// readsBytes recognises the functions that need the file itself, and not what an import makes of it.
func readsBytes(e *gdscript.Expr) bool {
	return e.Text == "load_from_file" || (e.Of.IsName("FileAccess") && phrase.HasAnyPrefix(e.Text, "open", "get_file_as") && !writesFile(e))
}

func writesFile(e *gdscript.Expr) bool {
	if strings.HasPrefix(e.Text, "open") && len(e.Args) > 1 {
		return e.Arg(1).Text != "READ"
	}
	return phrase.HasAnyPrefix(e.Text, "save", "write", "copy", "rename", "export_to", "make_dir",
		"pck_start", "take_over_path", "resource_path", "download_file")
}

// pathUses lists what scripts read, and then every other whole path in them.
func (n *names) pathUses(scripts []string) []pathUse {
	var uses []pathUse
	listed := map[*gdscript.Expr]bool{}
	add := func(at, reader *gdscript.Expr) {
		text, isKnown := n.textOf(at)
		if reader != nil && loadsResource(reader) && !n.isDeclared(reader.Text) && !strings.Contains(text, ":") && !path.IsAbs(text) {
			text = "res://" + text
		}
		isFile := strings.HasPrefix(text, "res://") && path.Ext(text) != "" && !strings.ContainsAny(text, "%{*\n")
		if written := n.valueOf(at); isKnown && (isFile || isID(text)) && (reader != nil || !listed[written]) {
			listed[written] = true
			uses = append(uses, pathUse{at, written, n.resolve(text, ""), reader})
		}
	}
	n.forEachExpr(func(e *gdscript.Expr) {
		if n.readsFile(e) {
			add(e.Arg(0), e)
		}
		if e.Text == "replace" && e.Of != nil { // it is only a pattern
			listed[n.valueOf(e.Of)] = true
		}
	})
	n.forEachExpr(func(e *gdscript.Expr) {
		isCompared := e.User != nil && phrase.ContainsAny(e.User.Text, "preload", "print", "_with", "contains", "remove", "erase", "icon", "assert")
		if (e.Kind == gdscript.Sum || (e.Kind == gdscript.Text && !e.IsPiece)) && !isCompared {
			add(e, nil)
		}
	})
	wanted := setOf(scripts)
	return slices.DeleteFunc(uses, func(use pathUse) bool { return !wanted[n.fileOf(use.at)] })
}

func (n *names) checkPaths(scripts []string) {
	uses := slices.DeleteFunc(n.pathUses(scripts), func(use pathUse) bool { return n.exists(use.path) })
	baseNames, handedOn := set{}, set{}
	for _, file := range n.files {
		baseNames[strings.ToLower(path.Base(file))] = true
	}
	for _, use := range uses {
		handedOn[use.path] = handedOn[use.path] || use.reader == nil
	}
	hasMakers := slices.ContainsFunc(sortedKeys(n.paths.makers), func(maker string) bool { return !n.leavesOut(maker) })
	for _, use := range uses {
		script := n.fileOf(use.at)
		if n.paths.tested[use.path][script] || (use.reader == nil && (n.paths.made[use.path] || !n.areChecked)) {
			continue
		}
		// Any script that works out paths may write or test one that is handed on, unless the file has plainly moved.
		isCertain := !n.anyMentions("load_resource_pack") && (!hasMakers || (!handedOn[use.path] && !n.paths.makers[script]))
		isCertain = isCertain && !n.mayDoWithout(use.reader)
		if baseNames[strings.ToLower(path.Base(use.path))] {
			isCertain = use.reader != nil || !n.paths.makers[script]
		}
		isForUse := use.reader != nil || slices.Contains(strings.Fields(loadedByPath), extension(use.path))
		n.reportAsked(use.at, isCertain && isForUse && !n.maySupplyFile(use.path), "%s, which does not exist", n.describeUse(use)).
			about(use.path, n.filesLike(use.path))
	}
}

// mayDoWithout reports whether a script looks at the result of FileAccess.open, which is null, with no error, for a missing file.
func (n *names) mayDoWithout(reader *gdscript.Expr) bool {
	return reader != nil && reader.Text == "open" && slices.ContainsFunc(n.scriptText[n.fileOf(reader)].Exprs, func(e *gdscript.Expr) bool {
		return e != reader && e.User == nil && n.valueOf(e) == reader
	})
}

// maySupplyFile reports whether a script writes or tests for the file, or for others in its folder.
func (n *names) maySupplyFile(file string) bool {
	starts := slices.Concat(sortedKeys(n.paths.made), sortedKeys(n.paths.tested), sortedKeys(n.paths.pieces))
	return slices.ContainsFunc(starts, func(start string) bool {
		start = start[:strings.IndexAny(start+"%", "%{")]
		return file == "res://"+start || (len(start) > len("res://") && strings.HasPrefix(file, start))
	})
}

func (n *names) describeUse(use pathUse) string {
	switch at := n.inFile(n.placeOf(use.written)); {
	case use.reader == nil:
		return "names " + use.path
	case use.written != use.at:
		return fmt.Sprintf("loads %s (from %s:%d)", use.path, at.file, at.line)
	default:
		return "loads " + use.path
	}
}

// checkOpenedFiles names the files that shipped scripts use, and that the package lacks.
// One is certain to be needed if a script of the game itself reads it, and nothing suggests that only the editor does.
func (n *names) checkOpenedFiles(scripts []string) {
	if n.export.Pack == nil {
		return
	}
	scripts = slices.DeleteFunc(scripts, func(script string) bool { return !n.holds(script) })
	uses := n.pathUses(scripts)
	named := map[string][]string{}
	for _, use := range uses {
		named[n.fileOf(use.at)] = append(named[n.fileOf(use.at)], use.path)
	}
	for _, script := range scripts {
		for user := range n.mentions[n.ofFile[script].name] {
			named[user] = append(named[user], script)
		}
	}
	game := reach(n.startFilesOfPack(), func(file string) []string { return slices.Concat(sortedKeys(n.needsOf(file)), named[file]) })
	for _, use := range uses {
		script, name := n.fileOf(use.at), strings.TrimPrefix(use.path, "res://")
		needsBytes := use.reader != nil && readsBytes(use.reader)
		if n.export.Pack.Has(name) || (n.holds(use.path) && !needsBytes) || (use.reader == nil && !n.exists(use.path)) {
			continue
		}
		asksWhereItRuns := n.mentionedBy(script, "is_editor_hint", "has_feature", "is_debug_build")
		isOptional := asksWhereItRuns || n.maySupplyFile(use.path) || n.anyMentions("load_resource_pack")
		how := certainIf(use.reader != nil && game[ownerOf(script)] && !isOptional)
		n.report(n.placeOf(use.at), how, "%s, which is not in the export", n.describeUse(use))
	}
}
