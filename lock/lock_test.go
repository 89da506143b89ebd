package lock

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience is how long a test waits for what should happen at once.
const patience = 20 * time.Second

// site is a project and a state folder. Locks belong to open files, so one process can play all the runs.
type site struct {
	t                 *testing.T
	project, stateDir string
}

func newSite(t *testing.T) site {
	t.Parallel()
	return site{t: t, project: t.TempDir(), stateDir: t.TempDir()}
}

// otherUser shares only the project.
func (s site) otherUser() site {
	s.stateDir = s.t.TempDir()
	return s
}

func (s site) otherProject() site {
	s.project = s.t.TempDir()
	return s
}

func (s site) exclusive() Request {
	return Request{Run: Run{Command: []string{"test"}, Project: s.project}, StateDir: s.stateDir}
}

func (s site) shared() Request {
	request := s.exclusive()
	request.Shared = true
	return request
}

func (s site) nestedIn(parent *Turn) Request {
	request := s.exclusive()
	request.Parent, _ = readParent(strings.TrimPrefix(parent.Inheritance(), ParentVariable+"="))
	return request
}

// script is a run at the top of the repository, which holds no project.
func (s site) script() *Turn {
	return s.take(Request{StateDir: s.stateDir})
}

func noWait() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func acquire(ctx context.Context, request Request) (*Turn, error) {
	turn := NewTurn(request)
	if err := turn.Acquire(ctx); err != nil {
		return nil, err
	}
	return turn, nil
}

// awaitBlock returns once the turn waits, or its wait has given a result.
func awaitBlock[T any](turn *Turn, results chan T) {
	for !turn.Waits() && len(results) == 0 {
		time.Sleep(time.Millisecond)
	}
}

func (s site) take(request Request) *Turn {
	s.t.Helper()
	turn, err := acquire(noWait(), request)
	if err != nil {
		s.t.Fatalf("the turn is not free: %v", err)
	}
	turn.Publish(Progress{})
	s.t.Cleanup(turn.Release)
	return turn
}

func (s site) wantBusy(request Request) Obstacle {
	s.t.Helper()
	turn, err := acquire(noWait(), request)
	if turn != nil {
		turn.Release()
	}
	return s.busy(err)
}

func (s site) busy(err error) Obstacle {
	s.t.Helper()
	busy, ok := errors.AsType[*BusyError](err)
	if !ok {
		s.t.Fatalf("want to be kept out; have the error %v", err)
	}
	return busy.Obstacle
}

// queueUp returns once the run waits, and delivers its turn when that comes.
func (s site) queueUp(request Request) <-chan *Turn {
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	turn := NewTurn(request)
	turns := make(chan *Turn, 1)
	go func() {
		defer cancel()
		if turn.Acquire(ctx) == nil {
			turns <- turn
		} else {
			turns <- nil
		}
	}()
	awaitBlock(turn, turns)
	return turns
}

func (s site) wantWaiting(turns <-chan *Turn) {
	s.t.Helper()
	select {
	case <-turns:
		s.t.Fatal("a run got in ahead of its turn")
	case <-time.After(50 * time.Millisecond):
	}
}

func (s site) wantTurn(turns <-chan *Turn) *Turn {
	s.t.Helper()
	turn := <-turns
	if turn == nil {
		s.t.Fatal("the turn did not come")
	}
	s.t.Cleanup(turn.Release)
	return turn
}

