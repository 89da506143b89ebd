package platform

import (
	"fmt"
	"slices"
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
		if program := Describe(p); !p.Dead && len(program.Args) > 0 {
			programs = append(programs, program)
		}
	}
	return programs, err
}

// Describe adds what a process was asked to do. That is empty if it has ended or hides it.
func Describe(p Process) Program {
	program := Program{Process: p, Args: arguments(p.PID), Dir: workingDirectory(p.PID), Env: environment(p.PID), Mine: runsAsUser(p.PID)}
	if !stillExists(p) {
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

// Alive reports whether the process with that pid and start time is still running.
func Alive(pid int, start uint64) bool {
	p, err := readProcess(pid)
	return err == nil && p.Start == start && !p.Dead
}

// stillExists reports whether p's pid is still p's, if only as a zombie.
func stillExists(p Process) bool {
	now, err := readProcess(p.PID)
	return err == nil && now.Start == p.Start
}

// IsAncestor reports whether the process with that pid and start time is above this boundrun.
// The two must be of this PIDSpace.
func IsAncestor(pid int, start uint64) bool {
	return slices.ContainsFunc(ancestors(Self()), func(p Process) bool { return p.PID == pid && p.Start == start })
}

// ancestors lists the live processes above p, the nearest first.
func ancestors(p Process) []Process {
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
