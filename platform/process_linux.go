package platform

import (
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
)

func listPIDs() ([]int, error) {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil, err
	}
	defer proc.Close()
	names, err := proc.Readdirnames(0)
	pids := make([]int, 0, len(names))
	for _, name := range names {
		listedAs, _ := strconv.Atoi(name)
		if pid := localPID(listedAs); pid != 0 {
			pids = append(pids, pid)
		}
	}
	if !slices.Contains(pids, os.Getpid()) {
		return nil, errors.New("/proc does not list this process")
	}
	return pids, err
}

func readProcess(pid int) (Process, error) {
	dir := procDir(pid)
	p, err := readStat(dir)
	if err != nil {
		return Process{}, err
	}
	p.PID = pid
	isKernelThread := p.Session == 0
	if p.Bytes == 0 && !p.Dead && !isKernelThread {
		p.Bytes = bytesOfOtherThreads(dir)
	}
	return withLocalIDs(p, dir), nil
}

// bytesOfOtherThreads measures a process whose first thread has ended. That one then shows no memory.
func bytesOfOtherThreads(dir string) uint64 {
	threads, _ := os.ReadDir(dir + "/task")
	var size uint64
	for _, thread := range threads[:min(len(threads), 2)] { // at most one of any two is the first
		p, _ := readStat(dir + "/task/" + thread.Name())
		size = max(size, p.Bytes)
	}
	return size
}

// Positions in a stat file after the name; see proc_pid_stat(5).
const (
	statState              = 0
	statParent             = 1
	statGroup              = 2
	statSession            = 3
	statForegroundGroup    = 5
	statUserTime           = 11
	statSystemTime         = 12
	statChildrenUserTime   = 13
	statChildrenSystemTime = 14
	statThreads            = 17
	statStart              = 19
	statResidentPages      = 21
)

func readStat(dir string) (Process, error) {
	stat := readKernelFile(dir + "/stat")
	// The name may hold spaces and brackets of its own.
	nameStart := strings.IndexByte(stat, '(') + 1
	nameEnd := strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[nameEnd+1:])
	if nameEnd < nameStart || len(fields) <= statResidentPages {
		return Process{}, os.ErrProcessDone
	}
	number := func(position int) int {
		n, _ := strconv.Atoi(fields[position])
		return n
	}
	const tick = 10 * time.Millisecond
	ticks := number(statUserTime) + number(statSystemTime) + number(statChildrenUserTime) + number(statChildrenSystemTime)
	state := fields[statState]
	firstThreadEnded := state == "Z" || state == "X"
	return Process{
		Parent:          number(statParent),
		Group:           number(statGroup),
		Session:         number(statSession),
		Start:           uint64(number(statStart)),
		Name:            stat[nameStart:nameEnd],
		Dead:            firstThreadEnded && number(statThreads) <= 1,
		Runnable:        state == "R" || state == "D",
		Bytes:           uint64(number(statResidentPages) * os.Getpagesize()),
		CPU:             time.Duration(ticks) * tick,
		foregroundGroup: number(statForegroundGroup),
	}, nil
}

func arguments(pid int) []string {
	return readList(procDir(pid) + "/cmdline")
}

func environment(pid int) []string {
	return readList(procDir(pid) + "/environ")
}

func workingDirectory(pid int) string {
	dir, _ := os.Readlink(procDir(pid) + "/cwd")
	return dir
}

func runsAsUser(pid int) bool {
	info, err := os.Stat(procDir(pid))
	return err == nil && OwnedByUser(info)
}

func ignoresSignal(pid int, signal syscall.Signal) bool {
	return inSignalSet(pid, "SigIgn:", signal)
}

func catchesSignal(pid int, signal syscall.Signal) bool {
	return inSignalSet(pid, "SigCgt:", signal)
}

func inSignalSet(pid int, label string, signal syscall.Signal) bool {
	digits := strings.Join(wordsAfter(readKernelFile(procDir(pid)+"/status"), label), "")
	set, _ := strconv.ParseUint(digits, 16, 64)
	return set&(1<<(signal-1)) != 0
}