func (s site) clean() {
	if runtime.GOOS == "windows" {
		s.t.Skip("Windows deletes no open file")
	}
	for _, name := range s.files(s.project) {
		if err := os.Remove(filepath.Join(s.project, name)); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (s site) files(dir string) (names []string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func TestWhoMayRunBesideWhom(t *testing.T) {
	s := newSite(t)
	requests := map[string]Request{
		"exclusive":      s.exclusive(),
		"shared":         s.shared(),
		"family":         s.nestedIn(s.script()),
		"another family": s.nestedIn(s.script()),
	}
	for first, holder := range requests {
		for second, request := range requests {
			held := s.take(holder)
			request.StateDir = s.otherUser().stateDir
			turn, err := acquire(noWait(), request)
			if want := first == second && first != "exclusive"; (err == nil) != want {
				t.Errorf("%s beside %s: %v", second, first, err)
			}
			if turn != nil {
				turn.Release()
			}
			held.Release()
		}
	}
}

func TestTurnsGoInOrderAndLeaveNothingBehind(t *testing.T) {
	s := newSite(t)
	holder := s.take(s.exclusive())
	first := s.queueUp(s.exclusive())
	second := s.queueUp(s.shared())
	if obstacle := s.wantBusy(s.exclusive()); obstacle.Ahead != 3 || obstacle.Holder.ID != holder.run.ID {
		t.Errorf("the obstacle is %+v", obstacle)
	}
	holder.Release()
	holder = s.wantTurn(first)
	s.wantWaiting(second)
	holder.Release()
	s.wantTurn(second).Release()
	if runtime.GOOS == "windows" {
		return // a ticket that a waiter had open stays until the next run
	}
	if left := append(s.files(s.project), s.files(s.stateDir)...); len(left) != 1 || left[0] != FileName {
		t.Errorf("left behind: %v", left)
	}
}

func TestFamilyKeepsOthersOutUntilItsLastMemberEnds(t *testing.T) {
	s := newSite(t)
	for _, outsider := range []Request{s.exclusive(), s.shared(), s.otherUser().shared(), s.nestedIn(s.script())} {
		script := s.script()
		server := s.take(s.nestedIn(script))
		waiter := s.queueUp(outsider)
		client := s.take(s.nestedIn(script))
		server.Release()
		s.wantWaiting(waiter)
		grandchild := s.take(s.nestedIn(s.take(s.otherProject().nestedIn(script))))
		client.Release()
		s.wantWaiting(waiter)
		grandchild.Release()
		s.wantTurn(waiter).Release()
	}
}

func TestSiblingsWhoWaitGoInTogether(t *testing.T) {
	s := newSite(t)
	script := s.script()
	holder := s.take(s.shared())
	server := s.queueUp(s.nestedIn(script))
	between := s.queueUp(s.exclusive())
	client := s.queueUp(s.nestedIn(script))
	s.wantWaiting(client)
	holder.Release()
	siblings := []*Turn{s.wantTurn(server), s.wantTurn(client)}
	for _, turn := range siblings {
		s.wantWaiting(between)
		turn.Release()
	}
	s.wantTurn(between)
}

func TestNoTwoGroupsOverlapInACrowd(t *testing.T) {
	s := newSite(t)
	groups := []Request{s.exclusive(), s.shared(), s.nestedIn(s.script()), s.nestedIn(s.script())}
	var mu sync.Mutex
	inside := make([]int, len(groups))
	count := func(group, change int) {
		mu.Lock()
		defer mu.Unlock()
		inside[group] += change
		for other, runs := range inside {
			if (other != group && runs > 0) || inside[0] > 1 {
				t.Errorf("inside, by group: %v", inside)
			}
		}
	}
	var callers sync.WaitGroup
	for caller := range 8 {
		stateDir := s.otherUser().stateDir // so that the project's queue has to do it alone
		callers.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(caller)))
			for range 10 {
				group := random.IntN(len(groups))
				request := groups[group]
				request.StateDir = stateDir
				ctx, cancel := context.WithTimeout(t.Context(), 5*patience)
				turn, err := acquire(ctx, request)
				cancel()
				if err != nil {
					t.Error(err)
					return
				}
				count(group, +1)
				turn.Publish(Progress{})
				time.Sleep(time.Duration(random.IntN(500)) * time.Microsecond)
				count(group, -1)
				turn.Release()
			}
		})
	}
	callers.Wait()
}

func TestCleaningTheProjectLetsNobodyIn(t *testing.T) {
	s := newSite(t)
	holder := s.take(s.exclusive())
	s.clean()
	s.wantBusy(s.otherUser().shared())
	holder.Publish(Progress{})
	if !HeldByOther(s.project, nil) {
		t.Error("a wrapper that knows only the file would get in")
	}
	holder.Release()

	script := s.script()
	s.take(s.nestedIn(script))
	s.clean()
	s.wantBusy(s.shared())
	s.take(s.nestedIn(script))
}

