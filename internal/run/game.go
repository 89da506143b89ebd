package run

import (
	"fmt"
	"path/filepath"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/stage"
	"boundrun/internal/verdict"
)

// hookGame has a game load the hook, if --run-for, --autoload or a driver needs it, and gives the engine's arguments for that.
func (s *start) hookGame(args []string) ([]string, error) {
	e := s.engine
	project, autoload := s.project, s.autoload
	if s.driven != nil {
		project, autoload = s.driven.Copy, s.driven.Driver
	}
	if s.kind != godot.GameRun || e.playsPack() || (s.options.RunFor == 0 && autoload == "") {
		return args, nil
	}
	dir, err := s.scratchDir(godot.HelperExtension)
	if err != nil {
		return nil, err
	}
	s.hook = godot.Hook{Dir: dir, Autoload: autoload, NeedsNoGame: s.autoload != "" && project.MainScene() == ""}
	s.stage, err = stage.New(s.scratchPath("stage"), project.Dir, s.hook.Settings(project, e.version.Major))
	if err != nil {
		return nil, err
	}
	if s.driven != nil {
		s.frames = &frameCounter{mayFreeze: s.options.Watch, hook: s.hook}
	} else if s.options.RunFor > 0 {
		s.frames = &frameCounter{wanted: s.options.RunFor, mayFreeze: s.options.LastsWhileWatched(), hook: s.hook}
	}
	return e.parsed.StartingIn(args, s.stage.Dir), s.hook.Write(project, e.version.Major, s.stage.Moves)
}

// playsPack reports whether the engine brings its own game, or is a build that takes no --path.
func (e *engine) playsPack() bool {
	return e.parsed.HasPack || disk.IsFile(filepath.Join(e.parsed.Dir, "project.binary")) ||
		strings.Contains(e.binary.Path, "template_release") || (!e.findsProject() && godot.HasOwnPack(e.binary.Path))
}

// leaveStage brings home what the game wrote beside the project's links.
func (s *start) leaveStage(facts *verdict.Facts) {
	if s.stage == nil {
		return
	}
	if err := s.stage.BringHome(); err != nil {
		facts.AddNotes(fmt.Sprintf("a file that the game wrote by a relative path could not be kept: %v", err))
	}
	if s.autoload != "" && !s.hook.WasLoaded() && exitedWell(facts) {
		facts.AddError("the engine did not load "+s.autoload, "")
	}
}
