package run

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"boundrun/internal/config"
	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/shim"
	"boundrun/internal/userdir"
)

// dotnetLanguage keeps dotnet from translating the summary of its tests, which the judge reads.
const dotnetLanguage = "DOTNET_CLI_UI_LANGUAGE"

// prepareOtherProgram gives a program that is no engine a godot that leads back through boundrun,
// so that the engines which it starts are runs too. With no engine installed, there is none.
func (s *start) prepareOtherProgram() error {
	if command, found := godot.BehindWrappers(s.argv); found {
		s.command.Args = slices.Concat(command.WaitingPrefix(), []string{command.Engine}, command.Args)
	}
	s.userDir.kind = s.chooseUserDir()
	outer := shim.OuterRun{Shim: s.shimPath, UsersShim: s.usersShim, Settings: s.settings, Home: userdir.Real().Dir}
	if s.userDir.kind == emptyUserDir {
		outer.EmptyHome = s.emptyHome()
	}
	if s.needsMovedHome() {
		if s.kind != exportedGame {
			userdir.Real().MakeExportDirs()
		}
		if err := s.moveHome(s.userDir.kind); err != nil {
			return err
		}
		outer.Home = s.userDir.home.Dir
	}
	if _, chosen := os.LookupEnv(dotnetLanguage); !chosen && disk.ProgramName(s.path) == "dotnet" {
		s.env = append(s.env, dotnetLanguage+"=en")
	}

	if s.shimPath == "" {
		return nil
	}
	s.engines = shim.Folder(s.scratchPath("engines"))
	outer.Engines = s.engines
	s.env = append(s.env, outer.Environment()...)
	return nil
}

// needsMovedHome reports whether a program that is no engine gets another data folder, as a whole. That is every
// other tool's folder too, and on macOS the whole home, so it moves only for an engine that the shim cannot reach.
func (s *start) needsMovedHome() bool {
	askedForEmpty := s.options.FreshUserDir && s.options.Origins["fresh-user-dir"] != config.FromFile
	if askedForEmpty {
		return true
	}
	return s.userDir.kind != realUserDir && ((s.kind == exportedGame) || len(s.enginesByPath) > 0)
}

// installShim makes the godot for a program that is no engine. It needs no turn, and so holds up no other run.
func (p *program) installShim(search godot.Search) error {
	search.Major = p.project.Major()
	engine, err := search.Find()
	if errors.Is(err, godot.NotInstalledError{}) { // of any other fault, the shim tells when it is called
		return nil
	}
	p.shimEngine = engine
	p.usersShim = shim.FindUsers()
	dir, err := stateDir()
	if err != nil {
		return err
	}
	p.shimPath, err = shim.Install(dir, engine.Path, search.OtherNamesOnPath())
	if err != nil {
		return fmt.Errorf("cannot give the command a godot that leads through boundrun: %w", err)
	}
	return nil
}
