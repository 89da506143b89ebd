package run

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/importer"
	"boundrun/internal/judge"
	"boundrun/limits"
	"boundrun/platform"
	"boundrun/supervise"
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
	return p.opensProject() && (p.kind == godot.GameRun || p.kind == godot.ExportRun || p.engine.parsed.Script != "")
}

// importObstacle tells why the program's engine cannot import, or is nil.
func (j *Job) importObstacle(ctx context.Context, p *program, state *importer.State, purpose importPurpose) error {
	version := p.engine.version
	isOtherMajor := version.Known() && p.project.Major() != 0 && (version.Major == 3) != (p.project.Major() == 3)
	switch {
	case isOtherMajor && (purpose == forRun || (version.Major != 3 && state.HasSettingsOfGodot3())):
		return fmt.Errorf("the project is for Godot %d, and the engine is %s; point GODOT_BIN at another, or convert the project in the editor",
			p.project.Major(), version.Text)
	case !state.Writable():
		return errors.New("the project is read-only")
	case !j.hasEditor(ctx, p):
		return fmt.Errorf("%s has no editor; point GODOT_BIN at one", p.engine.binary.Path)
	default:
		return nil
	}
}

// newImporter gives the engine of a program the arguments for an import.
func newImporter(base *program, purpose importPurpose) *program {
	editor := base.withArgs("--import", "--quit") // a build without an editor would play the game for ever
	var helperArgs []string
	if !base.engine.version.TakesImport() {
		editor = base.withArgs("--import") // which this engine passes over, and which tells the judge what the run is
		helperArgs = []string{"--editor", "--boundrun-wait"}
	}
	if purpose != asAsked {
		helperArgs = append(helperArgs, "--boundrun-mark")
	}
	if helperArgs != nil {
		editor.helper = &godot.Helper{Script: "boundrun_import.gd", Args: helperArgs}
	}
	if e := editor.engine; e.Under("timeout") && !e.isFlatpak { // `timeout` was meant for the game
		e.Prefix = nil
		editor.path = e.binary.Path
	}
	options := &editor.options
	options.Rules.FailOnLeaks = false // they are the editor's, not the game's
	if purpose != asAsked {
		options.Rules = judge.Rules{Ignore: options.Rules.Ignore}
		if options.Limits.Timeout > 0 || base.options.Watch { // a clock of its own, which a short limit for the run does not cut
			options.Limits.Timeout = max(options.Limits.Timeout, limits.Defaults(runtime.GOOS).Timeout)
		}
	}
	return editor
}

func ignorePatterns(p *program) string {
	return fmt.Sprintf("%q", p.options.Rules.Ignore)
}

// restartDialog ends an editor that waits for somebody to restart it, as it may for a GDExtension, even without a window.
type restartDialog struct {
	supervise.Observer
}

// Advise adds to the judge's advice that the editor has long been idle.
func (d restartDialog) Advise(activity supervise.Activity) supervise.Advice {
	advice := d.Observer.Advise(activity)
	if activity.IdleFor >= 8*time.Second && !activity.Stalled {
		advice.Hang = importer.WaitsInDialog
	}
	return advice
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
// One that does not answer, such as a wrapper that knows only --version, is taken to have an editor.
func (j *Job) hasEditor(ctx context.Context, p *program) bool {
	const helpLimit = 3 * time.Second
	e := p.engine
	if e.isFlatpak {
		return true
	}
	listsEditor := func(help []byte) bool { return bytes.Contains(help, []byte("-e, --editor")) }
	bounds := limits.Limits{Timeout: helpLimit, MaxMemory: p.options.Limits.MaxMemory}
	help, ending := j.runner.outputOf(ctx, []string{e.binary.Path, "--help", "--version"}, p.dir, bounds, listsEditor)
	answered := ending.Completed() && bytes.Contains(help, []byte("Usage:"))
	return listsEditor(help) || !answered
}
