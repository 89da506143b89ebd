package run

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"boundrun/internal/godot"
	"boundrun/internal/judge"
	"boundrun/internal/verdict"
)

// DrivenGame is a start of the job's game that a script of boundrun's plays. It has an empty user://, the job's
// limits and lists of errors, and ends at its first error.
type DrivenGame struct {
	Copy    godot.Project // that is played in the project's place
	Driver  string        // the script, which becomes an autoload
	Args    []string
	Expect  []judge.Pattern
	Renders bool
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
