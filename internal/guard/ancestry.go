package guard

import (
	"slices"
	"strings"

	"boundrun/internal/disk"
	"boundrun/lock"
	"boundrun/platform"
)

// isWrapped reports whether an engine runs under a boundrun, or is a shim: a boundrun under an engine's name.
func (s Snapshot) isWrapped(engine platform.Program) bool {
	// A shim is known by what it has started or, while it waits on Windows, by its ticket.
	isRunOfShim := func(p platform.Program) bool { return isParent(engine, p) && isInsideRun(p) }
	if slices.Contains(s.RunPIDs, engine.PID) || slices.ContainsFunc(s.Programs, isRunOfShim) {
		return true
	}
	// The ancestors are asked too, since `env -i` clears the mark that a run leaves on its processes.
	p := engine
	for range s.Programs { // a list that was read over time can hold a cycle
		if isInsideRun(p) || disk.ProgramName(p.Name) == "boundrun" || (len(p.Args) > 0 && disk.ProgramName(p.Args[0]) == "boundrun") {
			return true
		}
		parent := slices.IndexFunc(s.Programs, func(other platform.Program) bool { return isParent(other, p) })
		if parent < 0 {
			break
		}
		p = s.Programs[parent]
	}
	return false
}

// isParent takes no younger process for a parent: Windows keeps the pid of a dead one, and reuses it.
func isParent(parent, child platform.Program) bool {
	return parent.PID == child.Parent && parent.Start <= child.Start
}

// isInsideRun also knows the second process of a shim, which has an engine's command line too.
func isInsideRun(p platform.Program) bool {
	return p.Name == platform.KeeperName || slices.ContainsFunc(p.Env, func(entry string) bool {
		variable, _, _ := strings.Cut(entry, "=")
		return variable == platform.KeeperVariable || variable == lock.ParentVariable
	})
}
