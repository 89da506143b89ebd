package run

import (
	"slices"

	"boundrun/internal/godot"
	"boundrun/internal/userdir"
	"boundrun/platform"
)

// mayDumpStack reports whether a process is an engine that may be asked where it hangs. It answers through
// its crash handler, which runs the game's own too, so real saves and crash reporters must be out of reach.
func (j *Job) mayDumpStack(process platform.Program) bool {
	if !hasOurArguments(process) || !j.hasMovedUserDir(process) {
		return false
	}
	// Whichever boundrun started the engine has asked for its version. The engine has moved to its project's folder.
	version, _ := godot.NewVersionMemo(j.stateDir, process.Args[:1]).Recall()
	if primary := j.primary(); primary.engine != nil && !version.Known() { // a launcher has started it under another path
		version = primary.engine.version
	}
	return version.PrintsStackAtCrash() && !godot.HasCrashReporter(process.Dir)
}

// hasMovedUserDir goes by the process itself, since the engines of a script can each have their own settings.
func (j *Job) hasMovedUserDir(process platform.Program) bool {
	running, _ := platform.Programs()
	i := slices.IndexFunc(running, func(other platform.Program) bool { return other.PID == process.PID })
	if i < 0 {
		return false
	}
	return userdir.IsMovedBelow(j.stateDir, running[i].Env)
}
