package run

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"time"

	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/judge"
	"boundrun/limits"
	"boundrun/platform"
)

// opensProject reports whether the program is an engine that will read a project's own files.
func (p *program) opensProject() bool {
	e := p.engine
	if e == nil || e.parsed.VersionOrHelp || e.parsed.HasPack || p.project.Raw == nil {
		return false
	}
	return e.parsed.Dir == p.project.Dir || e.parsed.Upwards
}

// needsImportedProject reports whether the program is a game, a script or an export.
func (p *program) needsImportedProject() bool {
	if !p.opensProject() {
		return false
	}
	args := p.engine.parsed
	return args.RunsGame() || args.Script != "" || args.Export
}

// wouldConvertProject reports whether the engine is of another major version. Only a person may ask for such an import.
func (p *program) wouldConvertProject() bool {
	version := p.engine.version
	bothKnown := version.Known() && p.project.Major() != 0
	return bothKnown && (version.Major == 3) != (p.project.Major() == 3)
}

// newImporter gives the engine of a program the arguments for an import.
func (j *Job) newImporter(base *program) *program {
	importer := base.withArgs("--import", "--quit") // a build without an editor would play the game for ever
	if !base.engine.version.TakesImport() {
		// The helper script does the work. This engine passes over --import, which tells the judge what the run is.
		importer = base.withArgs("--import")
		importer.helper = &godot.Helper{Script: "boundrun_import.gd", Args: []string{"--editor"}}
	}
	if e := importer.engine; e.Under("timeout") && !e.isFlatpak { // `timeout` was meant for the game
		e.Prefix = nil
		importer.path = e.binary.Path
	}
	options := &importer.options
	options.Rules.FailOnLeaks = false // they are the editor's, not the game's
	if j.Task == config.Import {
		return importer
	}
	if j.Task == config.Run { // `check` will trust this import, so it excuses only what the whole project does
		ofProject, _ := config.Resolve(j.File.Defaults.Only("ignore")) // the run's own options held these too
		options.Rules.Ignore = ofProject.Rules.Ignore
	}
	options.Rules = judge.Rules{Ignore: options.Rules.Ignore}
	if options.Limits.Timeout > 0 || base.options.Watch { // a clock of its own, which a short limit for the run does not cut
		options.Limits.Timeout = max(options.Limits.Timeout, limits.Defaults(runtime.GOOS).Timeout)
	}
	return importer
}

// isOpenInEditor reports whether a person has the project open. That editor imports, and a second would write over it.
func isOpenInEditor(project string) bool {
	programs, _ := platform.Programs() // a sandbox may hide them
	return slices.ContainsFunc(programs, func(p platform.Program) bool {
		edited, isEditor := godot.EditedProject(p.Args, p.Dir)
		return isEditor && disk.SameFile(platform.PathOf(p.Process, edited), project)
	})
}

// hasEditor asks the engine for its options, among which an export template has no --editor.
// One that does not answer is taken to have an editor.
func (j *Job) hasEditor(ctx context.Context, p *program) bool {
	const helpLimit = 3 * time.Second
	e := p.engine
	if e.isFlatpak {
		return true
	}
	listsEditor := func(help []byte) bool { return bytes.Contains(help, []byte("-e, --editor")) }
	bounds := limits.Limits{Timeout: helpLimit, MaxMemory: p.options.Limits.MaxMemory}
	help, ending := j.runner.outputOf(ctx, []string{e.binary.Path, "--help"}, p.dir, bounds, listsEditor)
	answered := ending.Completed() && bytes.Contains(help, []byte("Usage:"))
	return listsEditor(help) || !answered
}
