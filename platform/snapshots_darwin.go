package platform

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// macOS has no subreaper: an orphan goes to launchd. So a tree is followed through snapshots of the process table.
// Agents' sandboxes hide that table, and then a snapshot is pieced together from groups and children.

// Guarantees lists what this system can promise.
func Guarantees() []Guarantee {
	_, err := listAll()
	seesAll := err == nil
	seesChildren := seesAll || slices.Contains(listChildren(os.Getppid()), os.Getpid())
	seesMarkers := seesAll && len(environment(os.Getpid())) > 0
	return []Guarantee{
		{"the command and its process group are measured and killed", true},
		{"the children of its live processes are too, also after setsid (a sandbox may hide them)", seesChildren},
		{"an orphan that left the group is found by its session or an environment marker (a sandbox may hide it)", seesMarkers},
		{"an orphan that leaves the session and drops the marker before it is seen is found", false},
		{"an app that the run opens through Launch Services is found", false},
		{"the tree ends when boundrun or its process group is killed (keeper process)", true},
		{"the tree ends when the keeper alone is killed (a sandbox may hide it)", seesAll},
		{"the tree ends when both are killed, as by `killall -9 boundrun`", false},
	}
}

func prepareToFollowTree() error {
	return nil
}

func adoptOrphans() error {
	return nil
}

func commandAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}

// markerName names an environment entry that only the descendants of one front carry.
// Each front has a name of its own, so that a nested run adds to its ancestors' markers.
func markerName() string {
	return fmt.Sprintf("BOUNDRUN_TREE_%d", VisiblePID())
}

func newMarker() string {
	return fmt.Sprintf("%s=%d", markerName(), Self().Start)
}

func keeperEnvironment() []string {
	return append(os.Environ(), newMarker())
}

// rootsInKeeper matches the processes from which all of the tree descends.
func rootsInKeeper() func(Process) bool {
	self, _ := readProcess(os.Getpid())
	return rootsOf(self, markerName()+"="+os.Getenv(markerName()))
}

// rootsInFront does so once the keeper has died.
func rootsInFront(keeper Process) func(Process) bool {
	return rootsOf(keeper, newMarker())
}

// rootsOf matches the keeper's children, its session, and the orphans that carry the marker.
func rootsOf(keeper Process, marker string) func(Process) bool {
	hasMarker := !strings.HasSuffix(marker, "=")
	return func(p Process) bool {
		if keeper.PID == 0 || p.PID == keeper.PID || p.Start < keeper.Start {
			return false
		}
		if p.Parent == keeper.PID {
			return true
		}
		if session, err := unix.Getsid(p.PID); err == nil && session == keeper.PID {
			return true
		}
		// Whoever has a live parent is found, or not, through it.
		return hasMarker && isOrphan(p) && slices.Contains(environment(p.PID), marker)
	}
}

// Empty reports whether no process of the tree is left. One scan can miss a process that forks and exits under it.
func (t *Tree) Empty() bool {
	for range 2 {
		if members, err := t.Members(); err != nil || len(members) > 0 {
			return false
		}
	}
	return true
}

func listProcesses() ([]Process, error) {
	if all, err := listAll(); err == nil {
		return all, nil
	}
	self := Self()
	return listRelatives(append(pidsOf(Ancestors(self)), self.PID), nil)
}

// processTable remembers no process here: one call lists them all.
type processTable struct{}

// snapshot returns the given members as they are now, and every process that may have joined them.
func (processTable) snapshot(members []Process, commandPIDs []int) ([]Process, error) {
	if all, err := listAll(); err == nil {
		return all, nil
	}
	// A group outlives its leader, and so leads to the orphans of a member that has ended.
	groups := slices.Clone(commandPIDs)
	for _, member := range members {
		groups = append(groups, member.Group)
	}
	return listRelatives(append(pidsOf(members), os.Getpid()), groups)
}

// listRelatives gives the named processes and groups, and all that can be reached from them through children and groups.
func listRelatives(pids, groups []int) ([]Process, error) {
	var found []Process
	seenPIDs := make(map[int]bool)
	seenGroups := make(map[int]bool)
	for len(pids) > 0 || len(groups) > 0 {
		reached := readProcesses(pids)
		for _, group := range groups {
			if seenGroups[group] {
				continue
			}
			seenGroups[group] = true
			inGroup, err := listGroup(group)
			if err != nil {
				return nil, fmt.Errorf("cannot list processes: %w", err)
			}
			reached = append(reached, inGroup...)
		}
		pids = nil
		groups = nil
		for _, p := range reached {
			if !seenPIDs[p.PID] {
				seenPIDs[p.PID] = true
				found = append(found, p)
				pids = append(pids, listChildren(p.PID)...)
				groups = append(groups, p.Group)
			}
		}
	}
	return found, nil
}
