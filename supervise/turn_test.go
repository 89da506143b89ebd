package supervise

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"boundrun/lock"
)

func TestSectionIsWaitedForWithinTheTurnsPatience(t *testing.T) {
	request := TurnRequest{
		Wait: 100 * time.Millisecond,
		Lock: lock.Request{Run: lock.Run{Command: []string{"importer\x1b[2J"}, Project: t.TempDir()}, Shared: true, StateDir: t.TempDir()},
	}
	project := request.Lock.Run.Project
	s := newSupervisor(io.Discard)
	take := func() *Turn {
		turn, result := s.TakeTurn(t.Context(), request)
		if turn == nil {
			t.Fatalf("no turn: %+v", result)
		}
		t.Cleanup(turn.Release)
		return turn
	}
	first := take()
	second := take()
	leave, _ := first.Enter(t.Context(), lock.ProjectCache, project)

	entered, refused := second.Enter(t.Context(), lock.ProjectCache, project)
	if entered != nil || refused.Ending != Busy || refused.Waited < request.Wait {
		t.Fatalf("have %+v", refused)
	}
	if !strings.Contains(refused.WaitedFor, "the project's cache") || !strings.Contains(refused.WaitedFor, "(importer)") {
		t.Errorf("it waited for %q", refused.WaitedFor)
	}
	ended, end := context.WithCancel(t.Context())
	end()
	if entered, refused := second.Enter(ended, lock.MachineExport, project); entered != nil || refused.Ending != Interrupted {
		t.Errorf("after a signal: %+v", refused)
	}
	leave()
	if entered, refused := second.Enter(t.Context(), lock.ProjectCache, project); entered == nil {
		t.Errorf("a free section was refused once the patience was spent: %+v", refused)
	}
}

func TestWaitEndsBeforeAnAncestorsDeadline(t *testing.T) {
	now := time.Now()
	for _, c := range []struct{ wait, waited, parentLeft, want time.Duration }{
		{time.Minute, 0, 0, time.Minute},
		{time.Minute, 20 * time.Second, time.Hour, 40 * time.Second},
		{time.Minute, 0, 30 * time.Second, 29 * time.Second},
		{time.Minute, 0, time.Second, 900 * time.Millisecond},
	} {
		turn := Turn{request: TurnRequest{Wait: c.wait}, waited: c.waited}
		if c.parentLeft > 0 {
			turn.request.Lock.Parent.Deadline = now.Add(c.parentLeft)
		}
		if have := turn.giveUpAt(now).Sub(now); have != c.want {
			t.Errorf("%+v: gives up after %v", c, have)
		}
	}
}

func TestListenerHearsOfAWaitEverySecond(t *testing.T) {
	slow(t)
	request := TurnRequest{Wait: patience, Lock: lock.Request{Run: lock.Run{Command: []string{"first"}, Project: t.TempDir()}, StateDir: t.TempDir()}}
	var heard []time.Duration
	var holder *Turn
	s := &Supervisor{Listener: listener{waiting: func(waited time.Duration, who string) {
		heard = append(heard, waited)
		if !strings.Contains(who, "(first)") {
			t.Errorf("it waits for %s", who)
		}
		if waited > 0 {
			holder.Release()
		}
	}}}
	holder, _ = s.TakeTurn(t.Context(), request)
	next, result := s.TakeTurn(t.Context(), request)
	if next == nil || !slices.Equal(heard, []time.Duration{0, time.Second}) {
		t.Fatalf("heard %v; have %+v", heard, result)
	}
	next.Release()
}

func TestPauseLeavesTheQueueAndCostsNoPatience(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pauses := make(chan bool)
		go func() {
			time.Sleep(time.Second)
			pauses <- true
			time.Sleep(time.Hour)
			pauses <- false
		}()
		var queued []time.Duration
		turn := Turn{supervisor: &Supervisor{Listener: listener{}, Pauses: pauses}, lock: lock.NewTurn(lock.Request{}), request: TurnRequest{Wait: 10 * time.Second}}
		turn.await(t.Context(), func(ctx context.Context) (func(), error) {
			began := time.Now()
			defer func() { queued = append(queued, time.Since(began)) }()
			<-ctx.Done()
			return nil, &lock.BusyError{}
		})
		if !slices.Equal(queued, []time.Duration{time.Second, 9 * time.Second}) {
			t.Errorf("it was in the queue for %v", queued)
		}
		if turn.waited != 10*time.Second {
			t.Errorf("%v count as waited", turn.waited)
		}
	})
}

func TestAllRunsAgreeOnTheLargest(t *testing.T) {
	runs := []lock.Run{{ID: "a", PID: 1, MemoryBytes: 5}, {ID: "b", PID: 1, MemoryBytes: 5}, {ID: "c", PID: 9, MemoryBytes: 4}}
	for i, want := range []string{"b", "", "b"} {
		others := slices.Delete(slices.Clone(runs), i, i+1)
		if have := compareRuns(runs[i], others); have.Largest != want || !have.Any {
			t.Errorf("run %s sees %+v", runs[i].ID, have)
		}
	}
}
