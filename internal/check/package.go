package check

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"boundrun/internal/godot"
	"boundrun/internal/pack"
	"boundrun/internal/phrase"
	"boundrun/internal/run"
	"boundrun/internal/verdict"
)

// Package is what an export wrote. It is checked from within its pack if the engine can run that, and else by its project.
type Package struct {
	Pack      *pack.Pack // nil if there is none to read
	Obstacle  error      // to running the pack
	IsProgram bool       // it is a game that is to start by itself, and no pack alone
}

// Inspect adds to the facts of the export what is broken in the package.
func (e Package) Inspect(ctx context.Context, job *run.Job, facts *verdict.Facts) {
	p, err := readProject(job, choice{export: &e})
	if err != nil {
		facts.AddError("cannot check the export: "+err.Error(), "")
		return
	}
	p.excuseLeftOut(facts)
	p.addFaultsOfExport(job.FailedImports(ctx), facts)
	isEmpty := p.isEmpty() && p.MainScene() == ""
	if p.inPack() {
		isEmpty = len(p.StartFiles()) == 0 && !slices.ContainsFunc(p.scripts, p.holds)
	}
	if isEmpty {
		return
	}
	if e.Obstacle != nil && !errors.Is(e.Obstacle, pack.ErrCutShort) {
		facts.AddNotes(fmt.Sprintf("the project was checked in place of the export, since %v", e.Obstacle))
	}
	if job.Engine().IsFlatpak {
		facts.AddNotes("not checked: the export's scripts and scenes, since a Flatpak engine cannot be kept from real saves")
		return
	}
	checked := p.inspect(ctx, job)
	if p.inPack() {
		placeInSources(ctx, job, &checked)
		checked.Hints = append(checked.Hints,
			"these errors are from within the export; if `boundrun check` passes, the preset leaves out a file that is needed")
	}
	facts.Required = append(facts.Required, checked)
}

// inPack reports whether the engine is to load the files from an export's pack.
func (p *project) inPack() bool {
	return p.export != nil && p.export.Obstacle == nil
}

// holds reports whether the pack has a file, be it converted or imported.
func (p *project) holds(resource string) bool {
	name := strings.TrimPrefix(ownerOf(resource), "res://")
	return p.export.Pack.Has(name) || p.export.Pack.Has(name+".remap") || p.export.Pack.Has(name+".import")
}

// isPresent reports whether a file is there for the engine that loads it.
func (p *project) isPresent(resource string) bool {
	if p.inPack() {
		return p.holds(resource)
	}
	return p.exists(resource)
}

func (p *project) addFaultsOfExport(failedImports []verdict.Error, facts *verdict.Facts) {
	faults := slices.DeleteFunc(failedImports, func(asset verdict.Error) bool { return p.inPack() && !p.holds(asset.File) })
	csharp := slices.IndexFunc(p.foreignScripts, func(script string) bool { return extension(script) == ".cs" })
	if csharp >= 0 && p.version.Known() && !strings.Contains(p.version.Text, ".mono") {
		faults = append(faults, verdict.Error{
			Message: "this engine has no C#, so the export lacks the project's C# scripts", File: p.foreignScripts[csharp], Count: 1,
			Hint: "export with the engine's .NET build; if the game does not use this file, add it to exclude",
		})
	}
	facts.CheckErrors = append(facts.CheckErrors, faults...)
	if errors.Is(p.export.Obstacle, pack.ErrCutShort) {
		facts.AddError("the export is not whole: "+p.export.Obstacle.Error(), "")
	}
	facts.Excuse(verdict.Ignored, p.rules.Ignores)
}

// excuseLeftOut excuses what the editor says of scripts and scenes that a check leaves out, such as an addon's,
// and of the files that only they lack. If the game needs one of them, the engine start that follows says so.
func (p *project) excuseLeftOut(facts *verdict.Facts) {
	needed := p.withNeeds(p.resources)
	var excused []string
	for _, file := range p.files {
		for other := range p.needsOf(file) {
			if p.leavesOut(file) && !needed[other] && (!p.exists(other) || kindOf(other) == foreignScriptFile) {
				excused = append(excused, file, other)
			}
		}
	}
	named := regexp.MustCompile(`res://[^"':]*\.(gd|t?scn|t?res)\b`)
	facts.Excuse(verdict.LeftOut, func(e verdict.Error) bool {
		if e.File != "" {
			return p.leavesOut(e.File) && (verdict.IsCompileError(e) || kindOf(e.File) == resourceFile)
		}
		onlyFollows := phrase.HasAnyPrefix(e.Message, `Condition "ps.is_null()"`, `Condition "res.is_null()"`, "Cannot set object script")
		return p.leavesOut(named.FindString(e.Message)) || phrase.ContainsAny(e.Message, excused...) || (onlyFollows && len(excused) > 0)
	})
	for _, command := range facts.Commands {
		for i, e := range command.Errors {
			at := p.inFile(place{e.File, e.Line})
			command.Errors[i].File, command.Errors[i].Line = at.file, at.line
		}
	}
}

