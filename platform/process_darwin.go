package platform

import (
	"math"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

func listAll() ([]Process, error) {
	entries, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	return processesOf(entries), err
}

func listGroup(group int) ([]Process, error) {
	entries, err := unix.SysctlKinfoProcSlice("kern.proc.pgrp", group)
	return processesOf(entries), err
}

// listChildren gives no pids where a sandbox forbids it.
func listChildren(parent int) []int {
	list := procListChildPIDs()
	if list == nil {
		return nil
	}
	const most, pidBytes = 4096, 4
	buffer := make([]int32, most)
	count := list(int32(parent), &buffer[0], most*pidBytes)
	var children []int
	for _, pid := range buffer[:min(max(count, 0), most)] {
		if pid != 0 {
			children = append(children, int(pid))
		}
	}
	return children
}

// procListChildPIDs binds proc_listchildpids, for which neither x/sys nor gopsutil has a wrapper.
var procListChildPIDs = sync.OnceValue(func() (list func(parent int32, buffer *int32, bufferBytes int32) int32) {
	if address, err := purego.Dlsym(purego.RTLD_DEFAULT, "proc_listchildpids"); err == nil {
		purego.RegisterFunc(&list, address)
	}
	return list
})

func isOrphan(p Process) bool {
	const launchd = 1
	return p.Parent == launchd
}

func readProcess(pid int) (Process, error) {
	entry, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil {
		return Process{}, err
	}
	return processOf(entry), nil
}

func processesOf(entries []unix.KinfoProc) []Process {
	processes := make([]Process, len(entries))
	for i := range entries {
		processes[i] = processOf(&entries[i])
	}
	return processes
}

func processOf(entry *unix.KinfoProc) Process {
	const zombie = 5 // SZOMB in sys/proc.h
	return Process{
		PID:             int(entry.Proc.P_pid),
		Parent:          int(entry.Eproc.Ppid),
		Group:           int(entry.Eproc.Pgid),
		Start:           uint64(entry.Proc.P_starttime.Nano() / int64(time.Microsecond)),
		Name:            unix.ByteSliceToString(entry.Proc.P_comm[:]),
		Dead:            entry.Proc.P_stat == zombie,
		foregroundGroup: int(entry.Eproc.Tpgid),
	}
}

func arguments(pid int) []string {
	args, _ := details(pid).CmdlineSlice() // another user's are hidden
	return args
}

func runsAsUser(pid int) bool {
	entry, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && int(entry.Eproc.Ucred.Uid) == os.Geteuid()
}

func ignoresSignal(pid int, signal syscall.Signal) bool {
	entry, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	return err == nil && entry.Proc.P_sigignore&(1<<(signal-1)) != 0
}

// processLimit is no limit: macOS does not count threads as processes.
func processLimit() uint64 {
	return math.MaxUint64
}
