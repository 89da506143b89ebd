package guard

import (
	"runtime"

	"boundrun/limits"
	"boundrun/lock"
	"boundrun/platform"
	"boundrun/supervise"
)

// Machine is what a guard measures and acts on.
type Machine interface {
	Memory() (limits.System, error)
	Processes() (Snapshot, error)
	// Kill gives os.ErrProcessDone for a process that has ended already.
	Kill(platform.Program) error
}

// ThisMachine is the Machine that the program runs on.
type ThisMachine struct{}

// Memory measures as a run does.
func (ThisMachine) Memory() (limits.System, error) {
	return supervise.MeasureSystem()
}

// Processes reads every process, so it is for times of shortage only.
func (ThisMachine) Processes() (Snapshot, error) {
	programs, err := platform.Programs()
	snapshot := Snapshot{Programs: programs}
	if runtime.GOOS == "windows" { // elsewhere a waiting shim is known by its second process
		for _, run := range lock.Runs(platform.StateDirs(), "") {
			if run.Local() {
				snapshot.RunPIDs = append(snapshot.RunPIDs, run.PID)
			}
		}
	}
	return snapshot, err
}

// Kill does not ask first: the engine has no handler that would save anything.
func (ThisMachine) Kill(p platform.Program) error {
	return p.Kill()
}
