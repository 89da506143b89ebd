package guard

import (
	"cmp"
	"slices"

	"boundrun/platform"
)

// Snapshot is what runs on the machine at one moment.
type Snapshot struct {
	Programs []platform.Program
	RunPIDs  []int // of the boundruns that are running or waiting to
}

// identity tells a process from a later one with its pid.
type identity struct {
	pid   int
	start uint64
}

func identify(p platform.Program) identity {
	return identity{p.PID, p.Start}
}

func (s Snapshot) has(id identity) bool {
	return slices.ContainsFunc(s.Programs, func(p platform.Program) bool { return identify(p) == id })
}

// choice is the engine to end.
type choice struct {
	victim platform.Program
	// hasLargerRun tells of a larger engine under a boundrun, which is about to stop it at the same level.
	hasLargerRun bool
}

// choose picks this user's largest headless, unwrapped engine, leaving out those that could not be ended.
func choose(snapshot Snapshot, unkillable []identity) (c choice, found bool) {
	engines := slices.DeleteFunc(slices.Clone(snapshot.Programs), func(p platform.Program) bool { return !p.Mine || !isEngine(p) })
	// Of two that are equally large, the younger loses less work.
	slices.SortFunc(engines, func(a, b platform.Program) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(b.Start, a.Start), cmp.Compare(b.PID, a.PID))
	})
	ancestry := newAncestry(snapshot)
	for _, p := range engines {
		switch {
		case ancestry.isWrapped(p):
			c.hasLargerRun = true
		case isHeadlessJob(p) && !slices.Contains(unkillable, identify(p)):
			c.victim = p
			return c, true
		}
	}
	return choice{}, false
}
