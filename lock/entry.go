package lock

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// kind is the last letter of a ticket's name.
type kind byte

const (
	exclusive kind = 'x'
	shared    kind = 's'
	sibling   kind = 'f' // beside the others of its family: the runs nested in one outermost run
	guest     kind = 'g' // in its ancestor's slot: it is listed, but neither waits nor is waited for
)

// claim is whom a ticket tolerates beside it.
type claim struct {
	kind   kind
	family string // for a sibling
}

const (
	// On Windows the locked first byte cannot be read, so the record starts after it.
	recordOffset = 1
	recordLimit  = 1 << 20
	// How often to try again where the system offers nothing to wait on.
	retryEvery = 20 * time.Millisecond
)

// entry is the path of anybody's ticket.
type entry string

func (e entry) name() string {
	return filepath.Base(string(e))
}

func (e entry) kind() kind {
	return kind(e[len(e)-1])
}

// family is empty for all but a sibling.
func (e entry) family() string {
	if e.kind() != sibling {
		return ""
	}
	parts := strings.Split(e.name(), "-")
	family, _, _ := strings.Cut(parts[len(parts)-2], ".")
	return family
}

func (e entry) conflictsWith(other entry) bool {
	switch {
	case e.kind() == guest || other.kind() == guest:
		return false
	case e.kind() == exclusive || other.kind() == exclusive:
		return true
	default:
		return e.family() != other.family()
	}
}

// isRunTicket reports whether e is named as the ticket for a project or a slot.
func (e entry) isRunTicket() bool {
	_, inProject := projectQueue("").arrival(e.name())
	_, onMachine := machineQueue("").arrival(e.name())
	return inProject || onMachine
}

// alive reports whether the ticket is in force. Whoever finds a dead one deletes it, since its owner cannot.
func (e entry) alive() bool {
	probe := flock.New(string(e), flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	if !free {
		return err == nil // not even a virus scanner can keep others from opening a ticket that its owner has open
	}
	if e.ownerSweeps() {
		_ = probe.Unlock()
		return true
	}
	// It is deleted while locked, so that an owner who was just about to lock it finds it gone.
	err = os.Remove(string(e))
	_ = probe.Unlock()
	if err != nil {
		_ = os.Remove(string(e)) // Windows deletes only closed files
	}
	return false
}

// ownerSweeps is for a ticket that has lost its lock and kept its record: the keeper was killed.
// The process that the caller started then ends what is left of the run, and exits only after that.
func (e entry) ownerSweeps() bool {
	run := e.read()
	return run.UnderWay() && run.Local() && run.process().Alive()
}

// signalEnd sends on ready, if there is room, once the ticket is no longer in force.
func (e entry) signalEnd(ready chan<- struct{}) {
	for {
		waiter := flock.New(string(e), flock.SetFlag(os.O_RDONLY))
		if waiter.RLock() == nil {
			_ = waiter.Unlock()
		}
		if !e.alive() {
			break
		}
		time.Sleep(retryEvery)
	}
	select {
	case ready <- struct{}{}:
	default:
	}
}

// read gives the ticket's record, which is zero if it has none.
func (e entry) read() (run Run) {
	file, err := os.Open(string(e))
	if err != nil {
		return Run{}
	}
	defer file.Close()
	_ = json.NewDecoder(io.NewSectionReader(file, recordOffset, recordLimit)).Decode(&run) // half a record sets nothing
	return run
}
