package run

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/userdir"
	"boundrun/internal/verdict"
)

// userDirKind is which user:// a program's engines get.
type userDirKind int

const (
	realUserDir    userDirKind = iota // the player's own
	lastingUserDir                    // the one that a project's plain runs share
	emptyUserDir                      // thrown away after the run
)

// userDir is the home of one start.
type userDir struct {
	userdir.Home
	kind userDirKind
}

// mayLackUserDir reports whether the engine may have to make its user://, at which Godot 3 prints an error.
func (s *start) mayLackUserDir() bool {
	if s.engine != nil && s.engine.version.Major == 4 {
		return false
	}
	return !s.opensProject() || !disk.IsDir(s.userDir.UserDir)
}

// needsEmptyUserDir holds for tests, and for engines that nobody asked for.
func (s *start) needsEmptyUserDir() bool {
	return s.options.FreshUserDir || s.isInternal || s.autoload != "" || s.job.Gate != nil
}

// chooseHome keeps every engine that nobody watches away from real saves. The engines of one script share an empty home.
func (s *start) chooseHome(isPacked bool) (kind userDirKind, dir string) {
	switch outer := userdir.OuterRun(); {
	case s.options.IsSet("fresh-user-dir") && !s.options.FreshUserDir:
		return realUserDir, s.scratchPath("home")
	case outer.IsThrownAway && !s.isInternal:
		return emptyUserDir, outer.Dir
	case s.needsEmptyUserDir():
		return emptyUserDir, s.scratchPath("home")
	case s.options.Watch:
		return realUserDir, s.scratchPath("home")
	case isPacked:
		return lastingUserDir, s.job.lastingHomes().Home(s.project.Dir) + "-packed"
	default:
		return lastingUserDir, s.job.lastingHomes().Home(s.project.Dir)
	}
}

// moveHome gives a program its user:// and its copy of the editor's settings. prefix is the words before it.
func (s *start) moveHome(prefix []string) (err error) {
	isPacked := s.kind == godot.ExportedGame || (s.engine != nil && s.engine.playsPack())
	kind, dir := s.chooseHome(isPacked)
	if s.engine != nil && s.engine.isFlatpak {
		return s.allowFlatpak(kind)
	}
	isScript := s.kind == godot.OtherProgram && kind != realUserDir
	need := userdir.Need{
		Prefix:    prefix,
		Real:      kind == realUserDir,
		Overrules: s.options.FreshUserDir || s.isInternal,
		IsEngine:  s.kind != godot.OtherProgram,
		MayEdit:   isScript || s.kind.UsesEditor(),
		MayExport: isScript || s.kind == godot.ExportRun,
	}
	if isScript || s.opensProject() {
		need.Project = s.project
	}
	s.userDir.kind = kind
	s.userDir.Home, err = userdir.Prepare(dir, kind == emptyUserDir, need)
	if err != nil {
		return fmt.Errorf("cannot make a user:// apart from the real one: %w", err)
	}
	s.env = append(s.env, s.userDir.Env...)
	if isScript && s.userDir.LacksTools() {
		s.notes = append(s.notes, "Windows follows no links here, so the command's tools did not see their folders in APPDATA; --fresh-user-dir=false shows them")
	}
	if need.IsEngine && s.userDir.HoldsUserDir {
		s.makeUserDir()
	}
	return nil
}

// makeUserDir also tells of a user:// that the user may not expect.
func (s *start) makeUserDir() {
	logs := filepath.Join(s.userDir.UserDir, "logs")
	switch {
	case s.userDir.kind == realUserDir:
		s.notes = append(s.notes, "user:// cannot be written here, so the run had an empty, throw-away one")
	case s.userDir.kind == lastingUserDir && !disk.IsDir(logs):
		s.notes = append(s.notes, "real saves are hidden from runs, which share a user:// of their own; --fresh-user-dir=false or --watch gives the real one")
	}
	_ = os.MkdirAll(logs, 0o700) // Godot 3 prints an error if it has to make these itself
}

// allowFlatpak lets an engine that sets its own user:// go on, unless the run counts on an empty one.
// Flatpak overrides the XDG variables even where `flatpak run --env` sets them.
func (s *start) allowFlatpak(kind userDirKind) error {
	switch {
	case kind == realUserDir:
	case kind == emptyUserDir && !s.kind.UsesEditor():
		return errors.New("a Flatpak engine sets its own user://, so it cannot be given a fresh one; pass --fresh-user-dir=false to use the real one")
	default:
		s.notes = append(s.notes, "a Flatpak engine sets its own user://, so this run could reach real saves")
	}
	return nil
}

func (j *Job) lastingHomes() userdir.Store {
	return userdir.NewStore(j.stateDir)
}

// leaveHome keeps what a script's tools have written, and names the lasting user:// if the run has written files there,
// such as screenshots. Where the run around this one has the same home, that sees to it.
func (s *start) leaveHome(facts *verdict.Facts) {
	if s.userDir.Dir == userdir.OuterRun().Dir {
		return
	}
	s.userDir.HandOver()
	if s.kind == godot.OtherProgram && s.userDir.kind != realUserDir && s.project.Raw != nil {
		if dir := userdir.RealUserDir(s.project); s.userDir.CountWritten(dir) > 0 {
			facts.AddNotes("real saves changed during the run, in " + dir + "; a script that resets its environment must start the engine as `godot`")
		}
	}
	switch {
	case s.userDir.kind == emptyUserDir && s.kind == godot.OtherProgram:
		if left := s.userDir.Leftovers(); left != nil {
			kept := s.job.lastingHomes().Keep(s.project.Dir, s.userDir.Dir, left)
			facts.AddNotes(fmt.Sprintf("what the command wrote to its throw-away home, such as %s, is kept in %s", filepath.Base(left[0]), kept))
		}
	case s.userDir.kind == lastingUserDir && s.userDir.HoldsUserDir:
		if written := s.userDir.CountWritten(s.userDir.UserDir); written > 0 {
			facts.AddNotes(fmt.Sprintf("the run wrote %s to user://, which is in %s", phrase.Count(written, "file"), s.userDir.UserDir))
		}
	}
}
