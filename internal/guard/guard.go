// Package guard ends headless engines that were started without boundrun, when the system runs out of memory.
package guard

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"boundrun/internal/godot"
	"boundrun/internal/phrase"
	"boundrun/limits"
	"boundrun/logfile"
	"boundrun/platform"
)

const (
	// A machine can sit just above the level all day, so the guard never measures as often as a run may.
	shortestPause = 100 * time.Millisecond
	// A machine can also sit below it, with nothing to end, and then each step reads every process.
	idlePause = time.Second
	// A larger engine under boundrun gets this long to be stopped by its own run.
	largerRunsTime = 3 * time.Second
	longestCommand = 400 // bytes in the log
)

// Guard watches one machine.
type Guard struct {
	Machine Machine
	MinFree limits.Floor
	DryRun  bool
	Log     func(line string)

	unkillable []identity // a kill failed, or did not end them
	announced  identity   // by a dry run
	loggedAt   time.Time  // when idle last did
}

// Run watches until the context ends. It fails only if memory cannot be measured at the start.
func (g *Guard) Run(ctx context.Context) error {
	system, err := g.Machine.Memory()
	if err != nil {
		return fmt.Errorf("cannot measure free memory: %w", err)
	}
	line := fmt.Sprintf("watching: %v of %v is free, and the level is %v", system.Free, system.Total, g.MinFree.On(system.Total))
	if g.DryRun {
		line += "; this is a dry run, which ends nothing"
	}
	g.Log(line)
	for ctx.Err() == nil {
		if err := g.step(ctx); err != nil {
			g.idle(ctx, "cannot measure, so nothing is ended: "+err.Error())
		}
	}
	return nil
}

// step ends at most one engine, and waits until the next step is due.
func (g *Guard) step(ctx context.Context) error {
	system, err := g.Machine.Memory()
	if err != nil {
		return err
	}
	if !system.Below(g.MinFree) {
		sleep(ctx, max(limits.Limits{MinFree: g.MinFree}.SampleInterval(0, system), shortestPause))
		return nil
	}
	snapshot, err := g.Machine.Processes()
	if err != nil {
		return err
	}
	switch chosen, found := choose(snapshot, g.unkillable); {
	case !found:
		g.idle(ctx, g.describeShortage(system)+", but there is no headless, unwrapped engine to end")
	case g.announced == identify(chosen.victim):
		sleep(ctx, idlePause)
	default:
		return g.endIfStillDue(ctx, chosen)
	}
	return nil
}

// idle logs a state that can last for days, and so at most hourly.
func (g *Guard) idle(ctx context.Context, why string) {
	if time.Since(g.loggedAt) >= time.Hour {
		g.loggedAt = time.Now()
		g.Log(why)
	}
	sleep(ctx, idlePause)
}

// endIfStillDue wants the victim chosen twice, since a shim looks like an engine for its first moments.
func (g *Guard) endIfStillDue(ctx context.Context, first choice) error {
	sleep(ctx, shortestPause)
	if first.hasLargerRun {
		sleep(ctx, largerRunsTime)
	}
	snapshot, err := g.Machine.Processes()
	if err != nil {
		return err
	}
	second, _ := choose(snapshot, g.unkillable)
	// Memory comes last: on a machine that is swapping, the snapshot can take seconds, in which the shortage may pass.
	system, err := g.Machine.Memory()
	isSameChoice := identify(second.victim) == identify(first.victim) && (first.hasLargerRun || !second.hasLargerRun)
	if err == nil && system.Below(g.MinFree) && isSameChoice && ctx.Err() == nil {
		g.end(ctx, second.victim, system)
	}
	return err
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

func (g *Guard) describeShortage(system limits.System) string {
	return fmt.Sprintf("free memory is %v, below the level of %v", system.Free, g.MinFree.On(system.Total))
}

// describeCommand gives the program, its script or scene, and its folder, which tells worktrees apart, as one line.
// Any other argument may be a secret.
func describeCommand(p platform.Program) string {
	text := phrase.Clip(logfile.Printable(strings.Join(godot.PublicWords(p.Args), " ")), longestCommand)
	if p.Dir != "" {
		text += " (in " + logfile.Printable(p.Dir) + ")"
	}
	return text
}
