package run

import (
	"boundrun/internal/godot"
	"boundrun/internal/userdir"
	"boundrun/platform"
)

// mayDumpStack reports whether a process is an engine that may be asked where it hangs. It answers through
// its crash handler, which runs the game's own too, so real saves and crash reporters must be out of reach.
func (j *Job) mayDumpStack(process platform.Program) bool {
	// The engines of a script can each have their own settings, so this goes by the process itself.
	if !hasOurArguments(process) || !userdir.IsMovedBelow(j.stateDir, process.Env) {
		return false
	}
	// Whichever boundrun started the engine has asked for its version. The engine has moved to its project's folder.
	version, _ := godot.NewVersionMemo(j.stateDir, process.Args[:1]).Recall()
	if primary := j.primary(); primary.engine != nil && !version.Known() { // a launcher has started it under another path
		version = primary.engine.version
	}
	return version.PrintsStackAtCrash() && !godot.HasCrashReporter(process.Dir)
}
