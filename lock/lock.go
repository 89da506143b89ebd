// Package lock decides whose turn it is, and tells who holds it.
//
// A turn is taken in one order: the project, then a slot on the machine. Each has a queue of tickets,
// files that their owners keep locked, so a run is alive exactly while it holds a lock, however it ends.
// Tickets can be deleted, so a project's folder and its .engine.lock are locked as well.
package lock

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"boundrun/platform"
)

// FileName is the lock file in a project, which other wrappers lock too. Tickets begin with the same name.
const FileName = ".engine.lock"

// Request says what turn a run needs.
type Request struct {
	Run      Run  // only Command and Project are the caller's to fill in
	Shared   bool // beside other shared runs of the project
	Slots    int  // at most this many runs on the machine; 0 is no limit
	Alone    bool // no other run on the machine
	StateDir string
	Parent   Parent
}

// Obstacle is what a run waits for.
type Obstacle struct {
	Section Section // empty for the project itself
	Holder  *Run
	File    string // the lock file, when Holder is nil because no boundrun holds it
	Ahead   int    // runs that go first, the holder included
}

// BusyError is the end of a wait that got no turn.
type BusyError struct {
	Obstacle
}

func (*BusyError) Error() string {
	return "the turn did not come"
}

// errInherited ends the wait for something that an ancestor holds, and so lends to this run.
var errInherited = errors.New("an ancestor holds the lock")

// Turn is the right to run, until Release. Its methods may be called from different goroutines.
type Turn struct {
	request  Request
	obstacle atomic.Pointer[func() Obstacle] // of the latest wait, or nil

	mu       sync.Mutex
	run      Run
	project  *projectLock // nil when there is no project, or an ancestor holds it
	place    *ticket      // in the project's queue
	group    *ticket      // in the state folder's queue for the project, if the project's lock is a shared one
	slot     *ticket      // in the machine's queue
	sections []*ticket
}

// NewTurn returns a turn that has yet to be acquired.
func NewTurn(request Request) *Turn {
	return &Turn{request: request}
}

// Acquire waits for the turn. A free turn is taken even if ctx has ended; otherwise that gives a *BusyError.
func (t *Turn) Acquire(ctx context.Context) error {
	defer t.obstacle.Store(nil)
	t.run = newRun(t.request.Run.Command, t.request.Run.Project)
	err := t.takeProject(t.waitWithin(ctx))
	if err == nil {
		err = t.takeSlot(t.waitWithin(ctx))
	}
	if err != nil {
		t.Release()
	}
	return err
}

// Waits reports whether a call of Acquire or Enter is under way that has found its way blocked.
func (t *Turn) Waits() bool {
	return t.obstacle.Load() != nil
}

// Obstacle reads from the disk what the turn waits for.
func (t *Turn) Obstacle() Obstacle {
	if obstacle := t.obstacle.Load(); obstacle != nil {
		return (*obstacle)()
	}
	return Obstacle{}
}

// waitFunc returns nil once ready delivers, or the reason to wait no longer.
type waitFunc func(ready <-chan struct{}, obstacle func() Obstacle) error

func (t *Turn) waitWithin(ctx context.Context) waitFunc {
	return func(ready <-chan struct{}, obstacle func() Obstacle) error {
		if ctx.Err() == nil {
			t.obstacle.Store(&obstacle)
			select {
			case <-ready:
				return nil
			case <-ctx.Done():
			}
		}
		return &BusyError{obstacle()}
	}
}

// unless asks before each wait whether an ancestor is the holder, since whoever is ahead may be waiting for it too.
func (wait waitFunc) unless(inherited func() bool) waitFunc {
	return func(ready <-chan struct{}, obstacle func() Obstacle) error {
		if inherited() {
			return errInherited
		}
		return wait(ready, obstacle)
	}
}

func (t *Turn) takeProject(wait waitFunc) error {
	dir := t.run.Project
	if dir == "" || t.request.Parent.holds(dir) {
		return nil
	}
	claim := t.projectClaim()
	err := t.lockProject(claim, wait.unless(func() bool {
		return platform.LockedByAncestor(filepath.Join(dir, FileName)) || projectQueue(dir).heldByAncestor()
	}))
	// A shared lock lets in shared runs and families alike. Only tickets keep them apart, and
	// these ones are there even if the project is read-only or is cleaned.
	if err == nil && claim.kind != exclusive {
		groups := groupQueue(t.request.StateDir, dir)
		t.group, _ = groups.join(claim, t.run)
		err = t.group.await(0, wait.unless(groups.heldByAncestor))
	}
	if errors.Is(err, errInherited) {
		t.releaseProject()
		return nil
	}
	t.run.HasProject = err == nil
	return err
}

