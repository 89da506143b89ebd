package run

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"boundrun/internal/disk"
	"boundrun/internal/godot"
	"boundrun/internal/judge"
	"boundrun/internal/verdict"
	"boundrun/limits"
	"boundrun/supervise"
)

// A driven game that stands still for this long is frozen. With its stack and its end, that takes under ten seconds.
const drivenFrozenAfter = 8 * time.Second

// DrivenGame is a start of the job's game that a script of boundrun's plays. It has an empty user://, the job's
// limits and lists of errors, and ends at its first error.
type DrivenGame struct {
	Copy   godot.Project // that is played in the project's place
	Driver string        // the script, which becomes an autoload
	// BeginsWith is a file that the driver makes once the game has been loaded. From then on it must run frames.
	BeginsWith string
	Args       []string
	Expect     []judge.Pattern
	Renders    bool
}

// RunDrivenGame runs it to its end, behind a gate's servers if there are any.
func (j *Job) RunDrivenGame(ctx context.Context, driven DrivenGame) verdict.Facts {
	asked := j.primary().options
	p := j.primary().withArgs(driven.Args...)
	p.driven = &driven
	p.options.Rules.Expect = driven.Expect
	p.options.Watch = asked.Watch
	p.options.FreshUserDir = true
	if driven.Renders || asked.Offscreen || asked.Watch {
		p.setArgs(slices.Concat([]string{"--path", p.project.Dir}, driven.Args))
		p.options.Offscreen = !asked.Watch && (runtime.GOOS == "linux" || p.engine.isSummer())
	}
	if err := p.vetOffscreen(); err != nil {
		return verdict.Refused(fmt.Errorf("cannot take a screenshot: %w", err))
	}
	return j.runPrograms(ctx, append(slices.Clone(j.programs[:len(j.programs)-1]), p)...)
}

// freezeWatch is the judge of a driven game. It ends the run when the frames stop.
type freezeWatch struct {
	supervise.Observer
	hook       godot.Hook
	beginsWith string
	mayFreeze  bool // a person is watching, and may have stopped the game

	played  time.Duration
	aliveAt time.Duration
}

// Advise adds to the judge's advice what the frames show.
func (w *freezeWatch) Advise(activity supervise.Activity) supervise.Advice {
	advice := w.Observer.Advise(activity)
	played, _ := w.hook.PlayTime()
	if played > w.played || activity.Stalled || w.mayFreeze || !disk.Exists(w.beginsWith) {
		w.played = max(played, w.played)
		w.aliveAt = activity.Elapsed
	}
	if !advice.Stop && activity.Elapsed-w.aliveAt >= drivenFrozenAfter {
		advice.Hang = "the game froze: it ran no frame for " + limits.FormatDuration(drivenFrozenAfter)
	}
	return advice
}
