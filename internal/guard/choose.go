package guard

import (
	"cmp"
	"slices"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/phrase"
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

// choice is the engine to end.
type choice struct {
	victim platform.Program
	// hasLargerRun tells of a larger engine under a boundrun, which is about to stop it at the same level.
	hasLargerRun bool
}

// choose picks this user's largest headless, unwrapped engine, leaving out those that could not be ended.
func choose(snapshot Snapshot, unkillable []identity) (c choice, found bool) {
	// A script with an engine's name does not count: ending its shell would free nothing.
	isNoEngine := func(p platform.Program) bool { return !p.Mine || len(p.Args) == 0 || !godot.IsEngine(p.Args[0]) }
	engines := slices.DeleteFunc(slices.Clone(snapshot.Programs), isNoEngine)
	// Of two that are equally large, the younger loses less work.
	slices.SortFunc(engines, func(a, b platform.Program) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(b.Start, a.Start), cmp.Compare(b.PID, a.PID))
	})
	for _, p := range engines {
		switch {
		case snapshot.isWrapped(p):
			c.hasLargerRun = true
		case isHeadlessJob(p) && !slices.Contains(unkillable, identify(p)):
			c.victim = p
			return c, true
		}
	}
	return choice{}, false
}

// isHeadlessJob reports whether an engine shows no window and is no open editor.
// Whatever its command line leaves in doubt is not.
func isHeadlessJob(p platform.Program) bool {
	name := disk.ProgramName(p.Args[0])
	// Built from source, Godot 3's server is godot_server.x11.opt.64 or the like. Godot 4 has none, and ignores --no-window.
	isGodot3 := phrase.HasAnyPrefix(name, "godot3", "godot_v3", "godot_server.x11.")
	major := 4
	if isGodot3 {
		major = 3
	}
	args := godot.ParseArgs(p.Args[1:], p.Dir, major)
	hasNoWindow := args.Headless || (isGodot3 && phrase.ContainsAny(name, "server", "headless"))
	// An editor that would stay open with a window stays open without one, as a language server.
	args.Headless = false
	return hasNoWindow && !args.Interactive()
}