func (t *Turn) lockProject(claim claim, wait waitFunc) error {
	dir := t.run.Project
	t.place, _ = projectQueue(dir).join(claim, t.run) // a read-only project has only its locks
	if err := t.place.await(0, wait); err != nil {
		return err
	}
	var err error
	t.project, err = takeProjectLock(dir, claim.kind != exclusive, func(ready <-chan struct{}) error {
		return wait(ready, func() Obstacle { return unqueuedObstacle(dir, t.request.StateDir) })
	})
	return err
}

func (t *Turn) projectClaim() claim {
	switch {
	case t.request.Parent.family != "":
		return claim{kind: sibling, family: t.request.Parent.family}
	case t.request.Shared:
		return claim{kind: shared}
	default:
		return claim{kind: exclusive}
	}
}

func (t *Turn) takeSlot(wait waitFunc) error {
	if t.request.Parent.family != "" {
		return t.queueForSlot(guest, wait)
	}
	kind := shared
	if t.request.Alone {
		kind = exclusive
	}
	err := t.queueForSlot(kind, wait.unless(machineQueue(t.request.StateDir).heldByAncestor))
	if errors.Is(err, errInherited) {
		t.slot.leave()
		return t.queueForSlot(guest, wait)
	}
	return err
}

func (t *Turn) queueForSlot(kind kind, wait waitFunc) error {
	var err error
	t.slot, err = machineQueue(t.request.StateDir).join(claim{kind: kind}, t.run)
	switch {
	case err == nil && kind == guest:
		return nil
	case err == nil:
		return t.slot.await(t.request.Slots, wait)
	case t.request.Alone || t.request.Slots > 0:
		return fmt.Errorf("cannot take a slot: %w", err)
	default:
		return nil // the run asked for no slot, so only `status` is the poorer
	}
}

// Progress is what a run that is under way tells others.
type Progress struct {
	MemoryBytes uint64
	Deadline    time.Time // zero without a time limit
	Files       []string
}

// Publish shows others that the run is under way, and how far it has come. If the lock file
// was deleted, it locks a new one, to keep out wrappers that know only the file.
func (t *Turn) Publish(progress Progress) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.project != nil && t.run.UnderWay() {
		t.project.relockIfDeleted()
	}
	const megabyte = 1 << 20
	sameSize := progress.MemoryBytes/megabyte == t.run.MemoryBytes/megabyte
	if progress.MemoryBytes > 0 && sameSize && progress.Deadline.Sub(t.run.Deadline).Abs() < time.Second {
		return
	}
	if !t.run.UnderWay() {
		t.run.Started = time.Now().UTC()
	}
	t.run.MemoryBytes = progress.MemoryBytes
	t.run.Deadline = progress.Deadline.UTC()
	t.run.Files = progress.Files
	for _, own := range slices.Concat([]*ticket{t.place, t.group, t.slot}, t.sections) {
		own.write(t.run)
	}
}

// Others lists the other runs that are under way on this machine, leaving out those nested in one.
// The first result is this run as they see it.
func (t *Turn) Others() (self Run, others []Run) {
	t.mu.Lock()
	self = t.run
	t.mu.Unlock()
	for _, e := range machineQueue(t.request.StateDir).live() {
		if run := e.read(); run.UnderWay() && e.kind() != guest && run.ID != self.ID {
			others = append(others, run)
		}
	}
	return self, others
}

// Release ends the turn, and leaves its sections.
func (t *Turn) Release() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, own := range t.sections {
		own.leave()
	}
	t.sections = nil
	sawOthers := t.slot != nil && len(t.slot.earlier) > 0
	t.slot.leave()
	t.releaseProject()
	if sawOthers { // a run that was killed has always left a ticket for its slot
		deleteDeadTickets(t.request.StateDir)
	}
}

// releaseProject gives up the tickets last, so that whoever they wake finds the locks free.
func (t *Turn) releaseProject() {
	if t.project != nil {
		t.project.unlock()
	}
	t.group.leave()
	t.place.leave()
	t.project = nil
}
