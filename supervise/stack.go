package supervise

import (
	"context"
	"slices"
	"time"

	"boundrun/platform"
)

const (
	// With the kill that follows, a stack adds at most a second to the run.
	stackPatience = 900 * time.Millisecond
	// A crash handler may first wait for a program such as addr2line, which can take many seconds.
	handlersHelperPatience = 300 * time.Millisecond
)

// dumpStacks makes the processes that can do so print where they are stuck, for the observers alone to read.
func (r *run) dumpStacks(ctx context.Context) {
	if r.job.DumpsStack == nil {
		return
	}
	began := time.Now()
	members, _ := r.tree.Members()
	targets := slices.DeleteFunc(slices.Clone(members), func(p platform.Process) bool {
		return !r.job.DumpsStack(platform.Describe(p))
	})
	if len(targets) == 0 {
		return
	}

	r.setStackRequested(true, began)
	targets = slices.DeleteFunc(targets, func(p platform.Process) bool { return platform.RequestStackDump(p) != nil })
	if len(targets) == 0 {
		r.setStackRequested(false, began)
		return
	}

	poll(stackPatience-time.Since(began), func() bool {
		r.askObservers(r.result.Elapsed + time.Since(began))
		if time.Since(began) >= handlersHelperPatience {
			r.killNewChildren(targets, members)
		}
		anyAlive := slices.ContainsFunc(targets, platform.Process.Alive)
		allRead := !slices.ContainsFunc(r.started, func(c *child) bool { return !c.adviser.latest().StackRead })
		return !anyAlive || allRead || ctx.Err() != nil || r.overCap()
	})
}

// killNewChildren kills what the targets have started since the tree had the members before.
func (r *run) killNewChildren(targets, before []platform.Process) {
	members, _ := r.tree.Members()
	for _, p := range slices.DeleteFunc(platform.Descendants(members, platform.Among(targets)), platform.Among(before)) {
		_ = p.Kill() // it may have just ended
	}
}

// setStackRequested comes before the request itself, so that no line of the dump can be sooner.
func (r *run) setStackRequested(requested bool, began time.Time) {
	r.result.StackRequested = requested
	r.askObservers(r.result.Elapsed + time.Since(began))
	for _, c := range r.started {
		c.capture.SetMuted(requested)
	}
}