func TestNestedRunInheritsOnlyFromALiveAncestor(t *testing.T) {
	s := newSite(t)
	parent := s.take(s.exclusive())
	s.take(s.nestedIn(parent)).Release()

	value := strings.TrimPrefix(parent.Inheritance(), ParentVariable+"=")
	if runtime.GOOS == "linux" && FindParent(value).holds(s.project) {
		t.Error("a run that is no ancestor was taken for the parent")
	}
	parent.run.PIDSpace = "another container"
	parent.Publish(Progress{})
	if !FindParent(value).holds(s.project) {
		t.Error("a parent that passed its variable into a container was not believed")
	}
	parent.Release()
	if FindParent(value).holds(s.project) {
		t.Error("a run that has ended was taken for the parent")
	}
}

func TestVariableCannotDeleteOtherFiles(t *testing.T) {
	s := newSite(t)
	file := filepath.Join(s.project, "notes.txt")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, value := range []string{"", "%zz", "family=1&ticket=", "family=../x&ticket=" + file, "family=1&ticket=" + file} {
		if parent := FindParent(value); parent.family != "" {
			t.Errorf("%q gave %+v", value, parent)
		}
	}
	if len(s.files(s.project)) != 1 {
		t.Error("the file is gone")
	}
}

func TestTicketOfAKilledKeeperHoldsWhileItsFrontSweeps(t *testing.T) {
	s := newSite(t)
	holder := s.take(s.exclusive())
	holder.project.unlock()
	_ = holder.place.lock.Unlock()
	waiter := s.queueUp(s.exclusive())
	s.wantWaiting(waiter)

	holder.run.Birth++ // the front has gone too
	holder.Publish(Progress{})
	s.wantTurn(waiter)
}

// On Windows, a file that a scanner has open cannot be deleted.
func TestTicketThatAScannerHoldsEndsWithItsRun(t *testing.T) {
	s := newSite(t)
	holder := s.take(s.exclusive())
	scanned, err := os.Open(string(holder.place.entry))
	if err != nil {
		t.Fatal(err)
	}
	defer scanned.Close()
	waiter := s.queueUp(s.exclusive())
	holder.Release()
	s.wantTurn(waiter).Release()
	s.take(s.exclusive()).Release()

	_ = scanned.Close()
	s.take(s.exclusive()).Release()
	if left := s.files(s.project); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
}

func TestKilledRunsTicketsAreDeletedByAnyLaterRun(t *testing.T) {
	s := newSite(t)
	killed := s.take(s.shared())
	s.enter(killed, ProjectCache)
	s.enter(killed, MachineExport)
	killed.run.Birth++
	killed.Publish(Progress{})
	for _, own := range append(killed.sections, killed.slot, killed.group) {
		_ = own.file.Close()
		_ = own.lock.Unlock()
	}
	s.take(s.otherProject().exclusive()).Release()
	if left := s.files(s.stateDir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestSlots(t *testing.T) {
	s := newSite(t)
	limited := func(slots int) Request {
		request := s.otherProject().exclusive()
		request.Slots = slots
		return request
	}
	first := s.take(limited(0))
	s.take(limited(2))
	if obstacle := s.wantBusy(limited(2)); obstacle.Section != MachineSlot {
		t.Errorf("the obstacle is %+v", obstacle)
	}
	nested := s.nestedIn(first)
	nested.Slots = 1
	s.take(nested)
	waiter := s.queueUp(limited(2))
	first.Release()
	s.wantTurn(waiter)
}

func TestProjectShowsOtherUsersNoLogs(t *testing.T) {
	s := newSite(t)
	s.take(s.exclusive()).Publish(Progress{Files: []string{"private"}})
	own := Runs([]string{s.stateDir}, s.project)
	foreign := Runs(nil, s.project)
	if len(own) != 1 || len(foreign) != 1 || fmt.Sprint(own[0].Files, foreign[0].Files) != "[private] []" {
		t.Errorf("the owner sees %+v, and others %+v", own, foreign)
	}
}
