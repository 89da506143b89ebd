package lock

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"boundrun/internal/disk"
)

// queue is the tickets in one folder whose names have one prefix. A name goes on with the time
// of arrival, the owner and the kind, as in 18f3c2a9d0e1b4c7-5be1a09c33d2-x, so names sort by arrival.
type queue struct {
	dir, prefix string
	public      bool // other users wait in it too
	section     Section
}

const arrivalDigits = 16

func projectQueue(dir string) queue {
	return queue{dir: dir, prefix: FileName + ".", public: true}
}

func groupQueue(stateDir, project string) queue {
	return queue{dir: stateDir, prefix: "group-" + folderKey(project) + "."}
}

func machineQueue(stateDir string) queue {
	return queue{dir: stateDir, prefix: "run.", section: MachineSlot}
}

// folderKey is a short name for a folder, by whatever link it is reached.
func folderKey(dir string) string {
	sum := sha256.Sum256([]byte(disk.RealPath(dir)))
	return fmt.Sprintf("%x", sum[:8])
}

func (q queue) entryFor(arrival uint64, c claim, run Run) entry {
	owner := run.ID
	if c.kind == sibling {
		owner = c.family + "." + run.ID // the family comes first, so that nobody sorts between siblings of one arrival
	}
	name := fmt.Sprintf("%s%0*x-%s-%c", q.prefix, arrivalDigits, arrival, owner, c.kind)
	return entry(filepath.Join(q.dir, name))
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
		if e, belongs := q.entryNamed(name); belongs {
			entries = append(entries, e)
		}
	}
	slices.Sort(entries)
	return entries, err
}

// live lists the tickets of live runs, and deletes the others.
func (q queue) live() []entry {
	entries, _ := q.list()
	return slices.DeleteFunc(entries, func(e entry) bool { return !e.alive() })
}

// deleteDeadTickets tidies all queues of the state folder. Nobody waits for most tickets there, so nobody else would.
func deleteDeadTickets(stateDir string) {
	files, _ := os.ReadDir(stateDir)
	for _, file := range files {
		queueName, _, _ := strings.Cut(file.Name(), ".")
		_ = queue{dir: stateDir, prefix: queueName + "."}.hasLive(file.Name()) // the look deletes a dead one
	}
}

// entryNamed gives the path for a name, and whether that is the name of a ticket of this queue.
func (q queue) entryNamed(name string) (e entry, belongs bool) {
	_, belongs = q.arrival(name)
	return entry(filepath.Join(q.dir, name)), belongs && filepath.IsLocal(name)
}

// hasLive reports whether name is that of a ticket in force in this queue.
func (q queue) hasLive(name string) bool {
	e, belongs := q.entryNamed(name)
	return belongs && e.alive()
}

// heldByAncestor finds an ancestor that is under way, for when its ParentVariable was filtered out.
func (q queue) heldByAncestor() bool {
	entries, _ := q.list()
	for _, e := range entries {
		switch run := e.read(); {
		case run.UnderWay() && run.isAncestor():
			return true
		case run.ID != "" && !run.UnderWay() && e.kind() == exclusive && q.section != MachineSlot && e.alive():
			return false // nobody behind it has started, so a long queue need not be read
		}
	}
	return false
}

// join takes the last place, or the place of a sibling that is there already. With an error comes a ticket that only observes.
func (q queue) join(c claim, run Run) (*ticket, error) {
	t, err := q.joinLast(c, run)
	if err != nil {
		return q.observe(c, run), err
	}
	t.write(run)
	if c.kind == sibling {
		return t.moveUpToSibling(c, run), nil
	}
	return t, nil
}

// joinLast takes a new ticket for as long as it sees a later one. So whoever comes after
// a ticket is sure to see it, whatever the clock and the scheduler did.
func (q queue) joinLast(c claim, run Run) (*ticket, error) {
	var latest uint64
	for failures := 0; ; failures++ {
		arrival := max(uint64(time.Now().UnixNano()), latest+1)
		t, err := newTicket(q, q.entryFor(arrival, c, run))
		if err != nil {
			return nil, err
		}
		entries, err := q.list()
		if last := len(entries) - 1; err == nil && last >= 0 && entries[last] == t.entry {
			t.earlier = entries[:last]
			return t, nil
		}
		t.leave()
		if err != nil {
			return nil, err
		}
		latest = max(q.latestArrival(entries), arrival)
		// Runs that arrive together are spread out, by up to two seconds. On a slow disk they would displace each other without end.
		time.Sleep(rand.N(time.Millisecond << min(failures, 11)))
	}
}

// observe gives a ticket that nobody else can see, by which a run that cannot write still waits for those who came before.
func (q queue) observe(c claim, run Run) *ticket {
	entries, _ := q.list()
	return &ticket{entry: q.entryFor(q.latestArrival(entries)+1, c, run), queue: q, earlier: entries}
}

func (q queue) latestArrival(sorted []entry) (arrival uint64) {
	if len(sorted) > 0 {
		arrival, _ = q.arrival(sorted[len(sorted)-1].name())
	}
	return arrival
}

// moveUpToSibling trades t for a ticket with the arrival of the first sibling. Behind a stranger who waits
// for that sibling, a client would wait for its own server to end.
func (t *ticket) moveUpToSibling(c claim, run Run) *ticket {
	for _, first := range t.earlier {
		if first.family() != c.family || !first.keptItsPlace() {
			continue
		}
		arrival, _ := t.queue.arrival(first.name())
		moved, err := newTicket(t.queue, t.queue.entryFor(arrival, c, run))
		if err != nil {
			break
		}
		// Nobody has passed a sibling that is still there, and whoever sees it gone looks for this ticket.
		err = moved.relist()
		if err == nil && moved.entry.alive() && first.alive() {
			moved.write(run)
			t.leave()
			return moved
		}
		moved.leave()
	}
	return t
}

// keptItsPlace waits for a ticket's record, which its owner writes once it knows that it need not take another.
func (e entry) keptItsPlace() bool {
	const attempts = 500 // on a full disk the record never comes
	for range attempts {
		if !e.alive() {
			return false
		}
		if e.read().ID != "" {
			return true
		}
		time.Sleep(time.Millisecond)
	}
	return false
}
