package run

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/godot"
)

// vet learns the engine's version, and refuses a program that could only hang, mislead or do harm.
func (j *Job) vet(ctx context.Context, p *program) error {
	if err := cmp.Or(p.vetOffscreen(), p.findAutoload()); err != nil {
		return err
	}
	if p.engine == nil {
		return godot.RefuseInWSL(p.path, p.words)
	}
	if err := p.engine.binary.RefuseInWSL(); err != nil || p.kind == godot.Question {
		return err
	}
	if err := j.vetFlagOrder(p); err != nil {
		return err
	}
	if len(p.engine.Args) == 0 && p.lockedDir == "" && godot.IsEngine(p.engine.binary.Path) {
		p.kind = godot.PersonsEditor // the project manager becomes one
	}
	// Only Godot 3 heeds -q and --no-window, which make an editor a batch job.
	mayBeBatchJob := !p.options.Watch && (slices.Contains(p.engine.Args, "-q") || slices.Contains(p.engine.Args, "--no-window"))
	if p.kind != godot.PersonsEditor || mayBeBatchJob {
		p.engine.binary = j.runner.FittingEngine(ctx, j.Request, p.engine.binary, p.project)
		if len(p.engine.Prefix) == 0 {
			p.path = p.engine.binary.Path
		}
		if err := j.runner.learnVersion(ctx, p); err != nil {
			return err
		}
	}
	switch {
	case p.kind != godot.PersonsEditor:
		return p.vetHasProject()
	case j.Shim.FromScript(): // the run around the script bounds it in any case
		p.kind = godot.EditorRun
		return nil
	default:
		return j.vetEditorRun(p)
	}
}

// vetFlagOrder catches a flag of boundrun's after the engine's name, where the engine would pass over it.
func (j *Job) vetFlagOrder(p *program) error {
	if j.Shim.Name != "" { // there is no other place for an argument
		return nil
	}
	args := p.engine.parsed
	for _, word := range args.UnknownFlags {
		name, _, _ := strings.Cut(strings.TrimPrefix(word, "--"), "=")
		option, isOurs := config.OptionNamed(name)
		if !isOurs {
			continue
		}
		order := fmt.Sprintf("`boundrun %s godot ...`", option.Usage())
		if args.Script == "" && args.Scene == "" {
			return fmt.Errorf("--%s is boundrun's flag, and goes before the engine's name, as in %s; if it is the game's own, put it after --", name, order)
		}
		j.addNote(fmt.Sprintf("--%s went to the engine; if it is meant for boundrun, it goes first, as in %s", name, order))
	}
	return nil
}

// vetHasProject refuses work on a project that the engine will not find.
// It would open its project manager instead, which --quit ends with 0.
func (p *program) vetHasProject() error {
	e := p.engine
	needsProject := p.kind == godot.GameRun || p.kind == godot.ImportRun || p.kind == godot.ExportRun
	if !needsProject || e.findsProject() || e.playsPack() {
		return nil
	}
	return fmt.Errorf("there is no project.godot in %s, and the engine does not look upwards for one; pass it --path %s",
		e.parsed.Dir, cmp.Or(godot.NearestProject(e.parsed.Dir), "PROJECT"))
}

// findsProject heeds --upwards, which 4.6 has dropped.
func (e *engine) findsProject() bool {
	isThere := godot.IsProject(e.parsed.Dir) || disk.IsFile(filepath.Join(e.parsed.Dir, "project.binary"))
	return isThere || (e.parsed.Upwards && !e.version.AtLeast(4, 6) && e.parsed.Project() != "")
}

// findAutoload finds the script of --autoload.
func (p *program) findAutoload() error {
	setting := p.options.Autoload
	switch {
	case setting.Value == "":
		return nil
	case p.kind != godot.GameRun || p.project.Dir == "" || p.engine.playsPack():
		return fmt.Errorf("%v needs a command that runs a project's game, without -s, as in `godot --headless`", setting)
	}
	file := godot.FilePath(setting.Value, p.project.Dir)
	if beside, err := setting.Path(); err == nil && disk.IsFile(beside) {
		file = beside
	}
	if !disk.IsFile(file) {
		return fmt.Errorf("%v: no such file; want a script that extends Node, as in res://tools/smoke_test.gd", setting)
	}
	p.autoload = godot.ResourcePath(file, p.project.Dir)
	return nil
}
