package platform

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// ownExecutable names the running binary, even after an upgrade has replaced its file.
func ownExecutable() (string, error) {
	return "/proc/self/exe", nil
}

// nameKeeper gives the keeper a name that `pkill -9 boundrun` does not match, so that it lives to clean up.
func nameKeeper() {
	if fd, err := syscall.Open("/proc/self/comm", syscall.O_WRONLY|syscall.O_CLOEXEC, 0); err == nil {
		_, _ = syscall.Write(fd, []byte(KeeperName))
		_ = syscall.Close(fd)
	}
}

// processLimit is the number of processes and threads at which this process could start no more threads.
func processLimit() uint64 {
	limit := unix.Rlimit{Cur: unix.RLIM_INFINITY}
	_ = unix.Getrlimit(unix.RLIMIT_NPROC, &limit)
	lowest := limit.Cur
	dirs, _ := cgroupDirs("", "pids")
	for _, dir := range dirs {
		if most, found := readNumber(dir+"/pids.max", ""); found {
			lowest = min(lowest, most)
		}
	}
	return lowest
}
