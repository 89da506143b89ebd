package platform

import (
	"os"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// Some sandboxes make a PID namespace and keep the host's /proc. There every process has two numbers: the pid
// that system calls take, and the one under which /proc lists it. A Process always holds the first kind.

// PIDSpace names the space in which this process's pids and start times have their meaning: this boot of this
// machine, and this PID namespace. A Process from another space says nothing about any process here.
func PIDSpace() string {
	return pidSpace()
}

var pidSpace = sync.OnceValue(func() string {
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	return strings.TrimSpace(readKernelFile("/proc/sys/kernel/random/boot_id")) + "/" + namespace
})

// namespaceDepth counts the PID namespaces from that of /proc down to this process's own. It is 0 nearly everywhere.
var namespaceDepth = sync.OnceValue(func() int {
	status := readKernelFile("/proc/self/status")
	if pids := wordsAfter(status, "NSpid:"); len(pids) > 0 {
		return len(pids) - 1
	}
	// Imitations of Linux have no such line.
	if pid, _ := numberAfter(status, "Pid:"); int(pid) != os.Getpid() {
		return 1
	}
	return 0
})

// procDir gives the folder of the process with that pid. For one that is gone, the folder does not exist.
func procDir(pid int) string {
	return "/proc/" + strconv.Itoa(procPID(pid))
}

// procPID gives the number under which /proc lists the process with that pid, or 0.
func procPID(pid int) int {
	if namespaceDepth() == 0 {
		return pid
	}
	fd, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return 0
	}
	listedAs, _ := readNumber("/proc/self/fdinfo/"+strconv.Itoa(fd), "Pid:")
	_ = unix.Close(fd)
	return int(listedAs)
}

// localPID gives the pid of the process that /proc lists under that number, or 0 if it has none in this namespace.
func localPID(listedAs int) int {
	if namespaceDepth() == 0 {
		return listedAs
	}
	pid := localID(readKernelFile("/proc/"+strconv.Itoa(listedAs)+"/status"), "NSpid:")
	if pid == 0 || procPID(pid) != listedAs { // it may be of another namespace that is as deep
		return 0
	}
	return pid
}

// localID picks this namespace's number from a line of a status file that has one for each depth.
func localID(status, label string) int {
	ids := wordsAfter(status, label)
	if len(ids) <= namespaceDepth() {
		return 0
	}
	id, _ := strconv.Atoi(ids[namespaceDepth()])
	return id
}

// withLocalIDs translates the numbers that were read from a process's folder.
func withLocalIDs(p Process, dir string) Process {
	if namespaceDepth() == 0 {
		return p
	}
	status := readKernelFile(dir + "/status")
	p.Parent = localPID(p.Parent)
	p.Group = localID(status, "NSpgid:")
	p.Session = localID(status, "NSsid:")
	return p
}

// PathOf gives the way to the file that a process means by an absolute path, which in a container may be another.
// Where the system will not tell, that is the path itself.
func PathOf(p Process, path string) string {
	root := procDir(p.PID) + "/root"
	if _, err := os.Stat(root); err != nil {
		return path
	}
	return root + path
}
