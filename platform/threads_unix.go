//go:build unix

package platform

import (
	"os"
	"runtime"
	"sync"
	"time"
)

// A keeper starts on one core, since in a short run a second thread costs more to wake than it saves.
// The leading zero tells that setting from the caller's own, which the commands must inherit.
const coresVariable, oneCore = "GOMAXPROCS", "01"

// RestoreThreads lets the keeper use several cores now, for parallel work before any command has started.
// Otherwise it stays on one core until a command has run for 100 ms.
func RestoreThreads() {
	const most = 4
	runtime.GOMAXPROCS(max(min(runtime.NumCPU(), most, affordableThreads()-blockingCalls), 1))
}

func onOneCore(env []string) []string {
	if _, set := os.LookupEnv(coresVariable); set {
		return env
	}
	return append(env, coresVariable+"="+oneCore)
}

// The Go runtime dies when it cannot start a thread, and a run may use up the limit on processes, which threads
// count against. But the runtime reuses the threads that it has. So both processes start theirs ahead of need.

// blockingCalls is how many system calls a keeper may wait in at once: for children, and for outputs and logs.
const blockingCalls = 8

var knownProcessLimit = sync.OnceValue(processLimit)

// affordableThreads leaves most of a low limit to the run.
func affordableThreads() int {
	const plenty = 64
	return int(min(knownProcessLimit()/4, plenty))
}

// beforeProcessesRunOut calls reserve at once under a low limit. Otherwise a short run is spared the cost.
func beforeProcessesRunOut(reserve func()) {
	const delay = 100 * time.Millisecond
	const startedDuringDelay = 4096 // more than a fork bomb manages
	if knownProcessLimit() < startedDuringDelay {
		reserve()
	} else {
		time.AfterFunc(delay, reserve)
	}
}

var reserveKeeperThreads = sync.OnceFunc(func() {
	catchOwnSignals()
	RestoreThreads()
	startIdleThreads(runtime.GOMAXPROCS(0) + blockingCalls)
})

func reserveFrontThreads() {
	runtime.GOMAXPROCS(1)
	startIdleThreads(2)
}

// startIdleThreads makes the runtime have that many threads to spare, by holding them all at once.
func startIdleThreads(count int) {
	count = min(count, affordableThreads())
	var held, released sync.WaitGroup
	held.Add(count)
	for range count {
		released.Go(func() {
			runtime.LockOSThread()
			defer runtime.UnlockOSThread()
			held.Done()
			held.Wait()
		})
	}
	released.Wait()
}
