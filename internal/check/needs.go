package check

import (
	"maps"
	"slices"
	"strings"

	"boundrun/internal/check/scenefile"
)

// checkNeeds reports the files that others need and that are not there. It gives the scenes that cannot load for that.
func (in *inspection) checkNeeds() (incomplete set) {
	loaded := slices.Concat(in.task.Files, in.task.WithCSharp)
	wanted := loaded
	if in.inPack() { // its other scenes need not be whole
		wanted = slices.Concat(in.startFilesOfPack(), in.scripts)
	}
	mustBeWhole, refused := in.withNeeds(wanted), setOf(in.answer.Unloadable, in.answer.Broken)
	var lacking []string
	for file := range in.withNeeds(loaded) {
		for _, n := range in.needsOf(file) {
			if in.isPresent(n.path) || !in.isPresent(file) {
				continue
			}
			lacking = append(lacking, n.path)
			isScript := kindOf(file) == scriptFile // the engine speaks of its preloads, unless it finds them in another letter case
			if mustBeWhole[file] && (!isScript || in.inPack() || (in.checks(file) && !refused[file])) {
				in.reportMissing(place{file, n.line}, n.path)
			}
		}
	}
	incomplete = in.withUsers(lacking)
	maps.DeleteFunc(in.answer.Scenes, func(file string, _ sceneOutline) bool { return incomplete[file] }) // it may have loaded with parts missing
	for _, file := range in.answer.Unloadable {
		if !incomplete[file] && in.isPresent(in.resolve(file, projectFile)) {
			in.report(place{file, 0}, certain, `cannot load "%s"`, file)
		}
	}
	return incomplete
}

// reportMissing tells a file that the preset leaves out from one that the project lacks too.
func (in *inspection) reportMissing(at place, needed string) {
	if in.exists(needed) {
		in.report(at, certain, "needs %s, which is not in the export", needed)
	} else {
		in.report(at, certain, "needs %s, which does not exist", needed).about(needed, in.filesLike(needed))
	}
}

func (p *project) filesLike(file string) func() []string {
	return func() []string {
		return slices.DeleteFunc(slices.Clone(p.files), func(other string) bool { return extension(other) != extension(file) })
	}
}

// checkSceneTexts finds what the engine does not tell a check.
func (in *inspection) checkSceneTexts() {
	for _, file := range in.resources {
		scene := in.scene(file)
		for _, line := range scene.FalseComments {
			in.report(place{file, line}, certain, `only ";" begins a comment in this file, so the engine loses the next node, connection or property`)
		}
		for _, c := range scene.Connections {
			if slices.ContainsFunc([]string{"signal", "from", "to", "method"}, func(key string) bool { _, found := c.Fields[key]; return !found }) {
				in.report(place{file, c.Line}, certain, "a connection needs all of signal, from, to and method")
			}
		}
		for _, d := range scene.Dependencies {
			at, class, byPath, byID := place{file, d.Line}, d.Fields["type"], in.resolve(d.Fields["path"], file), in.pathOf(d, file)
			if kindOf(byID) == scriptFile && !slices.Contains([]string{"Script", "GDScript", ""}, class) { // one that is loaded already passes
				in.report(at, certain, `the type of the script %s must be "Script", not %q`, byID, class)
			}
			if byID != byPath && d.Fields["path"] != "" && in.exists(byID) && in.exists(byPath) {
				in.report(at, doubtful, "the path names %s, but the uid names %s, which the engine loads in its place", byPath, byID)
			}
		}
	}
}

// reference is a file that project.godot names.
type reference struct {
	need
	isKey bool // of a dictionary, which only says something about the file
}

// settingsReferences lists the main scene, the autoloads, and every uid in project.godot.
func (p *project) settingsReferences() []reference {
	var references []reference
	starts, found := p.StartFiles(), set{}
	for _, line := range scenefile.Lines(p.text(projectFile)) {
		for _, text := range line.Strings {
			if file := strings.TrimPrefix(text, "*"); isID(file) || slices.Contains(starts, file) { // an autoload has the star
				references = append(references, reference{need{file, line.Number}, strings.Contains(line.Text, text+`":`)})
				found[file] = true
			}
		}
	}
	for _, file := range starts {
		if !found[file] { // override.cfg names it
			references = append(references, reference{need: need{path: file}})
		}
	}
	return references
}

func (p *project) placeInSettings(file string) place {
	references := p.settingsReferences()
	index := slices.IndexFunc(references, func(r reference) bool { return p.resolve(r.path, projectFile) == file })
	if index < 0 {
		return place{projectFile, 0}
	}
	return place{projectFile, references[index].line}
}

func (in *inspection) checkSettings() {
	if in.nameFor("project.godot") == "" {
		return
	}
	for _, r := range in.settingsReferences() {
		switch at, file := (place{projectFile, r.line}), in.resolve(r.path, projectFile); {
		case in.exists(file):
		case r.isKey:
			in.report(at, doubtful, "has an entry for %s, which does not exist", file)
		default:
			in.reportMissing(at, file)
		}
	}
}
