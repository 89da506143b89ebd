package platform

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
)

var systemMeter = sync.OnceValue(func() memoryMeter { return newMemoryMeter("") })

// SystemMemory measures the machine, or the container where that is tighter.
func SystemMemory() (Memory, error) {
	return systemMeter().read()
}

type memoryMeter struct {
	root    string
	cgroups []cgroup
}

// cgroup is a control group with a memory limit that holds this process.
type cgroup struct {
	dir        string
	files      cgroupFiles
	limitBytes uint64
}

type cgroupFiles struct {
	mount, limit, usage, statPrefix string
}

func newMemoryMeter(root string) memoryMeter {
	var buffer [4096]byte
	membership, _ := readSmall(root+"/proc/self/cgroup", buffer[:]) // absent where there are no cgroups
	files, group := memoryCgroup(string(membership))
	meter := memoryMeter{root: root}
	// A container often sees its own group at the mount's top, under a path that only its host has.
	for group != "" {
		dir := path.Join(root, files.mount, group)
		const unlimited = 1 << 62
		if limit, err := readNumber(dir + "/" + files.limit); err == nil && limit < unlimited {
			meter.cgroups = append(meter.cgroups, cgroup{dir, files, limit})
		}
		if group == "/" {
			break
		}
		group = path.Dir(group)
	}
	return meter
}

func memoryCgroup(membership string) (files cgroupFiles, group string) {
	for line := range strings.Lines(membership) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		switch {
		case len(fields) < 3:
		case slices.Contains(strings.Split(fields[1], ","), "memory"):
			return cgroupFiles{"/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"}, path.Join("/", fields[2])
		case fields[1] == "":
			files, group = cgroupFiles{"/sys/fs/cgroup", "memory.max", "memory.current", ""}, path.Join("/", fields[2])
		}
	}
	return files, group
}

func (m memoryMeter) read() (Memory, error) {
	var buffer [512]byte
	info, err := readSmall(m.root+"/proc/meminfo", buffer[:])
	total, hasTotal := namedNumber(info, "MemTotal:")
	free, hasFree := namedNumber(info, "MemAvailable:")
	if !hasTotal || !hasFree {
		return Memory{}, errors.Join(errors.New("/proc/meminfo does not tell the available memory"), err)
	}
	memory := Memory{TotalBytes: total * 1024, FreeBytes: free * 1024}
	for _, group := range m.cgroups {
		used, err := group.usedBytes()
		if err != nil {
			return Memory{}, fmt.Errorf("%s: %w", group.dir, err)
		}
		memory.TotalBytes = min(memory.TotalBytes, group.limitBytes)
		memory.FreeBytes = min(memory.FreeBytes, group.limitBytes-min(used, group.limitBytes))
	}
	return memory, nil
}

// usedBytes leaves out the page cache, which the kernel gives back on demand.
func (c cgroup) usedBytes() (uint64, error) {
	used, err := readNumber(c.dir + "/" + c.files.usage)
	var buffer [8192]byte
	stat, _ := readSmall(c.dir+"/memory.stat", buffer[:])
	for _, name := range []string{"inactive_file ", "active_file "} {
		cache, _ := namedNumber(stat, c.files.statPrefix+name)
		used -= min(cache, used)
	}
	return used, err
}

func readNumber(file string) (uint64, error) {
	var buffer [32]byte
	text, err := readSmall(file, buffer[:])
	number, isNumber := namedNumber(text, "")
	if err == nil && !isNumber {
		err = fmt.Errorf("%q is no number", bytes.TrimSpace(text))
	}
	return number, err
}
