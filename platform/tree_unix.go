//go:build unix

package platform

import (
	"maps"
	"os"
	"slices"
	"syscall"
	"time"
)

// Tree is the commands that it started and all their descendants. A process has one Tree at a time.
type Tree struct {
	isRoot      func(Process) bool // matches the processes that belong to it whatever their parent
	table       processTable
	members     []Process // at the latest scan, zombies included
	commandPIDs []int
	exits       chan Exit
}

// NewTree returns an empty tree with room for the given number of commands.
func NewTree(commands int) (*Tree, error) {
	if err := prepareToFollowTree(); err != nil {
		return nil, err
	}
	if isKeeper() {
		beforeProcessesRunOut(reserveKeeperThreads)
	}
	openTrees.Add(1)
	return &Tree{isRoot: rootsInKeeper(), exits: make(chan Exit, commands)}, nil
}

// Start runs a command in a process group of its own and returns its pid.
func (t *Tree) Start(c Command) (int, error) {
	pid, err := startCommand(c.Path, c.Args, &syscall.ProcAttr{
		Dir:   c.Dir,
		Env:   c.Env,
		Files: []uintptr{c.Stdin.Fd(), c.Stdout.Fd(), c.Stderr.Fd()},
		Sys:   commandAttributes(),
	}, t.exits)
	if err != nil {
		return 0, err
	}
	t.commandPIDs = append(t.commandPIDs, pid)
	return pid, nil
}

// Exits delivers the end of each started command.
func (t *Tree) Exits() <-chan Exit {
	return t.exits
}

// OrphanExits gives, by pid, how members other than the commands have ended. On Linux these are the ones that had lost their
// parent and ended after the latest command did, and elsewhere those given to RecordExit. Ask once, at the end.
func (t *Tree) OrphanExits() map[int]Exit {
	reaper.Lock()
	defer reaper.Unlock()
	exits := maps.Clone(reaper.orphanExits)
	addRecordedExits(exits)
	return exits
}

// Members measures the live processes of the tree.
func (t *Tree) Members() ([]Process, error) {
	if err := t.scan(); err != nil {
		return nil, err
	}
	return measure(t.liveMembers()), nil
}

func (t *Tree) scan() error {
	snapshot, err := t.table.snapshot(t.members, t.commandPIDs)
	if err != nil {
		return err
	}
	t.follow(snapshot)
	return nil
}

// follow finds the members in a snapshot. One that was a member stays so, whoever adopts it.
func (t *Tree) follow(snapshot []Process) {
	wasMember := Among(t.members)
	t.members = Descendants(snapshot, func(p Process) bool { return wasMember(p) || t.isRoot(p) })
}

// scanAfresh trusts nothing that is remembered about other processes.
// If the table cannot be read, the known members stand, and Empty still tells the truth.
func (t *Tree) scanAfresh() {
	t.table = processTable{}
	_ = t.scan()
}

func (t *Tree) liveMembers() []Process {
	return slices.DeleteFunc(slices.Clone(t.members), func(p Process) bool { return p.Dead })
}

// Terminate tells every member to end. It sends TERM, since INT opens the debugger of some programs.
func (t *Tree) Terminate() {
	t.scanAfresh()
	// A command would log an error if an earlier one, such as its display, ended first.
	earlier := t.commandPIDs[:max(len(t.commandPIDs)-1, 0)]
	order := func(p Process) int { return slices.Index(append(slices.Clip(earlier), p.Group), p.Group) }
	slices.SortStableFunc(t.members, func(a, b Process) int { return order(b) - order(a) })
	t.signal(syscall.SIGTERM)
	t.signal(syscall.SIGCONT)
}

// Kill ends every member that it can find. The caller repeats it until the tree is Empty.
func (t *Tree) Kill() {
	t.Pause()
	t.signal(syscall.SIGKILL)
	killCommandGroups()
}

// Pause stops the members, and then those that they started meanwhile.
func (t *Tree) Pause() {
	const rounds = 8
	t.signal(syscall.SIGSTOP)
	for range rounds {
		before := pidsOf(t.members)
		t.scanAfresh()
		t.signal(syscall.SIGSTOP)
		if slices.Equal(before, pidsOf(t.members)) {
			return
		}
	}
}

// Resume undoes Pause.
func (t *Tree) Resume() {
	t.scanAfresh()
	t.signal(syscall.SIGCONT)
}

// Close releases what the system holds for the tree.
func (t *Tree) Close() {
	openTrees.Add(-1)
}

func (t *Tree) signal(signal syscall.Signal) {
	ownGroup := syscall.Getpgrp()
	mayArriveTwice := signal != syscall.SIGTERM
	for _, p := range t.members {
		// A signal to the group reaches children that are forked faster than a scan can list them.
		wholeGroup := mayArriveTwice && p.Group != ownGroup && p.Group > 1
		_ = signalProcess(p, signal, wholeGroup) // it may have just ended; Empty has the last word
	}
}

// signalProcess signals p unless its pid now belongs to another process.
func signalProcess(p Process, signal syscall.Signal, wholeGroup bool) error {
	handle, err := os.FindProcess(p.PID) // on Linux this pins the process before it is checked
	if err != nil {
		return err
	}
	defer func() { _ = handle.Release() }()
	now, err := readProcess(p.PID)
	if err != nil || !now.Is(p) {
		return os.ErrProcessDone
	}
	if wholeGroup && now.Group == p.Group {
		return syscall.Kill(-p.Group, signal)
	}
	return handle.Signal(signal)
}

// Kill ends the process, unless its pid has been reused since.
func (p Process) Kill() error {
	return signalProcess(p, syscall.SIGKILL, false)
}

// killDescendants ends a tree whose owner is stuck.
func killDescendants() {
	sweep(rootsInKeeper())
}

// sweep kills the processes that isRoot matches and their descendants, where no Tree is there to wait for them.
func sweep(isRoot func(Process) bool) {
	tree := &Tree{isRoot: isRoot}
	deadline := time.Now().Add(10 * time.Second)
	emptyScans := 0
	for emptyScans < 2 && time.Now().Before(deadline) { // a single scan can miss a process that forks and exits under it
		tree.Kill()
		emptyScans++
		if len(tree.liveMembers()) > 0 {
			emptyScans = 0
		}
		time.Sleep(time.Millisecond)
	}
}
