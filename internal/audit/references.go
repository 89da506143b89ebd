package audit

import (
	"fmt"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/verdict"
)

// reference is a path or uid that is written in a file, and that the engine does not follow when it loads the file.
type reference struct {
	mention
	file    string
	certain bool // the engine will ask for it
}

// projectReferences lists the main scene, the autoloads, and every uid in project.godot.
func (p *Plan) projectReferences() []reference {
	if len(p.Named) > 0 && !slices.Contains(p.Named, ".") && !slices.Contains(p.Named, godot.ProjectFile) {
		return nil
	}
	text := p.sources.text(projectFile)
	var references []reference
	values, keys := idsIn(text)
	for _, id := range values {
		references = append(references, reference{id, projectFile, true})
	}
	for _, id := range keys {
		references = append(references, reference{id, projectFile, false})
	}
	for _, file := range p.Project.StartFiles() {
		line := lineWith(text, file+`"`) // 0 if override.cfg names it
		if !isID(file) || line == 0 {
			references = append(references, reference{mention{file, line}, projectFile, true})
		}
	}
	return references
}

// scriptReferences lists the files that scripts load as they run.
func (p *Plan) scriptReferences() []reference {
	if p.Excerpts {
		return nil
	}
	var references []reference
	for _, script := range slices.Concat(p.scripts, p.builtInScripts) {
		for _, loaded := range p.sources.script(script).loadedPaths {
			file, line := p.sources.place(script, loaded.line)
			references = append(references, reference{mention{loaded.path, line}, file, false})
		}
	}
	return references
}

func (in *inspection) checkReferences() {
	unknown := newNameSet(in.answer.UnknownIDs)
	leadsNowhere := func(r reference) bool { return unknown[r.path] || !in.sources.exists(r.path) }
	for _, r := range in.projectReferences() {
		switch {
		case !leadsNowhere(r):
		case r.certain:
			in.errors.add(r.file, r.line, in.describeLack(r.path))
		default:
			in.warnings.add(r.file, r.line, fmt.Sprintf("has an entry for %s, which does not exist", r.path))
		}
	}
	for _, r := range in.scriptReferences() {
		if leadsNowhere(r) {
			in.warnings.add(r.file, r.line, fmt.Sprintf("loads %s, which does not exist", r.path))
		}
	}
	if in.Version.Major == 3 {
		in.checkPreloads()
	}
	for _, d := range in.answer.Ambiguous {
		if in.checks(d.User) {
			in.warnings.add(d.User, in.sources.dependencyLine(d.User, d.Path),
				fmt.Sprintf("the path names %s, but the uid names %s, which the engine loads in its place", d.Path, d.ByID))
		}
	}
}

// checkPreloads finds the missing files that Godot 3 compiles a script without: shaders, and on a server build pictures.
func (in *inspection) checkPreloads() {
	refused := newNameSet(in.answer.Unloadable)
	for _, script := range in.scripts {
		for _, preloaded := range in.sources.script(script).preloads {
			if path := resolve(preloaded.path, script); !refused[script] && !in.sources.exists(path) {
				in.errors.add(script, preloaded.line, in.describeLack(path))
			}
		}
	}
}

// placeAutoloadErrors gives the engine's complaints of an autoload the line that declares it.
func (in *inspection) placeAutoloadErrors(list []verdict.Error) {
	for i, e := range list {
		_, rest, _ := strings.Cut(e.Message, "res://")
		if e.File == "" && rest != "" && phrase.ContainsAny(e.Message, " autoload", "not inherit a Node", "not inherit from Node") {
			name, _, _ := strings.Cut(rest, "'")
			list[i].File = projectFile
			list[i].Line = in.sources.dependencyLine(projectFile, "res://"+strings.TrimSuffix(name, "."))
		}
	}
}
