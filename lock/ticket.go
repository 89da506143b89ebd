package lock

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const (
	// On Windows the locked first byte cannot be read, so the record starts after it.
	recordOffset = 1
	recordLimit  = 1 << 20
)

// entry is the path of anybody's ticket.
type entry string

func (e entry) kind() kind {
	return kind(e[len(e)-1])
}

func (e entry) isTicket() bool {
	name := filepath.Base(string(e))
	_, inProject := projectQueue("").arrival(name)
	_, onMachine := machineQueue("").arrival(name)
	return inProject || onMachine
}

// alive reports whether the ticket's owner holds it, and deletes it if not.
func (e entry) alive() bool {
	probe := flock.New(string(e), flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	if free {
		e.remove(probe)
	}
	return !free && err == nil
}

// remove deletes the ticket while it is locked, so that an owner who was just about to lock it
// finds it gone. Windows deletes only closed files, and so never one that has an owner.
func (e entry) remove(held *flock.Flock) {
	err := os.Remove(string(e))
	_ = held.Unlock()
	if err != nil {
		_ = os.Remove(string(e)) // if a waiter still has it open, that waiter deletes it
	}
}

func (e entry) read() (Run, bool) {
	file, err := os.Open(string(e))
	if err != nil {
		return Run{}, false
	}
	defer file.Close()
	return decode(file)
}

func decode(ticket *os.File) (run Run, ok bool) {
	err := json.NewDecoder(io.NewSectionReader(ticket, recordOffset, recordLimit)).Decode(&run)
	return run, err == nil
}

func encode(run Run) []byte {
	record, _ := json.Marshal(run) // a Run holds nothing that can fail
	return record
}

// ticket is this run's own place in a queue. A nil ticket does nothing.
type ticket struct {
	entry   entry
	queue   queue
	earlier []entry
	lock    *flock.Flock
	file    *os.File
	written int
}

func newTicket(q queue, e entry) (*ticket, error) {
	file, err := os.OpenFile(string(e), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if !q.machine {
		_ = file.Chmod(0o644) // other users of the workspace wait on it; some file systems have no modes
	}
	t := &ticket{entry: e, queue: q, file: file, lock: flock.New(string(e), flock.SetFlag(os.O_RDWR))}
	// If it was taken for dead and deleted before the lock, join misses it in the list and takes another.
	if err := t.lock.Lock(); err != nil && !errors.Is(err, os.ErrNotExist) {
		t.leave()
		return nil, err
	}
	return t, nil
}

func (t *ticket) is(e entry) bool {
	return t != nil && t.entry == e
}

// write is best effort: on a full disk others lose the details, and still wait their turn.
func (t *ticket) write(record []byte) {
	if t == nil {
		return
	}
	record = append(record, bytes.Repeat([]byte(" "), max(t.written-len(record), 0))...)
	t.written, _ = t.file.WriteAt(record, recordOffset)
}

func (t *ticket) leave() {
	if t != nil {
		_ = t.file.Close()
		t.entry.remove(t.lock)
	}
}
