package platform

import (
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"
)

var kernel32 = windows.NewLazySystemDLL("kernel32.dll")

func openProcess(pid int, extraAccess uint32) (windows.Handle, error) {
	return windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION|extraAccess, false, uint32(pid))
}

// openExactly opens p unless its pid has passed to another process.
func openExactly(p Process, extraAccess uint32) (windows.Handle, error) {
	handle, err := openProcess(p.PID, extraAccess)
	if err != nil {
		return 0, err
	}
	if now, err := readHandle(p.PID, handle); err != nil || now.Start != p.Start {
		closeHandle(handle)
		return 0, os.ErrProcessDone
	}
	return handle, nil
}

// Kill ends the process, unless its pid has been reused since.
func (p Process) Kill() error {
	return terminate(p, killedCode)
}

func terminate(p Process, code int) error {
	handle, err := openExactly(p, windows.PROCESS_TERMINATE)
	if err != nil {
		return err
	}
	defer closeHandle(handle)
	return windows.TerminateProcess(handle, uint32(code))
}

func closeHandle(handle windows.Handle) {
	_ = windows.CloseHandle(handle)
}

func listProcesses() ([]Process, error) {
	pids, err := process.Pids()
	return readProcesses(pids), err
}

func readProcess(pid int) (Process, error) {
	handle, err := openProcess(pid, 0)
	if err != nil {
		return Process{}, err
	}
	defer closeHandle(handle)
	return readHandle(pid, handle)
}

func readHandle(pid int, handle windows.Handle) (Process, error) {
	var created, exited, kernel, user windows.Filetime
	if err := windows.GetProcessTimes(handle, &created, &exited, &kernel, &user); err != nil {
		return Process{}, err
	}
	const tick = 100 * time.Nanosecond
	return Process{
		PID:    pid,
		Parent: parentPID(handle),
		Start:  ticks(created),
		Name:   imageName(handle),
		Dead:   ticks(exited) != 0,
		Bytes:  readCounters(handle).bytes(),
		CPU:    time.Duration(ticks(kernel)+ticks(user)) * tick,
	}, nil
}

func ticks(t windows.Filetime) uint64 {
	return uint64(t.HighDateTime)<<32 | uint64(t.LowDateTime)
}

// parentPID gives the creator's pid, which may since have passed to another process.
func parentPID(handle windows.Handle) int {
	var info windows.PROCESS_BASIC_INFORMATION
	_ = windows.NtQueryInformationProcess(handle, windows.ProcessBasicInformation, unsafe.Pointer(&info), uint32(unsafe.Sizeof(info)), nil)
	return int(info.InheritedFromUniqueProcessId)
}

// imageName asks for the kernel's form of the path, the only one that is still known after the process has ended.
func imageName(handle windows.Handle) string {
	const nativeForm = 1 // PROCESS_NAME_NATIVE
	var path [1024]uint16
	length := uint32(len(path))
	if windows.QueryFullProcessImageName(handle, nativeForm, &path[0], &length) != nil {
		return ""
	}
	return filepath.Base(windows.UTF16ToString(path[:length]))
}

// arguments splits the command line as programs do; gopsutil would split it at every space.
func arguments(pid int) []string {
	line, err := details(pid).Cmdline()
	if err != nil || line == "" {
		return nil
	}
	args, _ := windows.DecomposeCommandLine(line)
	return args
}

// runsAsUser is false for a process that cannot be asked.
func runsAsUser(pid int) bool {
	handle, err := openProcess(pid, 0)
	if err != nil {
		return false
	}
	defer closeHandle(handle)
	var token windows.Token
	if windows.OpenProcessToken(handle, windows.TOKEN_QUERY, &token) != nil {
		return false
	}
	defer token.Close()
	theirs, err := token.GetTokenUser()
	if err != nil {
		return false
	}
	ours, err := windows.GetCurrentProcessToken().GetTokenUser()
	return err == nil && theirs.User.Sid.Equals(ours.User.Sid)
}
