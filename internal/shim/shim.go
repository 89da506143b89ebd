// Package shim is boundrun under an engine's name: a link or copy that leads an engine's start through boundrun.
// A user may put one on PATH, and a run gives one to the script that it wraps.
package shim

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/userdir"
	"boundrun/internal/verdict"
)

// viaVariable lists the shims that a call has come through, so that none starts another that started it.
const viaVariable = "BOUNDRUN_SHIMS"

// Engines that start engines nest, but never this deep: it is a script that calls the shim back.
const maxDepth = 6

// Call is how this boundrun was started. The zero Call is by its own name, and by no script of a run.
type Call struct {
	Name     string   // the engine's name under which it was called, or empty
	Via      []string // the shims that it came through
	OuterRun OuterRun // what the run around it has passed on

	isUsersShim bool
	entry       Engine // in the outer run's folder, once it has begun
}

// Enter reads how this boundrun was called, and sets up the environment for the programs below it.
func Enter(argv0 string) (Call, error) {
	userdir.LeaveOuterHome()
	call := Call{OuterRun: takeOuterRun()}
	if !godot.IsEngine(argv0) {
		return call, nil
	}
	self, err := os.Executable()
	if err != nil {
		return call, err
	}
	call.Name = filepath.Base(argv0)
	if call.OuterRun.Shim == "" {
		call.OuterRun = recallOuterRun(argv0)
	}
	if call.OuterRun.UsersShim != "" {
		path, _ := exec.LookPath(argv0)
		call.isUsersShim = path == call.OuterRun.UsersShim
	}
	call.Via = append(filepath.SplitList(os.Getenv(viaVariable)), self)
	if len(call.Via) > maxDepth {
		return call, errors.New("the engine that the godot shim found keeps calling the shim; set BOUNDRUN_ENGINE to the real engine's program")
	}
	return call, os.Setenv(viaVariable, strings.Join(call.Via, string(filepath.ListSeparator)))
}

// StandsForScriptsEngine reports whether a shim was called under the engine's name by the script of a run.
func StandsForScriptsEngine(argv0 string) bool {
	return godot.IsEngine(argv0) && os.Getenv(scriptVariable) != ""
}

// Engine is the word for the engine that was meant. A script that says godot3 means that program, whichever is the usual one.
func (c Call) Engine() string {
	if name := disk.ProgramName(c.Name); c.FromScript() && disk.Exists(programPath(filepath.Dir(c.OuterRun.Shim), name)) {
		return name
	}
	return godot.BareWord
}

// FromScript reports whether this is an engine that a run's script has started. That run limits it, and takes in its report.
func (c Call) FromScript() bool {
	return c.Name != "" && c.OuterRun.Shim != "" && !c.isUsersShim
}

// Begin tells the run around the script that this engine is at work. If it cannot, neither can Post.
func (c *Call) Begin() {
	if entry, err := c.OuterRun.Engines.add(); err == nil {
		c.entry = entry
	}
}

// Log is where the run around the script looks for this engine's output. It is empty before Begin.
func (c Call) Log() string {
	if c.entry == (Engine{}) {
		return ""
	}
	return c.entry.Log()
}

// Post hands the report to the run around the script, and reports whether that could be done.
func (c Call) Post(report verdict.Report) bool {
	return c.entry != (Engine{}) && c.entry.post(report) == nil
}
