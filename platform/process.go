package platform

import (
	"fmt"
	"time"
)

// Process is one process at one moment.
type Process struct {
	PID, Parent, Group, Session int

	Start    uint64 // in the system's own unit; with PID, it identifies the process
	Name     string
	Dead     bool // a zombie
	Runnable bool // its first thread has work to do now; only Linux tells
	Bytes    uint64
	CPU      time.Duration

	foregroundGroup int // of its terminal; 0 or less without one
}

func (p Process) String() string {
	return fmt.Sprintf("%s (pid %d)", p.Name, p.PID)
}

// Is reports whether the two are one process, perhaps at different moments.
func (p Process) Is(other Process) bool {
	return p.PID == other.PID && p.Start == other.Start
}

// Program is a process of this machine with what it was asked to do.
type Program struct {
	Process
	Args []string
	Dir  string   // empty where the system will not tell
	Env  []string // likewise
	Mine bool     // it runs as this user
}

// Programs lists the live processes of this machine, as far as a sandbox shows them.
func Programs() ([]Program, error) {
	processes, err := listProcesses()
	var programs []Program
	for _, p := range measure(processes) {
		if program := Describe(p); len(program.Args) > 0 {
			programs = append(programs, program)
		}
	}
	return programs, err
}

// Describe adds what a process was asked to do. That is empty if it has ended or hides it.
func Describe(p Process) Program {
	program := Program{Process: p, Args: arguments(p.PID), Dir: workingDirectory(p.PID), Env: environment(p.PID), Mine: runsAsUser(p.PID)}
	if !p.Alive() {
		return Program{Process: p}
	}
	return program
}

// Self is the process by which the caller knows this boundrun.
func Self() Process {
	pid := VisiblePID()
	p, _ := readProcess(pid)
	p.PID = pid
	return p
}

// InBackground reports whether boundrun is a background job of its terminal. The run, in another
// session, would not be stopped for reading there, and would take what is typed for the shell.
func InBackground() bool {
	self := Self()
	return self.foregroundGroup > 0 && self.foregroundGroup != self.Group
}

// Alive reports whether the process is still running.
func (p Process) Alive() bool {
	now, err := readProcess(p.PID)
	return err == nil && now.Is(p) && !now.Dead
}

// Ancestors lists the live processes above p, the nearest first.
func Ancestors(p Process) []Process {
	const deepest = 200
	var line []Process
	for len(line) < deepest {
		parent, err := readProcess(p.Parent)
		tookADeadParentsPID := parent.Start > p.Start
		if err != nil || parent.PID == p.PID || tookADeadParentsPID {
			break
		}
		line = append(line, parent)
		p = parent
	}
	return line
}

// Descendants picks from a snapshot the processes that isRoot matches, and all that descend from those.
func Descendants(snapshot []Process, isRoot func(Process) bool) []Process {
	var found []Process
	children := make(map[int][]Process)
	for _, p := range snapshot {
		if isRoot(p) {
			found = append(found, p)
		} else {
			children[p.Parent] = append(children[p.Parent], p)
		}
	}
	for i := 0; i < len(found); i++ { // it grows meanwhile
		parent := found[i]
		for _, child := range children[parent.PID] {
			if child.Start >= parent.Start { // an older process is the child of whoever had that pid before
				found = append(found, child)
			}
		}
		delete(children, parent.PID)
	}
	return found
}

// Among gives a test for whether a process is one of the given ones.
func Among(processes []Process) func(Process) bool {
	byPID := make(map[int]Process, len(processes))
	for _, p := range processes {
		byPID[p.PID] = p
	}
	return func(p Process) bool { return byPID[p.PID].Is(p) }
}

// readProcesses leaves out those that have ended or cannot be read.
func readProcesses[PID int | int32](pids []PID) []Process {
	processes := make([]Process, 0, len(pids))
	for _, pid := range pids {
		if p, err := readProcess(int(pid)); err == nil {
			processes = append(processes, p)
		}
	}
	return processes
}

func pidsOf(processes []Process) []int {
	pids := make([]int, len(processes))
	for i, p := range processes {
		pids[i] = p.PID
	}
	return pids
}
