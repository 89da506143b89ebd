package supervise

import (
	"context"
	"slices"
	"syscall"
	"time"

	"boundrun/platform"
)

// How long the processes that outlive the last command are given, by what they are.
const (
	// A helper such as `tee` finishes the work that the command left it.
	helperGrace = 100 * time.Millisecond
	// After `godot &` on a loaded machine, the shell's child has yet to become the engine.
	startingGrace = time.Second
	// A worker may have been told to end by the script's last line, and be tearing down a tree of its own.
	workerGrace = terminateGrace + 500*time.Millisecond

	// A process that has used less of the processor than this may be on its way to another program.
	startingCPU = 50 * time.Millisecond
	// No more workers than this are followed, and no more processes are examined in one scan.
	mostWorkers = 256
)

// worker is a process that does the run's work, and was seen after the last command had exited.
type worker struct {
	platform.Program
	ancestors []platform.Process // at that time
}

// findLeftovers gives what outlives the last command a moment to end, and sorts the rest into Unfinished and Swept.
func (r *run) findLeftovers(ctx context.Context) {
	var strays []platform.Process
	var workers []worker
	began := time.Now()
	wasOver := false
	poll(workerGrace, func() bool {
		if r.tree.Empty() {
			strays = nil
			return true
		}
		strays = r.strays()
		workers = r.addWorkers(workers, strays)
		over := time.Since(began) >= r.grace(strays, workers)
		confirmed := over && wasOver // one scan can miss a process that forks and exits under it, as setsid does
		wasOver = over
		return confirmed || ctx.Err() != nil || r.overCap()
	})
	r.collectExits()

	if r.job.IsWorker != nil {
		exits := r.tree.OrphanExits()
		workers = r.addUnseenWorkers(workers, exits)
		r.result.Unfinished = unfinished(workers, strays, exits)
		r.result.WorkerFailed = slices.ContainsFunc(workers, func(w worker) bool { return isFailure(exits[w.PID].Code) })
	}
	r.result.Swept = slices.DeleteFunc(strays, func(p platform.Process) bool { return isWorker(workers, p.PID) })
}

// strays lists the members that do not stem from a server.
func (r *run) strays() []platform.Process {
	members, _ := r.tree.Members()
	servers := r.started[:len(r.started)-1]
	cameEarlier := platform.Among(r.fromServers) // which is all that tells of one that has left its group and its parent
	fromServers := platform.Descendants(members, func(p platform.Process) bool {
		return cameEarlier(p) || slices.ContainsFunc(servers, func(c *child) bool { return p.Group == c.pid })
	})
	return slices.DeleteFunc(members, platform.Among(fromServers))
}

func (r *run) grace(strays []platform.Process, workers []worker) time.Duration {
	atWork := func(p platform.Process) bool { return isWorker(workers, p.PID) }
	starting := func(p platform.Process) bool { return p.Runnable && p.CPU < startingCPU }
	hasServers := len(r.started) > 1
	switch {
	case len(strays) == 0 && hasServers:
		return 0
	case slices.ContainsFunc(strays, atWork):
		return workerGrace
	case r.job.IsWorker != nil && slices.ContainsFunc(strays, starting):
		return startingGrace
	default:
		return helperGrace
	}
}

// addWorkers examines the other strays at every scan, since each may have become another program.
func (r *run) addWorkers(workers []worker, strays []platform.Process) []worker {
	if r.job.IsWorker == nil {
		return nil
	}
	for _, p := range strays[:min(len(strays), mostWorkers)] {
		if known := indexOf(workers, p.PID); known >= 0 {
			workers[known].Process = p // its name changes when nohup or setsid becomes the engine
			continue
		}
		r.tree.RecordExit(p)
		program := platform.Describe(p)
		if len(workers) < mostWorkers && len(program.Args) > 0 && r.job.IsWorker(program) {
			workers = append(workers, worker{Program: program, ancestors: platform.Ancestors(p)})
		}
	}
	return workers
}

// addUnseenWorkers adds those that began and ended between two scans. Their only argument is the start of their name.
func (r *run) addUnseenWorkers(workers []worker, exits map[int]platform.Exit) []worker {
	for pid, exit := range exits {
		program := platform.Program{Process: platform.Process{PID: pid, Name: exit.Name}, Args: []string{exit.Name}}
		if exit.Name != "" && !isWorker(workers, pid) && r.job.IsWorker(program) {
			workers = append(workers, worker{Program: program})
		}
	}
	return workers
}

func isWorker(workers []worker, pid int) bool {
	return indexOf(workers, pid) >= 0
}

func indexOf(workers []worker, pid int) int {
	return slices.IndexFunc(workers, func(w worker) bool { return w.PID == pid })
}

// unfinished picks the workers that are still alive, or have ended in a way that nobody has looked at and that may be a failure.
func unfinished(workers []worker, alive []platform.Process, exits map[int]platform.Exit) []platform.Program {
	// The code of a worker goes to its parent, if that is still there.
	answersForIt := func(ancestor platform.Process) bool {
		return isWorker(workers, ancestor.PID) || wasKilled(exits[ancestor.PID].Code)
	}
	var programs []platform.Program
	for _, w := range workers {
		exit, known := exits[w.PID]
		answeredFor := !slices.ContainsFunc(alive, w.Is) && slices.ContainsFunc(w.ancestors, answersForIt)
		if isFailure(exit.Code) || (!known && !answeredFor) {
			programs = append(programs, w.Program)
		}
	}
	return programs
}

func isFailure(code int) bool {
	return code != 0 && !wasKilled(code)
}

// wasKilled recognises the exit code of a process that was told to end, as opposed to one that failed or crashed.
func wasKilled(code int) bool {
	const afterSignal = 128
	told := []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGKILL, syscall.SIGTERM}
	return slices.Contains(told, syscall.Signal(code-afterSignal))
}
