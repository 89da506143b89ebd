package platform

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// killedCode is what a killed process exits with. Closing the job alone would give 0.
const killedCode = 137

// job is a job object that holds one command and all its descendants, and kills them when it is closed.
type job struct {
	handle     windows.Handle
	commandPID int
}

func newJob() (*job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("cannot create a job object: %w", err)
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
		windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	var pinner runtime.Pinner // the call takes a bare address, which must not move with the stack
	pinner.Pin(&limits)
	defer pinner.Unpin()
	_, err = windows.SetInformationJobObject(handle, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		closeHandle(handle)
		return nil, fmt.Errorf("cannot set up a job object: %w", err)
	}
	return &job{handle: handle}, nil
}

// members lists the job's processes, up to a number that no run reaches before its memory cap. One that is ending is
// Dead. It leaves out console hosts, which only serve other members and end with them.
func (j *job) members() ([]Process, error) {
	var list struct { // JOBOBJECT_BASIC_PROCESS_ID_LIST
		assigned, listed uint32
		pids             [8192]uintptr
	}
	var pinner runtime.Pinner
	pinner.Pin(&list)
	defer pinner.Unpin()
	err := windows.QueryInformationJobObject(j.handle, windows.JobObjectBasicProcessIdList,
		uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil)
	if err != nil && !errors.Is(err, windows.ERROR_MORE_DATA) {
		return nil, fmt.Errorf("cannot list the job's processes: %w", err)
	}
	var members []Process
	for _, pid := range list.pids[:list.listed] {
		p, err := readProcess(int(pid))
		p.Dead = p.Dead || err != nil
		p.Group = j.commandPID
		if !strings.EqualFold(p.Name, "conhost.exe") {
			members = append(members, p)
		}
	}
	return members, nil
}
