package lock

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// kind is the last letter of a ticket's name.
type kind byte

const (
	exclusive kind = 'x'
	shared    kind = 's'
	guest     kind = 'g' // nested in another run: it is listed, but neither waits nor is waited for
)

// queue is the tickets in one folder. Their names are prefix, arrival, pid and kind, and sort by arrival.
type queue struct {
	dir, prefix string
	machine     bool
}

const arrivalDigits = 16

func projectQueue(dir string) queue {
	return queue{dir: dir, prefix: FileName + "."}
}

func machineQueue(stateDir string) queue {
	return queue{dir: stateDir, prefix: "run.", machine: true}
}

// list gives the tickets in order of arrival, dead ones included.
func (q queue) list() ([]entry, error) {
	dir, err := os.Open(q.dir)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	names, err := dir.Readdirnames(0)
	var entries []entry
	for _, name := range names {
		if _, ok := q.arrival(name); ok {
			entries = append(entries, entry(filepath.Join(q.dir, name)))
		}
	}
	slices.Sort(entries)
	return entries, err
}

// arrival reads a ticket's name. It is strict, since dead tickets are deleted.
func (q queue) arrival(name string) (uint64, bool) {
	rest, ok := strings.CutPrefix(name, q.prefix)
	if !ok || len(rest) <= arrivalDigits || rest[arrivalDigits] != '-' {
		return 0, false
	}
	arrival, err := strconv.ParseUint(rest[:arrivalDigits], 16, 63)
	return arrival, err == nil
}

// live lists the tickets of live runs, and deletes the others.
func (q queue) live() []entry {
	entries, _ := q.list()
	return slices.DeleteFunc(entries, func(e entry) bool { return !e.alive() })
}

// join takes the last place. A ticket that sees a later one is taken again, so whoever
// comes after a ticket is sure to see it, whatever the clock and the scheduler did.
func (q queue) join(k kind, run Run) (*ticket, error) {
	var latest uint64
	for {
		arrival := max(uint64(time.Now().UnixNano()), latest+1)
		name := fmt.Sprintf("%s%0*x-%d-%c", q.prefix, arrivalDigits, arrival, os.Getpid(), k)
		t, err := newTicket(q, entry(filepath.Join(q.dir, name)))
		if errors.Is(err, fs.ErrExist) {
			latest = arrival
			continue
		} else if err != nil {
			return nil, err
		}
		t.write(encode(run))
		entries, err := q.list()
		if last := len(entries) - 1; err == nil && last >= 0 {
			if t.is(entries[last]) {
				t.earlier = entries[:last]
				return t, nil
			}
			latest, _ = q.arrival(filepath.Base(string(entries[last])))
		}
		t.leave()
		if err != nil {
			return nil, err
		}
	}
}

// await returns when no earlier ticket stands in the way. With slots above 0, that many others do.
func (t *ticket) await(slots int, wait func(ready <-chan struct{}, obstacle func() Obstacle) error) error {
	if t.entry.kind() == guest {
		return nil
	}
	ready := make(chan struct{}, 1)
	watched := make(map[entry]bool)
	for {
		blockers := t.blockers(slots)
		if len(blockers) == 0 {
			return nil
		}
		for _, blocker := range blockers {
			if !watched[blocker] {
				watched[blocker] = true
				go blocker.watch(ready)
			}
		}
		nearest, _ := os.Open(string(blockers[0])) // its owner deletes it on leaving
		err := wait(ready, t.obstacle)
		run, _ := decode(nearest)
		_ = nearest.Close()
		if err != nil {
			return err
		}
		t.forgetDeparted(blockers[0], run)
	}
}

// forgetDeparted spares a look at each earlier ticket that has left. An exclusive run that
// got to start had nobody before it, so the usual hand-over costs the same in a queue of any length.
func (t *ticket) forgetDeparted(nearest entry, run Run) {
	if nearest.kind() == exclusive && !run.Started.IsZero() {
		t.earlier = slices.DeleteFunc(t.earlier, func(e entry) bool { return e < nearest })
	} else if entries, err := t.queue.list(); err == nil {
		t.earlier = slices.DeleteFunc(entries, func(e entry) bool { return e >= t.entry })
	}
}

// blockers returns live tickets of which one must end before t may go. It takes the nearest,
// so that the end of a run wakes its successor and not the whole queue.
func (t *ticket) blockers(slots int) []entry {
	var filling []entry
	for _, e := range slices.Backward(t.earlier) {
		conflicts := e.kind() == exclusive || t.entry.kind() == exclusive
		if e.kind() == guest || (!conflicts && slots == 0) || !e.alive() {
			continue
		}
		if conflicts {
			return []entry{e}
		}
		if filling = append(filling, e); len(filling) == slots {
			return filling
		}
	}
	if slots == 0 {
		return nil
	}
	// Runs with no limit of their own start without waiting, and fill slots all the same.
	for _, e := range t.queue.live() {
		if run, ok := e.read(); ok && e > t.entry && e.kind() != guest && !run.Started.IsZero() {
			if filling = append(filling, e); len(filling) == slots {
				return filling
			}
		}
	}
	return nil
}

func (t *ticket) obstacle() Obstacle {
	obstacle := Obstacle{Machine: t.queue.machine}
	for _, e := range t.queue.live() {
		run, ok := e.read()
		if !ok || t.is(e) || e.kind() == guest || (e > t.entry && run.Started.IsZero()) {
			continue
		}
		obstacle.Ahead++
		if obstacle.Holder == nil || (obstacle.Holder.Started.IsZero() && !run.Started.IsZero()) {
			obstacle.Holder = &run
		}
	}
	return obstacle
}

// watch signals ready when the ticket's owner has let go.
func (e entry) watch(ready chan<- struct{}) {
	watcher := flock.New(string(e), flock.SetFlag(os.O_RDONLY))
	if watcher.RLock() == nil {
		_ = watcher.Unlock()
	}
	select {
	case ready <- struct{}{}:
	default:
	}
}
