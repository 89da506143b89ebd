package check

import (
	"maps"
	"slices"
	"strings"

	"boundrun/internal/check/scenefile"
	"boundrun/internal/godot"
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
		for needed, line := range in.needsOf(file) {
			if in.isPresent(needed) || !in.isPresent(file) {
				continue
			}
			lacking = append(lacking, needed)
			isScript := kindOf(file) == scriptFile // the engine speaks of its preloads, unless it finds them in another letter case
			if mustBeWhole[file] && (!isScript || in.inPack() || (in.checks(file) && !refused[file])) {
				in.reportMissing(place{file, line}, needed)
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

// needsOfSettings gives the main scene, the autoloads, and every uid in project.godot but a dictionary's keys.
func (p *project) needsOfSettings() needs {
	all, starts := needs{}, p.StartFiles()
	for _, file := range p.startFiles() {
		all[file] = 0 // override.cfg may name it
	}
	for _, line := range scenefile.Lines(p.text(projectFile)) {
		for _, text := range line.Strings {
			written := strings.TrimPrefix(text, "*") // an autoload has the star
			if (isID(written) || slices.Contains(starts, written)) && !strings.Contains(line.Text, text+`":`) {
				all[p.resolve(written, projectFile)] = line.Number
			}
		}
	}
	return all
}

func (in *inspection) checkSettings() {
	for file, line := range in.needsOfSettings() {
		if in.nameFor(godot.ProjectFile) != "" && !in.exists(file) {
			in.reportMissing(place{projectFile, line}, file)
		}
	}
}