// filesToLoadFromPack keeps the scripts, the scenes with code in them, and what the game starts with.
func (p *project) filesToLoadFromPack(files []string) []string {
	files = slices.DeleteFunc(files, func(file string) bool {
		return !p.holds(file) || (kindOf(file) != scriptFile && len(p.builtIn[file]) == 0)
	})
	return slices.Concat(slices.DeleteFunc(p.startFilesOfPack(), func(file string) bool { return !p.holds(file) }), files)
}

// startFilesOfPack gives nothing for a pack of resources alone.
func (p *project) startFilesOfPack() []string {
	if !p.holds(p.resolve(p.MainScene(), projectFile)) {
		return nil
	}
	return p.startFiles()
}

func (in *inspection) checkStartOfPack(facts *verdict.Facts) {
	main := in.resolve(in.MainScene(), projectFile)
	variesByFeature := strings.Contains(in.text(projectFile), "run/main_scene.")
	switch {
	case in.MainScene() == "":
	case in.holds(main) || (in.export.IsProgram && !variesByFeature):
		for _, file := range slices.DeleteFunc(in.startFiles(), in.holds) {
			in.reportMissing(place{projectFile, in.needsOfSettings()[file]}, file)
		}
	default:
		facts.AddNotes(fmt.Sprintf("the export does not hold the main scene, %s, so it was taken for a pack of resources", main))
	}
}

// texturesByPlatform gives the class of each asset that the pack holds only in formats for certain graphics hardware.
func (p *project) texturesByPlatform() map[string]string {
	const maxImportBytes = 1 << 16 // what counts comes first
	textures := map[string]string{}
	for _, name := range p.export.Pack.Names() {
		asset, isImported := strings.CutSuffix(name, ".import")
		var text strings.Builder
		if !isImported || p.export.Pack.Copy(&text, name, maxImportBytes) != nil {
			continue
		}
		settings := godot.ParseConfigFile(strings.TrimRight(text.String(), "\x00"))
		for key := range settings {
			if strings.HasPrefix(key, "remap/path.") && p.holds(settings.Text(key)) {
				textures["res://"+asset] = settings.Text("remap/type")
			}
		}
	}
	return textures
}

// excuseUnknownClasses excuses the errors of each file that may only need a class from a library for another system.
// Errors of syntax stay, since the engine does not look for classes in a file that has one.
func excuseUnknownClasses(facts *verdict.Facts) {
	isCertain := func(e verdict.Error) bool {
		return phrase.ContainsAny(e.Message, "does not exist", "not found in base self", "not in the export")
	}
	excused := set{}
	for _, e := range verdict.Conclude(*facts).Errors {
		namesUnknown := phrase.ContainsAny(e.Message, "not declared", "not found", "Could not ", "Cannot infer",
			"Failed to compile depended", "resource of type", "referenced non-existent resource")
		excused[e.File] = excused[e.File] || (namesUnknown && !isCertain(e))
	}
	facts.Excuse(verdict.ForeignLibrary, func(e verdict.Error) bool {
		return !isCertain(e) && (excused[e.File] || phrase.HasAnyPrefix(e.Message, "cannot load ", "Parse Error: Missing dependencies"))
	})
}

// placeInSources moves errors from the .gdc files that Godot 3 exports to their sources. It gives such an error the right line
// only at the first word of a line, and otherwise the next, so the sources are compiled too.
func placeInSources(ctx context.Context, job *run.Job, checked *verdict.Facts) {
	errorsInProject := sync.OnceValue(func() []verdict.Error { return verdict.Conclude(checkFiles(ctx, job, choice{})).Errors })
	for _, command := range checked.Commands {
		for i, e := range command.Errors {
			if extension(e.File) != ".gdc" {
				continue
			}
			inProject := errorsInProject()
			e.File, e.Line = strings.TrimSuffix(e.File, "c"), max(e.Line-1, 1)
			same := slices.IndexFunc(inProject, func(other verdict.Error) bool { return other.File == e.File && other.Message == e.Message })
			if same >= 0 {
				e.Line = inProject[same].Line
			}
			command.Errors[i] = e
		}
	}
}
