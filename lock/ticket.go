package lock

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"time"

	"boundrun/platform"

	"github.com/gofrs/flock"
)

// ticket is this run's own place in a queue. To write or leave a nil ticket does nothing.
type ticket struct {
	entry   entry
	queue   queue
	earlier []entry
	lock    *flock.Flock
	file    *os.File // nil if it only observes the queue, or has left
}

func newTicket(q queue, e entry) (*ticket, error) {
	file, err := os.OpenFile(string(e), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if q.public {
		_ = file.Chmod(0o644) // some file systems have no modes
	}
	t := &ticket{entry: e, queue: q, file: file, lock: flock.New(string(e), flock.SetFlag(os.O_RDWR))}
	err = outlastScanner(t.lock.Lock)
	// If it was taken for dead and deleted before the lock, the caller misses it in the queue and takes another.
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.leave()
		return nil, err
	}
	return t, nil
}

// outlastScanner repeats an attempt to open a new file, which a virus scanner on Windows may hold for a moment.
func outlastScanner(open func() error) error {
	const patience = 2 * time.Second
	err := open()
	for waited := time.Duration(0); platform.IsSharingViolation(err) && waited < patience; waited += retryEvery {
		time.Sleep(retryEvery)
		err = open()
	}
	return err
}

func (t *ticket) onDisk() bool {
	return t != nil && t.file != nil
}

// write is best effort: on a full disk others lose the details, and still wait their turn.
func (t *ticket) write(run Run) {
	if !t.onDisk() {
		return
	}
	if t.queue.public {
		run.Files = nil
	}
	record, _ := json.Marshal(run)              // a Run holds nothing that can fail
	_, _ = t.file.WriteAt(record, recordOffset) // a reader stops at its end, before what is left of a longer one
}

func (t *ticket) leave() {
	if !t.onDisk() {
		return
	}
	file := t.file
	t.file = nil
	if os.Remove(string(t.entry)) == nil {
		_ = t.lock.Unlock()
		go func() { _ = file.Close() }() // the last close frees the file, for which the next run need not wait
		return
	}
	_, _ = file.WriteAt([]byte("left"), recordOffset) // with its record it would pass for a killed keeper's
	_ = file.Close()
	_ = t.lock.Unlock()
	_ = os.Remove(string(t.entry)) // Windows deletes only closed files; whoever still has it open deletes it later
}
