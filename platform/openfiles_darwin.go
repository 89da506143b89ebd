package platform

import (
	"errors"
	"os"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// descriptorInfo is proc_fdinfo of sys/proc_info.h.
type descriptorInfo struct {
	number int32
	_      uint32
}

// openFileInfo is vnode_fdinfowithpath.
type openFileInfo struct {
	openFlags uint32
	_         [172]byte
	path      [1024]byte
}

// fileCalls are those of libproc, for which neither x/sys nor gopsutil has a wrapper.
type fileCalls struct {
	list     func(pid, flavor int32, unused uint64, buffer *descriptorInfo, bufferBytes int32) int32
	describe func(pid, descriptor, flavor int32, buffer *openFileInfo, bufferBytes int32) int32
}

var bindFileCalls = sync.OnceValue(func() (calls fileCalls) {
	purego.RegisterLibFunc(&calls.list, purego.RTLD_DEFAULT, "proc_pidinfo")
	purego.RegisterLibFunc(&calls.describe, purego.RTLD_DEFAULT, "proc_pidfdinfo")
	return calls
})

// FilesOpenForWriting gives the paths of the regular files that the processes have open for writing.
func FilesOpenForWriting(processes []Process) (paths []string, err error) {
	const (
		listDescriptors = 1 // PROC_PIDLISTFDS
		withPath        = 2 // PROC_PIDFDVNODEPATHINFO
		forWriting      = 2 // FWRITE
		entryBytes      = int32(unsafe.Sizeof(descriptorInfo{}))
	)
	calls := bindFileCalls()
	descriptors := make([]descriptorInfo, 1<<14)
	for _, p := range processes {
		filled := calls.list(int32(p.PID), listDescriptors, 0, &descriptors[0], int32(len(descriptors))*entryBytes)
		if filled <= 0 && p.Alive() {
			return nil, errors.New("cannot list the open files of " + p.String())
		}
		for _, descriptor := range descriptors[:max(filled, 0)/entryBytes] {
			var file openFileInfo // stays zero for a pipe or a socket
			calls.describe(int32(p.PID), descriptor.number, withPath, &file, int32(unsafe.Sizeof(file)))
			path := unix.ByteSliceToString(file.path[:])
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && file.openFlags&forWriting != 0 {
				paths = append(paths, path)
			}
		}
	}
	return paths, nil
}
