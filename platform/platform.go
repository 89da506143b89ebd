// Package platform holds the differences between systems: how a process tree is started, measured and
// killed, how much memory is free, and how boundrun learns that it must stop. How the engine itself
// differs from one system to the next is known below internal/.
//
// Each system provides the same Tree. On Linux this process is a subreaper, so that every descendant
// stays below it. Windows has job objects. On macOS, descendants are followed from snapshots of the process table.
//
// On Unix, boundrun is two processes. The front is the one that the caller started. It starts the keeper, which
// does all the work in a session of its own, so that whichever of them is killed, the other ends the tree.
package platform

import "os"

// Command is a program to start in a Tree.
type Command struct {
	Path                  string
	Args                  []string // starting with the program's name
	Dir                   string
	Env                   []string
	Stdin, Stdout, Stderr *os.File
}

// Exit is how a process ended.
type Exit struct {
	PID       int
	Name      string // of an orphan, where the system tells it
	Code      int    // 128+n after signal n
	Crash     string // names the signal or Windows status, if it did not exit by itself
	PeakBytes uint64
}

// rememberedExits bounds Tree.OrphanExits.
const rememberedExits = 1024

// Memory is the size of the machine, or of the container where that is tighter, and what is left of it.
type Memory struct {
	TotalBytes, FreeBytes uint64
}

// Guarantee is a promise about stray processes, and whether this system keeps it.
type Guarantee struct {
	Text  string
	Holds bool
}
