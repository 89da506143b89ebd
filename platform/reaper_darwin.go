package platform

import (
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

const maxrssUnit = 1

// reapNextChild waits for a child to end, and delivers its exit.
func reapNextChild() error {
	const anyChild = -1
	exit, err := waitFor(anyChild, 0)
	if err == nil {
		reaper.Lock()
		defer reaper.Unlock()
		deliver(exit)
	}
	return err
}

// exitQueue tells how processes end that are not this one's children. Without it, their codes stay unknown.
var exitQueue = sync.OnceValues(unix.Kqueue)

// RecordExit asks that the end of a member be listed by OrphanExits.
func (t *Tree) RecordExit(p Process) {
	queue, _ := exitQueue()
	request := unix.Kevent_t{
		Ident:  uint64(p.PID),
		Filter: unix.EVFILT_PROC,
		Flags:  unix.EV_ADD | unix.EV_ONESHOT,
		Fflags: unix.NOTE_EXIT | unix.NOTE_EXITSTATUS,
	}
	_, _ = unix.Kevent(queue, []unix.Kevent_t{request}, nil, nil)
}

func addRecordedExits(exits map[int]Exit) {
	queue, _ := exitQueue()
	events := make([]unix.Kevent_t, rememberedExits)
	count, _ := unix.Kevent(queue, nil, events, &unix.Timespec{})
	for _, event := range events[:max(count, 0)] {
		exits[int(event.Ident)] = exitOf(syscall.WaitStatus(event.Data))
	}
}
