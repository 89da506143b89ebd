package platform

import (
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"
)

// SystemMemory measures the machine.
func SystemMemory() (Memory, error) {
	memory, err := mem.VirtualMemory()
	if err != nil {
		return Memory{}, err
	}
	return Memory{TotalBytes: memory.Total, FreeBytes: memory.Available}, nil
}

// memoryCounters is PROCESS_MEMORY_COUNTERS.
type memoryCounters struct {
	size, _                    uint32
	peakWorkingSet, workingSet uintptr
	_                          [4]uintptr
	private, _                 uintptr
}

var getProcessMemoryInfo = windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")

// readCounters gives zeros for a process that has just ended.
func readCounters(handle windows.Handle) memoryCounters {
	counters := memoryCounters{size: uint32(unsafe.Sizeof(memoryCounters{}))}
	_, _, _ = getProcessMemoryInfo.Call(uintptr(handle), uintptr(unsafe.Pointer(&counters)), uintptr(counters.size))
	return counters
}

func withProcess(pid int, access uint32, use func(windows.Handle) error) error {
	handle, err := windows.OpenProcess(access|windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	return use(handle)
}

func readProcess(pid int) (Process, error) {
	p := Process{PID: pid}
	err := withProcess(pid, 0, func(handle windows.Handle) error {
		var created, exited, kernel, user windows.Filetime
		if err := windows.GetProcessTimes(handle, &created, &exited, &kernel, &user); err != nil {
			return err
		}
		p.Start, p.Dead = ticks(created), ticks(exited) != 0
		p.CPU = time.Duration(ticks(kernel)+ticks(user)) * 100 * time.Nanosecond
		p.Bytes = uint64(readCounters(handle).workingSet)
		var name [1024]uint16
		length := uint32(len(name))
		if windows.QueryFullProcessImageName(handle, 0, &name[0], &length) == nil {
			p.Name = filepath.Base(windows.UTF16ToString(name[:length]))
		}
		return nil
	})
	return p, err
}

func ticks(t windows.Filetime) uint64 {
	return uint64(t.HighDateTime)<<32 | uint64(t.LowDateTime)
}

// measure has nothing to add: readProcess takes the measurements.
func measure(members []Process) []Process {
	return members
}

// ExactBytes gives the members' memory without shared pages: a working set counts up to the private commit.
func ExactBytes(members []Process) uint64 {
	var total uint64
	for _, p := range members {
		_ = withProcess(p.PID, 0, func(handle windows.Handle) error { // one that has ended holds nothing
			counters := readCounters(handle)
			if counters.private == 0 { // as under Wine
				counters.private = counters.workingSet
			}
			total += uint64(min(counters.workingSet, counters.private))
			return nil
		})
	}
	return total
}

// KillProgram ends one process that Programs listed, unless its pid has been reused since.
func KillProgram(p Program) error {
	return withProcess(p.PID, windows.PROCESS_TERMINATE, func(handle windows.Handle) error {
		if now, err := readProcess(p.PID); err != nil || now.Start != p.Start {
			return os.ErrProcessDone
		}
		return windows.TerminateProcess(handle, killedCode)
	})
}

func arguments(p *process.Process) []string {
	line, err := p.Cmdline()
	if err != nil || line == "" {
		return nil
	}
	args, _ := windows.DecomposeCommandLine(line)
	return args
}

func runsAsUser(p *process.Process) bool {
	same := false
	_ = withProcess(int(p.Pid), 0, func(handle windows.Handle) error { // one that cannot be asked is not ours
		var token windows.Token
		if err := windows.OpenProcessToken(handle, windows.TOKEN_QUERY, &token); err != nil {
			return err
		}
		defer token.Close()
		theirs, err := token.GetTokenUser()
		if err != nil {
			return err
		}
		ours, err := windows.GetCurrentProcessToken().GetTokenUser()
		same = err == nil && theirs.User.Sid.Equals(ours.User.Sid)
		return err
	})
	return same
}

func parentOf(p Process) int {
	parent, _ := (&process.Process{Pid: int32(p.PID)}).Ppid()
	return int(parent)
}
