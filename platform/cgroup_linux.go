package platform

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// cgroupDirs lists the folders of the control groups that hold this process for one controller, the innermost first.
// Some may not exist: a container often sees its own group at the mount's top, under a path that only its host has.
// root is empty except in tests.
func cgroupDirs(root, controller string) (dirs []string, version int) {
	mount, group, version := root+"/sys/fs/cgroup", "", 2
	for line := range strings.Lines(readKernelFile(root + "/proc/self/cgroup")) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		controllers, name, _ := strings.Cut(rest, ":")
		if slices.Contains(strings.Split(controllers, ","), controller) { // version 1 has taken the controller
			mount, group, version = path.Join(mount, controller), name, 1
			break
		}
		if controllers == "" {
			group = name
		}
	}
	for group = path.Join("/", group); group != "/"; group = path.Dir(group) {
		dirs = append(dirs, mount+group)
	}
	return append(dirs, mount), version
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
