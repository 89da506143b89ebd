package platform

import (
	"errors"
	"fmt"
	"sync"
)

const kilobyte = 1024

var ownMemoryCgroups = sync.OnceValue(func() []memoryCgroup { return memoryCgroups("") })

// SystemMemory measures the machine, or the container where that is tighter.
func SystemMemory() (Memory, error) {
	return measureMemory(readKernelFile("/proc/meminfo"), ownMemoryCgroups())
}

// memoryCgroup is a control group with a memory limit that holds this process.
type memoryCgroup struct {
	limitBytes          uint64
	usageFile, statFile string
	statPrefix          string // before the labels in statFile
}

// memoryCgroups takes a root that is empty except in tests.
func memoryCgroups(root string) []memoryCgroup {
	dirs, version := cgroupDirs(root, "memory")
	limitName, usageName, statPrefix := "/memory.max", "/memory.current", ""
	if version == 1 {
		limitName, usageName, statPrefix = "/memory.limit_in_bytes", "/memory.usage_in_bytes", "total_"
	}
	var groups []memoryCgroup
	for _, dir := range dirs {
		const unlimited = 1 << 62
		if limit, found := readNumber(dir+limitName, ""); found && limit < unlimited {
			groups = append(groups, memoryCgroup{limit, dir + usageName, dir + "/memory.stat", statPrefix})
		}
	}
	return groups
}

func measureMemory(meminfo string, groups []memoryCgroup) (Memory, error) {
	total, hasTotal := numberAfter(meminfo, "MemTotal:")
	free, hasFree := numberAfter(meminfo, "MemAvailable:")
	if !hasTotal || !hasFree {
		return Memory{}, errors.New("/proc/meminfo does not tell the available memory")
	}
	memory := Memory{TotalBytes: total * kilobyte, FreeBytes: free * kilobyte}
	for _, group := range groups {
		used, found := readNumber(group.usageFile, "")
		if !found {
			return Memory{}, fmt.Errorf("%s does not tell the memory in use", group.usageFile)
		}
		stat := readKernelFile(group.statFile)
		for _, label := range []string{"inactive_file ", "active_file "} { // page cache, which the kernel gives back on demand
			cache, _ := numberAfter(stat, group.statPrefix+label)
			used -= min(cache, used)
		}
		memory.TotalBytes = min(memory.TotalBytes, group.limitBytes)
		memory.FreeBytes = min(memory.FreeBytes, group.limitBytes-min(used, group.limitBytes))
	}
	return memory, nil
}

// measure has nothing to add: readProcess takes the measurements.
func measure(processes []Process) []Process {
	return processes
}

// ExactBytes gives the members' memory with shared pages counted once. It costs about 9 ms per GB.
func ExactBytes(members []Process) uint64 {
	var total uint64
	for _, p := range members {
		if share, found := readNumber(procDir(p.PID)+"/smaps_rollup", "Pss:"); found {
			total += share * kilobyte
		} else if now, err := readProcess(p.PID); err == nil {
			total += now.Bytes // a process that hides its pages is taken at its resident size
		}
	}
	return total
}
