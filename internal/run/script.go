package run

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/shim"
)

// dotnetLanguage keeps dotnet from translating the summary of its tests, which the judge reads.
const dotnetLanguage = "DOTNET_CLI_UI_LANGUAGE"

// prepareOtherProgram gives a program that is no engine a godot that leads back through boundrun,
// so that the engines which it starts are runs too. With no engine installed, there is none.
func (s *start) prepareOtherProgram() error {
	command, found := godot.BehindWrappers(s.argv)
	if err := s.moveHome(command.Prefix); err != nil {
		return err
	}
	if s.kind == godot.ExportedGame && !s.options.Watch && s.isGameItself(command) {
		command.Args = slices.Concat(godot.MuteArgs(), godot.ParseArgs(command.Args, s.dir, 4).WithoutSound(command.Args))
	}
	if found {
		s.command.Args = slices.Concat(s.prefixOf(command), []string{command.Engine}, command.Args)
	}
	if _, chosen := os.LookupEnv(dotnetLanguage); !chosen && disk.ProgramName(s.path) == "dotnet" {
		s.env = append(s.env, dotnetLanguage+"=en")
	}

	if s.shimPath == "" {
		return nil
	}
	s.engines = shim.Folder(s.scratchPath("engines"))
	outer := shim.OuterRun{Shim: s.shimPath, UsersShim: s.usersShim, Settings: s.settings, Engines: s.engines}
	s.env = append(s.env, outer.Environment()...)
	return nil
}

// isGameItself tells an exported game from a script that only has a pack of its name, and may take no engine's flags.
func (s *start) isGameItself(command godot.Command) bool {
	path, _ := executable(command.Engine, command.Dir(s.dir))
	return godot.HasOwnPack(disk.RealPath(path)) && slices.Contains(disk.ReadStart(path, 64), 0)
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
	_ = shim.OuterRun{}.Environment() // the first encoding is the slow one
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
