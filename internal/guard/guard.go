// Package guard ends headless engines that were started without boundrun, when the system runs out of memory.
package guard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"boundrun/limits"
	"boundrun/platform"
)

const (
	// A machine can sit just above the level all day, so the guard never measures as often as a run may.
	shortestPause = 100 * time.Millisecond
	// A machine can also sit below it, with nothing to end, and then each step reads every process.
	idlePause = time.Second
)

// Guard watches one machine.
type Guard struct {
	Machine Machine
	MinFree limits.Floor
	DryRun  bool
	Log     func(line string)

	started      time.Time
	shortage     limits.Shortage
	chosenBefore []identity // at an earlier step of this shortage
	unkillable   []identity // a kill failed, or did not end them
	announced    identity   // by a dry run
	loggedAt     time.Time  // when idle last did
}

// Run watches until the context ends. It fails only if memory cannot be measured at the start.
func (g *Guard) Run(ctx context.Context) error {
	system, err := g.Machine.Memory()
	if err != nil {
		return fmt.Errorf("cannot measure free memory: %w", err)
	}
	g.started = time.Now()
	g.Log(g.describeStart(system))
	for ctx.Err() == nil {
		pause, err := g.step(ctx)
		if err != nil {
			pause = g.idle("cannot measure, so nothing is ended: " + err.Error())
		}
		sleep(ctx, pause)
	}
	return nil
}

// idle logs a state that can last for days, and so at most hourly. It gives the time until the next step.
func (g *Guard) idle(why string) time.Duration {
	if time.Since(g.loggedAt) >= time.Hour {
		g.loggedAt = time.Now()
		g.Log(why)
	}
	g.forgetShortage()
	return idlePause
}

// step ends at most one engine, and gives the time until the next step.
func (g *Guard) step(ctx context.Context) (time.Duration, error) {
	system, err := g.Machine.Memory()
	if err != nil {
		return 0, err
	}
	if !system.Below(g.MinFree) {
		g.forgetShortage()
		return max(limits.Limits{MinFree: g.MinFree}.SampleInterval(0, system), shortestPause), nil
	}
	snapshot, err := g.Machine.Processes()
	if err != nil {
		return 0, err
	}
	g.unkillable = slices.DeleteFunc(g.unkillable, func(id identity) bool { return !snapshot.has(id) })
	chosen, found := choose(snapshot, g.unkillable)
	if !found {
		return g.idle(g.describeShortage(system) + ", but there is no headless, unwrapped engine to end"), nil
	}
	if g.announced == identify(chosen.victim) {
		return idlePause, nil
	}
	if !g.mustEnd(chosen) {
		return shortestPause, nil
	}
	// On a machine that is swapping, the snapshot can take seconds, in which the shortage may pass.
	system, err = g.Machine.Memory()
	if err != nil {
		return 0, err
	}
	if system.Below(g.MinFree) && ctx.Err() == nil {
		g.end(ctx, chosen.victim, system)
	}
	g.forgetShortage()
	return shortestPause, nil
}

// mustEnd lets a larger run stop itself first. It also wants the victim chosen twice, since a shim
// looks like an engine for its first moments.
func (g *Guard) mustEnd(chosen choice) bool {
	others := limits.OtherRuns{Any: true}
	if chosen.hasLargerRun {
		others.Largest = "a run" // under one name, so that a series of runs cannot put the guard off for ever
	}
	isSecondTime := slices.Contains(g.chosenBefore, identify(chosen.victim))
	g.chosenBefore = append(g.chosenBefore, identify(chosen.victim))
	return g.shortage.MustStop(time.Since(g.started), others) && isSecondTime
}

func (g *Guard) end(ctx context.Context, victim platform.Program, system limits.System) {
	process := fmt.Sprintf("pid %d (%v)", victim.PID, limits.Size(victim.Bytes))
	reason := g.describeShortage(system) + ": " + describeCommand(victim)
	if g.DryRun {
		g.announced = identify(victim)
		g.Log(fmt.Sprintf("would end %s, as %s", process, reason))
		return
	}
	// The kill comes before its line, so that a stalled log cannot delay it.
	err := g.Machine.Kill(victim)
	switch {
	case err == nil:
		g.Log(fmt.Sprintf("ended %s, as %s", process, reason))
	case !errors.Is(err, os.ErrProcessDone):
		g.unkillable = append(g.unkillable, identify(victim))
		g.Log(fmt.Sprintf("cannot end %s: %v; %s", process, err, reason))
		return
	}
	isGone := awaitGone(ctx, g.Machine, identify(victim))
	if !isGone && ctx.Err() == nil {
		g.unkillable = append(g.unkillable, identify(victim))
		g.Log(fmt.Sprintf("pid %d is still there %v after it was killed; going on without it", victim.PID, goneWithin))
	}
	awaitFreedMemory(ctx, g.Machine)
}

func (g *Guard) forgetShortage() {
	g.shortage.Relieved()
	g.chosenBefore = nil
}
