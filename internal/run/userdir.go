package run

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/internal/userdir"
	"boundrun/internal/verdict"
	"boundrun/platform"
)

// userDirKind is which user:// an engine gets.
type userDirKind int

const (
	realUserDir    userDirKind = iota // the player's own
	lastingUserDir                    // the one that a project's plain runs share
	emptyUserDir                      // thrown away after the run
)

// userDir is the user:// of one start.
type userDir struct {
	kind   userDirKind
	path   string
	home   userdir.Home  // the zero Home unless it was moved
	before userdir.Files // nil unless it is the lasting one
}

// mayLackUserDir reports whether the engine may have to make its user://, at which Godot 3 prints an error.
func (s *start) mayLackUserDir() bool {
	if s.engine != nil && s.engine.version.Major == 4 {
		return false
	}
	return !s.opensProject() || !disk.IsDir(s.userDir.path)
}

// chooseUserDir keeps every engine that nobody watches away from real saves.
func (s *start) chooseUserDir() userDirKind {
	j := s.job
	isTest := s.autoload != "" || j.Gate != nil
	switch {
	case s.options.IsSet("fresh-user-dir") && !s.options.FreshUserDir:
		return realUserDir
	case s.options.FreshUserDir || s.isInternal || isTest:
		return emptyUserDir
	case s.hasHomeOfItsOwn():
		return realUserDir
	case j.Shim.OuterRun.EmptyHome != "":
		return emptyUserDir
	case s.options.Watch:
		return realUserDir
	default:
		return lastingUserDir
	}
}

// hasHomeOfItsOwn reports whether the command line or its script has moved user:// already, as for two clients with their own saves.
func (s *start) hasHomeOfItsOwn() bool {
	current := userdir.Real()
	if outer := s.job.Shim.OuterRun.Home; outer != "" && disk.RealPath(outer) != disk.RealPath(current.Dir) {
		return true
	}
	return s.engine != nil && slices.ContainsFunc(s.engine.Prefix, func(word string) bool {
		dir, isSet := strings.CutPrefix(word, userdir.Variable()+"=")
		return isSet && filepath.IsAbs(dir) && disk.RealPath(filepath.Clean(dir)) != disk.RealPath(current.Dir)
	})
}

// moveUserDir gives an engine its user://, and throw-away folders for those that a sandbox keeps it from writing in.
func (s *start) moveUserDir() error {
	kind := s.chooseUserDir()
	s.userDir = userDir{kind: realUserDir, path: userdir.Real().UserDir(s.project)}
	if s.engine.isFlatpak {
		return s.allowFlatpak(kind)
	}
	if kind == realUserDir && platform.CheckWritable(filepath.Dir(s.userDir.path)) != nil {
		kind = emptyUserDir
		s.notes = append(s.notes, "user:// cannot be written here, so the run had an empty, throw-away one")
	}
	if s.engine.parsed.Export {
		userdir.Real().MakeExportDirs()
	}
	if kind != realUserDir {
		if err := s.moveHome(kind); err != nil {
			return err
		}
	}
	if !s.engine.parsed.UsesEditor() {
		return nil
	}
	for _, variable := range userdir.UnwritableEditorHomes() {
		dir, err := s.scratchDir(strings.ToLower(variable))
		if err != nil {
			return fmt.Errorf("cannot make a throw-away folder: %w", err)
		}
		s.env = append(s.env, variable+"="+dir)
	}
	return nil
}

// allowFlatpak lets an engine that sets its own user:// go on, unless the run counts on an empty one.
func (s *start) allowFlatpak(kind userDirKind) error {
	switch {
	case kind == realUserDir:
	case kind == emptyUserDir && !s.engine.parsed.UsesEditor():
		return errors.New("a Flatpak engine sets its own user://, so it cannot be given a fresh one; pass --fresh-user-dir=false to use the real one")
	default:
		s.notes = append(s.notes, "a Flatpak engine sets its own user://, so this run could reach real saves")
	}
	return nil
}

func (s *start) moveHome(kind userDirKind) error {
	s.userDir.kind = kind
	if kind == emptyUserDir {
		return s.moveHomeTo(s.emptyHome())
	}
	home, isNew := s.job.lastingUserDirs().Use(s.project.Dir, !s.mayBeAnyGame())
	if isNew {
		s.notes = append(s.notes, "real saves are hidden from runs, which share a user:// of their own; --fresh-user-dir=false or --watch gives the real one")
	}
	err := s.moveHomeTo(home.Dir)
	s.userDir.before = userdir.ListFiles(s.userDir.path)
	return err
}

func (s *start) moveHomeTo(dir string) error {
	home := userdir.Home{Dir: dir}
	s.env = append(s.env, home.Environment()...)
	s.userDir.home = home
	var err error
	if s.mayBeAnyGame() {
		s.userDir.path = home.GamesDir()
		err = home.MirrorForAnyGame(userdir.Real())
	} else {
		s.userDir.path = home.UserDir(s.openedProject())
		err = home.Mirror(userdir.Real(), s.openedProject())
	}
	if err != nil {
		return fmt.Errorf("cannot make a user:// apart from the real one: %w", err)
	}
	return nil
}

// mayBeAnyGame reports whether the settings that place user:// are unknown, as those in a pack are.
func (p *program) mayBeAnyGame() bool {
	if p.engine != nil {
		return p.engine.playsPack()
	}
	return (p.kind == exportedGame) || (p.project.Raw == nil && p.options.FreshUserDir)
}

// openedProject is the zero Project for an engine that stands below a project, and so does not find it.
func (p *program) openedProject() godot.Project {
	if p.engine != nil && !p.opensProject() {
		return godot.Project{}
	}
	return p.project
}

// emptyHome names the throw-away home. The engines of one script share theirs.
func (s *start) emptyHome() string {
	if shared := s.job.Shim.OuterRun.EmptyHome; shared != "" && !s.isInternal {
		return shared
	}
	return s.scratchPath("home")
}

func (j *Job) lastingUserDirs() userdir.Store {
	return userdir.NewStore(j.stateDir)
}

// noteUserDir names the folder if the run has written files there, such as screenshots.
func (s *start) noteUserDir(facts *verdict.Facts) {
	if s.userDir.before == nil {
		return
	}
	where := s.userDir.path
	if s.mayBeAnyGame() {
		where = "in " + where
	}
	if written := userdir.ListFiles(s.userDir.path).CountNewerThan(s.userDir.before); written > 0 {
		facts.AddNotes(fmt.Sprintf("the run wrote %s to user://, which is %s", phrase.Count(written, "file"), where))
	}
}
