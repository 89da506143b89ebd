package run

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"boundrun/internal/godot"
	"boundrun/logfile"
	"boundrun/platform"
)

// prepareEngine gives an engine its user://, its helper script and its log, and puts boundrun's arguments before the user's.
func (s *start) prepareEngine() error {
	e := s.engine
	if err := s.moveHome(e.Prefix); err != nil {
		return err
	}
	s.env = append(s.env, e.version.LocaleVariables(os.Getenv)...)
	var muteArgs []string // they stand first, which is how hasOurArguments knows the engine
	ownArgs := e.Args
	if !s.options.Watch {
		muteArgs, ownArgs = godot.MuteArgs(), e.parsed.WithoutSound(e.Args)
	}
	ownArgs, err := s.hookGame(ownArgs)
	if err != nil {
		return fmt.Errorf("cannot prepare the game's start: %w", err)
	}
	helperArgs, err := s.writeHelper()
	if err != nil {
		return fmt.Errorf("cannot write the helper script: %w", err)
	}
	logArgs, err := s.followEngineLog()
	if err != nil {
		return fmt.Errorf("cannot create the engine's log: %w", err)
	}

	args := slices.Concat(muteArgs, logArgs, s.offscreenArgs(), helperArgs, ownArgs)
	s.command.Args = slices.Concat(s.prefixOf(e.Command), []string{e.binary.Path}, args)
	return nil
}

// prefixOf gives the programs that stand before an engine or a script, changed so that they do not undo boundrun's work.
func (s *start) prefixOf(command godot.Command) []string {
	prefix := s.withAlertFolder(command.WaitingPrefix())
	if len(s.env) > 0 && command.Under("env") && !command.Under("flatpak") { // env may have cleared or changed these
		prefix = slices.Concat(prefix, []string{"env"}, s.env)
	}
	return prefix
}

// writeHelper gives the arguments that have the engine run the helper script, if there is one.
func (s *start) writeHelper() ([]string, error) {
	if s.helper == nil {
		return nil, nil
	}
	s.helperDir = s.scratchPath(godot.HelperExtension)
	return s.helper.WriteTo(s.helperDir, s.engine.version.Major)
}

// followEngineLog decides which log file the engine writes, and has it followed.
func (s *start) followEngineLog() (args []string, err error) {
	e := s.engine
	if e.parsed.LogFile != "" {
		if filepath.IsAbs(e.parsed.LogFile) {
			s.command.Followed = &logfile.Followed{Path: e.parsed.LogFile}
		}
		return nil, nil
	}
	if !e.version.TakesLogFile(runtime.GOOS) || (!s.isInternal && s.project.ReadsOwnLog(e.parsed)) {
		return nil, nil
	}
	// A log that the engine cannot open crashes it, so the file is made here.
	path := s.scratchPath("engine")
	file, err := logfile.Create(path)
	if err != nil {
		return nil, err
	}
	s.command.Followed = &logfile.Followed{Path: path, Discard: platform.Discard}
	return []string{"--log-file", path}, file.Close()
}

func (e *engine) isSummer() bool {
	return strings.HasPrefix(strings.ToLower(filepath.Base(e.binary.Path)), "summer") || e.binary.Source == "SUMMER_ENGINE_BINARY"
}
