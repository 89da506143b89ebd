package supervise

import (
	"context"
	"os"
	"time"

	"boundrun/limits"
	"boundrun/lock"
)

// TurnRequest says what a run waits for.
type TurnRequest struct {
	Lock   lock.Request
	Wait   time.Duration // for the turn and its sections together
	Limits limits.Limits
}

// Turn is a held lock, under which jobs run one after another.
type Turn struct {
	supervisor *Supervisor
	request    TurnRequest
	lock       *lock.Turn
	waited     time.Duration
	files      []string // of the job that runs
}

// TakeTurn waits for a turn. If the Turn is nil, the result says why.
func (s *Supervisor) TakeTurn(ctx context.Context, request TurnRequest) (*Turn, Result) {
	request.Lock.Parent = lock.FindParent(os.Getenv(lock.ParentVariable))
	t := &Turn{supervisor: s, request: request, lock: lock.NewTurn(request.Lock)}
	release, result := t.await(ctx, func(ctx context.Context) (func(), error) { return t.Release, t.lock.Acquire(ctx) })
	if release == nil {
		return nil, result
	}
	checkFreeMemory(&result) // only now: the last holder has just freed its share
	if result.Ending != NotRun {
		release()
		return nil, result
	}
	return t, result
}

func checkFreeMemory(result *Result) {
	floor := result.Limits.MinFreeStart
	if floor == (limits.Floor{}) {
		return
	}
	result.System, result.Err = MeasureSystem()
	switch {
	case result.Err != nil:
		result.Ending = Broken
	case result.System.Below(floor):
		result.Ending = ShortOfMemory
	}
}

// Enter waits until no other run is in the section. The jobs that run before leave is called,
// and the runs nested in them, are inside it. If leave is nil, refused says why.
func (t *Turn) Enter(ctx context.Context, section lock.Section, project string) (leave func(), refused Result) {
	return t.await(ctx, func(ctx context.Context) (func(), error) { return t.lock.Enter(ctx, section, project) })
}

// Run carries out a job. files are the stems of its logs, which other runs must not prune.
func (t *Turn) Run(ctx context.Context, job Job, files []string) Result {
	t.files = files
	result := t.supervisor.runTree(ctx, job, t)
	result.Waited = t.waited
	return result
}

// Release gives up the turn, and any section that has not been left.
func (t *Turn) Release() {
	t.lock.Release()
}
