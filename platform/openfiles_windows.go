package platform

import (
	"errors"
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// handleEntry is SYSTEM_HANDLE_TABLE_ENTRY_INFO_EX.
type handleEntry struct {
	_, pid uintptr
	handle windows.Handle
	access uint32
	_      [3]uint32
}

// FilesOpenForWriting gives the paths of the regular files that the processes have open for writing.
func FilesOpenForWriting(processes []Process) (paths []string, err error) {
	handles, err := systemHandles()
	for _, entry := range handles {
		mayWrite := entry.access&(windows.FILE_WRITE_DATA|windows.FILE_APPEND_DATA) != 0
		if !mayWrite || !slices.ContainsFunc(processes, func(p Process) bool { return uintptr(p.PID) == entry.pid }) {
			continue
		}
		path := pathOf(entry)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
	}
	return paths, err
}

func systemHandles() ([]handleEntry, error) {
	const wordBytes, headerWords = uint32(unsafe.Sizeof(uintptr(0))), 2
	for size := uint32(1 << 20); ; size += size / 4 { // the table may grow between the calls
		table := make([]uintptr, size/wordBytes+1)
		err := windows.NtQuerySystemInformation(windows.SystemExtendedHandleInformation, unsafe.Pointer(&table[0]), size, &size)
		if err == nil {
			return unsafe.Slice((*handleEntry)(unsafe.Pointer(&table[headerWords])), table[0]), nil
		}
		if !errors.Is(err, windows.STATUS_INFO_LENGTH_MISMATCH) {
			return nil, err
		}
		size = max(size, uint32(len(table))*wordBytes)
	}
}

// pathOf is empty for a handle that is not on a disk, or is gone.
func pathOf(entry handleEntry) string {
	owner, err := openProcess(int(entry.pid), windows.PROCESS_DUP_HANDLE)
	if err != nil {
		return ""
	}
	defer closeHandle(owner)
	var file windows.Handle
	if windows.DuplicateHandle(owner, entry.handle, windows.CurrentProcess(), &file, 0, false, windows.DUPLICATE_SAME_ACCESS) != nil {
		return ""
	}
	defer closeHandle(file)
	// Asking a pipe for its name can block for ever.
	if kind, _ := windows.GetFileType(file); kind != windows.FILE_TYPE_DISK {
		return ""
	}
	path := make([]uint16, windows.MAX_LONG_PATH)
	_, _ = windows.GetFinalPathNameByHandle(file, &path[0], uint32(len(path)), 0)
	return strings.TrimPrefix(strings.Replace(windows.UTF16ToString(path), `\\?\UNC\`, `\\`, 1), `\\?\`)
}
