package platform

import (
	"errors"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

// Guarantees lists what this system can promise.
func Guarantees() []Guarantee {
	j, err := newJob()
	if err == nil {
		closeHandle(j.handle)
	}
	return []Guarantee{
		{"every descendant is killed, also when boundrun itself is (job object)", err == nil},
		{"a command is asked to end before it is killed", false},
	}
}

// Tree is the commands that it started and all their descendants. Each command has a job object of its own.
type Tree struct {
	jobs     []*job
	exits    chan Exit
	recorded map[int]windows.Handle // held open, since Windows keeps an exit code only for that long
}

// confineSelf puts boundrun in a job of its own, which covers the moment between the start of a
// command and its assignment to a tree. Where a sandbox forbids it, the tree's jobs still hold.
var confineSelf = sync.OnceFunc(func() {
	// Children inherit the mode, which keeps the crash dialog away.
	windows.SetErrorMode(windows.SEM_FAILCRITICALERRORS | windows.SEM_NOGPFAULTERRORBOX | windows.SEM_NOOPENFILEERRORBOX)
	if j, err := newJob(); err == nil {
		_ = windows.AssignProcessToJobObject(j.handle, windows.CurrentProcess())
	}
})

// NewTree returns an empty tree with room for the given number of commands.
func NewTree(commands int) (*Tree, error) {
	confineSelf()
	openTrees.Add(1)
	return &Tree{exits: make(chan Exit, commands), recorded: make(map[int]windows.Handle)}, nil
}

// Start runs a command inside a new job and returns its pid.
func (t *Tree) Start(c Command) (int, error) {
	j, err := newJob()
	if err != nil {
		return 0, err
	}
	t.jobs = append(t.jobs, j)
	process, err := startInJob(j, c)
	if err != nil {
		return 0, err
	}
	go t.reportExit(j, process)
	return j.commandPID, nil
}

var resumeProcess = windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess")

func startInJob(j *job, c Command) (windows.Handle, error) {
	path, system, err := howToStart(c)
	if err != nil {
		return 0, err
	}
	// Suspended, it can start nothing outside the job. In a group of its own, Ctrl-C reaches only boundrun.
	system.CreationFlags = windows.CREATE_SUSPENDED | windows.CREATE_NEW_PROCESS_GROUP
	pid, started, err := syscall.StartProcess(path, c.Args, &syscall.ProcAttr{
		Dir:   c.Dir,
		Env:   c.Env,
		Files: []uintptr{c.Stdin.Fd(), c.Stdout.Fd(), c.Stderr.Fd()},
		Sys:   system,
	})
	if err != nil {
		return 0, err
	}
	process := windows.Handle(started)
	if err := assignAndResume(j, process); err != nil {
		return 0, errors.Join(err, windows.TerminateProcess(process, killedCode), windows.CloseHandle(process))
	}
	j.commandPID = pid
	return process, nil
}

func assignAndResume(j *job, process windows.Handle) error {
	if err := windows.AssignProcessToJobObject(j.handle, process); err != nil {
		return err
	}
	if status, _, _ := resumeProcess.Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}

func (t *Tree) reportExit(j *job, command windows.Handle) {
	defer closeHandle(command)
	wrapped := wrappedPrograms{}
	for !endsWithin(command, 250*time.Millisecond) {
		members, _ := j.members()
		wrapped.endSpentWrappers(members)
	}
	exit := exitOfHandle(command)
	exit.PID = j.commandPID
	t.exits <- exit
}

func endsWithin(process windows.Handle, patience time.Duration) bool {
	event, _ := windows.WaitForSingleObject(process, uint32(patience.Milliseconds()))
	return event != uint32(windows.WAIT_TIMEOUT)
}

// exitOfHandle gives killedCode where the system will not tell, so that no success is made up.
func exitOfHandle(ended windows.Handle) Exit {
	code := uint32(killedCode)
	_ = windows.GetExitCodeProcess(ended, &code)
	return Exit{Code: int(code), Crash: crashName(code), PeakBytes: uint64(readCounters(ended).peakWorkingSet)}
}

// Exits delivers the end of each started command.
func (t *Tree) Exits() <-chan Exit {
	return t.exits
}

// RecordExit asks that the end of a member be listed by OrphanExits.
func (t *Tree) RecordExit(p Process) {
	if t.recorded[p.PID] != 0 || len(t.recorded) >= rememberedExits {
		return
	}
	if handle, err := openExactly(p, windows.SYNCHRONIZE); err == nil {
		t.recorded[p.PID] = handle
	}
}

// OrphanExits gives, by pid, how the members that were given to RecordExit have ended.
func (t *Tree) OrphanExits() map[int]Exit {
	exits := make(map[int]Exit)
	for pid, handle := range t.recorded {
		if endsWithin(handle, 0) {
			exits[pid] = exitOfHandle(handle)
		}
	}
	return exits
}

// Members measures the live processes of the tree. The Group of each is the pid of the command that it stems from.
func (t *Tree) Members() ([]Process, error) {
	var all []Process
	for _, j := range t.jobs {
		members, err := j.members()
		if err != nil {
			return nil, err
		}
		all = append(all, members...)
	}
	return slices.DeleteFunc(all, func(p Process) bool { return p.Dead }), nil
}

// Empty reports whether no process of the tree is left.
func (t *Tree) Empty() bool {
	return !slices.ContainsFunc(t.jobs, func(j *job) bool {
		members, err := j.members()
		return err != nil || len(members) > 0
	})
}

// Terminate kills: Windows has no request to end that a headless program obeys.
func (t *Tree) Terminate() {
	t.Kill()
}

// Kill ends every member. The caller repeats it until the tree is Empty.
func (t *Tree) Kill() {
	for _, j := range t.jobs {
		_ = windows.TerminateJobObject(j.handle, killedCode) // Empty has the last word
	}
}

// Pause is never called for: Windows consoles have no Ctrl-Z.
func (t *Tree) Pause() {}

// Resume undoes Pause.
func (t *Tree) Resume() {}

// Close releases what the system holds for the tree.
func (t *Tree) Close() {
	for _, j := range t.jobs {
		closeHandle(j.handle)
	}
	for _, handle := range t.recorded {
		closeHandle(handle)
	}
	openTrees.Add(-1)
}
